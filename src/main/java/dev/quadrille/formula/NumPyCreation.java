package dev.quadrille.formula;

import static dev.quadrille.formula.NumPyLibrary.define;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** NumPy's functions that create arrays. */
final class NumPyCreation {
    private static final long DEFAULT_POINT_COUNT = 50;

    private NumPyCreation() {}

    static void defineFunctions() {
        define(
                "np.array np.copy",
                "object dtype * ndmin",
                call -> NumPyLayout.padRank(call.convertType(call.getArray("object")), call.getLong("ndmin", 0))
                        .copy());
        define("np.ndarray", "shape dtype", call -> {
            throw call.createError("create an array with np.array or np.zeros");
        });
        define("np.asarray", "a dtype * copy", call -> {
            FormulaArray array = call.convertType(call.getArray("a"));
            return call.getFlag("copy", false) ? array.copy() : array;
        });
        define("np.s_", "*", call -> {
            throw call.createError("write np.s_[start:stop]");
        });
        define(
                "np.astype",
                "x dtype",
                call -> call.convertType(call.getArray("x")).copy());
        Map.of("zeros", 0L, "empty", 0L, "ones", 1L).forEach((name, value) -> {
            define("np." + name, "shape dtype", call -> fill(call.getLongs("shape"), value, call.getType(DType.F64)));
            define("np." + name + "_like", "a dtype", call -> fillLike(call, value));
        });
        define("np.full", "shape fill_value dtype", call -> {
            FormulaArray value = call.convertType(call.getArray("fill_value"));
            return Broadcasting.broadcastTo(value, call.getLongs("shape")).copy();
        });
        define("np.full_like", "a fill_value dtype", call -> fillLike(call, call.get("fill_value")));
        define("np.eye", "N M k dtype", call -> {
            long rows = call.getLong("N");
            Matrix identity = MatrixFactory.eye(rows, call.getLong("M", rows), call.getType(DType.F64));
            long diagonal = call.getLong("k", 0);
            return FormulaArray.of(
                    diagonal == 0
                            ? identity
                            : MatrixFactory.full(rows, identity.cols(), 1L, identity.dtype())
                                    .triu(diagonal)
                                    .tril(diagonal));
        });
        define(
                "np.identity",
                "n dtype",
                call -> FormulaArray.of(
                        MatrixFactory.eye(call.getLong("n"), call.getLong("n"), call.getType(DType.F64))));
        define("np.arange", "start stop step dtype", NumPyCreation::arange);
        define("np.linspace", "start stop num endpoint retstep dtype", call -> {
            FormulaArray points = call.convertType(linspace(call));
            if (!call.getFlag("retstep", false)) {
                return points;
            }
            double intervalCount = points.getShape()[0] - (call.getFlag("endpoint", true) ? 1 : 0);
            Object length = call.apply(BinaryOperatorKind.SUBTRACT, call.getOperand("stop"), call.getOperand("start"));
            return List.of(
                    points,
                    call.apply(BinaryOperatorKind.DIVIDE, length, intervalCount > 0 ? intervalCount : Double.NaN));
        });
        define(
                "np.logspace",
                "start stop num endpoint base",
                call -> call.apply(BinaryOperatorKind.POWER, call.getDouble("base", 10), linspace(call)));
        define("np.meshgrid", "*xi indexing", NumPyCreation::meshgrid);
        define("np.diag", "v k", call -> {
            FormulaArray array = call.getArray("v");
            return call.invoke(array.getRank() == 1 ? "diagMatrix" : "diag", array, call.getLong("k", 0));
        });
        define("np.diagonal", "a offset", call -> call.invoke("diag", call.getArray("a"), call.getLong("offset", 0)));
        for (String name : List.of("tril", "triu")) {
            define("np." + name, "m k", call -> call.invoke(name, call.getArray("m"), call.getLong("k", 0)));
        }
        define("np.vander", "x N increasing", call -> {
            Matrix points = call.getArray("x").flatten();
            Matrix exponents = MatrixFactory.arange(0, call.getLong("N", points.size()), 1)
                    .to(points.dtype())
                    .t();
            return FormulaArray.of(points.pow(call.getFlag("increasing", false) ? exponents : exponents.flip(1)));
        });
    }

    private static FormulaArray fillLike(NumPyCall call, Object value) {
        FormulaArray model = call.getArray("a");
        return fill(model.getShape(), value, call.getType(model.getType()));
    }

    private static FormulaArray fill(long[] shape, Object value, DType type) {
        long rows = shape.length == 2 ? shape[0] : ArrayShapes.multiplySizes(shape);
        long cols = shape.length == 2 ? shape[1] : 1;
        return FormulaArray.ofShape(
                value instanceof Long integer
                        ? MatrixFactory.full(rows, cols, integer.longValue(), type)
                        : MatrixFactory.full(rows, cols, FormulaValues.toDouble(value, "fill_value"), type),
                shape);
    }

    private static FormulaArray arange(NumPyCall call) {
        boolean hasBothBounds = call.has("start") && call.has("stop");
        List<Object> bounds = Stream.of(
                        hasBothBounds ? call.get("start") : 0L,
                        call.get(call.has("stop") ? "stop" : "start"),
                        call.get("step", 1L))
                .map(FormulaValues::readScalar)
                .toList();
        if (bounds.stream().allMatch(Long.class::isInstance)) {
            long start = (Long) bounds.get(0);
            long step = (Long) bounds.get(2);
            Matrix indices = MatrixFactory.arange(
                    0, Range.of(start, (Long) bounds.get(1), step).size(), 1);
            return call.convertType(
                    FormulaArray.of(indices.to(DType.I64).mul(step).add(start), 1));
        }
        return call.convertType(call.invoke("arange", bounds.toArray()));
    }

    private static FormulaArray linspace(NumPyCall call) {
        long count = call.getLong("num", DEFAULT_POINT_COUNT);
        boolean includesStop = call.getFlag("endpoint", true);
        if (!FormulaValues.isScalar(call.get("start")) || !FormulaValues.isScalar(call.get("stop"))) {
            Object length = call.apply(BinaryOperatorKind.SUBTRACT, call.getArray("stop"), call.getArray("start"));
            Object fractions = call.callLibrary("np.linspace", 0L, 1L, count, includesStop);
            return call.invoke("add", call.callLibrary("np.multiply.outer", fractions, length), call.getArray("start"));
        }
        Matrix points = MatrixFactory.linspace(
                FormulaValues.toDouble(call.get("start"), "start"),
                FormulaValues.toDouble(call.get("stop"), "stop"),
                includesStop ? count : count + 1);
        return FormulaArray.of(includesStop ? points : points.head(count), 1);
    }

    private static List<FormulaArray> meshgrid(NumPyCall call) {
        List<FormulaArray> vectors = call.getArrays("xi");
        int count = vectors.size();
        boolean swapsAxes = call.getChoice("indexing", "xy", "ij").equals("xy") && count > 1;
        IntUnaryOperator toAxis = index -> swapsAxes && index < 2 ? 1 - index : index;
        long[] shape = new long[count];
        Arrays.setAll(shape, axis -> vectors.get(toAxis.applyAsInt(axis)).getSize());
        return IntStream.range(0, count)
                .mapToObj(index -> {
                    long[] vectorShape = new long[count];
                    Arrays.setAll(vectorShape, axis -> axis == toAxis.applyAsInt(index) ? shape[axis] : 1);
                    return Broadcasting.broadcastTo(
                            FormulaArray.ofShape(vectors.get(index).flatten(), vectorShape), shape);
                })
                .toList();
    }
}
