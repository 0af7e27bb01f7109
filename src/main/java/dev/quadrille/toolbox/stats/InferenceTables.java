package dev.quadrille.toolbox.stats;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.session.TerminalSanitizer;
import dev.quadrille.toolbox.ArgumentChecks;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** Confidence limits and summary tables, shared by the fitted models. */
public final class InferenceTables {
    private InferenceTables() {}

    /** The columns {@code lower} and {@code upper} of t intervals at {@code level}, with a row for each estimate. */
    public static Matrix computeLimits(Matrix estimates, Matrix errors, double degreesOfFreedom, double level) {
        double tail = ArgumentChecks.toTailProbability(level);
        double factor = degreesOfFreedom > 0
                ? Distributions.createStudentT(degreesOfFreedom).isf(tail)
                : Double.NaN;
        Matrix center = toColumn(estimates);
        Matrix radius = toColumn(errors).mul(factor);
        return MatrixCombinations.hstack(List.of(center.sub(radius), center.add(radius)))
                .withColumnNames("lower", "upper");
    }

    /** The elements of {@code values} as a column without names. */
    public static Matrix toColumn(Matrix values) {
        return values.withColumnNames().withRowNames().flatten();
    }

    /** A formatted {@code heading}, then every row of {@code table} with its names and six significant digits. */
    public static String format(Matrix table, String heading, Object... arguments) {
        List<String> names =
                table.rowNames().stream().map(TerminalSanitizer::sanitize).toList();
        int width = names.stream().mapToInt(String::length).max().orElse(0);
        StringBuilder text = new StringBuilder(String.format(Locale.ROOT, heading, arguments));
        text.append('\n').repeat(' ', width);
        table.columnNames().forEach(name -> text.append(String.format(Locale.ROOT, "%14s", name)));
        double[][] rows = table.toArray();
        for (int row = 0; row < rows.length; row++) {
            text.append('\n')
                    .append(names.get(row))
                    .repeat(' ', width - names.get(row).length());
            for (double value : rows[row]) {
                text.append(String.format(Locale.ROOT, "%14.6g", value));
            }
        }
        return text.toString();
    }

    /** The column names of {@code data}, or else {@code prefix} with each column's index. */
    public static List<String> getColumnNames(Matrix data, String prefix) {
        return data.columnNames().isEmpty()
                ? LongStream.range(0, data.cols())
                        .mapToObj(index -> prefix + index)
                        .toList()
                : data.columnNames();
    }

    /** The columns of {@code x} in the order of {@code names}, by name if both have names. */
    static Matrix alignColumns(String operation, Matrix x, List<String> names, long count) {
        if (!names.isEmpty()
                && !x.columnNames().equals(names)
                && x.columnNames().containsAll(names)) {
            return x.cols(names.toArray(String[]::new));
        }
        if (x.cols() != count) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "x must have the " + count + " fitted columns, got " + formatShape(x));
        }
        for (int index = 0; index < names.size() && !x.columnNames().isEmpty(); index++) {
            String name = x.columnNames().get(index);
            if (!name.equals(names.get(index)) && names.contains(name)) {
                throw new QuadrilleException(
                        ErrorCode.SHAPE_MISMATCH,
                        operation,
                        TerminalSanitizer.sanitize(
                                "x has the columns " + x.columnNames() + " but the fit had " + names));
            }
        }
        return x;
    }
}
