package dev.quadrille.plot.axis;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;

/** Formats tick labels and heat map annotations, independently of the locale. */
public final class NumberLabels {
    private static final double MAX_FIXED = 1e6;
    private static final double MIN_FIXED = 1e-3;

    /** Ticks that need more significant digits than this are no shorter in scientific notation. */
    private static final int MAX_SCIENTIFIC_DIGITS = 4;

    private static final int MAX_FIXED_DIGITS = 15;

    private NumberLabels() {}

    /** Formats evenly spaced numbers in one notation. In fixed notation, all have the same number of decimals. */
    static List<String> formatTicks(List<BigDecimal> numbers) {
        BigDecimal largest = numbers.stream().map(BigDecimal::abs).reduce(BigDecimal.ZERO, BigDecimal::max);
        int decimals = numbers.stream()
                .filter(number -> number.signum() != 0)
                .mapToInt(number -> number.stripTrailingZeros().scale())
                .max()
                .orElse(0);
        int power = decimalExponent(largest);
        boolean compact = power + decimals < MAX_SCIENTIFIC_DIGITS || Math.abs(power) > MAX_FIXED_DIGITS;
        boolean scientific = !usesFixedNotation(largest.doubleValue()) && compact;
        return numbers.stream()
                .map(number -> scientific && number.signum() != 0
                        ? formatScientific(number.stripTrailingZeros())
                        : formatFixed(number.setScale(scientific ? 0 : Math.max(0, decimals), RoundingMode.HALF_EVEN)))
                .toList();
    }

    /** Formats ascending tick values that the user chose, to three significant digits of their smallest distance. */
    static List<String> formatValues(List<Double> values, AxisScale scale) {
        if (scale == AxisScale.LOG || values.size() == 1) {
            return values.stream()
                    .map(value -> formatTicks(List.of(BigDecimal.valueOf(value).round(new MathContext(6))))
                            .getFirst())
                    .toList();
        }
        int decimals = IntStream.range(1, values.size())
                .map(index -> 2
                        - decimalExponent(BigDecimal.valueOf(values.get(index))
                                .subtract(BigDecimal.valueOf(values.get(index - 1)))))
                .max()
                .orElse(0);
        return formatTicks(values.stream()
                .map(value -> BigDecimal.valueOf(value).setScale(Math.max(0, decimals), RoundingMode.HALF_EVEN))
                .toList());
    }

    /** Formats the log-axis tick {@code multiple * 10^power}. */
    static String formatLogTick(int multiple, int power, boolean fixedNotation) {
        if (fixedNotation) {
            return formatFixed(BigDecimal.valueOf(multiple).scaleByPowerOfTen(power));
        }
        return multiple == 1
                ? formatPowerOfTen(power)
                : formatScientific(BigDecimal.valueOf(multiple).scaleByPowerOfTen(power));
    }

    /**
     * Formats a finite {@code value} with the precision that gives {@code magnitude} about three significant digits.
     */
    public static String formatAnnotation(double value, double magnitude, boolean allIntegers) {
        BigDecimal number = BigDecimal.valueOf(value);
        if (value != 0 && !usesFixedNotation(magnitude)) {
            return formatScientific(number.round(new MathContext(2)));
        }
        int decimals = allIntegers || !usesFixedNotation(magnitude)
                ? 0
                : Math.max(
                        0, magnitude < 1 && magnitude >= 0.1 ? 2 : 2 - decimalExponent(BigDecimal.valueOf(magnitude)));
        return formatFixed(number.setScale(decimals, RoundingMode.HALF_EVEN));
    }

    static boolean usesFixedNotation(double magnitude) {
        return magnitude == 0 || (magnitude >= MIN_FIXED && magnitude < MAX_FIXED);
    }

    private static int decimalExponent(BigDecimal number) {
        return number.precision() - number.scale() - 1;
    }

    private static String formatFixed(BigDecimal number) {
        return number.toPlainString().replace('-', '−');
    }

    private static String formatScientific(BigDecimal number) {
        int power = decimalExponent(number);
        return formatFixed(number.scaleByPowerOfTen(-power)) + "×" + formatPowerOfTen(power);
    }

    private static String formatPowerOfTen(int power) {
        return "10$^{" + power + "}$";
    }
}
