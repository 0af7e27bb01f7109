package dev.quadrille.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BinaryCacheTest {
    private static final byte[] BINARY = "machine code".getBytes(StandardCharsets.UTF_8);

    @TempDir
    Path directory;

    @Test
    void entryIsFoundOnlyByItsKey() {
        BinaryCache.inDirectory(directory).store("source", BINARY);
        assertThat(BinaryCache.inDirectory(directory).find("source")).contains(BINARY);
        assertThat(BinaryCache.inDirectory(directory).find("source from a newer generator"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 32, 40, 60})
    void entryWithWrongLengthIsRebuilt(int length) throws IOException {
        BinaryCache cache = BinaryCache.inDirectory(directory);
        cache.store("source", BINARY);
        Path entry = listEntries().getFirst();
        Files.write(entry, Arrays.copyOf(Files.readAllBytes(entry), length));
        assertThat(cache.find("source")).isEmpty();
        cache.store("source", BINARY);
        assertThat(cache.find("source")).contains(BINARY);
    }

    @Test
    void concurrentWritersNeverExposePartialEntry() throws IOException {
        byte[] large = new byte[1 << 18];
        IntStream.range(0, 64).parallel().forEach(writer -> {
            BinaryCache cache = BinaryCache.inDirectory(directory);
            cache.store("source", large);
            assertThat(cache.find("source").map(found -> found.length)).contains(large.length);
        });
        assertThat(listEntries()).hasSize(1);
    }

    @Test
    void entryCountIsBounded() throws IOException {
        BinaryCache cache = new BinaryCache(directory, 8);
        IntStream.range(0, 50).forEach(index -> cache.store("source " + index, BINARY));
        assertThat(listEntries()).hasSizeBetween(4, 8);
        assertThat(cache.find("source 49")).contains(BINARY);
    }

    @Test
    void unusableDirectoryDoesNotThrow() throws IOException {
        BinaryCache cache = BinaryCache.inDirectory(
                Files.createFile(directory.resolve("file")).resolve("kernels"));
        cache.store("source", BINARY);
        assertThat(cache.find("source")).isEmpty();
    }

    private List<Path> listEntries() throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }
}
