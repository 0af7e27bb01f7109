package dev.quadrille.device;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The part of a host buffer from {@code byteOffset} to its end, as the input of a kernel. It does not own the memory. */
record MemorySlice(Memory whole, long byteOffset) implements Memory {
    @Override
    public long bytes() {
        return whole.bytes() - byteOffset;
    }

    @Override
    public MemorySegment onHost() {
        return Objects.requireNonNull(whole.onHost()).asSlice(byteOffset);
    }

    @Override
    public long getHostAddress() {
        return whole.getHostAddress() + byteOffset;
    }

    @Override
    public void free() {}
}
