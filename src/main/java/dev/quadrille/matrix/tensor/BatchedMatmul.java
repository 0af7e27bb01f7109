package dev.quadrille.matrix.tensor;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.graph.Elementwise.transfer;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getDevice;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.ops.LayoutTransforms;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The matrix product over the last two axes of real operands, broadcast over the leading axes. */
public final class BatchedMatmul {
    /** Up to this size in each dimension, a product on a GPU is unrolled and vectorized across the batch. */
    private static final long MAX_UNROLLED_SIZE = 8;

    /** A shorter batch does not fill a vector. */
    private static final long MIN_VECTORIZED_BATCH = 8;

    /** From this inner size on, the host computes a batch of dot products faster as a reduction. */
    private static final long MIN_VECTORIZED_INNER_SIZE = 64;

    private BatchedMatmul() {}

    /** Multiplies {@code left} by {@code right}, at least one of which has more than two dimensions. */
    public static Matrix multiply(Matrix left, Matrix right) {
        if (left.cols() != right.rows()) {
            throw new QuadrilleException(
                    ErrorCode.INNER_SIZE_MISMATCH,
                    "matmul",
                    "cannot multiply " + formatShape(left) + " by " + formatShape(right)
                            + "; the last size of the left must equal the second-to-last size of the right");
        }
        long[] batchShape = Shapes.broadcast("matmul", Shapes.getBatchShape(left), Shapes.getBatchShape(right));
        long[] shape = Shapes.validate("matmul", Shapes.append(batchShape, left.rows(), right.cols()));
        long batchSize = Shapes.countElements(batchShape);
        DType type = left.dtype().promote(right.dtype());
        if (left.size() == 0 || right.size() == 0) {
            return StridedTensor.wrapDense(
                    Leaves.constant(getDevice(left), type, Shapes.countElements(shape), 1, 0), shape);
        }
        StridedTensor first = broadcastBatch(left, batchShape);
        StridedTensor second = broadcastBatch(right, batchShape);
        if (right.size() == right.rows() * right.cols()) {
            Node weights = second.read(TensorLayoutOps.locatePage(second.layout(), new long[batchShape.length]), 1);
            return StridedTensor.wrapDense(
                    Aggregates.matmul(first.read(first.layout(), shape.length - 1), weights), shape);
        }
        // Sums of narrow types are accumulated as in the two-dimensional product.
        DType computeType = type.isFloating() ? type.arithmetic() : type == DType.BOOL ? DType.I32 : type;
        if (getDevice(left).isHost()
                && batchSize > 1
                && left.cols() > 1
                && (right.cols() > 1 || left.rows() > 1 || left.cols() < MIN_VECTORIZED_INNER_SIZE)) {
            return multiplyStacked(first, second, computeType, shape).to(type);
        }
        if (batchSize >= MIN_VECTORIZED_BATCH
                && Math.max(left.rows(), Math.max(left.cols(), right.cols())) <= MAX_UNROLLED_SIZE) {
            return multiplyAcrossBatch(first, second, computeType, shape).to(type);
        }
        if (Math.min(left.rows(), Math.min(left.cols(), right.cols())) == 1) {
            return multiplyByReduction(first, second, computeType, shape).to(type);
        }
        return multiplyStacked(first, second, computeType, shape).to(type);
    }

    /**
     * The elements of {@code matrix}, broadcast to {@code batchShape}, with one row per element of a page and one
     * column per page.
     */
    public static Matrix toBatchLast(Matrix matrix, long[] batchShape) {
        return Matrix.of(readBatchLast(broadcastBatch(matrix, batchShape)));
    }

    /** The inverse of {@link #toBatchLast}: a view of {@code plane} that has the given {@code shape}. */
    public static Matrix fromBatchLast(Matrix plane, long[] shape) {
        int[] order = createBatchLastOrder(shape.length);
        return StridedTensor.wrapPermuted(
                captureNode(plane),
                StridedLayout.createDense(shape).permute(order).shape(),
                order);
    }

    private static Node readBatchLast(StridedTensor tensor) {
        int[] order = createBatchLastOrder(tensor.layout().ndim());
        return PlaneReader.materialize(tensor.read(tensor.layout().permute(order), 2));
    }

    private static int[] createBatchLastOrder(int axisCount) {
        return IntStream.range(0, axisCount)
                .map(axis -> (axis + axisCount - 2) % axisCount)
                .toArray();
    }

    private static StridedTensor broadcastBatch(Matrix matrix, long[] batchShape) {
        StridedTensor tensor = StridedTensor.of(matrix);
        long[] shape = Shapes.append(batchShape, matrix.rows(), matrix.cols());
        return new StridedTensor(tensor.plane(), tensor.layout().broadcastTo("matmul", shape));
    }

    // The result stays batch-last in memory, so that a chain of batched operations transposes only its inputs.
    private static Matrix multiplyAcrossBatch(StridedTensor left, StridedTensor right, DType type, long[] shape) {
        long rows = shape[shape.length - 2];
        long cols = shape[shape.length - 1];
        long innerSize = left.getShape()[shape.length - 1];
        Node first = cast(readBatchLast(left), type);
        Node second = cast(readBatchLast(right), type);
        List<Node> resultRows = new ArrayList<>();
        for (long row = 0; row < rows; row++) {
            Node sum = apply(Op.MUL, selectRows(first, row * innerSize, 1), selectRows(second, 0, cols));
            for (long inner = 1; inner < innerSize; inner++) {
                Node factor = selectRows(first, row * innerSize + inner, 1);
                sum = apply(Op.ADD, sum, apply(Op.MUL, factor, selectRows(second, inner * cols, cols)));
            }
            resultRows.add(sum);
        }
        return fromBatchLast(Matrix.of(LayoutTransforms.concatenate("matmul", resultRows, Axis.AXIS_0)), shape);
    }

    private static Node selectRows(Node source, long start, long count) {
        return BlockSelection.alongAxis(source, Axis.AXIS_0, new AxisSlice(start, 1, count))
                .select(source);
    }

    /** One product node, whose operands have their pages stacked vertically. */
    private static Matrix multiplyStacked(StridedTensor left, StridedTensor right, DType type, long[] shape) {
        DType productType = type.isFloating() ? type : DType.signed(Math.max(Integer.BYTES, type.bytes()));
        Node first = cast(left.read(left.layout(), shape.length - 1), productType);
        Node second = cast(transfer(right.read(right.layout(), shape.length - 1), first.device()), productType);
        return StridedTensor.wrapDense(
                new Node(
                        first.device(),
                        productType,
                        first.rows(),
                        second.cols(),
                        new Operation.Matmul(),
                        List.of(first, second)),
                shape);
    }

    /** One fused dot product per element of the result. */
    private static Matrix multiplyByReduction(StridedTensor left, StridedTensor right, DType type, long[] shape) {
        int last = shape.length - 1;
        long[] termShape = Shapes.append(shape, left.getShape()[last]);
        StridedLayout firstLayout = left.layout().insertAxis(last).broadcastTo("matmul", termShape);
        StridedLayout secondLayout = right.layout()
                .permute(Shapes.moveAxis(shape.length, last, last - 1))
                .insertAxis(last - 1)
                .broadcastTo("matmul", termShape);
        Node terms = apply(
                Op.MUL,
                cast(left.read(firstLayout, shape.length), type),
                cast(right.read(secondLayout, shape.length), type));
        return StridedTensor.wrapDense(
                Aggregates.reduce("matmul", Reduction.DOT, ReductionAxes.EACH_ROW, terms), shape);
    }
}
