package dev.quadrille.device;

/** The buffers and scalars of one run of a plan. Only the thread that runs the kernel may call it. */
public interface ExecutionFrame {
    /** Returns the plan's buffer {@code bufferIndex}. A buffer that a kernel writes is allocated on first access. */
    Memory getBuffer(int bufferIndex);

    /** Returns the bits of the scalar in {@code slot}. */
    long getScalarBits(int slot);

    /** Allocates {@code bytes} of uninitialized memory, which returns to the pool after the kernel is launched. */
    Memory allocateScratch(long bytes);
}
