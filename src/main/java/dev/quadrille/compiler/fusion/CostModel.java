package dev.quadrille.compiler.fusion;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Subscript;
import java.util.BitSet;
import java.util.List;

/**
 * Estimates the cost of one element of each node, in additions, assuming that all of its producers are fused into it.
 */
final class CostModel {
    static final int LOAD = 2;

    private static final int GATHER = 4 * LOAD;

    private static final int MAX_COST = 1 << 20;

    private CostModel() {}

    static int[] estimateCosts(List<IrNode> irNodes, BitSet outputs) {
        int[] costs = new int[irNodes.size()];
        for (int nodeIndex = 0; nodeIndex < costs.length; nodeIndex++) {
            IrNode irNode = irNodes.get(nodeIndex);
            if (irNode.isAlwaysMaterialized()) {
                costs[nodeIndex] = LOAD;
                continue;
            }
            int cost = getOperationCost(irNode.operation());
            for (int index = 0; index < irNode.operands().size(); index++) {
                int operand = irNode.operand(index);
                // An expensive operand that is broadcast is materialized separately, so it costs one load.
                boolean loaded =
                        outputs.get(operand) || 2 * irNodes.get(operand).size() <= irNode.size();
                if (irNode.operands().indexOf(operand) == index) {
                    cost += loaded ? Math.min(LOAD, costs[operand]) : costs[operand];
                }
            }
            costs[nodeIndex] = Math.min(MAX_COST, cost);
        }
        return costs;
    }

    /** How much more than a contiguous load one element of the vector {@code nodeIndex} costs when it is fused. */
    static int estimateCostAboveLoad(List<IrNode> irNodes, int nodeIndex, int[] costs) {
        IrNode irNode = irNodes.get(nodeIndex);
        if (irNode.operation() instanceof Operation.View(Subscript row, Subscript column)) {
            IrNode source = irNodes.get(irNode.operand(0));
            IndexMap indexMap = new IndexExpression.Mapped(row, column).toIndexMap(source.cols());
            boolean isStrided = indexMap != null
                    && Math.abs((irNode.rows() == 1 ? indexMap.columnMap() : indexMap.rowMap()).stride()) > 1;
            return isStrided ? GATHER - LOAD : 0;
        }
        if (irNode.operation() instanceof Operation.Reshape) {
            IrNode source = irNodes.get(irNode.operand(0));
            // Finding the row and the column of a flattened view takes a division.
            return source.operation() instanceof Operation.View && Math.min(source.rows(), source.cols()) > 1
                    ? GATHER
                    : 0;
        }
        return costs[nodeIndex] - LOAD;
    }

    static int getOperationCost(Operation operation) {
        return switch (operation) {
            case Operation.Apply apply -> apply.op().cost();
            case Operation.Gather _ -> GATHER;
            case Operation.Cast _, Operation.Select _, Operation.Iota _ -> 1;
            default -> 0;
        };
    }
}
