package dev.quadrille.plot.text;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.awt.AWTError;
import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.font.FontRenderContext;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.text.Bidi;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The bundled font of all plots, which makes text metrics independent of the system and the output format. */
public final class PlotFont {
    /**
     * Liberation Sans is metric-compatible with Arial, and covers Latin, Greek and Cyrillic. It is in the OpenPDF jar.
     */
    public static final String RESOURCE = "font-fallback/LiberationSans-Regular.ttf";

    public static final String CSS_FAMILIES = "'Liberation Sans', Arial, Helvetica, sans-serif";
    public static final FontRenderContext RENDER_CONTEXT = new FontRenderContext(null, true, true);

    private static @Nullable Font cachedFont;

    private PlotFont() {}

    /** A part of a string that is drawn in one font. */
    record Segment(String text, Font font) {
        double measureWidth() {
            return font.getStringBounds(text, RENDER_CONTEXT).getWidth();
        }
    }

    /** Splits {@code text} into segments in the bundled font, and segments in the system's font for missing glyphs. */
    static List<Segment> splitByFont(String text, float size) {
        // Right-to-left text is reordered across words, so it must be drawn as one string.
        if (canDisplay(text) || Bidi.requiresBidi(text.toCharArray(), 0, text.length())) {
            return List.of(createSegment(text, size));
        }
        List<Segment> segments = new ArrayList<>();
        for (String grapheme : text.split("\\b{g}", 0)) {
            boolean continuesSegment =
                    !segments.isEmpty() && canDisplay(segments.getLast().text()) == canDisplay(grapheme);
            segments.add(createSegment(continuesSegment ? segments.removeLast().text() + grapheme : grapheme, size));
        }
        return segments;
    }

    static double measureWidth(String text, float size) {
        return text.isEmpty()
                ? 0
                : splitByFont(text, size).stream()
                        .mapToDouble(Segment::measureWidth)
                        .sum();
    }

    private static Segment createSegment(String text, float size) {
        return new Segment(
                text,
                (canDisplay(text) ? getBundledFont() : new Font(Font.SANS_SERIF, Font.PLAIN, 1)).deriveFont(size));
    }

    /** Loads the font, and the native libraries and classes that measure and rasterize text. */
    public static void drawSample() {
        Segment sample = createSegment("0123456789", 12);
        Graphics2D graphics =
                new BufferedImage((int) sample.measureWidth(), 1, BufferedImage.TYPE_INT_RGB).createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.draw(
                sample.font().createGlyphVector(RENDER_CONTEXT, sample.text()).getOutline());
        graphics.dispose();
    }

    public static boolean canDisplay(String text) {
        return getBundledFont().canDisplayUpTo(text) < 0;
    }

    public static byte[] readBytes() throws IOException {
        try (InputStream file = PlotFont.class.getResourceAsStream("/" + RESOURCE)) {
            return Objects.requireNonNull(file, RESOURCE).readAllBytes();
        }
    }

    /** Loads the bundled font. This initializes Java 2D, so it also reports missing system libraries. */
    public static synchronized Font getBundledFont() {
        if (cachedFont == null) {
            try {
                new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB)
                        .createGraphics()
                        .dispose();
                cachedFont = Font.createFont(Font.TRUETYPE_FONT, new ByteArrayInputStream(readBytes()));
            } catch (IOException
                    | FontFormatException
                    | RuntimeException
                    | InternalError
                    | LinkageError
                    | AWTError failure) {
                throw new QuadrilleException(
                        ErrorCode.UNSUPPORTED,
                        "plot",
                        "cannot initialize Java 2D text rendering (" + failure.getMessage()
                                + "); install fontconfig and a font, on"
                                + " Debian or Ubuntu the packages fontconfig and fonts-dejavu-core, and unset DISPLAY"
                                + " if it names an unreachable display",
                        failure);
            }
        }
        return cachedFont;
    }
}
