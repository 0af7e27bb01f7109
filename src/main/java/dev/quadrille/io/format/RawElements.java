package dev.quadrille.io.format;

import dev.quadrille.graph.DType;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** Reads and normalizes elements that a file stores in binary form. */
public final class RawElements {
    /** A ByteBuffer is limited to 2 GiB; blocks of this size also balance the load among the cores. */
    private static final long BLOCK_BYTES = 1 << 23;

    private RawElements() {}

    /** Fills {@code target} with the bytes of {@code channel} from {@code offset} on, in parallel. */
    public static void read(InputFile file, FileChannel channel, long offset, MemorySegment target) throws IOException {
        ParallelBlocks.run(file, countBlocks(target), index -> () -> {
            ByteBuffer block = sliceBlock(target, index).asByteBuffer();
            while (block.hasRemaining()) {
                if (channel.read(block, offset + index * BLOCK_BYTES + block.position()) < 0) {
                    throw new EOFException();
                }
            }
        });
    }

    public static int countBlocks(MemorySegment elements) {
        return (int) Math.ceilDiv(elements.byteSize(), BLOCK_BYTES);
    }

    public static MemorySegment sliceBlock(MemorySegment elements, int index) {
        long start = index * BLOCK_BYTES;
        return elements.asSlice(start, Math.min(BLOCK_BYTES, elements.byteSize() - start));
    }

    /** Converts {@code elements} in place from {@code order} to the native byte order, and nonzero booleans to 1. */
    public static void normalize(MemorySegment elements, DType type, ByteOrder order) {
        if (type == DType.BOOL) {
            for (long index = 0; index < elements.byteSize(); index++) {
                type.write(elements, index, type.read(elements, index) == 0 ? 0 : 1);
            }
        } else if (type.bytes() > 1 && !order.equals(ByteOrder.nativeOrder())) {
            ValueLayout layout = switch (type.bytes()) {
                case Short.BYTES -> ValueLayout.JAVA_SHORT_UNALIGNED;
                case Integer.BYTES -> ValueLayout.JAVA_INT_UNALIGNED;
                default -> ValueLayout.JAVA_LONG_UNALIGNED;
            };
            MemorySegment.copy(
                    elements, layout.withOrder(order), 0, elements, layout, 0, elements.byteSize() / type.bytes());
        }
    }
}
