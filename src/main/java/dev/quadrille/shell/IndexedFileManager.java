package dev.quadrille.shell;

import dev.quadrille.shell.ClassPathIndex.ClassPathEntry;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/**
 * Makes javac open only the jars that have a package that it looks for, and list each package once for all of JShell's
 * compiler instances. The standard file manager opens and indexes every jar before the first snippet.
 */
final class IndexedFileManager extends ForwardingJavaFileManager<StandardJavaFileManager>
        implements StandardJavaFileManager {
    private static final String BASE_CLASS_PATH = System.getProperty("java.class.path");
    private static final long INDEXING_START_NANOS = System.nanoTime() + TimeUnit.SECONDS.toNanos(3);
    private static final Set<String> CLASS_PATH_OPTIONS = Set.of("--class-path", "-classpath", "-cp");

    private static final Map<Path, Map<String, List<JavaFileObject>>> OWN_CLASSES_BY_JAR = new HashMap<>();

    /** A location of the standard file manager that holds one entry of the class path. */
    private static final class EntryLocation implements Location {
        private final ClassPathEntry entry;

        /** Whether this jar is on the class path of the JVM, and so does not change. */
        private final boolean isOwnJar;

        EntryLocation(ClassPathEntry entry, boolean isOwnJar) {
            this.entry = entry;
            this.isOwnJar = isOwnJar;
        }

        @Override
        public String getName() {
            return "CLASS_PATH_ENTRY";
        }

        @Override
        public boolean isOutputLocation() {
            return false;
        }
    }

    private final boolean exposesPaths;
    private final Map<List<Object>, Iterable<JavaFileObject>> listings = new HashMap<>();
    private String classPath = "";
    private List<ClassPathEntry> ownEntries = List.of();
    private volatile List<EntryLocation> entryLocations = List.of();

    /** {@code exposesPaths} lets JShell index every class on a background thread, which only completion needs. */
    IndexedFileManager(StandardJavaFileManager standard, boolean exposesPaths) {
        super(standard);
        this.exposesPaths = exposesPaths;
        setClassPath(BASE_CLASS_PATH);
    }

    /** Quadrille's own classes stay on the class path, as they do for the class loader of snippets. */
    private void setClassPath(String requested) {
        String path =
                requested.startsWith(BASE_CLASS_PATH) ? requested : BASE_CLASS_PATH + File.pathSeparator + requested;
        if (path.equals(classPath)) {
            return;
        }
        classPath = path;
        List<ClassPathEntry> entries = ClassPathIndex.findEntries(path, this::expandClassPath);
        if (path.equals(BASE_CLASS_PATH)) {
            ownEntries = entries;
        }
        entryLocations = entries.stream()
                .map(entry -> new EntryLocation(entry, ownEntries.contains(entry)))
                .toList();
        try {
            fileManager.setLocationFromPaths(StandardLocation.CLASS_PATH, List.of());
            for (EntryLocation location : entryLocations) {
                fileManager.setLocationFromPaths(location, List.of(location.entry.path()));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Iterable<? extends Path> expandClassPath() {
        fileManager.handleOption("--class-path", List.of(classPath).iterator());
        return fileManager.getLocationAsPaths(StandardLocation.CLASS_PATH);
    }

    @Override
    public boolean handleOption(String option, Iterator<String> remaining) {
        if (!CLASS_PATH_OPTIONS.contains(option)) {
            return super.handleOption(option, remaining);
        }
        setClassPath(remaining.next());
        return true;
    }

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurses)
            throws IOException {
        if (location != StandardLocation.CLASS_PATH) {
            return location.getName().startsWith(StandardLocation.SYSTEM_MODULES.name())
                    ? listOnce(location, packageName, kinds, recurses)
                    : super.list(location, packageName, kinds, recurses);
        }
        List<JavaFileObject> files = new ArrayList<>();
        for (EntryLocation entryLocation : entryLocations) {
            if (!entryLocation.entry.isIndexed()) {
                super.list(entryLocation, packageName, kinds, recurses).forEach(files::add);
            } else if (!recurses && kinds.contains(JavaFileObject.Kind.CLASS) && entryLocation.isOwnJar) {
                files.addAll(listOwnClasses(entryLocation.entry, packageName));
            } else if (recurses || entryLocation.entry.hasPackage(packageName)) {
                listOnce(entryLocation, packageName, kinds, recurses).forEach(files::add);
            }
        }
        return files;
    }

    private static synchronized List<JavaFileObject> listOwnClasses(ClassPathEntry jar, String packageName)
            throws IOException {
        if (!jar.hasPackage(packageName)) {
            return List.of();
        }
        Map<String, List<JavaFileObject>> classes = OWN_CLASSES_BY_JAR.get(jar.path());
        if (classes == null) {
            classes = JarClassFile.listByPackage(jar.path());
            OWN_CLASSES_BY_JAR.put(jar.path(), classes);
        }
        return classes.getOrDefault(packageName, List.of());
    }

    private Iterable<JavaFileObject> listOnce(
            Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurses)
            throws IOException {
        List<Object> key = List.of(location, packageName, Set.copyOf(kinds), recurses);
        Iterable<JavaFileObject> files = listings.get(key);
        if (files == null) {
            files = super.list(location, packageName, kinds, recurses);
            listings.put(key, files);
        }
        return files;
    }

    /** javac uses this loader only to find plugins, since JShell disables annotation processing. */
    @Override
    public ClassLoader getClassLoader(Location location) {
        return PluginLoader.INSTANCE;
    }

    /** A listed file knows its own name, but the standard file manager needs a location that is not empty. */
    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        if (file instanceof JarClassFile classFile) {
            return classFile.getBinaryName();
        }
        return super.inferBinaryName(
                location == StandardLocation.CLASS_PATH ? entryLocations.getFirst() : location, file);
    }

    @Override
    public @Nullable Iterable<? extends Path> getLocationAsPaths(Location location) {
        if (!exposesPaths) {
            return null;
        }
        // Only JShell's indexing thread calls this. It takes a second of CPU time, which would delay the first snippet.
        LockSupport.parkNanos(INDEXING_START_NANOS - System.nanoTime());
        return location == StandardLocation.CLASS_PATH
                ? entryLocations.stream().map(each -> each.entry.path()).toList()
                : fileManager.getLocationAsPaths(location);
    }

    @Override
    public Iterable<? extends File> getLocation(Location location) {
        return fileManager.getLocation(location);
    }

    @Override
    public void setLocation(Location location, Iterable<? extends File> files) throws IOException {
        fileManager.setLocation(location, files);
    }

    @Override
    public Iterable<? extends JavaFileObject> getJavaFileObjectsFromFiles(Iterable<? extends File> files) {
        return fileManager.getJavaFileObjectsFromFiles(files);
    }

    @Override
    public Iterable<? extends JavaFileObject> getJavaFileObjects(File... files) {
        return fileManager.getJavaFileObjects(files);
    }

    @Override
    public Iterable<? extends JavaFileObject> getJavaFileObjectsFromStrings(Iterable<String> names) {
        return fileManager.getJavaFileObjectsFromStrings(names);
    }

    @Override
    public Iterable<? extends JavaFileObject> getJavaFileObjects(String... names) {
        return fileManager.getJavaFileObjects(names);
    }
}
