package dev.quadrille.autodiff;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The nodes on differentiable paths from the variables to a loss. Their definitions are copied, so that releasing
 * operands later cannot affect backpropagation.
 */
final class Tape {
    /**
     * A node and a snapshot of its definition.
     *
     * @param hasOverlappingPieces whether it inserts slices of which later ones overwrite earlier ones
     */
    record Entry(Node result, Operation operation, List<Node> operands, boolean hasOverlappingPieces) {
        static Entry of(Node node) {
            Node.Definition definition = node.definition();
            boolean overlapping = definition.operation() instanceof Operation.InsertSlices
                    && definition.operands().stream().mapToLong(Node::size).sum() != node.size();
            return new Entry(node, definition.operation(), definition.operands(), overlapping);
        }

        Matrix operand(int index) {
            return Matrix.of(operands.get(index));
        }

        /** Whether the result can have a non-zero derivative with respect to operand {@code index}. */
        boolean isDifferentiableIn(int index) {
            return Node.Definition.isDifferentiable(operation, operands.get(index), index);
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final Set<Node> dependentNodes;
    private final Set<Long> independentIds = new HashSet<>();

    Tape(Node loss, List<Node> variables) {
        dependentNodes = new HashSet<>(variables);
        long oldestVariableId = variables.stream().mapToLong(Node::id).min().orElse(Long.MAX_VALUE);
        for (Entry entry : collectAncestors(loss, oldestVariableId)) {
            for (int index = 0; index < entry.operands.size(); index++) {
                if (leadsToVariable(entry, index)) {
                    dependentNodes.add(entry.result);
                    entries.add(entry);
                    break;
                }
            }
            if (!entry.operands.isEmpty() && !dependentNodes.contains(entry.result)) {
                independentIds.add(entry.result.id());
            }
        }
    }

    /** The ids of the computed nodes that are newer than a variable and depend on none. */
    Set<Long> getIndependentIds() {
        return independentIds;
    }

    /** The entries in reverse topological order. */
    List<Entry> getReversedEntries() {
        return entries.reversed();
    }

    boolean leadsToVariable(Entry entry, int operandIndex) {
        return entry.isDifferentiableIn(operandIndex) && dependentNodes.contains(entry.operands.get(operandIndex));
    }

    static QuadrilleException createDroppedHistoryError(Node node) {
        return new QuadrilleException(
                ErrorCode.UNSUPPORTED,
                "grad",
                "the history of a " + node.formatShape()
                        + " matrix that the loss depends on was dropped to save memory, and"
                        + " it may depend on the variable; use valueAndGrad(w -> loss, w), which retains the whole graph");
    }

    // Nodes with an id up to oldestVariableId cannot depend on a variable, so the traversal stops there.
    private static List<Entry> collectAncestors(Node loss, long oldestVariableId) {
        List<Entry> ancestors = new ArrayList<>();
        Set<Node> visited = new HashSet<>();
        List<Node> stack = new ArrayList<>(List.of(loss));
        while (!stack.isEmpty()) {
            Node node = stack.removeLast();
            if (node.id() <= oldestVariableId || !visited.add(node)) {
                continue;
            }
            Entry entry = Entry.of(node);
            if (entry.operation instanceof Operation.Released) {
                throw createDroppedHistoryError(node);
            }
            ancestors.add(entry);
            for (int index = 0; index < entry.operands.size(); index++) {
                if (entry.isDifferentiableIn(index)) {
                    stack.add(entry.operands.get(index));
                }
            }
        }
        ancestors.sort(Comparator.comparingLong(entry -> entry.result.id()));
        return ancestors;
    }
}
