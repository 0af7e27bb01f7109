package dev.quadrille.cli;

import static dev.quadrille.testing.TestCommand.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.TestCommand;
import dev.quadrille.testing.TestCommand.Result;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each installation is read-only, has a space in its path, and is started through a symbolic link. */
class InstallationIT {
    private static final String SCRIPT = "IO.println(det(matrix(\"6 0; 0 7\")))\n";

    @TempDir
    Path directory;

    private Path home;
    private Path link;
    private Path cacheDirectory;

    @BeforeEach
    void createDirectories() throws IOException {
        home = Files.createDirectory(directory.resolve("my tools"));
        link = Files.createSymbolicLink(directory.resolve("q"), Path.of("my tools/bin/quadrille"));
        cacheDirectory = directory.resolve("my caches");
    }

    @Test
    void archiveRunsScriptShellAndKernelWithoutMaven() throws IOException {
        TestCommand.of(directory, "tar", "-xzf", findArtifact("*.tar.gz"), "-C", home, "--strip-components=1")
                .runSuccessfully("");
        TestCommand.of(directory, "chmod", "-R", "a-w", home).runSuccessfully("");
        TestCommand.writeScript(directory.resolve("mvn"), "exit 1");

        assertThat(createUserCommand(link, "run", "-").run(SCRIPT)).isEqualTo(new Result(0, "42.0\n", ""));
        assertThat(createUserCommand(link)
                        .runSuccessfully("eye(3).sum().item()\n")
                        .out())
                .contains("==> 3.0");

        createUserCommand(link, "install-kernel", "--prefix", directory).runSuccessfully("");
        Result kernel = createUserCommand(
                        Prerequisites.requirePython("jupyter_client"), "-m", "jupyter", "run", "--kernel=quadrille")
                .withEnvironment("JUPYTER_PATH", directory.resolve("share/jupyter"))
                .runSuccessfully(SCRIPT);
        assertThat(kernel.out()).isEqualTo("42.0\n");

        Path aotCache = findAotCache();
        byte[] firstHalf = Arrays.copyOf(Files.readAllBytes(aotCache), (int) Files.size(aotCache) / 2);
        Files.delete(aotCache);
        Files.write(aotCache, firstHalf);
        assertThat(createUserCommand(link, "run", "-").run(SCRIPT)).isEqualTo(new Result(0, "42.0\n", ""));

        Result uncached = createUserCommand(link, "--version")
                .withEnvironment("XDG_CACHE_HOME", home)
                .runSuccessfully("");
        assertThat(uncached.out()).startsWith("Quadrille ");
        assertThat(uncached.err()).contains("cannot write", "XDG_CACHE_HOME");
    }

    /** A stub program replaces the real sources, which the launcher of the other tests already compiles. */
    @Test
    void checkoutRebuildsOnlyAfterChange() throws IOException {
        for (String part : List.of(".mvn", "bin", "tools", "pom.xml")) {
            TestCommand.of(directory, "cp", "-R", PROJECT.resolve(part), home).runSuccessfully("");
        }
        Path source = Files.createDirectories(home.resolve("src/main/java")).resolve("Main.java");
        Files.writeString(source, """
                package dev.quadrille.cli;
                class Main { void main() { IO.print(System.getProperty("quadrille.home")); } }
                """);
        TestCommand.of(directory, "chmod", "-R", "a-w", home).runSuccessfully("");

        assertThat(createUserCommand(link).runSuccessfully("").err()).contains("building");
        assertThat(findAotCache()).isNotEmptyFile();
        assertThat(createUserCommand(link).run(""))
                .isEqualTo(new Result(0, home.toRealPath().toString(), ""));

        assertThat(source.toFile().setWritable(true)).isTrue();
        Files.writeString(source, "not Java");
        Result rebuilt = createUserCommand(link, "--version").run("");
        assertThat(rebuilt.status()).isEqualTo(1);
        assertThat(rebuilt.err()).contains("Main.java", "the build failed");
    }

    @Test
    void licenceListNamesEveryArchivedJar() throws IOException {
        List<String> libraries = TestCommand.of(directory, "tar", "-tzf", findArtifact("*.tar.gz"))
                .runSuccessfully("")
                .out()
                .lines()
                .filter(entry -> entry.matches(".*/lib/.+\\.jar"))
                .map(entry -> entry.replaceFirst(".*/lib/(.+?)-\\d.*", "`$1`"))
                .toList();

        assertThat(PROJECT.resolve("docs/licences.md")).content().contains(libraries);
    }

    @Test
    void sourcesAndJavadocJarsArePackaged() throws IOException {
        assertThat(listEntries(findArtifact("*-sources.jar"))).contains("dev/quadrille/matrix/Matrix.java");
        assertThat(listEntries(findArtifact("*-javadoc.jar"))).contains("dev/quadrille/matrix/Matrix.html");
    }

    private String listEntries(Path jar) {
        return TestCommand.of(directory, TestCommand.JDK.resolve("bin/jar"), "-tf", jar)
                .runSuccessfully("")
                .out();
    }

    private TestCommand createUserCommand(Object... arguments) {
        return TestCommand.of(directory, arguments)
                .withEnvironment("XDG_CACHE_HOME", cacheDirectory)
                .withFirstOnPath(directory)
                .enforceFilePermissions();
    }

    private Path findAotCache() throws IOException {
        try (Stream<Path> files = Files.walk(cacheDirectory)) {
            return files.filter(file -> file.endsWith("quadrille.aot"))
                    .findAny()
                    .orElseThrow();
        }
    }

    private static Path findArtifact(String glob) throws IOException {
        try (DirectoryStream<Path> matches = Files.newDirectoryStream(PROJECT.resolve("target"), glob)) {
            return matches.iterator().next();
        }
    }
}
