package dev.quadrille.cluster.engine;

import dev.quadrille.cluster.stats.MergeableSummary;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The summary and the row counts of consecutive partitions.
 *
 * @param summary null if there are no rows
 */
record PartialResult<S extends MergeableSummary<S>>(
        List<Long> partitionRows, @Nullable S summary) implements Serializable {
    byte[] serialize() {
        return JavaSerialization.serialize(this);
    }

    static <S extends MergeableSummary<S>> PartialResult<S> mergeAll(Iterator<byte[]> serialized) {
        List<Long> partitionRows = new ArrayList<>();
        S total = null;
        while (serialized.hasNext()) {
            PartialResult<S> next = JavaSerialization.deserialize(serialized.next());
            partitionRows.addAll(next.partitionRows);
            if (next.summary != null) {
                total = total == null ? next.summary : total.merge(next.summary);
            }
        }
        return new PartialResult<>(partitionRows, total);
    }
}
