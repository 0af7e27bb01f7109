package dev.quadrille.plot.text;

import java.awt.Graphics2D;
import java.awt.geom.AffineTransform;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The centered lines of a title or an axis label. */
public record WrappedLabel(List<TextLine> lines) {
    private static final int MAX_LINES = 3;
    private static final Pattern SEPARATOR = Pattern.compile("\\R| ");

    /** Wraps {@code label} at line breaks and at spaces outside math. The last line is shortened to fit {@code width}. */
    public static WrappedLabel wrap(String label, float size, double width) {
        if (label.isEmpty()) {
            return new WrappedLabel(List.of());
        }
        List<List<LabelMarkup.Span>> lines = new ArrayList<>();
        for (List<LabelMarkup.Span> word : splitWords(label)) {
            boolean startsLine = lines.isEmpty() || !word.getFirst().source().startsWith(" ");
            List<LabelMarkup.Span> joined = lines.isEmpty() ? word : concatenate(lines.getLast(), word);
            if (lines.size() < MAX_LINES && (startsLine || new TextLine(joined, size).width() > width)) {
                List<LabelMarkup.Span> line = new ArrayList<>(word);
                line.set(0, new LabelMarkup.Span(word.getFirst().source().substring(1), false));
                lines.add(line);
            } else {
                lines.set(lines.size() - 1, joined);
            }
        }
        return new WrappedLabel(lines.stream()
                .map(line -> new TextLine(line, size).fitToWidth(width))
                .toList());
    }

    public double width() {
        return TextLine.maxWidth(lines);
    }

    public double height() {
        return lines.stream().mapToDouble(TextLine::height).sum();
    }

    /** Draws the block centered on ({@code x}, {@code y}), rotated counterclockwise by {@code radians}. */
    public void draw(Graphics2D graphics, double x, double y, double radians) {
        AffineTransform savedTransform = graphics.getTransform();
        graphics.rotate(-radians, x, y);
        double top = y - height() / 2;
        for (TextLine line : lines) {
            line.drawCentered(graphics, x, top + line.height() / 2, 0.5);
            top += line.height();
        }
        graphics.setTransform(savedTransform);
    }

    /** Splits a label into words. Each starts with a text span, whose first character is its separator. */
    private static List<List<LabelMarkup.Span>> splitWords(String label) {
        List<List<LabelMarkup.Span>> words = new ArrayList<>();
        words.add(List.of(new LabelMarkup.Span(" ", false)));
        for (LabelMarkup.Span span : LabelMarkup.split(label)) {
            String[] parts =
                    span.isMath() ? new String[] {span.source()} : SEPARATOR.splitWithDelimiters(span.source(), -1);
            for (int index = 0; index < parts.length; index++) {
                if (index % 2 == 1) {
                    words.add(List.of(new LabelMarkup.Span(parts[index].substring(0, 1), false)));
                } else {
                    words.add(concatenate(
                            words.removeLast(), List.of(new LabelMarkup.Span(parts[index], span.isMath()))));
                }
            }
        }
        return words;
    }

    /** Concatenates two lists of spans, and merges the text spans at the joint. */
    private static List<LabelMarkup.Span> concatenate(List<LabelMarkup.Span> first, List<LabelMarkup.Span> second) {
        List<LabelMarkup.Span> spans = new ArrayList<>(first);
        for (LabelMarkup.Span span : second) {
            boolean merges = !span.isMath() && !spans.getLast().isMath();
            spans.add(merges ? new LabelMarkup.Span(spans.removeLast().source() + span.source(), false) : span);
        }
        return spans;
    }
}
