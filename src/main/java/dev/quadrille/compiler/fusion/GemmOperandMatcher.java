package dev.quadrille.compiler.fusion;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.trace.IrNode;
import java.util.List;

/** Looks through the views on a matmul operand for a strided matrix that BLAS can read without a copy. */
public final class GemmOperandMatcher {
    private GemmOperandMatcher() {}

    /**
     * Returns the match for node {@code operand} of {@code matmul}. Its {@code buffer} is the index of the node that must be
     * materialized.
     */
    public static Matmul.GemmOperand findOperand(List<IrNode> irNodes, IrNode matmul, int operand) {
        boolean isBatch = irNodes.get(matmul.operand(0)).cols()
                != irNodes.get(matmul.operand(1)).rows();
        IterationSpace iterationSpace = IterationSpace.of(irNodes.get(operand));
        Matmul.GemmOperand best = new Matmul.GemmOperand(operand, 0, iterationSpace.cols(), false);
        IndexExpression elementIndex = iterationSpace.identity();
        int nodeIndex = operand;
        while (irNodes.get(nodeIndex).isViewOrReshape()) {
            elementIndex = iterationSpace.getOperandIndex(irNodes, nodeIndex, elementIndex, 0);
            nodeIndex = irNodes.get(nodeIndex).operand(0);
            IrNode source = irNodes.get(nodeIndex);
            IndexMap indexMap = iterationSpace.toIndexMap(elementIndex, source.cols());
            // Materializing a large unevaluated source for a small slice costs more than copying the slice.
            if (indexMap == null
                    || (!source.isAlwaysMaterialized() && source.size() > 2 * iterationSpace.elementCount())) {
                continue;
            }
            if (hasContiguousRows(indexMap, iterationSpace.cols())) {
                best = new Matmul.GemmOperand(
                        nodeIndex, indexMap.offset(), indexMap.rowMap().stride(), false);
            } else if (!isBatch && hasContiguousRows(indexMap.transposed(), iterationSpace.rows())) {
                best = new Matmul.GemmOperand(
                        nodeIndex, indexMap.offset(), indexMap.columnMap().stride(), true);
            }
        }
        return best;
    }

    private static boolean hasContiguousRows(IndexMap indexMap, long rowLength) {
        return indexMap.columnMap().hasStride(1)
                && indexMap.rowMap().boundary() == null
                && indexMap.rowMap().stride() >= rowLength;
    }
}
