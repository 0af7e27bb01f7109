package dev.quadrille.cluster.engine;

import dev.quadrille.cluster.program.BlockSchema;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.io.MatrixFileSplits;
import dev.quadrille.io.blocks.FileSplit;
import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.io.blocks.RowBlock;
import dev.quadrille.io.blocks.SplitMatrixFile;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Creates row blocks from files and from local matrices. */
public final class BlockSources {
    private BlockSources() {}

    /** The rows of the files that {@code pattern} names. */
    public static BlockRdd load(SparkEngine engine, String pattern, @Nullable CsvOptions options) {
        List<Path> files = MatrixFileSplits.listFiles(pattern);
        long partitionBytes = engine.computePartitionBytes(
                files.stream().mapToLong(file -> file.toFile().length()).sum());
        SplitMatrixFile matrix = MatrixFileSplits.plan(files, options, partitionBytes);
        List<List<FileSplit>> groups = groupSplits(matrix.splits(), partitionBytes);
        DType type = matrix.dtype();
        long blockBytes = engine.getBlockBytes();
        CollectionAccumulator<String> notices = engine.getNotices();
        List<byte[]> serializedGroups = groups.stream()
                .map(group -> JavaSerialization.serialize(new ArrayList<>(group)))
                .toList();
        JavaRDD<RowBlock> blocks = engine.getContext()
                .parallelize(serializedGroups, groups.size())
                .flatMap(group -> new SplitReader(JavaSerialization.deserialize(group), blockBytes, notices)
                        .readBlocks()
                        .map(block -> block.map(rows -> rows.to(type)))
                        .iterator());
        boolean hasRowCounts = matrix.splits().stream().allMatch(split -> split.rowCount() != FileSplit.UNKNOWN_ROWS);
        return new BlockRdd(
                engine,
                blocks,
                new BlockSchema(type, matrix.cols(), matrix.columnNames()),
                hasRowCounts
                        ? groups.stream()
                                .mapToLong(group -> group.stream()
                                        .mapToLong(FileSplit::rowCount)
                                        .sum())
                                .toArray()
                        : null);
    }

    /** Each partition is a broadcast variable: only the executor that needs it fetches it, and only once. */
    public static BlockRdd distribute(SparkEngine engine, Matrix matrix) {
        BlockSchema schema =
                new BlockSchema(MatrixInternals.requirePlain(matrix).dtype(), matrix.cols(), matrix.columnNames());
        long rowBytes = schema.getRowBytes();
        long partitionRows =
                Math.max(1, Math.ceilDiv(engine.computePartitionBytes(matrix.rows() * rowBytes), rowBytes));
        long[] rowCounts = LongStream.range(0, Math.max(1, Math.ceilDiv(matrix.rows(), partitionRows)))
                .map(index -> Math.min(partitionRows, matrix.rows() - index * partitionRows))
                .toArray();
        List<Broadcast<PackedBlock>> partitions = new ArrayList<>();
        ElementIo.read(matrix, elements -> {
            long offset = 0;
            for (long rowCount : rowCounts) {
                Interrupts.throwIfInterrupted("distribute");
                PackedBlock block = new PackedBlock(schema.dtype(), rowCount, schema.cols());
                block.getElements()
                        .copyFrom(elements.asSlice(offset, block.getElements().byteSize()));
                offset += block.getElements().byteSize();
                partitions.add(engine.getContext().broadcast(block));
            }
        });
        long blockRows = Math.max(1, engine.getBlockBytes() / rowBytes);
        JavaRDD<RowBlock> blocks = engine.getContext()
                .parallelize(IntStream.range(0, rowCounts.length).boxed().toList(), rowCounts.length)
                .flatMap(index -> partitions.get(index).value().split(blockRows).iterator());
        return new BlockRdd(engine, blocks, schema, rowCounts);
    }

    private static List<List<FileSplit>> groupSplits(List<FileSplit> splits, long partitionBytes) {
        List<List<FileSplit>> groups = new ArrayList<>(List.of(new ArrayList<>()));
        long groupBytes = 0;
        for (FileSplit split : splits) {
            if (groupBytes > 0 && groupBytes + split.byteCount() / 2 > partitionBytes) {
                groups.add(new ArrayList<>());
                groupBytes = 0;
            }
            groups.getLast().add(split);
            groupBytes += split.byteCount();
        }
        return groups;
    }

    /** Reads splits one after another in a task, and closes the open one when the task ends. */
    private static final class SplitReader implements TaskCompletionListener {
        private final Deque<FileSplit> splits;
        private final long blockBytes;
        private final CollectionAccumulator<String> notices;
        private FileSplit.@Nullable BlockCursor cursor;

        SplitReader(List<FileSplit> splits, long blockBytes, CollectionAccumulator<String> notices) {
            this.notices = notices;
            this.splits = new ArrayDeque<>(splits);
            this.blockBytes = blockBytes;
        }

        Stream<RowBlock> readBlocks() {
            TaskContext.get().addTaskCompletionListener(this);
            return Partitions.generate(this::readNext);
        }

        private @Nullable RowBlock readNext() {
            while (!splits.isEmpty()) {
                FileSplit split = splits.getFirst();
                InputFile file = new InputFile("load", Path.of(split.path()));
                Optional<RowBlock> block = ExecutorRuntime.callScoped(
                        notices::add,
                        () -> file.read(() -> {
                            if (cursor == null) {
                                cursor = split.open(file, blockBytes);
                            }
                            return Optional.ofNullable(cursor.next());
                        }));
                if (block.isEmpty()) {
                    closeCursor();
                    splits.removeFirst();
                } else if (block.get().rows() > 0) {
                    return block.get();
                }
            }
            return null;
        }

        @Override
        public void onTaskCompletion(TaskContext context) {
            closeCursor();
        }

        private void closeCursor() {
            try (var _ = cursor) {
                cursor = null;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }
}
