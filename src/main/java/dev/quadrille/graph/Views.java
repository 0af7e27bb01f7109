package dev.quadrille.graph;

import java.util.ArrayList;
import java.util.List;

/** Builds the data-movement nodes: views, reshapes, gathers and slice insertions. */
public final class Views {
    private static final Operation TRANSPOSE = new Operation.View(Subscript.COLUMN, Subscript.ROW);
    private static final Operation RESHAPE = new Operation.Reshape();

    private Views() {}

    /** Creates a view. The caller guarantees that {@code row} and {@code column} stay within {@code source}. */
    public static Node view(Node source, long rows, long cols, Subscript row, Subscript column) {
        return view(source, rows, cols, new Operation.View(row, column));
    }

    /** As the other overload, with the subscripts in {@code view}. */
    public static Node view(Node source, long rows, long cols, Operation.View view) {
        return source.derive(source.dtype(), rows, cols, view);
    }

    public static Node transpose(Node source) {
        return source.derive(source.dtype(), source.cols(), source.rows(), TRANSPOSE);
    }

    /** Broadcasts {@code source} to {@code rows} x {@code cols} along its sizes of 1. */
    public static Node broadcast(String operation, Node source, long rows, long cols) {
        if (source.rows() == rows && source.cols() == cols) {
            return source;
        }
        if ((source.rows() != rows && source.rows() != 1) || (source.cols() != cols && source.cols() != 1)) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "cannot broadcast " + source.formatShape() + " to " + rows + " x " + cols
                            + "; each size must be equal to the target size, or 1");
        }
        Subscript first = Subscript.fixed(0);
        return view(
                source,
                rows,
                cols,
                source.rows() == 1 ? first : Subscript.ROW,
                source.cols() == 1 ? first : Subscript.COLUMN);
    }

    /** Returns a new node even if the shape is unchanged, so that gradients can distinguish it from {@code source}. */
    public static Node reshape(Node source, long rows, long cols) {
        Node result = source.derive(source.dtype(), rows, cols, RESHAPE);
        if (result.size() != source.size()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "reshape",
                    "cannot reshape " + source.formatShape() + " (" + source.size() + " elements) to rows=" + rows
                            + ", cols=" + cols + " (" + result.size() + " elements)");
        }
        return result;
    }

    /** The same elements as a separate variable for gradients. It shares the buffer of {@code source}. */
    public static Node snapshot(Node source) {
        Node result = reshape(source, source.rows(), source.cols());
        result.setGradientRole(GradientRole.SNAPSHOT);
        return result;
    }

    /**
     * The elements at {@code rowIndices} and {@code columnIndices}, which broadcast together. Out-of-range indices are
     * clamped.
     */
    public static Node gather(String operation, Node source, Node rowIndices, Node columnIndices) {
        List<Node> indices =
                List.of(toIndexOperand(rowIndices, source.device()), toIndexOperand(columnIndices, source.device()));
        Node broadcastIndices = Elementwise.broadcast(operation, DType.I64, new Operation.Apply(Op.ADD), indices);
        if (source.size() == 0 && broadcastIndices.size() > 0) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INDEX,
                    operation,
                    "cannot index a " + source.formatShape() + " matrix: it has no elements");
        }
        List<Node> operands = List.of(source, indices.get(0), indices.get(1));
        return new Node(
                source.device(),
                source.dtype(),
                broadcastIndices.rows(),
                broadcastIndices.cols(),
                new Operation.Gather(),
                operands);
    }

    /**
     * Writes {@code slices} to {@code regions}, which must cover the result. The result is on the device of the first
     * slice.
     */
    public static Node insertSlices(DType type, long rows, long cols, List<Node> slices, List<StridedRegion> regions) {
        DeviceHandle device = slices.getFirst().device();
        List<Node> operands = new ArrayList<>(slices.size());
        for (Node slice : slices) {
            operands.add(Elementwise.cast(Elementwise.transfer(slice, device), type));
        }
        return new Node(
                device, type, rows, cols, new Operation.InsertSlices(List.copyOf(regions)), List.copyOf(operands));
    }

    /** Writes {@code slice}, which has the type and device of {@code matrix}, to {@code region} of it. */
    public static Node insertSlice(Node matrix, Node slice, StridedRegion region) {
        Operation operation = new Operation.InsertSlices(List.of(StridedRegion.ofBlock(0, 0, matrix.cols()), region));
        return new Node(matrix.device(), matrix.dtype(), matrix.rows(), matrix.cols(), operation, matrix, slice);
    }

    static Node toIndexOperand(Node indices, DeviceHandle device) {
        return Elementwise.cast(Elementwise.transfer(indices, device), DType.I64);
    }
}
