package dev.quadrille.shell;

import dev.quadrille.classpath.MavenArtifacts;
import dev.quadrille.io.MatrixFiles;
import dev.quadrille.session.Output;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import org.jspecify.annotations.Nullable;

/** The {@code %} commands, and the jshell commands that apply to scripts and notebooks. */
final class MagicCommands {
    /** Stops cycles of {@code %load}. */
    private static final int MAX_LOAD_DEPTH = 32;

    /** The help text of each command, by name. */
    static final Map<String, String> DESCRIPTIONS = Stream.of(
                    "%%calc  runs the following lines as formulas in NumPy's notation",
                    "%%time  runs the following lines, and prints their time",
                    "%%end  ends a %%calc or %%time block, so that Java follows",
                    "%calc FORMULA  runs one line of formulas",
                    "%time CODE  runs an expression or statement, and prints its time",
                    "%timeit CODE  repeats an expression or statement, and prints the time per run",
                    "%who  lists the variables",
                    "%load FILE  runs a script",
                    "%jars PATH  adds a jar, a directory of classes or a glob to the class path",
                    "%maven GROUP:ARTIFACT:VERSION ...  adds libraries and their dependencies to the class path",
                    "%magic  lists the commands")
            .collect(Collectors.toMap(
                    line -> line.split(" ")[0], line -> line, (first, _) -> first, LinkedHashMap::new));

    private final SnippetEvaluator evaluator;
    private final JShell jshell;
    private int loadDepth;

    MagicCommands(SnippetEvaluator evaluator, JShell jshell) {
        this.evaluator = evaluator;
        this.jshell = jshell;
    }

    /** Executes {@code command}, and returns the value to display. */
    @Nullable
    Object execute(SourceFragment command) throws SnippetException {
        SourceFragment argument = command.dropFirstWord();
        String text = argument.text().strip();
        switch (command.getFirstWord()) {
            case "%time" -> {
                return evaluateTimed(requireSingleSnippet(argument));
            }
            case "%%time" -> {
                return evaluateTimed(argument);
            }
            case "%%calc", "%calc" -> {
                return CalcCell.run(evaluator, argument);
            }
            case "%magic" -> Output.current().print(String.join("\n", DESCRIPTIONS.values()));
            case "%timeit" -> evaluator.evaluate(requireSingleSnippet(argument), SnippetTimer::timeRepeatedly);
            case "%who" -> Output.current().print(VariableTableFormatter.formatVariables(evaluator.listVariables()));
            case "%load", "/open" -> loadScript(command, text);
            case "%jars" ->
                evaluator.runTask(command, () -> addJars(Path.of(text).toAbsolutePath()));
            case "%maven" ->
                evaluator.runTask(
                        command,
                        () -> MavenArtifacts.resolveJars(List.of(text.split("\\s+")), () -> {})
                                .forEach(jshell::addToClasspath));
            // /set only configures the terminal, so it is ignored in a script that was written for jshell.
            case "/set" -> {}
            default ->
                throw ErrorReporter.reportRejection(
                        command,
                        "unknown command; there are " + String.join(", ", DESCRIPTIONS.keySet()) + " and /exit");
        }
        return null;
    }

    private @Nullable Object evaluateTimed(SourceFragment code) throws SnippetException {
        var timer = new SnippetTimer();
        Object value = evaluator.evaluateAll(code.toSource(), timer);
        timer.printElapsedTime();
        return value;
    }

    /** Rejects an {@code argument} of several snippets, of which JShell would run only the first. */
    private SourceFragment requireSingleSnippet(SourceFragment argument) throws SnippetException {
        if (SnippetSplitter.split(jshell.sourceCodeAnalysis(), new ScriptSource("", argument.text()))
                        .size()
                != 1) {
            throw ErrorReporter.reportRejection(
                    argument, "give one expression or statement to time; put several in { }");
        }
        return argument;
    }

    private void loadScript(SourceFragment command, String file) throws SnippetException {
        if (loadDepth == MAX_LOAD_DEPTH) {
            throw ErrorReporter.reportRejection(command, "%load is nested more than " + MAX_LOAD_DEPTH + " deep");
        }
        List<ScriptSource> script = new ArrayList<>();
        evaluator.runTask(command, () -> script.add(ScriptSource.read(MatrixFiles.parsePath("%load", file))));
        loadDepth++;
        try {
            evaluator.evaluateAll(script.getFirst(), SnippetInvoker.DIRECT);
        } finally {
            loadDepth--;
        }
    }

    /** The last element of {@code pattern} may be a glob. */
    private void addJars(Path pattern) throws IOException {
        boolean found = false;
        Path directory = Objects.requireNonNullElse(pattern.getParent(), pattern);
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(directory, String.valueOf(pattern.getFileName()))) {
            for (Path jar : jars) {
                jshell.addToClasspath(jar.toString());
                found = true;
            }
        }
        if (!found) {
            throw new NoSuchFileException(pattern.toString());
        }
    }
}
