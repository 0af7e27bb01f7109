package dev.quadrille.matrix;

import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Reduction;
import dev.quadrille.matrix.complex.ComplexReductions;
import dev.quadrille.matrix.ops.AxisDispatch;
import dev.quadrille.matrix.ops.LayoutTransforms;
import dev.quadrille.matrix.ops.Sorting;
import dev.quadrille.matrix.ops.Statistics;
import dev.quadrille.matrix.ops.Vectors;

/** Operations on each column (axis 0) or each row (axis 1). A vector needs no axis. */
public sealed interface AxisOps extends MatrixMetadata permits Matrix {
    /**
     * The cumulative sum of a vector.
     * {@snippet :
     * matrix("1 2; 3 4").cumsum(0)
     * }
     */
    default Matrix cumsum() {
        return cumsum(Vectors.getVectorAxis("cumsum", this));
    }

    /**
     * The cumulative sum of each column (axis 0) or row (axis 1).
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix cumsum(int axis) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.cumsum(axis));
        }

        return AxisDispatch.applyKeepingNames(
                "cumsum", this, axis, (input, resolvedAxis) -> Aggregates.scan(Reduction.SUM, resolvedAxis, input));
    }

    /**
     * The cumulative product of a vector.
     * {@snippet :
     * matrix("1 2; 3 4").cumprod(0)
     * }
     */
    default Matrix cumprod() {
        return cumprod(Vectors.getVectorAxis("cumprod", this));
    }

    /**
     * The cumulative product of each column (axis 0) or row (axis 1).
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix cumprod(int axis) {
        if (isComplex(this)) {
            return ComplexReductions.multiplyCumulatively((Matrix) this, axis);
        }

        return AxisDispatch.applyKeepingNames(
                "cumprod",
                this,
                axis,
                (input, resolvedAxis) -> Aggregates.scan(Reduction.PRODUCT, resolvedAxis, input));
    }

    /**
     * The elements of a vector in ascending order, with NaN last.
     * {@snippet :
     * column(3, 1, 2).sort()
     * }
     */
    default Matrix sort() {
        return sort(Vectors.getVectorAxis("sort", this));
    }

    /**
     * Each column (axis 0) or row (axis 1) in ascending order, with NaN last.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix sort(int axis) {
        return AxisDispatch.applyDroppingNames("sort", this, axis, Sorting::sort);
    }

    /**
     * The indices that sort a vector; the sort is stable.
     * {@snippet :
     * column(3, 1, 2).argsort()
     * }
     */
    default Matrix argsort() {
        return argsort(Vectors.getVectorAxis("argsort", this));
    }

    /**
     * The indices that sort each column (axis 0) or row (axis 1); the sort is stable.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix argsort(int axis) {
        return AxisDispatch.applyDroppingNames("argsort", this, axis, Sorting::argsort);
    }

    /**
     * The differences between consecutive elements of a vector.
     * {@snippet :
     * matrix("1 2; 3 4").diff(0)
     * }
     */
    default Matrix diff() {
        return diff(Vectors.getVectorAxis("diff", this));
    }

    /**
     * The differences between consecutive elements of each column (axis 0) or row (axis 1).
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix diff(int axis) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.diff(axis));
        }

        return AxisDispatch.applyKeepingNames("diff", this, axis, LayoutTransforms::computeDifferences);
    }

    /**
     * {@code exp(x) / sum(exp(x))}, without overflow, of a vector.
     * {@snippet :
     * matrix("1 2; 3 4").softmax(1)
     * }
     */
    default Matrix softmax() {
        return softmax(Vectors.getVectorAxis("softmax", this));
    }

    /**
     * {@code exp(x) / sum(exp(x))}, without overflow, of each column (axis 0) or row (axis 1).
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix softmax(int axis) {
        return AxisDispatch.applyKeepingNames("softmax", this, axis, Statistics::softmax);
    }
}
