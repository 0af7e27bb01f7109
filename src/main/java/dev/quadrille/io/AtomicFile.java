package dev.quadrille.io;

import static java.nio.file.StandardOpenOption.WRITE;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/** Writes a temporary file and renames it, so that a full disk or a killed process leaves the old file intact. */
public final class AtomicFile {
    private static final int BUFFER_BYTES = 1 << 16;

    /** Linux's MAXSYMLINKS. */
    private static final int MAX_LINK_COUNT = 40;

    /** Writes a file's bytes to a destination, which it may close. */
    @FunctionalInterface
    public interface ContentWriter<T> {
        void writeTo(T destination) throws IOException;
    }

    private AtomicFile() {}

    /**
     * Replaces {@code path} by what {@code content} writes to a buffered stream. Failures have the code
     * {@code WRITE_FAILED}.
     */
    public static void write(String operation, Path path, ContentWriter<OutputStream> content) {
        writeChannel(operation, path, 0, channel -> {
            try (OutputStream stream = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES)) {
                content.writeTo(stream);
            }
        });
    }

    /**
     * Like {@link #write}, with a channel, which writes off-heap memory without a copy. Preallocates {@code minBytes}.
     */
    public static void writeChannel(String operation, Path path, long minBytes, ContentWriter<FileChannel> content) {
        writeFile(operation, path, temporaryFile -> {
            try (FileChannel channel = FileChannel.open(temporaryFile, WRITE)) {
                FilePreallocation.preallocate(temporaryFile, minBytes);
                content.writeTo(channel);
            }
        });
    }

    /** Like {@link #write}, for a library that opens the file itself. {@code content} gets an empty temporary file. */
    public static void writeFile(String operation, Path path, ContentWriter<Path> content) {
        try {
            replaceFile(path, content);
        } catch (IOException cause) {
            throw createWriteError(operation, path, cause);
        } catch (UncheckedIOException wrapped) {
            throw createWriteError(operation, path, Objects.requireNonNull(wrapped.getCause()));
        }
    }

    private static void replaceFile(Path path, ContentWriter<Path> content) throws IOException {
        // Renaming over a link would replace the link, and renaming ignores the old file's permissions.
        Path target = resolveLinks(path);
        boolean exists = Files.exists(path);
        if (exists && !Files.isRegularFile(target)) {
            throw new IOException("the path is a directory or a device, not a regular file");
        }
        if (exists && !Files.isWritable(target)) {
            throw new AccessDeniedException(target.toString());
        }
        String randomSuffix = Long.toHexString(ThreadLocalRandom.current().nextLong());
        Path temporaryFile = target.resolveSibling(".quadrille-" + randomSuffix + ".tmp");
        try {
            Files.createFile(temporaryFile);
            if (exists) {
                copyPermissions(target, temporaryFile);
            }
            content.writeTo(temporaryFile);
            if (exists) {
                forceToDisk(temporaryFile);
            }
            Files.move(temporaryFile, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporaryFile);
        }
    }

    /** Follows a chain of symbolic links. Unlike {@code toRealPath}, it accepts a target that does not exist. */
    private static Path resolveLinks(Path path) throws IOException {
        Path target = path;
        for (int linkCount = 0; Files.isSymbolicLink(target); linkCount++) {
            if (linkCount == MAX_LINK_COUNT) {
                throw new IOException("too many levels of symbolic links");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }

    /** Otherwise the rename may reach the disk first, and a power failure would lose both versions. */
    private static void forceToDisk(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            channel.force(false);
        }
    }

    private static void copyPermissions(Path source, Path destination) throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(source, PosixFileAttributeView.class);
        if (view != null) {
            Files.setPosixFilePermissions(destination, view.readAttributes().permissions());
        }
    }

    private static QuadrilleException createWriteError(String operation, Path path, IOException cause) {
        String reason = switch (cause) {
            case NoSuchFileException _ -> "the parent directory does not exist; create it first";
            case AccessDeniedException _ -> "permission denied; choose another file or directory";
            case ClosedByInterruptException _ -> "interrupted";
            case FileSystemException fileSystemError
            when fileSystemError.getReason() != null -> fileSystemError.getReason();
            default -> String.valueOf(cause.getMessage());
        };
        ErrorCode code = cause instanceof ClosedByInterruptException ? ErrorCode.INTERRUPTED : ErrorCode.WRITE_FAILED;
        return Interrupts.clearFlagIfInterrupt(
                new QuadrilleException(code, operation, "cannot write " + path + ": " + reason, cause));
    }
}
