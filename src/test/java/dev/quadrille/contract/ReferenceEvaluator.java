package dev.quadrille.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Subscript;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/** Evaluates a graph node by node in plain loops, without the compiler or any back end. */
final class ReferenceEvaluator {
    private final Map<Node, ReferenceMatrix> results = new HashMap<>();

    ReferenceMatrix evaluate(Node node) {
        ReferenceMatrix elements = results.get(node);
        if (elements == null) {
            elements = node.isUnevaluated()
                    ? compute(node, node.operands().stream().map(this::evaluate).toList())
                    : ReferenceMatrix.read(node);
            results.put(node, elements);
        }
        return elements;
    }

    private static ReferenceMatrix compute(Node node, List<ReferenceMatrix> inputs) {
        DType type = node.dtype();
        LongBinaryOperator generator = switch (node.operation()) {
            case Operation.Scalar scalar -> (i, j) -> scalar.bits();
            case Operation.Constant constant -> (i, j) -> constant.bits();
            case Operation.Iota _ -> (i, j) -> i * node.cols() + j;
            case Operation.Transfer _, Operation.Reshape _ ->
                (i, j) -> inputs.getFirst().bits()[(int) (i * node.cols() + j)];
            case Operation.Apply(Op op)
            when ReferenceMoments.OPERATIONS.contains(op) ->
                (i, j) -> ReferenceMoments.computeBits(
                        op,
                        inputs.getFirst().type(),
                        type,
                        inputs.stream()
                                .mapToLong(operand -> operand.getBits(i, j))
                                .toArray());
            case Operation.Apply(Op op) ->
                (i, j) -> ReferenceArithmetic.compute(
                        op,
                        inputs.getFirst().type(),
                        type,
                        inputs.getFirst().getBits(i, j),
                        inputs.getLast().getBits(i, j));
            case Operation.Cast _ ->
                (i, j) -> ReferenceArithmetic.convert(
                        inputs.getFirst().type(), type, inputs.getFirst().getBits(i, j));
            case Operation.Select _ ->
                (i, j) ->
                        inputs.get(inputs.getFirst().getBits(i, j) != 0 ? 1 : 2).getBits(i, j);
            case Operation.View(Subscript row, Subscript column) ->
                (i, j) -> inputs.getFirst()
                        .getBits(
                                Objects.checkIndex(
                                        row.mapIndex(row.axis() == Axis.AXIS_0 ? i : j),
                                        inputs.getFirst().rows()),
                                Objects.checkIndex(
                                        column.mapIndex(column.axis() == Axis.AXIS_0 ? i : j),
                                        inputs.getFirst().cols()));
            case Operation.Gather _ ->
                (i, j) -> inputs.getFirst()
                        .getBits(
                                Math.clamp(
                                        inputs.get(1).getBits(i, j),
                                        0,
                                        inputs.getFirst().rows() - 1),
                                Math.clamp(
                                        inputs.get(2).getBits(i, j),
                                        0,
                                        inputs.getFirst().cols() - 1));
            case Operation.Guard guard -> {
                assertThat(inputs.getLast().getBits(0, 0)).as(guard.detail()).isZero();
                yield inputs.getFirst()::getBits;
            }
            case Operation.Reduce reduce
            when reduce.reduction().returnsIndex() ->
                (i, j) -> findExtremumIndex(
                        reduce.reduction(),
                        node.operands().getFirst().dtype(),
                        streamGroup(inputs.getFirst(), reduce.axes(), i, j).toArray());
            case Operation.Reduce reduce ->
                (i, j) -> reduceElements(
                        reduce.reduction() == Reduction.DOT ? Reduction.SUM : reduce.reduction(),
                        type,
                        streamGroup(inputs.getFirst(), reduce.axes(), i, j));
            case Operation.Scan scan ->
                (i, j) -> reduceElements(
                        scan.reduction(),
                        type,
                        streamGroup(inputs.getFirst(), ReductionAxes.along(scan.axis()), i, j)
                                .limit(1 + (scan.axis() == Axis.AXIS_0 ? i : j)));
            case Operation.Matmul _ ->
                (i, j) -> reduceElements(
                        Reduction.SUM,
                        type,
                        LongStream.range(0, inputs.getFirst().cols())
                                .map(k -> combine(
                                        Reduction.PRODUCT,
                                        type,
                                        inputs.getFirst().getBits(i, k),
                                        inputs.getLast().getBits(k, j))));
            case Operation.SparseMatmul _ -> throw new AssertionError("sparse products are compared with dense ones");
            case Operation.Sort sort -> sortRows(inputs.getFirst(), sort.returnsIndices());
            case Operation.Scatter scatter ->
                scatterRows(inputs.getFirst(), inputs.getLast(), scatter.distinct(), type);
            case Operation.InsertSlices assemble -> insertSlices(node, inputs, assemble.regions());
            case Operation.Data _,
                    Operation.Released _,
                    Operation.LoopParameter _,
                    Operation.LoopResult _,
                    Operation.LibraryCall _ -> throw new AssertionError(node + " is not materialized");
        };
        return ReferenceMatrix.of(type, node.rows(), node.cols(), generator);
    }

    private static LongBinaryOperator scatterRows(
            ReferenceMatrix indices, ReferenceMatrix values, boolean distinct, DType type) {
        return (i, j) -> {
            LongStream scattered = LongStream.range(0, indices.rows())
                    .filter(k -> indices.getBits(k, 0) == i)
                    .map(k -> values.getBits(k, j));
            return distinct ? scattered.findFirst().orElse(0) : reduceElements(Reduction.SUM, type, scattered);
        };
    }

    private static LongStream streamGroup(
            ReferenceMatrix elements, ReductionAxes reductionAxes, long row, long column) {
        return switch (reductionAxes) {
            case ALL -> Arrays.stream(elements.bits());
            case EACH_ROW -> LongStream.range(0, elements.cols()).map(j -> elements.getBits(row, j));
            case EACH_COLUMN -> LongStream.range(0, elements.rows()).map(i -> elements.getBits(i, column));
        };
    }

    private static long findExtremumIndex(Reduction reduction, DType type, long[] elements) {
        Op comparison = reduction == Reduction.ARGMIN ? Op.LT : Op.GT;
        int best = 0;
        for (int index = 1; index < elements.length && !Double.isNaN(type.toDouble(elements[best])); index++) {
            if (Double.isNaN(type.toDouble(elements[index]))
                    || ReferenceArithmetic.compute(comparison, type, DType.BOOL, elements[index], elements[best])
                            != 0) {
                best = index;
            }
        }
        return best;
    }

    private static long reduceElements(Reduction reduction, DType type, LongStream elements) {
        if (reduction == Reduction.SUM && type.isFloating()) {
            return type.bitsOf(elements.mapToDouble(type::toDouble).sum());
        }
        return elements.reduce((a, b) -> combine(reduction, type, a, b))
                .orElse(type.bitsOf(reduction == Reduction.PRODUCT ? 1 : 0));
    }

    private static long combine(Reduction reduction, DType type, long first, long second) {
        if (reduction == Reduction.SUM && !type.isFloating()) {
            return type.bitsOf(first + second);
        }
        Op op = reduction == Reduction.PRODUCT ? Op.MUL : reduction == Reduction.MIN ? Op.MINIMUM : Op.MAXIMUM;
        return ReferenceArithmetic.compute(op, type, type, first, second);
    }

    private static LongBinaryOperator sortRows(ReferenceMatrix keys, boolean positions) {
        List<List<Long>> orders = LongStream.range(0, keys.rows())
                .mapToObj(i -> LongStream.range(0, keys.cols())
                        .boxed()
                        .sorted(Comparator.comparingLong(j -> keys.getBits(i, j)))
                        .toList())
                .toList();
        return (i, j) -> {
            long position = orders.get((int) i).get((int) j);
            return positions ? position : keys.getBits(i, position);
        };
    }

    private static LongBinaryOperator insertSlices(
            Node node, List<ReferenceMatrix> slices, List<StridedRegion> regions) {
        Map<Long, Long> written = new HashMap<>();
        for (int sliceIndex = 0; sliceIndex < slices.size(); sliceIndex++) {
            ReferenceMatrix elements = slices.get(sliceIndex);
            StridedRegion region = regions.get(sliceIndex);
            for (int index = 0; index < elements.bits().length; index++) {
                long target = region.offset()
                        + index / elements.cols() * region.rowStride()
                        + index % elements.cols() * region.columnStride();
                written.put(Objects.checkIndex(target, node.size()), elements.bits()[index]);
            }
        }
        return (i, j) -> written.get(i * node.cols() + j);
    }
}
