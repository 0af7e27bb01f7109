package dev.quadrille.matrix.tensor;

import static dev.quadrille.graph.Elementwise.apply;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Subscript;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.indexing.IndexNodes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Builds the two-dimensional node that holds the elements of a strided layout. The axes before a split index form its
 * rows, and the others its columns. The node is a view if one stride addresses each group, and otherwise a gather.
 */
final class PlaneReader {
    private PlaneReader() {}

    /** The elements of {@code plane} at {@code layout}, with the axes before {@code split} as rows. */
    static Node read(Node plane, StridedLayout layout, int split) {
        return Views.broadcast(
                "reshape",
                readUnbroadcast(plane, layout, split),
                Shapes.multiply(layout.shape(), 0, split),
                Shapes.multiply(layout.shape(), split, layout.ndim()));
    }

    /** As {@link #read}, but a group whose strides are all 0 has size 1. */
    static Node readUnbroadcast(Node plane, StridedLayout layout, int split) {
        StridedLayout rows = removeBroadcast(layout.collapse(0, split));
        StridedLayout columns = removeBroadcast(layout.collapse(split, layout.ndim()));
        long size = rows.size() * columns.size();
        if (size == 0) {
            return Leaves.constant(plane.device(), plane.dtype(), rows.size(), columns.size(), 0);
        }
        if (size == plane.size() && layout.isContiguous()) {
            return reshape(plane, rows.size(), columns.size());
        }
        long width = findViewWidth(plane, layout.offset(), rows, columns);
        if (width > 0) {
            return createView(reshape(plane, plane.size() / width, width), layout.offset(), rows, columns);
        }
        return gather(plane, layout.offset(), rows, columns);
    }

    /** Reshapes {@code plane}, and materializes it first if the fused reshape would divide for every element. */
    static Node reshape(Node plane, long rows, long cols) {
        if (plane.rows() == rows && plane.cols() == cols) {
            return plane;
        }
        return Views.reshape(materializeIndexMaps(plane), rows, cols);
    }

    /** The same elements in a node that the planner stores instead of fusing it into its consumers. */
    static Node materialize(Node node) {
        Node source = node;
        while (source.isUnevaluated() && source.operation() instanceof Operation.Reshape) {
            source = source.operands().getFirst();
        }
        return isFusible(source) && node.size() > 0
                ? Views.insertSlices(
                        node.dtype(),
                        node.rows(),
                        node.cols(),
                        List.of(node),
                        List.of(StridedRegion.ofBlock(0, 0, node.cols())))
                : node;
    }

    /** The {@code I64} column of the indices that {@code layout} addresses, in row-major order. */
    static Node listIndices(DeviceHandle device, StridedLayout layout) {
        Node indices = Leaves.scalar(device, DType.I64, 1, 1, layout.offset());
        for (int axis = 0; axis < layout.ndim(); axis++) {
            Node steps = apply(
                    Op.MUL,
                    Leaves.iota(device, 1, layout.shape()[axis]),
                    IndexNodes.constant(indices, layout.strides()[axis]));
            Node table = apply(Op.ADD, indices, steps);
            indices = Views.reshape(axis == 0 ? table : materialize(table), table.size(), 1);
        }
        return indices;
    }

    /** The rows of {@code source} at the valid {@code rowIndices}. The CPU loads them without a vector gather. */
    static Node gatherRows(Node source, Node rowIndices) {
        return Views.gather(
                "take", materializeIndexMaps(source), rowIndices, Leaves.iota(source.device(), 1, source.cols()));
    }

    /**
     * A column count for {@code plane} at which one of the collapsed groups {@code rows} and {@code columns} steps through
     * its rows while the other stays within a row. Returns 0 if there is none, so that a view cannot read them.
     */
    static long findViewWidth(Node plane, long offset, StridedLayout rows, StridedLayout columns) {
        if (rows.ndim() > 1 || columns.ndim() > 1 || plane.size() == 0) {
            return 0;
        }
        boolean areRowsOuter = Math.abs(getStride(rows)) >= Math.abs(getStride(columns));
        StridedLayout outer = areRowsOuter ? rows : columns;
        StridedLayout inner = areRowsOuter ? columns : rows;
        for (long width : new long[] {plane.cols(), outer.findStrideDivisor(plane.size()), plane.size()}) {
            boolean isViewable = getStride(outer) % width == 0
                    ? staysInRow(inner, offset, width)
                    : getStride(inner) == 0 && staysInRow(outer, offset, width);
            if (isViewable) {
                return width;
            }
        }
        return 0;
    }

    private static Node createView(Node source, long offset, StridedLayout rows, StridedLayout columns) {
        long width = source.cols();
        Subscript sourceRow = Subscript.fixed(offset / width);
        Subscript sourceColumn = Subscript.fixed(offset % width);
        for (Axis axis : Axis.values()) {
            long stride = getStride(axis == Axis.AXIS_0 ? rows : columns);
            if (stride % width != 0) {
                sourceColumn = Subscript.strided(axis, offset % width, stride);
            } else if (stride != 0) {
                sourceRow = Subscript.strided(axis, offset / width, stride / width);
            }
        }
        return Views.view(source, rows.size(), columns.size(), sourceRow, sourceColumn);
    }

    private static Node gather(Node plane, long offset, StridedLayout rows, StridedLayout columns) {
        DeviceHandle device = plane.device();
        for (long width : new long[] {plane.cols(), rows.findStrideDivisor(plane.size())}) {
            if (columns.ndim() <= 1 && rows.findStrideDivisor(width) == width && staysInRow(columns, offset, width)) {
                Node source = materializeIndexMaps(reshape(plane, plane.size() / width, width));
                if (columns.size() < width || getStride(columns) < 0) {
                    Subscript column = Subscript.strided(Axis.AXIS_1, offset % width, getStride(columns));
                    source = Views.view(source, source.rows(), columns.size(), Subscript.ROW, column);
                }
                Node rowIndices = listIndices(device, rows.divideStrides(width, offset / width));
                return Views.gather("reshape", source, rowIndices, Leaves.iota(device, 1, columns.size()));
            }
        }
        Node indices = apply(
                Op.ADD,
                listIndices(device, rows.divideStrides(1, offset)),
                Views.transpose(listIndices(device, columns)));
        Node flat = Views.reshape(materializeIndexMaps(plane), plane.size(), 1);
        return Views.gather("reshape", flat, indices, Leaves.iota(device, 1, 1));
    }

    private static boolean staysInRow(StridedLayout group, long offset, long width) {
        return offset % width + group.findMinOffset() >= 0 && offset % width + group.findMaxOffset() < width;
    }

    private static long getStride(StridedLayout group) {
        return group.ndim() == 0 ? 0 : group.strides()[0];
    }

    private static StridedLayout removeBroadcast(StridedLayout group) {
        return group.ndim() == 1 && getStride(group) == 0 && group.size() > 0 ? group.permute() : group;
    }

    private static Node materializeIndexMaps(Node node) {
        return isFusible(node) && hasIndexMap(node) ? materialize(node) : node;
    }

    /** Whether the fused expression of {@code root} has a view, a gather or a broadcast, which need row and column. */
    private static boolean hasIndexMap(Node root) {
        Set<Node> visited = new HashSet<>();
        List<Node> stack = new ArrayList<>(List.of(root));
        while (!stack.isEmpty()) {
            Node node = stack.removeLast();
            if (node.size() <= 1 || !isFusible(node) || !visited.add(node)) {
                continue;
            }
            boolean isRowRange = isRowRange(node);
            if (!isRowRange
                    && (node.operation() instanceof Operation.View || node.operation() instanceof Operation.Gather)) {
                return true;
            }
            for (Node operand : node.operands()) {
                if (!isRowRange && operand.size() != 1 && operand.size() != node.size()) {
                    return true;
                }
                stack.add(operand);
            }
        }
        return false;
    }

    private static boolean isRowRange(Node node) {
        Node.Definition definition = node.definition();
        return definition.operation() instanceof Operation.View(Subscript row, Subscript column)
                && column.equals(Subscript.COLUMN)
                && node.cols() == definition.operands().getFirst().cols()
                && (node.rows() == 1 || row.equals(Subscript.strided(Axis.AXIS_0, row.offset(), 1)));
    }

    private static boolean isFusible(Node node) {
        return node.isUnevaluated()
                && switch (node.operation()) {
                    case Operation.Apply _,
                            Operation.Cast _,
                            Operation.Select _,
                            Operation.View _,
                            Operation.Reshape _,
                            Operation.Gather _,
                            Operation.Guard _ -> true;
                    default -> false;
                };
    }
}
