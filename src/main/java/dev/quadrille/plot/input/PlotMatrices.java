package dev.quadrille.plot.input;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Leaves;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.session.Session;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Matrix expressions that several layers use. */
public final class PlotMatrices {
    private PlotMatrices() {}

    /**
     * Returns a lazy {@code F64} copy of {@code values}, moved to {@code cpu} if its device has no double precision.
     */
    public static Matrix snapshot(Matrix values) {
        PlotArguments.checkRealAnd2D(values);
        return (MatrixInternals.getDevice(values).supportsF64() ? values.copy() : values.on("cpu")).to(DType.F64);
    }

    /** Returns {@code values} where {@code mask} is true and {@code fill} elsewhere. */
    public static Matrix fillUnless(Matrix mask, Matrix values, double fill) {
        return MatrixCombinations.where(mask, values, MatrixCombinations.createScalarOperand(values, fill));
    }

    /** Returns {@code count} rows, starting at index {@code first}, with stride {@code step}. */
    public static Matrix sliceRows(Matrix values, long first, long count, long step) {
        return values.slice(first + ":" + (first + count * step) + ":" + step + ", :");
    }

    /** Returns the column vector 0, 1, ..., {@code count} - 1. */
    public static Matrix indexColumn(long count) {
        return snapshot(Matrix.of(Leaves.iota(Session.current().device(), count, 1)));
    }

    /** Transposes a row vector, so that it is one series. Other matrices are unchanged. */
    public static Matrix asSeries(Matrix values) {
        PlotArguments.checkRealAnd2D(values);
        return values.rows() == 1 && values.cols() > 1 ? values.t() : values;
    }

    /** Returns the column names as literal labels, or an empty string for each column if there are none. */
    public static List<String> getColumnNames(Matrix values) {
        return values.columnNames().isEmpty()
                ? Collections.nCopies(Math.toIntExact(values.cols()), "")
                : PlotArguments.escapeLabels(values.columnNames());
    }

    /** Returns the column name of a column vector, otherwise the empty string. */
    public static String getVectorName(Matrix values) {
        return values.cols() == 1 ? getColumnNames(values).getFirst() : "";
    }

    /**
     * Counts the occurrences of each index below {@code binCount} in {@code binIndices}, where {@code mask} is true.
     */
    public static double[] countBins(Matrix binIndices, Matrix mask, int binCount) {
        return Arrays.copyOf(
                maskBinIndices(binIndices, mask, binCount)
                        .bincount(binCount + 1L)
                        .to(DType.F64)
                        .toVector(),
                binCount);
    }

    /**
     * Converts {@code binIndices} to {@code I64}, with the overflow bin {@code binCount} where {@code mask} is false.
     */
    public static Matrix maskBinIndices(Matrix binIndices, Matrix mask, int binCount) {
        return fillUnless(mask, binIndices, binCount).to(DType.I64);
    }
}
