package dev.quadrille.io.csv;

import java.util.regex.Pattern;

/** Escapes names against formula injection: a spreadsheet treats a cell that starts with an apostrophe as text. */
final class FormulaEscaping {
    /**
     * Matches formulas, and names that quoting alone would not preserve: those with a leading or trailing space, or
     * like 1,5. A name that already starts with apostrophes gets one more, so that unescaping is exact.
     */
    private static final Pattern NEEDS_ESCAPE =
            Pattern.compile("'*+([-=+@\\s].*|.*\\s|[0-9.]*,[0-9][0-9.,]*)", Pattern.DOTALL);

    private static final Pattern FORMULA = Pattern.compile("'*+\\s*+[-=+@]");

    private FormulaEscaping() {}

    /** Escapes only formulas, for the text fields of a table. */
    static String escapeFormula(String text) {
        return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }

    static String unescapeFormula(String field) {
        return field.startsWith("'") && FORMULA.matcher(field).lookingAt() ? field.substring(1) : field;
    }

    static String quote(String field) {
        return '"' + field.replace("\"", "\"\"") + '"';
    }

    static String escape(String name) {
        return NEEDS_ESCAPE.matcher(name).matches() ? "'" + name : name;
    }

    static String unescape(String field) {
        return field.startsWith("'") && NEEDS_ESCAPE.matcher(field).matches() ? field.substring(1) : field.strip();
    }
}
