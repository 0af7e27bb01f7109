package dev.quadrille.compiler.fusion;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Subscript;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The iteration space of a loop nest. It propagates index expressions from a node to its operands. */
public record IterationSpace(long rows, long cols) {
    private static final Subscript INDEX_ZERO = Subscript.fixed(0);

    public static IterationSpace of(IrNode irNode) {
        return new IterationSpace(irNode.rows(), irNode.cols());
    }

    long elementCount() {
        return rows * cols;
    }

    /** The index expression that maps iteration (row, column) to element (row, column). */
    public IndexExpression identity() {
        return new IndexExpression.Mapped(
                Subscript.ROW.simplified(rows, cols), Subscript.COLUMN.simplified(rows, cols));
    }

    /**
     * Returns the index map of {@code elementIndex} in a node with {@code nodeCols} columns, or null if it needs index
     * arithmetic.
     */
    @Nullable
    public IndexMap toIndexMap(IndexExpression elementIndex, long nodeCols) {
        return switch (elementIndex) {
            case IndexExpression.Mapped mapped -> mapped.toIndexMap(nodeCols);
            case IndexExpression.Flat flat -> flat.indexMap();
            default -> null;
        };
    }

    /**
     * Returns the element of operand {@code operandIndex} that {@code elementIndex} of node {@code nodeIndex} reads.
     */
    public IndexExpression getOperandIndex(
            List<IrNode> irNodes, int nodeIndex, IndexExpression elementIndex, int operandIndex) {
        IrNode irNode = irNodes.get(nodeIndex);
        IrNode operand = irNodes.get(irNode.operand(operandIndex));
        if (operand.size() == 1 || operand.isScalar()) {
            return new IndexExpression.Mapped(INDEX_ZERO, INDEX_ZERO);
        }
        return switch (irNode.operation()) {
            case Operation.View view -> composeView(elementIndex, irNode, operand, view.row(), view.column());
            case Operation.Reshape _ -> composeReshape(elementIndex, irNode, operand);
            case Operation.Gather _ when operandIndex == 0 -> new IndexExpression.Gathered(elementIndex, nodeIndex);
            default -> {
                if (operand.size() == irNode.size()) {
                    yield elementIndex;
                }
                Subscript row = operand.rows() == 1 ? INDEX_ZERO : Subscript.ROW;
                yield composeView(
                        elementIndex, irNode, operand, row, operand.cols() == 1 ? INDEX_ZERO : Subscript.COLUMN);
            }
        };
    }

    private IndexExpression composeView(
            IndexExpression elementIndex, IrNode view, IrNode source, Subscript row, Subscript column) {
        if (elementIndex instanceof IndexExpression.Mapped outer) {
            Subscript composedRow = compose(row, outer);
            Subscript composedColumn = compose(column, outer);
            if (composedRow != null && composedColumn != null) {
                IndexExpression.Mapped composed = new IndexExpression.Mapped(composedRow, composedColumn);
                if (composed.toIndexMap(source.cols()) != null) {
                    return composed;
                }
            }
        } else if (elementIndex instanceof IndexExpression.Flat(IndexMap outer)) {
            IndexMap inner = new IndexExpression.Mapped(row, column).toIndexMap(source.cols());
            if (inner != null && inner.isContiguous(view.rows(), view.cols())) {
                return fromFlatIndex(
                        IndexMap.of(inner.offset() + outer.offset(), outer.rowMap(), outer.columnMap()), source);
            }
        }
        return new IndexExpression.Viewed(elementIndex, view.cols(), row, column);
    }

    private IndexExpression composeReshape(IndexExpression elementIndex, IrNode reshape, IrNode source) {
        IndexMap indexMap = toIndexMap(elementIndex, reshape.cols());
        return indexMap == null
                ? new IndexExpression.Reshaped(elementIndex, reshape.cols())
                : fromFlatIndex(indexMap, source);
    }

    // Recovers separate row and column subscripts where possible, because views compose with those and not with a flat
    // index.
    private IndexExpression fromFlatIndex(IndexMap indexMap, IrNode irNode) {
        AxisIndexMap rowMap = indexMap.rowMap();
        AxisIndexMap columnMap = indexMap.columnMap();
        if ((irNode.rows() == 1 || irNode.cols() == 1) && (rowMap.hasZeroStride() || columnMap.hasZeroStride())) {
            Subscript index = rowMap.hasZeroStride()
                    ? new Subscript(Axis.AXIS_1, indexMap.offset(), columnMap)
                    : new Subscript(Axis.AXIS_0, indexMap.offset(), rowMap);
            Subscript simplified = index.simplified(rows, cols);
            return irNode.rows() == 1
                    ? new IndexExpression.Mapped(INDEX_ZERO, simplified)
                    : new IndexExpression.Mapped(simplified, INDEX_ZERO);
        }
        if (irNode.cols() == cols && indexMap.equals(IndexMap.dense(rows, cols))) {
            return identity();
        }
        return new IndexExpression.Flat(indexMap);
    }

    private @Nullable Subscript compose(Subscript inner, IndexExpression.Mapped elementIndex) {
        Subscript outer = inner.axis() == Axis.AXIS_0 ? elementIndex.row() : elementIndex.column();
        if (inner.indexMap().hasZeroStride() || outer.indexMap().hasZeroStride()) {
            return Subscript.fixed(inner.mapIndex(outer.offset()));
        }
        long stride = inner.indexMap().stride();
        BoundaryMap boundaryMap = inner.indexMap().boundary();
        if (boundaryMap == null) {
            return new Subscript(
                    outer.axis(),
                    inner.mapIndex(outer.offset()),
                    outer.indexMap().scaleStride(stride));
        }
        if (outer.indexMap().boundary() != null) {
            return null;
        }
        long start = boundaryMap.start() + boundaryMap.step() * outer.offset();
        BoundaryMap composedMap = new BoundaryMap(
                boundaryMap.edge(), start, boundaryMap.step() * outer.indexMap().stride(), boundaryMap.size());
        return new Subscript(outer.axis(), inner.offset(), new AxisIndexMap(stride, composedMap))
                .simplified(rows, cols);
    }
}
