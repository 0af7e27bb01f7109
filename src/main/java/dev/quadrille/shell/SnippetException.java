package dev.quadrille.shell;

import java.util.List;

/** A snippet did not compile, threw, or was interrupted. The message is a summary of the cause. */
public final class SnippetException extends Exception {
    private static final long serialVersionUID = 1L;

    private final String errorName;
    private final String report;

    SnippetException(String errorName, String message, List<String> report) {
        super(message, null, false, false);
        this.errorName = errorName;
        this.report = String.join("\n", report);
    }

    /** {@code CompileError}, {@code Interrupted}, or the simple name of the exception that was thrown. */
    public String getErrorName() {
        return errorName;
    }

    /** The lines to display. The first starts with the source's name and line number. */
    public String getReport() {
        return report;
    }
}
