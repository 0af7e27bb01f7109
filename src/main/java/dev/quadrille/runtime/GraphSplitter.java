package dev.quadrille.runtime;

import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.List;

/**
 * Chooses where to split a long {@link PendingGraph}. A split after node i materializes the values that are live there.
 *
 * <p>The nodes of a loop repeat with a period. Splitting at the same point of every k-th iteration gives equal segments,
 * which share one plan and its kernels.
 */
final class GraphSplitter {
    /** Added to the size of each live value, so that fewer values are preferred. */
    private static final int VALUE_OVERHEAD_BYTES = 256;

    /** The number of nodes whose signatures break a tie between two points of an iteration. */
    private static final int TIE_BREAK_NODES = 24;

    /** @param deadValues the large outputs of earlier segments that no later node of the graph uses */
    record Segment(List<Node> outputs, List<Node> deadValues) {}

    private final PendingGraph graph;
    private final long maxValueBytes;

    /** The bytes that a split after each node materializes. */
    private final double[] liveBytes;

    /** A hash of each node's kind, type and shape, which is the same in every iteration and in every process. */
    private final int[] signatures;

    /** @param maxValueBytes a larger value stays unevaluated, since its consumers can fuse it */
    GraphSplitter(PendingGraph graph, long maxValueBytes) {
        this.graph = graph;
        this.maxValueBytes = maxValueBytes;
        this.liveBytes = new double[graph.size() + 1];
        this.signatures = new int[graph.size()];
        double live = 0;
        for (int index = 0; index < signatures.length; index++) {
            Node node = graph.get(index);
            signatures[index] = computeSignature(node);
            // Until index i is reached, its entry holds the bytes whose last use is node i.
            live -= liveBytes[index];
            if (!PendingGraph.needsNoStorage(node)) {
                double bytes = (double) node.bytes() + VALUE_OVERHEAD_BYTES;
                liveBytes[graph.getLastUse(index)] += bytes;
                live += bytes;
            }
            liveBytes[index] = live;
        }
    }

    /** The live values at the point with the fewest live bytes in the third quarter of the graph. */
    List<Node> findMinimumLiveSet() {
        int best = graph.size() / 2;
        for (int index = best; index <= 3 * graph.size() / 4; index++) {
            best = liveBytes[index] <= liveBytes[best] ? index : best;
        }
        return Lists.map(findLiveValues(0, best, 0), graph::get);
    }

    /**
     * The segments of a loop in the nodes before index {@code end}, in order; none if there is no loop.
     *
     * @param segmentSize a segment has as many whole iterations as fit in this many nodes, and at least one
     */
    List<Segment> splitLoop(int end, int segmentSize) {
        int period = findPeriod(end);
        List<Segment> segments = new ArrayList<>();
        if (period == 0) {
            return segments;
        }
        int start = end / 4;
        while (start > 0 && signatures[start - 1] == signatures[start - 1 + period]) {
            start--;
        }
        int step = period * Math.max(1, Math.min(segmentSize, end - start - period) / period);
        int previous = -1;
        List<Integer> states = new ArrayList<>();
        // The first split separates the code before the loop, so that the first iteration is like the others.
        int first = start - 1 + Math.floorMod(findBestPoint(start + period / 2, period, end) - start + 1, period);
        for (int split = first; split < end; previous = split, split += step) {
            List<Node> deadValues = new ArrayList<>();
            for (int index = states.size() - 1; index >= 0; index--) {
                if (graph.getLastUse(states.get(index)) <= split) {
                    deadValues.add(graph.get(states.remove(index)));
                }
            }
            List<Integer> outputs = findLiveValues(previous + 1, split, split + period);
            // The values from before the loop are likely to be used after it.
            for (int index = 0; previous >= 0 && index < outputs.size(); index++) {
                if (graph.get(outputs.get(index)).bytes() >= StateEviction.MIN_BYTES) {
                    states.add(outputs.get(index));
                }
            }
            segments.add(new Segment(Lists.map(outputs, graph::get), deadValues));
        }
        return segments;
    }

    /** The smallest period of the last three quarters of the nodes before {@code end}, or 0. */
    private int findPeriod(int end) {
        for (int period = 1; period <= end / 2 - 1; period++) {
            int index = end - 1;
            while (index - period >= end / 4 && signatures[index] == signatures[index - period]) {
                index--;
            }
            if (index - period < end / 4) {
                return period;
            }
        }
        return 0;
    }

    /** The point with the fewest live bytes in one iteration. It does not depend on where the iteration starts. */
    private int findBestPoint(int earliest, int period, int end) {
        int begin = Math.max(Math.min(earliest, end - period), (end - period) / 2);
        int best = begin;
        for (int index = begin + 1; index < begin + period; index++) {
            if (liveBytes[index] < liveBytes[best]
                    || (liveBytes[index] == liveBytes[best] && hashPreceding(index) > hashPreceding(best))) {
                best = index;
            }
        }
        return best;
    }

    private int hashPreceding(int last) {
        int hash = 0;
        for (int index = Math.max(0, last - TIE_BREAK_NODES); index <= last; index++) {
            hash = 31 * hash + signatures[index];
        }
        return hash;
    }

    /**
     * The indices of the nodes from {@code begin} to {@code split} that are used after {@code split}. A constant matrix that is last used
     * before {@code iterationEnd} is the initial state of a loop, and is included.
     */
    private List<Integer> findLiveValues(int begin, int split, int iterationEnd) {
        List<Integer> values = new ArrayList<>();
        for (int index = begin; index <= split; index++) {
            int lastUse = graph.getLastUse(index);
            if (lastUse > split) {
                Node node = graph.get(index);
                boolean isInitialState = node.getOperandCount() == 0 && node.size() > 1 && lastUse <= iterationEnd;
                if ((isInitialState || !PendingGraph.needsNoStorage(node)) && node.bytes() <= maxValueBytes) {
                    values.add(index);
                }
            }
        }
        return values;
    }

    private static int computeSignature(Node node) {
        int kind = node.operation() instanceof Operation.Apply apply
                ? apply.op().ordinal()
                : node.operation().getClass().getName().hashCode();
        return (31 * (31 * kind + node.dtype().ordinal()) + Long.hashCode(node.rows())) * 8191
                + Long.hashCode(node.cols());
    }
}
