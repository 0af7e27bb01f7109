package dev.quadrille.plot.axis;

import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.TextLine;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The ticks of an axis, chosen so that their labels do not overlap.
 *
 * @param secondRow the labels below the first row, such as years below months, by tick value
 * @param minor the values of the unlabeled minor ticks
 * @param rotated whether the labels must be rotated to fit
 */
public record Ticks(
        List<Double> values,
        List<TextLine> labels,
        Map<Double, TextLine> secondRow,
        List<Double> minor,
        boolean rotated) {
    private static final int MAX_INDEX_TICKS = 30;
    private static final double HORIZONTAL_SPACING = 52;
    private static final double VERTICAL_SPACING = 34;
    private static final int MIN_TICKS = 4;
    private static final double LABEL_GAP = 12;
    private static final double ROTATED_SPACING = 17;
    private static final double MAX_LABEL_WIDTH = 150;
    private static final int[] ROUND_MULTIPLES = {1, 2, 5};
    private static final int MAX_DECADES_WITH_MINOR_TICKS = 10;

    /** Relative tolerance that keeps a tick which is outside the range only by rounding error. */
    private static final double TOLERANCE = 1e-9;

    Ticks(List<Double> values, List<TextLine> labels) {
        this(values, labels, Map.of(), List.of(), false);
    }

    /** Returns a tick at every integer if there are few and their labels fit, otherwise at round integers. */
    static Ticks forIndices(AxisTransform axis, boolean horizontal) {
        if (axis.scale() == AxisScale.LINEAR && axis.range().length() <= MAX_INDEX_TICKS) {
            Ticks ticks = fromValues(multiples(axis.range(), BigDecimal.ONE));
            if (ticks.labelsFit(axis, horizontal, horizontal ? Theme.GAP : 1)) {
                return ticks;
            }
        }
        return forNumbers(axis, horizontal, true);
    }

    public static Ticks forNumbers(AxisTransform axis, boolean horizontal, boolean integersOnly) {
        if (axis.scale() == AxisScale.LOG && axis.scaledRange().length() >= 1) {
            return forDecades(axis, horizontal);
        }
        double count = Math.clamp(axis.length() / (horizontal ? HORIZONTAL_SPACING : VERTICAL_SPACING), 3, 10);
        double minStep = axis.range().high() / count - axis.range().low() / count;
        double resolution = integersOnly ? 1 : Math.ulp(axis.range().magnitude());
        BigDecimal step = roundStep(Math.max(minStep, resolution));
        if (multiples(axis.range(), step).size() < MIN_TICKS) {
            step = roundStep(Math.max(step.doubleValue() / 2.5, resolution));
        }
        Ticks ticks = fromValues(multiples(axis.range(), step));
        while (!ticks.labelsFit(axis, horizontal)) {
            step = roundStep(step.doubleValue() * 1.5);
            Ticks coarser = fromValues(multiples(axis.range(), step));
            // One tick gives no scale, so a short axis keeps closely spaced labels instead.
            if (coarser.values.size() < 2 && ticks.labelsFit(axis, horizontal, horizontal ? 2 : -2)) {
                break;
            }
            ticks = coarser;
        }
        return ticks;
    }

    /** Returns vertical-axis ticks at the smallest multiple of {@code step} whose labels do not overlap. */
    public static Ticks forStep(AxisTransform axis, double step) {
        for (int stride = 1; ; stride++) {
            Ticks ticks =
                    fromValues(multiples(axis.range(), BigDecimal.valueOf(step).multiply(BigDecimal.valueOf(stride))));
            if (ticks.labelsFit(axis, false)) {
                return ticks;
            }
        }
    }

    /** Returns ticks at the ascending {@code candidates}. Labels that would overlap are rotated, and then omitted. */
    static Ticks forLabels(
            AxisTransform axis, boolean horizontal, List<Double> candidates, IntFunction<String> labelAt) {
        double tolerance = TOLERANCE * axis.length();
        Extent pixels = Extent.between(axis.start(), axis.end());
        List<Double> values = new ArrayList<>();
        List<TextLine> labels = new ArrayList<>();
        boolean rotated = false;
        for (int index = 0; index < candidates.size(); index++) {
            double pixel = axis.toPixel(candidates.get(index));
            double distance =
                    values.isEmpty() ? Double.POSITIVE_INFINITY : Math.abs(pixel - axis.toPixel(values.getLast()));
            if (!(pixel >= pixels.low() - tolerance && pixel <= pixels.high() + tolerance)
                    || distance < Theme.FONT_SIZE) {
                continue;
            }
            TextLine label = TextLine.of(labelAt.apply(index), Theme.FONT_SIZE).fitToWidth(MAX_LABEL_WIDTH);
            boolean overlaps = horizontal
                    && !labels.isEmpty()
                    && (label.width() + labels.getLast().width()) / 2 + Theme.GAP > distance;
            if (!((overlaps || rotated) && distance < ROTATED_SPACING)) {
                values.add(candidates.get(index));
                labels.add(label);
                rotated |= overlaps;
            }
        }
        return new Ticks(values, labels, Map.of(), List.of(), rotated);
    }

    /** Returns the smallest number of the form {1, 2, 5} * 10^n that is at least {@code minStep}. */
    public static BigDecimal roundStep(double minStep) {
        double finite = Math.clamp(minStep, Double.MIN_VALUE, Double.MAX_VALUE);
        for (int power = (int) Math.floor(Math.log10(finite)); ; power++) {
            for (int multiple : ROUND_MULTIPLES) {
                BigDecimal step = BigDecimal.valueOf(multiple).scaleByPowerOfTen(power);
                if (step.doubleValue() >= finite * (1 - TOLERANCE)) {
                    return step;
                }
            }
        }
    }

    /** Returns the multiples of {@code step} in {@code range}, in decimal arithmetic so that 3 * 0.1 is 0.3. */
    public static List<BigDecimal> multiples(Extent range, BigDecimal step) {
        BigDecimal tolerance = step.multiply(BigDecimal.valueOf(TOLERANCE));
        BigDecimal first = BigDecimal.valueOf(range.low())
                .subtract(tolerance)
                .divide(step, 0, RoundingMode.CEILING)
                .multiply(step);
        BigDecimal end = BigDecimal.valueOf(range.high()).add(tolerance);
        return Stream.iterate(first, value -> value.compareTo(end) <= 0, step::add)
                .toList();
    }

    /** Returns {@code range} with its bounds rounded outwards to multiples of {@code step}. */
    static Extent roundOutwards(Extent range, BigDecimal step) {
        BigDecimal low = BigDecimal.valueOf(range.low())
                .divide(step, 0, RoundingMode.FLOOR)
                .multiply(step);
        BigDecimal high = BigDecimal.valueOf(range.high())
                .divide(step, 0, RoundingMode.CEILING)
                .multiply(step);
        return new Extent(
                Math.max(-Double.MAX_VALUE, low.doubleValue()), Math.min(Double.MAX_VALUE, high.doubleValue()));
    }

    private static Ticks fromValues(List<BigDecimal> values) {
        return new Ticks(
                values.stream().map(BigDecimal::doubleValue).toList(),
                NumberLabels.formatTicks(values).stream()
                        .map(label -> TextLine.of(label, Theme.FONT_SIZE))
                        .toList());
    }

    private static Ticks forDecades(AxisTransform axis, boolean horizontal) {
        Ticks ticks = forDecades(axis.scaledRange(), 1, axis.scaledRange().length() < 2.5);
        for (int stride = 1;
                !ticks.labelsFit(axis, horizontal);
                stride = roundStep(stride * 1.5).intValue()) {
            ticks = forDecades(axis.scaledRange(), stride, false);
        }
        return ticks;
    }

    private static Ticks forDecades(Extent powers, int stride, boolean labelsSubdecades) {
        boolean fixedNotation = powers.low() > -3.5 && powers.high() < 4.5;
        Ticks ticks = new Ticks(new ArrayList<>(), new ArrayList<>(), Map.of(), new ArrayList<>(), false);
        for (int power = (int) Math.floor(powers.low()); power <= powers.high() + TOLERANCE; power++) {
            for (int multiple = 1; multiple < 10; multiple++) {
                double position = power + Math.log10(multiple);
                if (position < powers.low() - TOLERANCE || position > powers.high() + TOLERANCE) {
                    continue;
                }
                double value =
                        BigDecimal.valueOf(multiple).scaleByPowerOfTen(power).doubleValue();
                if (multiple == 1 ? power % stride == 0 : labelsSubdecades && (multiple == 2 || multiple == 5)) {
                    ticks.values.add(value);
                    ticks.labels.add(
                            TextLine.of(NumberLabels.formatLogTick(multiple, power, fixedNotation), Theme.FONT_SIZE));
                } else if (stride == 1 && powers.length() <= MAX_DECADES_WITH_MINOR_TICKS) {
                    ticks.minor.add(value);
                }
            }
        }
        return ticks;
    }

    private boolean labelsFit(AxisTransform axis, boolean horizontal) {
        return labelsFit(axis, horizontal, horizontal ? LABEL_GAP : Theme.GAP);
    }

    boolean labelsFit(AxisTransform axis, boolean horizontal, double gap) {
        double minDistance = (horizontal ? TextLine.maxWidth(labels) : Theme.FONT_SIZE) + gap;
        return IntStream.range(1, values.size())
                .allMatch(index ->
                        Math.abs(axis.toPixel(values.get(index)) - axis.toPixel(values.get(index - 1))) >= minDistance);
    }
}
