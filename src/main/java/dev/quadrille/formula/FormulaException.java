package dev.quadrille.formula;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An error at one character of a formula, which each front end formats itself. */
public final class FormulaException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The number of characters quoted on each side of the error, since a generated formula may be one long line. */
    private static final int CONTEXT_LENGTH = 60;

    /** The interpreter replaces this with the offset of the current expression. */
    static final int UNKNOWN_OFFSET = -1;

    private final ErrorCode code;
    private final int offset;

    /** The Python exception that {@code raise} named, or null. */
    private @Nullable String exceptionType;

    /** Creates an error whose offset is set by the interpreter, which knows the current expression. */
    FormulaException(String detail) {
        this(ErrorCode.BAD_ARGUMENT, detail);
    }

    FormulaException(ErrorCode code, String detail) {
        this(code, UNKNOWN_OFFSET, detail);
    }

    FormulaException(int offset, String detail) {
        this(ErrorCode.BAD_ARGUMENT, offset, detail);
    }

    private FormulaException(ErrorCode code, int offset, String detail) {
        super(detail);
        this.code = code;
        this.offset = offset;
    }

    /** Creates the error of a {@code raise} or {@code assert}. */
    static FormulaException createRaised(String exceptionType, String detail) {
        var error = new FormulaException(
                exceptionType.equals("NotImplementedError") ? ErrorCode.UNSUPPORTED : ErrorCode.BAD_ARGUMENT, detail);
        error.exceptionType = exceptionType;
        return error;
    }

    private FormulaException copyWith(int newOffset, String detail) {
        var error = new FormulaException(code, newOffset, detail);
        error.exceptionType = exceptionType;
        return error;
    }

    /**
     * Whether {@code except typeName} handles this error. One that Python would not raise, such as an unsupported
     * argument, is never handled, since the handler would then compute another result than in Python.
     */
    boolean isHandledBy(String typeName) {
        String types = switch (code) {
            case UNSUPPORTED -> null;
            case SINGULAR, NOT_CONVERGED -> "LinAlgError ValueError";
            case SHAPE_MISMATCH, INNER_SIZE_MISMATCH -> "ValueError";
            case BAD_INDEX -> "IndexError KeyError LookupError";
            default -> exceptionType;
        };
        return types != null
                && List.of((types + " Exception BaseException").split(" ")).contains(typeName);
    }

    /** Runs {@code step}, and reports its failure at {@code offset} unless the failure has an offset already. */
    static <T> T runAtOffset(int offset, Supplier<T> step) {
        try {
            return step.get();
        } catch (QuadrilleException | FormulaException failure) {
            throw addOffset(failure, offset);
        }
    }

    /** Returns {@code failure} at {@code offset}, unless it has an offset already or is an interrupt. */
    static RuntimeException addOffset(RuntimeException failure, int offset) {
        return switch (failure) {
            case FormulaException error
            when error.offset == UNKNOWN_OFFSET -> error.copyWith(offset, error.getDetail());
            case QuadrilleException error
            when error.code() != ErrorCode.INTERRUPTED ->
                new FormulaException(error.code(), offset, String.valueOf(error.getMessage()));
            default -> failure;
        };
    }

    /** Returns the error without an offset, for a failure in {@code functionName}, which another text defines. */
    FormulaException moveToCaller(String functionName) {
        return copyWith(UNKNOWN_OFFSET, "in " + functionName + ": " + getDetail());
    }

    /** Returns the index of the error in the formula's text. */
    public int getOffset() {
        return Math.max(offset, 0);
    }

    /** Returns the message without the position. */
    public String getDetail() {
        return String.valueOf(getMessage());
    }

    /** Returns the exception that {@code calc} throws: the position, the message, and the line with a caret below it. */
    QuadrilleException toQuadrilleException(String text) {
        int index = getOffset();
        int lineStart = text.lastIndexOf('\n', index - 1) + 1;
        long line = text.chars().limit(index).filter(each -> each == '\n').count() + 1;
        String column = "column " + (text.codePointCount(lineStart, index) + 1);
        String position = text.strip().contains("\n") ? "line " + line + ", " + column : column;
        String before = text.substring(Math.max(lineStart, index - CONTEXT_LENGTH), index);
        String after = text.substring(index, Math.min(text.length(), index + CONTEXT_LENGTH))
                .lines()
                .findFirst()
                .orElse("");
        String caret = before.replaceAll("[^\t]", " ") + "^";
        return new QuadrilleException(
                code, "calc", position + ": " + getDetail() + "\n    " + before + after + "\n    " + caret);
    }
}
