package dev.quadrille.runtime;

import dev.quadrille.graph.Node;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Lets evaluated nodes retain their operands for differentiation, and releases the oldest when a limit is exceeded.
 * What is released depends only on the order of evaluations, never on the garbage collector.
 */
final class GraphRetention {
    /** The maximum number of retained nodes. */
    static final long MAX_NODES = 20_000;

    /** The maximum retained bytes, excluding the largest matrix, which is usually the data set. */
    static final long MAX_BYTES = 256L << 20;

    /** The minimum size of the matrix that is excluded from {@link #MAX_BYTES}. */
    private static final long LARGE_BYTES = 1L << 20;

    /** {@link #MAX_NODES} bounds the memory of inputs up to this size, so their bytes are not counted. */
    private static final long MAX_UNCOUNTED_BYTES = 2 << 10;

    /** A dropped result may keep matrices up to this size reachable until its entry is released. */
    private static final long SMALL_BYTES = (32 << 10) - 1;

    /**
     * Evaluations share an entry until it has this many nodes. With one entry each, every garbage collection would copy
     * thousands of entries, and take longer than the evaluations.
     */
    private static final int MAX_ENTRY_NODES = 200;

    /** An entry is also closed when it retains this many bytes. */
    private static final long MAX_ENTRY_BYTES = MAX_BYTES / 64;

    /** The number of an entry's latest groups that a result may join. */
    private static final int SEARCHED_GROUPS = 8;

    /** Counts the entries that retain one buffer, without referencing it, so that its bytes are counted once. */
    static final class RetentionCount {
        private static final SplittableRandom HASHES = new SplittableRandom(0);

        private final long bytes;
        private final long hash = HASHES.nextLong();
        private int entryCount;
        private long lastEntryId;

        RetentionCount(long bytes) {
            this.bytes = bytes;
        }
    }

    /** Results whose operands are released together, and the buffers that they retain. */
    private static final class Entry {
        final List<ReleaseGroup> groups = new ArrayList<>(2);
        final List<RetentionCount> retentionCounts = new ArrayList<>(2);
        final long id;
        long nodeCount;
        long bytes;
        long nextNodeId;

        Entry(long id) {
            this.id = id;
        }

        void add(Node result, long key) {
            for (int index = groups.size() - 1; index >= Math.max(0, groups.size() - SEARCHED_GROUPS); index--) {
                ReleaseGroup group = groups.get(index);
                if (group.key == key && group.get() instanceof Node member && result.tryJoinReleaseGroup(member)) {
                    return;
                }
            }
            groups.add(new ReleaseGroup(result, key));
        }
    }

    /**
     * Results that reference each other strongly, which saves a weak reference for each. They have equal keys, so they
     * retain the same large buffers, and none keeps a large buffer reachable for another.
     */
    private static final class ReleaseGroup extends WeakReference<Node> {
        final long key;

        ReleaseGroup(Node member, long key) {
            super(member);
            this.key = key;
        }
    }

    private final ArrayDeque<Entry> entries = new ArrayDeque<>();
    private final TreeMap<Long, Integer> largeSizes = new TreeMap<>();
    private final List<Long> suspensions = new ArrayList<>();

    /** For each thread in {@link GraphEvaluator#callDiscardingGraph}, the id of the first node that it created there. */
    private final Map<Thread, Long> firstDiscardedIds = new HashMap<>();

    private @Nullable Entry openEntry;
    private long lastEntryId;
    private long nodeCount;
    private long bytes;

    /** Records that {@code results} were materialized from {@code inputs}, through {@code addedNodeCount} nodes. */
    void recordEvaluation(List<Node> results, int addedNodeCount, List<Node> inputs) {
        recordEvaluation(
                results.toArray(new Node[results.size()]), addedNodeCount, inputs.toArray(new Node[inputs.size()]));
    }

    /** As the method for lists; it skips null {@code results}, and {@code inputs} end at the first null. */
    void recordEvaluation(@Nullable Node[] results, int addedNodeCount, @Nullable Node[] inputs) {
        if (!firstDiscardedIds.isEmpty() && tryDiscard(results)) {
            return;
        }
        Entry entry = openEntry;
        if (entry == null) {
            entry = new Entry(++lastEntryId);
            entries.add(entry);
        }
        long inputKey = 0;
        for (int index = 0; index < inputs.length && inputs[index] instanceof Node input; index++) {
            if (input.bytes() > MAX_UNCOUNTED_BYTES) {
                inputKey += hashLargeBuffer(input);
                countInput(entry, input);
            }
        }
        for (Node result : results) {
            if (result != null) {
                // Most results of one element are read and dropped, and a group with others would keep them reachable.
                entry.add(result, result.size() == 1 ? ~inputKey : inputKey + hashLargeBuffer(result));
            }
        }
        entry.nodeCount += addedNodeCount;
        entry.nextNodeId = Node.nextId();
        nodeCount += addedNodeCount;
        openEntry = entry.nodeCount < MAX_ENTRY_NODES && entry.bytes < MAX_ENTRY_BYTES ? entry : null;
        enforceLimits();
    }

    /** Retains everything evaluated from now on, until {@link #resumeRelease} is called with the returned token. */
    Long suspendRelease() {
        openEntry = null;
        suspensions.add(Node.nextId());
        return suspensions.getLast();
    }

    void resumeRelease(Long token) {
        suspensions.remove(token);
        enforceLimits();
    }

    /** Starts discarding on this thread. Returns false if it already does. */
    boolean startDiscarding() {
        return firstDiscardedIds.putIfAbsent(Thread.currentThread(), Node.nextId()) == null;
    }

    void stopDiscarding() {
        firstDiscardedIds.remove(Thread.currentThread());
    }

    /** Whether nodes evaluated now retain their operands regardless of the limits. */
    boolean isSuspended() {
        return !suspensions.isEmpty();
    }

    void releaseAll() {
        while (canRelease()) {
            releaseOldest();
        }
    }

    /** Releases the operands of {@code results}, unless one is older than the discarding, or a later suspension needs them. */
    private boolean tryDiscard(@Nullable Node[] results) {
        Long firstId = firstDiscardedIds.get(Thread.currentThread());
        if (firstId == null || (isSuspended() && suspensions.getLast() > firstId)) {
            return false;
        }
        for (Node result : results) {
            if (result != null && result.id() < firstId) {
                return false;
            }
        }
        for (Node result : results) {
            if (result != null) {
                result.releaseOperands();
            }
        }
        return true;
    }

    /** A random number that identifies the buffer of {@code node}, or 0 if it is small. */
    private static long hashLargeBuffer(Node node) {
        return node.bytes() > SMALL_BYTES && node.storage() instanceof BufferStorage storage
                ? storage.retentionCount().hash
                : 0;
    }

    private void countInput(Entry entry, Node input) {
        if (input.storage() instanceof BufferStorage storage) {
            RetentionCount count = storage.retentionCount();
            if (count.lastEntryId != entry.id) {
                count.lastEntryId = entry.id;
                entry.retentionCounts.add(count);
                entry.bytes += count.bytes;
                updateCount(count, 1);
            }
        }
    }

    private void enforceLimits() {
        while ((nodeCount > MAX_NODES
                        || (bytes > MAX_BYTES && bytes - (largeSizes.isEmpty() ? 0 : largeSizes.lastKey()) > MAX_BYTES))
                && canRelease()) {
            releaseOldest();
        }
    }

    private boolean canRelease() {
        return !entries.isEmpty() && (suspensions.isEmpty() || entries.getFirst().nextNodeId <= suspensions.getFirst());
    }

    private void releaseOldest() {
        Entry oldest = entries.remove();
        openEntry = entries.isEmpty() ? null : openEntry;
        nodeCount -= oldest.nodeCount;
        for (RetentionCount retentionCount : oldest.retentionCounts) {
            updateCount(retentionCount, -1);
        }
        for (ReleaseGroup group : oldest.groups) {
            Node result = group.get();
            if (result != null) {
                result.releaseOperands();
            }
        }
    }

    private void updateCount(RetentionCount retentionCount, int delta) {
        boolean wasRetained = retentionCount.entryCount > 0;
        retentionCount.entryCount += delta;
        if (wasRetained != (retentionCount.entryCount > 0)) {
            bytes += delta * retentionCount.bytes;
            if (retentionCount.bytes >= LARGE_BYTES) {
                largeSizes.merge(
                        retentionCount.bytes,
                        delta,
                        (count, increment) -> count + increment == 0 ? null : count + increment);
            }
        }
    }
}
