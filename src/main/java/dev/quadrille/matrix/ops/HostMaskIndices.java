package dev.quadrille.matrix.ops;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Node;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/**
 * Lists the true elements of a mask in host memory. With few cores this is faster than a scan and a scatter. It takes
 * eight elements at a time from Java arrays, because a memory segment is slow until C2 has compiled its reader.
 */
final class HostMaskIndices {
    private static final int CHUNK_WORDS = 512;

    private static final long LOW_BITS = 0x7F7F_7F7F_7F7F_7F7FL;

    private final MemorySegment mask;

    /** The current chunk. The lowest byte of a word is its first element. */
    private final long[] words;

    private HostMaskIndices(MemorySegment mask) {
        this.mask = mask;
        this.words = new long[(int) Math.min(CHUNK_WORDS, Math.ceilDiv(mask.byteSize(), Long.BYTES))];
    }

    /** Returns an {@code I64} column on {@code device}; {@code mask} is not empty. */
    static Node find(MemorySegment mask, DeviceHandle device) {
        HostMaskIndices finder = new HostMaskIndices(mask);
        long chunkBytes = (long) finder.words.length * Long.BYTES;
        long count = 0;
        for (long start = 0; start < mask.byteSize(); start += chunkBytes) {
            count += finder.countInChunk(start);
        }
        HostBuffer result = Session.current().hostAccess().allocate(DType.I64, count, 1);
        long[] indices = new long[(int) Math.min(chunkBytes, count)];
        for (long start = 0, written = 0; written < count; start += chunkBytes) {
            int chunkCount = finder.listInChunk(start, indices);
            MemorySegment.copy(indices, 0, result.segment(), ValueLayout.JAVA_LONG, written * Long.BYTES, chunkCount);
            written += chunkCount;
        }
        return result.toNode(device);
    }

    private int countInChunk(long start) {
        loadChunk(start);
        int count = 0;
        for (long word : words) {
            count += Long.bitCount(markNonzeroBytes(word));
        }
        return count;
    }

    private int listInChunk(long start, long[] indices) {
        loadChunk(start);
        int count = 0;
        for (int index = 0; index < words.length; index++) {
            for (long word = markNonzeroBytes(words[index]); word != 0; word &= word - 1) {
                indices[count++] = start + (long) index * Long.BYTES + Long.numberOfTrailingZeros(word) / Byte.SIZE;
            }
        }
        return count;
    }

    /** Keeps only the highest bit of each byte, set if the byte is not 0. */
    private static long markNonzeroBytes(long word) {
        return (((word & LOW_BITS) + LOW_BITS) | word) & ~LOW_BITS;
    }

    // Every supported platform is little-endian.
    private void loadChunk(long start) {
        long bytes = Math.min(mask.byteSize() - start, (long) words.length * Long.BYTES);
        Arrays.fill(words, (int) (bytes / Long.BYTES), words.length, 0);
        MemorySegment.copy(mask, start, MemorySegment.ofArray(words), 0, bytes);
    }
}
