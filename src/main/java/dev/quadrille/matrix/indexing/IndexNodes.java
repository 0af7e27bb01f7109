package dev.quadrille.matrix.indexing;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.ops.Vectors;

/** Builds {@code I64} nodes that hold the indices of a matrix. */
public final class IndexNodes {
    private IndexNodes() {}

    public static long getAxisSize(Node input, Axis axis) {
        return axis == Axis.AXIS_0 ? input.rows() : input.cols();
    }

    /** The row indices as a column (axis 0), or the column indices as a row (axis 1). */
    public static Node iotaAlong(Node input, Axis axis) {
        return axis == Axis.AXIS_0
                ? Leaves.iota(input.device(), input.rows(), 1)
                : Leaves.iota(input.device(), 1, input.cols());
    }

    /** The row {@code 0 0 0 1 1 1 ...}: the row index of each element, in row-major order. */
    public static Node flatRowIndices(DeviceHandle device, long rows, long cols) {
        return broadcastToRow(Leaves.iota(device, rows, 1), rows, cols);
    }

    /** The row {@code 0 1 2 0 1 2 ...}: the column index of each element, in row-major order. */
    public static Node flatColumnIndices(DeviceHandle device, long rows, long cols) {
        return broadcastToRow(Leaves.iota(device, 1, cols), rows, cols);
    }

    /** A 1 x 1 {@code I64} constant on the device of {@code peer}. */
    public static Node constant(Node peer, long value) {
        return Leaves.constant(peer.device(), DType.I64, 1, 1, value);
    }

    private static Node broadcastToRow(Node indices, long rows, long cols) {
        return Vectors.asRow(Views.broadcast("positions", indices, rows, cols));
    }
}
