package dev.quadrille.matrix.text;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.Locale;
import java.util.regex.Pattern;

/** Parses matrix literals in MATLAB syntax, such as {@code "1 2; 3 4"}, with optional brackets. */
public final class MatrixLiteralParser {
    private static final Pattern ROW_SEPARATOR = Pattern.compile("[;\\n\\r]|]\\s*,?\\s*\\[");
    private static final Pattern ELEMENT_SEPARATOR = Pattern.compile("\\s*,\\s*|\\s+");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d+)?");

    private MatrixLiteralParser() {}

    public static double[][] parse(String text) {
        return ROW_SEPARATOR
                .splitAsStream(text)
                .map(row -> row.replace('[', ' ').replace(']', ' ').strip())
                .filter(row -> !row.isEmpty())
                .map(row -> ELEMENT_SEPARATOR
                        .splitAsStream(row)
                        .mapToDouble(MatrixLiteralParser::parseNumber)
                        .toArray())
                .toArray(double[][]::new);
    }

    private static double parseNumber(String token) {
        if (NUMBER.matcher(token).matches()) {
            return Double.parseDouble(token);
        }
        return switch (token.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default ->
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        "matrix",
                        "\"" + token + "\" is not a number; separate elements by spaces or commas, rows by semicolons");
        };
    }
}
