package dev.quadrille.testing;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Skips a test, with the reason, when an external dependency is missing. */
public final class Prerequisites {
    /** True under .ci/run, which installs every program, so that a missing one fails the test. */
    private static final boolean PROGRAMS_ARE_INSTALLED = System.getenv("QUADRILLE_CI") != null;

    private static final String PYTHON = "python3";
    private static final Path SHARED = Path.of("..", "shared").toAbsolutePath().normalize();
    private static final Map<String, Boolean> SUCCEEDING_IMPORTS = new ConcurrentHashMap<>();

    private Prerequisites() {}

    /** Requires an installable program or library: skips without it, but fails under .ci/run. */
    public static void require(boolean present, String description) {
        if (!present && PROGRAMS_ARE_INSTALLED) {
            fail(description + " is missing, though .ci/run should have installed it");
        }
        assumeTrue(present, description + " is not installed; .ci/run installs it");
    }

    /** Requires hardware, such as a GPU: skips without it, also under .ci/run. */
    public static void requireHardware(boolean present, String description) {
        assumeTrue(present, "this machine has no " + description);
    }

    /** Resolves a file of the public data sets beside the checkout; skips if it is missing. */
    public static Path findSharedData(String relativePath) {
        return findSharedFile("data/" + relativePath);
    }

    /** Resolves a file or directory under {@code ../shared}; skips if it is missing. */
    public static Path findSharedFile(String relativePath) {
        Path file = SHARED.resolve(relativePath);
        assumeTrue(Files.exists(file), "the data file " + file + " is absent");
        return file;
    }

    /** Returns the command of a Python interpreter that can import all {@code modules}. */
    public static String requirePython(String... modules) {
        String names = modules.length == 0 ? "sys" : String.join(", ", modules);
        require(SUCCEEDING_IMPORTS.computeIfAbsent(names, Prerequisites::canImport), "Python with " + names);
        return PYTHON;
    }

    private static boolean canImport(String names) {
        try {
            Process python = new ProcessBuilder(PYTHON, "-c", "import " + names)
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.DISCARD)
                    .start();
            return python.onExit().join().exitValue() == 0;
        } catch (IOException noInterpreter) {
            return false;
        }
    }
}
