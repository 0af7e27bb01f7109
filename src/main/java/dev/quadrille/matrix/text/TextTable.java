package dev.quadrille.matrix.text;

import dev.quadrille.session.TerminalSanitizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Lays out a formatted matrix as lines of plain text. */
final class TextTable {
    private static final String ELLIPSIS = "...";
    private static final String SPACING = "  ";

    /** Longer names are truncated, so that one name cannot displace the other columns. */
    private static final int MAX_NAME_LENGTH = 32;

    private TextTable() {}

    static String layOut(FormattedMatrix formatted, int width) {
        int count = formatted.columns().labels().size();
        if (count == 0
                || (formatted.elements().isEmpty() && !formatted.columns().named())) {
            return formatted.header();
        }
        List<List<String>> columns = IntStream.range(0, count)
                .mapToObj(index -> formatElementColumn(formatted, index))
                .toList();
        List<List<String>> laidOut = new ArrayList<>();
        if (formatted.rows().named()) {
            laidOut.add(padColumn(
                    formatted,
                    "",
                    formatted.rows().labels().stream()
                            .map(TextTable::formatName)
                            .toList(),
                    false));
        }
        List<String> gap = padColumn(
                formatted, ELLIPSIS, Collections.nCopies(formatted.elements().size(), ELLIPSIS), true);
        boolean hasGap = formatted.columns().gap() != FormattedMatrix.Headings.NO_GAP;
        int keptCount = count;
        while (keptCount > 1
                && measureWidth(laidOut) + measureWidth(selectEdgeColumns(columns, keptCount, gap, hasGap)) > width) {
            keptCount--;
        }
        laidOut.addAll(selectEdgeColumns(columns, keptCount, gap, hasGap));
        StringBuilder text = new StringBuilder(formatted.header());
        for (int line = 0; line < gap.size(); line++) {
            text.append('\n');
            for (List<String> column : laidOut) {
                text.append(SPACING).append(column.get(line));
            }
        }
        return text.toString();
    }

    /** The first and last columns, {@code keptCount} in total, with {@code gap} between them if any are elided. */
    private static List<List<String>> selectEdgeColumns(
            List<List<String>> columns, int keptCount, List<String> gap, boolean hasGap) {
        List<List<String>> edgeColumns = new ArrayList<>(columns.subList(0, (keptCount + 1) / 2));
        if (hasGap || keptCount < columns.size()) {
            edgeColumns.add(gap);
        }
        edgeColumns.addAll(columns.subList(columns.size() - keptCount / 2, columns.size()));
        return edgeColumns;
    }

    private static List<String> formatElementColumn(FormattedMatrix formatted, int index) {
        List<String> texts =
                formatted.elements().stream().map(row -> row.get(index).text()).toList();
        return padColumn(formatted, formatName(formatted.columns().labels().get(index)), texts, true);
    }

    /** One entry per line of the table, padded to equal length. */
    private static List<String> padColumn(
            FormattedMatrix formatted, String heading, List<String> texts, boolean alignRight) {
        List<String> lines = new ArrayList<>(formatted.rows().withGap(texts, ELLIPSIS));
        if (formatted.columns().named()) {
            lines.addFirst(heading);
        }
        int width = lines.stream().mapToInt(String::length).reduce(0, Math::max);
        return lines.stream()
                .map(line -> alignRight
                        ? " ".repeat(width - line.length()) + line
                        : line + " ".repeat(width - line.length()))
                .toList();
    }

    private static int measureWidth(List<List<String>> columns) {
        return columns.stream()
                .mapToInt(column -> SPACING.length() + column.getFirst().length())
                .sum();
    }

    private static String formatName(String label) {
        String text = TerminalSanitizer.sanitize(label);
        if (text.codePointCount(0, text.length()) <= MAX_NAME_LENGTH) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, MAX_NAME_LENGTH - ELLIPSIS.length())) + ELLIPSIS;
    }
}
