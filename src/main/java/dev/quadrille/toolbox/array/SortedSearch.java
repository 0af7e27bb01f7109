package dev.quadrille.toolbox.array;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.ops.ComposedMath.choose;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.ElementwiseDispatch;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.tensor.TensorElementwise;
import dev.quadrille.session.TerminalSanitizer;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import java.util.List;

/** Binary search as a lazy expression, and the interpolation, membership tests and histograms built on it. */
public final class SortedSearch {
    private static final int MAX_BINS = 100_000_000;

    private SortedSearch() {}

    /** The insertion index of each element of {@code values} in the ascending vector {@code sorted}, with NaN last. */
    public static Matrix findInsertionIndices(Matrix sorted, Matrix values, String side) {
        if (!side.equals("left") && !side.equals("right")) {
            throw ArgumentChecks.createError(
                    "searchsorted",
                    "side must be \"left\" or \"right\", got \"" + TerminalSanitizer.sanitize(side) + "\"");
        }
        if (isRealTensor(values)) {
            return TensorElementwise.map(values, plane -> findInsertionIndices(sorted, plane, side));
        }
        Matrix column = toColumn("searchsorted", "a", sorted, values);
        Matrix next = column.slice("1:");
        Matrix checked = ArgumentChecks.rejectWhere(
                column,
                next.ge(column.slice(":-1")).or(next.isNaN()).not(),
                "searchsorted",
                "a must be in ascending order");
        boolean isRight = side.equals("right");
        Matrix ofNaN = isRight
                ? createIndex(values, column.rows())
                : column.isNaN().not().sum();
        return where(values.isNaN(), ofNaN, search(checked, values, isRight));
    }

    /** True where an element of {@code x} equals one of {@code values}. */
    public static Matrix testMembership(Matrix x, Matrix values) {
        if (isRealTensor(x)) {
            return TensorElementwise.map(x, plane -> testMembership(plane, values));
        }
        if (values.size() == 0) {
            return x.lt(x);
        }
        Matrix sorted = toColumn("isIn", "values", values.flatten(), x).sort(0);
        return x.eq(lookUp(sorted, search(sorted, x, false)));
    }

    /** The piecewise linear function through {@code xp} and {@code fp}, at {@code x}. */
    public static Matrix interpolate(Matrix x, Matrix xp, Matrix fp) {
        if (isRealTensor(x) && fp.size() == xp.size()) {
            return TensorElementwise.map(x, plane -> interpolate(plane, xp, fp));
        }
        Matrix result = HostInterpolation.tryInterpolate(x, xp, fp);
        return result != null ? result : composeInterpolation(x, xp, fp);
    }

    /** As {@link #interpolate(Matrix, Matrix, Matrix)}, at one number. */
    public static double interpolate(double x, Matrix xp, Matrix fp) {
        return HostInterpolation.tryInterpolate(x, xp, fp)
                .orElseGet(() ->
                        composeInterpolation(MatrixFactory.column(x), xp, fp).item());
    }

    /** As {@link #interpolate(Matrix, Matrix, Matrix)}, always as a lazy expression. */
    static Matrix composeInterpolation(Matrix x, Matrix xp, Matrix fp) {
        Matrix knots = HostValues.toFloating(toColumn("interp", "xp", xp, x));
        if (knots.size() == 0) {
            throw ArgumentChecks.createError("interp", "xp is empty");
        }
        Matrix values = HostValues.toFloating(ArgumentChecks.requireRows("interp", "fp", fp, knots.rows(), "xp"));
        Matrix isInvalid = knots.isFinite().not().or(knots.lt(knots.shift(1, 0, Edge.NEAREST)));
        knots = ArgumentChecks.rejectWhere(
                knots, isInvalid, "interp", "xp must be finite and increasing; reorder xp and fp with argsort");
        Matrix points = preparePoints("interp", x, values);
        Matrix index = findInterval(knots, points);
        Matrix left = lookUp(knots, index);
        Matrix right = lookUp(knots, index.add(1));
        Matrix fraction = choose(
                points.lt(left),
                0,
                choose(
                        points.gt(right).or(left.eq(right).and(points.eq(right))),
                        1,
                        points.sub(left).div(right.sub(left))));
        Matrix first = lookUp(values, index);
        Matrix second = lookUp(values, index.add(1));
        // At a knot the result is its value exactly, even if its neighbor is NaN.
        Matrix isSecond = fraction.eq(1);
        Matrix increment = ElementwiseDispatch.combine(
                Op.ZERO_SAFE_MUL, where(isSecond, fraction.sub(1), fraction), second.sub(first));
        return choose(points.isNaN(), Double.NaN, where(isSecond, second, first).add(increment))
                .withColumnNames(getResultNames(points, values));
    }

    /** Counts the finite elements of {@code data} in {@code binCount} equal bins from their minimum to their maximum. */
    public static BinCounts countInEqualBins(Matrix data, int binCount) {
        ArgumentChecks.requireInRange("histogram", "bins", binCount, 1, MAX_BINS);
        Matrix values = HostValues.toFloating(data.ndim() > 2 ? data.flatten() : data);
        Matrix finite = choose(values.isFinite().not(), Double.NaN, values);
        double[] range = data.size() == 0
                ? new double[] {Double.NaN, Double.NaN}
                : HostValues.readAll("histogram", List.of(captureNode(finite.nanMin()), captureNode(finite.nanMax())));
        double low = Double.isNaN(range[0]) ? 0 : range[0];
        double high = Double.isNaN(range[1]) ? 1 : range[1];
        double margin = low == high ? Math.max(0.5, binCount * Math.ulp(low)) : 0;
        return countInBins(data, MatrixFactory.linspace(low - margin, high + margin, binCount + 1L));
    }

    /** Counts the elements of {@code data} between consecutive {@code edges}. */
    public static BinCounts countInBins(Matrix data, Matrix edges) {
        Matrix column = toColumn("histogram", "bins", edges, data);
        ArgumentChecks.requireInRange("histogram", "the number of edges", column.rows(), 2, MAX_BINS + 1L);
        Matrix checked = ArgumentChecks.rejectWhere(
                column, column.slice("1:").ge(column.slice(":-1")).not(), "histogram", "bins must be increasing");
        long binCount = column.rows() - 1;
        Matrix values = data.flatten().withColumnNames().withRowNames();
        Matrix isInside = values.ge(checked.row(0)).and(values.le(checked.row(-1)));
        Matrix labels = where(isInside, findInterval(checked, values), createIndex(values, binCount));
        return new BinCounts(labels.bincount(binCount + 1).head(binCount), checked);
    }

    /** {@code x}, as a column if {@code values} has several columns. */
    static Matrix preparePoints(String operation, Matrix x, Matrix values) {
        return values.cols() == 1
                ? x
                : ArgumentChecks.requireVector(operation, "with several columns of values, x", x)
                        .withColumnNames();
    }

    static List<String> getResultNames(Matrix points, Matrix values) {
        return points.cols() == values.cols() ? values.columnNames() : points.columnNames();
    }

    /** The index of the interval between {@code knots} that contains each point, or of the nearest one. */
    static Matrix findInterval(Matrix knots, Matrix points) {
        return search(knots.slice("1:-1"), points, true);
    }

    /** The rows of {@code table} at {@code indices}, which are clamped; a one-column table takes indices of any shape. */
    public static Matrix lookUp(Matrix table, Matrix indices) {
        Node source = Elementwise.transfer(captureNode(table), getDevice(indices));
        return Matrix.of(
                Views.gather("interp", source, captureNode(indices), Leaves.iota(source.device(), 1, source.cols())));
    }

    /** The number of elements of {@code sorted} that are below each value, or at most it if {@code isInclusive}. */
    public static Matrix search(Matrix sorted, Matrix values, boolean isInclusive) {
        Node queries = captureNode(values);
        Matrix count = Matrix.of(Leaves.constant(queries.device(), DType.I64, queries.rows(), queries.cols(), 0));
        Matrix unnamed = Matrix.of(queries);
        for (long length = sorted.rows(); length > 0; ) {
            long half = (length + 1) / 2;
            Matrix pivot = lookUp(sorted, count.add(half - 1));
            length -= half;
            // Both branches keep the same number of candidates, so every element takes the same steps.
            count = where(isInclusive ? pivot.le(unnamed) : pivot.lt(unnamed), count.add(half), count);
        }
        return count;
    }

    private static boolean isRealTensor(Matrix matrix) {
        return matrix.ndim() > 2 && !matrix.dtype().isComplex();
    }

    private static Matrix createIndex(Matrix peer, long value) {
        return Matrix.of(Leaves.scalar(getDevice(peer), DType.I64, 1, 1, value));
    }

    private static Matrix toColumn(String operation, String name, Matrix vector, Matrix peer) {
        return Matrix.of(Elementwise.transfer(
                captureNode(ArgumentChecks.requireVector(operation, name, vector)), getDevice(peer)));
    }
}
