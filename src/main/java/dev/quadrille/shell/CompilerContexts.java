package dev.quadrille.shell;

import static dev.quadrille.shell.JdkInternals.readField;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import jdk.jshell.JShell;

/**
 * Makes JShell analyze and compile snippets in one javac context.
 *
 * <p>JShell pools contexts by their options, and each context reads the module graph and all referenced classes. The
 * options of the two kinds of task differ only in what does not affect a valid snippet.
 */
final class CompilerContexts {
    private static final List<List<String>> EQUIVALENT_OPTIONS = List.of(
            List.of("--should-stop=at=FLOW", "-Xlint:unchecked,-strictfp", "-proc:none"),
            List.of("-Xlint:unchecked,-strictfp", "-proc:none", "-parameters"));

    private CompilerContexts() {}

    /** If a later JDK uses other options, the entries that this adds to the pool of {@code jshell} stay unused. */
    static void shareContexts(JShell jshell) {
        if (!JdkInternals.isAccessible()) {
            return;
        }
        Object contextsByOptions =
                readField(readField(readField(jshell, "taskFactory"), "javacTaskPool"), "options2Contexts");
        Queue<Object> contexts = new ArrayDeque<>();
        for (List<String> options : EQUIVALENT_OPTIONS) {
            List<Object> key = new ArrayList<>(options);
            key.addAll((List<?>) readField(jshell, "extraCompilerOptions"));
            JdkInternals.putEntry(contextsByOptions, key, contexts);
        }
    }
}
