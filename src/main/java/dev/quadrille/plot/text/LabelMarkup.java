package dev.quadrille.plot.text;

import dev.quadrille.session.TerminalSanitizer;
import java.awt.Font;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The syntax of labels: text, with TeX math between pairs of dollar signs. {@code \$} is a literal dollar sign. */
public final class LabelMarkup {
    /** Longer labels are truncated, since they exceed the width of the largest plot. */
    private static final int MAX_LENGTH = 1000;

    /** Matches what occurs in math but not between two prices, including a TeX command that Java read as an escape. */
    private static final Pattern TEX_SYNTAX = Pattern.compile("[\\\\^\\x08\\f\\t\\r]|^_|_\\{|\\n(u|abla)\\b");

    /** A part of a label; {@code source} includes the dollar signs of math. */
    record Span(String source, boolean isMath) {}

    private LabelMarkup() {}

    /** Returns {@code label}, or throws an error of {@code operation} if its math is invalid. */
    public static String validate(String operation, String label) {
        for (Span span : split(label)) {
            if (span.isMath) {
                typeset(operation, span, 1);
            }
        }
        return label;
    }

    /** Returns a copy of {@code labels}, or throws an error of {@code operation} if the math of one is invalid. */
    public static List<String> validate(String operation, String... labels) {
        return Stream.of(labels).map(label -> validate(operation, label)).toList();
    }

    static TextBox typeset(List<Span> spans, float size) {
        TextBox box = TextBox.of("", size, Font.PLAIN);
        for (Span span : spans) {
            box = box.append(typeset("plot", span, size));
        }
        return box;
    }

    static List<Span> split(String fullLabel) {
        String label = fullLabel.substring(0, Math.min(fullLabel.length(), MAX_LENGTH));
        List<Span> spans = new ArrayList<>();
        int textStart = 0;
        int open = findDollar(label, 0);
        while (open >= 0) {
            int close = findDollar(label, open + 1);
            if (close >= 0 && isMath(label, open, close)) {
                spans.add(new Span(label.substring(textStart, open), false));
                spans.add(new Span(label.substring(open, close + 1), true));
                textStart = close + 1;
                open = findDollar(label, textStart);
            } else {
                open = close;
            }
        }
        spans.add(new Span(label.substring(textStart), false));
        return spans;
    }

    private static TextBox typeset(String operation, Span span, float size) {
        // Control characters, unpaired surrogates and noncharacters are invalid in XML.
        String source = span.source.replaceAll("[\\p{Cs}\\uFFFE\\uFFFF]", " ");
        return span.isMath
                ? MathParser.typeset(operation, source.substring(1, source.length() - 1), size)
                : TextBox.of(TerminalSanitizer.sanitize(source).replace("\\$", "$"), size, Font.PLAIN);
    }

    private static int findDollar(String label, int start) {
        int index = label.indexOf('$', start);
        while (index > 0 && label.charAt(index - 1) == '\\') {
            index = label.indexOf('$', index + 1);
        }
        return index;
    }

    /** Distinguishes math from currency, as in "$5 to $10", "$5-$10", "US$/CA$" and "cost ($), price ($)". */
    private static boolean isMath(String label, int open, int close) {
        String content = label.substring(open + 1, close);
        if (content.isEmpty() || ")]/,.;:".indexOf(content.charAt(0)) >= 0) {
            return false;
        }
        boolean followsWord = open > 0 && Character.isLetterOrDigit(label.charAt(open - 1));
        boolean precedesDigit = close + 1 < label.length() && Character.isDigit(label.charAt(close + 1));
        return TEX_SYNTAX.matcher(content.replace("\\$", "")).find()
                || (content.equals(content.strip()) && !followsWord && !precedesDigit);
    }
}
