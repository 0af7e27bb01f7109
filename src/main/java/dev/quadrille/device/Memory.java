package dev.quadrille.device;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One allocation on a device. */
public interface Memory {
    /** The pool adds this many bytes to each request, so that a vector load may read past the last element. */
    int PADDING = 64;

    long bytes();

    /** The memory as a segment if the host can address it and all work on it is synchronous; otherwise null. */
    @Nullable
    MemorySegment onHost();

    /** The address of {@link #onHost}, which must not be null. */
    default long getHostAddress() {
        return Objects.requireNonNull(onHost()).address();
    }

    /**
     * The part from {@code byteOffset} on, as an argument of a kernel. It does not own the memory. On a GPU,
     * {@code byteOffset} must be a multiple of {@link dev.quadrille.compiler.trace.StridedView#GPU_ALIGNMENT}.
     */
    default Memory slice(long byteOffset) {
        return new MemorySlice(this, byteOffset);
    }

    /** Frees the memory after all work that was already submitted has completed. */
    void free();
}
