package dev.quadrille.plot.axis;

import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.TextLine;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Calendar ticks for values in days since 1970, in UTC. JFreeChart's {@code DateAxis} is not used, because its ticks at
 * multiples of a month skip January, and its months cannot precede 1900.
 */
public final class DateTicks {
    /** About 100,000 years. Larger values are usually seconds or milliseconds. */
    public static final double MAX_DAYS = 3.6e7;

    private static final double MILLIS_PER_DAY = 86_400_000;
    private static final double MIN_SPACING = 36;
    private static final int MAX_TICKS = 13;

    /**
     * A tick interval: ticks are at {@code multiples} of {@code field}.
     *
     * @param contextPattern the larger fields, which are shown below the first tick and wherever they change
     */
    private record Interval(ChronoField field, String pattern, String contextPattern, List<Integer> multiples) {}

    private static final List<Interval> INTERVALS = List.of(
            new Interval(
                    ChronoField.MILLI_OF_SECOND,
                    "ss.SSS",
                    "d MMM u HH:mm",
                    List.of(1, 2, 5, 10, 20, 50, 100, 200, 500)),
            new Interval(ChronoField.SECOND_OF_MINUTE, "HH:mm:ss", "d MMM u", List.of(1, 2, 5, 10, 15, 30)),
            new Interval(ChronoField.MINUTE_OF_HOUR, "HH:mm", "d MMM u", List.of(1, 2, 5, 10, 15, 30)),
            new Interval(ChronoField.HOUR_OF_DAY, "HH:mm", "d MMM u", List.of(1, 2, 3, 6, 12)),
            new Interval(ChronoField.DAY_OF_MONTH, "d", "MMM u", List.of(1, 2, 5, 7, 14)),
            new Interval(ChronoField.MONTH_OF_YEAR, "MMM", "u", List.of(1, 2, 3, 6)),
            new Interval(
                    ChronoField.YEAR,
                    "u",
                    "",
                    List.of(1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 50_000)));

    private DateTicks() {}

    static Ticks compute(AxisTransform axis, boolean horizontal) {
        double maxCount = Math.clamp(axis.length() / MIN_SPACING, 3, MAX_TICKS);
        double minMillis = axis.range().length() * MILLIS_PER_DAY / maxCount;
        for (Interval interval : INTERVALS) {
            for (int multiple : interval.multiples) {
                if (multiple
                                * (double) interval.field
                                        .getBaseUnit()
                                        .getDuration()
                                        .toMillis()
                        >= minMillis) {
                    Ticks ticks =
                            createTicks(axis, horizontal, interval, listTimes(axis.range(), interval.field, multiple));
                    if (ticks.labelsFit(axis, horizontal, Theme.GAP + 2)) {
                        return ticks;
                    }
                }
            }
        }
        return new Ticks(List.of(), List.of());
    }

    static String formatIso(double days) {
        return toDateTime(days).toString().replace("T00:00", "").replace('T', ' ');
    }

    private static List<LocalDateTime> listTimes(Extent range, ChronoField field, int multiple) {
        LocalDateTime low = toDateTime(range.low());
        LocalDateTime high = toDateTime(range.high());
        LocalDateTime start = switch (field) {
            case YEAR -> low.truncatedTo(ChronoUnit.DAYS).withDayOfYear(1);
            case MONTH_OF_YEAR -> low.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1);
            default -> low.truncatedTo(field.getBaseUnit());
        };
        long origin = field == ChronoField.YEAR ? 0 : field.range().getMinimum();
        return Stream.iterate(start, time -> !time.isAfter(high), time -> time.plus(1, field.getBaseUnit()))
                .filter(time -> !time.isBefore(low) && (time.get(field) - origin) % multiple == 0)
                // A tick at the end of a month would be too close to the first of the next month.
                .filter(time -> field != ChronoField.DAY_OF_MONTH
                        || time.getDayOfMonth() + (multiple - 1) * 0.6
                                <= time.toLocalDate().lengthOfMonth())
                .toList();
    }

    private static Ticks createTicks(
            AxisTransform axis, boolean horizontal, Interval interval, List<LocalDateTime> times) {
        DateTimeFormatter format = DateTimeFormatter.ofPattern(
                horizontal ? interval.pattern : (interval.pattern + " " + interval.contextPattern).strip(), Locale.US);
        DateTimeFormatter contextFormat = DateTimeFormatter.ofPattern(interval.contextPattern, Locale.US);
        List<Double> values = times.stream()
                .map(time -> time.toInstant(ZoneOffset.UTC).toEpochMilli() / MILLIS_PER_DAY)
                .toList();
        List<TextLine> labels = times.stream()
                .map(time -> TextLine.of(format.format(time), Theme.FONT_SIZE))
                .toList();
        Map<Double, TextLine> contexts = new LinkedHashMap<>();
        String previousContext = "";
        double previousValue = Double.NaN;
        for (int index = 0; horizontal && index < times.size(); index++) {
            String context = contextFormat.format(times.get(index));
            if (!context.equals(previousContext)) {
                TextLine label = TextLine.of(context, Theme.FONT_SIZE);
                if (Math.abs(axis.toPixel(values.get(index)) - axis.toPixel(previousValue))
                        < label.width() + Theme.GAP) {
                    contexts.remove(previousValue);
                }
                previousContext = context;
                previousValue = values.get(index);
                contexts.put(previousValue, label);
            }
        }
        return new Ticks(values, labels, contexts, List.of(), false);
    }

    private static LocalDateTime toDateTime(double days) {
        return LocalDateTime.ofInstant(
                Instant.ofEpochMilli(Math.round(Math.clamp(days, -MAX_DAYS, MAX_DAYS) * MILLIS_PER_DAY)),
                ZoneOffset.UTC);
    }
}
