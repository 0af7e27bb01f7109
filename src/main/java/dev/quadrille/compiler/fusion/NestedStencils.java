package dev.quadrille.compiler.fusion;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.trace.IrNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the stencils of stencils that run faster as one loop nest, which recomputes each intermediate at every offset.
 * An intermediate that is read from several rows cannot stay in the cache between loop nests, so storing it costs far
 * more than {@link FusionRules} otherwise assumes.
 */
final class NestedStencils {
    /** The cost of writing one element to main memory and reading it back, in additions. */
    private static final int MEMORY_ROUND_TRIP_COST = 48;

    private record Element(int nodeIndex, IndexExpression elementIndex) {}

    private final List<IrNode> irNodes;
    private final BitSet outputs;

    /** For each node, the number of operand positions of live nodes that refer to it. */
    private int[] userCounts = {};

    NestedStencils(List<IrNode> irNodes, BitSet outputs) {
        this.irNodes = irNodes;
        this.outputs = outputs;
    }

    /**
     * If all producers of node {@code root} should be fused into its loop nest, returns the nodes that this then loads;
     * otherwise none. Only that loop nest uses the fused nodes, except for views.
     */
    BitSet findInputs(int root) {
        if (!isLarge(root) || isInput(root, root)) {
            return new BitSet();
        }
        Expansion expansion = new Expansion(root);
        return expansion.tryExpand() && expansion.isProfitable() && expansion.hasNoOtherUsers()
                ? expansion.inputs
                : new BitSet();
    }

    /** Whether node {@code nodeIndex} may be a root although it is not materialized. */
    boolean isLargeWithOneUser(int nodeIndex) {
        return isLarge(nodeIndex) && !outputs.get(nodeIndex) && getUserCounts()[nodeIndex] == 1;
    }

    private boolean isLarge(int nodeIndex) {
        return irNodes.get(nodeIndex).size() * irNodes.get(nodeIndex).type().bytes() >= IrNode.MIN_NESTED_STENCIL_BYTES;
    }

    private boolean isInput(int nodeIndex, int root) {
        return irNodes.get(nodeIndex).isAlwaysMaterialized() || (nodeIndex != root && outputs.get(nodeIndex));
    }

    private int[] getUserCounts() {
        if (userCounts.length == 0) {
            userCounts = new int[irNodes.size()];
            for (int nodeIndex = irNodes.size() - 1; nodeIndex >= 0; nodeIndex--) {
                if (outputs.get(nodeIndex) || userCounts[nodeIndex] > 0) {
                    for (int operand : irNodes.get(nodeIndex).operands()) {
                        userCounts[operand]++;
                    }
                }
            }
        }
        return userCounts;
    }

    /** The distinct elements that one iteration of the loop nest of {@code root} computes or loads. */
    private final class Expansion {
        private final int root;
        private final IterationSpace iterationSpace;
        private final Set<Element> elements = new HashSet<>();
        private final BitSet inputs = new BitSet();
        private final BitSet fused = new BitSet();

        /** The computed nodes that a view reads at a row other than the first one that they were read at. */
        private final BitSet stencilOperands = new BitSet();

        private final long[] firstRowOffsets = new long[irNodes.size()];
        private ResourceUsage usage = ResourceUsage.NONE;
        private double recomputationCost;

        Expansion(int root) {
            this.root = root;
            this.iterationSpace = IterationSpace.of(irNodes.get(root));
        }

        /** Returns false if an access is not contiguous, or the loop nest is too large. */
        boolean tryExpand() {
            List<Element> stack = new ArrayList<>(List.of(new Element(root, iterationSpace.identity())));
            while (!stack.isEmpty()) {
                Element element = stack.removeLast();
                IndexMap indexMap = iterationSpace.toIndexMap(
                        element.elementIndex, irNodes.get(element.nodeIndex).cols());
                if (!(indexMap instanceof IndexMap.Affine(long offset, long rowStride, long columnStride))
                        || (columnStride != 0 && columnStride != 1)
                        || !usage.fitsOneLoopNest()) {
                    return false;
                }
                visit(element, rowStride == 0 ? 0 : offset / rowStride, stack);
            }
            return usage.fitsOneLoopNest();
        }

        private void visit(Element element, long rowOffset, List<Element> stack) {
            int nodeIndex = element.nodeIndex;
            IrNode irNode = irNodes.get(nodeIndex);
            if (isInput(nodeIndex, root) || irNode.operands().isEmpty()) {
                usage = usage.plus(irNode.isScalar() ? ResourceUsage.SCALAR : ResourceUsage.LOAD);
                inputs.set(nodeIndex, isInput(nodeIndex, root));
                return;
            }
            if (!irNode.isViewOrReshape()) {
                int cost = CostModel.getOperationCost(irNode.operation());
                usage = usage.plus(ResourceUsage.FUSED_NODE).plus(ResourceUsage.LOAD);
                recomputationCost += (double) cost * iterationSpace.elementCount();
                if (!fused.get(nodeIndex)) {
                    recomputationCost -= (double) cost * irNode.size();
                    firstRowOffsets[nodeIndex] = rowOffset;
                } else if (firstRowOffsets[nodeIndex] != rowOffset) {
                    stencilOperands.set(nodeIndex);
                }
            }
            fused.set(nodeIndex);
            for (int index = 0; index < irNode.operands().size(); index++) {
                Element operand = new Element(
                        irNode.operand(index),
                        iterationSpace.getOperandIndex(irNodes, nodeIndex, element.elementIndex, index));
                if (elements.add(operand)) {
                    stack.add(operand);
                }
            }
        }

        /** Compares the additional arithmetic with the round trips of the intermediates that views read. */
        boolean isProfitable() {
            BitSet intermediates = new BitSet();
            for (int nodeIndex = fused.nextSetBit(0); nodeIndex >= 0; nodeIndex = fused.nextSetBit(nodeIndex + 1)) {
                IrNode irNode = irNodes.get(nodeIndex);
                if (irNode.isViewOrReshape() && stencilOperands.get(irNode.operand(0))) {
                    intermediates.set(irNode.operand(0));
                }
            }
            double savedCost = 0;
            for (int index = intermediates.nextSetBit(0); index >= 0; index = intermediates.nextSetBit(index + 1)) {
                savedCost +=
                        (double) MEMORY_ROUND_TRIP_COST * irNodes.get(index).size();
            }
            return savedCost > 0 && recomputationCost < savedCost;
        }

        /** Whether every use of a fused operation is in this loop nest. A view counts as a use of its source. */
        boolean hasNoOtherUsers() {
            int[] remainingUsers = getUserCounts().clone();
            for (int nodeIndex = root; nodeIndex >= 0; nodeIndex = fused.previousSetBit(nodeIndex - 1)) {
                IrNode irNode = irNodes.get(nodeIndex);
                if (nodeIndex == root || remainingUsers[nodeIndex] == 0) {
                    irNode.operands().forEach(operand -> remainingUsers[operand]--);
                } else if (!irNode.isViewOrReshape()) {
                    return false;
                }
            }
            return true;
        }
    }
}
