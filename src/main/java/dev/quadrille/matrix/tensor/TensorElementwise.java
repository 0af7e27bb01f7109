package dev.quadrille.matrix.tensor;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies a two-dimensional element-wise operation to real operands of any shape, with broadcasting. */
public final class TensorElementwise {
    /** The relative costs of the ways to read one operand. */
    private static final int RESHAPE_COST = 1;

    private static final int ROW_GATHER_COST = 4;
    private static final int ELEMENT_GATHER_COST = 16;

    /** A row cover is used if it has at most this many times the rows of the result. */
    private static final long MAX_COVER_RATIO = 2;

    private TensorElementwise() {}

    /** Applies {@code function} to the elements of {@code operand}. */
    public static Matrix map(Matrix operand, UnaryOperator<Matrix> function) {
        StridedTensor tensor = StridedTensor.of(operand);
        if (tensor.layout().size() == tensor.plane().size()) {
            return StridedTensor.wrap(captureNode(function.apply(tensor.plane())), tensor.layout());
        }
        return combine("map", List.of(operand), planes -> function.apply(planes.getFirst()));
    }

    /** Applies {@code function} to {@code operands}. The result has the axis order in memory of the first full one. */
    public static Matrix combine(String operation, List<Matrix> operands, Function<List<Matrix>, Matrix> function) {
        List<StridedTensor> tensors = new ArrayList<>(operands.size());
        long[] shape = {};
        for (Matrix operand : operands) {
            tensors.add(StridedTensor.of(operand));
            shape = Shapes.broadcast(operation, shape, tensors.getLast().getShape());
        }
        int[] order = chooseAxisOrder(operation, tensors, Shapes.validate(operation, shape));
        for (int index = 0; index < tensors.size(); index++) {
            StridedTensor tensor = tensors.get(index);
            StridedLayout layout = tensor.layout().broadcastTo(operation, shape).permute(order);
            tensors.set(index, new StridedTensor(tensor.plane(), layout));
        }
        int split = chooseSplit(tensors);
        if (estimateCost(tensors, split) >= ROW_GATHER_COST) {
            Matrix covered = tryCombineOnCover(tensors, order, function);
            if (covered != null) {
                return covered;
            }
        }
        List<Matrix> planes = new ArrayList<>(tensors.size());
        for (StridedTensor tensor : tensors) {
            planes.add(Matrix.of(PlaneReader.readUnbroadcast(captureNode(tensor.plane()), tensor.layout(), split)));
        }
        return StridedTensor.wrapPermuted(
                captureNode(function.apply(planes)), tensors.getFirst().getShape(), order);
    }

    /** The number of leading axes to use as rows, so that {@code tensors}, which have one shape, are cheapest to read. */
    static int chooseSplit(List<StridedTensor> tensors) {
        int best = tensors.getFirst().layout().ndim() - 1;
        int bestCost = estimateCost(tensors, best);
        for (int split = best - 1; split > 0 && bestCost > 0; split--) {
            int cost = estimateCost(tensors, split);
            if (cost < bestCost) {
                best = split;
                bestCost = cost;
            }
        }
        return best;
    }

    private static int estimateCost(List<StridedTensor> tensors, int split) {
        int cost = 0;
        for (StridedTensor tensor : tensors) {
            StridedLayout layout = tensor.layout();
            StridedLayout rows = layout.collapse(0, split);
            StridedLayout columns = layout.collapse(split, layout.ndim());
            Node plane = peekNode(tensor.plane());
            if (columns.ndim() > 1) {
                cost += ELEMENT_GATHER_COST;
            } else if (rows.ndim() > 1) {
                cost += ROW_GATHER_COST;
            } else if (PlaneReader.findViewWidth(plane, layout.offset(), rows, columns) == 0) {
                cost += ELEMENT_GATHER_COST;
            } else if (plane.isUnevaluated() && plane.size() > 1 && columns.size() != plane.cols()) {
                cost += RESHAPE_COST;
            }
        }
        return cost;
    }

    private static int[] chooseAxisOrder(String operation, List<StridedTensor> tensors, long[] shape) {
        for (StridedTensor tensor : tensors) {
            if (tensor.layout().size() == Shapes.countElements(shape)) {
                return tensor.layout().broadcastTo(operation, shape).sortAxesByStride();
            }
        }
        return StridedLayout.createDense(shape).sortAxesByStride();
    }

    private static @Nullable Matrix tryCombineOnCover(
            List<StridedTensor> tensors, int[] order, Function<List<Matrix>, Matrix> function) {
        RowCover cover = null;
        for (int index = 0; cover == null && index < tensors.size(); index++) {
            cover = RowCover.find(tensors.get(index).layout());
        }
        if (cover == null
                || tensors.getFirst().layout().size() == 0
                || cover.countRows() > MAX_COVER_RATIO * cover.rows().size()) {
            return null;
        }
        List<StridedLayout> layouts = new ArrayList<>(tensors.size());
        for (StridedTensor tensor : tensors) {
            StridedLayout expanded = cover.expand(tensor.layout());
            if (expanded == null) {
                return null;
            }
            layouts.add(expanded);
        }
        List<Matrix> planes = new ArrayList<>(tensors.size());
        for (int index = 0; index < tensors.size(); index++) {
            Node plane = captureNode(tensors.get(index).plane());
            planes.add(Matrix.of(PlaneReader.readUnbroadcast(plane, layouts.get(index), 1)));
        }
        Node result = captureNode(function.apply(planes));
        // An integer division would also check the divisors in the rows between the slices.
        return result.operation() instanceof Operation.Guard
                ? null
                : StridedTensor.wrap(result, cover.createLayout(result.cols()).permute(Shapes.invert(order)));
    }
}
