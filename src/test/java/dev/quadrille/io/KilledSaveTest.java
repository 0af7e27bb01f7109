package dev.quadrille.io;

import static dev.quadrille.Workbench.load;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.save;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.testing.TestCommand;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KilledSaveTest {
    private static final long KILL_THRESHOLD_BYTES = 100_000;

    @Test
    void killedSaveKeepsOldFileAndNextSaveSucceeds(@TempDir Path directory) throws IOException, InterruptedException {
        Path dataDirectory = Files.createDirectory(directory.resolve("data"));
        Path file = dataDirectory.resolve("x.csv.gz");
        save(matrix("1 2; 3 4"), file);

        Process saver = TestCommand.java(directory, Saver.class.getName(), file).start();
        while (saver.isAlive() && getTotalFileSize(dataDirectory) < KILL_THRESHOLD_BYTES) {
            Thread.sleep(2);
        }
        assertThat(saver.isAlive()).isTrue();
        saver.destroyForcibly().waitFor();

        assertElements(load(file), "1 2; 3 4");
        save(matrix("5 6"), file);
        assertElements(load(file), "5 6");
    }

    private static long getTotalFileSize(Path directory) {
        return Stream.of(directory.toFile().listFiles()).mapToLong(File::length).sum();
    }

    static final class Saver {
        private Saver() {}

        static void main(String[] arguments) {
            save(rand(100_000, 200), arguments[0]);
        }
    }
}
