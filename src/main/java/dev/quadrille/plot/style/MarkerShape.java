package dev.quadrille.plot.style;

import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.session.TerminalSanitizer;
import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jfree.chart.util.ShapeUtils;

/** The symbol that is drawn at a point. */
public enum MarkerShape {
    CIRCLE("o"),
    POINT("."),
    SQUARE("s"),
    DIAMOND("d"),
    TRIANGLE("^"),
    TRIANGLE_DOWN("v"),
    PLUS("+"),
    CROSS("x"),
    STAR("*"),
    NONE("");

    private final String symbol;

    MarkerShape(String symbol) {
        this.symbol = symbol;
    }

    /** Parses a symbol such as "o", or a name such as "circle". */
    public static MarkerShape parse(String text) {
        return Stream.of(values())
                .filter(shape ->
                        shape.symbol.equalsIgnoreCase(text) || shape.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> PlotArguments.badArgument(
                        "marker",
                        "unknown marker \"" + TerminalSanitizer.sanitize(text) + "\"; expected "
                                + Stream.of(values())
                                        .filter(shape -> shape != NONE)
                                        .map(shape -> shape.symbol + " ("
                                                + shape.name().toLowerCase(Locale.ROOT) + ")")
                                        .collect(Collectors.joining(", "))
                                + " or none"));
    }

    /** Returns the shape to fill, centered on ({@code x}, {@code y}) and about as large as a circle of {@code radius}. */
    public Shape createShape(double x, double y, double radius) {
        float size = (float) radius;
        return switch (this) {
            case CIRCLE -> new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius);
            case POINT -> CIRCLE.createShape(x, y, radius / 2);
            case SQUARE -> new Rectangle2D.Double(x - 0.9 * radius, y - 0.9 * radius, 1.8 * radius, 1.8 * radius);
            case DIAMOND -> ShapeUtils.createTranslatedShape(ShapeUtils.createDiamond(1.3f * size), x, y);
            case TRIANGLE -> ShapeUtils.createTranslatedShape(ShapeUtils.createUpTriangle(1.1f * size), x, y);
            case TRIANGLE_DOWN -> ShapeUtils.createTranslatedShape(ShapeUtils.createDownTriangle(1.1f * size), x, y);
            case PLUS ->
                ShapeUtils.createTranslatedShape(ShapeUtils.createRegularCross(1.2f * size, 0.22f * size), x, y);
            case CROSS ->
                ShapeUtils.createTranslatedShape(ShapeUtils.createDiagonalCross(0.8f * size, 0.17f * size), x, y);
            case STAR -> createStar(x, y, 1.5 * radius);
            case NONE -> new Path2D.Double();
        };
    }

    /** Returns whether the shape is wide enough for an outline in another color. */
    public boolean canHaveOutline() {
        return this != POINT && this != PLUS && this != CROSS && this != STAR;
    }

    private static Shape createStar(double x, double y, double radius) {
        Path2D star = new Path2D.Double();
        star.moveTo(x, y - radius);
        for (int vertex = 1; vertex < 10; vertex++) {
            double distance = vertex % 2 == 0 ? radius : 0.42 * radius;
            star.lineTo(x + distance * Math.sin(vertex * Math.PI / 5), y - distance * Math.cos(vertex * Math.PI / 5));
        }
        star.closePath();
        return star;
    }
}
