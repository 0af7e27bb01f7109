package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.cpu.codegen.SortArguments;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.Worker;
import dev.quadrille.graph.RankRange;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Consecutive signed keys in native memory.
 *
 * @param indices the address of their original indices, of {@code keyBytes} each, or 0 if those are not stored
 */
record SortKeys(int keyBytes, long address, long indices, long count) {
    /** Keeps equal offsets in different planes out of one cache set. */
    private static final long PLANE_PADDING = 5 * NativeMemory.CACHE_LINE_BYTES;

    /** Returns memory for {@code count} keys in the planes where a sort function would copy them. */
    static SortKeys inScratch(Worker worker, int keyBytes, boolean positions, long count) {
        long scratch = worker.reserveScratch(getScratchBytes(keyBytes, positions, count));
        return new SortKeys(keyBytes, scratch, positions ? scratch + 2 * getPlaneBytes(keyBytes, count) : 0, count);
    }

    static long getScratchBytes(int keyBytes, boolean positions, long count) {
        return (positions ? 4 : 2) * getPlaneBytes(keyBytes, count);
    }

    long getKey(long index) {
        long key = address + index * keyBytes;
        return keyBytes == Long.BYTES ? NativeMemory.getLong(key) : NativeMemory.getInt(key);
    }

    void setKey(long index, long key) {
        if (keyBytes == Long.BYTES) {
            NativeMemory.putLong(address + index * keyBytes, key);
        } else {
            NativeMemory.putInt(address + index * keyBytes, (int) key);
        }
    }

    SortKeys slice(long start, long length) {
        return new SortKeys(
                keyBytes, address + start * keyBytes, indices == 0 ? 0 : indices + start * keyBytes, length);
    }

    void copyTo(SortKeys target) {
        NativeMemory.copy(address, target.address, count * keyBytes);
        if (indices != 0) {
            NativeMemory.copy(indices, target.indices, count * keyBytes);
        }
    }

    /** Returns the {@link SortArguments} that sort these keys as one row, in the scratch memory of {@code worker}. */
    long[] createArguments(Worker worker, boolean positions, RankRange ranks, long result) {
        long[] arguments = new long[SortArguments.COUNT];
        arguments[SortArguments.SOURCE] = address;
        arguments[SortArguments.SOURCE_INDICES] = indices;
        arguments[SortArguments.KEY_COUNT] = count;
        arguments[SortArguments.ROW_COUNT] = 1;
        arguments[SortArguments.RESULT] = result;
        arguments[SortArguments.SCRATCH] = inScratch(worker, keyBytes, positions, count).address;
        arguments[SortArguments.PLANE_BYTES] = getPlaneBytes(keyBytes, count);
        arguments[SortArguments.RANK_START] = ranks.start();
        arguments[SortArguments.RANK_END] = ranks.end();
        arguments[SortArguments.SEED] = ThreadLocalRandom.current().nextLong();
        return arguments;
    }

    private static long getPlaneBytes(int keyBytes, long count) {
        return NativeMemory.alignToCacheLine(count * keyBytes) + PLANE_PADDING;
    }
}
