package dev.quadrille.io.table;

import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.ValueKind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.time.temporal.TemporalQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.columns.Column;

/** Parses a column of text as dates, date-times or times, if all its fields have one spelling. */
public final class DateColumnParser {
    /** A two-digit year is in the hundred years from this one, as in POSIX. */
    private static final int BASE_YEAR = 1969;

    /** In these patterns, Y stands for a four-digit year and y for a two-digit year. */
    private static final List<String> UNAMBIGUOUS_PATTERNS = List.of(
            "Y-M-d",
            "Y/M/d",
            "Y.MM.dd",
            "Y-MMM-d",
            "YMMdd'T'HHmmss[X]",
            "d.M.Y",
            "dd.MM.y",
            "d-MMM-Y",
            "d-MMM-y",
            "d/MMM/Y",
            "dMMMY",
            "[EEE, ]d MMM Y",
            "d MMM y",
            "[EEEE[,] ]d MMMM Y",
            "[EEE[,] ]MMM d[,] Y",
            "[EEEE, ]MMMM d[,] Y",
            "MMM-d-Y");

    /** Each of these also occurs with the day and the month exchanged. */
    private static final List<String> DAY_FIRST_PATTERNS = List.of("d/M/Y", "d/M/y", "d-M-Y");

    /** A time needs seconds or AM or PM, since 9:30 may also be minutes and seconds, or a ratio. */
    private static final DateTimeFormatter TIME_FORMATTER = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("[h:mm[:ss][ ]a][H:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .toFormatter(Locale.US)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final Map<String, DateTimeFormatter> FORMATTERS = new ConcurrentHashMap<>();

    private final InputFile file;
    private final String name;
    private final List<String> fields;

    /** @param fields the column's text, in which an empty string is a missing value */
    public DateColumnParser(InputFile file, String name, List<String> fields) {
        this.file = file;
        this.name = name;
        this.fields = fields;
    }

    /**
     * Returns the column, or null if it is not of dates or times.
     *
     * @param dayFirst whether 01/02 is the first of February; if null, that is inferred from the fields
     */
    public @Nullable Column<?> parse(@Nullable Boolean dayFirst) {
        List<@Nullable Temporal> times = parseFields(TIME_FORMATTER, LocalTime::from);
        if (times != null) {
            return reportIfText(TableColumns.createColumn(name, ValueKind.TIME, times));
        }
        for (String pattern : UNAMBIGUOUS_PATTERNS) {
            List<@Nullable Temporal> values = parseFields(pattern);
            if (values != null) {
                return createColumn(values, pattern);
            }
        }
        for (String pattern : DAY_FIRST_PATTERNS) {
            List<@Nullable Temporal> dayFirstValues = Boolean.FALSE.equals(dayFirst) ? null : parseFields(pattern);
            List<@Nullable Temporal> monthFirstValues =
                    Boolean.TRUE.equals(dayFirst) ? null : parseFields(pattern.replaceFirst("d(.)M", "M$1d"));
            if (dayFirstValues != null && monthFirstValues != null) {
                checkEqual(dayFirstValues, monthFirstValues);
            }
            List<@Nullable Temporal> values = dayFirstValues != null ? dayFirstValues : monthFirstValues;
            if (values != null) {
                return createColumn(values, pattern);
            }
        }
        return null;
    }

    private void checkEqual(List<@Nullable Temporal> dayFirstValues, List<@Nullable Temporal> monthFirstValues) {
        for (int row = 0; row < fields.size(); row++) {
            if (!Objects.equals(dayFirstValues.get(row), monthFirstValues.get(row))) {
                throw file.createFormatError("day and month cannot be told apart in the column " + Excerpt.of(name)
                        + ", as in " + Excerpt.of(fields.get(row))
                        + "; give csv().dayFirst(true) or csv().dayFirst(false), or csv().textColumns(...)");
            }
        }
    }

    /** Returns null if {@code values} mix time zones with local times, or are more precise than a column. */
    private @Nullable Column<?> createColumn(List<@Nullable Temporal> values, String pattern) {
        Column<?> column;
        if (values.stream().allMatch(value -> value == null || value instanceof Instant)) {
            column = TableColumns.createColumn(name, ValueKind.INSTANT, values);
        } else if (values.stream().anyMatch(Instant.class::isInstance)) {
            return null;
        } else if (values.stream().anyMatch(LocalDateTime.class::isInstance)) {
            column = TableColumns.createColumn(
                    name,
                    ValueKind.DATE_TIME,
                    values.stream()
                            .map(value -> value instanceof LocalDate date ? date.atStartOfDay() : value)
                            .toList());
        } else {
            column = TableColumns.createColumn(name, ValueKind.DATE, values);
        }
        if (reportIfText(column) == null) {
            return null;
        }
        if (pattern.endsWith("y")) {
            file.printNotice(
                    "read the two-digit years in " + Excerpt.of(name) + " as " + BASE_YEAR + " to " + (BASE_YEAR + 99));
        }
        return column;
    }

    /** Returns null, with a notice, if {@code column} could not hold its values as times. */
    private @Nullable Column<?> reportIfText(Column<?> column) {
        if (column instanceof StringColumn) {
            file.printNotice(
                    "kept " + Excerpt.of(name) + " as text, since a table holds no times finer than a millisecond");
            return null;
        }
        return column;
    }

    /** Returns null unless every field matches {@code pattern}, with an optional time. */
    private @Nullable List<@Nullable Temporal> parseFields(String pattern) {
        return parseFields(
                FORMATTERS.computeIfAbsent(pattern, DateColumnParser::createFormatter), DateColumnParser::toTemporal);
    }

    private @Nullable List<@Nullable Temporal> parseFields(DateTimeFormatter formatter, TemporalQuery<Temporal> query) {
        List<@Nullable Temporal> values = new ArrayList<>();
        try {
            for (String field : fields) {
                values.add(field.isEmpty() ? null : formatter.parse(field, query));
            }
        } catch (DateTimeException mismatch) {
            return null;
        }
        return values;
    }

    private static Temporal toTemporal(TemporalAccessor parsed) {
        if (parsed.query(TemporalQueries.offset()) != null) {
            return Instant.from(parsed);
        }
        return parsed.query(TemporalQueries.localTime()) == null ? LocalDate.from(parsed) : LocalDateTime.from(parsed);
    }

    private static DateTimeFormatter createFormatter(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        for (String part : pattern.splitWithDelimiters("[Yy]", 0)) {
            switch (part) {
                case "Y" -> builder.appendValue(ChronoField.YEAR, 4);
                case "y" -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, BASE_YEAR);
                default -> builder.appendPattern(part);
            }
        }
        return builder.appendPattern("[[,] h:mm[:ss][ ]a][['T'][ ]H:mm[:ss")
                .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
                .appendPattern("][[ ]XXX][[ ]X][ ")
                .appendOffset("+HH", "UTC")
                .appendPattern("][ ")
                .appendOffset("+HH", "GMT")
                .appendPattern("]]")
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
