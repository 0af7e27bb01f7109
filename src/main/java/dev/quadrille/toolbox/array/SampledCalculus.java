package dev.quadrille.toolbox.array;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.Vectors;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import java.util.List;

/** Derivatives and integrals of sampled functions. Internally the samples run down the columns. */
public final class SampledCalculus {
    private final Matrix original;
    private final int axis;
    private final Matrix samples;
    private final Matrix widths;

    private SampledCalculus(Matrix original, int axis, Matrix widths) {
        this.original = original;
        this.axis = axis;
        Matrix moved = axis == 0 ? original : AxisRoutines.moveAxis(original, axis, 0);
        long[] shape = moved.shape();
        Matrix columns = shape.length == 2
                ? moved.withRowNames()
                : moved.reshape(shape[0], Shapes.multiply(shape, 1, shape.length));
        this.samples = HostValues.toFloating(columns);
        this.widths = widths.to(samples.dtype().partType());
    }

    /** The samples {@code values} along {@code axisNumber}, which are {@code spacing} apart. */
    public static SampledCalculus create(String operation, Matrix values, double spacing, int axisNumber) {
        int axis = Shapes.resolveAxis(operation, axisNumber, values.ndim());
        long count = Math.max(0, values.shape()[axis] - 1);
        return new SampledCalculus(
                values,
                axis,
                MatrixCombinations.createScalarOperand(values, spacing).tile(count, 1));
    }

    /** The samples {@code values} along {@code axisNumber}, at the vector of {@code coordinates}. */
    public static SampledCalculus create(String operation, Matrix values, Matrix coordinates, int axisNumber) {
        int axis = Shapes.resolveAxis(operation, axisNumber, values.ndim());
        Matrix column = toAxisColumn(operation, "x", coordinates, values.shape()[axis]);
        return new SampledCalculus(
                values,
                axis,
                column.to(column.dtype().isFloating() ? column.dtype() : DType.I64)
                        .diff(0));
    }

    /** The axis along which {@code vector} runs; any other matrix is an error. */
    public static int getVectorAxis(String operation, Matrix vector) {
        return Vectors.getVectorAxis(operation, vector);
    }

    /** The mean of {@code values} along {@code axisNumber}, with one of {@code weights} for each index. */
    public static Matrix computeWeightedMean(Matrix values, Matrix weights, int axisNumber) {
        int axis = Shapes.resolveAxis("average", axisNumber, values.ndim());
        Matrix column = HostValues.toFloating(toAxisColumn("average", "weights", weights, values.shape()[axis]));
        Matrix total = column.sum();
        Matrix fractions =
                column.div(ArgumentChecks.rejectWhere(total, total.eq(0), "average", "the weights sum to 0"));
        return values.mul(fractions.reshape(
                        Shapes.withSize(Shapes.prependOnes(new long[0], values.ndim()), axis, column.rows())))
                .sum(axis);
    }

    /** Second-order central differences, and first-order ones at the ends. */
    public Matrix differentiate() {
        if (samples.rows() < 2) {
            throw ArgumentChecks.createError(
                    "gradient", "needs at least 2 samples along the axis, got " + formatShape(original));
        }
        Matrix steps =
                ArgumentChecks.rejectWhere(widths, widths.eq(0), "gradient", "two consecutive coordinates are equal");
        Matrix secants = samples.diff(0).div(steps);
        Matrix before = steps.slice(":-1");
        Matrix after = steps.slice("1:");
        Matrix weighted = secants.slice(":-1")
                .mul(after)
                .add(secants.slice("1:").mul(before))
                .div(before.add(after));
        // At even spacing the sample itself cancels, so a NaN affects only its neighbors.
        Matrix central = samples.slice("2:").sub(samples.slice(":-2")).div(before.add(after));
        Matrix interior = MatrixCombinations.where(before.eq(after), central, weighted);
        return restoreLayout(MatrixCombinations.vstack(List.of(secants.head(1), interior, secants.tail(1))));
    }

    /** The trapezoidal rule. */
    public Matrix integrate() {
        return restoreAxes(computeAreas().sum(0));
    }

    /** The trapezoidal rule up to each sample. */
    public Matrix integrateCumulatively() {
        return restoreLayout(prependZero(computeAreas().cumsum(0)));
    }

    /** Removes the jumps of 2 pi between consecutive samples that are not NaN. */
    public Matrix unwrapPhase() {
        Matrix filled = samples.rows() > 1 ? samples.fillForward() : samples;
        Matrix turns = filled.diff(0).div(Math.TAU).round().fillNaN(0).cumsum(0);
        return restoreLayout(samples.sub(prependZero(turns).mul(Math.TAU)));
    }

    private Matrix computeAreas() {
        return samples.slice(":-1").add(samples.slice("1:")).mul(widths.mul(0.5));
    }

    private Matrix prependZero(Matrix values) {
        return values.pad(samples.rows() - values.rows(), 0, 0, 0);
    }

    private Matrix restoreLayout(Matrix result) {
        return original.ndim() > 2
                ? restoreAxes(result)
                : restoreAxes(result).withColumnNames(original.columnNames()).withRowNames(original.rowNames());
    }

    private Matrix restoreAxes(Matrix result) {
        if (original.ndim() == 2) {
            return axis == 0 ? result : result.t();
        }
        long[] shape = Shapes.withSize(AxisRoutines.moveAxis(original, axis, 0).shape(), 0, result.rows());
        return AxisRoutines.moveAxis(result.reshape(shape), 0, axis);
    }

    private static Matrix toAxisColumn(String operation, String name, Matrix vector, long length) {
        Matrix column = ArgumentChecks.requireVector(operation, name, vector);
        return ArgumentChecks.requireRows(operation, name, column, length, "the axis")
                .withColumnNames()
                .withRowNames();
    }
}
