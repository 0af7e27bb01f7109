package dev.quadrille.shell;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.EvalException;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.UnresolvedReferenceException;

/** Formats compile errors and exceptions with the user's source names and line numbers. */
final class ErrorReporter {
    private static final String COMPILE_ERROR = "CompileError";
    private static final String INDENT = "    ";
    /** Limits the frames of a report, since a stack overflow has over a thousand. */
    private static final int MAX_FRAMES = 12;

    /** If only one method has the name, javac reports an invalid argument as incompatible types. */
    private static final Pattern ARGUMENT_MISMATCH_CODE =
            Pattern.compile("compiler\\.err\\.(cant\\.apply|prob\\.found\\.req)");

    private final JShell jshell;
    /** The file name of a JShell stack frame is "#" followed by the snippet's id. */
    private final Map<String, SourceFragment> fragmentsByFileName = new HashMap<>();

    ErrorReporter(JShell jshell) {
        this.jshell = jshell;
    }

    void registerSnippet(Snippet snippet, SourceFragment fragment) {
        fragmentsByFileName.put("#" + snippet.id(), fragment);
    }

    static SnippetException reportInterruption(SourceFragment fragment) {
        return new SnippetException(
                "Interrupted", "interrupted", List.of(fragment.getStartPosition() + ": interrupted"));
    }

    static SnippetException reportRejection(SourceFragment fragment, String message) {
        SourcePosition position = fragment.getStartPosition();
        return new SnippetException(
                COMPILE_ERROR, message, List.of(position + ": error: " + message, INDENT + position.getLineText()));
    }

    SnippetException reportCompileErrors(Snippet snippet, SourceFragment fragment) {
        List<Diag> errors = jshell.diagnostics(snippet).filter(Diag::isError).toList();
        if (errors.isEmpty()) {
            return reportRejection(
                    fragment,
                    snippet instanceof DeclarationSnippet declared ? describeUnresolved(declared) : "not valid Java");
        }
        List<String> report = new ArrayList<>();
        for (Diag error : errors) {
            SourcePosition position = findErrorStart(error, fragment);
            report.add(position + ": error: " + getMessage(error));
            report.add(INDENT + position.getLineText());
            report.add(
                    INDENT + position.formatUnderline(fragment.start() + error.getEndPosition() - position.offset()));
            findShadowedImportHint(error, position).or(() -> findHint(error)).ifPresent(report::add);
        }
        return new SnippetException(COMPILE_ERROR, getMessage(errors.getFirst()), report);
    }

    /** The range of an error in a call chain starts at the receiver, which may be lines above the failing call. */
    private static SourcePosition findErrorStart(Diag error, SourceFragment fragment) {
        SourcePosition rangeStart = fragment.getPositionOfOffset(error.getStartPosition());
        SourcePosition lineStart =
                fragment.getPositionOfOffset(error.getPosition()).findFirstNonBlankOfLine();
        return lineStart.offset() > rangeStart.offset() ? lineStart : rangeStart;
    }

    SnippetException reportException(Throwable thrown, SourceFragment fragment) {
        SourcePosition position = Stream.of(thrown.getStackTrace())
                .flatMap(frame -> findPosition(frame).stream())
                .reduce((_, outer) -> outer)
                .orElse(fragment.getStartPosition());
        List<String> report = new ArrayList<>();
        report.add(position + ": " + formatHeadline(thrown));
        report.add(INDENT + position.getLineText().strip());
        List<String> frames = formatFrames(thrown);
        if (!frames.equals(List.of("  at " + position))) {
            report.addAll(frames);
        }
        for (Throwable cause = thrown.getCause(); cause != null; cause = cause.getCause()) {
            report.add("Caused by: " + formatHeadline(cause));
            report.addAll(formatFrames(cause));
        }
        if (getExceptionName(thrown).equals(OutOfMemoryError.class.getSimpleName())) {
            report.add("Java's heap holds " + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MB. Set large variables to null, or start again with a limit such as JDK_JAVA_OPTIONS=-Xmx8g.");
        }
        return new SnippetException(getExceptionName(thrown), getMessage(thrown), report);
    }

    private List<String> formatFrames(Throwable thrown) {
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            Optional<SourcePosition> position = findPosition(frame);
            if (position.isPresent()) {
                String method = frame.getMethodName();
                frames.add("  at " + (method.isEmpty() ? position.get() : method + " (" + position.get() + ")"));
            } else if (thrown instanceof EvalException) {
                // Any other exception was thrown while a result was rendered, and has only front-end frames.
                frames.add("  at " + frame);
            }
        }
        if (frames.size() <= MAX_FRAMES) {
            return frames;
        }
        List<String> shortened = new ArrayList<>(frames.subList(0, MAX_FRAMES));
        shortened.add("  ... " + (frames.size() - MAX_FRAMES) + " more");
        return shortened;
    }

    static Optional<String> findHint(Diag error) {
        return CompileHints.findHint(getMessage(error));
    }

    private Optional<SourcePosition> findPosition(StackTraceElement frame) {
        return Optional.ofNullable(fragmentsByFileName.get(frame.getFileName()))
                .map(fragment -> fragment.getPositionOfLine(frame.getLineNumber()));
    }

    private String formatHeadline(Throwable thrown) {
        String message = getMessage(thrown);
        return message.isEmpty() ? getExceptionName(thrown) : getExceptionName(thrown) + ": " + message;
    }

    private static String getExceptionName(Throwable thrown) {
        String className = thrown instanceof EvalException evaluated
                ? evaluated.getExceptionClassName()
                : thrown.getClass().getName();
        return className.replaceFirst(".*[.$]", "");
    }

    private String getMessage(Throwable thrown) {
        return thrown instanceof UnresolvedReferenceException reference
                ? describeUnresolved(reference.getSnippet())
                : WrapperClasses.removeWrapperNames(Objects.requireNonNullElse(thrown.getMessage(), ""));
    }

    /** Returns javac's message without the line that names JShell's wrapper class as the location. */
    private static String getMessage(Diag error) {
        return error.getMessage(Locale.ROOT).replaceAll("\\R\\s*location: class\\s*$", "");
    }

    private String describeUnresolved(DeclarationSnippet snippet) {
        List<String> missing = jshell.unresolvedDependencies(snippet).toList();
        return missing.isEmpty()
                ? snippet.name() + " no longer compiles; declare it again"
                : snippet.name() + " cannot be used until this is declared: " + String.join(", ", missing);
    }

    private Optional<String> findShadowedImportHint(Diag error, SourcePosition position) {
        if (!ARGUMENT_MISMATCH_CODE.matcher(error.getCode()).lookingAt()) {
            return Optional.empty();
        }
        return jshell.methods()
                .map(MethodSnippet::name)
                .filter(name -> Pattern.compile("(?<![.\\w])" + Pattern.quote(name) + "\\s*\\(")
                        .matcher(position.getLineText())
                        .find())
                .flatMap(name -> CompileHints.findShadowingHint(name).stream())
                .findFirst();
    }
}
