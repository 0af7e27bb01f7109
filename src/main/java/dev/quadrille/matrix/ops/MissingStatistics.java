package dev.quadrille.matrix.ops;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.ops.ComposedMath.choose;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.matrix.Matrix;

/** Quantiles, pairwise correlations and group statistics that skip NaN. */
public final class MissingStatistics {
    private MissingStatistics() {}

    /** The quantile {@code fraction} of the elements of each group that are not NaN. */
    public static Node computeQuantile(Node input, ReductionAxes axes, double fraction) {
        requireFraction("nanQuantile", fraction);
        if (input.size() == 0) {
            return Statistics.mean(input, axes);
        }
        Axis axis = axes == ReductionAxes.along(Axis.AXIS_0) ? Axis.AXIS_0 : Axis.AXIS_1;
        Node values = Statistics.toComputeType(axes == ReductionAxes.ALL ? Vectors.asRow(input) : input);
        Matrix count = Matrix.of(values).isNaN().not().sum(axis.ordinal());
        Matrix rank = count.sub(1)
                .to(input.device().supportsF64() ? DType.F64 : DType.F32)
                .mul(fraction);
        return Statistics.toResultType(
                Sorting.interpolateAtRank(Sorting.sort(values, axis), axis, captureNode(rank)), input);
    }

    /** The correlation or covariance of each pair of columns, over the rows in which both are present. */
    public static Matrix computePairwise(Matrix data, boolean isCorrelation) {
        Matrix values = Matrix.of(Statistics.toComputeType(captureNode(data)));
        Matrix isMissing = values.isNaN();
        // The results do not depend on this shift and scale, which prevent cancellation and overflow.
        Matrix spread = values.nanStd(0).detach();
        Matrix scale = choose(spread.gt(0).not(), 1, spread);
        Matrix standardized =
                choose(isMissing, 0, values.sub(values.nanMean(0).detach()).div(scale));
        Matrix present = isMissing.not().to(values.dtype());
        Matrix counts = present.t().matmul(present);
        Matrix sums = standardized.t().matmul(present);
        Matrix scatter =
                standardized.t().matmul(standardized).sub(sums.mul(sums.t()).div(counts));
        Matrix result;
        if (isCorrelation) {
            Matrix squares = standardized.square().t().matmul(present);
            Matrix variation = squares.sub(sums.square().div(counts));
            double noise = 64 * (values.dtype() == DType.F32 ? Math.ulp(1f) : Math.ulp(1.0));
            Matrix root = choose(variation.le(squares.mul(noise)), Double.NaN, variation)
                    .sqrt();
            Matrix ratio = scatter.div(root.mul(root.t())).clip(-1.0, 1.0);
            result = where(Matrix.of(Diagonals.compareOffsets(Op.EQ, peekNode(ratio), 0)), ratio.round(), ratio);
        } else {
            result = choose(counts.lt(2), Double.NaN, scatter.div(counts.sub(1)).mul(scale.mul(scale.t())));
        }
        return result.to(Statistics.getResultType(data.dtype()))
                .withRowNames(data.columnNames())
                .withColumnNames(data.columnNames());
    }

    /** The number of elements of each group that are not NaN. */
    public static Matrix countByGroup(Matrix data, Matrix labels) {
        return findMissing(data, labels).not().groupSum(toGroupIndices(labels)).withColumnNames(data.columnNames());
    }

    /** The sum of the elements of each group that are not NaN. */
    public static Matrix sumByGroup(Matrix data, Matrix labels) {
        Matrix zero = Matrix.of(Leaves.constantLike(peekNode(data), 0));
        return where(findMissing(data, labels), zero, data)
                .groupSum(toGroupIndices(labels))
                .withColumnNames(data.columnNames());
    }

    /** The mean of the elements of each group that are not NaN. */
    public static Matrix averageByGroup(Matrix data, Matrix labels) {
        Matrix values = toComputeType(data);
        Matrix counts = countByGroup(data, labels).to(values.dtype());
        Matrix estimate = sumByGroup(values, labels).div(counts).detach();
        // A second pass makes the mean of equal values exact.
        Matrix center = choose(estimate.isFinite().not(), 0, estimate);
        Matrix correction =
                sumByGroup(subtractByGroup(values, center, labels), labels).div(counts);
        return center.add(correction).to(Statistics.getResultType(data.dtype()));
    }

    /** The sample standard deviation of the elements of each group that are not NaN. */
    public static Matrix computeStdByGroup(Matrix data, Matrix labels) {
        Matrix values = toComputeType(data);
        Matrix means = averageByGroup(values, labels);
        Matrix counts = countByGroup(data, labels).to(values.dtype());
        Matrix variances = sumByGroup(subtractByGroup(values, means, labels).square(), labels)
                .div(counts.sub(1));
        return choose(counts.lt(2).or(means.isFinite().not()), Double.NaN, variances.sqrt())
                .to(Statistics.getResultType(data.dtype()));
    }

    static void requireFraction(String operation, double q) {
        if (!(q >= 0 && q <= 1)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "q must be from 0 to 1, got " + q + "; divide a percentage by 100");
        }
    }

    private static Matrix toComputeType(Matrix data) {
        return Matrix.of(Statistics.toComputeType(captureNode(data)), getAxisNames(data));
    }

    private static Matrix subtractByGroup(Matrix values, Matrix centers, Matrix labels) {
        return values.sub(centers.takeRows(toGroupIndices(labels)));
    }

    private static Matrix findMissing(Matrix data, Matrix labels) {
        Matrix column = toLabelColumn(labels);
        if (column.rows() != data.rows()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "groups",
                    "a " + formatShape(data) + " matrix needs one label for each row, got " + column.rows());
        }
        return data.isNaN().or(column.isNaN());
    }

    private static Matrix toGroupIndices(Matrix labels) {
        Matrix column = toLabelColumn(labels);
        return column.dtype() == DType.BOOL ? column.to(DType.I64) : ComposedMath.replaceNaN(column, 0);
    }

    private static Matrix toLabelColumn(Matrix labels) {
        return Matrix.of(Vectors.requireVectorAsColumn("groups", ErrorCode.INDEX_VECTOR_EXPECTED, captureNode(labels)));
    }
}
