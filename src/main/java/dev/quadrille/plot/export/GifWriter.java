package dev.quadrille.plot.export;

import dev.quadrille.graph.Interrupts;
import dev.quadrille.plot.layout.FigureChart;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.IntFunction;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Renders charts of one size as an animated GIF file that loops. */
public final class GifWriter {
    private GifWriter() {}

    /** Renders the charts {@code chartAt.apply(0)} to {@code chartAt.apply(frameCount - 1)}, one at a time. */
    public static byte[] write(int frameCount, IntFunction<FigureChart> chartAt, double framesPerSecond) {
        ImageWriter writer = ImageIO.getImageWritersByFormatName("gif").next();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (MemoryCacheImageOutputStream output = new MemoryCacheImageOutputStream(bytes)) {
            writer.setOutput(output);
            writer.prepareWriteSequence(null);
            for (int index = 0; index < frameCount; index++) {
                Interrupts.throwIfInterrupted("animate");
                BufferedImage image = ColorQuantizer.quantize(PngWriter.render(chartAt.apply(index)));
                IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), null);
                // Delays are in hundredths of a second. Rounding the timestamps keeps the mean rate exact.
                long delay =
                        Math.round(100 * (index + 1) / framesPerSecond) - Math.round(100 * index / framesPerSecond);
                ImageMetadata.merge(
                        metadata,
                        ImageMetadata.createNode(
                                "GraphicControlExtension",
                                Map.of(
                                        "disposalMethod",
                                        "none",
                                        "userInputFlag",
                                        "FALSE",
                                        "transparentColorFlag",
                                        "FALSE",
                                        "transparentColorIndex",
                                        "0",
                                        "delayTime",
                                        Long.toString(delay))));
                if (index == 0) {
                    ImageMetadata.merge(metadata, createLoopExtension());
                }
                writer.writeToSequence(new IIOImage(image, null, metadata), null);
            }
            writer.endWriteSequence();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } finally {
            writer.dispose();
        }
        return bytes.toByteArray();
    }

    private static IIOMetadataNode createLoopExtension() {
        IIOMetadataNode extension = ImageMetadata.createNode(
                "ApplicationExtension", Map.of("applicationID", "NETSCAPE", "authenticationCode", "2.0"));
        // Sub-block 1 holds the loop count, in which 0 means forever.
        extension.setUserObject(new byte[] {1, 0, 0});
        IIOMetadataNode extensions = new IIOMetadataNode("ApplicationExtensions");
        extensions.appendChild(extension);
        return extensions;
    }
}
