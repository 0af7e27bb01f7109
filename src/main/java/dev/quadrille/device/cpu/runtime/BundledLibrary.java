package dev.quadrille.device.cpu.runtime;

import dev.quadrille.device.BinaryCache;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A shared library from an {@code org.bytedeco} platform jar, extracted once into the user's cache directory.
 *
 * @param name the library's name in error messages
 * @param artifact the Maven artifact that holds it
 * @param dependencies files that are loaded first and in this order, where the platform's jar has them
 * @param candidates the library's file name on each platform
 */
public record BundledLibrary(
        String name, ErrorCode errorCode, String artifact, List<String> dependencies, List<String> candidates) {
    /** The Maven classifier of this platform, such as {@code linux-x86_64}. */
    public static final String PLATFORM = getPlatform();

    /** Loads the library. A failure names its cause, and a later call tries again. */
    public SymbolLookup load() {
        Path archiveDirectory = findArchiveDirectory();
        for (String file : candidates) {
            if (archiveDirectory != null && Files.exists(archiveDirectory.resolve(file))) {
                return open(archiveDirectory, List.of(file));
            }
        }
        String mainFile = candidates.stream()
                .filter(file -> findResource(file) != null)
                .findFirst()
                .orElseThrow(() -> createError(
                        "the class path has no org.bytedeco:" + artifact + " jar with classifier " + PLATFORM, null));
        List<String> files = new ArrayList<>(dependencies);
        files.removeIf(file -> findResource(file) == null);
        files.add(mainFile);
        Path directory = BinaryCache.getUserDirectory("native");
        try {
            URL resource = getResource(mainFile);
            // The size distinguishes versions without reading the file.
            directory = directory.resolve(
                    artifact + "-" + PLATFORM + "-" + resource.openConnection().getContentLengthLong());
            if (Files.exists(directory.resolve(mainFile)) || isWritable(directory)) {
                return open(extract(directory, files), files);
            }
            directory = Files.createTempDirectory("quadrille-" + artifact);
            try {
                return open(extract(directory, files), files);
            } finally {
                // A loaded library no longer needs its file, except on Windows, where deletion fails.
                for (String file : files) {
                    directory.resolve(file).toFile().delete();
                }
                directory.toFile().delete();
            }
        } catch (IOException failure) {
            throw createError(
                    "extracting it to " + directory + " failed (" + failure.getMessage()
                            + "); free disk space there, or set XDG_CACHE_HOME",
                    failure);
        }
    }

    /**
     * Returns the directory in which a distribution archive holds the extracted library. It is not on the class path,
     * because a directory there disables the AOT cache.
     */
    private @Nullable Path findArchiveDirectory() {
        CodeSource source = BundledLibrary.class.getProtectionDomain().getCodeSource();
        URL jar = source == null ? null : source.getLocation();
        return jar == null || !jar.getProtocol().equals("file")
                ? null
                : new File(URLDecoder.decode(jar.getPath().replace("+", "%2B"), StandardCharsets.UTF_8))
                        .toPath()
                        .resolveSibling("lib/native/" + getResourceDirectory());
    }

    private String getResourceDirectory() {
        return "org/bytedeco/" + artifact + "/" + PLATFORM + "/";
    }

    private static boolean isWritable(Path directory) {
        File file = directory.toFile();
        file.mkdirs();
        return directory.isAbsolute() && file.isDirectory() && file.canWrite();
    }

    /** Each file is renamed atomically when complete, so a concurrent or interrupted run never sees a partial file. */
    private Path extract(Path directory, List<String> files) throws IOException {
        for (String file : files) {
            Path target = directory.resolve(file);
            URL resource = getResource(file);
            if (target.toFile().length() != resource.openConnection().getContentLengthLong()) {
                Path partial = Files.createTempFile(directory, file, ".partial");
                try (InputStream input = resource.openStream()) {
                    Files.copy(input, partial, StandardCopyOption.REPLACE_EXISTING);
                    Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(partial);
                }
            }
        }
        return directory;
    }

    @SuppressWarnings("restricted")
    private SymbolLookup open(Path directory, List<String> files) {
        SymbolLookup lookup = null;
        for (String file : files) {
            Path path = directory.resolve(file);
            try {
                lookup = SymbolLookup.libraryLookup(path, Arena.global());
            } catch (IllegalArgumentException failure) {
                String requirement = PLATFORM.startsWith("linux")
                        ? "; it requires glibc 2.34 or newer (not musl), libstdc++ 12 or newer, zlib, and a file system"
                                + " that is not mounted noexec"
                        : "";
                throw createError(
                        "the system's loader reported \"" + getLoaderError(path) + "\"" + requirement, failure);
            }
        }
        return Objects.requireNonNull(lookup);
    }

    /** {@link SymbolLookup#libraryLookup} discards the loader's message, which {@link System#load} reports. */
    @SuppressWarnings("restricted")
    private static String getLoaderError(Path path) {
        try {
            System.load(path.toString());
            return "cannot open " + path;
        } catch (UnsatisfiedLinkError failure) {
            return String.valueOf(failure.getMessage());
        }
    }

    private @Nullable URL findResource(String file) {
        return BundledLibrary.class.getResource("/" + getResourceDirectory() + file);
    }

    private URL getResource(String file) {
        return Objects.requireNonNull(findResource(file));
    }

    private QuadrilleException createError(String cause, @Nullable Throwable failure) {
        return new QuadrilleException(errorCode, name, "cannot be loaded: " + cause, failure);
    }

    private static String getPlatform() {
        String system = System.getProperty("os.name");
        String architecture = System.getProperty("os.arch");
        return (system.startsWith("Mac") ? "macosx" : system.startsWith("Windows") ? "windows" : "linux") + "-"
                + architecture.replace("amd64", "x86_64").replace("aarch64", "arm64");
    }
}
