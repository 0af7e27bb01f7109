package dev.quadrille.formula;

import static dev.quadrille.formula.NumPyLibrary.define;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** NumPy's reductions, scans and statistics. */
final class NumPyStatistics {
    private static final String REDUCTION_PARAMETERS = "a axis * keepdims dtype";

    private NumPyStatistics() {}

    static void defineFunctions() {
        defineReductions();
        defineSeriesFunctions();
    }

    private static void defineReductions() {
        for (String name : List.of("sum", "mean", "min", "max", "prod", "median", "argmin", "argmax", "any", "all")) {
            defineReduction("np." + name, name);
        }
        for (String name : List.of("Sum", "Mean", "Median", "Min", "Max", "Argmin", "Argmax")) {
            defineReduction("np.nan" + name.toLowerCase(Locale.ROOT), "nan" + name);
        }
        defineReduction("scipy.special.logsumexp", "logSumExp");
        Map.of("np.std", "std", "np.var", "variance", "np.nanstd", "nanStd")
                .forEach((path, name) -> define(
                        path,
                        "a axis * ddof keepdims",
                        call -> reduce(
                                call,
                                call.getArray("a"),
                                (array, axis) -> call.invoke(name, array, axis, call.getLong("ddof", 0)))));
        define(
                "np.count_nonzero",
                "a axis * keepdims",
                call -> reduce(call, "sum", call.invoke("ne", call.getArray("a"), 0L)));
        define(
                "np.ptp",
                "a axis * keepdims",
                call -> call.invoke(
                        "sub", reduce(call, "max", call.getArray("a")), reduce(call, "min", call.getArray("a"))));
        define("np.average", "a axis weights", NumPyStatistics::average);
        define("np.quantile", "a q axis * keepdims", call -> computeQuantiles(call, "quantile", 1));
        define("np.percentile", "a q axis * keepdims", call -> computeQuantiles(call, "quantile", 100));
        define("np.nanquantile", "a q axis * keepdims", call -> computeQuantiles(call, "nanQuantile", 1));
        Map.of(
                        "add",
                        "sum",
                        "multiply",
                        "prod",
                        "maximum",
                        "max",
                        "minimum",
                        "min",
                        "logical_and",
                        "all",
                        "logical_or",
                        "any",
                        "logaddexp",
                        "logSumExp")
                .forEach(NumPyStatistics::defineUfuncReductions);
        define("np.nanpercentile", "a q axis * keepdims", call -> computeQuantiles(call, "nanQuantile", 100));
    }

    private static void defineUfuncReductions(String ufunc, String reduction) {
        String path = "np." + ufunc + ".reduce";
        define(path, "array axis * keepdims", call -> {
            FormulaArray array = call.getArray("array");
            return call.find("axis") != null
                    ? reduce(call, reduction, array)
                    : NumPyLayout.padRank(
                            call.invoke(reduction, array, 0L), call.getFlag("keepdims", false) ? array.getRank() : 0);
        });
        define(
                path + "at",
                "array indices axis",
                call -> call.callLibrary(
                        "np._reduce_at",
                        NumPyLibrary.resolveMember(path),
                        call.get("array"),
                        call.get("indices"),
                        call.getLong("axis", 0)));
    }

    private static void defineSeriesFunctions() {
        Map.of("maximum", "cummax", "minimum", "cummin", "add", "cumsum", "multiply", "cumprod")
                .forEach((ufunc, scan) -> define(
                        "np." + ufunc + ".accumulate",
                        "array axis",
                        call -> call.invoke(scan, call.getArray("array"), call.getLong("axis", 0))));
        for (String name : List.of("cumsum", "cumprod")) {
            define(
                    "np." + name,
                    "a axis",
                    call -> call.invoke(name, call.getArrayForAxis("a"), call.getLong("axis", 0)));
        }
        define(
                "scipy.special.softmax",
                "x axis",
                call -> FormulaArray.ofShape(
                        call.invoke("softmax", call.getArrayForAxis("x"), call.getLong("axis", 0))
                                .getMatrix(),
                        call.getArray("x").getShape()));
        define("np.diff", "a n axis prepend append", call -> {
            FormulaArray array = extendForDifference(call);
            for (long order = call.getLong("n", 1); order > 0 && array.getSize() > 0; order--) {
                array = call.invoke("diff", array, call.getLong("axis", -1));
            }
            return array;
        });
        define("np.cov", "m y rowvar bias ddof", call -> {
            Matrix data = collectVariables(call, "m");
            long ddof = call.getLong("ddof", call.getFlag("bias", false) ? 0 : 1);
            Matrix covariance = call.invoke("cov", FormulaArray.of(data)).getMatrix();
            return FormulaArray.of(
                    ddof == 1 ? covariance : covariance.mul((data.rows() - 1.0) / (data.rows() - ddof)),
                    data.cols() == 1 ? 0 : 2);
        });
        define("np.corrcoef", "x y rowvar", call -> call.invoke("corr", FormulaArray.of(collectVariables(call, "x"))));
        define(
                "np.polyfit",
                "x y deg",
                call -> call.invoke("polyfit", call.getArray("x"), call.getArray("y"), call.getLong("deg")));
        define("np.polyval", "p x", call -> {
            FormulaArray points = call.getArray("x");
            return FormulaArray.of(
                    call.invoke("polyval", call.getArray("p"), points).getMatrix(), points.getRank());
        });
        NumPyLibrary.defineForwarding("np.roots", "p", "roots");
        define("np.convolve", "a v mode", NumPyStatistics::convolve);
    }

    /** Returns {@code a} between the call's {@code prepend} and {@code append}, of which a scalar is broadcast. */
    private static FormulaArray extendForDifference(NumPyCall call) {
        FormulaArray array = call.getArray("a");
        if (!call.has("prepend") && !call.has("append")) {
            return array;
        }
        int axis = call.getAxis(array, -1);
        long[] edgeShape = ArrayShapes.splice(array.getShape(), axis, 1, 1);
        return NumPyLayout.concatenate(
                Stream.of("prepend", "a", "append")
                        .filter(call::has)
                        .map(call::getArray)
                        .map(part -> part.getRank() == 0 ? Broadcasting.broadcastTo(part, edgeShape) : part)
                        .toList(),
                axis);
    }

    private static void defineReduction(String path, String name) {
        define(path, REDUCTION_PARAMETERS, call -> reduceWithType(call, name));
    }

    private static FormulaArray reduceWithType(NumPyCall call, String name) {
        return call.convertType(reduce(call, name, call.convertType(call.getArray("a"))));
    }

    private static FormulaArray reduce(NumPyCall call, String name, FormulaArray array) {
        return call.has("axis") || call.has("keepdims")
                ? reduce(call, array, (operand, axis) -> call.invoke(name, operand, axis))
                : call.invoke(name, array);
    }

    /** Applies {@code reduction} along the call's {@code axis}. Several axes, or all, are first merged into one. */
    static FormulaArray reduce(
            NumPyCall call, FormulaArray array, BiFunction<FormulaArray, Long, FormulaArray> reduction) {
        int rank = array.getRank();
        if (call.find("axis") instanceof Long requested) {
            int axis = ArrayShapes.resolveAxis(requested, rank);
            FormulaArray result = reduction.apply(array, (long) axis);
            if (!call.getFlag("keepdims", false)) {
                return result;
            }
            return rank == 2
                    ? FormulaArray.of(result.getMatrix())
                    : FormulaArray.ofShape(result.getMatrix(), ArrayShapes.splice(array.getShape(), axis, 1, 1));
        }
        Set<Integer> axes = new TreeSet<>();
        for (long axis : call.has("axis")
                ? call.getLongs("axis")
                : LongStream.range(0, rank).toArray()) {
            axes.add(ArrayShapes.resolveAxis(axis, rank));
        }
        long[] shape = array.getShape();
        int[] keptAxes =
                IntStream.range(0, rank).filter(axis -> !axes.contains(axis)).toArray();
        FormulaArray result;
        if (axes.size() == 1) {
            result = reduction.apply(array, (long) axes.iterator().next());
        } else if (keptAxes.length == 0) {
            result = reduction.apply(FormulaArray.of(array.flatten(), 1), 0L);
        } else {
            int[] order = IntStream.concat(IntStream.of(keptAxes), axes.stream().mapToInt(axis -> axis))
                    .toArray();
            long[] mergedShape = LongStream.concat(
                            IntStream.of(keptAxes).mapToLong(axis -> shape[axis]), LongStream.of(-1))
                    .toArray();
            result = reduction.apply(array.permute(order).reshape(mergedShape), -1L);
        }
        if (!call.getFlag("keepdims", false)) {
            return result;
        }
        axes.forEach(axis -> shape[axis] = 1);
        return FormulaArray.ofShape(result.getMatrix(), shape);
    }

    private static FormulaArray average(NumPyCall call) {
        FormulaArray array = call.getArray("a");
        if (!call.has("weights")) {
            return reduce(call, "mean", array);
        }
        FormulaArray weights = call.getArray("weights");
        if (weights.getRank() < array.getRank()) {
            long[] shape = new long[array.getRank()];
            Arrays.fill(shape, 1);
            shape[ArrayShapes.resolveAxis(call.getLong("axis"), shape.length)] = weights.getSize();
            weights = weights.reshape(shape);
        }
        return call.invoke(
                "div", reduce(call, "sum", call.invoke("mul", array, weights)), reduce(call, "sum", weights));
    }

    /** {@code scale} is the value of {@code q} that means the maximum. */
    private static FormulaArray computeQuantiles(NumPyCall call, String name, double scale) {
        FormulaArray data = call.getArray("a");
        Function<Object, FormulaArray> quantile = q -> reduce(
                call, data, (array, axis) -> call.invoke(name, array, FormulaValues.toDouble(q, "q") / scale, axis));
        return FormulaValues.isScalar(call.get("q"))
                ? quantile.apply(call.get("q"))
                : FormulaValues.toArray(FormulaValues.toList(call.get("q")).stream()
                        .map(quantile)
                        .toList());
    }

    /** Returns the arguments {@code name} and {@code y} with one variable in each column. */
    private static Matrix collectVariables(NumPyCall call, String name) {
        boolean hasRowVariables = call.getFlag("rowvar", true);
        return MatrixCombinations.hstack(Stream.of(name, "y")
                .filter(parameter -> parameter.equals(name) || call.has(parameter))
                .map(call::getArray)
                .map(array -> array.getRank() == 1
                        ? array.flatten()
                        : hasRowVariables ? array.getMatrix().t() : array.getMatrix())
                .toList());
    }

    private static FormulaArray convolve(NumPyCall call) {
        Matrix second = call.getArray("v").flatten();
        Matrix first = call.getArray("a").flatten();
        Matrix signal = first.size() >= second.size() ? first : second;
        Matrix kernel = first.size() >= second.size() ? second : first;
        long overlap = kernel.size() - 1;
        // Matrix.convolve returns its input's size, centered on the kernel's element size / 2.
        Matrix full = signal.pad(kernel.size() / 2, overlap / 2, 0, 0).convolve(kernel);
        Matrix result = switch (call.getChoice("mode", "full", "same", "valid")) {
            case "same" -> full.slice(overlap / 2 + ":").head(signal.size());
            case "valid" -> full.slice(overlap + ":" + signal.size());
            default -> full;
        };
        return FormulaArray.of(result, 1);
    }
}
