package dev.quadrille.shell;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/**
 * A class file in one of the JVM's own jars. {@code JarFile} shares the class loader's index of the jar, whereas javac's
 * file manager builds another and reads the attributes of every entry.
 */
final class JarClassFile extends SimpleJavaFileObject {
    private static final URI CLASS_FILE_URI = URI.create("jar-entry:/");

    private final JarFile jar;
    private final JarEntry entry;

    private JarClassFile(JarFile jar, JarEntry entry) {
        super(CLASS_FILE_URI, Kind.CLASS);
        this.jar = jar;
        this.entry = entry;
    }

    /** Returns the class files of each package. The jar stays open, as it does for the class loader. */
    static Map<String, List<JavaFileObject>> listByPackage(Path path) throws IOException {
        var jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version());
        Map<String, List<JavaFileObject>> files = new HashMap<>();
        jar.versionedStream().forEach(entry -> {
            String name = entry.getName();
            if (name.endsWith(Kind.CLASS.extension)) {
                files.computeIfAbsent(name.substring(0, Math.max(name.lastIndexOf('/'), 0)), _ -> new ArrayList<>())
                        .add(new JarClassFile(jar, entry));
            }
        });
        Map<String, List<JavaFileObject>> byPackage = new HashMap<>();
        files.forEach((directory, classes) -> byPackage.put(directory.replace('/', '.'), List.copyOf(classes)));
        return byPackage;
    }

    String getBinaryName() {
        String name = entry.getName();
        return name.substring(0, name.length() - Kind.CLASS.extension.length()).replace('/', '.');
    }

    @Override
    public String getName() {
        return jar.getName() + "(" + entry.getName() + ")";
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind requestedKind) {
        return requestedKind == Kind.CLASS && ("/" + entry.getName()).endsWith("/" + simpleName + Kind.CLASS.extension);
    }

    @Override
    public InputStream openInputStream() throws IOException {
        return jar.getInputStream(entry);
    }
}
