package dev.quadrille.runtime;

import dev.quadrille.compiler.ir.CopyKernel;
import dev.quadrille.device.Buffer;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.StridedRegion;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The elements that in-place writes have overwritten in one buffer. An old version of the matrix is the buffer's current
 * contents with the later entries undone, newest first.
 *
 * <p>Entries link from older to newer, and the log holds only the newest. An entry is therefore garbage as soon as no
 * version before it is reachable.
 */
final class UndoLog {
    /** What an entry costs apart from its elements, as the bytes that could be copied in the same time. */
    private static final long ENTRY_OVERHEAD_BYTES = 512;

    /** Bounds the Java heap that one log takes, and the time to search it. */
    private static final int MAX_ENTRIES = 1 << 15;

    /** A search skips this many consecutive entries at once if their bounding box misses the region that it needs. */
    private static final int GROUP_SIZE = 128;

    /** A view of an older version is materialized, so that repeated reads of it do not search the log. */
    private static final int MAX_RECENT_ENTRIES = 8;

    private static final long MAX_SHARED_BLOCK_BYTES = 64 << 10;

    /** Consecutive entries, with the bounding box of their regions. */
    private static final class Group {
        private long firstRow = Long.MAX_VALUE;
        private long lastRow;
        private long firstColumn = Long.MAX_VALUE;
        private long lastColumn;
        private @Nullable Entry last;
        private int size;

        void add(Entry entry) {
            firstRow = Math.min(firstRow, entry.region.rows().getMin());
            lastRow = Math.max(lastRow, entry.region.rows().getMax());
            firstColumn = Math.min(firstColumn, entry.region.columns().getMin());
            lastColumn = Math.max(lastColumn, entry.region.columns().getMax());
            last = entry;
            size++;
        }

        boolean overlaps(MatrixRegion bounds) {
            return firstRow <= bounds.rows().getMax()
                    && lastRow >= bounds.rows().getMin()
                    && firstColumn <= bounds.columns().getMax()
                    && lastColumn >= bounds.columns().getMin();
        }
    }

    /**
     * The previous elements of one region: row-major in {@code saved} from the index {@code savedOffset}, or a single
     * one in {@code bits}.
     */
    static final class Entry {
        final MatrixRegion region;
        final @Nullable Buffer saved;
        final long bits;
        private final long savedOffset;
        private @Nullable Entry next;
        private @Nullable Group group;

        Entry(MatrixRegion region, long bits) {
            this.region = region;
            this.saved = null;
            this.savedOffset = 0;
            this.bits = bits;
        }

        private Entry(MatrixRegion region, Buffer saved, long savedOffset) {
            this.region = region;
            this.saved = saved;
            this.savedOffset = savedOffset;
            this.bits = 0;
        }

        /** Copies the saved elements, which have {@code type}, to a new buffer. */
        Buffer copySaved(DeviceContext context, DType type) {
            StridedRegion from = StridedRegion.ofBlock(0, savedOffset, region.size());
            return context.copyOut(type, 1, region.size(), from, Objects.requireNonNull(saved));
        }
    }

    /** The contents of the buffer as they were before {@code firstUndone} was written. */
    record Version(UndoLog log, Entry firstUndone) {
        /** The entries to undo within {@code bounds}, newest first. The search stops once it has {@code limit}. */
        List<Entry> findEntries(MatrixRegion bounds, int limit) {
            List<Entry> entries = new ArrayList<>();
            for (Entry entry = firstUndone; entry != null && entries.size() < limit; entry = entry.next) {
                Group group = Objects.requireNonNull(entry.group);
                if (!group.overlaps(bounds)) {
                    entry = Objects.requireNonNull(group.last);
                } else if (findOverlap(entry.region, bounds) != null) {
                    entries.add(entry);
                }
            }
            return entries.reversed();
        }

        /** Whether this version is recent, and no later write has touched {@code bounds}. */
        boolean isKnownUnchanged(MatrixRegion bounds) {
            int count = 0;
            for (Entry entry = firstUndone; entry != null; entry = entry.next) {
                if (++count > MAX_RECENT_ENTRIES || entry.region.mayOverlap(bounds)) {
                    return false;
                }
            }
            return true;
        }

        /** Copies this version of {@code bounds}, a region of {@code matrix} with steps of 1, to a new buffer. */
        BufferStorage restore(Node matrix, MatrixRegion bounds) {
            BufferStorage current = log.current;
            DeviceContext context = current.context();
            BufferStorage restored =
                    BufferStorage.createExclusive(context, context.copyOut(matrix, bounds, current.buffer()));
            for (Entry entry : findEntries(bounds, Integer.MAX_VALUE)) {
                undo(entry, matrix.dtype(), bounds, restored);
            }
            return restored;
        }
    }

    private BufferStorage current;
    private @Nullable Entry newest;
    /** The buffer that new entries are saved in; its capacity and usage count elements. */
    private @Nullable Buffer block;

    private long blockCapacity;
    private long blockUsage;
    private long costBytes;
    private int entryCount;

    UndoLog(BufferStorage current) {
        this.current = current;
    }

    /** The storage of the newest version. */
    BufferStorage current() {
        return current;
    }

    /** Whether saving {@code savedBytes} more makes {@code log}, or a new log, cost more than a copy of the matrix. */
    static boolean exceedsCopyCost(@Nullable UndoLog log, long savedBytes, long matrixBytes) {
        long cost = (log == null ? 0 : log.costBytes) + savedBytes + ENTRY_OVERHEAD_BYTES;
        return cost > matrixBytes || (log != null && log.entryCount >= MAX_ENTRIES);
    }

    /** Restarts the count of {@link #exceedsCopyCost}, for when there is no memory for a copy. */
    void resetCost() {
        costBytes = 0;
        entryCount = 0;
    }

    /** Saves {@code region} of the newest version, which is {@code matrix}. The entry is not yet in the log. */
    Entry save(Node matrix, MatrixRegion region) {
        DeviceContext context = current.context();
        int elementBytes = matrix.dtype().bytes();
        if (block == null || region.size() > blockCapacity - blockUsage) {
            // A block on the host holds several entries, because each buffer costs the garbage collector more than a
            // copy.
            long sharedBytes = context.device().isHost() ? Math.min(matrix.bytes(), MAX_SHARED_BLOCK_BYTES) : 0;
            long capacity = Math.max(region.size(), Math.min(4 * blockCapacity, sharedBytes / elementBytes));
            block = context.allocate(capacity * elementBytes);
            blockCapacity = capacity;
            blockUsage = 0;
        }
        long cols = region.columns().count();
        CopyKernel copy = new CopyKernel(
                matrix.dtype(),
                region.rows().count(),
                cols,
                region.toStridedRegion(matrix.cols()),
                StridedRegion.ofBlock(0, blockUsage, cols));
        context.copier().run(copy, current.buffer(), block);
        blockUsage += region.size();
        costBytes += region.size() * elementBytes;
        return new Entry(region, block, blockUsage - region.size());
    }

    /** Appends the entry of a write whose result is {@code successor}. */
    void append(Entry entry, BufferStorage successor) {
        Group latest = newest == null ? null : newest.group;
        Group group = latest == null || latest.size == GROUP_SIZE ? new Group() : latest;
        group.add(entry);
        entry.group = group;
        if (newest != null) {
            newest.next = entry;
        }
        newest = entry;
        current = successor;
        costBytes += ENTRY_OVERHEAD_BYTES;
        entryCount++;
    }

    /** The part of {@code region} that is inside {@code bounds}, as positions within {@code region}; null if none. */
    private static @Nullable MatrixRegion findOverlap(MatrixRegion region, MatrixRegion bounds) {
        MatrixRegion.Indices rows = region.rows().findPositionsIn(bounds.rows());
        MatrixRegion.Indices columns = region.columns().findPositionsIn(bounds.columns());
        return rows.count() > 0 && columns.count() > 0 ? new MatrixRegion(rows, columns) : null;
    }

    private static void undo(Entry entry, DType type, MatrixRegion bounds, BufferStorage restored) {
        MatrixRegion written = entry.region;
        MatrixRegion overlap = Objects.requireNonNull(findOverlap(written, bounds));
        long width = bounds.columns().count();
        long row = written.rows().get(overlap.rows().start()) - bounds.rows().start();
        long column = written.columns().get(overlap.columns().start())
                - bounds.columns().start();
        if (entry.saved == null) {
            restored.writeElement(type, bounds.size(), row * width + column, entry.bits);
            return;
        }
        StridedRegion part = overlap.toStridedRegion(written.columns().count());
        StridedRegion from =
                new StridedRegion(entry.savedOffset + part.offset(), part.rowStride(), part.columnStride());
        StridedRegion to = new StridedRegion(
                row * width + column,
                written.rows().step() * width,
                written.columns().step());
        CopyKernel copy =
                new CopyKernel(type, overlap.rows().count(), overlap.columns().count(), from, to);
        restored.context().copier().run(copy, entry.saved, restored.getBufferForWrite());
    }
}
