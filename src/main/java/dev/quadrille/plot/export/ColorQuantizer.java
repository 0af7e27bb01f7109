package dev.quadrille.plot.export;

import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.awt.image.DataBufferInt;
import java.awt.image.IndexColorModel;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Reduces an image to 256 colors by splitting the cluster with the largest squared error at its mean. The octree
 * quantizer of ImageIO ignores how often a color occurs, so it tints backgrounds and shows bands in color maps.
 */
public final class ColorQuantizer {
    private static final int PALETTE_SIZE = 256;
    private static final int BITS_PER_CHANNEL = 6;
    private static final int BIN_COUNT = 1 << (3 * BITS_PER_CHANNEL);

    private ColorQuantizer() {}

    /** The pixels whose colors agree in the high bits; {@code rgb} is the color of the first. */
    private record Bin(int index, int rgb, int count) {
        int getChannel(int channel) {
            return rgb >> (8 * channel) & 0xFF;
        }
    }

    /** A set of bins, with its mean color and the channel of its largest squared error. */
    private record Cluster(List<Bin> bins, int meanRgb, int splitChannel, double splitValue, double error) {
        static Cluster of(List<Bin> bins) {
            Cluster cluster = new Cluster(bins, 0, 0, 0, -1);
            int meanRgb = 0;
            for (int channel = 0; channel < 3; channel++) {
                double count = 0;
                double sum = 0;
                double sumOfSquares = 0;
                for (Bin bin : bins) {
                    double value = bin.getChannel(channel);
                    count += bin.count;
                    sum += bin.count * value;
                    sumOfSquares += bin.count * value * value;
                }
                meanRgb |= (int) Math.round(sum / count) << (8 * channel);
                double error = bins.size() == 1 ? 0 : sumOfSquares - sum * sum / count;
                cluster = error > cluster.error ? new Cluster(bins, 0, channel, sum / count, error) : cluster;
            }
            return new Cluster(bins, meanRgb, cluster.splitChannel, cluster.splitValue, cluster.error);
        }
    }

    /** Converts {@code image} to an indexed image. */
    public static BufferedImage quantize(BufferedImage image) {
        int[] pixels = image.getType() == BufferedImage.TYPE_INT_RGB
                ? ((DataBufferInt) image.getRaster().getDataBuffer()).getData()
                : image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
        PriorityQueue<Cluster> clusters =
                new PriorityQueue<>(Comparator.comparingDouble(Cluster::error).reversed());
        clusters.add(Cluster.of(countColors(pixels)));
        while (clusters.size() < PALETTE_SIZE && clusters.element().error > 0) {
            Cluster largest = clusters.remove();
            largest.bins.stream()
                    .collect(
                            Collectors.partitioningBy(bin -> bin.getChannel(largest.splitChannel) > largest.splitValue))
                    .values()
                    .forEach(half -> clusters.add(Cluster.of(half)));
        }
        int[] palette = new int[PALETTE_SIZE];
        byte[] paletteIndexByBin = new byte[BIN_COUNT];
        for (int index = 0; !clusters.isEmpty(); index++) {
            Cluster cluster = clusters.remove();
            palette[index] = cluster.meanRgb;
            for (Bin bin : cluster.bins) {
                paletteIndexByBin[bin.index] = (byte) index;
            }
        }
        IndexColorModel model =
                new IndexColorModel(8, PALETTE_SIZE, palette, 0, false, -1, java.awt.image.DataBuffer.TYPE_BYTE);
        BufferedImage indexed =
                new BufferedImage(image.getWidth(), image.getHeight(), BufferedImage.TYPE_BYTE_INDEXED, model);
        byte[] indices = ((DataBufferByte) indexed.getRaster().getDataBuffer()).getData();
        for (int pixel = 0; pixel < pixels.length; pixel++) {
            indices[pixel] = paletteIndexByBin[toBinIndex(pixels[pixel])];
        }
        return indexed;
    }

    private static List<Bin> countColors(int[] pixels) {
        int[] counts = new int[BIN_COUNT];
        int[] firstColors = new int[BIN_COUNT];
        for (int rgb : pixels) {
            int index = toBinIndex(rgb);
            if (counts[index]++ == 0) {
                firstColors[index] = rgb;
            }
        }
        return IntStream.range(0, BIN_COUNT)
                .filter(index -> counts[index] > 0)
                .mapToObj(index -> new Bin(index, firstColors[index], counts[index]))
                .toList();
    }

    private static int toBinIndex(int rgb) {
        return Integer.compress(rgb, 0x010101 * (0xFF << (8 - BITS_PER_CHANNEL) & 0xFF));
    }
}
