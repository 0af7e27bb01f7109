package dev.quadrille.matrix.tensor;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.indexing.IndexNodes;
import dev.quadrille.matrix.state.MatrixWriter;

/** Writes to a strided region of a real matrix with more than two dimensions, as block writes to its plane. */
public final class TensorWriter {
    /** The cost of one more block write, in copied elements. */
    private static final long BLOCK_WRITE_COST = 1 << 13;

    private TensorWriter() {}

    /** Writes {@code values}, broadcast, to the elements of {@code target} that the slice text selects. */
    public static void write(String operation, Matrix target, String selection, Matrix values) {
        StridedTensor tensor = StridedTensor.of(target);
        StridedLayout region = TensorLayoutOps.select(operation, tensor.layout(), selection);
        StridedTensor source = StridedTensor.of(values);
        StridedLayout sourceLayout = source.layout().broadcastTo(operation, region.shape());
        if (region.size() > 0) {
            int[] order = region.sortAxesByStride();
            writeRegion(
                    tensor.plane(), region.permute(order), captureNode(source.plane()), sourceLayout.permute(order));
        }
    }

    /** The axes of {@code region} are sorted by stride, so those that select rows of {@code plane} come first. */
    private static void writeRegion(Matrix plane, StridedLayout region, Node source, StridedLayout sourceLayout) {
        long width = plane.cols();
        int split = 0;
        while (split < region.ndim() && (region.shape()[split] == 1 || region.strides()[split] % width == 0)) {
            split++;
        }
        StridedLayout rows = region.collapse(0, split).divideStrides(width, region.offset() / width);
        StridedLayout columns = region.collapse(split, region.ndim()).divideStrides(1, region.offset() % width);
        BlockSelection block = new BlockSelection(findCover(rows), findCover(columns));
        long coveredCount = block.rows().count() * block.columns().count();
        if (rows.ndim() <= 1 && columns.ndim() <= 1) {
            MatrixWriter.writeBlock(plane, block, PlaneReader.readUnbroadcast(source, sourceLayout, split));
            return;
        }
        int outerAxis = 0;
        while (region.shape()[outerAxis] == 1) {
            outerAxis++;
        }
        if (coveredCount > 2 * region.size() + BLOCK_WRITE_COST * region.shape()[outerAxis]) {
            // Evaluating first throws the error of a failed guard before any block is written.
            Matrix.of(source).eval();
            for (long index = 0; index < region.shape()[outerAxis]; index++) {
                AxisSlice slice = AxisSlice.single(index);
                writeRegion(plane, region.slice(outerAxis, slice), source, sourceLayout.slice(outerAxis, slice));
            }
            return;
        }
        Node current = block.select(captureNode(plane));
        Node rowSources = invertIndices(current, rows, block.rows());
        Node columnSources = Views.transpose(invertIndices(current, columns, block.columns()));
        Node zero = IndexNodes.constant(current, 0);
        Node mask = apply(Op.GE, rowSources, zero);
        if (columns.ndim() > 1) {
            mask = apply(Op.AND, mask, apply(Op.GE, columnSources, zero));
        }
        RowCover cover = split == region.ndim() - 1 ? RowCover.find(region) : null;
        StridedLayout expanded = cover == null ? null : cover.expand(sourceLayout);
        Node values = expanded != null
                ? PlaneReader.readUnbroadcast(source, expanded, 1)
                : Views.gather(
                        "set",
                        PlaneReader.read(source, sourceLayout, split),
                        rowSources,
                        columns.ndim() > 1 ? columnSources : IndexNodes.iotaAlong(current, Axis.AXIS_1));
        MatrixWriter.writeBlock(plane, block, Elementwise.select(mask, cast(values, current.dtype()), current));
    }

    /** Evenly spaced indices that include those of {@code group}; exactly those, in order, if it has one axis. */
    private static AxisSlice findCover(StridedLayout group) {
        if (group.ndim() <= 1) {
            return new AxisSlice(group.offset(), group.ndim() == 0 ? 1 : group.strides()[0], group.size());
        }
        long step = group.findStrideDivisor(0);
        long span = group.findMaxOffset() - group.findMinOffset();
        return new AxisSlice(group.offset() + group.findMinOffset(), step, span / step + 1);
    }

    /** For each index of {@code cover}, its row-major position in {@code group}, or -1 if it is not in the group. */
    private static Node invertIndices(Node peer, StridedLayout group, AxisSlice cover) {
        Node positions = Leaves.iota(peer.device(), group.size(), 1);
        if (group.ndim() <= 1) {
            return positions;
        }
        Node one = IndexNodes.constant(peer, 1);
        StridedLayout targets = group.divideStrides(cover.step(), (group.offset() - cover.start()) / cover.step());
        Node shifted = Aggregates.scatterDistinct(
                PlaneReader.listIndices(peer.device(), targets), apply(Op.ADD, positions, one), cover.count());
        return apply(Op.SUB, shifted, one);
    }
}
