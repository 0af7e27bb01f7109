package dev.quadrille.autodiff;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.mapPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.GradientRole;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Backpropagation from a scalar loss to its variables. */
public final class Gradients {
    private Gradients() {}

    /**
     * The gradient of a 1 x 1 {@code loss} with respect to each variable, with that variable's shape, type and device.
     */
    public static List<Matrix> computeGradients(Matrix loss, List<Matrix> variables) {
        Node root = captureLoss(loss);
        List<Node> targets = capturePlanes(variables);
        validateArguments(root, targets);
        if (targets.stream().anyMatch(target -> target.id() > root.id())) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "grad",
                    "a variable was created or changed after the loss, so the loss does not depend on it;"
                            + " take all gradients before updating any variable, or compute the loss again");
        }
        return backpropagate(root, variables);
    }

    /**
     * Evaluates {@code function} at {@code point} and retains its whole graph, so that backpropagation cannot meet
     * released operands.
     */
    public static ValueAndGrad<List<Matrix>> computeValueAndGradients(
            Function<List<Matrix>, Matrix> function, List<Matrix> point) {
        return Session.current().evaluator().callRetainingGraph(() -> {
            List<Matrix> variables = point.stream().map(Matrix::copy).toList();
            // Pass separate copies, because the function may modify its arguments in place.
            Matrix loss = function.apply(variables.stream().map(Matrix::copy).toList());
            Node root = captureLoss(loss);
            validateArguments(root, capturePlanes(variables));
            return new ValueAndGrad<>(loss, backpropagate(root, variables));
        });
    }

    private static void validateArguments(Node loss, List<Node> variables) {
        if (loss.size() != 1) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "grad",
                    "the loss is " + loss.formatShape()
                            + " but must be 1 x 1; reduce it first, as with sum() or mean()");
        }
        requireFloating("the loss", loss);
        variables.forEach(variable -> requireFloating("a variable", variable));
    }

    private static void requireFloating(String description, Node node) {
        if (!node.dtype().isFloating()) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    "grad",
                    description + " is " + node.dtype()
                            + " but must be floating-point; convert it first with to(DType.F64)");
        }
    }

    /** The gradients of {@code variables}, where {@code seeds} gives the gradient of each output. It is not empty. */
    static List<Matrix> backpropagateFrom(Map<Node, Matrix> seeds, List<Matrix> variables) {
        // The root only connects the outputs. Its operation marks their NaN elements as possibly masked.
        Node root = seeds.keySet().stream()
                .map(output -> Matrix.of(Elementwise.apply(Op.ZERO_SAFE_MUL, output, output))
                        .sum())
                .reduce(Matrix::add)
                .map(MatrixInternals::captureNode)
                .orElseThrow();
        return backpropagate(root, new HashMap<>(seeds), variables);
    }

    private static Node captureLoss(Matrix loss) {
        return captureNode(loss.ndim() > 2 ? loss.flatten() : loss);
    }

    private static List<Node> capturePlanes(List<Matrix> variables) {
        return listPlanes(variables).stream().map(MatrixInternals::captureNode).toList();
    }

    private static List<Matrix> listPlanes(List<Matrix> variables) {
        List<Matrix> planes = new ArrayList<>(variables.size());
        variables.forEach(variable -> planes.addAll(getPlanes(variable)));
        return planes;
    }

    /** The gradient by a complex variable has the derivative by each part as that part, so it points uphill. */
    private static List<Matrix> backpropagate(Node loss, List<Matrix> variables) {
        Iterator<Matrix> gradients = backpropagate(
                        loss, new HashMap<>(Map.of(loss, createConstantLike(loss, 1))), listPlanes(variables))
                .iterator();
        return variables.stream()
                .map(variable -> mapPlanes(variable, _ -> gradients.next()))
                .toList();
    }

    private static List<Matrix> backpropagate(Node loss, Map<Node, Matrix> gradients, List<Matrix> variables) {
        List<Node> targets =
                variables.stream().map(MatrixInternals::captureNode).toList();
        Set<Node> targetSet = new HashSet<>(targets);
        Tape tape = new Tape(loss, targets);
        NanMaskAnalysis masking = new NanMaskAnalysis(loss);
        LoopGradientCollector loops = new LoopGradientCollector(tape, gradients);
        for (Tape.Entry entry : tape.getReversedEntries()) {
            Node node = entry.result();
            masking.visitEntry(entry);
            Matrix gradient = targetSet.contains(node) ? gradients.get(node) : gradients.remove(node);
            if (entry.operation() instanceof Operation.LoopResult result) {
                loops.visitResult(entry, result, gradient);
                continue;
            }
            for (int index = 0; gradient != null && index < entry.operands().size(); index++) {
                if (tape.leadsToVariable(entry, index)) {
                    Matrix term = ChainRule.computeVjp(entry, index, gradient, masking);
                    gradients.merge(entry.operands().get(index), term, Matrix::add);
                }
            }
        }
        StaleValueCheck.checkVariables(loss, variables, gradients::containsKey, tape.getIndependentIds());
        List<Matrix> results = new ArrayList<>(targets.size());
        for (int index = 0; index < targets.size(); index++) {
            Node target = targets.get(index);
            Matrix gradient = gradients.computeIfAbsent(target, unused -> createConstantLike(unused, 0));
            target.setGradientRole(GradientRole.STEP_BOUNDARY);
            peekNode(gradient).setGradientRole(GradientRole.STEP_BOUNDARY);
            results.add(gradient.withColumnNames(variables.get(index).columnNames()));
        }
        return List.copyOf(results);
    }

    /** A constant with the shape, type and device of {@code template}. */
    static Matrix createConstantLike(Node template, double value) {
        return Matrix.of(Leaves.constant(
                template.device(),
                template.dtype(),
                template.rows(),
                template.cols(),
                template.dtype().bitsOf(value)));
    }
}
