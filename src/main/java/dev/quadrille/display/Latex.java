package dev.quadrille.display;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.text.FormattedMatrix;
import dev.quadrille.matrix.text.FormattedMatrix.FormattedElement;
import dev.quadrille.session.TerminalSanitizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A matrix preview as LaTeX source for math mode. It requires only {@code amsmath}. */
public final class Latex {
    /** Matches a run of characters that are literal inside {@code \text} (group 1), or one special character. */
    private static final Pattern NAME_PART = Pattern.compile("([^\\\\{}$&#%_^~<>|]+)|.");

    private final String source;

    private Latex(String source) {
        this.source = source;
    }

    /** Evaluates the elements that printing would show. Row and column names become headings; indices are omitted. */
    public static Latex of(Matrix matrix) {
        FormattedMatrix preview = FormattedMatrix.of(matrix);
        List<String> rows = new ArrayList<>();
        for (int i = 0; i < preview.elements().size(); i++) {
            List<String> numbers =
                    preview.elements().get(i).stream().map(Latex::formatNumber).toList();
            rows.add(formatRow(preview, formatText(preview.rows().labels().get(i)), numbers, "\\cdots"));
        }
        List<String> names =
                preview.columns().labels().stream().map(Latex::formatText).toList();
        String ellipsisRow =
                formatRow(preview, "\\vdots", names.stream().map(_ -> "\\vdots").toList(), "\\ddots");
        String body = String.join(" \\\\\n", preview.rows().withGap(rows, ellipsisRow));
        String heading = preview.columns().named() ? formatRow(preview, "", names, "\\cdots") + " \\\\ \\hline\n" : "";
        int width = Math.max(1, preview.columns().withGap(names, "").size());
        String alignment = (preview.rows().named() ? "l|" : "") + "r".repeat(width);
        String array = "\\begin{array}{" + alignment + "}\n" + heading + body + "\n\\end{array}";
        return new Latex(preview.rows().named() || preview.columns().named() ? array : "\\left[" + array + "\\right]");
    }

    /** Returns the LaTeX source. */
    @Override
    public String toString() {
        return source;
    }

    private static String formatRow(FormattedMatrix preview, String label, List<String> elements, String ellipsis) {
        return (preview.rows().named() ? label + " & " : "")
                + String.join(" & ", preview.columns().withGap(elements, ellipsis));
    }

    private static String formatNumber(FormattedElement element) {
        return switch (element.text()) {
            case "Inf" -> "\\infty";
            case "-Inf" -> "-\\infty";
            case "NaN", "true", "false" -> formatText(element.text());
            default -> element.text().replaceAll("e\\+?(-?)0*(\\d+)", " \\\\times 10^{$1$2}");
        };
    }

    /** LaTeX and MathJax escape differently inside {@code \text}, so special characters are emitted in math mode. */
    private static String formatText(String name) {
        return NAME_PART
                .matcher(TerminalSanitizer.sanitize(name))
                .replaceAll(part -> Matcher.quoteReplacement(
                        part.group(1) != null ? "\\text{" + part.group() + "}" : escapeSymbol(part.group())));
    }

    private static String escapeSymbol(String character) {
        return switch (character) {
            case "\\" -> "{\\backslash}";
            case "^" -> "\\hat{\\ }";
            case "~" -> "{\\sim}";
            case "<", ">", "|" -> "{" + character + "}";
            default -> "\\" + character;
        };
    }
}
