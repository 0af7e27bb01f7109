package dev.quadrille.plot.style;

import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.session.TerminalSanitizer;
import java.awt.BasicStroke;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The dash pattern of a line. */
public enum LineStyle {
    SOLID("-"),
    DASHED("--"),
    DOTTED(":"),
    DASHDOT("-."),
    NONE("");

    private final String symbol;

    LineStyle(String symbol) {
        this.symbol = symbol;
    }

    /** Parses a symbol such as "--", or a name such as "dashed". */
    public static LineStyle parse(String text) {
        return Stream.of(values())
                .filter(style -> style.symbol.equals(text) || style.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> PlotArguments.badArgument(
                        "lineStyle",
                        "unknown line style \"" + TerminalSanitizer.sanitize(text)
                                + "\"; expected - (solid), -- (dashed), : (dotted), -. (dashdot) or none"));
    }

    /** Returns a stroke of {@code width} whose dash pattern starts at the distance {@code phase}. */
    public BasicStroke createStroke(double width, double phase) {
        // Dashes scale with the width, but not below a length at which they would merge.
        float unit = (float) Math.max(1, width);
        float[] dashes = switch (this) {
            case SOLID, NONE -> null;
            case DASHED -> new float[] {3 * unit, 2.8f * unit};
            case DOTTED -> new float[] {0.1f * unit, 2.2f * unit};
            case DASHDOT -> new float[] {4 * unit, 2.4f * unit, 0.1f * unit, 2.4f * unit};
        };
        double period = dashes == null
                ? 0
                : IntStream.range(0, dashes.length)
                        .mapToDouble(index -> dashes[index])
                        .sum();
        return new BasicStroke(
                (float) width,
                BasicStroke.CAP_ROUND,
                BasicStroke.JOIN_ROUND,
                1,
                dashes,
                dashes == null ? 0 : (float) (phase % period));
    }

    public BasicStroke createStroke(double width) {
        return createStroke(width, 0);
    }
}
