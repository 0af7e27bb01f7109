package dev.quadrille.io;

import static dev.quadrille.functions.FileFunctions.save;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.graph.ErrorCode.WRITE_FAILED;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

class AtomicFileTest extends FileFixture {
    @Test
    void failedWriteKeepsOldFileAndRemovesTemporaryFile() {
        Path file = write("x.csv", "old");
        assertFails(
                WRITE_FAILED,
                () -> AtomicFile.write("save", file, out -> {
                    out.write(new byte[1 << 20]);
                    throw new IOException("No space left on device");
                }),
                "x.csv",
                "No space left");
        assertThat(file).hasContent("old");
        assertThat(tempDirectory.toFile().list()).containsExactly("x.csv");
    }

    @Test
    void missingParentOrDirectoryTargetIsReported() {
        assertFails(
                WRITE_FAILED,
                () -> save(matrix("1"), tempDirectory.resolve("absent/x.npy")),
                "directory does not exist");
        assertFails(WRITE_FAILED, () -> save(matrix("1"), tempDirectory), "is a directory");
    }

    @Test
    void savePreservesSymbolicLinkAndPermissions() throws IOException {
        Path file = Files.setPosixFilePermissions(write("x.csv", "old"), PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(tempDirectory.resolve("link.csv"), file);
        save(matrix("1"), link);
        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("1.0");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
    }

    @Test
    void preallocationDoesNotChangeFileLength() {
        Path file = tempDirectory.resolve("x.bin");
        AtomicFile.writeChannel("save", file, 64 << 20, channel -> channel.write(ByteBuffer.wrap(new byte[] {7})));
        assertThat(file).hasBinaryContent(new byte[] {7});
    }
}
