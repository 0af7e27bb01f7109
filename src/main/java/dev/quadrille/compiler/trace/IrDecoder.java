package dev.quadrille.compiler.trace;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.NodeIndex;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Subscript;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Builds the IR nodes of a trace, which only a miss of the plan cache needs. */
final class IrDecoder {
    private static final Operation DATA = new Operation.Data();
    private static final Operation TRANSPOSE = new Operation.View(Subscript.COLUMN, Subscript.ROW);
    private static final Operation ANY_SCALAR = new Operation.Scalar(0);

    private IrDecoder() {}

    static List<IrNode> decode(GraphCode code, NodeIndex nodes) {
        List<IrNode> irNodes = new ArrayList<>(nodes.size());
        Iterator<Operation> parameters = code.getParameters().iterator();
        for (List<Integer> operands : code.decodeOperands()) {
            Node node = nodes.get(irNodes.size());
            int kind = code.getKind(irNodes.size());
            Operation operation = switch (kind) {
                case GraphCode.DATA, GraphCode.COLUMN_MAJOR_DATA, GraphCode.SLICE_DATA -> DATA;
                case GraphCode.TRANSPOSED_DATA -> TRANSPOSE;
                case GraphCode.SLICE -> createSliceView(StridedView.of(node), code.getVariant(irNodes.size()));
                case GraphCode.SCALAR -> ANY_SCALAR;
                case GraphCode.PARAMETER -> parameters.next();
                default -> node.operation();
            };
            irNodes.add(
                    switch (kind) {
                        case GraphCode.COLUMN_MAJOR_DATA ->
                            new IrNode(operation, node.dtype(), node.cols(), node.rows(), operands);
                        case GraphCode.SLICE_DATA ->
                            new IrNode(
                                    operation,
                                    node.dtype(),
                                    code.getVariant(irNodes.size() + 1) + countSpannedElements(node),
                                    1,
                                    operands);
                        default -> new IrNode(operation, node.dtype(), node.rows(), node.cols(), operands);
                    });
        }
        return irNodes;
    }

    /** The data of a slice are one column with its first element at {@code start}, so that the subscripts add up to an index. */
    private static Operation createSliceView(StridedView slice, long start) {
        return new Operation.View(
                Subscript.strided(Axis.AXIS_0, start, slice.rowStride()),
                Subscript.strided(Axis.AXIS_1, 0, slice.columnStride()));
    }

    private static long countSpannedElements(Node node) {
        StridedView slice = StridedView.of(node);
        return 1 + Math.abs(slice.rowStride()) * (node.rows() - 1) + Math.abs(slice.columnStride()) * (node.cols() - 1);
    }
}
