package dev.quadrille.compiler.trace;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Storage;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Subscript;

/**
 * A chain of affine views, composed into one region of the buffer of the node at its end. Element (i, j) has the index
 * {@code offset + i * rowStride + j * columnStride}, and an axis of size 1 has the stride 0.
 */
public record StridedView(Node source, long offset, long rowStride, long columnStride) {
    /** The bytes in a GPU's widest access. Its kernels assume that each buffer starts at a multiple of this. */
    public static final int GPU_ALIGNMENT = 16;

    /** The elements of {@code type} between the index {@code offset} and the last multiple of {@link #GPU_ALIGNMENT}. */
    public static int getMisalignment(long offset, DType type) {
        return (int) (offset % (GPU_ALIGNMENT / type.bytes()));
    }

    /**
     * Composes the views from {@code node} down to the first node that is materialized or is no affine view, which may
     * be {@code node} itself. An unevaluated source is taken to be row-major. The caller holds the session lock.
     */
    public static StridedView of(Node node) {
        // The source's row is rowOffset + rowPerRow * i + rowPerColumn * j, and likewise its column.
        long rowOffset = 0;
        long rowPerRow = node.rows() == 1 ? 0 : 1;
        long rowPerColumn = 0;
        long columnOffset = 0;
        long columnPerRow = 0;
        long columnPerColumn = node.cols() == 1 ? 0 : 1;
        Node source = node;
        while (source.isUnevaluated() && source.operation() instanceof Operation.View view && isAffine(view)) {
            Subscript row = view.row();
            Subscript column = view.column();
            boolean rowFollowsRow = row.axis() == Axis.AXIS_0;
            boolean columnFollowsRow = column.axis() == Axis.AXIS_0;
            long rowStep = row.indexMap().stride();
            long columnStep = column.indexMap().stride();
            long nextRowOffset = row.offset() + rowStep * (rowFollowsRow ? rowOffset : columnOffset);
            long nextRowPerRow = rowStep * (rowFollowsRow ? rowPerRow : columnPerRow);
            long nextRowPerColumn = rowStep * (rowFollowsRow ? rowPerColumn : columnPerColumn);
            columnOffset = column.offset() + columnStep * (columnFollowsRow ? rowOffset : columnOffset);
            columnPerRow = columnStep * (columnFollowsRow ? rowPerRow : columnPerRow);
            columnPerColumn = columnStep * (columnFollowsRow ? rowPerColumn : columnPerColumn);
            rowOffset = nextRowOffset;
            rowPerRow = nextRowPerRow;
            rowPerColumn = nextRowPerColumn;
            source = source.getOperand(0);
        }
        Storage storage = source.storage();
        boolean isColumnMajor = storage != null && storage.isColumnMajor();
        long rowPitch = isColumnMajor ? 1 : source.cols();
        long columnPitch = isColumnMajor ? source.rows() : 1;
        return new StridedView(
                source,
                rowOffset * rowPitch + columnOffset * columnPitch,
                rowPerRow * rowPitch + columnPerRow * columnPitch,
                rowPerColumn * rowPitch + columnPerColumn * columnPitch);
    }

    /** Whether neither subscript of {@code view} has a boundary map. */
    public static boolean isAffine(Operation.View view) {
        return view.row().indexMap().boundary() == null
                && view.column().indexMap().boundary() == null;
    }

    public StridedRegion toRegion() {
        return new StridedRegion(offset, rowStride, columnStride);
    }
}
