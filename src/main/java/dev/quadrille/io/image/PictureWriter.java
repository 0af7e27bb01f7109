package dev.quadrille.io.image;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.DoublePredicate;
import java.util.stream.LongStream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Writes one gray channel, or red, green and blue, as a picture. Values outside 0 to 1 are clipped. */
public final class PictureWriter {
    private static final String OPERATION = "saveImage";
    private static final int MAX_8_BIT_SAMPLE = 0xff;
    private static final int MAX_16_BIT_SAMPLE = 0xffff;
    private static final float JPEG_QUALITY = 0.95f;

    /**
     * Values within half an 8-bit level of the range are clipped without a notice, as rounding changes them as much.
     */
    private static final double CLIP_TOLERANCE = 0.5 / MAX_8_BIT_SAMPLE;

    private PictureWriter() {}

    public static void write(List<Matrix> channels, String extension, OutputStream out) throws IOException {
        boolean isPng = extension.equals("png");
        if (!isPng && !extension.equals("jpg") && !extension.equals("jpeg")) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT, OPERATION, "the file's name must end in .png, .jpg or .jpeg");
        }
        checkShapes(channels);
        // Values that are exactly 16-bit levels are written with 16 bits, so that they round-trip.
        boolean uses16Bits =
                isPng && !hasOnlyLevels(channels, MAX_8_BIT_SAMPLE) && hasOnlyLevels(channels, MAX_16_BIT_SAMPLE);
        ImageWriter writer = ImageIO.getImageWritersBySuffix(extension).next();
        try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
            ImageWriteParam settings = writer.getDefaultWriteParam();
            if (!isPng) {
                settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
                settings.setCompressionQuality(JPEG_QUALITY);
            }
            writer.setOutput(stream);
            writer.write(null, new IIOImage(createImage(channels, uses16Bits), null, null), settings);
        } finally {
            writer.dispose();
        }
        if (!allElementsMatch(channels, value -> value >= -CLIP_TOLERANCE && value <= 1 + CLIP_TOLERANCE)) {
            Output.current().print(OPERATION + ": clipped values outside 0 to 1; scale them first, as with div(255)");
        }
    }

    private static void checkShapes(List<Matrix> channels) {
        List<String> shapes =
                channels.stream().map(channel -> formatShape(channel)).toList();
        if (shapes.stream().distinct().count() > 1) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH, OPERATION, "red, green and blue must have one shape, not " + shapes);
        }
        long pixelCount = channels.getFirst().size();
        if (pixelCount == 0 || pixelCount > PictureReader.getMaxPixelCount()) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    OPERATION,
                    "a picture has 1 to " + PictureReader.getMaxPixelCount() + " pixels, not " + shapes.getFirst());
        }
    }

    private static boolean hasOnlyLevels(List<Matrix> channels, int maxSample) {
        return allElementsMatch(channels, value -> Math.rint(value * maxSample) / maxSample == value);
    }

    private static boolean allElementsMatch(List<Matrix> channels, DoublePredicate condition) {
        AtomicBoolean allMatch = new AtomicBoolean(true);
        for (Matrix channel : channels) {
            DType type = channel.dtype();
            ElementIo.read(
                    channel,
                    elements -> allMatch.compareAndSet(
                            true,
                            LongStream.range(0, channel.size())
                                    .mapToDouble(index -> type.toDouble(type.read(elements, index)))
                                    .allMatch(condition)));
        }
        return allMatch.get();
    }

    private static BufferedImage createImage(List<Matrix> channels, boolean uses16Bits) {
        ColorSpace space = ColorSpace.getInstance(channels.size() == 1 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB);
        ColorModel model = new ComponentColorModel(
                space, false, false, Transparency.OPAQUE, uses16Bits ? DataBuffer.TYPE_USHORT : DataBuffer.TYPE_BYTE);
        WritableRaster raster = model.createCompatibleWritableRaster(
                (int) channels.getFirst().cols(), (int) channels.getFirst().rows());
        for (int band = 0; band < channels.size(); band++) {
            writeBand(raster, band, channels.get(band), uses16Bits ? MAX_16_BIT_SAMPLE : MAX_8_BIT_SAMPLE);
        }
        return new BufferedImage(model, raster, false, null);
    }

    private static void writeBand(WritableRaster raster, int band, Matrix channel, int maxSample) {
        DType type = channel.dtype();
        ElementIo.read(channel, elements -> {
            long elementIndex = 0;
            for (int row = 0; row < raster.getHeight(); row++) {
                for (int column = 0; column < raster.getWidth(); column++) {
                    double value = type.toDouble(type.read(elements, elementIndex++));
                    if (Double.isNaN(value) || (type.isInteger() && value > 1)) {
                        throw new QuadrilleException(
                                ErrorCode.BAD_ARGUMENT,
                                OPERATION,
                                "row " + row + ", column " + column + " is " + value
                                        + "; give values from 0 to 1, with div(255) for bytes or setWhere for NaN");
                    }
                    raster.setSample(column, row, band, (int) Math.rint(Math.clamp(value, 0, 1) * maxSample));
                }
            }
        });
    }
}
