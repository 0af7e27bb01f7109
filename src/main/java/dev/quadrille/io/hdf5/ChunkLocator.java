package dev.quadrille.io.hdf5;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.InputFile;
import io.jhdf.Constants;
import io.jhdf.Utils;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.dataset.chunked.DatasetInfo;
import io.jhdf.dataset.chunked.indexing.ChunkIndex;
import io.jhdf.dataset.chunked.indexing.ExtensibleArrayIndex;
import io.jhdf.dataset.chunked.indexing.FixedArrayIndex;
import io.jhdf.dataset.chunked.indexing.ImplicitChunkIndex;
import io.jhdf.exceptions.HdfException;
import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessageV4;
import io.jhdf.storage.HdfBackingStorage;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the encoded bytes of a dataset's chunks.
 *
 * <p>The array indexes of HDF5 1.10 number the chunks of the dataset's maximum shape, with an unlimited axis as the
 * slowest. jHDF assumes the current shape and axis order, and would return other chunks, so the number is computed here.
 */
final class ChunkLocator {
    // The types of chunk index in a layout message.
    private static final int IMPLICIT = 2;
    private static final int FIXED_ARRAY = 3;
    private static final int EXTENSIBLE_ARRAY = 4;

    private static final long UNLIMITED = -1;

    /** In an extensible array's header, the element count follows 12 bytes and four other lengths. */
    private static final int ARRAY_HEADER_PREFIX_BYTES = 12;

    private static final int LENGTHS_BEFORE_ELEMENT_COUNT = 4;

    private final HdfBackingStorage storage;
    private final ChunkedDataset dataset;
    private final int[] chunkShape;
    private final long[] maxShape;

    /** The axes from the slowest to the fastest in the numbering of an array index. */
    private final int[] axisOrder;

    /** The elements of an array index, or null for another type of index. */
    private @Nullable List<Chunk> numberedChunks;

    ChunkLocator(InputFile file, HdfBackingStorage storage, ChunkedDataset dataset, int chunkBytes) {
        this.storage = storage;
        this.dataset = dataset;
        this.chunkShape = dataset.getChunkDimensions();
        this.maxShape = dataset.getMaxSize();
        this.axisOrder = IntStream.concat(
                        IntStream.range(0, maxShape.length).filter(axis -> maxShape[axis] == UNLIMITED),
                        IntStream.range(0, maxShape.length).filter(axis -> maxShape[axis] != UNLIMITED))
                .toArray();
        if (((DatasetBase) dataset).getHeader().getMessageOfType(DataLayoutMessage.class)
                        instanceof ChunkedDataLayoutMessageV4 layout
                && layout.getAddress() != Constants.UNDEFINED_ADDRESS) {
            DatasetInfo info = new DatasetInfo(chunkBytes, new long[] {countChunksThroughLast()}, new int[] {1});
            ChunkIndex index = switch (layout.getIndexingType()) {
                case IMPLICIT -> new ImplicitChunkIndex(layout.getAddress(), info);
                case FIXED_ARRAY -> new FixedArrayIndex(storage, layout.getAddress(), info);
                case EXTENSIBLE_ARRAY -> readExtensibleArray(file, layout.getAddress(), info);
                default -> null;
            };
            numberedChunks = index == null ? null : List.copyOf(index.getAllChunks());
        }
    }

    /** Whether no chunk was ever written. */
    boolean isEmpty() {
        return numberedChunks == null ? dataset.isEmpty() : numberedChunks.isEmpty();
    }

    /** Returns the chunk whose first element is at {@code origin}, or null if it was never written. */
    @Nullable
    ByteBuffer findChunk(int[] origin) {
        if (numberedChunks != null) {
            long number = getChunkNumber(IntStream.of(origin).asLongStream().toArray());
            Chunk chunk = number < numberedChunks.size() ? numberedChunks.get((int) number) : null;
            return chunk == null || chunk.getAddress() == Constants.UNDEFINED_ADDRESS
                    ? null
                    : storage.readBufferFromAddress(chunk.getAddress(), chunk.getSize());
        }
        try {
            return dataset.getRawChunkBuffer(origin);
        } catch (HdfException failure) {
            // jHDF reports an absent chunk only by this message.
            if (String.valueOf(failure.getMessage()).startsWith("No chunk with offset ")) {
                return null;
            }
            throw failure;
        }
    }

    /** jHDF loses count at a chunk that was never written, so an array with such a gap is rejected. */
    private ChunkIndex readExtensibleArray(InputFile file, long address, DatasetInfo info) {
        ChunkIndex index = new ExtensibleArrayIndex(storage, address, info);
        int lengthBytes = storage.getSizeOfLengths();
        long elementCount = Utils.readBytesAsUnsignedLong(
                storage.readBufferFromAddress(
                        address + ARRAY_HEADER_PREFIX_BYTES + (long) LENGTHS_BEFORE_ELEMENT_COUNT * lengthBytes,
                        lengthBytes),
                lengthBytes);
        // The array keeps its element count when the dataset shrinks.
        if (index.getAllChunks().size() < Math.min(elementCount, countChunksThroughLast())) {
            throw file.createError(
                    ErrorCode.UNSUPPORTED,
                    "a resizable dataset in the format of HDF5 1.10 with unwritten chunks between written ones; copy it"
                            + " with h5repack --low=0 --high=1, or with h5py's default libver");
        }
        return index;
    }

    /** The number of the chunk that holds the dataset's last element, plus one. */
    private long countChunksThroughLast() {
        long[] shape = dataset.getDimensionsAsLong();
        return 1
                + getChunkNumber(IntStream.range(0, shape.length)
                        .mapToLong(axis -> shape[axis] - 1)
                        .toArray());
    }

    private long getChunkNumber(long[] position) {
        long number = 0;
        for (int axis : axisOrder) {
            number = number * Math.ceilDiv(maxShape[axis], chunkShape[axis]) + position[axis] / chunkShape[axis];
        }
        return number;
    }
}
