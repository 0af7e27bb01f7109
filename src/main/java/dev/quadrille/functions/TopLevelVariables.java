package dev.quadrille.functions;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The variables of the running shell, script or notebook.
 *
 * @param values a live view of the variables by name
 * @param declarer receives values by name, and declares them when the running snippet has ended
 */
public record TopLevelVariables(Map<String, @Nullable Object> values, Consumer<Map<String, Object>> declarer) {
    private static final AtomicReference<@Nullable TopLevelVariables> INSTALLED = new AtomicReference<>();

    public static void install(TopLevelVariables variables) {
        INSTALLED.set(variables);
    }

    public static void uninstall(TopLevelVariables variables) {
        INSTALLED.compareAndSet(variables, null);
    }

    /** Returns the variables by name; there are none in a library program or a plain jshell. */
    public static Map<String, @Nullable Object> getCurrentValues() {
        TopLevelVariables variables = INSTALLED.get();
        return variables == null ? Map.of() : variables.values();
    }

    static TopLevelVariables require(String operation) {
        TopLevelVariables variables = INSTALLED.get();
        if (variables == null) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    operation,
                    "needs Quadrille's shell, a script or its kernel; elsewhere use saveAll and loadAll");
        }
        return variables;
    }
}
