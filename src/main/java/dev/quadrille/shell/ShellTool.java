package dev.quadrille.shell;

import static dev.quadrille.shell.JdkInternals.createInstance;
import static dev.quadrille.shell.JdkInternals.invokeMethod;
import static dev.quadrille.shell.JdkInternals.readField;
import static dev.quadrille.shell.JdkInternals.writeField;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.tools.StandardJavaFileManager;
import jdk.jshell.JShell;
import jdk.jshell.spi.ExecutionEnv;
import jdk.jshell.tool.JavaShellToolBuilder;

/** The JDK's jshell tool without its read loop: its state, its {@code /} commands and its feedback. */
final class ShellTool {
    private static final String FEEDBACK_MODE = "quadrille";
    private static final int INDENTATION = 4;

    /** The tool would report a variable as null although it has been restored. */
    private static final String HIDE_VARIABLE_UPDATES = "/set format quadrille display \"\" vardecl,varinit-update";

    private final Object tool = invokeMethod(JavaShellToolBuilder.builder(), "rawTool");

    /** Returns the JShell that is being constructed with {@code environment}. */
    static JShell getOwner(ExecutionEnv environment) {
        return (JShell) readField(environment, "this$0");
    }

    /** Sets what {@link JShell.Builder#fileManager} would, for a {@code jshell} that is still being constructed. */
    static void setFileManager(JShell jshell, UnaryOperator<StandardJavaFileManager> mapping) {
        writeField(jshell, "fileManagerMapping", mapping);
    }

    boolean isRunningStartup() {
        return (boolean) readField(tool, "isCurrentlyRunningStartup");
    }

    static boolean isCommand(String text) {
        return text.startsWith("/") && !text.startsWith("//") && !text.startsWith("/*");
    }

    /** Performs the steps of the tool's {@code start} method that precede its read loop. */
    void start(Path startupFile, Path feedbackFile) {
        Object parser = createInstance("JShellTool$OptionParserCommandLine", tool);
        Object arguments = new String[] {
            "--execution", TerminalEngine.NAME, "-C" + SnippetEvaluator.DEBUG_INFO_OPTION, "--no-startup"
        };
        writeField(tool, "options", invokeMethod(parser, "parse", arguments));
        // The replaced /open command declares the imports of the file faster than the tool would.
        Object entry =
                createInstance("Startup$StartupEntry", false, startupFile.toString(), "/open " + startupFile + "\n");
        writeField(tool, "startup", createInstance("Startup", entry));
        invokeMethod(tool, "configEditor");
        invokeMethod(tool, "resetState");
        Class<?> historyClass = JdkInternals.findToolClass("JShellTool$ReplayableHistory");
        writeField(
                tool,
                "replayableHistoryPrevious",
                invokeMethod(historyClass, "fromPrevious", readField(tool, "prefs")));
        invokeMethod(tool, "runFile", feedbackFile.toString(), "jshell");
        runCommand(HIDE_VARIABLE_UPDATES);
        invokeMethod(tool, "initFeedback", FEEDBACK_MODE);
        writeField(tool, "interactiveModeBegun", true);
    }

    /** Opens the terminal, and connects standard input to it. */
    LineEditor openEditor(Predicate<String> completenessTest, Supplier<CodeAssistant> assistant) {
        Object console = createInstance(
                "ConsoleIOContext",
                tool,
                readField(tool, "cmdin"),
                readField(tool, "console"),
                readField(tool, "interactiveTerminal"),
                readField(tool, "windowSize"));
        writeField(tool, "input", console);
        invokeMethod(console, "setIndent", INDENTATION);
        System.setIn(new LineInputStream((InputStream) readField(tool, "userin")));
        return new LineEditor(console, completenessTest, assistant);
    }

    /** Ends each read at a line feed. The tool's stream would prompt for more lines until the buffer is full. */
    private static final class LineInputStream extends FilterInputStream {
        LineInputStream(InputStream source) {
            super(source);
        }

        @Override
        public int read(byte[] destination, int offset, int length) throws IOException {
            int count = 0;
            for (int value = 0; count < length && value != '\n'; count++) {
                value = read();
                if (value < 0) {
                    return count == 0 ? -1 : count;
                }
                destination[offset + count] = (byte) value;
            }
            return count;
        }
    }

    /** Saves the history for {@code /reload -restore}, and returns the exit status. */
    int finish() {
        invokeMethod(readField(tool, "replayableHistory"), "storeHistory", readField(tool, "prefs"));
        invokeMethod(tool, "closeState");
        return (int) readField(tool, "exitCode");
    }

    /** Returns false after {@code /exit}. Otherwise it replaces a state that has terminated. */
    boolean prepareForInput() {
        boolean isRunning = (boolean) readField(tool, "regenerateOnDeath");
        if (isRunning && !(boolean) readField(tool, "live")) {
            invokeMethod(tool, "resetState");
        }
        return isRunning;
    }

    String getPrompt() {
        return formatPrompt("getPrompt");
    }

    String getContinuationPrompt() {
        return formatPrompt("getContinuationPrompt");
    }

    private String formatPrompt(String methodName) {
        Object nextId = invokeMethod(readField(tool, "currentNameSpace"), "tidNext");
        return (String) invokeMethod(readField(tool, "feedback"), methodName, nextId);
    }

    boolean isComplete(String text) {
        return (boolean) invokeMethod(tool, "isComplete", text);
    }

    /** Returns true, since the tool reports a command's failure only by printing it. */
    boolean runCommand(String command) {
        invokeMethod(tool, "processCommand", command);
        return true;
    }

    /** Evaluates {@code snippet} and prints its value or error; returns whether it succeeded. */
    boolean runSnippet(String snippet) {
        var isSuccess = new AtomicBoolean();
        ImportPruner.runWithPruning(() -> isSuccess.set((boolean) invokeMethod(tool, "processSource", snippet)));
        return isSuccess.get();
    }

    /** Lets Ctrl-C stop the snippets that {@code task} runs. */
    boolean runInterruptibly(SnippetEvaluator.InputTask<Boolean> task) throws SnippetException {
        Object console = readField(tool, "input");
        invokeMethod(console, "beforeUserCode");
        try {
            return task.run();
        } finally {
            invokeMethod(console, "afterUserCode");
        }
    }

    /** Makes {@code /open} pass a regular file to {@code scriptRunner}. */
    @SuppressWarnings("unchecked") // The types of the tool's fields.
    void replaceOpenCommand(Predicate<ScriptSource> scriptRunner) {
        var commands = (Map<String, Object>) readField(tool, "commands");
        Object original = Objects.requireNonNull(commands.get("/open"));
        var openResource = (Function<String, Boolean>) readField(original, "run");
        Function<String, Boolean> open = name -> {
            try {
                Path file = (Path) invokeMethod(tool, "toPathResolvingUserHome", name);
                // The tool also opens URLs and predefined scripts, and reports a missing file.
                return Files.isRegularFile(file)
                        ? scriptRunner.test(ScriptSource.read(file))
                        : openResource.apply(name);
            } catch (InvalidPathException invalidPath) {
                return openResource.apply(name);
            } catch (IOException readFailure) {
                System.out.println("|  /open: " + readFailure.getMessage());
                return false;
            }
        };
        commands.put("/open", createInstance("JShellTool$Command", "/open", open, readField(original, "completions")));
    }
}
