package dev.quadrille.io.hdf5;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.ParallelBlocks;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.exceptions.HdfException;
import io.jhdf.filter.BitShuffleFilter;
import io.jhdf.filter.ByteShuffleFilter;
import io.jhdf.filter.Lz4Filter;
import io.jhdf.filter.LzfFilter;
import io.jhdf.filter.PipelineFilterWithData;
import io.jhdf.storage.HdfBackingStorage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/**
 * Decodes the chunks of a dataset in parallel. It runs the filters itself, because jHDF neither limits the inflated
 * size nor verifies checksums.
 */
final class ChunkReader {
    private static final int DEFLATE = 1;
    private static final int SHUFFLE = 2;
    private static final int FLETCHER_32 = 3;
    private static final int LZF = 32_000;
    private static final int LZ4 = 32_004;
    private static final int BIT_SHUFFLE = 32_008;
    private static final int FLETCHER_MODULUS = 0xffff;

    private final InputFile file;
    private final ChunkLocator locator;
    private final Consumer<MemorySegment> filler;
    private final long[] shape;
    private final int[] chunkShape;
    private final int elementBytes;
    private final int chunkBytes;
    private final List<PipelineFilterWithData> filters;

    /** @param filler writes the elements of a chunk that is absent from the file */
    ChunkReader(InputFile file, HdfBackingStorage storage, ChunkedDataset dataset, Consumer<MemorySegment> filler) {
        this.file = file;
        this.filler = filler;
        this.shape = dataset.getDimensionsAsLong();
        this.chunkShape = dataset.getChunkDimensions();
        this.elementBytes = dataset.getDataType().getSize();
        this.chunkBytes = IntStream.of(chunkShape).reduce(elementBytes, Math::multiplyExact);
        try {
            this.filters = dataset.getFilters().reversed();
        } catch (HdfException unknownFilter) {
            throw createFilterError();
        }
        this.locator = new ChunkLocator(file, storage, dataset, chunkBytes);
    }

    void readInto(MemorySegment target) throws IOException {
        if (locator.isEmpty()) {
            filler.accept(target);
            return;
        }
        long chunkCount = 1;
        for (int axis = 0; axis < shape.length; axis++) {
            chunkCount *= Math.ceilDiv(shape[axis], chunkShape[axis]);
        }
        ParallelBlocks.run(file, Math.toIntExact(chunkCount), index -> () -> {
            int[] origin = getChunkOrigin(index);
            copyRows(MemorySegment.ofArray(readChunk(origin)), origin, target, 0, 0, 0);
        });
    }

    private int[] getChunkOrigin(int chunkIndex) {
        int[] origin = new int[shape.length];
        long remainder = chunkIndex;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            long chunkCount = Math.ceilDiv(shape[axis], chunkShape[axis]);
            origin[axis] = Math.toIntExact(remainder % chunkCount * chunkShape[axis]);
            remainder /= chunkCount;
        }
        return origin;
    }

    /** Copies the part of {@code chunk} inside the dataset. The indices are row-major over the axes before {@code axis}. */
    private void copyRows(
            MemorySegment chunk, int[] origin, MemorySegment target, int axis, long chunkIndex, long targetIndex) {
        long length = Math.min(chunkShape[axis], shape[axis] - origin[axis]);
        long chunkStart = chunkIndex * chunkShape[axis];
        long targetStart = targetIndex * shape[axis] + origin[axis];
        if (axis == shape.length - 1) {
            MemorySegment.copy(
                    chunk, chunkStart * elementBytes, target, targetStart * elementBytes, length * elementBytes);
            return;
        }
        for (long offset = 0; offset < length; offset++) {
            copyRows(chunk, origin, target, axis + 1, chunkStart + offset, targetStart + offset);
        }
    }

    private byte[] readChunk(int[] origin) {
        ByteBuffer encoded = locator.findChunk(origin);
        if (encoded == null) {
            byte[] absent = new byte[chunkBytes];
            filler.accept(MemorySegment.ofArray(absent));
            return absent;
        }
        byte[] bytes = new byte[encoded.remaining()];
        encoded.get(bytes);
        for (PipelineFilterWithData filter : filters) {
            bytes = switch (filter.getId()) {
                case DEFLATE -> inflate(bytes);
                case SHUFFLE -> new ByteShuffleFilter().decode(bytes, filter.getFilterData());
                case FLETCHER_32 -> removeChecksum(bytes);
                case LZF -> new LzfFilter().decode(bytes, filter.getFilterData());
                case LZ4 -> new Lz4Filter().decode(bytes, filter.getFilterData());
                case BIT_SHUFFLE -> new BitShuffleFilter().decode(bytes, filter.getFilterData());
                default -> throw createFilterError();
            };
        }
        if (bytes.length != chunkBytes) {
            throw file.createFormatError("the chunk at " + Arrays.toString(origin) + " has " + bytes.length
                    + " bytes instead of " + chunkBytes + ", so the file is damaged");
        }
        return bytes;
    }

    private byte[] inflate(byte[] compressed) {
        // A checksum that was added before the compression is still part of the output.
        boolean hasChecksum = filters.stream()
                .map(PipelineFilterWithData::getId)
                .dropWhile(id -> id != DEFLATE)
                .anyMatch(id -> id == FLETCHER_32);
        byte[] output = new byte[chunkBytes + (hasChecksum ? Integer.BYTES : 0)];
        try (Inflater inflater = new Inflater()) {
            inflater.setInput(compressed);
            if (inflater.inflate(output) < output.length || inflater.inflate(new byte[1]) > 0 || !inflater.finished()) {
                throw new DataFormatException("its size is not " + output.length + " bytes");
            }
            return output;
        } catch (DataFormatException invalid) {
            throw file.createFormatError("a compressed chunk is damaged: " + invalid.getMessage());
        }
    }

    /** Verifies the trailing Fletcher-32 checksum, which is over big-endian 16-bit words. */
    private byte[] removeChecksum(byte[] bytes) {
        int length = bytes.length - Integer.BYTES;
        long sum = 0;
        long sumOfSums = 0;
        for (int index = 0; index < length; index += 2) {
            sum += (bytes[index] & 0xff) << Byte.SIZE | (index + 1 < length ? bytes[index + 1] & 0xff : 0);
            sumOfSums = (sumOfSums + sum) % FLETCHER_MODULUS;
        }
        int stored = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(length);
        if ((stored & 0xffff) % FLETCHER_MODULUS != sum % FLETCHER_MODULUS
                || (stored >>> Short.SIZE) % FLETCHER_MODULUS != sumOfSums) {
            throw file.createFormatError("the checksum of a chunk is wrong, so the file is damaged");
        }
        return Arrays.copyOf(bytes, length);
    }

    private QuadrilleException createFilterError() {
        return file.createError(
                ErrorCode.UNSUPPORTED, "compressed with a filter other than gzip, LZF, LZ4, shuffle or bitshuffle");
    }
}
