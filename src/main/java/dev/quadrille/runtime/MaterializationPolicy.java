package dev.quadrille.runtime;

import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.trace.GraphSignature;
import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.device.BufferPool;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.ReuseCounter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which intermediate values of one plan to materialize, so that later evaluations do not recompute them. An
 * expensive value is fused the first time, and materialized when it is needed again. Once that has happened repeatedly at
 * one position of the plan, as it does in a loop, the value is materialized the first time. A value that is read in parts
 * is materialized once those reads have cost more than computing all of it.
 */
final class MaterializationPolicy {
    /** An intermediate value is large if it exceeds the budget divided by this. */
    private static final int LARGE_BUDGET_DIVISOR = 8;

    /** Planning one partial read of an unevaluated value takes about as long as computing this many elements. */
    private static final long MIN_READ_ELEMENTS = 16_384;

    /** Recomputing a cheap value counts as reading 1 / this of it, so the seventh evaluation materializes it. */
    private static final int CHEAP_READ_DIVISOR = 3;

    /** Materializing at once needs another kernel, which a short loop does not pay for. */
    private static final int MIN_REUSE_COUNT = 8;

    /** IR node {@code source} is computed for a view or gather of less than half of it, or cheaply if the count is 0. */
    private record PartialRead(int source, long elementCount) {}

    private record ExpensiveNode(int index, boolean isOutput, ReuseCounter reuses) {}

    private static final int[] NONE = {};

    private final List<IrNode> irNodes;
    private final List<Integer> outputs;
    private final ArrayList<ExpensiveNode> expensiveNodes = new ArrayList<>();
    private final ArrayList<PartialRead> partialReads = new ArrayList<>();

    MaterializationPolicy(GraphSignature signature, Plan plan) {
        irNodes = signature.irNodes();
        outputs = signature.outputs();
        for (Plan.Candidate candidate : plan.materializationCandidates()) {
            int nodeIndex = candidate.nodeIndex();
            if (candidate.isExpensive()) {
                expensiveNodes.add(new ExpensiveNode(nodeIndex, outputs.contains(nodeIndex), new ReuseCounter()));
            } else if (!outputs.contains(nodeIndex)) {
                partialReads.add(new PartialRead(nodeIndex, 0));
            }
        }
        int[] sources = new int[irNodes.size()];
        for (int nodeIndex = 0; nodeIndex < sources.length; nodeIndex++) {
            IrNode irNode = irNodes.get(nodeIndex);
            sources[nodeIndex] = irNode.isViewOrReshape() ? sources[irNode.operand(0)] : nodeIndex;
            if (irNode.operation() instanceof Operation.View || irNode.operation() instanceof Operation.Gather) {
                int source = sources[irNode.operand(0)];
                if (!irNodes.get(source).operands().isEmpty()
                        && 2 * irNode.size() < irNodes.get(source).size()) {
                    partialReads.add(new PartialRead(source, Math.max(irNode.size(), MIN_READ_ELEMENTS)));
                }
            }
        }
    }

    /** Whether {@code node} is materialized only while the budget allows, and evicted otherwise. */
    static boolean isLarge(Node node, BufferPool pool) {
        return node.bytes() > pool.budget() / LARGE_BUDGET_DIVISOR;
    }

    /** Records on the nodes of {@code trace} what a run of the plan, possibly with extra outputs, has computed. */
    void recordRun(GraphTrace trace) {
        for (int index = 0; index < expensiveNodes.size(); index++) {
            ExpensiveNode expensive = expensiveNodes.get(index);
            Node node = trace.getNode(expensive.index);
            ReuseCounter earlier = node.getReuseCounter();
            if (earlier != null && !node.isUnevaluated()) {
                earlier.increment();
            }
            node.markComputed(expensive.reuses);
        }
        for (int index = 0; index < partialReads.size(); index++) {
            PartialRead read = partialReads.get(index);
            Node source = trace.getNode(read.source);
            source.addPartialRead(
                    read.elementCount > 0 ? read.elementCount : Math.ceilDiv(source.size(), CHEAP_READ_DIVISOR));
        }
    }

    /** Returns the indices of the IR nodes of {@code trace} that should be materialized beside its outputs. */
    int[] findExtraOutputs(GraphTrace trace, BufferPool pool) {
        int[] extraOutputs = NONE;
        BitSet recomputed = null;
        for (int index = 0; index < expensiveNodes.size(); index++) {
            ExpensiveNode expensive = expensiveNodes.get(index);
            Node node = trace.getNode(expensive.index);
            if (expensive.reuses.getCount() >= MIN_REUSE_COUNT && !isLarge(node, pool)) {
                extraOutputs = expensive.isOutput ? extraOutputs : append(extraOutputs, expensive.index);
            } else if (node.getReuseCounter() != null) {
                recomputed = add(recomputed, expensive.index);
            }
        }
        for (int index = 0; index < partialReads.size(); index++) {
            Node source = trace.getNode(partialReads.get(index).source);
            if (source.partialReadElements() >= 2 * source.size()) {
                recomputed = add(recomputed, partialReads.get(index).source);
            }
        }
        return recomputed == null ? extraOutputs : addNearestToOutputs(recomputed, trace, pool, extraOutputs);
    }

    private static BitSet add(@Nullable BitSet nodeIndices, int nodeIndex) {
        BitSet result = nodeIndices == null ? new BitSet() : nodeIndices;
        result.set(nodeIndex);
        return result;
    }

    /** Returns {@code nodeIndices}, followed by {@code nodeIndex} unless it is one of them. */
    private static int[] append(int[] nodeIndices, int nodeIndex) {
        for (int existing : nodeIndices) {
            if (existing == nodeIndex) {
                return nodeIndices;
            }
        }
        int[] result = Arrays.copyOf(nodeIndices, nodeIndices.length + 1);
        result[nodeIndices.length] = nodeIndex;
        return result;
    }

    private int[] addNearestToOutputs(BitSet candidates, GraphTrace trace, BufferPool pool, int[] earlier) {
        int[] extraOutputs = earlier;
        BitSet reached = new BitSet();
        outputs.forEach(reached::set);
        int first = candidates.nextSetBit(0);
        for (int index = reached.length() - 1; index >= first; index = reached.previousSetBit(index - 1)) {
            Node node = trace.getNode(index);
            if (!candidates.get(index) || (isLarge(node, pool) && !pool.canAllocate(node.bytes()))) {
                List<Integer> operands = irNodes.get(index).operands();
                for (int operand = 0; operand < operands.size(); operand++) {
                    reached.set(operands.get(operand));
                }
            } else if (!outputs.contains(index)) {
                extraOutputs = append(extraOutputs, index);
            }
        }
        return extraOutputs;
    }
}
