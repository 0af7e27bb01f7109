package dev.quadrille.compiler.fusion;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides which nodes are materialized and which are fused into the loop nests that consume them.
 *
 * <p>Nodes are visited in reverse topological order, so all uses of a node are known when it is visited.
 */
public final class FusionRules {
    /** A node that costs at most one load and two simple operations is always recomputed. */
    private static final int MAX_DUPLICATION_COST = CostModel.LOAD + 2;

    /** The cost of storing one element and loading it again, in additions. */
    private static final int STORE_COST = 10;

    /** The fixed cost of one more loop nest, in additions. */
    private static final int LOOP_NEST_COST = 4096;

    /** Below this cost per element, recomputing a node in a later evaluation is about as fast as loading it. */
    private static final int MIN_MATERIALIZATION_COST = 12;

    /** The same for a small node, where a growing chain of recomputed steps would cost a plan and kernels for each length. */
    private static final int MIN_SMALL_MATERIALIZATION_COST = CostModel.LOAD + 1;

    /** Saving less than this many additions in each run is not worth compiling another loop nest. */
    private static final int MIN_REPEATED_COST = 1 << 15;

    /** A loop nest that nodes are being fused into. */
    private static final class Consumer {
        final IterationSpace iterationSpace;
        ResourceUsage usage = ResourceUsage.LOAD;

        Consumer(IterationSpace iterationSpace) {
            this.iterationSpace = iterationSpace;
        }
    }

    private record Use(int nodeIndex, Consumer consumer, IndexExpression elementIndex) {}

    private final List<IrNode> irNodes;
    private final int[] costs;
    private final boolean isHost;
    private final List<Set<Use>> uses = new ArrayList<>();
    private final BitSet materialized = new BitSet();
    private final BitSet materializationCandidates = new BitSet();

    /** The nodes that read a buffer with at least as many bytes as they have. */
    private final BitSet hasInputAsLarge = new BitSet();

    private final NestedStencils nestedStencils;

    public FusionRules(List<IrNode> irNodes, BitSet outputs, boolean isHost) {
        this.irNodes = irNodes;
        this.nestedStencils = new NestedStencils(irNodes, outputs);
        this.costs = CostModel.estimateCosts(irNodes, outputs);
        irNodes.forEach(irNode -> uses.add(new HashSet<>()));
        this.isHost = isHost;
        findLargeInputs();
        materialized.or(outputs);
        for (int nodeIndex = irNodes.size() - 1; nodeIndex >= 0; nodeIndex--) {
            if (materialized.get(nodeIndex) || !uses.get(nodeIndex).isEmpty()) {
                fuseOrMaterialize(nodeIndex);
            }
        }
    }

    public boolean isMaterialized(int nodeIndex) {
        return materialized.get(nodeIndex);
    }

    /**
     * Whether at least half of node {@code nodeIndex} is computed, at a cost that later evaluations should not repeat.
     */
    public boolean isMaterializationCandidate(int nodeIndex) {
        return materializationCandidates.get(nodeIndex);
    }

    /** Whether recomputing node {@code nodeIndex} once is slower than storing and loading it. */
    public boolean isExpensive(int nodeIndex) {
        IrNode irNode = irNodes.get(nodeIndex);
        int minCost = irNode.size() < LOOP_NEST_COST ? MIN_SMALL_MATERIALIZATION_COST : MIN_MATERIALIZATION_COST;
        return irNode.isAlwaysMaterialized() || costs[nodeIndex] >= minCost;
    }

    /** Returns the buffer of the materialized node {@code nodeIndex}. A reshape aliases the buffer of its source. */
    public int getBuffer(int nodeIndex) {
        int source = nodeIndex;
        while (irNodes.get(source).operation() instanceof Operation.Reshape) {
            source = irNodes.get(source).operand(0);
        }
        return source;
    }

    private void findLargeInputs() {
        long[] inputBytes = new long[irNodes.size()];
        for (int nodeIndex = 0; nodeIndex < inputBytes.length; nodeIndex++) {
            IrNode irNode = irNodes.get(nodeIndex);
            long bytes = irNode.size() * irNode.type().bytes();
            inputBytes[nodeIndex] = irNode.isAlwaysMaterialized() ? bytes : 0;
            for (int index = 0; index < irNode.operands().size() && !irNode.isAlwaysMaterialized(); index++) {
                inputBytes[nodeIndex] = Math.max(inputBytes[nodeIndex], inputBytes[irNode.operand(index)]);
            }
            hasInputAsLarge.set(nodeIndex, inputBytes[nodeIndex] >= bytes);
        }
    }

    private void fuseOrMaterialize(int nodeIndex) {
        IrNode irNode = irNodes.get(nodeIndex);
        double requestedElementCount = 0;
        for (Use use : uses.get(nodeIndex)) {
            requestedElementCount += (double) use.consumer.iterationSpace.elementCount();
        }
        if (materialized.get(nodeIndex)
                || irNode.isAlwaysMaterialized()
                || isCheaperToMaterialize(nodeIndex, requestedElementCount)
                || (isHost && isCostlyInEachRow(nodeIndex))
                || !tryToFuse(nodeIndex, uses.get(nodeIndex))) {
            materialized.set(nodeIndex);
            startLoopNests(nodeIndex);
        }
        boolean isMostlyComputed = materialized.get(nodeIndex) || 2 * requestedElementCount >= (double) irNode.size();
        // A cheap broadcast of small operands is faster to recompute than to load.
        boolean isProfitable =
                isExpensive(nodeIndex) || (irNode.size() >= LOOP_NEST_COST && hasInputAsLarge.get(nodeIndex));
        materializationCandidates.set(
                nodeIndex,
                isMostlyComputed && isProfitable && !irNode.operands().isEmpty() && !irNode.isViewOrReshape());
    }

    private boolean isCheaperToMaterialize(int nodeIndex, double requestedElementCount) {
        IrNode irNode = irNodes.get(nodeIndex);
        double elementCount = (double) irNode.size();
        return !irNode.isViewOrReshape()
                && costs[nodeIndex] > MAX_DUPLICATION_COST
                && (requestedElementCount - elementCount) * costs[nodeIndex]
                        > STORE_COST * elementCount + LOOP_NEST_COST;
    }

    /** Whether node {@code nodeIndex} is a vector that many rows of a loop nest would each compute or gather again. */
    private boolean isCostlyInEachRow(int nodeIndex) {
        IrNode irNode = irNodes.get(nodeIndex);
        double repeatedElementCount = 0;
        for (Use use : uses.get(nodeIndex)) {
            IterationSpace space = use.consumer.iterationSpace;
            if (irNode.size() == space.cols()
                    && space.toIndexMap(use.elementIndex, irNode.cols()) instanceof IndexMap indexMap
                    && indexMap.rowMap().hasZeroStride()
                    && !indexMap.columnMap().hasZeroStride()) {
                repeatedElementCount += (double) (space.elementCount() - irNode.size());
            }
        }
        return repeatedElementCount > 0
                && repeatedElementCount * CostModel.estimateCostAboveLoad(irNodes, nodeIndex, costs)
                        > (double) STORE_COST * irNode.size() + MIN_REPEATED_COST;
    }

    private void startLoopNests(int nodeIndex) {
        IrNode irNode = irNodes.get(nodeIndex);
        switch (irNode.operation()) {
            case Operation.Reduce _, Operation.InsertSlices _ -> {
                for (int operand : irNode.operands()) {
                    if (irNodes.get(operand).size() > 0 && !tryToFuseOperandStencil(operand)) {
                        uses.get(operand).add(createRootUse(operand));
                    }
                }
            }
            case Operation.Matmul _ ->
                irNode.operands()
                        .forEach(operand -> materialized.set(GemmOperandMatcher.findOperand(irNodes, irNode, operand)
                                .buffer()));
            case Operation.SparseMatmul _,
                    Operation.Scan _,
                    Operation.Sort _,
                    Operation.Scatter _,
                    Operation.Reshape _ -> irNode.operands().forEach(materialized::set);
            default -> {
                if (!tryToFuseStencil(nodeIndex)) {
                    // A single node always fits a new loop nest.
                    tryToFuse(nodeIndex, Set.of(createRootUse(nodeIndex)));
                }
            }
        }
    }

    /** As {@link #tryToFuseStencil}, for a node that is the only operand of its kernel's loop nest. */
    private boolean tryToFuseOperandStencil(int nodeIndex) {
        return isHost && nestedStencils.isLargeWithOneUser(nodeIndex) && tryToFuseStencil(nodeIndex);
    }

    /** Fuses all producers of node {@code nodeIndex} if they are a stencil of stencils. They get no uses of their own. */
    private boolean tryToFuseStencil(int nodeIndex) {
        // The templates of a GPU keep the intermediates in shared memory instead.
        if (!isHost) {
            return false;
        }
        BitSet inputs = nestedStencils.findInputs(nodeIndex);
        materialized.or(inputs);
        return !inputs.isEmpty();
    }

    private Use createRootUse(int nodeIndex) {
        IterationSpace iterationSpace = IterationSpace.of(irNodes.get(nodeIndex));
        return new Use(nodeIndex, new Consumer(iterationSpace), iterationSpace.identity());
    }

    /**
     * Propagates {@code nodeUses} to the operands of node {@code nodeIndex}. Returns false, and changes nothing, if a
     * loop nest would exceed its limits.
     */
    private boolean tryToFuse(int nodeIndex, Set<Use> nodeUses) {
        IrNode irNode = irNodes.get(nodeIndex);
        if (irNode.operands().isEmpty()) {
            return true;
        }
        Set<Use> added = new HashSet<>();
        Map<Consumer, ResourceUsage> usages = new HashMap<>();
        for (Use use : nodeUses) {
            ResourceUsage usage =
                    usages.getOrDefault(use.consumer, use.consumer.usage).plus(ResourceUsage.FUSED_NODE);
            for (int index = 0; index < irNode.operands().size(); index++) {
                IndexExpression elementIndex =
                        use.consumer.iterationSpace.getOperandIndex(irNodes, nodeIndex, use.elementIndex, index);
                Use next = new Use(irNode.operand(index), use.consumer, elementIndex);
                if (!uses.get(next.nodeIndex).contains(next) && added.add(next)) {
                    usage = usage.plus(getResourceUsage(next, use.elementIndex));
                }
            }
            if (!usage.fitsOneLoopNest()) {
                return false;
            }
            usages.put(use.consumer, usage);
        }
        usages.forEach((consumer, usage) -> consumer.usage = usage);
        added.forEach(use -> uses.get(use.nodeIndex).add(use));
        return true;
    }

    private ResourceUsage getResourceUsage(Use use, IndexExpression consumerIndex) {
        if (irNodes.get(use.nodeIndex).isScalar()) {
            return ResourceUsage.SCALAR;
        }
        if (!use.elementIndex.needsIndexArithmetic()) {
            return ResourceUsage.LOAD;
        }
        return ResourceUsage.LOOKUP.plus(
                use.elementIndex.equals(consumerIndex) ? ResourceUsage.NONE : ResourceUsage.INDEX_ARITHMETIC);
    }
}
