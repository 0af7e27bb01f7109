package dev.quadrille.toolbox.stats;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.ReadMonitor;
import dev.quadrille.linalg.ArrayFactorizations;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.F64Fallback;
import dev.quadrille.session.Session;
import dev.quadrille.toolbox.ArgumentChecks;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** The columns of a matrix of observations, optionally after a column of ones. It reads them in place, in {@code F64}. */
final class DesignMatrix {
    private final String operation;
    private final Matrix observations;
    private final Node elements;
    private final int rows;
    private final int firstObservedColumn;
    private final int cols;

    DesignMatrix(String operation, Matrix observations, boolean hasOnes) {
        this.operation = operation;
        this.observations = observations;
        Node node = captureNode(observations.eval());
        ReadMonitor.recordEscape(node);
        elements = node.dtype() == DType.F64 ? node : F64Fallback.widen(node);
        rows = Math.toIntExact(node.rows());
        firstObservedColumn = hasOnes ? 1 : 0;
        cols = Math.toIntExact(firstObservedColumn + node.cols());
    }

    /** The column-major R of a QR factorization, with {@code extraColumn} last unless it is empty. Rejects NaN. */
    double[] computeR(double[] extraColumn) {
        int width = cols - firstObservedColumn;
        double[] r = Session.current()
                .hostAccess()
                .read(
                        elements,
                        source -> ArrayFactorizations.computeR(
                                operation,
                                rows,
                                cols + (extraColumn.length > 0 ? 1 : 0),
                                (firstRow, rowCount, block, leading) -> {
                                    long columnBytes = (long) leading * Double.BYTES;
                                    for (int row = 0; row < rowCount * firstObservedColumn; row++) {
                                        block.setAtIndex(JAVA_DOUBLE, row, 1);
                                    }
                                    ArrayFactorizations.transposeInto(
                                            source.asSlice((long) firstRow * width * Double.BYTES),
                                            rowCount,
                                            width,
                                            block.asSlice(firstObservedColumn * columnBytes),
                                            leading);
                                    if (extraColumn.length > 0) {
                                        MemorySegment.copy(
                                                extraColumn,
                                                firstRow,
                                                block,
                                                JAVA_DOUBLE,
                                                cols * columnBytes,
                                                rowCount);
                                    }
                                }));
        for (double element : r) {
            if (!Double.isFinite(element)) {
                ArgumentChecks.readFinite(operation, "x", observations);
                throw ArgumentChecks.createError(operation, "the norm of a column overflows F64; rescale the data");
            }
        }
        return r;
    }

    /** {@code y} minus the product with {@code coefficients}, in twice the precision if {@code isCompensated}. */
    double[] computeResiduals(double[] y, double[] coefficients, boolean isCompensated) {
        double[] residuals = new double[rows];
        forEachRow((values, row) -> {
            double sum = y[row];
            double error = 0;
            for (int col = 0; col < cols; col++) {
                double product = -values[col] * coefficients[col];
                if (isCompensated) {
                    error += Math.fma(-values[col], coefficients[col], -product) + getAdditionError(sum, product);
                }
                sum += product;
            }
            residuals[row] = sum + error;
        });
        return residuals;
    }

    /** The product of the transpose with {@code vector}, in twice the precision. */
    double[] multiplyTransposed(double[] vector) {
        double[] sums = new double[cols];
        double[] errors = new double[cols];
        forEachRow((values, row) -> {
            double factor = vector[row];
            for (int col = 0; col < cols; col++) {
                double product = values[col] * factor;
                errors[col] += Math.fma(values[col], factor, -product) + getAdditionError(sums[col], product);
                sums[col] += product;
            }
        });
        Arrays.setAll(sums, col -> sums[col] + errors[col]);
        return sums;
    }

    private void forEachRow(ObjIntConsumer<double[]> action) {
        int width = cols - firstObservedColumn;
        double[] values = new double[cols];
        Arrays.fill(values, 1);
        Session.current().hostAccess().read(elements, source -> {
            for (int row = 0; row < rows; row++) {
                MemorySegment.copy(
                        source,
                        JAVA_DOUBLE_UNALIGNED,
                        (long) row * width * Double.BYTES,
                        values,
                        firstObservedColumn,
                        width);
                action.accept(values, row);
            }
            return values;
        });
    }

    /** The rounding error of {@code a + b} (Knuth's two-sum). */
    private static double getAdditionError(double a, double b) {
        double sum = a + b;
        double effectiveB = sum - a;
        return (a - (sum - effectiveB)) + (b - effectiveB);
    }
}
