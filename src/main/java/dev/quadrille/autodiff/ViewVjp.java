package dev.quadrille.autodiff;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Subscript;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** VJP rules for views and inserted slices: each element's gradient is added at its source index. */
final class ViewVjp {
    private ViewVjp() {}

    static Matrix computeVjp(Operation.View view, Node source, Matrix gradient) {
        Subscript row = view.row().simplified(gradient.rows(), gradient.cols());
        Subscript column = view.column().simplified(gradient.rows(), gradient.cols());
        Matrix reduced = gradient;
        for (Axis axis : Axis.values()) {
            if (!advancesAlong(row, axis) && !advancesAlong(column, axis) && getAxisLength(reduced, axis) > 1) {
                reduced = reduced.sum(axis.ordinal());
            }
        }
        Node reducedNode = captureNode(reduced);
        Node inverted = invertView(row, column, source, reduced);
        if (inverted != null) {
            return Matrix.of(inverted);
        }
        if (row.indexMap().boundary() == null && column.indexMap().boundary() == null) {
            StridedRegion region = new StridedRegion(
                    row.offset() * source.cols() + column.offset(),
                    getStride(row, Axis.AXIS_0) * source.cols() + getStride(column, Axis.AXIS_0),
                    getStride(row, Axis.AXIS_1) * source.cols() + getStride(column, Axis.AXIS_1));
            return insertSlices(Gradients.createConstantLike(source, 0), List.of(reducedNode), List.of(region));
        }
        Node flatIndices = Leaves.iota(source.device(), source.rows(), source.cols());
        return GatherScatterVjp.scatterAddFlat(
                source,
                Matrix.of(Views.view(flatIndices, reducedNode.rows(), reducedNode.cols(), row, column)),
                reduced);
    }

    static Matrix computeInsertedSliceVjp(Tape.Entry entry, List<StridedRegion> regions, int index, Matrix gradient) {
        List<Node> slices = entry.operands();
        Matrix visible = gradient;
        if (index < slices.size() - 1 && entry.hasOverlappingPieces()) {
            List<Node> zeros = slices.stream()
                    .skip(index + 1L)
                    .map(laterSlice -> captureNode(Gradients.createConstantLike(laterSlice, 0)))
                    .toList();
            visible = insertSlices(gradient, zeros, regions.subList(index + 1, regions.size()));
        }
        return readRegion(regions.get(index), slices.get(index), visible);
    }

    private static Matrix readRegion(StridedRegion region, Node slice, Matrix source) {
        long width = source.cols();
        long row = region.offset() / width;
        long column = region.offset() % width;
        long rowStride = slice.rows() > 1 ? region.rowStride() : 0;
        long columnStride = slice.cols() > 1 ? region.columnStride() : 0;
        long lastColumn = column + (slice.cols() - 1) * columnStride;
        if (rowStride % width == 0 && lastColumn >= 0 && lastColumn < width) {
            return Matrix.of(Views.view(
                    captureNode(source),
                    slice.rows(),
                    slice.cols(),
                    Subscript.strided(Axis.AXIS_0, row, rowStride / width),
                    Subscript.strided(Axis.AXIS_1, column, columnStride)));
        }
        Matrix flatIndices = Matrix.of(Leaves.iota(slice.device(), slice.rows(), 1))
                .mul(rowStride)
                .add(Matrix.of(Leaves.iota(slice.device(), 1, slice.cols())).mul(columnStride))
                .add(region.offset());
        Node firstColumn = Leaves.constant(slice.device(), DType.I64, 1, 1, 0);
        return Matrix.of(Views.gather("grad", captureNode(source.flatten()), captureNode(flatIndices), firstColumn));
    }

    private static Matrix insertSlices(Matrix base, List<Node> slices, List<StridedRegion> regions) {
        List<Node> allSlices = new ArrayList<>(slices);
        List<StridedRegion> allRegions = new ArrayList<>(regions);
        allSlices.addFirst(captureNode(base));
        allRegions.addFirst(StridedRegion.ofBlock(0, 0, base.cols()));
        return Matrix.of(Views.insertSlices(base.dtype(), base.rows(), base.cols(), allSlices, allRegions));
    }

    /** The inverse view if the view is a permutation of its source (a transpose, flip or roll), otherwise null. */
    private static @Nullable Node invertView(Subscript row, Subscript column, Node source, Matrix gradient) {
        Subscript fromRow = invertSubscript(row, Axis.AXIS_0, source.rows(), gradient);
        Subscript fromColumn = invertSubscript(column, Axis.AXIS_1, source.cols(), gradient);
        if (fromRow == null || fromColumn == null || gradient.size() != source.size()) {
            return null;
        }
        boolean swapped = advancesAlong(row, Axis.AXIS_1) || advancesAlong(column, Axis.AXIS_0);
        return Views.view(
                captureNode(gradient),
                source.rows(),
                source.cols(),
                swapped ? fromColumn : fromRow,
                swapped ? fromRow : fromColumn);
    }

    private static @Nullable Subscript invertSubscript(Subscript subscript, Axis sourceAxis, long size, Matrix view) {
        if (size == 1) {
            return view.size() == 1 || subscript.indexMap().hasZeroStride() ? Subscript.fixed(0) : null;
        }
        long stride = subscript.indexMap().stride();
        BoundaryMap boundaryMap = subscript.indexMap().boundary();
        if (getAxisLength(view, subscript.axis()) != size || Math.abs(stride) != 1) {
            return null;
        }
        if (boundaryMap == null) {
            return Subscript.strided(sourceAxis, -stride * subscript.offset(), stride);
        }
        boolean isRoll =
                boundaryMap.edge() == Edge.WRAP && boundaryMap.step() == 1 && boundaryMap.size() == size && stride == 1;
        return isRoll
                ? Subscript.bounded(
                        sourceAxis, new BoundaryMap(Edge.WRAP, Math.floorMod(-boundaryMap.start(), size), 1, size))
                : null;
    }

    private static boolean advancesAlong(Subscript subscript, Axis axis) {
        return getStride(subscript, axis) != 0;
    }

    private static long getStride(Subscript subscript, Axis axis) {
        return subscript.axis() == axis ? subscript.indexMap().stride() : 0;
    }

    private static long getAxisLength(Matrix matrix, Axis axis) {
        return axis == Axis.AXIS_0 ? matrix.rows() : matrix.cols();
    }
}
