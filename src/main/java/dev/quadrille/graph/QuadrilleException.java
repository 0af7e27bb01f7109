package dev.quadrille.graph;

import org.jspecify.annotations.Nullable;

/**
 * Any failure that Quadrille reports. The message has the operation's name, the cause and, where possible, a remedy.
 */
public class QuadrilleException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String operation;
    private final String detail;

    public QuadrilleException(ErrorCode code, String operation, String detail) {
        this(code, operation, detail, null);
    }

    public QuadrilleException(ErrorCode code, String operation, String detail, @Nullable Throwable cause) {
        super(operation + ": " + detail, cause);
        this.code = code;
        this.operation = operation;
        this.detail = detail;
    }

    /** The kind of failure. */
    public ErrorCode code() {
        return code;
    }

    /** The name of the call that failed. */
    public String operation() {
        return operation;
    }

    /** The message without the operation's name. */
    public String detail() {
        return detail;
    }
}
