package dev.quadrille.plot.export;

import dev.quadrille.plot.layout.FigureChart;
import dev.quadrille.plot.layout.PageSize;
import java.awt.Dimension;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Renders a chart as a PNG file. */
public final class PngWriter {

    private static final byte[] SIGNATURE = {(byte) 0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    private static final byte BIT_DEPTH = 8;
    private static final byte RGB_COLOR_TYPE = 2;
    private static final byte RGBA_COLOR_TYPE = 6;
    private static final byte METER_UNIT = 1;

    /** The filter that subtracts the row above, which turns backgrounds and vertical edges into zeros. */
    private static final byte UP_FILTER = 2;

    private static final int COMPRESSION_LEVEL = 4;

    private PngWriter() {}

    /** Returns a file that records its resolution, so that documents place it at the chart's physical size. */
    public static byte[] write(FigureChart chart) {
        return encode(render(chart), chart.theme().dpi());
    }

    static BufferedImage render(FigureChart chart) {
        Dimension size = chart.computeImageSize();
        BufferedImage image = new BufferedImage(size.width, size.height, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.scale(
                size.width / chart.size().width(), size.height / chart.size().height());
        chart.drawPage(graphics);
        graphics.dispose();
        return image;
    }

    /** ImageIO's encoder takes three times as long in a new process. */
    static byte[] encode(BufferedImage image, double dpi) {
        boolean hasAlpha = image.getColorModel().hasAlpha();
        int pixelsPerMeter = (int) Math.round(1000 * dpi / PageSize.MILLIMETERS_PER_INCH);
        var file = new ByteArrayOutputStream();
        file.writeBytes(SIGNATURE);
        writeChunk(
                file,
                "IHDR",
                ByteBuffer.allocate(13)
                        .putInt(image.getWidth())
                        .putInt(image.getHeight())
                        .put(BIT_DEPTH)
                        .put(hasAlpha ? RGBA_COLOR_TYPE : RGB_COLOR_TYPE)
                        .array());
        writeChunk(
                file,
                "pHYs",
                ByteBuffer.allocate(9)
                        .putInt(pixelsPerMeter)
                        .putInt(pixelsPerMeter)
                        .put(METER_UNIT)
                        .array());
        writeChunk(file, "IDAT", compressRows(image, hasAlpha ? 4 : 3));
        writeChunk(file, "IEND", new byte[0]);
        return file.toByteArray();
    }

    private static void writeChunk(ByteArrayOutputStream file, String type, byte[] data) {
        var chunk = ByteBuffer.allocate(data.length + 3 * Integer.BYTES)
                .putInt(data.length)
                .put(type.getBytes(StandardCharsets.US_ASCII))
                .put(data);
        var checksum = new CRC32();
        checksum.update(chunk.array(), Integer.BYTES, chunk.position() - Integer.BYTES);
        file.writeBytes(chunk.putInt((int) checksum.getValue()).array());
    }

    private static byte[] compressRows(BufferedImage image, int channelCount) {
        int width = image.getWidth();
        boolean isPacked =
                image.getType() == BufferedImage.TYPE_INT_RGB || image.getType() == BufferedImage.TYPE_INT_ARGB;
        int[][] rows = new int[2][width];
        byte[] filtered = new byte[1 + width * channelCount];
        var compressed = new ByteArrayOutputStream();
        try (var deflater = new Deflater(COMPRESSION_LEVEL);
                var output = new DeflaterOutputStream(compressed, deflater, filtered.length)) {
            for (int y = 0; y < image.getHeight(); y++) {
                int[] row = rows[y % 2];
                if (isPacked) {
                    image.getRaster().getDataElements(0, y, width, 1, row);
                } else {
                    image.getRGB(0, y, width, 1, row, 0, width);
                }
                filterRow(row, rows[1 - y % 2], channelCount, filtered);
                output.write(filtered);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return compressed.toByteArray();
    }

    /** The pixels of {@code row} and {@code above} are ARGB. */
    private static void filterRow(int[] row, int[] above, int channelCount, byte[] filtered) {
        Arrays.fill(filtered, (byte) 0);
        filtered[0] = UP_FILTER;
        for (int x = 0; x < row.length; x++) {
            if (row[x] != above[x]) {
                int offset = 1 + x * channelCount;
                filtered[offset] = (byte) ((row[x] >> 16) - (above[x] >> 16));
                filtered[offset + 1] = (byte) ((row[x] >> 8) - (above[x] >> 8));
                filtered[offset + 2] = (byte) (row[x] - above[x]);
                if (channelCount == 4) {
                    filtered[offset + 3] = (byte) ((row[x] >> 24) - (above[x] >> 24));
                }
            }
        }
    }
}
