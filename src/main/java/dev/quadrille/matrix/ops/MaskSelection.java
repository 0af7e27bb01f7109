package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.graph.Elementwise.select;
import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Reduction;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.IndexNodes;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.session.Session;
import java.util.List;

/** Selections with a data-dependent size. Each reads that size from the device when it is called. */
public final class MaskSelection {
    private MaskSelection() {}

    public static Matrix filterAlongAxis(String operation, MatrixMetadata matrix, Node mask, Axis axis) {
        Node input = captureNode(matrix);
        long size = IndexNodes.getAxisSize(input, axis);
        boolean isVector = Vectors.isVector(mask);
        if (!isVector || mask.size() != size) {
            ErrorCode expected = axis == Axis.AXIS_0 ? ErrorCode.COLUMN_EXPECTED : ErrorCode.ROW_EXPECTED;
            throw new QuadrilleException(
                    isVector ? ErrorCode.SHAPE_MISMATCH : expected,
                    operation,
                    "a " + input.formatShape() + " matrix needs a mask with one element for each "
                            + IndexChecks.getAxisName(axis) + ", not " + mask.formatShape()
                            + "; any(axis) and all(axis) reduce a larger one");
        }
        return GatherOps.takeUnchecked(
                operation,
                input,
                AxisNames.of(matrix),
                findNonzeroIndices(Elementwise.transfer(mask, input.device())),
                axis);
    }

    public static Node find(Node mask) {
        Node indices = findNonzeroIndices(mask);
        Node width = IndexNodes.constant(mask, Math.max(1, mask.cols()));
        return LayoutTransforms.concatenate(
                "find", List.of(apply(Op.FLOOR_DIV, indices, width), apply(Op.MOD, indices, width)), Axis.AXIS_1);
    }

    public static Node unique(Node input) {
        Node sorted = Sorting.sort(Vectors.asColumn(input), Axis.AXIS_0);
        // The count and the result are evaluated separately, and both need the sorted values.
        Session.current().evaluator().evaluate(List.of(sorted));
        Node keys = Sorting.toSortKeys(sorted);
        Node changed = apply(Op.NE, keys, PaddedWindow.forShift(keys, 1, 0).extend(Edge.NEAREST));
        Node first = apply(Op.EQ, IndexNodes.iotaAlong(keys, Axis.AXIS_0), IndexNodes.constant(keys, 0));
        return GatherOps.gatherAlong("unique", sorted, findNonzeroIndices(apply(Op.OR, first, changed)), Axis.AXIS_0);
    }

    /** A column of the row-major indices of the nonzero elements of {@code mask}. */
    private static Node findNonzeroIndices(Node mask) {
        if (mask.size() == 0) {
            return Leaves.iota(mask.device(), 0, 1);
        }
        Node flatMask = Vectors.asRow(cast(mask, DType.BOOL));
        if (Session.current().hostAccess().isOnHost(flatMask)) {
            return Session.current().hostAccess().read(flatMask, bytes -> HostMaskIndices.find(bytes, mask.device()));
        }
        Node prefixCounts = Aggregates.scan(Reduction.SUM, Axis.AXIS_1, flatMask);
        long count = Session.current().hostAccess().readElement(prefixCounts, prefixCounts.size() - 1);
        Node skipped = IndexNodes.constant(mask, -1);
        Node targets = Vectors.asColumn(select(flatMask, apply(Op.ADD, prefixCounts, skipped), skipped));
        return Aggregates.scatterDistinct(targets, IndexNodes.iotaAlong(targets, Axis.AXIS_0), count);
    }
}
