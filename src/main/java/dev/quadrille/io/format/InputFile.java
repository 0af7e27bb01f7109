package dev.quadrille.io.format;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Output;
import dev.quadrille.session.Progress;
import dev.quadrille.session.Session;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * A file that an operation reads. Every error and notice names the operation and the file.
 *
 * @param memberSuffix the text after the file name in messages about one of its members
 */
public record InputFile(String operation, Path path, String memberSuffix) {
    /** The maximum compression ratio of the Deflate algorithm. */
    public static final int MAX_DEFLATE_RATIO = 1032;

    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    /** An operation that reads the file. */
    @FunctionalInterface
    public interface ReadAction<T> {
        T run() throws IOException;
    }

    public InputFile(String operation, Path path) {
        this(operation, path, "");
    }

    /** Reads up to {@code byteCount} bytes from the start of the file, as ISO-8859-1. */
    public String readPrefix(int byteCount) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            return new String(in.readNBytes(byteCount), StandardCharsets.ISO_8859_1);
        }
    }

    public InputFile member(String name) {
        return new InputFile(operation, path, ", member " + Excerpt.of(name));
    }

    /** Runs {@code action}, and translates I/O exceptions to error codes. */
    public <T> T read(ReadAction<T> action) {
        if (!Files.exists(path)) {
            String resolvedPath = path.isAbsolute() ? "" : " (resolved to " + path.toAbsolutePath() + ")";
            throw createError(ErrorCode.CANNOT_OPEN, "no such file" + resolvedPath);
        }
        if (!Files.isRegularFile(path)) {
            throw createError(ErrorCode.CANNOT_OPEN, "the path is a directory, a pipe or a device, not a regular file");
        }
        try {
            return action.run();
        } catch (IOException cause) {
            throw translateException(cause);
        } catch (UncheckedIOException wrapped) {
            throw translateException(Objects.requireNonNull(wrapped.getCause()));
        } catch (QuadrilleException failure) {
            throw Interrupts.clearFlagIfInterrupt(failure);
        }
    }

    /** Opens the file, decompressing it if its name ends in {@code .gz}. */
    public InputStream open() throws IOException {
        InputStream raw = Files.newInputStream(path);
        try {
            return FileExtension.isGzip(path) ? new GZIPInputStream(raw, GZIP_BUFFER_BYTES) : raw;
        } catch (IOException notGzip) {
            raw.close();
            throw notGzip;
        }
    }

    /** Returns an upper bound on the number of bytes that {@link #open} yields. */
    public long getMaxByteCount() throws IOException {
        return Files.size(path) * (FileExtension.isGzip(path) ? MAX_DEFLATE_RATIO : 1);
    }

    /** Allocates a host buffer of {@code rows} x {@code cols} elements. Throws if it exceeds the memory budget. */
    public HostBuffer allocate(DType type, long rows, long cols) {
        checkShape(rows, cols);
        try {
            return Session.current().hostAccess().allocate(type, rows, cols);
        } catch (QuadrilleException cause) {
            if (cause.code() != ErrorCode.OUT_OF_MEMORY) {
                throw cause;
            }
            String detail = "a dense " + rows + " x " + cols + " " + type + " matrix does not fit: " + cause.detail();
            throw new QuadrilleException(
                    ErrorCode.SECTION_TOO_LARGE, operation, path + memberSuffix + ": " + detail, cause);
        }
    }

    /** Rejects a shape whose byte count could overflow. */
    public void checkShape(long rows, long cols) {
        if (Math.max(rows, cols) > Node.MAX_ELEMENTS || (double) rows * cols > Node.MAX_ELEMENTS) {
            throw createError(ErrorCode.SECTION_TOO_LARGE, rows + " x " + cols + " exceeds the limit of 2^56 elements");
        }
    }

    public QuadrilleException createError(ErrorCode code, String detail) {
        return new QuadrilleException(code, operation, path + memberSuffix + ": " + detail);
    }

    /**
     * Throws if {@code reader} is interrupted. Its flag stays set so that worker threads stop too; {@link #read} clears
     * it.
     */
    public void checkInterrupt(Thread reader) {
        if (reader.isInterrupted()) {
            throw createError(ErrorCode.INTERRUPTED, "interrupted");
        }
    }

    public QuadrilleException createFormatError(String detail) {
        return createError(ErrorCode.BAD_FORMAT, detail);
    }

    public QuadrilleException createTruncationError(String detail) {
        return createError(ErrorCode.ENDS_EARLY, detail + "; the file may be truncated, so copy or write it again");
    }

    /** Starts a progress bar of {@code stepCount} steps, which is displayed only if reading is slow. */
    public Progress startProgress(long stepCount) {
        return Progress.start(operation + " " + path.getFileName(), stepCount);
    }

    /** Prints a one-line notice, such as that something was omitted. */
    public void printNotice(String text) {
        Output.current().print(operation + ": " + path.getFileName() + memberSuffix + ": " + text);
    }

    /**
     * Prints a notice, since a missing line ending is the only sign of a file that is truncated inside its last value.
     */
    public void reportMissingLineEnd(long line) {
        printNotice(
                "the last line (" + line + ") has no line end; if the file is truncated, its last value is incomplete");
    }

    /** Prints an {@code UNSUPPORTED} error of a member as a notice, and rethrows any other error. */
    public void skipIfUnsupported(QuadrilleException cause) {
        if (cause.code() != ErrorCode.UNSUPPORTED) {
            throw cause;
        }
        printNotice("omitted: " + getReason(cause));
    }

    /** Returns the detail of {@code failure} without this file's name. */
    public String getReason(QuadrilleException failure) {
        return failure.detail().replace(path + memberSuffix + ": ", "");
    }

    private QuadrilleException translateException(IOException cause) {
        QuadrilleException translated = switch (cause) {
            case EOFException _ -> createTruncationError("unexpected end of file");
            case ZipException _ ->
                createFormatError(
                        "the archive is damaged, or its format does not match its extension: " + cause.getMessage());
            case AccessDeniedException _ -> createError(ErrorCode.CANNOT_OPEN, "read permission denied");
            // An interrupt closes the channel for every thread that reads it.
            case ClosedChannelException _ -> createError(ErrorCode.INTERRUPTED, "interrupted");
            default -> createError(ErrorCode.CANNOT_OPEN, "cannot read the file: " + cause.getMessage());
        };
        return Interrupts.clearFlagIfInterrupt(
                new QuadrilleException(translated.code(), operation, translated.detail(), cause));
    }
}
