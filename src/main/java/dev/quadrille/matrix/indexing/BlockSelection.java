package dev.quadrille.matrix.indexing;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Subscript;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.Range;
import dev.quadrille.matrix.names.AxisNames;

/**
 * A selection of evenly spaced {@code rows} and {@code columns}.
 *
 * @param view is shared by every node that a cached selection creates, which shortens garbage collections
 */
public record BlockSelection(AxisSlice rows, AxisSlice columns, Operation.View view) {
    public BlockSelection(AxisSlice rows, AxisSlice columns) {
        this(
                rows,
                columns,
                new Operation.View(
                        Subscript.strided(Axis.AXIS_0, rows.start(), rows.step()),
                        Subscript.strided(Axis.AXIS_1, columns.start(), columns.step())));
    }

    public static BlockSelection resolve(String operation, Node input, Range rows, Range columns) {
        return new BlockSelection(
                rows.resolve(operation, input, Axis.AXIS_0), columns.resolve(operation, input, Axis.AXIS_1));
    }

    /** Selects {@code slice} along {@code axis}, and the whole of the other axis. */
    public static BlockSelection alongAxis(Node input, Axis axis, AxisSlice slice) {
        return axis == Axis.AXIS_0
                ? new BlockSelection(slice, AxisSlice.full(input.cols()))
                : new BlockSelection(AxisSlice.full(input.rows()), slice);
    }

    public Node select(Node input) {
        return Views.view(input, rows.count(), columns.count(), view);
    }

    public Matrix select(MatrixMetadata matrix) {
        return Matrix.of(select(captureNode(matrix)), selectLabels(AxisNames.of(matrix)));
    }

    public AxisNames selectLabels(AxisNames labels) {
        return labels.isNone() ? labels : labels.select(Axis.AXIS_0, rows).select(Axis.AXIS_1, columns);
    }

    /** The region of this selection in a row-major matrix with {@code width} columns. */
    public StridedRegion toRegion(long width) {
        return new StridedRegion(rows.start() * width + columns.start(), rows.step() * width, columns.step());
    }
}
