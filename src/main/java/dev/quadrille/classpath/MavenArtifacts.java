package dev.quadrille.classpath;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Resolves artifacts by running the user's Maven, so that its mirrors, credentials and local repository apply. */
public final class MavenArtifacts {
    /** These characters need no escaping in XML. */
    private static final Pattern COORDINATES = Pattern.compile("([\\w.-]+):([\\w.-]+):([\\w.+-]+)");

    private static final Pattern DOWNLOADED_JAR = Pattern.compile("Downloaded from .*\\.jar");
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

    private static final String EXECUTABLE = System.getProperty("os.name").startsWith("Windows") ? "mvn.cmd" : "mvn";
    private static final String GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath";
    private static final String POM_TEMPLATE = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>notebook</groupId><artifactId>notebook</artifactId><version>0</version>
              <dependencies>%s</dependencies>
            </project>
            """;

    private MavenArtifacts() {}

    /**
     * Returns the jars of {@code artifacts}, each {@code group:artifact:version}, and of their dependencies.
     *
     * @param downloadListener runs after each jar that Maven downloads
     */
    public static List<String> resolveJars(List<String> artifacts, Runnable downloadListener)
            throws IOException, InterruptedException {
        String dependencies =
                artifacts.stream().map(MavenArtifacts::formatDependency).collect(Collectors.joining());
        Path directory = Files.createTempDirectory("quadrille-maven");
        // Maven reads the nearest .mvn above its project, and any user can create one in the shared temporary
        // directory.
        Path configuration = Files.createDirectory(directory.resolve(".mvn"));
        Path project = Files.writeString(directory.resolve("pom.xml"), POM_TEMPLATE.formatted(dependencies));
        Path output = directory.resolve("classpath");
        Path log = directory.resolve("log");
        try {
            var maven =
                    new ProcessBuilder(EXECUTABLE, "-B", "-f", project.toString(), GOAL, "-Dmdep.outputFile=" + output);
            if (runProcess(maven.redirectErrorStream(true).redirectOutput(log.toFile()), log, downloadListener) != 0) {
                throw new IOException(findFirstError(Files.readString(log)));
            }
            return List.of(Files.readString(output).strip().split(File.pathSeparator));
        } finally {
            for (Path temporary : List.of(configuration, project, output, log, directory)) {
                Files.deleteIfExists(temporary);
            }
        }
    }

    private static int runProcess(ProcessBuilder command, Path log, Runnable downloadListener)
            throws IOException, InterruptedException {
        Process process = command.start();
        try {
            for (long reportedCount = 0; !process.waitFor(POLL_INTERVAL); ) {
                long count = DOWNLOADED_JAR
                        .matcher(Files.readString(log, StandardCharsets.ISO_8859_1))
                        .results()
                        .count();
                for (; reportedCount < count; reportedCount++) {
                    downloadListener.run();
                }
            }
            return process.exitValue();
        } finally {
            process.destroy();
        }
    }

    private static String findFirstError(String log) {
        return log.lines().filter(line -> line.contains("[ERROR]")).findFirst().orElse(log);
    }

    private static String formatDependency(String artifact) {
        Matcher parts = COORDINATES.matcher(artifact);
        if (!parts.matches()) {
            throw new IllegalArgumentException("expected group:artifact:version, but got \"" + artifact + "\"");
        }
        return parts.replaceFirst(
                "<dependency><groupId>$1</groupId><artifactId>$2</artifactId><version>$3</version></dependency>");
    }
}
