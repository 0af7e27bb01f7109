package dev.quadrille.graph;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * What a node remembers of the operands that it has released: the variables, written in place, on whose values it may
 * depend. Without this, a gradient could not tell a term that was computed before a write from a constant.
 *
 * <p>A variable is tracked from the first gradient after its first write. Until one is, releasing costs nothing extra.
 */
public final class ReleasedHistory {
    /** Each tracked variable, with the number of variables that had ever been tracked when it was added. */
    private static final Map<Lineage, Long> TRACKED = new WeakHashMap<>();

    private static long trackedCount;

    /** Nodes with a higher id are newer than the tracking of every variable. */
    private static long lastTrackingId;

    private static ReleasedHistory independent = new ReleasedHistory(0, Set.of());

    private final long knownCount;
    private final Set<Lineage> sources;

    private ReleasedHistory(long knownCount, Set<Lineage> sources) {
        this.knownCount = knownCount;
        this.sources = sources;
    }

    /** Makes the nodes that are released from now on record whether they depend on {@code variable}. */
    public static synchronized void track(Lineage variable) {
        if (!TRACKED.containsKey(variable)) {
            TRACKED.put(variable, ++trackedCount);
            lastTrackingId = Node.nextId();
            independent = new ReleasedHistory(trackedCount, Set.of());
        }
    }

    /** Whether the released {@code node} may be differentiable in a value of the tracked {@code variable}. */
    public static synchronized boolean mayDependOn(Node node, Lineage variable) {
        ReleasedHistory history = node.releasedHistory();
        boolean isKnown = history != null && history.knownCount >= TRACKED.getOrDefault(variable, Long.MAX_VALUE);
        return (history != null && history.sources.contains(variable))
                || (!isKnown && node.id() >= variable.firstUseId());
    }

    /** Releases the operands of {@code nodes}, oldest first, so that each search stops at the nodes before it. */
    static synchronized void releaseAll(List<Node> nodes) {
        boolean isTracking = !TRACKED.isEmpty();
        if (isTracking) {
            nodes.sort(Comparator.comparingLong(Node::id));
        }
        for (Node node : nodes) {
            boolean needsSearch = isTracking && !startsStep(node);
            node.replaceOperands(needsSearch ? summarize(node) : independent);
        }
    }

    /** Whether the history of {@code node} belongs to an earlier optimization step, and is constant for gradients. */
    private static boolean startsStep(Node node) {
        Lineage lineage = node.lineage();
        return (lineage != null && lineage.isVariable()) || node.gradientRole() == GradientRole.STEP_BOUNDARY;
    }

    private static ReleasedHistory summarize(Node root) {
        Set<Lineage> sources = new HashSet<>();
        Set<Node> visited = new HashSet<>();
        List<Node> stack = new ArrayList<>(List.of(root));
        while (!stack.isEmpty()) {
            Node node = stack.removeLast();
            ReleasedHistory history = node.releasedHistory();
            if (history != null) {
                sources.addAll(history.sources);
                if (history.knownCount < trackedCount) {
                    TRACKED.keySet().stream()
                            .filter(variable -> mayDependOn(node, variable))
                            .forEach(sources::add);
                }
            }
            Node.Definition definition = node.definition();
            for (int index = 0; index < definition.operands().size(); index++) {
                Node operand = definition.operands().get(index);
                if (definition.isDifferentiableIn(index)) {
                    if (node.gradientRole() != GradientRole.SNAPSHOT) {
                        addOwners(operand, sources);
                    }
                    if (!startsStep(operand) && visited.add(operand)) {
                        stack.add(operand);
                    }
                }
            }
        }
        return sources.isEmpty() ? independent : new ReleasedHistory(trackedCount, Set.copyOf(sources));
    }

    /** Adds the variables that have had {@code value} as their value. */
    private static void addOwners(Node value, Set<Lineage> sources) {
        Lineage lineage = value.lineage();
        if (lineage != null && lineage.isVariable()) {
            sources.add(lineage);
        }
        if (value.id() < lastTrackingId) {
            for (Lineage variable : TRACKED.keySet()) {
                if (variable.firstValueId() == value.id()) {
                    sources.add(variable);
                }
            }
        }
    }
}
