package dev.quadrille.functions;

import dev.quadrille.help.ApiHelp;
import dev.quadrille.io.MatrixFiles;
import dev.quadrille.io.workspace.WorkspaceFile;
import dev.quadrille.session.Output;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The free functions for help, and for saving and restoring variables. */
public class WorkspaceFunctions extends ClusterFunctions {
    WorkspaceFunctions() {}

    /**
     * Prints the topics of the API, and how to get help on each.
     * {@snippet :
     * help("svd");
     * }
     */
    public static void help() {
        Output.current().print(ApiHelp.formatTopics());
    }

    /**
     * Prints the documentation of a name, or searches all of it for keywords.
     *
     * @param query a function, method, type or topic; a name of NumPy, SciPy or MATLAB; or keywords
     */
    public static void help(String query) {
        Output.current().print(ApiHelp.describe(query));
    }

    /**
     * Saves every variable that holds a matrix, number, boolean, string or table, or a list or map of those, and prints
     * the names of the others. The file is a .npz archive. If saving fails, an existing file is unchanged.
     * {@snippet :
     * saveWorkspace("work.npz");
     * }
     *
     * @param path the file, relative to the working directory unless it is absolute
     */
    public static void saveWorkspace(String path) {
        saveWorkspace(MatrixFiles.parsePath("saveWorkspace", path));
    }

    /** As the {@code saveWorkspace} that takes the path as a string. */
    public static void saveWorkspace(Path path) {
        Map<String, @Nullable Object> values =
                new LinkedHashMap<>(TopLevelVariables.require("saveWorkspace").values());
        // The shell's $1 and a script's arguments are not the user's variables.
        values.entrySet()
                .removeIf(variable -> variable.getKey().startsWith("$")
                        || (variable.getKey().equals("args") && variable.getValue() instanceof String[]));
        List<String> skipped = WorkspaceFile.write(values, path);
        if (!skipped.isEmpty()) {
            Output.current().print("Not saved: " + String.join(", ", skipped));
        }
    }

    /**
     * Declares the variables that {@code saveWorkspace} saved, replacing any of the same name. They exist from the next
     * top-level statement on. If the file is invalid, no variable changes.
     * {@snippet :
     * saveWorkspace("work.npz");
     * loadWorkspace("work.npz");
     * }
     *
     * @param path the file, relative to the working directory unless it is absolute
     */
    public static void loadWorkspace(String path) {
        loadWorkspace(MatrixFiles.parsePath("loadWorkspace", path));
    }

    /** As the {@code loadWorkspace} that takes the path as a string. */
    public static void loadWorkspace(Path path) {
        TopLevelVariables.require("loadWorkspace").declarer().accept(WorkspaceFile.read(path));
    }
}
