package dev.quadrille.autodiff;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.LibraryFunction;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.SparseOperand;
import dev.quadrille.linalg.BatchedRoutine;
import dev.quadrille.linalg.LinalgRoutine;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Computes the vector-Jacobian product (VJP) of a node with respect to one of its operands. */
final class ChainRule {
    private ChainRule() {}

    static Matrix computeVjp(Tape.Entry entry, int index, Matrix gradient, NanMaskAnalysis masking) {
        Node operand = entry.operands().get(index);
        Node node = captureNode(gradient);
        return switch (entry.operation()) {
            case Operation.Apply _, Operation.Cast _, Operation.Select _ ->
                unbroadcast(operand, Objects.requireNonNull(computeElementwiseVjp(entry, index, gradient)));
            case Operation.Transfer _ -> Matrix.of(Elementwise.transfer(node, operand.device()));
            case Operation.Guard guard ->
                Matrix.of(new Node(
                        node.device(),
                        node.dtype(),
                        node.rows(),
                        node.cols(),
                        guard,
                        List.of(node, entry.operands().get(1))));
            case Operation.Reshape _ -> gradient.reshape(operand.rows(), operand.cols());
            case Operation.View view -> ViewVjp.computeVjp(view, operand, gradient);
            case Operation.Gather _ -> GatherScatterVjp.computeGatherVjp(entry, gradient);
            case Operation.Scatter _ -> GatherScatterVjp.computeScatterVjp(entry, gradient);
            case Operation.InsertSlices assemble ->
                ViewVjp.computeInsertedSliceVjp(entry, assemble.regions(), index, gradient);
            case Operation.Reduce reduce -> ReductionVjp.computeVjp(entry, reduce, gradient);
            case Operation.Scan(Reduction reduction, Axis axis) -> {
                if (reduction != Reduction.SUM) {
                    throw createMissingRuleError("cumprod");
                }
                yield gradient.flip(axis.ordinal()).cumsum(axis.ordinal()).flip(axis.ordinal());
            }
            case Operation.Matmul _ -> computeMatmulVjp(entry, index, gradient, masking.mayBeMasked(entry.result()));
            case Operation.SparseMatmul product -> {
                SparseOperand sparse = Objects.requireNonNull(product.sparse());
                yield Matrix.of(
                        index == 0
                                ? sparse.sampleProduct(node, entry.operands().get(1))
                                : sparse.multiplyTransposed(node));
            }
            case Operation.LibraryCall(LinalgRoutine routine) -> LinalgVjp.computeVjp(routine, entry, index, gradient);
            case Operation.LibraryCall(BatchedRoutine batch) -> LinalgVjp.computeVjp(batch, entry, index, gradient);
            case Operation.LibraryCall(DifferentiableFunction function) ->
                function.computeVjp(
                        index, entry.operands().stream().map(Matrix::of).toList(), Matrix.of(entry.result()), gradient);
            case Operation.LibraryCall(LibraryFunction function) -> throw createMissingRuleError(function.label());
            case Operation.Data _,
                    Operation.Released _,
                    Operation.LoopParameter _,
                    Operation.LoopResult _,
                    Operation.Scalar _,
                    Operation.Constant _,
                    Operation.Iota _,
                    Operation.Sort _ -> throw new IllegalStateException(entry.result() + " has no floating operand");
        };
    }

    /** The VJP of an element-wise operation in the shape of {@code gradient}, or null for any other operation. */
    static @Nullable Matrix computeElementwiseVjp(Tape.Entry entry, int index, Matrix gradient) {
        return switch (entry.operation()) {
            case Operation.Apply(Op op) ->
                Matrix.of(op.computeVjp(index, captureNode(gradient), entry.result(), entry.operands()));
            case Operation.Cast _ -> gradient.to(entry.operands().get(index).dtype());
            case Operation.Select _ ->
                applyMask(index == 1 ? entry.operand(0) : entry.operand(0).not(), gradient);
            default -> null;
        };
    }

    /**
     * A matrix product cannot treat 0 times NaN as 0. So if {@code isMasked}, this replaces the non-finite elements in
     * those columns ({@code index} 0) or rows ({@code index} 1) of the other factor in which {@code gradient} is all zero.
     */
    private static Matrix computeMatmulVjp(Tape.Entry entry, int index, Matrix gradient, boolean isMasked) {
        long pageCount =
                entry.operands().get(1).rows() / entry.operands().get(0).cols();
        Matrix pages = pageCount == 1 ? gradient : gradient.reshape(pageCount, -1, gradient.cols());
        Matrix factor = entry.operand(1 - index);
        factor = pageCount == 1 ? factor : factor.reshape(pageCount, -1, factor.cols());
        if (isMasked) {
            factor = MatrixCombinations.where(
                    factor.isFinite().or(pages.any(index - 2)),
                    factor,
                    MatrixCombinations.createScalarOperand(factor, 0.0));
        }
        Matrix product = index == 0 ? pages.matmul(factor.t()) : factor.t().matmul(pages);
        return pageCount == 1 ? product : product.reshape(-1, product.cols());
    }

    static QuadrilleException createMissingRuleError(String operation) {
        return new QuadrilleException(
                ErrorCode.UNSUPPORTED,
                "grad",
                "there is no gradient rule for " + operation
                        + "; call detach() on its result to treat that as a constant");
    }

    /**
     * {@code values} where {@code mask} is true, otherwise 0. Unlike multiplication by the mask, this also zeroes NaN
     * and infinity.
     */
    static Matrix applyMask(Matrix mask, Matrix values) {
        Node node = captureNode(values);
        return Matrix.of(Elementwise.select(captureNode(mask), node, Leaves.constantLike(node, 0)));
    }

    /** Sums {@code gradient} over the axes along which {@code operand} was broadcast. */
    static Matrix unbroadcast(Node operand, Matrix gradient) {
        boolean sumAxis0 = gradient.rows() != operand.rows();
        boolean sumAxis1 = gradient.cols() != operand.cols();
        if (sumAxis0 && sumAxis1) {
            return gradient.sum();
        }
        return sumAxis0 ? gradient.sum(0) : sumAxis1 ? gradient.sum(1) : gradient;
    }
}
