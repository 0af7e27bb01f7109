package dev.quadrille.shell;

import dev.quadrille.plot.Plot;
import dev.quadrille.plot.export.ColorQuantizer;
import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** The escape sequences with which terminals show an image inline. */
enum TerminalImageProtocol {
    KITTY,
    ITERM2,
    SIXEL;

    private static final String OVERRIDE_VARIABLE = "QUADRILLE_IMAGES";
    private static final String STRING_TERMINATOR = "\033\\";
    private static final int KITTY_CHUNK_LENGTH = 4096;

    /** The size of the text in an image is that of the terminal's if a column has about this many logical pixels. */
    private static final int PIXELS_PER_COLUMN = 8;

    /** A character's height over its width. Older versions of kitty do not derive the rows from the columns. */
    private static final double CHARACTER_ASPECT_RATIO = 2;

    private static final int LOGICAL_DPI = 96;
    private static final int MIN_DPI = 24;
    private static final int SIXEL_HEIGHT = 6;
    private static final int MIN_SIXEL_RUN = 4;

    /** Chooses by environment variables. Those of the outer terminal are inherited by tmux, which drops the images. */
    static Optional<TerminalImageProtocol> detect(Map<String, String> environment, boolean isTerminal) {
        String override = environment.getOrDefault(OVERRIDE_VARIABLE, "");
        if (!override.isEmpty()) {
            return Stream.of(values())
                    .filter(protocol -> protocol.name().equalsIgnoreCase(override))
                    .findFirst();
        }
        String term = environment.getOrDefault("TERM", "");
        String program = environment.getOrDefault("TERM_PROGRAM", environment.getOrDefault("LC_TERMINAL", ""));
        if (!isTerminal || term.matches("(screen|tmux).*") || environment.containsKey("TMUX")) {
            return Optional.empty();
        }
        if (term.matches(".*(kitty|ghostty).*")) {
            return Optional.of(KITTY);
        }
        if (program.matches("iTerm.*|WezTerm|mintty")) {
            return Optional.of(ITERM2);
        }
        return term.matches("(foot|mlterm|contour|yaft).*|.*sixel.*") ? Optional.of(SIXEL) : Optional.empty();
    }

    /** Returns the escape sequence that shows {@code plot}, at most {@code terminalWidth} columns wide. */
    String encode(Plot plot, int terminalWidth) {
        double logicalWidth = plot.width();
        int columnCount = Math.min((int) Math.ceil(logicalWidth / PIXELS_PER_COLUMN), terminalWidth);
        int rowCount =
                (int) Math.max(Math.round(columnCount * plot.height() / logicalWidth / CHARACTER_ASPECT_RATIO), 1);
        // A terminal does not scale sixels.
        double sixelDpi = Math.max(LOGICAL_DPI * Math.min(columnCount * PIXELS_PER_COLUMN / logicalWidth, 1), MIN_DPI);
        return encode((this == SIXEL ? plot.dpi(sixelDpi) : plot).png(), columnCount, rowCount);
    }

    String encode(byte[] png, int columnCount, int rowCount) {
        return switch (this) {
            case KITTY -> encodeKitty(Base64.getEncoder().encodeToString(png), "c=" + columnCount + ",r=" + rowCount);
            case ITERM2 ->
                "\033]1337;File=inline=1;width=" + columnCount + ";size=" + png.length + ":"
                        + Base64.getEncoder().encodeToString(png) + "\007";
            case SIXEL -> encodeSixel(png);
        };
    }

    private static String encodeKitty(String base64, String size) {
        var text = new StringBuilder();
        for (int start = 0; start < base64.length(); start += KITTY_CHUNK_LENGTH) {
            int end = Math.min(start + KITTY_CHUNK_LENGTH, base64.length());
            // Transmit and display a PNG, without a reply; m is whether more chunks follow.
            text.append(start == 0 ? "\033_Ga=T,f=100,q=2," + size + "," : "\033_G")
                    .append(end < base64.length() ? "m=1;" : "m=0;")
                    .append(base64, start, end)
                    .append(STRING_TERMINATOR);
        }
        return text.toString();
    }

    private static String encodeSixel(byte[] png) {
        BufferedImage image;
        try {
            image = ColorQuantizer.quantize(ImageIO.read(new ByteArrayInputStream(png)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        int width = image.getWidth();
        var text = new StringBuilder("\033Pq\"1;1;" + width + ";" + image.getHeight());
        var palette = (IndexColorModel) image.getColorModel();
        for (int color = 0; color < palette.getMapSize(); color++) {
            text.append('#').append(color).append(";2");
            for (int shift = 2 * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
                text.append(';').append(Math.round((palette.getRGB(color) >> shift & 0xFF) * 100 / 255f));
            }
        }
        for (int top = 0; top < image.getHeight(); top += SIXEL_HEIGHT) {
            Map<Integer, byte[]> sixelsByColor = new TreeMap<>();
            for (int y = top; y < Math.min(top + SIXEL_HEIGHT, image.getHeight()); y++) {
                for (int x = 0; x < width; x++) {
                    sixelsByColor.computeIfAbsent(image.getRaster().getSample(x, y, 0), _ -> new byte[width])[x] |=
                            (byte) (1 << (y - top));
                }
            }
            sixelsByColor.forEach((color, sixels) ->
                    appendRuns(text.append('#').append(color), sixels).append('$'));
            text.append('-');
        }
        return text + STRING_TERMINATOR;
    }

    private static StringBuilder appendRuns(StringBuilder text, byte[] sixels) {
        int start = 0;
        for (int end = 1; end <= sixels.length; end++) {
            if (end == sixels.length || sixels[end] != sixels[start]) {
                String character = Character.toString('?' + sixels[start]);
                text.append(
                        end - start < MIN_SIXEL_RUN ? character.repeat(end - start) : "!" + (end - start) + character);
                start = end;
            }
        }
        return text;
    }
}
