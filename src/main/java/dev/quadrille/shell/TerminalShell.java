package dev.quadrille.shell;

import dev.quadrille.session.Output;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import jdk.jshell.JShell;
import jdk.jshell.SnippetEvent;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControl.ExecutionControlException;
import jdk.jshell.spi.ExecutionEnv;
import org.jspecify.annotations.Nullable;

/** The interactive shell: jshell's line editor and commands, with snippets running in this JVM as in a script. */
public final class TerminalShell {
    private static final String BANNER = """
            |  Quadrille. Try:  var a = randn(4, 4)   svd(a)   calc("a @ a.T")   svd?
            |  help() lists topics, Tab completes and shows documentation, /exit leaves.""";

    /** The prefix of jshell's own messages. */
    private static final String MESSAGE_PREFIX = "|  ";

    /** jshell stores its history in the user preferences, which log a message when they are first created. */
    private static final Logger PREFERENCES_LOG = Logger.getLogger("java.util.prefs");

    private final ShellTool tool = new ShellTool();
    private final InterruptibleInvoker invoker = new InterruptibleInvoker();

    /** jshell creates a new state at the start and at each {@code /reset}. */
    private @Nullable ShellState state;

    private record ShellState(SnippetEvaluator evaluator, LineContinuation continuation) {}

    /** The last event of the snippet that jshell is evaluating, and the hints for it. */
    private @Nullable SnippetEvent lastEvent;

    private final List<String> hints = new ArrayList<>();

    private TerminalShell() {}

    /**
     * Runs {@code startupFile}, then the user's input until it ends, and returns the exit status.
     *
     * @param feedbackFile defines the feedback mode {@code quadrille}
     */
    public static int run(Path startupFile, Path feedbackFile) throws Exception {
        PREFERENCES_LOG.setLevel(Level.OFF);
        if (Boolean.getBoolean(TerminalOutput.TERMINAL_PROPERTY)) {
            DisplayWarmup.start();
            System.out.println(BANNER);
        }
        var shell = new TerminalShell();
        return ScopedValue.where(TerminalEngine.FACTORY, shell::createEngine).call(() -> {
            shell.tool.replaceOpenCommand(shell::openScript);
            shell.tool.start(startupFile, feedbackFile);
            try (LineEditor editor = shell.tool.openEditor(
                    shell::isComplete, () -> shell.getState().evaluator().createAssistant())) {
                shell.readInput(editor);
            }
            return shell.tool.finish();
        });
    }

    private ShellState getState() {
        return Objects.requireNonNull(state);
    }

    private ExecutionControl createEngine(ExecutionEnv environment) throws ExecutionControlException {
        var runner = new SnippetRunner(invoker, true, HeapReserve.createForSession());
        List<String> options = environment.extraRemoteVMOptions();
        if (options.contains("--class-path")) {
            runner.addToClasspath(options.get(options.indexOf("--class-path") + 1));
        }
        JShell jshell = ShellTool.getOwner(environment);
        ShellTool.setFileManager(jshell, standard -> new IndexedFileManager(standard, true));
        var evaluator = new SnippetEvaluator(runner, jshell, true);
        state = new ShellState(evaluator, new LineContinuation(evaluator, jshell));
        evaluator.installVariables();
        jshell.onSnippetEvent(event -> {
            if (event.causeSnippet() == null && !evaluator.isEvaluating()) {
                lastEvent = event;
                hints.addAll(evaluator.findHints(event.snippet()));
                evaluator.updateDeclarations(event);
            }
        });
        return runner;
    }

    private void readInput(LineEditor editor) {
        while (tool.prepareForInput()) {
            if (Boolean.getBoolean(TerminalOutput.TERMINAL_PROPERTY)) {
                RuntimeWarmup.start();
            }
            Optional<String> input = editor.readInput(tool.getPrompt(), tool.getContinuationPrompt());
            if (input.isEmpty()) {
                return;
            }
            processInput(input.get());
        }
    }

    private boolean isComplete(String input) {
        if (SnippetSplitter.startsWithBlockCommand(input)) {
            return SnippetSplitter.hasEndCommand(input);
        }
        if (CodeAssistant.isHelpQuery(input)) {
            return true;
        }
        if (LineContinuation.isContinuation(input)) {
            return LineContinuation.isClause(input) || tool.isComplete("x " + input);
        }
        return input.startsWith("/") && !input.startsWith("/*") && !input.contains("\n")
                ? tool.isComplete(input)
                : !getState().evaluator().createAssistant().isIncomplete(input);
    }

    private void processInput(String input) {
        if (CodeAssistant.isHelpQuery(input)) {
            System.out.println(getState().evaluator().createAssistant().answerQuery(input));
            return;
        }
        if (ShellTool.isCommand(input) && !LineContinuation.isContinuation(input) && !input.contains("\n")) {
            // The splitter knows only the commands that start with a letter, and jshell also has /! and /1.
            runFragment(new SourceFragment(new ScriptSource("input", input), 0, input));
            return;
        }
        String code = input;
        if (LineContinuation.isContinuation(input)) {
            try {
                code = getState().continuation().join(input);
            } catch (SnippetException failure) {
                printMessage(failure.getReport());
                return;
            }
        }
        runFragments(new ScriptSource("input", code), false);
    }

    private boolean openScript(ScriptSource script) {
        if (!tool.isRunningStartup()) {
            return runFragments(script, true);
        }
        SnippetEvaluator evaluator = getState().evaluator();
        try {
            return evaluator.runStartup(() -> evaluator.split(evaluator.declareStartupImports(script)).stream()
                    .allMatch(fragment -> fragment.isCommand()
                            ? tool.runCommand(fragment.text().strip())
                            : tool.runSnippet(fragment.text())));
        } catch (SnippetException failure) {
            printMessage(failure.getReport());
            return false;
        }
    }

    /** Runs the snippets and commands of {@code source} up to the first that fails; returns whether none did. */
    private boolean runFragments(ScriptSource source, boolean isFile) {
        Iterator<SourceFragment> fragments =
                getState().evaluator().split(source).iterator();
        while (fragments.hasNext() && tool.prepareForInput()) {
            if (!runFragment(fragments.next())) {
                if (isFile && fragments.hasNext()) {
                    printMessage("/open stopped before " + fragments.next().getStartPosition());
                }
                return false;
            }
        }
        return true;
    }

    private boolean runFragment(SourceFragment fragment) {
        String text = fragment.text().strip();
        ShellState current = getState();
        lastEvent = null;
        hints.clear();
        try {
            if (ShellTool.isCommand(text)) {
                // The terminal is not watched for Ctrl-C here, since /edit hands it to an editor.
                current.continuation().clear();
                return current.evaluator().runInput(() -> tool.runCommand(text));
            }
            return tool.runInterruptibly(() -> current.evaluator().runInput(() -> {
                if (!fragment.isCommand()) {
                    return runSnippet(fragment, current);
                }
                current.continuation().clear();
                current.evaluator().evaluateFragment(fragment, SnippetInvoker.DIRECT, Output.current()::show);
                return true;
            }));
        } catch (SnippetException failure) {
            printMessage(failure.getReport());
            return false;
        } finally {
            Output.current().hideProgress();
        }
    }

    private boolean runSnippet(SourceFragment fragment, ShellState current) throws SnippetException {
        String text = fragment.text().strip();
        current.continuation().beforeSnippet(text);
        boolean isSuccess = false;
        try {
            boolean isEvaluated = current.evaluator().prepareSnippet(fragment, invoker);
            // jshell has not seen a declaration that is evaluated already, so it is asked to echo the variable.
            isSuccess = tool.runSnippet(isEvaluated ? current.continuation().getTargetName() : text);
            hints.stream().distinct().forEach(TerminalShell::printMessage);
        } finally {
            current.continuation().afterSnippet(lastEvent, isSuccess);
        }
        current.evaluator().declarePendingVariables(fragment);
        return isSuccess;
    }

    private static void printMessage(String message) {
        message.lines().forEach(line -> System.out.println(MESSAGE_PREFIX + line));
    }
}
