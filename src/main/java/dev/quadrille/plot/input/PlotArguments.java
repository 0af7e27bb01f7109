package dev.quadrille.plot.input;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.session.TerminalSanitizer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;

/** Argument validation for the plot functions. */
public final class PlotArguments {
    /** Each series costs several kernel launches and one stroked path. */
    public static final int MAX_SERIES = 5_000;

    /** Limit for bars, arrows and labels, which are drawn individually and cannot be aggregated. */
    public static final int MAX_MARKS = 100_000;

    private PlotArguments() {}

    public static QuadrilleException badArgument(String operation, String detail) {
        return new QuadrilleException(ErrorCode.BAD_ARGUMENT, operation, detail);
    }

    public static QuadrilleException shapeMismatch(String operation, Matrix first, Matrix second, String requirement) {
        return new QuadrilleException(
                ErrorCode.SHAPE_MISMATCH,
                operation,
                "incompatible shapes " + MatrixInternals.formatShape(first) + " and "
                        + MatrixInternals.formatShape(second) + "; " + requirement);
    }

    public static QuadrilleException labelCountMismatch(
            String operation, List<String> labels, long count, String itemType) {
        return new QuadrilleException(
                ErrorCode.SHAPE_MISMATCH,
                operation,
                "got " + labels.size() + " labels for " + count + " " + itemType + "; the counts must be equal");
    }

    static void checkRealAnd2D(Matrix values) {
        if (values.dtype().isComplex()) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    "plot",
                    "cannot draw a " + values.dtype()
                            + " matrix; pass m.abs(), m.angle(), m.real() or m.imag(), or use scatter(m.real(), m.imag())");
        }
        if (values.ndim() > 2) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    "plot",
                    "cannot draw a " + MatrixInternals.formatShape(values)
                            + " matrix; select two dimensions with slice, as in m.slice(\"0, ...\"), and show several slices with grid or animate");
        }
    }

    public static Matrix checkSeriesCount(String operation, Matrix columns) {
        if (columns.cols() > MAX_SERIES) {
            throw badArgument(
                    operation,
                    "each column is a series, and " + columns.cols() + " columns exceed the limit of " + MAX_SERIES
                            + "; transpose with t(), or use heatmap");
        }
        return columns;
    }

    public static void checkMarkCount(String operation, long count, String hint) {
        if (count > MAX_MARKS) {
            throw badArgument(operation, count + " marks exceed the limit of " + MAX_MARKS + "; " + hint);
        }
    }

    public static void checkInterval(String operation, double first, double second) {
        if (!Double.isFinite(first) || !Double.isFinite(second) || first == second) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INTERVAL,
                    operation,
                    "the bounds must be finite and distinct, but are " + first + " and " + second);
        }
    }

    /** Returns {@code value} if it is in [min, max], and otherwise throws an error that names {@code parameter}. */
    public static double checkRange(String operation, String parameter, double value, double min, double max) {
        if (!(value >= min && value <= max)) {
            throw badArgument(
                    operation,
                    parameter + " must be from " + formatNumber(min) + " to " + formatNumber(max) + ", but is "
                            + formatNumber(value));
        }
        return value;
    }

    public static double checkFinite(String operation, String parameter, double value) {
        if (!Double.isFinite(value)) {
            throw badArgument(operation, parameter + " must be finite, but is " + value);
        }
        return value;
    }

    /** Converts an ISO date, with an optional time, to days since 1970. */
    public static double parseDate(String operation, String date) {
        try {
            LocalDateTime time = date.length() > "2000-01-01".length()
                    ? LocalDateTime.parse(date.replace(' ', 'T'))
                    : LocalDate.parse(date).atStartOfDay();
            return time.toLocalDate().toEpochDay()
                    + (double) time.toLocalTime().toNanoOfDay()
                            / ChronoUnit.DAYS.getDuration().toNanos();
        } catch (DateTimeParseException invalid) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "invalid date \"" + TerminalSanitizer.sanitize(date)
                            + "\"; expected the form 2024-03-31 or 2024-03-31T14:30",
                    invalid);
        }
    }

    /** Returns the label that shows {@code text} literally, so that dollar signs in data never start math. */
    public static String escapeLabel(String text) {
        return text.replace("$", "\\$");
    }

    public static List<String> escapeLabels(List<String> texts) {
        return texts.stream()
                .map(text -> escapeLabel(Objects.requireNonNullElse(text, "")))
                .toList();
    }

    private static String formatNumber(double value) {
        return Double.toString(value).replaceFirst("\\.0$", "");
    }
}
