package dev.quadrille.runtime;

import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Bounds the node count and the retained memory of unevaluated graphs, by evaluating their older parts. */
final class PendingGraphLimiter {
    /** A graph is partially evaluated when it has between this many nodes and about three times as many, which is enough to detect a loop of 600 nodes. */
    static final int MAX_NODES = 640;

    /** A graph is also partially evaluated when it may retain this many bytes, or an eighth of the budget if that is less. */
    static final long MAX_PINNED_BYTES = 256L << 20;

    /**
     * A long graph is split only after this many further nodes, which are included as roots. A loop with several results
     * is then split in all of them at once, instead of being computed once for each.
     */
    private static final int LOOKAHEAD_NODES = 256;

    /** On the host, a longer segment of a loop fuses no better, and takes longer to plan and compile. */
    private static final int HOST_SEGMENT_NODES = 96;

    /** A GPU chains several steps of a stencil in one kernel. */
    private static final int GPU_SEGMENT_NODES = 256;

    private final DeviceContexts contexts;
    private final GraphEvaluator evaluator;

    /** The latest roots of long graphs that each thread has created. The references retain no memory. */
    private final ThreadLocal<ArrayDeque<WeakReference<Node>>> recentRoots = ThreadLocal.withInitial(ArrayDeque::new);

    PendingGraphLimiter(DeviceContexts contexts, GraphEvaluator evaluator) {
        this.contexts = contexts;
        this.evaluator = evaluator;
    }

    /** Called for each new value of a matrix. */
    void limit(Node node) {
        if (!node.isUnevaluated() || node.isSymbolic()) {
            return;
        }
        if (LongConcatenation.isInstance(node)) {
            materializeConcatenation(node);
        } else if (node.estimateGraphSize() > 2 * MAX_NODES || mayRetainTooMuch(node)) {
            addRoot(node);
        }
    }

    private void materializeConcatenation(Node node) {
        evaluator.runEvaluating(node, () -> {
            if (node.isUnevaluated()) {
                LongConcatenation.materialize(node, evaluator, contexts);
            }
            return node;
        });
    }

    /** Evaluates the whole segments of a loop that {@code targets} depend on. The caller holds the lock. */
    void evaluateLoopSegments(List<Node> targets) {
        for (int index = 0; index < targets.size(); index++) {
            Node target = targets.get(index);
            if (mayHaveSegments(target)) {
                evaluateLoopSegments(targets, contexts.getContext(target.device()));
                return;
            }
        }
    }

    void evaluateLoopSegments(Node target) {
        if (mayHaveSegments(target)) {
            evaluateLoopSegments(List.of(target));
        }
    }

    static boolean mayHaveSegments(Node target) {
        return target.estimateGraphSize() > 2 * HOST_SEGMENT_NODES && target.isUnevaluated();
    }

    private void evaluateLoopSegments(List<Node> targets, DeviceContext context) {
        if (Lists.anyMatch(targets, Node::isSymbolic)) {
            return;
        }
        PendingGraph graph = new PendingGraph(Lists.filter(targets, Node::isUnevaluated));
        if (graph.size() > 2 * getSegmentSize(context)) {
            new GraphSplitter(graph, context.pool().budget() / 2)
                    .splitLoop(graph.size() - graph.size() / 16, getSegmentSize(context))
                    .forEach(this::evaluateSegment);
        } else {
            graph.refreshEstimates(graph.countRetainedBytes());
        }
    }

    private void evaluateSegment(GraphSplitter.Segment segment) {
        evaluator.materializeAsIs(segment.outputs());
        for (int index = 0; index < segment.deadValues().size(); index++) {
            StateEviction.tryEvict(segment.deadValues().get(index));
        }
    }

    // The estimate doubles with each iteration of a loop that uses its state twice, so the memory in use caps it.
    private boolean mayRetainTooMuch(Node node) {
        return node.estimateInputCount() > PendingGraph.EXEMPT_INPUTS
                && Math.min(node.estimateInputBytes(), evaluator.recovery().getRecentLiveBytes())
                        > getPinnedLimit(contexts.smallestBudget());
    }

    private static int getSegmentSize(DeviceContext context) {
        return context.device().isHost() ? HOST_SEGMENT_NODES : GPU_SEGMENT_NODES;
    }

    private static long getPinnedLimit(long budget) {
        return Math.min(MAX_PINNED_BYTES, budget / 8);
    }

    private void addRoot(Node node) {
        ArrayDeque<WeakReference<Node>> pending = recentRoots.get();
        if (node.estimateGraphSize() <= 2 * MAX_NODES + LOOKAHEAD_NODES && !mayRetainTooMuch(node)) {
            if (pending.size() == LOOKAHEAD_NODES) {
                pending.removeFirst();
            } else if (!pending.isEmpty()
                    && node.operands().size() > 0
                    && pending.getLast().refersTo(node.operands().getFirst())) {
                pending.removeLast();
            }
            pending.add(new WeakReference<>(node));
            return;
        }
        List<Node> roots = new ArrayList<>();
        for (WeakReference<Node> reference : pending) {
            Node root = reference.get();
            if (root != null
                    && node.id() - root.id() <= LOOKAHEAD_NODES
                    && root.scope() == node.scope()
                    && root.device() == node.device()) {
                roots.add(root);
            }
        }
        roots.add(node);
        pending.clear();
        // A loop over empty matrices launches no kernel, so this is its only interrupt check.
        Interrupts.throwIfInterrupted("eval");
        evaluator.runAllocating(node.device(), 0, () -> {
            roots.removeIf(root -> !root.isUnevaluated());
            if (node.isUnevaluated()) {
                evaluateOlderPart(roots, node);
            }
            return node;
        });
    }

    private void evaluateOlderPart(List<Node> roots, Node newest) {
        DeviceContext context = contexts.getContext(newest.device());
        long budget = context.pool().budget();
        PendingGraph graph = new PendingGraph(roots);
        long retainedBytes = graph.countRetainedBytes();
        boolean retainsTooMuch = retainedBytes > getPinnedLimit(budget);
        if (graph.size() < MAX_NODES && !retainsTooMuch) {
            graph.refreshEstimates(retainedBytes);
            return;
        }
        GraphSplitter splitter = new GraphSplitter(graph, budget / 2);
        // The newest nodes stay unevaluated, because their consumers may not exist yet.
        List<GraphSplitter.Segment> segments = retainsTooMuch
                ? List.of()
                : splitter.splitLoop(
                        graph.size() - Math.min(LOOKAHEAD_NODES, graph.size() / 4), getSegmentSize(context));
        if (segments.isEmpty()) {
            evaluator.materializeAsIs(splitter.findMinimumLiveSet());
        }
        segments.forEach(this::evaluateSegment);
        graph.refreshEstimates(retainedBytes);
        if (newest.isUnevaluated() && (retainsTooMuch || newest.estimateGraphSize() > 2 * MAX_NODES)) {
            PendingGraph rest = new PendingGraph(roots);
            retainedBytes = rest.countRetainedBytes();
            if (rest.size() >= graph.size() - graph.size() / 4 || retainedBytes > getPinnedLimit(budget)) {
                evaluator.materializeAsIs(List.of(newest));
            }
            rest.refreshEstimates(retainedBytes);
        }
    }
}
