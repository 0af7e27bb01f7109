package dev.quadrille.compiler.ir;

import dev.quadrille.graph.Lists;
import dev.quadrille.graph.ReductionAxes;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs {@code body} once for each of {@code rows x cols} elements; neither size is 0. Input k is the body's argument k,
 * and sink k receives its result k. A loop nest never reads a buffer that it writes.
 */
public record LoopNest(long rows, long cols, List<LoopInput> inputs, LoopBody body, List<Sink> sinks) implements Stage {
    /**
     * The maximum number of load, index and table inputs. With the next two limits it bounds a kernel's argument list.
     */
    public static final int MAX_INDEXED_INPUTS = 16;

    /** The maximum number of scalar and constant inputs. */
    public static final int MAX_SCALAR_INPUTS = 48;

    /** The maximum number of stores and reductions. */
    public static final int MAX_SINKS = 6;

    public long elementCount() {
        return rows * cols;
    }

    /** Whether no sink is a reduction. */
    public boolean hasOnlyStores() {
        return Lists.allMatch(sinks, Sink.Store.class::isInstance);
    }

    public boolean hasReduction(ReductionAxes axes) {
        for (Sink sink : sinks) {
            if (sink instanceof Sink.Reduce reduce && reduce.axes() == axes) {
                return true;
            }
        }
        return false;
    }

    /** The index maps of the loads, index inputs and stores. */
    public List<IndexMap> getIndexMaps() {
        List<IndexMap> indexMaps = new ArrayList<>();
        for (LoopInput input : inputs) {
            if (input instanceof LoopInput.Load load) {
                indexMaps.add(load.indexMap());
            } else if (input instanceof LoopInput.Index index) {
                indexMaps.add(index.indexMap());
            }
        }
        for (Sink sink : sinks) {
            if (sink instanceof Sink.Store store) {
                indexMaps.add(store.indexMap());
            }
        }
        return indexMaps;
    }
}
