package dev.quadrille.formula;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Formats arrays as NumPy's {@code str} does.
 *
 * @param precision the maximum number of decimals
 * @param suppressesExponent whether small numbers are printed without an exponent
 * @param threshold the size above which only the edges of each axis are printed
 */
record ArrayFormatter(int precision, boolean suppressesExponent, int lineWidth, long threshold) {
    private static final int EDGE_ITEMS = 3;
    private static final double MAX_POSITIONAL = 1e8;
    private static final double MIN_POSITIONAL = 1e-4;
    private static final double MAX_POSITIONAL_RATIO = 1e3;

    /** The options of {@code np.set_printoptions}. */
    private static volatile ArrayFormatter current = new ArrayFormatter(8, false, 75, 1000);

    static ArrayFormatter getCurrent() {
        return current;
    }

    static <T> T runAndRestoreOptions(Supplier<T> block) {
        ArrayFormatter previous = current;
        try {
            return block.get();
        } finally {
            current = previous;
        }
    }

    static void defineFunctions() {
        NumPyLibrary.define("np.set_printoptions np.printoptions", "precision threshold * suppress linewidth", call -> {
            current = current.withOptions(call, "suppress", "linewidth");
            return PythonConstant.NONE;
        });
        NumPyLibrary.define(
                "np.array2string np.array_str",
                "a max_line_width precision suppress_small separator",
                call -> current.withOptions(call, "suppress_small", "max_line_width")
                        .formatArray(
                                call.getArray("a"), call.get("separator", " ").toString()));
    }

    private ArrayFormatter withOptions(NumPyCall call, String suppressName, String widthName) {
        return new ArrayFormatter(
                Math.clamp(call.getLong("precision", precision), 0, 100),
                call.getFlag(suppressName, suppressesExponent),
                Math.clamp(call.getLong(widthName, lineWidth), 1, Integer.MAX_VALUE),
                (long) call.getDouble("threshold", threshold));
    }

    String formatArray(FormulaArray array, String separator) {
        if (array.getSize() == 0) {
            return "[]";
        }
        long[] shape = array.getShape();
        FormulaArray shown = array;
        for (int axis = 0; axis < shape.length; axis++) {
            if (array.getSize() > threshold && shape[axis] > 2 * EDGE_ITEMS) {
                long[] indices = new long[2 * EDGE_ITEMS];
                Arrays.setAll(indices, i -> i < EDGE_ITEMS ? i : i - 2L * EDGE_ITEMS);
                shown = NumPyLayout.selectAlong(
                        shown, axis, FormulaArray.of(FormulaValues.createIntegerColumn(indices), 1));
            }
        }
        Iterator<String> elements = formatElements(shown.flatten()).iterator();
        return joinAxis(elements, shape, shown.getShape(), 0, separator);
    }

    private String joinAxis(Iterator<String> elements, long[] shape, long[] shownShape, int axis, String separator) {
        if (axis == shape.length) {
            return elements.next();
        }
        List<String> items = new ArrayList<>();
        for (int i = 0; i < shownShape[axis]; i++) {
            if (i == EDGE_ITEMS && shownShape[axis] < shape[axis]) {
                items.add("...");
            }
            items.add(joinAxis(elements, shape, shownShape, axis + 1, separator));
        }
        String indentation = " ".repeat(axis + 1);
        if (axis < shape.length - 1) {
            return "[" + String.join(separator.strip() + "\n".repeat(shape.length - axis - 1) + indentation, items)
                    + "]";
        }
        List<String> lines = new ArrayList<>();
        var line = new StringBuilder();
        for (int i = 0; i < items.size(); i++) {
            if (!line.isEmpty()
                    && 2L * shape.length + line.length() + items.get(i).length() > lineWidth) {
                lines.add(line.toString().stripTrailing());
                line.setLength(0);
            }
            line.append(items.get(i)).append(i < items.size() - 1 ? separator : "");
        }
        lines.add(line.toString());
        return "[" + String.join("\n" + indentation, lines) + "]";
    }

    private List<String> formatElements(Matrix column) {
        DType type = column.dtype();
        if (type.isComplex()) {
            List<String> real = formatFloats(column.real(), "");
            List<String> imaginary = formatFloats(column.imag(), "+");
            return IntStream.range(0, real.size())
                    .mapToObj(i -> real.get(i) + imaginary.get(i).replaceFirst("( *)$", "j$1"))
                    .toList();
        }
        if (type.isFloating()) {
            return formatFloats(column, "");
        }
        List<String> texts = LongStream.range(0, column.size())
                .mapToObj(i -> PythonFormatter.formatValue(FormulaValues.readElement(column, i)))
                .toList();
        return padLeft(texts, type == DType.BOOL ? "False".length() : 0);
    }

    private static List<String> padLeft(List<String> texts, int minWidth) {
        int width =
                Math.max(minWidth, texts.stream().mapToInt(String::length).max().orElse(0));
        return texts.stream()
                .map(text -> " ".repeat(width - text.length()) + text)
                .toList();
    }

    /** Each element has the fewest digits that identify it, and the decimal points are aligned. */
    private List<String> formatFloats(Matrix column, String positiveSign) {
        double[] values = column.toVector();
        DoubleSummaryStatistics magnitudes = DoubleStream.of(values)
                .filter(value -> Double.isFinite(value) && value != 0)
                .map(Math::abs)
                .summaryStatistics();
        boolean hasExponent = magnitudes.getCount() > 0
                && (magnitudes.getMax() >= MAX_POSITIONAL
                        || (!suppressesExponent
                                && (magnitudes.getMin() < MIN_POSITIONAL
                                        || magnitudes.getMax() / magnitudes.getMin() > MAX_POSITIONAL_RATIO)));
        List<BigDecimal> rounded = DoubleStream.of(values)
                .mapToObj(value ->
                        roundMagnitude(Double.isFinite(value) ? Math.abs(value) : 0, column.dtype(), hasExponent))
                .toList();
        int decimalCount = rounded.stream()
                .mapToInt(value -> hasExponent ? value.precision() - 1 : Math.max(value.scale(), 0))
                .max()
                .orElse(0);
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            BigDecimal magnitude = rounded.get(i);
            String digits = hasExponent
                    ? String.format(Locale.ROOT, "%#." + decimalCount + "e", magnitude)
                    : magnitude.toPlainString()
                            + (magnitude.scale() > 0 ? "" : ".")
                            + " ".repeat(decimalCount - Math.max(magnitude.scale(), 0));
            String sign = Math.copySign(1, values[i]) < 0 && !Double.isNaN(values[i]) ? "-" : positiveSign;
            texts.add(sign + (Double.isFinite(values[i]) ? digits : Double.isNaN(values[i]) ? "nan" : "inf"));
        }
        return padLeft(texts, 0);
    }

    private BigDecimal roundMagnitude(double magnitude, DType type, boolean hasExponent) {
        var shortest =
                new BigDecimal(type == DType.F64 ? Double.toString(magnitude) : Float.toString((float) magnitude));
        if ((hasExponent ? shortest.precision() - 1 : shortest.scale()) <= precision) {
            return shortest.stripTrailingZeros();
        }
        var exact = new BigDecimal(magnitude);
        return (hasExponent
                        ? exact.round(new MathContext(precision + 1, RoundingMode.HALF_EVEN))
                        : exact.setScale(precision, RoundingMode.HALF_EVEN))
                .stripTrailingZeros();
    }
}
