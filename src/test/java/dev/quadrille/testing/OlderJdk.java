package dev.quadrille.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A fake JDK 17 whose executables always fail. */
public final class OlderJdk {
    private OlderJdk() {}

    /**
     * Creates it in {@code directory}, and puts it in the {@code JAVA_HOME} and first on the {@code PATH} of
     * {@code command}.
     */
    public static TestCommand installAsDefault(TestCommand command, Path directory) {
        try {
            Path home = directory.resolve("jdk-17");
            Path binDirectory = Files.createDirectories(home.resolve("bin"));
            Files.writeString(home.resolve("release"), "JAVA_VERSION=\"17.0.15\"\n");
            for (String name : List.of("java", "jshell")) {
                TestCommand.writeScript(binDirectory.resolve(name), "exit 17");
            }
            return command.withEnvironment("JAVA_HOME", home).withFirstOnPath(binDirectory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
