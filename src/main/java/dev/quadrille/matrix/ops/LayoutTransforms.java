package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.IndexNodes;
import dev.quadrille.matrix.names.AxisNames;
import java.util.ArrayList;
import java.util.List;

/** Builds reshapes, concatenations, tilings and the frame layouts of a signal. */
public final class LayoutTransforms {
    /** The size that {@code reshape} infers from the other size. */
    private static final long INFERRED = -1;

    private LayoutTransforms() {}

    public static Node reshape(Node input, long rows, long cols) {
        if (rows != INFERRED && cols != INFERRED) {
            return Views.reshape(input, rows, cols);
        }
        long knownSize = rows == INFERRED ? cols : rows;
        if (knownSize <= 0 || input.size() % knownSize != 0) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "reshape",
                    "cannot reshape " + input.formatShape() + " (" + input.size() + " elements) to rows=" + rows
                            + ", cols=" + cols + "; the size other than -1 must divide the element count");
        }
        long inferredSize = input.size() / knownSize;
        return rows == INFERRED ? Views.reshape(input, inferredSize, cols) : Views.reshape(input, rows, inferredSize);
    }

    /** Concatenates {@code pieces} along {@code axis}, on the device of the first one. */
    public static Node concatenate(String operation, List<Node> pieces, Axis axis) {
        if (pieces.isEmpty()) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, operation, "needs at least one matrix");
        }
        Node first = pieces.getFirst();
        Axis otherAxis = axis == Axis.AXIS_0 ? Axis.AXIS_1 : Axis.AXIS_0;
        DType type = first.dtype();
        long length = 0;
        for (Node piece : pieces) {
            if (IndexNodes.getAxisSize(piece, otherAxis) != IndexNodes.getAxisSize(first, otherAxis)) {
                throw new QuadrilleException(
                        ErrorCode.SHAPE_MISMATCH,
                        operation,
                        "shapes " + first.formatShape() + " and " + piece.formatShape()
                                + " do not match; all need the same number of " + IndexChecks.getAxisName(otherAxis)
                                + "s");
            }
            type = type.promote(piece.dtype());
            length = IndexChecks.requireCount(
                    operation, "the concatenated size", length + IndexNodes.getAxisSize(piece, axis));
        }
        long cols = axis == Axis.AXIS_0 ? first.cols() : length;
        List<StridedRegion> regions = new ArrayList<>(pieces.size());
        long start = 0;
        for (Node piece : pieces) {
            regions.add(
                    axis == Axis.AXIS_0
                            ? StridedRegion.ofBlock(start, 0, cols)
                            : StridedRegion.ofBlock(0, start, cols));
            start += IndexNodes.getAxisSize(piece, axis);
        }
        return Views.insertSlices(type, axis == Axis.AXIS_0 ? length : first.rows(), cols, pieces, regions);
    }

    public static Node computeDifferences(Node input, Axis axis) {
        long count = Math.max(0, IndexNodes.getAxisSize(input, axis) - 1);
        Node later = BlockSelection.alongAxis(input, axis, new AxisSlice(1, 1, count))
                .select(input);
        Node earlier =
                BlockSelection.alongAxis(input, axis, AxisSlice.full(count)).select(input);
        return apply(input.dtype() == DType.BOOL ? Op.XOR : Op.SUB, later, earlier);
    }

    public static Node tile(String operation, Node input, long down, long across) {
        long rows =
                IndexChecks.multiplySizes(operation, input.rows(), IndexChecks.requireCount(operation, "down", down));
        long cols = IndexChecks.multiplySizes(
                operation, input.cols(), IndexChecks.requireCount(operation, "across", across));
        return new PaddedWindow(input, 0, 0, rows, cols).extend(Edge.WRAP);
    }

    static Node kronecker(Node left, Node right) {
        Node rows = Vectors.asColumn(IndexNodes.flatRowIndices(left.device(), left.rows(), right.rows()));
        Node columns = IndexNodes.flatRowIndices(left.device(), left.cols(), right.cols());
        return apply(Op.MUL, Views.gather("kron", left, rows, columns), tile("kron", right, left.rows(), left.cols()));
    }

    // A gather clamps its indices, which repeats the edge rows.
    public static Node expandFrames(Node input, long context) {
        long frames = 2 * IndexChecks.requireCount("expandFrames", "context", context) + 1;
        Node frame = IndexNodes.flatRowIndices(input.device(), frames, input.cols());
        Node offsets = apply(Op.SUB, frame, IndexNodes.constant(input, context));
        Node rows = apply(Op.ADD, IndexNodes.iotaAlong(input, Axis.AXIS_0), offsets);
        return Views.gather(
                "expandFrames", input, rows, IndexNodes.flatColumnIndices(input.device(), frames, input.cols()));
    }

    public static Matrix interleaveFrames(MatrixMetadata matrix, long frames) {
        Node input = captureNode(matrix);
        if (frames <= 0 || input.cols() % frames != 0) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "interleaveFrames",
                    "frames=" + frames + " must be a positive divisor of the " + input.cols() + " columns");
        }
        Node sources = Views.transpose(Leaves.iota(input.device(), frames, input.cols() / frames));
        return GatherOps.takeUnchecked(
                "interleaveFrames", input, AxisNames.of(matrix), Vectors.asRow(sources), Axis.AXIS_1);
    }
}
