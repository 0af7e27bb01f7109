package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.graph.Elementwise.select;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Subscript;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.IndexNodes;
import dev.quadrille.matrix.names.AxisNames;

/**
 * A {@code rows} x {@code cols} window of {@code input} that starts at ({@code top}, {@code left}) and may extend past
 * its edges.
 */
public record PaddedWindow(Node input, long top, long left, long rows, long cols) {
    /** A larger shift selects only out-of-bounds elements. Adding a size to this limit cannot overflow. */
    private static final long MAX_SHIFT = 2 * Node.MAX_ELEMENTS;

    /** The window that shifts {@code input} by {@code down} rows and {@code right} columns. */
    public static PaddedWindow forShift(Node input, long down, long right) {
        return new PaddedWindow(
                input, -reduceShift(down, input.rows()), -reduceShift(right, input.cols()), input.rows(), input.cols());
    }

    public static PaddedWindow forPadding(Node input, long top, long bottom, long left, long right) {
        for (long width : new long[] {top, bottom, left, right}) {
            IndexChecks.requireCount("pad", "width", width);
        }
        return new PaddedWindow(input, -top, -left, top + input.rows() + bottom, left + input.cols() + right);
    }

    /** The window's elements, with {@code input} extended by the boundary condition {@code edge}. */
    public Node extend(Edge edge) {
        if (edge == Edge.ZERO || rows == 0 || cols == 0) {
            return fillOutside(Leaves.constantLike(input, 0));
        }
        if (input.size() == 0) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "pad",
                    "cannot extend an empty " + input.formatShape() + " matrix with edge=" + edge
                            + "; pass a fill value");
        }
        Subscript row = Subscript.bounded(Axis.AXIS_0, createBoundaryMap(edge, top, rows, input.rows()));
        Subscript column = Subscript.bounded(Axis.AXIS_1, createBoundaryMap(edge, left, cols, input.cols()));
        return Views.view(input, rows, cols, row.simplified(rows, cols), column.simplified(rows, cols));
    }

    /** The window's elements, with the 1 x 1 value {@code fill} outside {@code input}. */
    Node fillOutside(Node fill) {
        if (input.size() == 0 || rows == 0 || cols == 0) {
            return Views.broadcast("pad", cast(fill, input.dtype().promote(fill.dtype())), rows, cols);
        }
        Node result = cast(extend(Edge.NEAREST), input.dtype().promote(fill.dtype()));
        return fillOutsideAlong(Axis.AXIS_1, left, fillOutsideAlong(Axis.AXIS_0, top, result, fill), fill);
    }

    public Matrix toMatrix(MatrixMetadata source, Edge edge) {
        return wrapWithNames(source, extend(edge));
    }

    public Matrix toMatrix(MatrixMetadata source, double fill) {
        return wrapWithNames(source, fillOutside(Elementwise.createScalarOperand(input, fill)));
    }

    public Matrix toMatrix(String operation, MatrixMetadata source, long fill) {
        return wrapWithNames(
                source, fillOutside(Elementwise.createIntegerScalar(operation, input.device(), input.dtype(), fill)));
    }

    /** A circular shift keeps every row and column, so their names are shifted too. */
    public Matrix toRolledMatrix(MatrixMetadata source) {
        AxisNames labels = AxisNames.of(source)
                .select(Axis.AXIS_0, rows, index -> Math.floorMod(top + index, rows))
                .select(Axis.AXIS_1, cols, index -> Math.floorMod(left + index, cols));
        labels = top == 0 ? labels : labels.markRearranged(Axis.AXIS_0);
        return Matrix.of(extend(Edge.WRAP), left == 0 ? labels : labels.markRearranged(Axis.AXIS_1));
    }

    /** Keeps the names of each axis whose offset is 0. */
    private Matrix wrapWithNames(MatrixMetadata source, Node result) {
        AxisNames labels = AxisNames.of(source);
        labels = top == 0 ? labels : labels.withoutNames(Axis.AXIS_0);
        return Matrix.of(result, left == 0 ? labels : labels.withoutNames(Axis.AXIS_1));
    }

    private Node fillOutsideAlong(Axis axis, long start, Node windowed, Node fill) {
        Node indices = IndexNodes.iotaAlong(windowed, axis);
        long end = IndexNodes.getAxisSize(input, axis) - start;
        Node result = windowed;
        if (start < 0) {
            result = select(apply(Op.LT, indices, IndexNodes.constant(input, -start)), fill, result);
        }
        if (end < indices.size()) {
            result = select(apply(Op.GE, indices, IndexNodes.constant(input, end)), fill, result);
        }
        return result;
    }

    // The start is reduced to one period of the boundary condition, so that kernel arguments are small.
    private static BoundaryMap createBoundaryMap(Edge edge, long start, long count, long size) {
        long reducedStart = switch (edge) {
            case ZERO, NEAREST -> Math.clamp(start, -count, size);
            case WRAP -> start % size;
            case REFLECT -> start % (2 * size);
        };
        return new BoundaryMap(edge, reducedStart, 1, size);
    }

    /** Reduces {@code shift} to a value that is equivalent under every boundary condition and cannot overflow. */
    public static long reduceShift(long shift, long size) {
        long period = 2 * Math.max(1, size);
        return shift > MAX_SHIFT || shift < -MAX_SHIFT ? shift % period + Long.signum(shift) * period : shift;
    }
}
