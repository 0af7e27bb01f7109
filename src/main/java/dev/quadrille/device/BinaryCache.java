package dev.quadrille.device;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/**
 * A disk cache of compiled kernels or tuning results. A file's name is the digest of its key, so an entry is never
 * stale, and the file starts with the digest of its contents, so a corrupt entry is a miss. An unusable directory
 * causes only misses.
 */
public final class BinaryCache {
    /** At tens of kilobytes per entry, this limits the cache to a few hundred megabytes. */
    static final int MAX_ENTRIES = 8192;

    private static final int DIGEST_BYTES = 3 * Integer.BYTES;

    private final Path directory;
    private final int capacity;
    private int remainingCapacity;

    BinaryCache(Path directory, int capacity) {
        this.directory = directory;
        this.capacity = capacity;
    }

    public static BinaryCache inDirectory(Path directory) {
        return new BinaryCache(directory, MAX_ENTRIES);
    }

    /** A cache in the subdirectory {@code name} of the user's cache directory. */
    public static BinaryCache ofUser(String name) {
        return inDirectory(getUserDirectory(name));
    }

    /** The subdirectory {@code name} of Quadrille's per-user cache directory. It may not exist. */
    public static Path getUserDirectory(String name) {
        String system = System.getProperty("os.name");
        String configured = System.getenv(system.startsWith("Windows") ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
        Path root = configured != null && Path.of(configured).isAbsolute()
                ? Path.of(configured)
                : Path.of(System.getProperty("user.home"), system.startsWith("Mac") ? "Library/Caches" : ".cache");
        return root.resolve("quadrille").resolve(name);
    }

    /** The digest of {@code text} in hexadecimal. */
    public static String computeDigest(String text) {
        return HexFormat.of().formatHex(digest(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** Returns the binary for {@code key}, which must identify the source, options, device and compiler. */
    public Optional<byte[]> find(String key) {
        try {
            byte[] entry = Files.readAllBytes(getEntryPath(key));
            byte[] binary = Arrays.copyOfRange(entry, Math.min(DIGEST_BYTES, entry.length), entry.length);
            return Arrays.equals(Arrays.copyOf(entry, DIGEST_BYTES), digest(binary))
                    ? Optional.of(binary)
                    : Optional.empty();
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    /** Stores {@code binary} under {@code key}, atomically with respect to other processes. */
    public synchronized void store(String key, byte[] binary) {
        try {
            Files.createDirectories(directory);
            if (--remainingCapacity < 0) {
                remainingCapacity = evictOldest();
            }
            Path temporaryFile =
                    directory.resolve("partial" + ThreadLocalRandom.current().nextLong());
            Files.write(
                    temporaryFile,
                    ByteBuffer.allocate(DIGEST_BYTES + binary.length)
                            .put(digest(binary))
                            .put(binary)
                            .array(),
                    StandardOpenOption.CREATE_NEW);
            Files.move(temporaryFile, getEntryPath(key), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | UncheckedIOException unusable) {
            // The kernel will be compiled again next time.
            remainingCapacity = 0;
        }
    }

    /**
     * Deletes the older half of the entries if the directory is full. Returns the remaining capacity after one more
     * entry.
     */
    private int evictOldest() throws IOException {
        String[] names = directory.toFile().list();
        if (names != null && names.length < capacity) {
            return capacity - names.length - 1;
        }
        Map<Path, Long> modificationTimes;
        try (Stream<Path> entries = Files.list(directory)) {
            modificationTimes = entries.collect(
                    Collectors.toMap(entry -> entry, entry -> entry.toFile().lastModified()));
        }
        int retainedCount = modificationTimes.size() < capacity ? modificationTimes.size() : capacity / 2;
        for (Map.Entry<Path, Long> entry : modificationTimes.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .limit(modificationTimes.size() - retainedCount)
                .toList()) {
            Files.deleteIfExists(entry.getKey());
        }
        return capacity - retainedCount - 1;
    }

    private Path getEntryPath(String key) {
        return directory.resolve(computeDigest(key));
    }

    /**
     * The length and two independent CRCs, which collide by chance once in 2^64 pairs. A cryptographic hash runs in the
     * interpreter at first, and takes longer than compiling a kernel.
     */
    private static byte[] digest(byte[] bytes) {
        // The length is inverted so that zeros are not a valid entry.
        ByteBuffer digest = ByteBuffer.allocate(DIGEST_BYTES).putInt(~bytes.length);
        for (Checksum checksum : List.of(new CRC32(), new CRC32C())) {
            checksum.update(bytes);
            digest.putInt((int) checksum.getValue());
        }
        return digest.array();
    }
}
