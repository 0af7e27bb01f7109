package dev.quadrille.cluster.engine;

import java.io.Serializable;
import java.util.Iterator;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Operations on the partitions of an RDD that keep the order of its elements. */
final class Partitions {
    private Partitions() {}

    /** The elements that {@code supplier} returns before its first null, each computed when it is requested. */
    static <T> Stream<T> generate(Supplier<@Nullable T> supplier) {
        return Stream.generate(supplier).takeWhile(Objects::nonNull);
    }

    static <T> Stream<T> toStream(Iterator<T> iterator) {
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(iterator, Spliterator.ORDERED), false);
    }

    /** The partitions from {@code start} up to {@code end}. */
    static <T> JavaRDD<T> select(JavaRDD<T> rdd, int start, int end) {
        return JavaRDD.fromRDD(
                PartitionPruningRDD.create(rdd.rdd(), (Function1<Object, Object> & Serializable)
                        index -> (int) index >= start && (int) index < end),
                rdd.classTag());
    }

    /** Shuffles so that partition k has the values whose keys are from {@code starts[k]} up to the next start, in key order. */
    static <T> JavaRDD<T> regroup(JavaPairRDD<Long, T> keyed, long[] starts) {
        return keyed.repartitionAndSortWithinPartitions(new StartPartitioner(starts))
                .values();
    }

    /** The last index whose start is at most {@code key}. The {@code starts} ascend, and may repeat. */
    static int findRange(long[] starts, long key) {
        int low = 0;
        for (int high = starts.length; high - low > 1; ) {
            int middle = (low + high) >>> 1;
            if (starts[middle] <= key) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static final class StartPartitioner extends Partitioner {
        private static final long serialVersionUID = 1L;

        private final long[] starts;

        StartPartitioner(long[] starts) {
            this.starts = starts;
        }

        @Override
        public int numPartitions() {
            return starts.length;
        }

        @Override
        public int getPartition(Object key) {
            return findRange(starts, (Long) key);
        }
    }
}
