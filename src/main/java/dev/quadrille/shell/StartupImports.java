package dev.quadrille.shell;

import static dev.quadrille.shell.JdkInternals.invokeMethod;
import static dev.quadrille.shell.JdkInternals.readField;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;

/** Declares Quadrille's own imports without compiling them. JShell would run javac four times for each. */
final class StartupImports {
    private static final Pattern KNOWN_IMPORT = Pattern.compile(
            "(?m)^import (?:module java\\.base|(?:static )?(?:dev\\.quadrille|tech\\.tablesaw)\\.[\\w.*]+);$");

    private StartupImports() {}

    /** Declares the imports in a new {@code jshell}, and returns {@code startup} with empty lines in their place. */
    static ScriptSource declareImports(JShell jshell, ScriptSource startup) {
        if (!JdkInternals.isAccessible()) {
            return startup;
        }
        Matcher imports = KNOWN_IMPORT.matcher(startup.text());
        return new ScriptSource(startup.name(), imports.replaceAll(match -> {
            declareImport(jshell, match.group());
            return "";
        }));
    }

    /** Returns {@code startup} without the shell's statement, and without the imports of types that nothing names. */
    static ScriptSource removeUnused(ScriptSource startup, ScriptSource script) {
        String text = startup.text().replace(TerminalOutput.class.getName() + ".installForShell();", "");
        if (script.text().contains("%load")
                || script.text().contains("/open")
                || script.text().contains("\\u")) {
            return new ScriptSource(startup.name(), text);
        }
        String code = KNOWN_IMPORT.matcher(text).replaceAll("") + script.text();
        return new ScriptSource(startup.name(), KNOWN_IMPORT.matcher(text).replaceAll(match -> {
            String line = match.group();
            String name = line.substring(line.lastIndexOf('.') + 1, line.length() - 1);
            return Character.isUpperCase(name.charAt(0)) && !code.contains(name) ? "" : line;
        }));
    }

    private static void declareImport(JShell jshell, String source) {
        Object snippet =
                ((List<?>) invokeMethod(readField(jshell, "eval"), "processImport", source, source)).getFirst();
        Object wrapper =
                invokeMethod(readField(jshell, "outerMap"), "wrapImport", invokeMethod(snippet, "guts"), snippet);
        invokeMethod(snippet, "setOuterWrap", wrapper);
        invokeMethod(
                snippet,
                "setCompilationStatus",
                Snippet.Status.VALID,
                List.of(),
                JdkInternals.createInstance("jdk.jshell.DiagList"));
        invokeMethod(readField(jshell, "maps"), "installSnippet", snippet);
    }
}
