package dev.quadrille.display;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.text.FormattedMatrix;
import dev.quadrille.matrix.text.MatrixPages;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Formats a matrix preview as an HTML table. It sets no colors, so it inherits the notebook's light or dark theme. */
final class HtmlTable {
    static final String CODE_FONT = "font-family:var(--jp-code-font-family,monospace)";

    /** A monospace font and preserved padding align the digits. */
    private static final String STYLE = CODE_FONT + ";white-space:pre;text-align:right;margin-left:0";

    private static final String HEADER_STYLE = "font-size:smaller;opacity:0.7";
    private static final String COLUMN_ELLIPSIS = "⋯";
    private static final String ROW_ELLIPSIS = "⋮";

    /** Returns the CSS of the element at (row, column) of the preview; may be empty. */
    interface StyleProvider {
        String getStyle(int row, int column);
    }

    private HtmlTable() {}

    static String of(FormattedMatrix preview) {
        return of(preview, (_, _) -> "");
    }

    static String of(FormattedMatrix preview, StyleProvider styles) {
        return of("", preview, styles);
    }

    /** Formats {@code preview} with the heading {@code name}, or without one if it is empty. */
    static String of(String name, FormattedMatrix preview) {
        return of(name.isEmpty() ? "" : formatTag("b", name), preview, (_, _) -> "");
    }

    private static String of(String heading, FormattedMatrix preview, StyleProvider styles) {
        List<String> rows = IntStream.range(0, preview.elements().size())
                .mapToObj(row -> formatRow(preview.rows().labels().get(row), formatElements(preview, row, styles)))
                .toList();
        List<String> columns = preview.columns().withGap(preview.columns().labels(), COLUMN_ELLIPSIS);
        String ellipsisRow = formatRow(
                ROW_ELLIPSIS,
                columns.stream().map(_ -> formatTag("td", ROW_ELLIPSIS)).toList());
        // The CSS classes prevent MathJax from typesetting names that contain dollar signs.
        return """
                <div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">%s<div style="%s">%s</div><table style="%s"><thead>%s</thead><tbody>%s</tbody></table></div>""".formatted(
                heading,
                HEADER_STYLE,
                escape(preview.header()),
                STYLE,
                formatRow(
                        "", columns.stream().map(name -> formatTag("th", name)).toList()),
                String.join("", preview.rows().withGap(rows, ellipsisRow)));
    }

    static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }

    private static List<String> formatElements(FormattedMatrix preview, int row, StyleProvider styles) {
        List<String> elements = new ArrayList<>();
        for (FormattedMatrix.FormattedElement element : preview.elements().get(row)) {
            String style = styles.getStyle(row, elements.size());
            elements.add(
                    (style.isEmpty() ? "<td>" : "<td style=\"" + style + "\">") + escape(element.text()) + "</td>");
        }
        return preview.columns().withGap(elements, formatTag("td", COLUMN_ELLIPSIS));
    }

    private static String formatRow(String label, List<String> elements) {
        return "<tr>" + formatTag("th", label) + String.join("", elements) + "</tr>";
    }

    private static String formatTag(String tag, String text) {
        return "<" + tag + ">" + escape(text) + "</" + tag + ">";
    }

    /** Formats any {@code matrix} with the heading {@code name}: as one table, or as one for each displayed page. */
    static String of(String name, Matrix matrix) {
        if (matrix.ndim() == 2) {
            return of(name, FormattedMatrix.of(matrix));
        }
        List<String> blocks = MatrixPages.of(matrix)
                .render(line -> "<div style=\"" + HEADER_STYLE + "\">" + escape(line) + "</div>", HtmlTable::of);
        return (name.isEmpty() ? "" : "<b class=\"tex2jax_ignore mathjax_ignore\">" + escape(name) + "</b>")
                + String.join("", blocks);
    }
}
