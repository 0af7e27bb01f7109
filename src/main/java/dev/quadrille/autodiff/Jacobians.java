package dev.quadrille.autodiff;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Jacobians, composed from reverse-mode passes. Elements of the output and the variable count in row-major order. */
public final class Jacobians {
    /** With more passes than this, each is evaluated separately, so that all of them share one plan. */
    private static final int MAX_FUSED_PASSES = 8;

    private Jacobians() {}

    /**
     * The unevaluated rows or columns of a Jacobian, each in the shape of the variable or of the output.
     *
     * @param vectors all {@code vectorCount} of them, or only the first if there is a {@code selector}
     * @param selector the 1 x 1 {@code I64} node that holds the index of that vector
     */
    public record JacobianGraph(
            List<Matrix> vectors,
            boolean areRows,
            long vectorCount,
            @Nullable Node selector,
            LongFunction<Matrix> buildVector) {
        /** All the vectors. If there is a {@code selector}, they are evaluated. */
        public List<Matrix> listAllVectors() {
            if (selector == null) {
                return vectors;
            }
            List<Matrix> all = new ArrayList<>(List.of(vectors.getFirst().eval()));
            for (long index = 1; index < vectorCount; index++) {
                Interrupts.throwIfInterrupted("jacobian");
                all.add(buildVector.apply(index).eval());
            }
            return all;
        }

        private static JacobianGraph of(List<Matrix> vectors, boolean areRows) {
            return new JacobianGraph(vectors, areRows, vectors.size(), null, index -> vectors.get((int) index));
        }
    }

    /** The Jacobian of {@code output} with respect to {@code variable}. The caller retains the graph between the two. */
    public static JacobianGraph buildGraph(Matrix output, Matrix variable) {
        if (output.size() == 1) {
            return JacobianGraph.of(List.of(computeGradient(output, variable)), true);
        }
        List<Matrix> columns = computeElementwiseColumns(output, variable);
        if (columns != null) {
            return JacobianGraph.of(columns, false);
        }
        if (output.size() <= variable.size()) {
            return differentiateEachElement(output, variable, true);
        }
        // J'u is linear in u, and its element j has column j of J as its gradient.
        Matrix cotangent = Gradients.createConstantLike(peekNode(output), 1);
        Matrix product = computeGradient(output.mul(cotangent).sum(), variable);
        return differentiateEachElement(product, cotangent, false);
    }

    /** The backward pass is built once, and instantiated for the index of each element if that is possible. */
    private static JacobianGraph differentiateEachElement(Matrix output, Matrix variable, boolean areRows) {
        Node node = captureNode(output);
        Matrix indices = Matrix.of(Leaves.iota(node.device(), node.rows(), node.cols()));
        Function<Node, Matrix> differentiate = selector -> computeGradient(
                ChainRule.applyMask(indices.eq(Matrix.of(selector)), output).sum(), variable);
        Node firstSelector = Leaves.scalar(node.device(), DType.I64, 1, 1, 0);
        Matrix first = differentiate.apply(firstSelector);
        GraphTemplate template = GraphTemplate.capture(List.of(firstSelector), List.of(captureNode(first)));
        LongFunction<Matrix> buildVector = index -> {
            Node selector = Leaves.scalar(node.device(), DType.I64, 1, 1, index);
            return template == null
                    ? differentiate.apply(selector)
                    : Matrix.of(template.instantiate(List.of(selector)).getFirst());
        };
        if (node.size() > MAX_FUSED_PASSES) {
            return new JacobianGraph(List.of(first), areRows, node.size(), firstSelector, buildVector);
        }
        List<Matrix> vectors = new ArrayList<>(List.of(first));
        for (long index = 1; index < node.size(); index++) {
            vectors.add(buildVector.apply(index));
        }
        return JacobianGraph.of(vectors, areRows);
    }

    private static Matrix computeGradient(Matrix loss, Matrix variable) {
        return Gradients.computeGradients(loss, List.of(variable)).getFirst();
    }

    /**
     * If {@code output} is an element-wise function of single elements of {@code variable}, as most fitted models are,
     * one backward pass that does not sum over the broadcast axes gives every column. Returns null otherwise.
     */
    private static @Nullable List<Matrix> computeElementwiseColumns(Matrix output, Matrix variable) {
        Node root = captureNode(output);
        Node target = captureNode(variable);
        if (target.size() > root.size() || root.equals(target)) {
            return null;
        }
        Tape tape = new Tape(root, List.of(target));
        Map<Node, Matrix> partials = new HashMap<>(Map.of(root, Gradients.createConstantLike(root, 1)));
        Map<Long, Matrix> columns = new HashMap<>();
        for (Tape.Entry entry : tape.getReversedEntries()) {
            Matrix partial = partials.remove(entry.result());
            long element = findElementIndex(entry.result(), target);
            if (partial != null && element >= 0) {
                columns.merge(element, partial, Matrix::add);
                continue;
            }
            for (int index = 0; partial != null && index < entry.operands().size(); index++) {
                if (tape.leadsToVariable(entry, index)) {
                    Matrix term = ChainRule.computeElementwiseVjp(entry, index, partial);
                    if (term == null) {
                        return null;
                    }
                    partials.merge(entry.operands().get(index), term, Matrix::add);
                }
            }
        }
        Matrix direct = partials.get(target);
        if (direct != null) {
            if (target.size() > 1) {
                return null;
            }
            columns.merge(0L, direct, Matrix::add);
        }
        return LongStream.range(0, target.size())
                .mapToObj(index -> columns.computeIfAbsent(index, _ -> Gradients.createConstantLike(root, 0)))
                .toList();
    }

    /** The index of the element of {@code variable} that a 1 x 1 {@code node} views, or -1. */
    private static long findElementIndex(Node node, Node variable) {
        Node source = node;
        long index = node.size() == 1 ? 0 : -1;
        while (index >= 0 && !source.equals(variable)) {
            Node.Definition definition = source.definition();
            if (definition.operation() instanceof Operation.View view) {
                long row = index / source.cols();
                long col = index % source.cols();
                index = view.row().mapIndex(row, col)
                                * definition.operands().getFirst().cols()
                        + view.column().mapIndex(row, col);
            } else if (!(definition.operation() instanceof Operation.Reshape)) {
                return -1;
            }
            source = definition.operands().getFirst();
        }
        return index;
    }
}
