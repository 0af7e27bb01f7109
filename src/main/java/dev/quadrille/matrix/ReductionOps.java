package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.matrix.complex.ComplexReductions;
import dev.quadrille.matrix.ops.ExtremumReductions;
import dev.quadrille.matrix.ops.NodeReducer;
import dev.quadrille.matrix.ops.Norms;
import dev.quadrille.matrix.ops.Sorting;
import dev.quadrille.matrix.ops.Statistics;
import dev.quadrille.matrix.ops.SummaryStatistics;

/**
 * Reductions of all elements to 1 x 1, or along one axis, which keeps size 1: down columns (axis 0) to 1 x c, or
 * along rows (axis 1) to r x 1. A negative axis counts from the last.
 */
public sealed interface ReductionOps extends MatrixMetadata permits Matrix {
    /**
     * The sum of all elements.
     * {@snippet :
     * matrix("1 2; 3 4").sum(0)
     * }
     */
    default Matrix sum() {
        if (isComplex(this)) {
            return mapParts(this, Matrix::sum);
        }

        return NodeReducer.reduceAll(this, Statistics::sum);
    }

    /**
     * The sum of each column (axis 0) or row (axis 1).
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix sum(int axis) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.sum(axis));
        }

        return NodeReducer.reduceAxis("sum", this, axis, Statistics::sum);
    }

    /**
     * The product of all elements.
     * {@snippet :
     * matrix("1 2; 3 4").prod(0)
     * }
     */
    default Matrix prod() {
        if (isComplex(this)) {
            return ComplexReductions.multiplyAlong(((Matrix) this).reshape(size(), 1), 0);
        }

        return NodeReducer.reduceAll(this, Statistics::prod);
    }

    /**
     * The product of each column (axis 0) or row (axis 1).
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix prod(int axis) {
        if (isComplex(this)) {
            return ComplexReductions.multiplyAlong((Matrix) this, axis);
        }

        return NodeReducer.reduceAxis("prod", this, axis, Statistics::prod);
    }

    /**
     * The mean of all elements.
     * {@snippet :
     * matrix("1 2; 3 4").mean(0)
     * }
     */
    default Matrix mean() {
        if (isComplex(this)) {
            return mapParts(this, Matrix::mean);
        }

        return NodeReducer.reduceAll(this, Statistics::mean);
    }

    /**
     * The mean of each column (axis 0) or row (axis 1).
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix mean(int axis) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.mean(axis));
        }

        return NodeReducer.reduceAxis("mean", this, axis, Statistics::mean);
    }

    /**
     * The variance of all elements, dividing by n.
     * {@snippet :
     * matrix("1 2; 3 4").variance(0)
     * }
     */
    default Matrix variance() {
        if (isComplex(this)) {
            return ComplexReductions.addParts(this, Matrix::variance);
        }

        return NodeReducer.reduceAll(this, (input, axes) -> Statistics.variance(input, axes, 0));
    }

    /**
     * The variance of each column (axis 0) or row (axis 1), dividing by n.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix variance(int axis) {
        return variance(axis, 0);
    }

    /** The variance of each column (axis 0) or row (axis 1), dividing by {@code n - ddof}. */
    default Matrix variance(int axis, int ddof) {
        if (isComplex(this)) {
            return ComplexReductions.addParts(this, part -> part.variance(axis, ddof));
        }

        return NodeReducer.reduceAxis("variance", this, axis, (input, axes) -> Statistics.variance(input, axes, ddof));
    }

    /**
     * The standard deviation of all elements, dividing by n.
     * {@snippet :
     * matrix("1 2; 3 4").std(0)
     * }
     */
    default Matrix std() {
        if (isComplex(this)) {
            return mapParts(this, Matrix::std).abs();
        }

        return NodeReducer.reduceAll(this, (input, axes) -> Statistics.std(input, axes, 0));
    }

    /**
     * The standard deviation of each column (axis 0) or row (axis 1), dividing by n.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix std(int axis) {
        return std(axis, 0);
    }

    /** The standard deviation of each column (axis 0) or row (axis 1), dividing by {@code n - ddof}. */
    default Matrix std(int axis, int ddof) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.std(axis, ddof)).abs();
        }

        return NodeReducer.reduceAxis("std", this, axis, (input, axes) -> Statistics.std(input, axes, ddof));
    }

    /**
     * The smallest of all elements; NaN propagates.
     * {@snippet :
     * matrix("1 2; 3 4").min(0)
     * }
     */
    default Matrix min() {
        return NodeReducer.reduceAll(this, ExtremumReductions::min);
    }

    /**
     * The smallest of each column (axis 0) or row (axis 1); NaN propagates.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix min(int axis) {
        return NodeReducer.reduceAxis("min", this, axis, ExtremumReductions::min);
    }

    /**
     * The largest of all elements; NaN propagates.
     * {@snippet :
     * matrix("1 2; 3 4").max(0)
     * }
     */
    default Matrix max() {
        return NodeReducer.reduceAll(this, ExtremumReductions::max);
    }

    /**
     * The largest of each column (axis 0) or row (axis 1); NaN propagates.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix max(int axis) {
        return NodeReducer.reduceAxis("max", this, axis, ExtremumReductions::max);
    }

    /**
     * The row-major index of the first smallest element; NaN propagates.
     * {@snippet :
     * matrix("1 2; 3 4").argmin(0)
     * }
     */
    default Matrix argmin() {
        return NodeReducer.reduceAll(this, ExtremumReductions::argmin);
    }

    /**
     * The index of the first smallest element of each column (axis 0) or row (axis 1); NaN propagates.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix argmin(int axis) {
        return NodeReducer.reduceAxis("argmin", this, axis, ExtremumReductions::argmin);
    }

    /**
     * The row-major index of the first largest element; NaN propagates.
     * {@snippet :
     * matrix("1 2; 3 4").argmax(0)
     * }
     */
    default Matrix argmax() {
        return NodeReducer.reduceAll(this, ExtremumReductions::argmax);
    }

    /**
     * The index of the first largest element of each column (axis 0) or row (axis 1); NaN propagates.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix argmax(int axis) {
        return NodeReducer.reduceAxis("argmax", this, axis, ExtremumReductions::argmax);
    }

    /**
     * Whether some element is nonzero.
     * {@snippet :
     * matrix("1 2; 3 4").gt(2).any(1)
     * }
     */
    default Matrix any() {
        if (isComplex(this)) {
            return ((Matrix) this).ne(0).any();
        }

        return NodeReducer.reduceAll(this, ExtremumReductions::any);
    }

    /**
     * Whether some element of each column (axis 0) or row (axis 1) is nonzero.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix any(int axis) {
        if (isComplex(this)) {
            return ((Matrix) this).ne(0).any(axis);
        }

        return NodeReducer.reduceAxis("any", this, axis, ExtremumReductions::any);
    }

    /**
     * Whether every element is nonzero.
     * {@snippet :
     * matrix("1 2; 3 4").gt(2).all(1)
     * }
     */
    default Matrix all() {
        if (isComplex(this)) {
            return ((Matrix) this).ne(0).all();
        }

        return NodeReducer.reduceAll(this, ExtremumReductions::all);
    }

    /**
     * Whether every element of each column (axis 0) or row (axis 1) is nonzero.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix all(int axis) {
        if (isComplex(this)) {
            return ((Matrix) this).ne(0).all(axis);
        }

        return NodeReducer.reduceAxis("all", this, axis, ExtremumReductions::all);
    }

    /**
     * The median of all elements.
     * {@snippet :
     * matrix("1 2; 3 4").median(0)
     * }
     */
    default Matrix median() {
        return quantile(0.5);
    }

    /**
     * The median of each column (axis 0) or row (axis 1).
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix median(int axis) {
        return NodeReducer.reduceAxis("median", this, axis, (input, axes) -> Sorting.quantile(input, axes, 0.5));
    }

    /**
     * The quantile {@code q}, from 0 to 1, of all elements, interpolated linearly.
     * {@snippet :
     * matrix("1 2; 3 4").quantile(0.25, 0)
     * }
     */
    default Matrix quantile(double q) {
        return NodeReducer.reduceAll(this, (input, axes) -> Sorting.quantile(input, axes, q));
    }

    /**
     * The quantile {@code q}, from 0 to 1, of each column (axis 0) or row (axis 1).
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix quantile(double q, int axis) {
        return NodeReducer.reduceAxis("quantile", this, axis, (input, axes) -> Sorting.quantile(input, axes, q));
    }

    /**
     * {@code log(sum(exp(x)))} of all elements, without overflow.
     * {@snippet :
     * matrix("1 2; 3 4").logSumExp(0)
     * }
     */
    default Matrix logSumExp() {
        return NodeReducer.reduceAll(this, Statistics::logSumExp);
    }

    /**
     * {@code log(sum(exp(x)))} of each column (axis 0) or row (axis 1), without overflow.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix logSumExp(int axis) {
        return NodeReducer.reduceAxis("logSumExp", this, axis, Statistics::logSumExp);
    }

    /**
     * The Frobenius norm: the square root of the sum of all squares.
     * {@snippet :
     * matrix("1 2; 3 4").norm(0)
     * }
     */
    default Matrix norm() {
        if (isComplex(this)) {
            return mapParts(this, Matrix::norm).abs();
        }

        return NodeReducer.reduceAll(this, Norms::computeEuclidean);
    }

    /**
     * The Euclidean length of each column (axis 0) or row (axis 1).
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix norm(int axis) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.norm(axis)).abs();
        }

        return NodeReducer.reduceAxis("norm", this, axis, Norms::computeEuclidean);
    }

    /** The vector norm {@code kind} of a vector, or the induced norm of any other matrix. */
    default Matrix norm(Norm kind) {
        if (isComplex(this)) {
            return ComplexReductions.computeNorm((Matrix) this, kind);
        }

        return Matrix.of(Norms.computeInduced(captureNode(this), kind));
    }

    /**
     * Each column's count, mean, standard deviation (dividing by n - 1), minimum, quartiles and maximum, skipping NaN.
     * {@snippet :
     * matrix("1 2; 3 4").describe()
     * }
     */
    default Matrix describe() {
        return SummaryStatistics.describe(this);
    }
}
