package dev.quadrille.shell;

import static dev.quadrille.shell.JdkInternals.invokeMethod;
import static dev.quadrille.shell.JdkInternals.readField;

import java.lang.reflect.InvocationHandler;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** jshell's line editor, extended with Quadrille's multi-line input, completions and documentation. */
final class LineEditor implements AutoCloseable {
    private static final String TAB_WIDGET = "expand-or-complete";
    private static final Pattern OPEN_CALL = Pattern.compile("\\w\\($");

    private final Object console;
    private final Object reader;
    private final Supplier<CodeAssistant> assistant;

    /** The input that was incomplete at the last Enter, which is still evaluated if the input ends. */
    private String incompleteInput = "";

    private boolean hasEnded;

    @SuppressWarnings("unchecked") // The type of the reader's widget map.
    LineEditor(Object console, Predicate<String> completenessTest, Supplier<CodeAssistant> assistant) {
        this.console = console;
        this.reader = readField(console, "in");
        this.assistant = assistant;
        Object parser = invokeMethod(reader, "getParser");
        invokeMethod(reader, "setParser", JdkInternals.createReaderProxy("Parser", (proxy, method, arguments) -> {
            if (method.getName().equals("parse") && arguments.length == 3) {
                String input = (String) arguments[0];
                incompleteInput = completenessTest.test(input) ? "" : input;
                // jshell's parser decides by its own rules, so it gets a text for which they give the same answer.
                String substitute = incompleteInput.isEmpty()
                        ? ""
                        : SnippetSplitter.startsWithBlockCommand(input) ? "(" : "(" + input;
                return invokeMethod(parser, "parse", substitute, 0, arguments[2]);
            }
            return InvocationHandler.invokeDefault(proxy, method, arguments);
        }));
        var widgets = (Map<String, Object>) invokeMethod(reader, "getWidgets");
        Object javaCompletion = Objects.requireNonNull(widgets.get(TAB_WIDGET));
        widgets.put(
                TAB_WIDGET,
                JdkInternals.createReaderProxy(
                        "Widget", (_, method, _) -> handleTab() || (boolean) method.invoke(javaCompletion)));
    }

    /** Returns empty at the end of the input. */
    Optional<String> readInput(String prompt, String continuationPrompt) {
        if (hasEnded) {
            return Optional.empty();
        }
        incompleteInput = "";
        try {
            String input = (String) invokeMethod(console, "readLine", prompt, continuationPrompt, true, "");
            hasEnded = input == null;
            return Optional.of(hasEnded ? incompleteInput : input);
        } catch (IllegalStateException failure) {
            if (JdkInternals.findToolClass("IOContext$InputInterruptedException")
                    .isInstance(failure.getCause())) {
                return Optional.of("");
            }
            throw failure;
        }
    }

    /** Returns false to leave the key to jshell, which completes Java code. */
    private boolean handleTab() {
        Object buffer = invokeMethod(reader, "getBuffer");
        String code = (String) invokeMethod(buffer, "upToCursor");
        if (OPEN_CALL.matcher(code).find()) {
            String documentation = assistant.get().describeAt(code, code.length());
            if (!documentation.isEmpty()) {
                invokeMethod(reader, "printAbove", documentation);
                return true;
            }
        }
        if (!CodeAssistant.isOutsideJava(code)) {
            return false;
        }
        if (code.substring(code.lastIndexOf('\n') + 1).isBlank()) {
            invokeMethod(buffer, "write", "    ");
            return true;
        }
        Completions completions = assistant.get().findCompletions(code, code.length());
        String prefix = completions.candidates().stream()
                .reduce(LineEditor::findCommonPrefix)
                .orElse("");
        int typedLength = code.length() - completions.start();
        if (prefix.length() > typedLength) {
            invokeMethod(buffer, "write", prefix.substring(typedLength));
        } else if (completions.candidates().size() > 1) {
            invokeMethod(reader, "printAbove", String.join("  ", completions.candidates()));
        }
        return true;
    }

    private static String findCommonPrefix(String first, String second) {
        int mismatch = Arrays.mismatch(first.toCharArray(), second.toCharArray());
        return mismatch < 0 ? first : first.substring(0, mismatch);
    }

    /** Saves the history, and restores the terminal's mode. */
    @Override
    public void close() {
        invokeMethod(console, "close");
    }
}
