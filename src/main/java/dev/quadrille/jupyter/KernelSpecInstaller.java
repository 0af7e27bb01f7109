package dev.quadrille.jupyter;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** Installs the kernel spec, the directory that tells Jupyter how to start the kernel. */
public final class KernelSpecInstaller {
    private static final String SPEC_FILE = "kernel.json";

    private KernelSpecInstaller() {}

    /**
     * Copies {@code template} into Jupyter's {@code dataDirectory}, and returns the kernel's directory there. The
     * launcher and this JDK are recorded as absolute paths, since Jupyter may run with another {@code PATH}.
     */
    public static Path install(Path template, Path launcher, Path dataDirectory) throws IOException {
        Path target = Files.createDirectories(dataDirectory.resolve("kernels", "quadrille"));
        try (DirectoryStream<Path> logos = Files.newDirectoryStream(template, "logo-*")) {
            for (Path logo : logos) {
                Files.copy(logo, target.resolve(logo.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        JsonObject spec = JsonParser.parseString(Files.readString(template.resolve(SPEC_FILE)))
                .getAsJsonObject();
        spec.getAsJsonArray("argv")
                .set(0, new JsonPrimitive(launcher.toAbsolutePath().toString()));
        spec.getAsJsonObject("env").addProperty("JAVA_HOME", System.getProperty("java.home"));
        Files.writeString(
                target.resolve(SPEC_FILE),
                new GsonBuilder().setPrettyPrinting().create().toJson(spec) + "\n");
        return target;
    }

    /** Returns the data directory of the Python or conda environment at {@code prefix}. */
    public static Path getPrefixDataDirectory(Path prefix) {
        return prefix.resolve("share", "jupyter");
    }

    /** Returns the directory that {@code jupyter --data-dir} prints, without requiring Jupyter to be installed. */
    public static Path getUserDataDirectory() {
        return getDirectoryFromEnvironment("JUPYTER_DATA_DIR").orElseGet(KernelSpecInstaller::getPlatformDataDirectory);
    }

    private static Path getPlatformDataDirectory() {
        Path home = getDirectoryFromEnvironment("HOME").orElse(Path.of(System.getProperty("user.home")));
        if (System.getProperty("os.name").startsWith("Mac")) {
            return home.resolve("Library", "Jupyter");
        }
        return getDirectoryFromEnvironment("APPDATA")
                .or(() -> getDirectoryFromEnvironment("XDG_DATA_HOME"))
                .orElse(home.resolve(".local", "share"))
                .resolve("jupyter");
    }

    private static Optional<Path> getDirectoryFromEnvironment(String variable) {
        return Optional.ofNullable(System.getenv(variable))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }
}
