package dev.quadrille.io.image;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.matrix.Matrix;
import java.awt.Color;
import java.awt.color.ColorSpace;
import java.awt.color.ICC_ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.Raster;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/** Reads a picture with ImageIO. */
public final class PictureReader {
    /** The heap size of a decoded pixel with four 16-bit samples. */
    private static final int MAX_BYTES_PER_PIXEL = 8;

    private static final long MAX_PIXELS = 1L << 28;

    private PictureReader() {}

    public static Picture read(InputFile file) throws IOException {
        BufferedImage image = decode(file);
        PngChecksums.verify(file);
        ColorModel model = image.getColorModel();
        int colorSpace = model.getColorSpace().getType();
        // getRGB would apply a gamma curve to gray levels, and truncate 16-bit samples to 8 bits.
        boolean hasPlainSamples = !(model instanceof IndexColorModel)
                && (colorSpace == ColorSpace.TYPE_GRAY || colorSpace == ColorSpace.TYPE_RGB);
        BufferedImage plain = hasPlainSamples ? image : toRgb(image);
        if (hasTransparentPixel(image)) {
            file.printNotice("ignored the transparency, so transparent pixels have their stored colours");
        }
        ExifOrientation orientation = ExifOrientation.of(file.path());
        List<Matrix> channels = new ArrayList<>();
        for (int band = 0; band < (isGray(plain) ? 1 : 3); band++) {
            channels.add(orientation.apply(readChannel(file, plain, band)));
        }
        return new Picture(channels);
    }

    static long getMaxPixelCount() {
        return Math.min(MAX_PIXELS, Runtime.getRuntime().maxMemory() / MAX_BYTES_PER_PIXEL);
    }

    private static BufferedImage decode(InputFile file) throws IOException {
        try (ImageInputStream in = new FileImageInputStream(file.path().toFile())) {
            Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
            if (!readers.hasNext()) {
                throw file.createFormatError("unknown image format; use PNG or JPEG");
            }
            ImageReader reader = readers.next();
            try {
                reader.setInput(in, false, true);
                return decode(file, reader);
            } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException cause) {
                if (cause instanceof EOFException || cause.getCause() instanceof EOFException) {
                    throw file.createTruncationError("the picture is incomplete");
                }
                throw file.createFormatError("the picture is damaged: " + cause.getMessage());
            } finally {
                reader.dispose();
            }
        }
    }

    private static BufferedImage decode(InputFile file, ImageReader reader) throws IOException {
        long limit = getMaxPixelCount();
        if ((long) reader.getWidth(0) * reader.getHeight(0) > limit) {
            throw file.createError(
                    ErrorCode.SECTION_TOO_LARGE,
                    reader.getHeight(0) + " x " + reader.getWidth(0) + " pixels exceed the limit of " + limit
                            + "; scale it down");
        }
        // The JPEG decoder only warns of missing data, and fills it with gray.
        List<String> warnings = new ArrayList<>();
        reader.addIIOReadWarningListener((_, warning) -> warnings.add(warning.toLowerCase(Locale.ROOT)));
        BufferedImage image = reader.read(0);
        if (warnings.stream().anyMatch(warning -> warning.contains("truncated") || warning.contains("premature end"))) {
            throw new EOFException();
        }
        // Additional images in a JPEG file are thumbnails.
        int imageCount = reader.getFormatName().equalsIgnoreCase("jpeg") ? 1 : reader.getNumImages(true);
        if (imageCount > 1) {
            file.printNotice("read only the first of its " + imageCount + " frames");
        }
        return image;
    }

    private static boolean hasTransparentPixel(BufferedImage image) {
        int width = image.getWidth();
        return image.getColorModel().hasAlpha()
                && IntStream.range(0, image.getHeight())
                        .flatMap(row -> IntStream.of(image.getRGB(0, row, width, 1, null, 0, width)))
                        .anyMatch(argb -> argb >>> 24 != 0xff);
    }

    private static BufferedImage toRgb(BufferedImage image) {
        int width = image.getWidth();
        BufferedImage rgb = new BufferedImage(width, image.getHeight(), BufferedImage.TYPE_INT_RGB);
        ColorSpace colorSpace = image.getColorModel().getColorSpace();
        boolean isUncalibratedCmyk =
                colorSpace.getType() == ColorSpace.TYPE_CMYK && !(colorSpace instanceof ICC_ColorSpace);
        for (int row = 0; row < image.getHeight(); row++) {
            int[] pixels =
                    isUncalibratedCmyk ? convertCmykRow(image, row) : image.getRGB(0, row, width, 1, null, 0, width);
            rgb.setRGB(0, row, width, 1, pixels, 0, width);
        }
        return rgb;
    }

    /**
     * Converts CMYK by red = (1 - cyan) (1 - black), and so on. getRGB would treat the result as linear RGB, and
     * brighten it.
     */
    private static int[] convertCmykRow(BufferedImage image, int row) {
        return IntStream.range(0, image.getWidth())
                .map(column -> {
                    float[] cmyk = image.getColorModel()
                            .getNormalizedComponents(image.getRaster().getDataElements(column, row, null), null, 0);
                    float brightness = 1 - cmyk[3];
                    return new Color((1 - cmyk[0]) * brightness, (1 - cmyk[1]) * brightness, (1 - cmyk[2]) * brightness)
                            .getRGB();
                })
                .toArray();
    }

    /** Whether there is one colour band, or three identical ones. */
    private static boolean isGray(BufferedImage image) {
        if (image.getColorModel().getNumColorComponents() == 1) {
            return true;
        }
        Raster raster = image.getRaster();
        int[] pixel = new int[raster.getNumBands()];
        for (int row = 0; row < raster.getHeight(); row++) {
            for (int column = 0; column < raster.getWidth(); column++) {
                raster.getPixel(column, row, pixel);
                if (pixel[0] != pixel[1] || pixel[0] != pixel[2]) {
                    return false;
                }
            }
        }
        return true;
    }

    private static Matrix readChannel(InputFile file, BufferedImage image, int band) throws IOException {
        Raster raster = image.getRaster();
        int width = raster.getWidth();
        int bits = image.getColorModel().getComponentSize(band);
        if (bits > Short.SIZE) {
            throw file.createError(
                    ErrorCode.UNSUPPORTED,
                    "its samples have " + bits + " bits; use PNG or JPEG, or .npy for such data");
        }
        double maxSample = (1 << bits) - 1;
        return ElementIo.fill(file.allocate(DType.F64, raster.getHeight(), width), elements -> {
            int[] samples = new int[width];
            long elementIndex = 0;
            for (int row = 0; row < raster.getHeight(); row++) {
                for (int sample : raster.getSamples(0, row, width, 1, band, samples)) {
                    DType.F64.write(elements, elementIndex++, Double.doubleToRawLongBits(sample / maxSample));
                }
            }
        });
    }
}
