package dev.quadrille.runtime;

import dev.quadrille.device.Buffer;
import dev.quadrille.device.BufferPool;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Frees memory that lazy evaluation retains, before an allocation is rejected. It evaluates the unevaluated values that
 * are smaller than the inputs that only they retain, and evicts the large values that were materialized only to avoid
 * recomputation.
 *
 * <p>Evaluation needs free memory itself, so recovery starts when half of the budget is in use, and again whenever a
 * quarter of the remainder has been allocated. Except for {@link #track}, the caller holds the lock.
 */
final class MemoryRecovery {
    /** Each recovery takes a full garbage collection, so they must not become frequent as memory fills. */
    private static final int MAX_RECOVERIES_PER_BUDGET = 16;

    /**
     * Weak references slow every garbage collection, so holders are tracked only once a device has had more than 1 / this
     * of its budget in use. The earlier ones cannot retain more than that.
     */
    private static final int TRACKING_BUDGET_DIVISOR = 16;

    /** {@link #getRecentLiveBytes} is rounded up to this, so that small allocations need no volatile write. */
    private static final long LIVE_BYTES_UNIT = 64 << 10;

    private static final int MIN_COMPACTION_SIZE = 1024;

    private final DeviceContexts contexts;
    private final GraphEvaluator evaluator;
    private final List<WeakReference<NodeHolder>> holders = new ArrayList<>();

    /** Materialized nodes that are outside {@link GraphRetention}, so that they keep the operands to recompute them from. */
    private final List<WeakReference<Node>> evictable = new ArrayList<>();

    private int compactionSize = MIN_COMPACTION_SIZE;
    private boolean active;
    private volatile boolean isTracking;
    private volatile long recentLiveBytes;

    MemoryRecovery(DeviceContexts contexts, GraphEvaluator evaluator) {
        this.contexts = contexts;
        this.evaluator = evaluator;
    }

    /** Returns whether {@code holder} is tracked from now on. */
    boolean track(NodeHolder holder) {
        boolean isNeeded = isTracking;
        if (isNeeded) {
            addHolder(holder);
        }
        return isNeeded;
    }

    private synchronized void addHolder(NodeHolder holder) {
        if (holders.size() >= compactionSize) {
            holders.removeIf(reference -> reference.refersTo(null));
            compactionSize = Math.max(MIN_COMPACTION_SIZE, 2 * holders.size());
        }
        holders.add(new WeakReference<>(holder));
    }

    /** An upper bound on the bytes that all devices had in use after the latest allocation. It needs no lock. */
    long getRecentLiveBytes() {
        return recentLiveBytes;
    }

    void addEvictable(Node node) {
        evictable.removeIf(reference -> reference.refersTo(null));
        node.markEvictable();
        evictable.add(new WeakReference<>(node));
    }

    /** Makes {@code node} an ordinary result if it was evictable. */
    void preventEviction(Node node) {
        if (!evictable.isEmpty() && evictable.removeIf(reference -> reference.refersTo(node))) {
            contexts.retention().recordEvaluation(List.of(node), 1, findInputs(node));
        }
    }

    /**
     * Runs {@code action}, which allocates about {@code bytes} in {@code context}, and retries it if it ran out of
     * memory and some could be freed. Only the outermost call recovers, so no node changes state during {@code action}.
     */
    <T> T run(DeviceContext context, long bytes, Supplier<T> action) {
        if (active) {
            return action.get();
        }
        active = true;
        try {
            recoverIfDue(context, bytes);
            try {
                return action.get();
            } catch (QuadrilleException failure) {
                if (failure.code() != ErrorCode.OUT_OF_MEMORY) {
                    throw failure;
                }
                boolean evicted = evictAll();
                if (!evaluateShrinkingValues() && !evicted) {
                    throw failure;
                }
                return action.get();
            }
        } finally {
            active = false;
            long bound = contexts.countAcquiredBytes(context) | (LIVE_BYTES_UNIT - 1);
            if (bound != recentLiveBytes) {
                recentLiveBytes = bound;
            }
        }
    }

    private void recoverIfDue(DeviceContext context, long bytes) {
        BufferPool pool = context.pool();
        long budget = pool.budget();
        context.recoveryBaselineBytes = Math.min(context.recoveryBaselineBytes, pool.getAcquiredBytes());
        if (pool.getAcquiredBytes() + bytes > budget / TRACKING_BUDGET_DIVISOR) {
            recoverIfAboveThreshold(context, bytes);
        }
    }

    private void recoverIfAboveThreshold(DeviceContext context, long bytes) {
        BufferPool pool = context.pool();
        long liveBytes = pool.liveBytes();
        long baseline = Math.min(context.recoveryBaselineBytes, liveBytes);
        context.recoveryBaselineBytes = baseline;
        isTracking = true;
        long interval = Math.max((pool.budget() - baseline) / 4, pool.budget() / MAX_RECOVERIES_PER_BUDGET);
        long threshold = Math.max(pool.budget() / 2, baseline + interval);
        if (liveBytes + bytes <= threshold || bytes > pool.budget()) {
            return;
        }
        if (!evictable.isEmpty() || findHeldNodes().stream().anyMatch(Node::isUnevaluated)) {
            pool.collectGarbage();
            evaluateShrinkingValues();
            // Evict before the pool releases the graph that is retained for gradients.
            if (!evictable.isEmpty() && !pool.canAllocate(bytes)) {
                evictAll();
            }
        }
        context.recoveryBaselineBytes = pool.liveBytes();
    }

    private boolean evictAll() {
        List<Node> nodes = findEvictableNodes();
        nodes.forEach(Node::discardStorage);
        evictable.clear();
        return !nodes.isEmpty();
    }

    /** Returns whether any value was evaluated, or made an ordinary result, so that its inputs can be freed. */
    private boolean evaluateShrinkingValues() {
        if (contexts.retention().isSuspended()) {
            return false;
        }
        boolean changed = false;
        for (Node node : findShrinkingValues()) {
            try {
                preventEviction(node);
                evaluator.materialize(List.of(node));
                changed = true;
            } catch (QuadrilleException failure) {
                // Any other error is thrown again when that value is read.
                if (failure.code() == ErrorCode.INTERRUPTED) {
                    throw failure;
                }
            }
        }
        return changed;
    }

    /**
     * The values whose share of the inputs that the program does not hold exceeds the memory that evaluation adds, smallest
     * first. An input that several values retain is shared equally between them.
     */
    private List<Node> findShrinkingValues() {
        Set<Buffer> heldBuffers = new HashSet<>();
        Set<Node> candidates = new LinkedHashSet<>(findEvictableNodes());
        for (Node node : findHeldNodes()) {
            if (node.storage() instanceof BufferStorage storage) {
                heldBuffers.add(storage.getBufferIdentity());
            } else {
                candidates.add(node);
            }
        }
        Map<Buffer, List<Node>> retainers = new HashMap<>();
        Map<Buffer, Long> sizes = new HashMap<>();
        for (Node candidate : candidates) {
            for (Node input : findInputs(candidate)) {
                if (input.storage() instanceof BufferStorage storage
                        && !storage.isMappedFile()
                        && !heldBuffers.contains(storage.getBufferIdentity())) {
                    retainers
                            .computeIfAbsent(storage.getBufferIdentity(), _ -> new ArrayList<>())
                            .add(candidate);
                    sizes.put(storage.getBufferIdentity(), input.bytes());
                }
            }
        }
        Map<Node, Double> shares = new HashMap<>();
        retainers.forEach((buffer, nodes) -> nodes.forEach(
                node -> shares.merge(node, (double) sizes.getOrDefault(buffer, 0L) / nodes.size(), Double::sum)));
        return candidates.stream()
                .filter(node ->
                        shares.getOrDefault(node, 0.0) > (node.isUnevaluated() ? node.bytes() : node.bytes() / 2))
                .sorted(Comparator.comparingLong(Node::bytes).thenComparingLong(Node::id))
                .toList();
    }

    private static List<Node> findInputs(Node node) {
        return new PendingGraph(List.of(node)).inputs();
    }

    private synchronized List<Node> findHeldNodes() {
        return holders.stream()
                .map(WeakReference::get)
                .filter(Objects::nonNull)
                .map(NodeHolder::getNode)
                .toList();
    }

    private List<Node> findEvictableNodes() {
        // A state that was evicted and evaluated again loses its operands when its first evaluation is released.
        return evictable.stream()
                .map(WeakReference::get)
                .filter(Objects::nonNull)
                .filter(node -> node.getOperandCount() > 0)
                .toList();
    }
}
