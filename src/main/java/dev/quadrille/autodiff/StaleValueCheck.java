package dev.quadrille.autodiff;

import static dev.quadrille.matrix.MatrixInternals.getLineage;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.GradientRole;
import dev.quadrille.graph.Lineage;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.ReleasedHistory;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Rejects a loss that depends on a value that a variable had before an in-place write. That dependence would be missing
 * from the gradient.
 *
 * <p>In a training loop every parameter depends on the earlier values of all others, so the search stops where the
 * history of an earlier step begins: at a matrix that was a variable and was then written in place and, if the loss
 * uses the current value, at any node with a {@link GradientRole}.
 */
final class StaleValueCheck {
    private final Set<Lineage> lineages = new HashSet<>();
    private final Set<Long> firstValueIds = new HashSet<>();
    private final Set<Node> currentValues = new HashSet<>();
    private final boolean lossUsesCurrentValues;
    private long oldestValueId = Long.MAX_VALUE;
    private long oldestUseId = Long.MAX_VALUE;
    private long oldestCurrentId = Long.MAX_VALUE;

    private StaleValueCheck(List<Matrix> variables, boolean lossUsesCurrentValues) {
        this.lossUsesCurrentValues = lossUsesCurrentValues;
        for (Matrix variable : variables) {
            Lineage lineage = getLineage(variable);
            Node current = peekNode(variable);
            lineages.add(lineage);
            firstValueIds.add(lineage.firstValueId());
            currentValues.add(current);
            oldestValueId = Math.min(oldestValueId, lineage.firstValueId());
            oldestUseId = Math.min(oldestUseId, lineage.firstUseId());
            oldestCurrentId = Math.min(oldestCurrentId, current.id());
        }
    }

    /**
     * Checks the variables that were written in place.
     *
     * @param isUsed whether the loss depends on a node
     * @param independentIds nodes that are known not to depend on the variables' current values
     */
    static void checkVariables(Node loss, List<Matrix> variables, Predicate<Node> isUsed, Set<Long> independentIds) {
        List<Matrix> used = new ArrayList<>();
        List<Matrix> unused = new ArrayList<>();
        for (Matrix variable : variables) {
            getLineage(variable).markVariable();
            if (getLineage(variable).hasChanged()) {
                (isUsed.test(peekNode(variable)) ? used : unused).add(variable);
                ReleasedHistory.track(getLineage(variable));
            } else {
                getLineage(variable).setVerifiedIds(independentIds);
            }
        }
        if (!used.isEmpty()) {
            new StaleValueCheck(used, true).searchHistory(loss);
        }
        if (!unused.isEmpty()) {
            new StaleValueCheck(unused, false).searchHistory(loss);
        }
    }

    private void searchHistory(Node loss) {
        // Without this cache, a chain of inputs that grows with each step would be searched again in each step.
        Set<Long> verifiedBefore = getSharedVerifiedIds();
        Set<Long> verifiedNow = new HashSet<>();
        Set<Node> visited = new HashSet<>();
        List<Node> stack = new ArrayList<>(List.of(loss));
        while (!stack.isEmpty()) {
            Node node = stack.removeLast();
            if (node.id() < oldestValueId || currentValues.contains(node) || !visited.add(node)) {
                continue;
            }
            if (isEarlierValue(node)) {
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        "grad",
                        "a " + node.formatShape()
                                + " variable was changed after the loss, or a part of it, was computed from"
                                + " it; take all gradients before updating any variable, compute that part again, or"
                                + " call detach() on it to treat it as a constant");
            }
            if (node.id() < oldestCurrentId) {
                verifiedNow.add(node.id());
            }
            if (!verifiedBefore.contains(node.id()) && !startsEarlierStep(node)) {
                pushOperands(node, stack);
            }
        }
        if (lossUsesCurrentValues) {
            lineages.forEach(lineage -> lineage.setVerifiedIds(verifiedNow));
        }
    }

    @SuppressWarnings("ReferenceEquality") // One search gives the same set to all of its variables.
    private Set<Long> getSharedVerifiedIds() {
        Set<Long> ids = lineages.iterator().next().verifiedIds();
        return lossUsesCurrentValues && lineages.stream().allMatch(lineage -> lineage.verifiedIds() == ids)
                ? ids
                : Set.of();
    }

    private void pushOperands(Node node, List<Node> stack) {
        Tape.Entry entry = Tape.Entry.of(node);
        if (entry.operation() instanceof Operation.Released) {
            if (!lossUsesCurrentValues && node.id() >= oldestUseId) {
                throw Tape.createDroppedHistoryError(node);
            }
            if (lineages.stream().anyMatch(lineage -> ReleasedHistory.mayDependOn(node, lineage))) {
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        "grad",
                        "a " + node.formatShape()
                                + " part of the loss, whose history was dropped to save memory, may have"
                                + " been computed from the variable before it was changed; compute that part again, or"
                                + " call detach() on it to treat it as a constant");
            }
        }
        boolean isSnapshot = lossUsesCurrentValues && node.gradientRole() == GradientRole.SNAPSHOT;
        for (int index = 0; index < entry.operands().size(); index++) {
            Node operand = entry.operands().get(index);
            if (entry.isDifferentiableIn(index) && !(isSnapshot && isEarlierValue(operand))) {
                stack.add(operand);
            }
        }
    }

    private boolean isEarlierValue(Node node) {
        return lineages.contains(node.lineage()) || firstValueIds.contains(node.id());
    }

    private boolean startsEarlierStep(Node node) {
        Lineage lineage = node.lineage();
        return (lineage != null && lineage.isVariable())
                || (lossUsesCurrentValues && node.gradientRole() == GradientRole.STEP_BOUNDARY);
    }
}
