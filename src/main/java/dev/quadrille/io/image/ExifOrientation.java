package dev.quadrille.io.image;

import com.drew.imaging.jpeg.JpegProcessingException;
import com.drew.imaging.jpeg.JpegSegmentReader;
import com.drew.imaging.jpeg.JpegSegmentType;
import com.drew.metadata.Metadata;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.exif.ExifReader;
import dev.quadrille.matrix.Matrix;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The orientation tag of a JPEG file's Exif segment, which ImageIO ignores.
 *
 * @param code 1 to 4 for flips, and 5 to 8 for a transpose and flips
 */
record ExifOrientation(int code) {
    private static final ExifOrientation IDENTITY = new ExifOrientation(1);

    /** Returns the identity for other formats, and if the tag is missing or damaged. */
    static ExifOrientation of(Path file) throws IOException {
        Metadata metadata = new Metadata();
        try {
            Iterable<byte[]> segments = JpegSegmentReader.readSegments(file.toFile(), List.of(JpegSegmentType.APP1))
                    .getSegments(JpegSegmentType.APP1);
            new ExifReader().readJpegSegments(segments, metadata, JpegSegmentType.APP1);
        } catch (JpegProcessingException | EOFException notJpeg) {
            return IDENTITY;
        }
        ExifIFD0Directory directory = metadata.getFirstDirectoryOfType(ExifIFD0Directory.class);
        Integer code = directory == null ? null : directory.getInteger(ExifIFD0Directory.TAG_ORIENTATION);
        return code == null ? IDENTITY : new ExifOrientation(code);
    }

    /** Flips and transposes {@code pixels} to their display orientation. */
    Matrix apply(Matrix pixels) {
        return switch (code) {
            case 2 -> pixels.flip(1);
            case 3 -> pixels.flip(0).flip(1);
            case 4 -> pixels.flip(0);
            case 5 -> pixels.t();
            case 6 -> pixels.t().flip(1);
            case 7 -> pixels.t().flip(0).flip(1);
            case 8 -> pixels.t().flip(0);
            default -> pixels;
        };
    }
}
