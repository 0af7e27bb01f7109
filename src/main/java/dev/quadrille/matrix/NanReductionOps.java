package dev.quadrille.matrix;

import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.matrix.complex.ComplexReductions;
import dev.quadrille.matrix.ops.NanStatistics;
import dev.quadrille.matrix.ops.NodeReducer;

/** The reductions that skip NaN, as missing values. Axes are as in {@link ReductionOps}. */
public sealed interface NanReductionOps extends MatrixMetadata permits Matrix {
    /**
     * The sum of all elements, skipping NaN.
     * {@snippet :
     * matrix("1 NaN; 3 4").nanSum(0)
     * }
     */
    default Matrix nanSum() {
        if (isComplex(this)) {
            return mapParts(ComplexReductions.spreadNaN(this), Matrix::nanSum);
        }

        return NodeReducer.reduceAll(this, NanStatistics::nanSum);
    }

    /**
     * The sum of each column (axis 0) or row (axis 1), skipping NaN.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix nanSum(int axis) {
        if (isComplex(this)) {
            return mapParts(ComplexReductions.spreadNaN(this), part -> part.nanSum(axis));
        }

        return NodeReducer.reduceAxis("nanSum", this, axis, NanStatistics::nanSum);
    }

    /**
     * The mean of all elements, skipping NaN.
     * {@snippet :
     * matrix("1 NaN; 3 4").nanMean(0)
     * }
     */
    default Matrix nanMean() {
        if (isComplex(this)) {
            return mapParts(ComplexReductions.spreadNaN(this), Matrix::nanMean);
        }

        return NodeReducer.reduceAll(this, NanStatistics::nanMean);
    }

    /**
     * The mean of each column (axis 0) or row (axis 1), skipping NaN.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix nanMean(int axis) {
        if (isComplex(this)) {
            return mapParts(ComplexReductions.spreadNaN(this), part -> part.nanMean(axis));
        }

        return NodeReducer.reduceAxis("nanMean", this, axis, NanStatistics::nanMean);
    }

    /**
     * The standard deviation of all elements, skipping NaN and dividing by n.
     * {@snippet :
     * matrix("1 NaN; 3 4").nanStd(0)
     * }
     */
    default Matrix nanStd() {
        if (isComplex(this)) {
            return mapParts(ComplexReductions.spreadNaN(this), Matrix::nanStd).abs();
        }

        return NodeReducer.reduceAll(this, (input, axes) -> NanStatistics.nanStd(input, axes, 0));
    }

    /**
     * The standard deviation of each column (axis 0) or row (axis 1), skipping NaN and dividing by n.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix nanStd(int axis) {
        return nanStd(axis, 0);
    }

    /** The standard deviation along an axis, skipping NaN and dividing by {@code n - ddof}. */
    default Matrix nanStd(int axis, int ddof) {
        if (isComplex(this)) {
            return mapParts(ComplexReductions.spreadNaN(this), part -> part.nanStd(axis, ddof))
                    .abs();
        }

        return NodeReducer.reduceAxis("nanStd", this, axis, (input, axes) -> NanStatistics.nanStd(input, axes, ddof));
    }

    /**
     * The smallest of all elements, skipping NaN.
     * {@snippet :
     * matrix("1 NaN; 3 4").nanMin(0)
     * }
     */
    default Matrix nanMin() {
        return NodeReducer.reduceAll(this, NanStatistics::nanMin);
    }

    /**
     * The smallest of each column (axis 0) or row (axis 1), skipping NaN.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix nanMin(int axis) {
        return NodeReducer.reduceAxis("nanMin", this, axis, NanStatistics::nanMin);
    }

    /**
     * The largest of all elements, skipping NaN.
     * {@snippet :
     * matrix("1 NaN; 3 4").nanMax(0)
     * }
     */
    default Matrix nanMax() {
        return NodeReducer.reduceAll(this, NanStatistics::nanMax);
    }

    /**
     * The largest of each column (axis 0) or row (axis 1), skipping NaN.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix nanMax(int axis) {
        return NodeReducer.reduceAxis("nanMax", this, axis, NanStatistics::nanMax);
    }

    /**
     * The index of the smallest of all elements, skipping NaN.
     * {@snippet :
     * matrix("1 NaN; 3 4").nanArgmin(0)
     * }
     */
    default Matrix nanArgmin() {
        return NodeReducer.reduceAll(this, NanStatistics::nanArgmin);
    }

    /**
     * The index of the smallest of each column (axis 0) or row (axis 1), skipping NaN.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix nanArgmin(int axis) {
        return NodeReducer.reduceAxis("nanArgmin", this, axis, NanStatistics::nanArgmin);
    }

    /**
     * The index of the largest of all elements, skipping NaN.
     * {@snippet :
     * matrix("1 NaN; 3 4").nanArgmax(0)
     * }
     */
    default Matrix nanArgmax() {
        return NodeReducer.reduceAll(this, NanStatistics::nanArgmax);
    }

    /**
     * The index of the largest of each column (axis 0) or row (axis 1), skipping NaN.
     *
     * @param axis 0 for each column, 1 for each row
     */
    default Matrix nanArgmax(int axis) {
        return NodeReducer.reduceAxis("nanArgmax", this, axis, NanStatistics::nanArgmax);
    }
}
