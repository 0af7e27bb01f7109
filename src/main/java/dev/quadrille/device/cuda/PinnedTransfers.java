package dev.quadrille.device.cuda;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/** Double-buffered copies through pinned memory, so that the GPU transfers one chunk while the host copies another. */
final class PinnedTransfers {
    private static final long CHUNK_BYTES = 4L << 20;
    private static final int DISABLE_TIMING = 2;

    /** A pinned buffer, and the event recorded after the last copy enqueued to or from it. */
    private record Slot(MemorySegment pinned, long event) {}

    private final CudaStream stream;
    private final List<Slot> slots;
    private int slotIndex;

    PinnedTransfers(CudaStream stream) {
        this.stream = stream;
        slots = Stream.generate(() -> new Slot(
                        MemorySegment.ofAddress(stream.cuda().getLong("cuMemAllocHost_v2", CHUNK_BYTES))
                                .reinterpret(CHUNK_BYTES),
                        stream.cuda().getLong("cuEventCreate", DISABLE_TIMING)))
                .limit(2)
                .toList();
    }

    void write(long target, MemorySegment source) {
        for (long offset = 0; offset < source.byteSize(); offset += CHUNK_BYTES) {
            MemorySegment chunk = sliceChunk(source, offset);
            Slot slot = nextSlot();
            awaitSlot(slot).copyFrom(chunk);
            stream.cuda()
                    .call("cuMemcpyHtoDAsync_v2", target + offset, slot.pinned(), chunk.byteSize(), stream.handle());
            recordEvent(slot);
        }
    }

    void read(long source, MemorySegment target) {
        Slot pending = enqueueRead(source, sliceChunk(target, 0).byteSize());
        for (long offset = 0; offset < target.byteSize(); offset += CHUNK_BYTES) {
            Slot slot = pending;
            long next = offset + CHUNK_BYTES;
            if (next < target.byteSize()) {
                pending = enqueueRead(source + next, sliceChunk(target, next).byteSize());
            }
            MemorySegment chunk = sliceChunk(target, offset);
            chunk.copyFrom(awaitSlot(slot).asSlice(0, chunk.byteSize()));
        }
    }

    private Slot enqueueRead(long source, long bytes) {
        Slot slot = nextSlot();
        stream.cuda().call("cuMemcpyDtoHAsync_v2", slot.pinned(), source, bytes, stream.handle());
        recordEvent(slot);
        return slot;
    }

    private Slot nextSlot() {
        slotIndex ^= 1;
        return slots.get(slotIndex);
    }

    private void recordEvent(Slot slot) {
        stream.cuda().call("cuEventRecord", slot.event(), stream.handle());
    }

    private MemorySegment awaitSlot(Slot slot) {
        stream.cuda().call("cuEventSynchronize", slot.event());
        return slot.pinned();
    }

    private static MemorySegment sliceChunk(MemorySegment segment, long start) {
        return segment.asSlice(start, Math.min(CHUNK_BYTES, segment.byteSize() - start));
    }
}
