package dev.quadrille.io.format;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.session.TerminalSanitizer;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;

/** Runs a third-party file reader, and translates the ways in which it fails on damaged input to error codes. */
public final class LibraryCalls {
    private LibraryCalls() {}

    /** Runs {@code action}, which reads {@code file} in the format called {@code formatName}. */
    public static <T> T read(InputFile file, String formatName, InputFile.ReadAction<T> action) throws IOException {
        try {
            return action.run();
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError | InternalError failure) {
            Throwable cause = failure;
            while (cause.getCause() != null && !(cause instanceof QuadrilleException)) {
                cause = cause.getCause();
            }
            file.checkInterrupt(Thread.currentThread());
            throw switch (cause) {
                case QuadrilleException translated -> translated;
                case EOFException truncated -> new UncheckedIOException(truncated);
                case AccessDeniedException denied -> new UncheckedIOException(denied);
                case OutOfMemoryError _ ->
                    file.createError(
                            ErrorCode.SECTION_TOO_LARGE,
                            "the file's contents exceed the Java heap; it may be damaged, or need a larger -Xmx");
                default ->
                    new QuadrilleException(
                            ErrorCode.BAD_FORMAT,
                            file.operation(),
                            file.path() + file.memberSuffix() + ": the " + formatName
                                    + " file is damaged, or uses an unsupported feature: " + describe(cause),
                            failure);
            };
        }
    }

    private static String describe(Throwable cause) {
        String message = cause instanceof StackOverflowError ? "nested too deeply" : cause.getMessage();
        return TerminalSanitizer.sanitize(
                message == null
                        ? cause.getClass().getSimpleName()
                        : message.lines().findFirst().orElse(""));
    }
}
