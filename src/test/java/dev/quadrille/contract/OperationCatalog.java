package dev.quadrille.contract;

import static dev.quadrille.functions.MatrixFunctions.corr;
import static dev.quadrille.functions.MatrixFunctions.cov;
import static dev.quadrille.functions.MatrixFunctions.diagMatrix;
import static dev.quadrille.functions.MatrixFunctions.generate;
import static dev.quadrille.functions.MatrixFunctions.hstack;
import static dev.quadrille.functions.MatrixFunctions.kron;
import static dev.quadrille.functions.MatrixFunctions.outer;
import static dev.quadrille.functions.MatrixFunctions.row;
import static dev.quadrille.functions.MatrixFunctions.vstack;
import static dev.quadrille.functions.MatrixFunctions.where;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Norm;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** The matrix API as calls on one matrix {@code x} of any shape and type, each with its NumPy equivalent. */
final class OperationCatalog {
    record Call(String numpy, UnaryOperator<Matrix> call) {}

    private static final List<Call> CALLS = new ArrayList<>();

    static {
        addReductions();
        addAxisOperations();
        addProducts();
        addSelections();
        addRearrangements();
        addInPlaceOperations();
    }

    private OperationCatalog() {}

    static List<Call> getCalls() {
        return List.copyOf(CALLS);
    }

    private static void add(String numpy, UnaryOperator<Matrix> call) {
        CALLS.add(new Call(numpy, call));
    }

    /** Adds the reduction over all elements and along each axis, substituting {@code AXIS} in {@code numpy}. */
    private static void addReduction(
            String numpy, UnaryOperator<Matrix> all, BiFunction<Matrix, Integer, Matrix> along) {
        add(numpy.replace("AXIS", "axis=None, keepdims=True"), all);
        addForEachAxis(numpy.replace("AXIS", "AXIS, keepdims=True"), along);
    }

    private static void addForEachAxis(String numpy, BiFunction<Matrix, Integer, Matrix> along) {
        add(numpy.replace("AXIS", "axis=0"), x -> along.apply(x, 0));
        add(numpy.replace("AXIS", "axis=1"), x -> along.apply(x, 1));
    }

    private static void addReductions() {
        addReduction("np.sum(x, AXIS)", Matrix::sum, Matrix::sum);
        addReduction(
                "np.prod(signs(x), AXIS)",
                x -> toExactFactors(x).prod(),
                (x, axis) -> toExactFactors(x).prod(axis));
        addReduction("np.mean(x, AXIS)", Matrix::mean, Matrix::mean);
        addReduction("np.var(x, AXIS)", Matrix::variance, Matrix::variance);
        addReduction("np.std(x, AXIS)", Matrix::std, Matrix::std);
        add("np.std(x, axis=0, ddof=1, keepdims=True)", x -> x.std(0, 1));
        addReduction("np.min(x, AXIS)", Matrix::min, Matrix::min);
        addReduction("np.max(x, AXIS)", Matrix::max, Matrix::max);
        addReduction("np.argmin(x, AXIS)", Matrix::argmin, Matrix::argmin);
        addReduction("np.argmax(x, AXIS)", Matrix::argmax, Matrix::argmax);
        addReduction("np.any(x, AXIS)", Matrix::any, Matrix::any);
        addReduction("np.all(x, AXIS)", Matrix::all, Matrix::all);
        addReduction("np.median(x, AXIS)", Matrix::median, Matrix::median);
        // NumPy and SciPy fail on some empty inputs here, but not in the median or along an axis.
        addReduction(
                "np.quantile(real(x), 0.3, AXIS) if x.size else np.median(x, AXIS)",
                x -> x.quantile(0.3),
                (x, axis) -> x.quantile(0.3, axis));
        addReduction(
                "special.logsumexp(real(x), AXIS) if x.size else np.log(np.sum(x, AXIS))",
                Matrix::logSumExp,
                Matrix::logSumExp);
        addReduction("np.linalg.norm(x, AXIS)", Matrix::norm, Matrix::norm);
        add("norm(x, 1)", x -> x.norm(Norm.ONE));
        add("norm(x, 2)", x -> x.norm(Norm.TWO));
        add("norm(x, np.inf)", x -> x.norm(Norm.INF));
        addReduction("np.nansum(x, AXIS)", Matrix::nanSum, Matrix::nanSum);
        addReduction("np.nanmean(x, AXIS)", Matrix::nanMean, Matrix::nanMean);
        addReduction("np.nanstd(x, AXIS)", Matrix::nanStd, Matrix::nanStd);
        addReduction("np.nanmin(x, AXIS)", Matrix::nanMin, Matrix::nanMin);
        addReduction("np.nanmax(x, AXIS)", Matrix::nanMax, Matrix::nanMax);
        addReduction("np.nanargmin(x, AXIS)", Matrix::nanArgmin, Matrix::nanArgmin);
        addReduction("np.nanargmax(x, AXIS)", Matrix::nanArgmax, Matrix::nanArgmax);
    }

    private static void addAxisOperations() {
        addForEachAxis("np.cumsum(x, AXIS)", Matrix::cumsum);
        addForEachAxis(
                "np.cumprod(signs(x), AXIS)", (x, axis) -> toExactFactors(x).cumprod(axis));
        addForEachAxis("np.sort(x, AXIS)", Matrix::sort);
        addForEachAxis("np.argsort(x, AXIS, stable=True)", Matrix::argsort);
        addForEachAxis("np.diff(x, AXIS)", Matrix::diff);
        addForEachAxis("special.softmax(real(x), AXIS) if x.size else real(x)", Matrix::softmax);
        addForEachAxis("np.flip(x, AXIS)", Matrix::flip);
        addForEachAxis(
                "np.take_along_axis(x, np.argsort(x, AXIS, stable=True), AXIS)",
                (x, axis) -> x.takeAlong(x.argsort(axis), axis));
    }

    private static void addProducts() {
        add("x.T @ x[:, :5]", x -> x.t().matmul(x.slice(":, :5")));
        add("x @ x[:5].T", x -> x.matmul(x.head(5).t()));
        add("x[:, :40].T @ x[:, :40]", x -> computeGram(x.slice(":, :40")));
        add("x @ x[:1].T", x -> x.matmul(x.head(1).t()));
        add("x[:, :1].T @ x", x -> x.slice(":, :1").t().matmul(x));
        add("np.dot(x.ravel(), x.T.ravel())", x -> x.flatten().dot(x.t().reshape(1, x.size())));
        add("np.trace(x)", Matrix::trace);
        add("np.outer(x[:, :1], x[:1])", x -> outer(x.slice(":, :1"), x.head(1)));
        add("np.kron(x[:2, :3], x)", x -> kron(x.slice(":2, :3"), x));
        add("cov(x[:, :4])", x -> cov(x.slice(":, :4")));
        add("corr(x[:, :4])", x -> corr(x.slice(":, :4")));
        for (Edge edge : Edge.values()) {
            String mode = edge == Edge.ZERO ? "constant" : edge.name().toLowerCase(Locale.ROOT);
            add("convolve(x, 2, 3, '" + mode + "')", x -> x.convolve(createWeights(2, 3), edge));
            add("convolve(x, 6, 5, '" + mode + "')", x -> x.convolve(createWeights(6, 5), edge));
        }
    }

    private static void addSelections() {
        add("x[1:-1, ::2]", x -> x.slice("1:-1, ::2"));
        add("x[-2::-2, 100:0:-3]", x -> x.slice("-2::-2, 100:0:-3"));
        add("x[[-1]][:, [0]]", x -> x.row(-1).col(0));
        add("np.take(x, [0, -1, 0], axis=0)", x -> x.takeRows(row(0, -1, 0)));
        add("np.take(x, [-1, 0], axis=1)", x -> x.takeCols(-1, 0));
        add(
                "x[(x[:, :1] > 0).any(axis=1)]",
                x -> x.filterRows(x.slice(":, :1").gt(0).any(1)));
        add("x[:, (x[:1] > 0).any(axis=0)]", x -> x.filterCols(x.head(1).gt(0).any(0)));
        add("x[~np.isnan(x).any(axis=1)]", Matrix::dropNaN);
        add("np.unique(x)[:, None]", Matrix::unique);
        add("np.argwhere(x)", Matrix::find);
        add("np.bincount(labels(x))[:, None]", x -> computeLabels(x).bincount());
        add("np.eye(5)[labels(x)]", x -> computeLabels(x).oneHot(5));
        add("np.stack([x[labels(x) == k].sum(axis=0) for k in range(5)])", x -> x.groupSum(computeLabels(x), 5));
        add("np.stack([x[labels(x) == k].mean(axis=0) for k in range(5)])", x -> x.groupMean(computeLabels(x), 5));
        add("np.where(x > 0, x, x[:1])", x -> where(x.gt(0), x, x.head(1)));
        add("np.clip(x, 1, 2)", x -> x.clip(1, 2));
    }

    private static void addRearrangements() {
        add("x.T", Matrix::t);
        add("x.reshape(x.shape[::-1])", x -> x.reshape(x.cols(), x.rows()));
        add("np.diagonal(x, 1)[:, None]", x -> x.diag(1));
        add("np.diagonal(x, -2)[:, None]", x -> x.diag(-2));
        add("np.diag(x[:9, :1].ravel(), -1)", x -> diagMatrix(x.slice(":9, :1").flatten(), -1));
        add("np.triu(x, 1)", x -> x.triu(1));
        add("np.tril(x)", Matrix::tril);
        add("np.roll(x, (1, -9), axis=(0, 1))", x -> x.roll(1, -9));
        add("np.pad(x, ((1, 0), (0, 2)), constant_values=1)[:x.shape[0], 2:]", x -> x.shift(1, -2, 1));
        add(
                "np.pad(x, ((0, 9), (8, 0)), 'symmetric')[9:, :x.shape[1]] if x.size else x",
                x -> x.shift(-9, 8, Edge.REFLECT));
        add("np.pad(x, 1)", x -> x.pad(1));
        add("np.pad(x, ((1, 2), (3, 0)), 'edge')", x -> x.pad(1, 2, 3, 0, Edge.NEAREST));
        add("np.pad(x, 8, 'wrap')", x -> x.pad(8, Edge.WRAP));
        add("np.tile(x, (2, 3))", x -> x.tile(2, 3));
        add("np.hstack([x, x[:, :1], x > 0])", x -> hstack(x, x.slice(":, :1"), x.gt(0)));
        add("np.vstack([x[1:], x.astype('int8')])", x -> vstack(x.slice("1:"), x.to(DType.I8)));
        add(
                "np.hstack([x[np.clip(np.arange(len(x)) + k, 0, len(x) - 1)] for k in range(-2, 3)])",
                x -> x.expandFrames(2));
        add(
                "np.dstack([x, x[::-1]]).reshape(len(x), 2 * x.shape[1])",
                x -> hstack(x, x.flip(0)).interleaveFrames(2));
    }

    private static void addInPlaceOperations() {
        add("put(x, np.s_[::-2, 1:], x[:1, 1:])", x -> x.copy().set("::-2, 1:", x.slice(":1, 1:")));
        add("put(x, x > 1, 1)", x -> x.copy().setWhere(x.gt(1), 1));
        add("x + x[::-1]", x -> x.copy().addInPlace(x.flip(0)));
    }

    /** Factors whose product is exact in any order. */
    private static Matrix toExactFactors(Matrix x) {
        return x.dtype().isFloating() ? where(x.eq(0), 1, x.sign()) : x.maximum(1);
    }

    private static Matrix computeLabels(Matrix x) {
        return x.gt(0).sum(1).mod(4);
    }

    private static Matrix computeGram(Matrix x) {
        return x.t().matmul(x);
    }

    private static Matrix createWeights(long rows, long cols) {
        return generate(rows, cols, (i, j) -> (double) (i * cols + j + 1));
    }
}
