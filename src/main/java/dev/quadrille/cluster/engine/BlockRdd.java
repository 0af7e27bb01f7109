package dev.quadrille.cluster.engine;

import dev.quadrille.cluster.program.BlockFunction;
import dev.quadrille.cluster.program.BlockSchema;
import dev.quadrille.cluster.stats.MergeableSummary;
import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.io.blocks.RowBlock;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.StorageLevels;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The row blocks of a matrix, in order. There is at least one partition, and a partition may be empty. */
public final class BlockRdd {
    /** A level of the merge tree combines this many partial results into one. */
    private static final int MERGE_FAN_IN = 16;

    /** Partial results above this total size are merged on the executors first. */
    private static final long MAX_DRIVER_MERGE_BYTES = 64 << 20;

    private final SparkEngine engine;
    private final JavaRDD<RowBlock> rdd;
    private final BlockSchema schema;
    private final RowCounts rowCounts;

    /** The row count of each partition once it is known, shared by the RDDs that have the same counts. */
    private static final class RowCounts {
        volatile long @Nullable [] values;
    }

    BlockRdd(SparkEngine engine, JavaRDD<RowBlock> rdd, BlockSchema schema, long @Nullable [] partitionRows) {
        this(engine, rdd, schema, new RowCounts());
        rowCounts.values = partitionRows;
    }

    private BlockRdd(SparkEngine engine, JavaRDD<RowBlock> rdd, BlockSchema schema, RowCounts rowCounts) {
        this.engine = engine;
        this.rdd = rdd;
        this.schema = schema;
        this.rowCounts = rowCounts;
    }

    public SparkEngine getEngine() {
        return engine;
    }

    public BlockSchema getSchema() {
        return schema;
    }

    JavaRDD<RowBlock> getRdd() {
        return rdd;
    }

    public int getPartitionCount() {
        return rdd.getNumPartitions();
    }

    /** The row count, if it is known without a job. */
    public OptionalLong findRowCount() {
        long[] counts = rowCounts.values;
        return counts == null
                ? OptionalLong.empty()
                : OptionalLong.of(LongStream.of(counts).sum());
    }

    public long countRows() {
        return LongStream.of(countPartitionRows()).sum();
    }

    long[] countPartitionRows() {
        long[] counts = rowCounts.values;
        if (counts == null) {
            counts = countPartitionRows(0, getPartitionCount());
            rowCounts.values = counts;
        }
        return counts;
    }

    /** The row counts of the partitions from {@code start} up to {@code end}. */
    long[] countPartitionRows(int start, int end) {
        long[] counts = rowCounts.values;
        if (counts != null) {
            return Arrays.copyOfRange(counts, start, end);
        }
        JavaRDD<Long> totals = Partitions.select(rdd, start, end)
                .mapPartitions(blocks -> List.of(Partitions.toStream(blocks)
                                .mapToLong(RowBlock::rows)
                                .sum())
                        .iterator());
        return engine.collect("rows", totals).stream()
                .mapToLong(Long::longValue)
                .toArray();
    }

    /** The index of the first row of each partition, followed by the row count. */
    long[] computePartitionStarts() {
        long[] starts = LongStream.concat(LongStream.of(0), LongStream.of(countPartitionRows()))
                .toArray();
        Arrays.parallelPrefix(starts, Long::sum);
        return starts;
    }

    /** Applies a row-wise function. Each block stays an unevaluated graph, so it fuses with what reads it. */
    public BlockRdd map(BlockFunction function) {
        ShippedFunction shipped = engine.ship(function);
        JavaRDD<RowBlock> mapped = rdd.flatMap(block -> shipped.split(block)
                .map(slice -> slice.map(input -> shipped.apply(input).getFirst()))
                .iterator());
        return new BlockRdd(engine, mapped, function.outputs().getFirst().toSchema(), rowCounts);
    }

    /** The rows of the first result of {@code function} for which its second result is true. */
    public BlockRdd filter(BlockFunction function) {
        ShippedFunction shipped = engine.ship(function);
        JavaRDD<RowBlock> filtered = rdd.flatMap(block -> shipped.split(block)
                .<RowBlock>map(slice -> ExecutorRuntime.callScoped(() -> {
                    List<Matrix> results = shipped.apply(slice.read());
                    return PackedBlock.pack(results.getFirst().filterRows(results.getLast()));
                }))
                .filter(kept -> kept.rows() > 0)
                .iterator());
        return new BlockRdd(engine, filtered, function.outputs().getFirst().toSchema(), new RowCounts());
    }

    /** The same blocks, which Spark keeps in memory or on disk once they have been computed. */
    public BlockRdd persist() {
        JavaRDD<RowBlock> packed = rdd.map(BlockRdd::pack);
        return new BlockRdd(engine, packed.persist(StorageLevels.MEMORY_AND_DISK), schema, rowCounts);
    }

    public void unpersist() {
        rdd.unpersist(false);
    }

    static PackedBlock pack(RowBlock block) {
        return block instanceof PackedBlock packed
                ? packed
                : ExecutorRuntime.callScoped(() -> PackedBlock.pack(block.read()));
    }

    /**
     * Summarizes the results of {@code function} for each block, and merges the summaries in row order.
     *
     * @param summaryBytes the approximate size of one summary
     * @return nothing if there are no rows
     */
    public <S extends MergeableSummary<S>> Optional<S> reduce(
            String operation, BlockFunction function, long summaryBytes, MergeableSummary.Summarizer<S> summarizer) {
        ShippedFunction shipped = engine.ship(function);
        JavaRDD<byte[]> partials = rdd.mapPartitions(blocks -> {
            List<Long> counts = new ArrayList<>();
            Optional<S> summary = Partitions.toStream(blocks)
                    .flatMap(shipped::split)
                    .map(block -> {
                        counts.add(block.rows());
                        return ExecutorRuntime.callScoped(() -> summarizer.summarize(shipped.apply(block.read())));
                    })
                    .reduce(MergeableSummary::merge);
            long rowCount = counts.stream().mapToLong(Long::longValue).sum();
            return List.of(new PartialResult<>(List.of(rowCount), summary.orElse(null)).serialize())
                    .iterator();
        });
        for (int count = getPartitionCount();
                count > MERGE_FAN_IN && count * summaryBytes > MAX_DRIVER_MERGE_BYTES;
                count = partials.getNumPartitions()) {
            long[] starts = LongStream.range(0, Math.ceilDiv(count, MERGE_FAN_IN))
                    .map(group -> group * MERGE_FAN_IN)
                    .toArray();
            JavaRDD<Tuple2<Long, byte[]>> keyed = partials.mapPartitionsWithIndex(
                    (index, partial) ->
                            List.of(new Tuple2<>((long) index, partial.next())).iterator(),
                    false);
            partials = Partitions.regroup(JavaPairRDD.fromJavaRDD(keyed), starts)
                    .mapPartitions(
                            group -> List.of(PartialResult.<S>mergeAll(group).serialize())
                                    .iterator());
        }
        PartialResult<S> total =
                PartialResult.mergeAll(engine.collect(operation, partials).iterator());
        rowCounts.values =
                total.partitionRows().stream().mapToLong(Long::longValue).toArray();
        return Optional.ofNullable(total.summary());
    }
}
