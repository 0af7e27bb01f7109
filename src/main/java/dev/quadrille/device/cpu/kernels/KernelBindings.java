package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Memory;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import java.util.ArrayList;

/**
 * Numbers the addresses and scalars that a run needs, so that the calling thread can get them from the frame at once.
 * It also lays out each worker's scratch memory.
 */
final class KernelBindings {
    private enum Kind {
        BUFFER,
        SCALAR,
        /** Memory that all workers share during one run. */
        SHARED,
        /** A buffer of which each worker holds only the current block of rows. */
        LOCAL
    }

    /** @param number a buffer's number or a scalar's slot */
    private record Entry(Kind kind, int number, long bytes) {}

    private final ArrayList<Entry> entries = new ArrayList<>();
    private long scratchBytes;

    /** Must precede any other use of the buffer. Each worker sets the address itself. */
    int addLocal(int buffer) {
        return findOrAddBuffer(Kind.LOCAL, buffer);
    }

    int addBuffer(int buffer) {
        return findOrAddBuffer(Kind.BUFFER, buffer);
    }

    int addScalar(int slot) {
        return add(new Entry(Kind.SCALAR, slot, 0));
    }

    /** Adds a buffer that is not in the plan and lasts for one run, and returns its number, which is negative. */
    int createTemporary(long bytes) {
        int buffer = -1 - entries.size();
        add(new Entry(Kind.SHARED, buffer, bytes + Memory.PADDING));
        return buffer;
    }

    /** Returns the offset of {@code bytes} in each worker's scratch memory, aligned and padded like a buffer. */
    long reserveScratch(long bytes) {
        long offset = scratchBytes;
        scratchBytes += bytes == 0 ? 0 : NativeMemory.alignToCacheLine(bytes) + Memory.PADDING;
        return offset;
    }

    long getScratchBytes() {
        return scratchBytes;
    }

    long[] resolve(ExecutionFrame frame) {
        long[] values = new long[entries.size()];
        for (int index = 0; index < values.length; index++) {
            Entry entry = entries.get(index);
            values[index] = switch (entry.kind) {
                case BUFFER -> frame.getBuffer(entry.number).getHostAddress();
                case SCALAR -> frame.getScalarBits(entry.number);
                case SHARED -> frame.allocateScratch(entry.bytes).getHostAddress();
                case LOCAL -> 0;
            };
        }
        return values;
    }

    // A kernel has few entries, and a loop over changing sizes prepares one in each step, so a map would be slower.
    private int findOrAddBuffer(Kind kind, int buffer) {
        for (int index = 0; index < entries.size(); index++) {
            Entry entry = entries.get(index);
            if (entry.number == buffer && entry.kind != Kind.SCALAR) {
                return index;
            }
        }
        return add(new Entry(kind, buffer, 0));
    }

    private int add(Entry entry) {
        entries.add(entry);
        return entries.size() - 1;
    }
}
