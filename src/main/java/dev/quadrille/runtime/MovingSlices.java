package dev.quadrille.runtime;

import dev.quadrille.compiler.LruCache;
import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.compiler.trace.StridedView;
import dev.quadrille.graph.Node;
import java.util.ArrayList;
import java.util.List;

/**
 * Detects a loop that slices unevaluated values at a different position in each step, as in {@code x.row(best)}. Each
 * position would need a plan of its own, whereas the position in a materialized value is an argument.
 */
final class MovingSlices {
    /** Graphs of one structure get this many plans before their sliced values are materialized. */
    private static final int MAX_PLAN_COUNT = 3;

    /** Computing this many elements takes about as long as planning. */
    private static final long MAX_UNUSED_ELEMENTS = 1 << 17;

    private static final int CAPACITY = 64;

    private final LruCache<Integer, int[]> missCounts = new LruCache<>(CAPACITY);

    /** Records that the plan cache lacks {@code trace}, and returns the nodes to materialize before it is traced again. */
    List<Node> recordMiss(GraphTrace trace) {
        List<Node> sources = new ArrayList<>();
        for (Node slice : trace.findFixedViews()) {
            Node source = StridedView.of(slice).source();
            if (source.isUnevaluated()
                    && !source.equals(slice)
                    && source.size() - slice.size() <= MAX_UNUSED_ELEMENTS
                    && !sources.contains(source)) {
                sources.add(source);
            }
        }
        if (sources.isEmpty()) {
            return sources;
        }
        int[] missCount = missCounts.get(trace.getKey().hashStructure(), _ -> new int[1]);
        missCount[0] = Math.min(missCount[0], MAX_PLAN_COUNT) + 1;
        return missCount[0] > MAX_PLAN_COUNT ? sources : List.of();
    }

    void clear() {
        missCounts.clear();
    }
}
