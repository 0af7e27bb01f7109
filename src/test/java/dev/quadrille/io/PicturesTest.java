package dev.quadrille.io;

import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.kron;
import static dev.quadrille.functions.FileFunctions.load;
import static dev.quadrille.functions.FileFunctions.loadImage;
import static dev.quadrille.functions.FileFunctions.saveImage;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.functions.MatrixFunctions.ones;
import static dev.quadrille.functions.MatrixFunctions.zeros;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.ENDS_EARLY;
import static dev.quadrille.graph.ErrorCode.SHAPE_MISMATCH;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.io.image.Picture;
import dev.quadrille.matrix.Matrix;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.Raster;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PicturesTest extends FileFixture {
    @ParameterizedTest
    @ValueSource(ints = {255, 65535})
    void pngLevelsRoundTripExactly(int maxSample) {
        Matrix levels = matrix(new double[][] {{0, 1.0 / maxSample, 128.0 / maxSample}, {1, 77.0 / maxSample, 0}});
        Path file = tempDirectory.resolve("x.png");
        saveImage(levels, file);
        assertSameValues(loadImage(file).gray(), levels);
        assertSameValues(loadImage(file).blue(), levels);
        saveImage(levels, zeros(2, 3), levels.flip(0), file);
        saveImage(loadImage(file), file);
        assertSameValues(loadImage(file).red(), levels);
        assertSameValues(loadImage(file).green(), zeros(2, 3));
        assertSameValues(loadImage(file).blue(), levels.flip(0));
    }

    @ParameterizedTest
    @ValueSource(ints = {BufferedImage.TYPE_INT_RGB, BufferedImage.TYPE_4BYTE_ABGR, BufferedImage.TYPE_BYTE_INDEXED})
    void channelOrderIsIndependentOfPixelFormat(int format) throws IOException {
        BufferedImage image = new BufferedImage(1, 1, format);
        image.setRGB(0, 0, 0xffff3300);
        ImageIO.write(image, "png", tempDirectory.resolve("x.png").toFile());
        Picture picture = loadImage(tempDirectory.resolve("x.png"));
        assertThat(picture.channels().stream().map(Matrix::item)).containsExactly(1.0, 0.2, 0.0);
        assertThat(picture.gray().item()).isCloseTo(0.299 + 0.587 * 0.2, within(1e-15));
    }

    @Test
    void jpegRoundTripsWithinTolerance() {
        Path file = tempDirectory.resolve("x.JPG");
        saveImage(ones(16, 24).mul(0.3), file);
        assertThat(loadImage(file).gray().get(15, 23)).isCloseTo(0.3, within(0.01));
    }

    @ParameterizedTest
    @ValueSource(strings = {"x.png", "x.jpg"})
    void truncatedImageIsRejected(String name) throws IOException {
        saveImage(createRandomMatrix(DType.BOOL, 100, 100, new Random(6)), tempDirectory.resolve(name));
        byte[] intactBytes = Files.readAllBytes(tempDirectory.resolve(name));
        assertFails(ENDS_EARLY, () -> loadImage(write(name, Arrays.copyOf(intactBytes, intactBytes.length / 2))), name);
    }

    @Test
    void invalidImageInputIsRejected() {
        Path file = tempDirectory.resolve("x.png");
        assertFails(BAD_ARGUMENT, () -> saveImage(matrix("0 nan"), file), "column 1", "NaN");
        assertFails(BAD_ARGUMENT, () -> saveImage(matrix(new int[][] {{200}}), file), "div(255)");
        assertFails(BAD_ARGUMENT, () -> saveImage(matrix("1"), tempDirectory.resolve("x.tga")), ".png");
        assertFails(SHAPE_MISMATCH, () -> saveImage(ones(1, 1), ones(1, 2), ones(1, 1), file), "1 x 2");
        assertFails(BAD_FORMAT, () -> loadImage(write("x.png", "text")), "PNG or JPEG");
        assertFails(BAD_FORMAT, () -> load(file), "loadImage");
    }

    /** Each case is an Exif code and the expected corners of an image whose stored corners are 0 1; 2 3. */
    @ParameterizedTest
    @CsvSource({
        "1, 0 1; 2 3",
        "2, 1 0; 3 2",
        "3, 3 2; 1 0",
        "4, 2 3; 0 1",
        "5, 0 2; 1 3",
        "6, 2 0; 3 1",
        "7, 3 1; 2 0",
        "8, 1 3; 0 2",
        "99, 0 1; 2 3"
    })
    void exifOrientationIsApplied(short code, String corners) throws IOException {
        Path file = tempDirectory.resolve("x.jpg");
        saveImage(kron(matrix("0 1; 2 3").div(3), ones(8, 8)), file);
        byte[] plain = Files.readAllBytes(file);

        for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
            ByteBuffer tagged = ByteBuffer.allocate(plain.length + 48);
            tagged.putInt(0xffd8ffe1).putShort((short) 46).put("Exif\0\0".getBytes(US_ASCII));
            tagged.put((order == ByteOrder.BIG_ENDIAN ? "MM" : "II").getBytes(US_ASCII))
                    .order(order);
            tagged.putShort((short) 42).putInt(8).putShort((short) 2).put(new byte[12]);
            tagged.putShort((short) 0x112)
                    .putShort((short) 3)
                    .putInt(1)
                    .putShort(code)
                    .put(new byte[6]);
            Matrix gray = loadImage(write(
                            "x.jpg", tagged.put(plain, 2, plain.length - 2).array()))
                    .gray();

            assertValues(gray.slice("::15, ::15").mul(3).round(), corners);
        }
    }

    @Test
    void clippingAndTransparencyAreReported() throws IOException {
        Path file = tempDirectory.resolve("x.png");
        saveImage(matrix("-0.001 1.001"), file);
        assertValues(loadImage(file).gray(), "0 1");
        assertThat(notices).isEmpty();

        saveImage(matrix("0 128 255"), file);
        ImageIO.write(new BufferedImage(2, 2, BufferedImage.TYPE_INT_ARGB), "png", file.toFile());
        loadImage(file);

        assertThat(notices)
                .satisfiesExactly(
                        clipped -> assertThat(clipped).contains("clipped", "div(255)"),
                        hidden -> assertThat(hidden).contains("x.png", "transparency"));
    }

    @Test
    void pngWithCorruptedPaletteIsRejected() throws IOException {
        Path file = tempDirectory.resolve("x.png");
        ImageIO.write(new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_INDEXED), "png", file.toFile());
        byte[] bytes = Files.readAllBytes(file);
        bytes[new String(bytes, US_ASCII).indexOf("PLTE") + 4] ^= 1;

        assertFails(BAD_FORMAT, () -> loadImage(write("x.png", bytes)), "checksum");
    }

    @Test
    void cmykWithoutProfileIsNotBrightened() throws IOException {
        Path file = tempDirectory.resolve("x.jpg");
        WritableRaster cmykRaster = Raster.createInterleavedRaster(DataBuffer.TYPE_BYTE, 1, 1, 4, null);
        // JPEG stores CMYK inverted, so this is cyan 0, magenta 0.5, yellow 1 and black 0.
        cmykRaster.setPixel(0, 0, new int[] {255, 128, 0, 255});
        ImageWriter writer = ImageIO.getImageWritersBySuffix("jpg").next();
        try (ImageOutputStream out = ImageIO.createImageOutputStream(file.toFile())) {
            writer.setOutput(out);
            writer.write(new IIOImage(cmykRaster, null, null));
        }

        assertThat(hstack(loadImage(file).channels()).toVector())
                .containsExactly(new double[] {1, 0.5, 0}, within(0.02));
    }
}
