package dev.quadrille.cluster.launch;

import dev.quadrille.device.cpu.runtime.BundledLibrary;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.spark.SparkContext;

/** Sends the executors Quadrille's jar, its native libraries and the libraries of its file readers. */
public final class ExecutorJars {
    /** A resource of each jar that executors need. Those that the driver lacks are skipped. */
    private static final List<String> MARKER_RESOURCES = List.of(
            "dev/quadrille/Workbench.class",
            "org/bytedeco/llvm/" + BundledLibrary.PLATFORM + "/",
            "org/bytedeco/openblas/" + BundledLibrary.PLATFORM + "/",
            "de/siegmar/fastcsv/reader/CsvReader.class",
            "ch/randelshofer/fastdoubleparser/JavaDoubleParser.class",
            "dev/hardwood/InputFile.class",
            "tech/tablesaw/api/Table.class");

    private ExecutorJars() {}

    public static void addTo(SparkContext context) {
        if (context.isLocal()) {
            return;
        }
        String addedJars = context.listJars().mkString("", "\n", "\n");
        try {
            for (Path entry : listClassPathEntries()) {
                // spark-submit has added the application's jar and those of --jars.
                if (!addedJars.contains("/" + entry.getFileName() + "\n")) {
                    context.addJar((Files.isDirectory(entry) ? packDirectory(entry) : entry)
                            .toUri()
                            .toString());
                }
            }
        } catch (IOException | URISyntaxException failure) {
            throw new QuadrilleException(
                    ErrorCode.DEVICE_FAILURE,
                    "connectSpark",
                    "cannot send Quadrille's jars to the executors: " + failure,
                    failure);
        }
    }

    private static Set<Path> listClassPathEntries() throws IOException, URISyntaxException {
        Set<Path> entries = new LinkedHashSet<>();
        for (String resource : MARKER_RESOURCES) {
            URL url = ExecutorJars.class.getClassLoader().getResource(resource);
            if (url != null) {
                URL root = url.openConnection() instanceof JarURLConnection jar
                        ? jar.getJarFileURL()
                        : URI.create(url.toString().replace(resource, "")).toURL();
                entries.add(Path.of(root.toURI()));
            }
        }
        // A distribution archive has LLVM in this directory instead of a jar.
        Path nativeDirectory = entries.iterator().next().resolveSibling("lib/native");
        if (Files.isDirectory(nativeDirectory)) {
            entries.add(nativeDirectory);
        }
        return entries;
    }

    private static Path packDirectory(Path directory) throws IOException {
        Path jar = Files.createTempFile("quadrille-" + directory.getFileName(), ".jar");
        jar.toFile().deleteOnExit();
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)));
                Stream<Path> files = Files.walk(directory)) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                out.putNextEntry(
                        new ZipEntry(directory.relativize(file).toString().replace(File.separatorChar, '/')));
                Files.copy(file, out);
            }
        }
        return jar;
    }
}
