package dev.quadrille.matrix.tensor;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.isComposite;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.IndexNodes;
import dev.quadrille.matrix.ops.LayoutTransforms;
import dev.quadrille.matrix.ops.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/** Applies two-dimensional reductions, scans, sorts and gathers along any axis of a real matrix. */
public final class TensorAxisOps {
    /** Along a middle axis, up to this many blocks are processed separately, which avoids a gather. */
    private static final long MAX_SEPARATE_BLOCKS = 64;

    /** A smaller block costs more to plan than to gather. */
    private static final long MIN_SEPARATE_BLOCK_SIZE = 1 << 13;

    private static final long MIN_COPIED_RUN_LENGTH = 12;

    /** A larger tensor is gathered, which needs no memory. */
    private static final long MAX_COPIED_SIZE = 1 << 24;

    private TensorAxisOps() {}

    /** All elements of {@code matrix} in row-major order, as a node of unspecified shape. */
    public static Node readAll(Matrix matrix) {
        return StridedTensor.of(matrix).readAll();
    }

    /** All elements of {@code matrix} in row-major order, as a node whose columns are the last axis. */
    public static Node readRows(Matrix matrix) {
        if (!isComposite(matrix)) {
            return captureNode(matrix);
        }
        StridedTensor tensor = StridedTensor.of(matrix);
        return tensor.read(tensor.layout(), matrix.ndim() - 1);
    }

    /** Applies {@code transform}, which may change the size of the axis that it is given, along {@code axisNumber}. */
    public static Matrix applyAlong(
            String operation, Matrix matrix, int axisNumber, BiFunction<Node, Axis, Node> transform) {
        StridedTensor tensor = StridedTensor.of(matrix);
        int last = tensor.layout().ndim() - 1;
        int axis = Shapes.resolveAxis(operation, axisNumber, last + 1);
        int[] order = tensor.layout().sortAxesByStride();
        int depth = Shapes.invert(order)[axis];
        StridedLayout sorted = tensor.layout().permute(order);
        try {
            if (depth == last) {
                Node result = transform.apply(tensor.read(sorted, last), Axis.AXIS_1);
                return StridedTensor.wrapPermuted(result, Shapes.withSize(sorted.shape(), last, result.cols()), order);
            }
            long blockCount = Shapes.multiply(sorted.shape(), 0, depth);
            if (blockCount > 1
                    && blockCount <= MAX_SEPARATE_BLOCKS
                    && sorted.size() >= blockCount * MIN_SEPARATE_BLOCK_SIZE) {
                Node result = applyToBlocks(operation, tensor.read(sorted, depth + 1), blockCount, transform);
                long[] shape = Shapes.withSize(sorted.shape(), depth, result.rows() / blockCount);
                return StridedTensor.wrapPermuted(result, shape, order);
            }
            int[] axisFirst = Shapes.moveAxis(order, axis, 0);
            StridedLayout moved = tensor.layout().permute(axisFirst);
            Node result = transform.apply(readAxisAsRows(tensor, moved), Axis.AXIS_0);
            return StridedTensor.wrapPermuted(result, Shapes.withSize(moved.shape(), 0, result.rows()), axisFirst);
        } catch (QuadrilleException failure) {
            if (tensor.getShape()[axis] > 0) {
                throw failure;
            }
            // The two-dimensional message names the shape and the axis of the plane.
            throw new QuadrilleException(
                    failure.code(),
                    operation,
                    "cannot reduce a " + formatShape(matrix) + " matrix: it has no elements along axis " + axis);
        }
    }

    /** The elements at {@code layout} with its first axis as rows. The host copies runs faster than it gathers elements. */
    private static Node readAxisAsRows(StridedTensor tensor, StridedLayout layout) {
        int last = layout.ndim() - 1;
        boolean copiesRuns = getDevice(tensor.plane()).isHost()
                && layout.collapse(1, last + 1).ndim() > 1
                && layout.strides()[last] == 1
                && layout.shape()[last] >= MIN_COPIED_RUN_LENGTH
                && layout.size() >= MIN_SEPARATE_BLOCK_SIZE
                && layout.size() <= MAX_COPIED_SIZE;
        long rows = layout.shape()[0];
        return copiesRuns
                ? PlaneReader.reshape(tensor.read(layout, last), rows, layout.size() / rows)
                : tensor.read(layout, 1);
    }

    /** The diagonal at offset {@code diagonal} of each page, as a column. */
    public static Matrix extractDiagonals(Matrix matrix, long diagonal) {
        StridedTensor tensor = StridedTensor.of(matrix);
        int last = matrix.ndim() - 1;
        long offset = Math.clamp(diagonal, -matrix.rows(), matrix.cols());
        long top = Math.max(0, -offset);
        long left = Math.max(0, offset);
        long[] strides = tensor.layout().strides().clone();
        long start = tensor.layout().offset() + top * strides[last - 1] + left * strides[last];
        strides[last - 1] += strides[last];
        long[] shape =
                Shapes.append(Shapes.getBatchShape(matrix), Math.min(matrix.rows() - top, matrix.cols() - left), 1);
        return StridedTensor.wrapDense(tensor.read(new StridedLayout(shape, strides, start), last - 1), shape);
    }

    /** The slices along {@code axisNumber} at the vector {@code indices}, which are validated. */
    public static Matrix take(Matrix matrix, Matrix indices, int axisNumber) {
        int axis = Shapes.resolveAxis("take", axisNumber, matrix.ndim());
        Node column = Vectors.requireVectorAsColumn("take", ErrorCode.INDEX_VECTOR_EXPECTED, captureNode(indices));
        return takeUnchecked(matrix, resolveIndices("take", column, matrix, axis), axis);
    }

    /** The slices along {@code axis} at the valid {@code I64} column {@code indices}. */
    static Matrix takeUnchecked(Matrix matrix, Node indices, int axis) {
        StridedTensor tensor = StridedTensor.of(matrix);
        long[] shape = tensor.getShape();
        long[] resultShape = Shapes.validate("take", Shapes.withSize(shape, axis, indices.rows()));
        int last = shape.length - 1;
        if (Shapes.countElements(resultShape) == 0) {
            return StridedTensor.wrapDense(Leaves.constant(indices.device(), matrix.dtype(), 0, 0, 0), resultShape);
        }
        if (axis == last) {
            Node source = tensor.read(tensor.layout(), last);
            Node rows = IndexNodes.iotaAlong(source, Axis.AXIS_0);
            return StridedTensor.wrapDense(Views.gather("take", source, rows, Views.transpose(indices)), resultShape);
        }
        // Each axis but the last is a row axis, so that the result keeps the usual split and fuses with its neighbours.
        StridedLayout rowNumbers = StridedLayout.createDense(Arrays.copyOf(shape, last));
        long innerCount = rowNumbers.strides()[axis];
        Node blockStarts = apply(
                Op.MUL,
                Leaves.iota(indices.device(), Shapes.multiply(shape, 0, axis), 1),
                IndexNodes.constant(indices, shape[axis]));
        Node rowIndices = flattenTable(apply(Op.ADD, blockStarts, Views.transpose(indices)));
        if (innerCount > 1) {
            Node scaled = apply(Op.MUL, rowIndices, IndexNodes.constant(indices, innerCount));
            rowIndices = flattenTable(apply(Op.ADD, scaled, Leaves.iota(indices.device(), 1, innerCount)));
        }
        return StridedTensor.wrapDense(
                PlaneReader.gatherRows(tensor.read(tensor.layout(), last), rowIndices), resultShape);
    }

    /** The elements at {@code indices} along {@code axisNumber}. The other axes of both operands broadcast. */
    public static Matrix takeAlong(Matrix matrix, Matrix indices, int axisNumber) {
        int axisCount = matrix.ndim();
        int axis = Shapes.resolveAxis("takeAlong", axisNumber, axisCount);
        if (indices.ndim() != axisCount) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "takeAlong",
                    "indices is " + formatShape(indices) + " but needs the " + axisCount + " dimensions of the "
                            + formatShape(matrix) + " matrix");
        }
        long[] shape = Shapes.broadcast(
                "takeAlong", Shapes.withSize(matrix.shape(), axis, 1), Shapes.withSize(indices.shape(), axis, 1));
        int[] order = Shapes.moveAxis(axisCount, axis, axisCount - 1);
        Node source = readWithAxisLast(matrix, shape, order);
        Node columns = resolveIndices("takeAlong", readWithAxisLast(indices, shape, order), matrix, axis);
        Node result = Views.gather("takeAlong", source, IndexNodes.iotaAlong(source, Axis.AXIS_0), columns);
        long[] resultShape = Shapes.withSize(shape, axis, columns.cols());
        return StridedTensor.wrapPermuted(
                result, StridedLayout.createDense(resultShape).permute(order).shape(), order);
    }

    private static Node readWithAxisLast(Matrix matrix, long[] otherSizes, int[] order) {
        StridedTensor tensor = StridedTensor.of(matrix);
        int axis = order[order.length - 1];
        long[] shape = Shapes.withSize(otherSizes, axis, tensor.getShape()[axis]);
        return tensor.read(tensor.layout().broadcastTo("takeAlong", shape).permute(order), order.length - 1);
    }

    private static Node resolveIndices(String operation, Node indices, Matrix matrix, int axis) {
        String subject = "an index is out of range for axis " + axis + " of a " + formatShape(matrix) + " matrix";
        return IndexChecks.resolveAll(operation, indices, getDevice(matrix), matrix.shape()[axis], subject);
    }

    private static Node flattenTable(Node table) {
        return Views.reshape(PlaneReader.materialize(table), table.size(), 1);
    }

    private static Node applyToBlocks(
            String operation, Node source, long blockCount, BiFunction<Node, Axis, Node> transform) {
        long blockRows = source.rows() / blockCount;
        List<Node> results = new ArrayList<>();
        for (long block = 0; block < blockCount; block++) {
            AxisSlice rows = new AxisSlice(block * blockRows, 1, blockRows);
            results.add(transform.apply(
                    BlockSelection.alongAxis(source, Axis.AXIS_0, rows).select(source), Axis.AXIS_0));
        }
        return LayoutTransforms.concatenate(operation, results, Axis.AXIS_0);
    }
}
