package dev.quadrille.cluster.engine;

import dev.quadrille.cluster.program.BlockSchema;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.blocks.RowBlock;
import dev.quadrille.matrix.ops.MatrixCombinations;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Joins two matrices side by side, whose blocks may be cut at different rows. */
public final class BlockJoin {
    private BlockJoin() {}

    /** The columns of {@code left} and then of {@code right}. Unless their partitions match, the narrower one is shuffled. */
    public static BlockRdd join(String operation, BlockRdd left, BlockRdd right, BlockSchema schema) {
        if (left.countRows() != right.countRows()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "the matrices have " + left.countRows() + " and " + right.countRows()
                            + " rows; they must have the same number");
        }
        BlockRdd wider = left.getSchema().getRowBytes() >= right.getSchema().getRowBytes() ? left : right;
        JavaRDD<RowBlock> joined = align(left, wider).zipPartitions(align(right, wider), (leftBlocks, rightBlocks) -> {
            BlockQueue leftRows = new BlockQueue(leftBlocks);
            BlockQueue rightRows = new BlockQueue(rightBlocks);
            return Partitions.generate(() -> {
                        long count = Math.min(leftRows.countAvailableRows(), rightRows.countAvailableRows());
                        return count == 0 ? null : joinBlocks(leftRows.take(count), rightRows.take(count));
                    })
                    .iterator();
        });
        return new BlockRdd(left.getEngine(), joined, schema, wider.countPartitionRows());
    }

    private static RowBlock joinBlocks(RowBlock left, RowBlock right) {
        return RowBlock.of(
                left.rows(),
                (first, count) ->
                        MatrixCombinations.hstack(List.of(left.read(first, count), right.read(first, count))));
    }

    private static JavaRDD<RowBlock> align(BlockRdd source, BlockRdd target) {
        long[] sourceStarts = source.computePartitionStarts();
        long[] targetStarts = target.computePartitionStarts();
        if (Arrays.equals(sourceStarts, targetStarts)) {
            return source.getRdd();
        }
        JavaRDD<Tuple2<Long, RowBlock>> pieces = source.getRdd()
                .mapPartitionsWithIndex(
                        (index, blocks) -> {
                            BlockQueue rows = new BlockQueue(blocks);
                            AtomicLong nextRow = new AtomicLong(sourceStarts[index]);
                            return Partitions.<Tuple2<Long, RowBlock>>generate(() -> {
                                        if (rows.countAvailableRows() == 0) {
                                            return null;
                                        }
                                        long targetEnd =
                                                targetStarts[Partitions.findRange(targetStarts, nextRow.get()) + 1];
                                        RowBlock piece = rows.take(
                                                Math.min(rows.countAvailableRows(), targetEnd - nextRow.get()));
                                        return new Tuple2<>(nextRow.getAndAdd(piece.rows()), BlockRdd.pack(piece));
                                    })
                                    .iterator();
                        },
                        false);
        return Partitions.regroup(
                JavaPairRDD.fromJavaRDD(pieces), Arrays.copyOf(targetStarts, targetStarts.length - 1));
    }

    /** Hands out the rows of consecutive blocks, in slices that lie within one block. */
    private static final class BlockQueue {
        private final Iterator<RowBlock> blocks;
        private @Nullable RowBlock current;
        private long offset;

        BlockQueue(Iterator<RowBlock> blocks) {
            this.blocks = blocks;
        }

        /** The most rows that {@link #take} can return now; 0 at the end. */
        long countAvailableRows() {
            while (current == null || offset == current.rows()) {
                if (!blocks.hasNext()) {
                    return 0;
                }
                current = blocks.next();
                offset = 0;
            }
            return current.rows() - offset;
        }

        RowBlock take(long rowCount) {
            offset += rowCount;
            return Objects.requireNonNull(current).slice(offset - rowCount, rowCount);
        }
    }
}
