package dev.quadrille.formula;

import static dev.quadrille.formula.NumPyLibrary.define;
import static dev.quadrille.formula.NumPyLibrary.defineForwarding;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;

/** NumPy's element-wise functions, and their namesakes in {@code math} and {@code scipy.special}. */
final class NumPyElementWise {
    private static final double DEFAULT_RELATIVE_TOLERANCE = 1e-5;
    private static final double DEFAULT_ABSOLUTE_TOLERANCE = 1e-8;

    private NumPyElementWise() {}

    static void defineFunctions() {
        defineUnaryFunctions();
        defineBinaryFunctions();
        define("np.clip", "a a_min a_max", call -> {
            Object low = call.has("a_min")
                    ? call.callJava("maximum", call.getOperand("a"), call.getOperand("a_min"))
                    : call.getOperand("a");
            return call.has("a_max") ? call.callJava("minimum", low, call.getOperand("a_max")) : low;
        });
        define("np.round np.around", "a decimals", NumPyElementWise::round);
        define("np.isclose", "a b rtol atol", NumPyElementWise::compareApproximately);
        define("np.allclose", "a b rtol atol", call -> testAll(compareApproximately(call)));
        define("np.array_equal", "a1 a2", call -> {
            FormulaArray first = call.getArray("a1");
            FormulaArray second = call.getArray("a2");
            return Arrays.equals(first.getShape(), second.getShape())
                    && testAll(call.apply(BinaryOperatorKind.EQUAL, first, second));
        });
        define("np.nan_to_num", "x * nan", call -> {
            FormulaArray x = call.getArray("x");
            if (!x.getType().isFloating()) {
                return x.copy();
            }
            double largest = switch (x.getType()) {
                case F16 -> 65504;
                case F32 -> Float.MAX_VALUE;
                default -> Double.MAX_VALUE;
            };
            return call.invoke(
                    "where",
                    call.invoke("isNaN", x),
                    call.getDouble("nan", 0),
                    call.invoke("clip", x, -largest, largest));
        });
    }

    private static void defineUnaryFunctions() {
        for (String name : List.of("sqrt", "exp", "log", "sin", "cos", "tan", "tanh")) {
            DoubleUnaryOperator hostFunction = Objects.requireNonNull(NumberOperations.MATH_FUNCTIONS.get(name));
            define(
                    "np." + name + " math." + name,
                    "x",
                    call -> call.get("x") instanceof Number number
                            ? hostFunction.applyAsDouble(number.doubleValue())
                            : call.forwardTo(name));
        }
        define("math.log", "x base", call -> {
            Object logarithm = computeLogarithm(call, "x");
            return call.has("base")
                    ? call.apply(BinaryOperatorKind.DIVIDE, logarithm, computeLogarithm(call, "base"))
                    : logarithm;
        });
        define("np.iinfo", "dtype", call -> describeIntegerType(call, call.getType(DType.I64)));
        define("np.finfo", "dtype", call -> describeFloatingType(call, call.getType(DType.F64)));
        for (String name : List.of("expm1", "log1p", "log2", "log10", "sinh", "cosh")) {
            defineForwarding("np." + name + " math." + name, "x", name);
        }
        for (String name :
                List.of("sign", "square", "floor", "ceil", "trunc", "cbrt", "sinc", "real", "imag", "conj", "angle")) {
            defineForwarding("np." + name, "x", name);
        }
        for (String name : List.of("sin", "cos", "tan", "sinh", "cosh", "tanh")) {
            defineForwarding("np.arc" + name + " math.a" + name, "x", "a" + name);
        }
        for (String name : List.of("floor", "ceil")) {
            define("math." + name, "x", call -> PythonBuiltins.toInteger(call.callJava(name, call.get("x"))));
        }
        defineForwarding("np.abs np.absolute np.fabs math.fabs", "x", "abs");
        defineForwarding("np.negative", "x", "neg");
        defineForwarding("np.rint", "x", "round");
        defineForwarding("np.invert", "x", "not");
        defineForwarding("np.isnan math.isnan", "x", "isNaN");
        defineForwarding("np.isfinite math.isfinite", "x", "isFinite");
        defineForwarding("scipy.special.erf math.erf", "x", "erf");
        defineForwarding("scipy.special.expit", "x", "sigmoid");
        defineForwarding("math.lgamma", "x", "gammaln");
        defineForwarding("math.erfc", "x", "erfc");
        defineForwarding("np.conjugate", "x", "conj");
        for (String name : List.of("erfc", "erfinv", "gammaln", "digamma")) {
            defineForwarding("scipy.special." + name, "x", name);
        }
        define(
                "np.isinf math.isinf",
                "x",
                call -> call.apply(
                        BinaryOperatorKind.EQUAL,
                        call.callJava("abs", call.getOperand("x")),
                        Double.POSITIVE_INFINITY));
        define("np.logical_not", "x", call -> call.apply(BinaryOperatorKind.EQUAL, call.getOperand("x"), 0L));
        define("np.exp2", "x", call -> call.apply(BinaryOperatorKind.POWER, 2.0, call.getOperand("x")));
        define(
                "np.radians np.deg2rad math.radians",
                "x",
                call -> call.apply(BinaryOperatorKind.MULTIPLY, call.getOperand("x"), Math.toRadians(1)));
        define(
                "np.degrees np.rad2deg math.degrees",
                "x",
                call -> call.apply(BinaryOperatorKind.MULTIPLY, call.getOperand("x"), Math.toDegrees(1)));
    }

    private static Object computeLogarithm(NumPyCall call, String name) {
        return call.get(name) instanceof Number number
                ? Math.log(number.doubleValue())
                : call.callJava("log", call.getOperand(name));
    }

    private static NamedTuple describeIntegerType(NumPyCall call, DType type) {
        if (!type.isInteger()) {
            throw call.createError("dtype must be an integer type, not " + type);
        }
        long bits = Long.parseLong(type.name().substring(1));
        boolean isSigned = type.name().startsWith("I");
        long max = -1L >>> (Long.SIZE - bits + (isSigned ? 1 : 0));
        return new NamedTuple("bits max min", List.of(bits, max, isSigned ? -max - 1 : 0L));
    }

    private static NamedTuple describeFloatingType(NumPyCall call, DType type) {
        double[] limits = switch (type) {
            case F64 -> new double[] {Math.ulp(1.0), Double.MIN_NORMAL, Double.MAX_VALUE};
            case F32 -> new double[] {Math.ulp(1f), Float.MIN_NORMAL, Float.MAX_VALUE};
            default -> throw call.createError("dtype must be np.float32 or np.float64, not " + type);
        };
        return new NamedTuple(
                "eps tiny smallest_normal max min resolution",
                List.of(limits[0], limits[1], limits[1], limits[2], -limits[2], type == DType.F64 ? 1e-15 : 1e-6));
    }

    private static void defineBinaryFunctions() {
        Map<BinaryOperatorKind, String> paths = Map.ofEntries(
                Map.entry(BinaryOperatorKind.ADD, "np.add"),
                Map.entry(BinaryOperatorKind.SUBTRACT, "np.subtract"),
                Map.entry(BinaryOperatorKind.MULTIPLY, "np.multiply"),
                Map.entry(BinaryOperatorKind.DIVIDE, "np.divide np.true_divide"),
                Map.entry(BinaryOperatorKind.FLOOR_DIVIDE, "np.floor_divide"),
                Map.entry(BinaryOperatorKind.REMAINDER, "np.mod np.remainder"),
                Map.entry(BinaryOperatorKind.POWER, "np.power np.pow"),
                Map.entry(BinaryOperatorKind.MATMUL, "np.matmul"),
                Map.entry(BinaryOperatorKind.AND, "np.bitwise_and"),
                Map.entry(BinaryOperatorKind.OR, "np.bitwise_or"),
                Map.entry(BinaryOperatorKind.XOR, "np.bitwise_xor"),
                Map.entry(BinaryOperatorKind.LEFT_SHIFT, "np.left_shift"),
                Map.entry(BinaryOperatorKind.RIGHT_SHIFT, "np.right_shift"),
                Map.entry(BinaryOperatorKind.EQUAL, "np.equal"),
                Map.entry(BinaryOperatorKind.NOT_EQUAL, "np.not_equal"),
                Map.entry(BinaryOperatorKind.LESS, "np.less"),
                Map.entry(BinaryOperatorKind.LESS_OR_EQUAL, "np.less_equal"),
                Map.entry(BinaryOperatorKind.GREATER, "np.greater"),
                Map.entry(BinaryOperatorKind.GREATER_OR_EQUAL, "np.greater_equal"));
        paths.forEach((operator, names) -> {
            define(names, "x1 x2", call -> call.apply(operator, call.getOperand("x1"), call.getOperand("x2")));
            define(
                    names.split(" ", 2)[0] + ".outer",
                    "A B",
                    call -> call.apply(operator, expandForOuter(call), call.getArray("B")));
        });
        for (String name : List.of("maximum", "minimum")) {
            define("np." + name + ".outer", "A B", call -> call.invoke(name, expandForOuter(call), call.getArray("B")));
        }
        for (String name : List.of("maximum", "minimum", "multiply")) {
            define(
                    "np." + name + ".at",
                    "a indices b",
                    call -> call.callLibrary(
                            "np._update_at",
                            NumPyLibrary.resolveMember("np." + name),
                            call.get("a"),
                            call.get("indices"),
                            call.get("b")));
        }
        define("np.add.at", "a indices b", call -> accumulateAt(call, BinaryOperatorKind.ADD));
        define("np.subtract.at", "a indices b", call -> accumulateAt(call, BinaryOperatorKind.SUBTRACT));
        for (BinaryOperatorKind operator :
                List.of(BinaryOperatorKind.AND, BinaryOperatorKind.OR, BinaryOperatorKind.XOR)) {
            define(
                    "np.logical_" + operator.getMethodName(),
                    "x1 x2",
                    call -> call.apply(
                            operator,
                            call.apply(BinaryOperatorKind.NOT_EQUAL, call.getOperand("x1"), 0L),
                            call.apply(BinaryOperatorKind.NOT_EQUAL, call.getOperand("x2"), 0L)));
        }
        for (String name : List.of("maximum", "minimum", "fmax", "fmin")) {
            defineForwarding("np." + name, "x1 x2", name);
        }
        defineForwarding("np.hypot math.hypot", "x1 x2", "hypot");
        defineForwarding("np.logaddexp", "x1 x2", "logAddExp");
        defineForwarding("np.arctan2 math.atan2", "x1 x2", "atan2");
    }

    /** Returns {@code A} with a trailing axis of size 1 for each axis of {@code B}. */
    private static FormulaArray expandForOuter(NumPyCall call) {
        FormulaArray array = call.getArray("A");
        long[] shape = Arrays.copyOf(
                array.getShape(), array.getRank() + call.getArray("B").getRank());
        Arrays.fill(shape, array.getRank(), shape.length, 1);
        return array.reshape(shape);
    }

    /** Unlike {@code a[indices] += b}, this applies every value of a repeated index. */
    private static Object accumulateAt(NumPyCall call, BinaryOperatorKind operator) {
        FormulaArray array = call.getArray("a");
        var offsets =
                FormulaArray.ofShape(MatrixFactory.arange(0, array.getSize(), 1).to(DType.I64), array.getShape());
        var selected = (FormulaArray) SubscriptEvaluator.select(offsets, List.of(call.get("indices")), true);
        Matrix terms = Broadcasting.broadcastTo(call.getArray("b"), selected.getShape())
                .flatten();
        Matrix sums = terms.groupSum(selected.flatten(), array.getSize());
        array.replaceElements(
                FormulaArray.of(operator.apply(array.flatten(), sums).to(array.getType())));
        return PythonConstant.NONE;
    }

    private static Object round(NumPyCall call) {
        long decimals = call.getLong("decimals", 0);
        FormulaArray array = call.getArray("a");
        if (decimals >= 0 && (array.getType().isInteger() || array.getType() == DType.BOOL)) {
            return array.copy();
        }
        double scale = Math.pow(10, Math.abs(decimals));
        Matrix matrix = array.getMatrix();
        Matrix rounded = decimals > 0
                ? matrix.mul(scale).round().div(scale)
                : matrix.div(scale).round().mul(scale).to(matrix.dtype());
        return FormulaArray.of(rounded, array.getRank());
    }

    private static Object compareApproximately(NumPyCall call) {
        FormulaArray first = call.getArray("a");
        FormulaArray second = call.getArray("b");
        FormulaArray reference = FormulaArray.of(
                second.getType().isComplex()
                        ? second.getMatrix()
                        : second.getMatrix().to(second.getType().floating()),
                second.getRank());
        Matrix tolerance = reference
                .getMatrix()
                .abs()
                .mul(call.getDouble("rtol", DEFAULT_RELATIVE_TOLERANCE))
                .add(call.getDouble("atol", DEFAULT_ABSOLUTE_TOLERANCE));
        FormulaArray difference = call.invoke("abs", call.invoke("sub", first, reference));
        FormulaArray isNear = call.invoke(
                "and",
                call.invoke("le", difference, FormulaArray.of(tolerance, second.getRank())),
                call.invoke("isFinite", reference));
        return call.invoke("or", isNear, call.invoke("eq", first, second));
    }

    private static boolean testAll(Object mask) {
        return FormulaValues.toArray(mask).getMatrix().all().getLong(0) != 0;
    }
}
