package dev.quadrille.matrix.text;

import dev.quadrille.graph.DType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The number format of one matrix. All elements of a column use the fewest decimals that represent each of them. */
record ElementFormat(DType type, boolean scientific, int digits) {
    /** Fixed notation is used for magnitudes below this limit. */
    private static final double LARGEST_FIXED = 1e10;

    /** The limit of fixed notation if all elements are integers. */
    private static final double LARGEST_FIXED_INTEGER = 1e16;

    /** Fixed notation requires the largest magnitude to be at least this. */
    private static final double SMALLEST_FIXED = 1e-3;

    /**
     * A nonzero magnitude below this forces scientific notation, so that it does not print as 0, unless {@code digits}
     * can show it.
     */
    private static final double SCIENTIFIC_THRESHOLD = 1e-5;

    private static final int MIN_EXPONENT_DIGITS = 2;

    static ElementFormat choose(DType type, long[][] bits, int digits) {
        double[] magnitudes = Arrays.stream(bits)
                .flatMapToLong(Arrays::stream)
                .mapToDouble(elementBits -> Math.abs(type.toDouble(elementBits)))
                .filter(magnitude -> magnitude > 0 && Double.isFinite(magnitude))
                .sorted()
                .toArray();
        if (magnitudes.length == 0) {
            return new ElementFormat(type, false, digits);
        }
        double largest = magnitudes[magnitudes.length - 1];
        boolean allIntegers = Arrays.stream(magnitudes).allMatch(magnitude -> magnitude == Math.rint(magnitude));
        boolean hasSmallMagnitude =
                largest < SMALLEST_FIXED || magnitudes[0] < Math.min(SCIENTIFIC_THRESHOLD, Math.pow(10, 1 - digits));
        return new ElementFormat(
                type, hasSmallMagnitude || largest >= (allIntegers ? LARGEST_FIXED_INTEGER : LARGEST_FIXED), digits);
    }

    List<String> format(long[] column) {
        if (!type.isFloating()) {
            return Arrays.stream(column).mapToObj(this::formatInteger).toList();
        }
        double[] values = Arrays.stream(column).mapToDouble(type::toDouble).toArray();
        List<BigDecimal> finite = Arrays.stream(values)
                .filter(Double::isFinite)
                .mapToObj(this::roundMagnitude)
                .toList();
        int decimals = finite.stream()
                .mapToInt(number -> scientific ? number.precision() - 1 : number.scale())
                .reduce(0, Math::max);
        int exponentDigits = finite.stream()
                .mapToInt(number ->
                        Integer.toString(Math.abs(getExponent(number))).length())
                .reduce(MIN_EXPONENT_DIGITS, Math::max);
        return Arrays.stream(values)
                .mapToObj(value -> formatFloating(value, decimals, exponentDigits))
                .toList();
    }

    private String formatInteger(long bits) {
        return switch (type) {
            case BOOL -> Boolean.toString(bits != 0);
            case U64 -> Long.toUnsignedString(bits);
            default -> Long.toString(bits);
        };
    }

    private String formatFloating(double value, int decimals, int exponentDigits) {
        if (Double.isNaN(value)) {
            return "NaN";
        }
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        if (Double.isInfinite(value)) {
            return sign + "Inf";
        }
        BigDecimal number = roundMagnitude(value);
        int exponent = scientific ? getExponent(number) : 0;
        String mantissa = sign
                + number.movePointLeft(exponent)
                        .setScale(decimals, RoundingMode.HALF_EVEN)
                        .toPlainString();
        return scientific
                ? mantissa + String.format(Locale.ROOT, "e%+0" + (exponentDigits + 1) + "d", exponent)
                : mantissa;
    }

    /** The rounded magnitude of {@code value}, without trailing zeros. */
    private BigDecimal roundMagnitude(double value) {
        BigDecimal number = findShortestDecimal(Math.abs(value));
        return (scientific
                        ? number.round(new MathContext(digits + 1, RoundingMode.HALF_EVEN))
                        : number.setScale(digits, RoundingMode.HALF_EVEN))
                .stripTrailingZeros();
    }

    /**
     * The shortest decimal that parses back to this element, so that an {@code F32} 100.1 does not print as 100.099998.
     */
    private BigDecimal findShortestDecimal(double magnitude) {
        BigDecimal full = BigDecimal.valueOf(magnitude);
        if (type == DType.F64 || (!scientific && magnitude == Math.rint(magnitude))) {
            return full;
        }
        for (int precision = 1; ; precision++) {
            BigDecimal candidate = full.round(new MathContext(precision, RoundingMode.HALF_EVEN));
            if (type.bitsOf(candidate.doubleValue()) == type.bitsOf(magnitude)) {
                return candidate;
            }
        }
    }

    private static int getExponent(BigDecimal number) {
        return number.precision() - number.scale() - 1;
    }
}
