package dev.quadrille.compiler.lowering;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.LoopTransforms;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Subscript;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses column-major layout for a result whose inputs are column-major, which avoids a transposition. */
public final class ColumnMajorLayout {
    private ColumnMajorLayout() {}

    /**
     * Returns the {@code outputs} that may be column-major because no other node reads them. An explicit transpose of
     * an input stays row-major.
     */
    public static BitSet findCandidates(List<IrNode> irNodes, BitSet outputs) {
        BitSet read = new BitSet();
        BitSet candidates = new BitSet();
        for (int nodeIndex = irNodes.size() - 1; nodeIndex >= 0; nodeIndex--) {
            IrNode irNode = irNodes.get(nodeIndex);
            if (outputs.get(nodeIndex) || read.get(nodeIndex)) {
                irNode.operands().forEach(read::set);
                candidates.set(nodeIndex, !read.get(nodeIndex) && !isTransposedInput(irNode, irNodes));
            }
        }
        return candidates;
    }

    /**
     * Returns {@code loopNests} rewritten to store {@code result} in column-major order, or null if that is no faster.
     */
    static @Nullable List<LoopNest> convertToColumnMajor(List<LoopNest> loopNests, IrNode result) {
        if (loopNests.stream()
                        .mapToDouble(loopNest ->
                                (double) loopNest.elementCount() * LoopTransforms.scoreColumnMajorLoads(loopNest))
                        .sum()
                <= 0) {
            return null;
        }
        List<LoopNest> converted = new ArrayList<>();
        for (LoopNest loopNest : loopNests) {
            Sink.Store store = (Sink.Store) loopNest.sinks().getFirst();
            long cols = result.cols();
            long row = store.indexMap().offset() / cols;
            long col = store.indexMap().offset() % cols;
            long rowStride = store.indexMap().rowMap().stride();
            long columnStride = store.indexMap().columnMap().stride();
            long lastCol = col + columnStride * (loopNest.cols() - 1);
            if (rowStride % cols != 0 || lastCol < 0 || lastCol >= cols) {
                return null;
            }
            IndexMap indexMap = IndexMap.of(
                    col * result.rows() + row,
                    AxisIndexMap.ofStride(rowStride / cols),
                    AxisIndexMap.ofStride(columnStride * result.rows()));
            List<Sink> sinks = List.of(new Sink.Store(store.type(), store.buffer(), indexMap));
            converted.add(LoopTransforms.transpose(
                    new LoopNest(loopNest.rows(), loopNest.cols(), loopNest.inputs(), loopNest.body(), sinks)));
        }
        return converted;
    }

    private static boolean isTransposedInput(IrNode irNode, List<IrNode> irNodes) {
        return irNode.operation().equals(new Operation.View(Subscript.COLUMN, Subscript.ROW))
                && irNodes.get(irNode.operand(0)).operation() instanceof Operation.Data;
    }
}
