package dev.quadrille.cluster.engine;

import dev.quadrille.cluster.program.BlockSchema;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.io.blocks.RowBlock;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/** Copies rows from the executors to a local matrix. */
public final class RowCollector {
    /** A task's result is serialized on the executor's heap, so a larger partition is fetched by several jobs. */
    private static final long MAX_TASK_BYTES = 64 << 20;

    private static final long MAX_JOB_BYTES = 512 << 20;

    /** The growth of the number of partitions that each job of {@link #collectHead} counts. */
    private static final int SCAN_GROWTH = 4;

    private final String operation;
    private final BlockRdd blocks;

    /** The index of the first row of each partition that may be needed, and of the row after them. */
    private final long[] starts;

    /** The ascending indices of the selected rows, or null for the first {@link #rowCount} rows. */
    private final long @Nullable [] indices;

    private final long rowCount;

    /** The rows from {@code start} up to {@code end} of one partition, or those of them in {@code indices}. */
    @SuppressWarnings("ArrayRecordComponent")
    private record RowRequest(long start, long end, long @Nullable [] indices) implements Serializable {
        List<PackedBlock> select(Iterator<RowBlock> partition) {
            List<PackedBlock> selected = new ArrayList<>();
            for (long offset = 0; offset < end && partition.hasNext(); ) {
                RowBlock block = partition.next();
                long first = Math.max(offset, start);
                long count = Math.min(offset + block.rows(), end) - first;
                long[] taken = indices == null
                        ? null
                        : LongStream.of(indices)
                                .filter(index -> index >= first && index < first + count)
                                .map(index -> index - first)
                                .toArray();
                if (taken == null ? count > 0 : taken.length > 0) {
                    RowBlock slice = block.slice(first - offset, count);
                    selected.add(ExecutorRuntime.callScoped(() -> PackedBlock.pack(
                            taken == null ? slice.read() : slice.read().takeRows(taken))));
                }
                offset += block.rows();
            }
            return selected;
        }
    }

    private RowCollector(String operation, BlockRdd blocks, long[] starts, long @Nullable [] indices, long rowCount) {
        this.operation = operation;
        this.blocks = blocks;
        this.starts = starts;
        this.indices = indices;
        this.rowCount = rowCount;
    }

    public static HostBuffer collectAll(BlockRdd blocks) {
        return new RowCollector("collect", blocks, blocks.computePartitionStarts(), null, blocks.countRows()).collect();
    }

    /** The first {@code maxRows} rows. Only about as many partitions as hold them are read. */
    public static HostBuffer collectHead(BlockRdd blocks, long maxRows) {
        List<Long> starts = new ArrayList<>(List.of(0L));
        while (starts.getLast() < maxRows && starts.size() <= blocks.getPartitionCount()) {
            int start = starts.size() - 1;
            for (long count : blocks.countPartitionRows(
                    start, Math.clamp((long) SCAN_GROWTH * start, 1, blocks.getPartitionCount()))) {
                starts.add(starts.getLast() + count);
            }
        }
        return new RowCollector(
                        "head",
                        blocks,
                        starts.stream().mapToLong(Long::longValue).toArray(),
                        null,
                        Math.min(maxRows, starts.getLast()))
                .collect();
    }

    /** The rows at the ascending {@code indices}. */
    public static HostBuffer collectRows(String operation, BlockRdd blocks, long[] indices) {
        return new RowCollector(operation, blocks, blocks.computePartitionStarts(), indices, indices.length).collect();
    }

    private HostBuffer collect() {
        HostBuffer buffer = allocate();
        try {
            long offset = 0;
            for (long position = 0; position < rowCount; ) {
                int firstPartition = Partitions.findRange(starts, getRowIndex(position));
                List<RowRequest> requests = new ArrayList<>();
                position = planJob(position, firstPartition, requests);
                JavaRDD<PackedBlock> selected = Partitions.select(
                                blocks.getRdd(), firstPartition, firstPartition + requests.size())
                        .mapPartitionsWithIndex(
                                (index, partition) ->
                                        requests.get(index).select(partition).iterator(),
                                false);
                for (PackedBlock block : blocks.getEngine().collect(operation, selected)) {
                    MemorySegment elements = block.getElements();
                    MemorySegment.copy(elements, 0, buffer.segment(), offset, elements.byteSize());
                    offset += elements.byteSize();
                }
            }
            if (offset != buffer.segment().byteSize()) {
                throw new QuadrilleException(
                        ErrorCode.ENDS_EARLY,
                        operation,
                        "the source has fewer rows than when they were counted; load it again, or cache() it");
            }
            return buffer;
        } catch (RuntimeException failure) {
            buffer.close();
            throw failure;
        }
    }

    /** Adds a request for each partition of the job that starts at row {@code position} of the result, and returns its end. */
    private long planJob(long position, int firstPartition, List<RowRequest> requests) {
        long rowBytes = blocks.getSchema().getRowBytes();
        long jobBytes = Math.min(MAX_JOB_BYTES, Runtime.getRuntime().maxMemory() / 8);
        long jobEnd = Math.min(rowCount, position + Math.max(1, jobBytes / rowBytes));
        long start = position;
        for (int partition = firstPartition; start < jobEnd; partition++) {
            long firstRow = starts[partition];
            long partitionEnd = countSelectedBefore(starts[partition + 1]);
            long end = Math.min(Math.min(partitionEnd, jobEnd), start + Math.max(1, MAX_TASK_BYTES / rowBytes));
            requests.add(
                    start == end
                            ? new RowRequest(0, 0, null)
                            : new RowRequest(
                                    getRowIndex(start) - firstRow,
                                    getRowIndex(end - 1) + 1 - firstRow,
                                    indices == null
                                            ? null
                                            : Arrays.stream(indices, (int) start, (int) end)
                                                    .map(index -> index - firstRow)
                                                    .toArray()));
            if (end < partitionEnd) {
                return end;
            }
            start = end;
        }
        return start;
    }

    private long getRowIndex(long position) {
        return indices == null ? position : indices[(int) position];
    }

    private long countSelectedBefore(long rowIndex) {
        if (indices == null) {
            return Math.min(rowIndex, rowCount);
        }
        int found = Arrays.binarySearch(indices, rowIndex);
        return found >= 0 ? found : -found - 1;
    }

    private HostBuffer allocate() {
        BlockSchema schema = blocks.getSchema();
        try {
            return Session.current().hostAccess().allocate(schema.dtype(), rowCount, schema.cols());
        } catch (QuadrilleException failure) {
            if (failure.code() != ErrorCode.OUT_OF_MEMORY) {
                throw failure;
            }
            throw new QuadrilleException(
                    failure.code(),
                    operation,
                    "a local " + rowCount + " x " + schema.cols() + " " + schema.dtype()
                            + " matrix exceeds the memory budget; reduce it first, or"
                            + " use save(path), or head(n) or sample(n) with a smaller n: " + failure.detail(),
                    failure);
        }
    }
}
