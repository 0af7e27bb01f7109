package dev.quadrille.graph;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Detects host reads of the values that depend on one variable, on any thread. The graph does not record what Java
 * code does with such a value, so it can then be neither replayed nor, if the value is a number, differentiated.
 */
public final class ReadMonitor implements AutoCloseable {
    private static final List<ReadMonitor> ACTIVE = new CopyOnWriteArrayList<>();

    private final Node variable;
    private final Set<Node> independent = new HashSet<>();
    private volatile boolean hasRead;
    private volatile boolean hasEscaped;

    private ReadMonitor(Node variable) {
        this.variable = variable;
    }

    /** Monitors the values that depend on {@code variable} until {@link #close}. */
    public static ReadMonitor start(Node variable) {
        ReadMonitor monitor = new ReadMonitor(variable);
        ACTIVE.add(monitor);
        return monitor;
    }

    /** Reports a read by the library, which records a gradient rule for whatever it computes. */
    public static void recordRead(Node node) {
        if (!ACTIVE.isEmpty()) {
            ACTIVE.forEach(monitor -> monitor.update(node, false));
        }
    }

    /** Reports that elements of {@code node}, or a function of them, are returned to the user as Java numbers. */
    public static void recordEscape(Node node) {
        if (!ACTIVE.isEmpty()) {
            ACTIVE.forEach(monitor -> monitor.update(node, node.dtype().isFloating()));
        }
    }

    /** Whether any variable is monitored, so that an avoidable read should be avoided. */
    public static boolean isAnyActive() {
        return !ACTIVE.isEmpty();
    }

    /** Whether {@code node} may depend on a monitored variable, so that a gradient through it is likely to follow. */
    public static boolean isMonitored(Node node) {
        return ACTIVE.stream().anyMatch(monitor -> monitor.dependsOnVariable(node));
    }

    /** Whether the structure of the graph may depend on the variable's value. */
    public boolean hasRead() {
        return hasRead;
    }

    /** Whether a gradient with respect to the variable may be incomplete. */
    public boolean hasEscaped() {
        return hasEscaped;
    }

    @Override
    public void close() {
        ACTIVE.remove(this);
    }

    private void update(Node node, boolean isEscape) {
        if (!(isEscape ? hasEscaped : hasRead) && dependsOnVariable(node)) {
            hasRead = true;
            if (isEscape) {
                hasEscaped = true;
            }
        }
    }

    private synchronized boolean dependsOnVariable(Node root) {
        Set<Node> visited = new HashSet<>();
        List<Node> stack = new ArrayList<>(List.of(root));
        while (!stack.isEmpty()) {
            Node node = stack.removeLast();
            if (node.id() >= variable.id() && !independent.contains(node) && visited.add(node)) {
                Node.Definition definition = node.definition();
                if (node.equals(variable) || definition.operation() instanceof Operation.Released) {
                    return true;
                }
                stack.addAll(definition.operands());
            }
        }
        independent.addAll(visited);
        return false;
    }
}
