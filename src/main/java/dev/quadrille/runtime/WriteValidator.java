package dev.quadrille.runtime;

import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.NodeIndex;
import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.List;

/**
 * Detects the errors of a lazily evaluated write before the matrix's old value is replaced. It evaluates nothing for a
 * value that cannot fail.
 */
public final class WriteValidator {
    /** Guarded values up to this size, which are usually indices, are evaluated alone so that the rest stays fused. */
    private static final long MAX_GUARD_BYTES = 1 << 20;

    /** A value above 1 / this of the budget may not fit beside the matrix that it replaces. */
    private static final int LARGE_BUDGET_DIVISOR = 4;

    private final DeviceContexts contexts;
    private final GraphEvaluator evaluator;

    public WriteValidator(DeviceContexts contexts, GraphEvaluator evaluator) {
        this.contexts = contexts;
        this.evaluator = evaluator;
    }

    /**
     * Throws the error that reading {@code replacement} would give. Afterwards it depends on no mapped file.
     *
     * @param previous the value that it replaces
     */
    public void validate(Node previous, Node replacement) {
        if (replacement.isSymbolic()) {
            return;
        }
        evaluator.limitPendingGraph(replacement);
        if (replacement.readsMappedFile() || mayExhaustMemory(previous, replacement)) {
            evaluator.evaluate(List.of(replacement));
        } else if (replacement.mayFail()) {
            contexts.runLocked(() -> checkGuards(replacement));
        }
    }

    /** Whether {@code bytes} is a large part of the memory budget of {@code device}. */
    public boolean isLarge(DeviceHandle device, long bytes) {
        return bytes > contexts.smallestBudget() / LARGE_BUDGET_DIVISOR
                && bytes
                        > contexts.callLocked(
                                        () -> contexts.getContext(device).pool().budget())
                                / LARGE_BUDGET_DIVISOR;
    }

    // A large matrix that was never materialized stays lazy: it may be larger than memory, and only ever be reduced.
    private boolean mayExhaustMemory(Node previous, Node replacement) {
        return replacement.isUnevaluated()
                && isLarge(replacement.device(), replacement.peakBytes())
                && !(previous.isUnevaluated() && isLarge(previous.device(), previous.bytes()));
    }

    private void checkGuards(Node root) {
        NodeIndex visited = new NodeIndex(root.estimateGraphSize());
        visited.add(root);
        List<Node> guards = new ArrayList<>();
        for (int index = 0; index < visited.size(); index++) {
            Node node = visited.get(index);
            if (!node.isUnevaluated() || node.operation() instanceof Operation.Guard) {
                guards.add(node);
                continue;
            }
            for (Node operand : node.operands()) {
                if (operand.mayFail() && visited.indexOf(operand) < 0) {
                    visited.add(operand);
                }
            }
        }
        boolean areSmall = guards.stream().allMatch(guard -> guard.size() > 0 && guard.bytes() <= MAX_GUARD_BYTES);
        if (!guards.isEmpty()) {
            evaluator.evaluate(areSmall ? guards : List.of(root));
        }
        if (areSmall) {
            visited.toList().forEach(Node::markGuardsPassed);
        }
    }
}
