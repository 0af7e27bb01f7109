package dev.quadrille.io.image;

import dev.quadrille.io.format.InputFile;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/**
 * Verifies the chunk checksums of a PNG file. ImageIO ignores them, and would return wrong pixels for a damaged file.
 */
final class PngChecksums {
    private static final long SIGNATURE = 0x89504e470d0a1a0aL;
    private static final int LAST_CHUNK = 0x49454e44;
    private static final int ANIMATION_CHUNK = 0x6163544c;

    /** Set in the type of a chunk that the pixels do not depend on. */
    private static final int ANCILLARY = 0x20000000;

    private PngChecksums() {}

    /** Does nothing for other formats. A chunk is a length, a type, data, and the CRC of the type and the data. */
    static void verify(InputFile file) throws IOException {
        CRC32 checksum = new CRC32();
        try (var in = new DataInputStream(
                new CheckedInputStream(new BufferedInputStream(Files.newInputStream(file.path())), checksum))) {
            if (in.readLong() != SIGNATURE) {
                return;
            }
            for (int type = 0; type != LAST_CHUNK; ) {
                long length = Integer.toUnsignedLong(in.readInt());
                checksum.reset();
                type = in.readInt();
                if (type == ANIMATION_CHUNK) {
                    file.printNotice("read only the first frame of its animation");
                }
                in.skipNBytes(length);
                int actualChecksum = (int) checksum.getValue();
                if (actualChecksum != in.readInt() && (type & ANCILLARY) == 0) {
                    throw file.createFormatError(
                            "its checksum is wrong, so the picture is damaged; copy or write it again");
                }
            }
        }
    }
}
