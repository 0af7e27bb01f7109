package dev.quadrille.autodiff;

import static dev.quadrille.autodiff.ChainRule.applyMask;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;

/** VJP rules for the sum, product, minimum and maximum reductions. */
final class ReductionVjp {
    private ReductionVjp() {}

    static Matrix computeVjp(Tape.Entry entry, Operation.Reduce reduce, Matrix gradient) {
        Matrix elements = entry.operand(0);
        return switch (reduce.reduction()) {
            case SUM, DOT ->
                Matrix.of(Views.broadcast("grad", captureNode(gradient), elements.rows(), elements.cols()));
            case ARGMIN, ARGMAX -> throw new IllegalStateException("argmin and argmax have no gradient");
            case PRODUCT -> applyBinary(Op.ZERO_SAFE_MUL, computeLeaveOneOutProduct(elements, reduce.axes()), gradient);
            case MIN, MAX -> {
                // Tied elements split the gradient equally. In a group with a NaN no element equals the result, and
                // each gradient is NaN unless the group's is 0.
                Matrix result = Matrix.of(entry.result());
                Matrix isExtremum = elements.eq(result);
                Matrix tieCount = reduce(Reduction.SUM, isExtremum.to(elements.dtype()), reduce.axes());
                Matrix gradientPerTie = applyBinary(Op.ZERO_SAFE_DIV, gradient, tieCount);
                yield where(
                        isExtremum,
                        gradientPerTie,
                        applyBinary(Op.ZERO_SAFE_MUL, applyMask(result.isNaN(), result), gradient)
                                .detach());
            }
        };
    }

    // Dividing the product by an element fails at zeros. The sums of the zeros are always 0, but carry the second
    // derivatives.
    private static Matrix computeLeaveOneOutProduct(Matrix elements, ReductionAxes reductionAxes) {
        Matrix isZero = elements.eq(0);
        Matrix zeros = applyMask(isZero, elements);
        Matrix nonzero = where(isZero, Gradients.createConstantLike(captureNode(elements), 1), elements);
        Matrix otherZeroCount = reduce(Reduction.SUM, isZero, reductionAxes).sub(isZero);
        Matrix otherZeroSum = reduce(Reduction.SUM, zeros, reductionAxes).sub(zeros);
        Matrix otherNonzero = reduce(Reduction.PRODUCT, nonzero, reductionAxes).div(nonzero);
        return where(
                otherZeroCount.eq(0), otherNonzero, applyMask(otherZeroCount.eq(1), otherNonzero.mul(otherZeroSum)));
    }

    private static Matrix applyBinary(Op op, Matrix left, Matrix right) {
        return Matrix.of(Elementwise.apply(op, captureNode(left), captureNode(right)));
    }

    private static Matrix reduce(Reduction reduction, Matrix elements, ReductionAxes reductionAxes) {
        return Matrix.of(Aggregates.reduce("grad", reduction, reductionAxes, captureNode(elements)));
    }
}
