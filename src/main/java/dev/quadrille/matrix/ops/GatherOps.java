package dev.quadrille.matrix.ops;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.IndexNodes;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.session.Session;
import java.util.Arrays;

/** Gathers rows, columns or elements by index. */
public final class GatherOps {
    private GatherOps() {}

    /** The elements at unvalidated {@code indices} along {@code axis}; the indices broadcast along the other axis. */
    static Node gatherAlong(String operation, Node input, Node indices, Axis axis) {
        return axis == Axis.AXIS_0
                ? Views.gather(operation, input, indices, IndexNodes.iotaAlong(input, Axis.AXIS_1))
                : Views.gather(operation, input, IndexNodes.iotaAlong(input, Axis.AXIS_0), indices);
    }

    public static Node gatherAlongChecked(Node input, Node indices, Axis axis) {
        return gatherAlong("takeAlong", input, IndexChecks.resolveAll("takeAlong", indices, input, axis), axis);
    }

    public static Matrix take(String operation, MatrixMetadata matrix, Matrix indices, Axis axis) {
        Node input = captureNode(matrix);
        Node column = Vectors.requireVectorAsColumn(operation, ErrorCode.INDEX_VECTOR_EXPECTED, captureNode(indices));
        return takeUnchecked(
                operation, input, AxisNames.of(matrix), IndexChecks.resolveAll(operation, column, input, axis), axis);
    }

    public static Matrix take(String operation, MatrixMetadata matrix, long[] indices, Axis axis) {
        Node input = captureNode(matrix);
        long[] resolved = Arrays.stream(indices)
                .map(index -> IndexChecks.resolve(operation, index, input, axis))
                .toArray();
        Node row = HostArrays.toNode(new long[][] {resolved}, DType.I64, input.device());
        AxisNames labels =
                AxisNames.of(matrix).select(axis, resolved.length, outputIndex -> resolved[(int) outputIndex]);
        return Matrix.of(gatherSlices(operation, input, row, axis), labels);
    }

    /**
     * The rows or columns at a vector of valid {@code indices}. Names are on the host, so the indices are read back if
     * {@code axis} has names.
     */
    static Matrix takeUnchecked(String operation, Node input, AxisNames labels, Node indices, Axis axis) {
        AxisNames selected = indices.isSymbolic()
                ? labels.withoutNames(axis)
                : labels.select(
                        axis,
                        indices.size(),
                        outputIndex -> Session.current().hostAccess().readElement(indices, outputIndex));
        return Matrix.of(gatherSlices(operation, input, indices, axis), selected);
    }

    /** The row or column of {@code matrix} at the 1 x 1 {@code index}. */
    public static Matrix takeOne(String operation, MatrixMetadata matrix, Matrix index, Axis axis) {
        if (index.size() != 1) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INDEX,
                    operation,
                    "index must be 1 x 1, but is " + MatrixInternals.formatShape(index)
                            + "; takeRows and takeCols accept a vector");
        }
        return take(operation, matrix, index, axis);
    }

    private static Node gatherSlices(String operation, Node input, Node indices, Axis axis) {
        return gatherAlong(
                operation, input, axis == Axis.AXIS_0 ? Vectors.asColumn(indices) : Vectors.asRow(indices), axis);
    }

    /** The elements of {@code matrix} at {@code rowIndices} and {@code columnIndices}, which broadcast together. */
    public static Matrix takeElements(String operation, Matrix matrix, Matrix rowIndices, Matrix columnIndices) {
        Node input = captureNode(matrix);
        return Matrix.of(Views.gather(
                operation,
                input,
                IndexChecks.resolveAll(operation, captureNode(rowIndices), input, Axis.AXIS_0),
                IndexChecks.resolveAll(operation, captureNode(columnIndices), input, Axis.AXIS_1)));
    }
}
