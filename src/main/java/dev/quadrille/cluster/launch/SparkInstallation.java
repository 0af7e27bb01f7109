package dev.quadrille.cluster.launch;

import dev.quadrille.classpath.MavenArtifacts;
import dev.quadrille.classpath.RuntimeClassPath;
import dev.quadrille.device.BinaryCache;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.AtomicFile;
import dev.quadrille.session.Output;
import dev.quadrille.session.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes Spark's classes available. It refers to none of them. */
public final class SparkInstallation {
    /** The release that is downloaded, which is also the one in pom.xml. */
    static final String VERSION = "4.3.0";

    static final String SCALA_VERSION = "2.13";

    private static final String ARTIFACT = "org.apache.spark:spark-sql_" + SCALA_VERSION + ":" + VERSION;

    /** The jars of {@link #ARTIFACT} and of its dependencies, for the progress bar. */
    private static final int JAR_COUNT = 180;

    /** It is in none of the few Spark jars that the sources are compiled against. */
    private static final String MARKER_RESOURCE = "org/apache/spark/launcher/JavaModuleOptions.class";

    private SparkInstallation() {}

    /** Unless the class path has Spark, appends the jars of {@link #findHome}. */
    public static synchronized void load() {
        if (SparkInstallation.class.getClassLoader().getResource(MARKER_RESOURCE) != null) {
            return;
        }
        if (!RuntimeClassPath.isExtensible()) {
            throw createError(
                    "Spark is not on the class path; add the dependency " + ARTIFACT
                            + ", or use spark-submit, or start Java with"
                            + " --add-exports java.base/jdk.internal.module=ALL-UNNAMED so that it can be added now",
                    null);
        }
        Path directory = findHome().resolve("jars");
        boolean hasLogBinding = SparkInstallation.class
                        .getClassLoader()
                        .getResource("META-INF/services/org.slf4j.spi.SLF4JServiceProvider")
                != null;
        try (Stream<Path> files = Files.list(directory)) {
            RuntimeClassPath.appendJars(files.filter(file -> file.toString().endsWith(".jar"))
                    .filter(jar ->
                            !hasLogBinding || !String.valueOf(jar.getFileName()).startsWith("log4j-slf4j"))
                    .sorted()
                    .toList());
        } catch (IOException | ReflectiveOperationException failure) {
            throw createError(
                    "cannot load the jars in " + directory + " (" + failure
                            + "); set SPARK_HOME to a Spark 4 installation, or unset it",
                    failure);
        }
        if (SparkInstallation.class.getClassLoader().getResource(MARKER_RESOURCE) == null) {
            throw createError(directory + " does not contain Spark 4; correct SPARK_HOME, or unset it", null);
        }
    }

    /** {@code SPARK_HOME} if it is set, and otherwise a directory in the user's cache, which the first call fills. */
    public static synchronized Path findHome() {
        String configured = System.getenv("SPARK_HOME");
        if (configured != null && !configured.isBlank()) {
            return Path.of(configured).toAbsolutePath();
        }
        Path home = BinaryCache.getUserDirectory("spark-" + VERSION);
        // Spark's scripts, too, take this file as the sign of a complete installation.
        if (!Files.exists(home.resolve("RELEASE"))) {
            download(home);
        }
        return home;
    }

    private static void download(Path home) {
        Output.current().print("connectSpark: getting Spark " + VERSION + " (280 MB) through Maven; this happens once");
        try (Progress progress = Progress.start("Spark " + VERSION, JAR_COUNT)) {
            Path directory = Files.createDirectories(home.resolve("jars"));
            for (String jar : MavenArtifacts.resolveJars(List.of(ARTIFACT), progress::advance)) {
                Path source = Path.of(jar);
                AtomicFile.writeFile(
                        "connectSpark",
                        directory.resolve(source.getFileName()),
                        target -> Files.copy(source, target, StandardCopyOption.REPLACE_EXISTING));
            }
            Files.writeString(home.resolve("RELEASE"), "Spark " + VERSION + "\n");
        } catch (IOException failure) {
            throw createError(
                    "cannot get " + ARTIFACT + " (" + failure.getMessage()
                            + "); install Maven, or set SPARK_HOME to a Spark 4 installation",
                    failure);
        } catch (InterruptedException _) {
            throw Interrupts.createError("connectSpark");
        }
    }

    private static QuadrilleException createError(String detail, @Nullable Throwable cause) {
        return new QuadrilleException(ErrorCode.DEVICE_FAILURE, "connectSpark", detail, cause);
    }
}
