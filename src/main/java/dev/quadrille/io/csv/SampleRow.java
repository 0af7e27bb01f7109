package dev.quadrille.io.csv;

import dev.quadrille.io.csv.NumberNotation.FieldKind;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of the sample. A field counts as a number if it parses with either decimal mark. */
record SampleRow(long line, List<String> fields, List<FieldKind> kinds) {
    static SampleRow of(long line, String[] fields, NumberNotation point, NumberNotation comma) {
        FieldKind[] kinds = new FieldKind[fields.length];
        for (int column = 0; column < fields.length; column++) {
            FieldKind kind = point.classify(fields[column]);
            kinds[column] = kind == FieldKind.TEXT ? comma.classify(fields[column]) : kind;
        }
        return new SampleRow(line, List.of(fields), List.of(kinds));
    }

    /** A sample has one row for each line. Linking the implicit method would take 30 ms in a new process. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SampleRow row && row.line == line;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(line);
    }

    int width() {
        return fields.size();
    }

    /** The width without empty fields at the end. */
    int usedWidth() {
        int width = width();
        while (width > 0 && fields.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }

    int count(FieldKind kind) {
        return Collections.frequency(kinds, kind);
    }

    /** Whether the row has numbers, and all are percentages or in parentheses. */
    boolean hasOnlyFormattedNumbers() {
        for (int column = 0; column < width(); column++) {
            if (kind(column) == FieldKind.NUMBER && "%(".indexOf(NumberNotation.getFormatSymbol(field(column))) < 0) {
                return false;
            }
        }
        return has(FieldKind.NUMBER);
    }

    SampleRow withNumbersAsText() {
        return new SampleRow(
                line,
                fields,
                kinds.stream()
                        .map(kind -> kind == FieldKind.NUMBER ? FieldKind.TEXT : kind)
                        .toList());
    }

    boolean has(FieldKind kind) {
        return kinds.contains(kind);
    }

    /** Counts the characters of the numeric fields. A field with an inner space may be two numbers, and is excluded. */
    long countNumberCharacters() {
        long total = 0;
        for (int column = 0; column < width(); column++) {
            String field = fields.get(column).strip();
            total += kinds.get(column) == FieldKind.NUMBER && field.indexOf(' ') < 0 ? field.length() : 0;
        }
        return total;
    }

    /** Returns the field at {@code column}, or an empty string if the row is shorter. */
    String field(int column) {
        return column < width() ? fields.get(column) : "";
    }

    FieldKind kind(int column) {
        return column < width() ? kinds.get(column) : FieldKind.MISSING;
    }
}
