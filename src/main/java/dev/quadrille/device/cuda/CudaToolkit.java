package dev.quadrille.device.cuda;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the CUDA toolkit's libraries where the toolkit, conda and pip install them. */
final class CudaToolkit {
    static final int OLDEST_VERSION = 12;
    static final int NEWEST_VERSION = 13;

    private static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    /** @param directory null for a library on the loader's path */
    record Library(SymbolLookup symbols, @Nullable Path directory) {}

    private CudaToolkit() {}

    /** Loads the library that is installed with the GPU driver. */
    static Optional<SymbolLookup> loadDriver() {
        return open(WINDOWS ? "nvcuda.dll" : "libcuda.so.1");
    }

    /** Loads every NVRTC up to the major version {@code newestVersion}. A driver cannot run code from a later one. */
    static Stream<Library> loadCompilers(int newestVersion) {
        return find(
                newestVersion,
                null,
                (WINDOWS ? "nvrtc64_%s0_0.dll" : "libnvrtc.so.%s")::formatted,
                "{lib,}nvrtc-builtins{.so.,64_}*");
    }

    static Optional<SymbolLookup> loadBlas(int newestVersion, @Nullable Path preferredDirectory) {
        return find(
                        newestVersion,
                        preferredDirectory,
                        (WINDOWS ? "cublas64_%s.dll" : "libcublas.so.%s")::formatted,
                        "{lib,}cublasLt{.so.,64_}*")
                .findFirst()
                .map(Library::symbols);
    }

    static Optional<SymbolLookup> loadSolver(int newestVersion, @Nullable Path preferredDirectory) {
        return loadMathLibrary("cusolver", "nvJitLink,cusparse", newestVersion, preferredDirectory);
    }

    static Optional<SymbolLookup> loadFft(int newestVersion, @Nullable Path preferredDirectory) {
        return loadMathLibrary("cufft", "nvJitLink", newestVersion, preferredDirectory);
    }

    /** Loads a library whose major version is one less than the toolkit's, after the comma-separated {@code dependencies}. */
    private static Optional<SymbolLookup> loadMathLibrary(
            String name, String dependencies, int newestVersion, @Nullable Path preferredDirectory) {
        String pattern = WINDOWS ? "%s64_%s.dll" : "lib%s.so.%s";
        return find(
                        newestVersion,
                        preferredDirectory,
                        version -> pattern.formatted(name, version - 1),
                        "{lib,}{" + dependencies + "}{.so.,_,64_}*")
                .findFirst()
                .map(Library::symbols);
    }

    /**
     * For each major version from the newest down, searches {@code preferredDirectory}, the loader's path, then the
     * other directories.
     */
    private static Stream<Library> find(
            int newestVersion, @Nullable Path preferredDirectory, IntFunction<String> fileName, String dependencyGlob) {
        List<Path> directories = listSearchDirectories(System.getenv());
        return IntStream.iterate(
                        Math.min(newestVersion, NEWEST_VERSION),
                        version -> version >= OLDEST_VERSION,
                        version -> version - 1)
                .mapToObj(fileName)
                .flatMap(name -> Stream.of(
                        Stream.ofNullable(preferredDirectory).map(directory -> directory.resolve(name)),
                        Stream.of(Path.of(name)),
                        directories.stream().map(directory -> directory.resolve(name))))
                .flatMap(Function.identity())
                .flatMap(file -> openWithDependencies(file, dependencyGlob).stream());
    }

    // A library refers to its dependencies by file name, which fails outside the loader's path unless they are already
    // loaded.
    private static Optional<Library> openWithDependencies(Path file, String dependencyGlob) {
        Path directory = file.getParent();
        if (directory != null) {
            if (!Files.exists(file)) {
                return Optional.empty();
            }
            listChildren(directory, dependencyGlob).forEach(dependency -> open(dependency.toString()));
        }
        return open(file.toString()).map(symbols -> new Library(symbols, directory));
    }

    /** The directories to search after the loader's path, given the variables in {@code environment}. */
    static List<Path> listSearchDirectories(Map<String, String> environment) {
        List<Path> roots = new ArrayList<>();
        Stream.of("CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV")
                .map(environment::get)
                .filter(Objects::nonNull)
                .forEach(root -> roots.add(Path.of(root)));
        roots.addAll(listChildren(Path.of("/usr/local"), "cuda*"));
        roots.add(Path.of("/opt/cuda"));
        Pattern.compile(File.pathSeparator)
                .splitAsStream(environment.getOrDefault("PATH", ""))
                .filter(directory -> directory.endsWith(File.separator + "bin"))
                .forEach(directory -> roots.add(Path.of(directory).resolveSibling("")));
        roots.add(Path.of(System.getProperty("user.home"), ".local"));
        // A relative directory would load code from the working directory.
        return roots.stream()
                .filter(Path::isAbsolute)
                .flatMap(root -> Stream.concat(Stream.of(root), listWheelDirectories(root)))
                .flatMap(root -> Stream.of("lib64", "lib", "bin", "bin/x64", "bin/x86_64", "Library/bin")
                        .map(root::resolve))
                .filter(Files::isDirectory)
                .distinct()
                .toList();
    }

    private static Stream<Path> listWheelDirectories(Path prefix) {
        return Stream.concat(listChildren(prefix.resolve("lib"), "python3*").stream(), Stream.of(prefix.resolve("Lib")))
                .flatMap(python -> listChildren(python, "{site,dist}-packages").stream())
                .flatMap(packages ->
                        listChildren(packages.resolve("nvidia"), "{cu1*,cuda_nvrtc,cublas,cusolver,cufft}").stream());
    }

    private static List<Path> listChildren(Path directory, String glob) {
        List<Path> found = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, glob)) {
            entries.forEach(found::add);
        } catch (IOException absent) {
            return List.of();
        }
        return found.stream().sorted().toList();
    }

    private static Optional<SymbolLookup> open(String name) {
        try {
            return Optional.of(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException absent) {
            return Optional.empty();
        }
    }
}
