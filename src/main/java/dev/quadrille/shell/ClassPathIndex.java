package dev.quadrille.shell;

import dev.quadrille.device.BinaryCache;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.zip.ZipFile;

/** Finds the packages of each entry of a class path, and caches them on disk, since reading all jars takes half a second. */
final class ClassPathIndex {
    private static final BinaryCache CACHE = BinaryCache.ofUser("class-path");
    private static final String ANY_PACKAGE = "*";
    private static final String VERSIONED_PREFIX = "META-INF/versions/";

    /**
     * A jar or a directory.
     *
     * @param version changes when a jar does
     * @param packages the package names, each between spaces
     */
    record ClassPathEntry(Path path, String version, String packages) {
        boolean hasPackage(String packageName) {
            return packages.contains(" " + packageName + " ");
        }

        /** A directory is not indexed, since its contents can change. */
        boolean isIndexed() {
            return !packages.equals(ANY_PACKAGE);
        }
    }

    private ClassPathIndex() {}

    /** {@code pathExpander} returns the entries of {@code classPath}, and those that their manifests add. */
    static List<ClassPathEntry> findEntries(String classPath, Supplier<Iterable<? extends Path>> pathExpander) {
        var key = new StringBuilder();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            File file = new File(entry).getAbsoluteFile();
            key.append(file).append(getVersion(file)).append('\0');
        }
        List<ClassPathEntry> entries =
                CACHE.find(key.toString()).map(ClassPathIndex::decode).orElse(List.of());
        if (!entries.isEmpty()
                && entries.stream().allMatch(entry -> entry.version.equals(getVersion(entry.path.toFile())))) {
            return entries;
        }
        entries = new ArrayList<>();
        for (Path path : pathExpander.get()) {
            entries.add(new ClassPathEntry(path.toAbsolutePath(), getVersion(path.toFile()), listPackages(path)));
        }
        CACHE.store(key.toString(), encode(entries));
        return entries;
    }

    private static String getVersion(File file) {
        return file.isDirectory() ? "" : file.length() + "@" + file.lastModified();
    }

    private static String listPackages(Path jar) {
        try (var archive = new ZipFile(jar.toFile())) {
            Set<String> packages = new TreeSet<>();
            archive.stream().forEach(entry -> {
                String name = entry.getName();
                int start = name.startsWith(VERSIONED_PREFIX) ? name.indexOf('/', VERSIONED_PREFIX.length()) + 1 : 0;
                if (name.endsWith(".class") || name.endsWith(".java")) {
                    packages.add(name.substring(start, Math.max(name.lastIndexOf('/'), start)));
                }
            });
            return packages.stream().collect(Collectors.joining(" ", " ", " ")).replace('/', '.');
        } catch (IOException notAJar) {
            // javac reads a directory, and reports a damaged jar.
            return ANY_PACKAGE;
        }
    }

    private static byte[] encode(List<ClassPathEntry> entries) {
        return entries.stream()
                .map(entry -> entry.path + "\0" + entry.version + "\0" + entry.packages)
                .collect(Collectors.joining("\0"))
                .getBytes(StandardCharsets.UTF_8);
    }

    private static List<ClassPathEntry> decode(byte[] bytes) {
        String[] fields = new String(bytes, StandardCharsets.UTF_8).split("\0", -1);
        List<ClassPathEntry> entries = new ArrayList<>();
        for (int i = 0; i + 2 < fields.length; i += 3) {
            entries.add(new ClassPathEntry(Path.of(fields[i]), fields[i + 1], fields[i + 2]));
        }
        return entries;
    }
}
