package dev.quadrille.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds {@code argmin} and {@code argmax}: as one reduction if the device supports it, and otherwise as two. */
public final class ArgReductions {
    /** The index of an element that is not selected. It exceeds every valid index. */
    public static final long NO_INDEX = Long.MAX_VALUE;

    private ArgReductions() {}

    /** The index in each group of the first NaN, or else of the first {@code MIN} or {@code MAX}. */
    public static Node findExtremumIndex(String operation, Reduction extremum, ReductionAxes axes, Node operand) {
        if (!operand.device().supportsArgReductions()) {
            return composeFromTwoReductions(operation, extremum, axes, operand);
        }
        Aggregates.checkNotEmpty(operation, axes, operand);
        Node values = Elementwise.cast(operand, operand.dtype().arithmetic());
        Node groups = axes == ReductionAxes.ALL ? Views.reshape(values, 1, values.size()) : values;
        ReductionAxes effectiveAxes = axes == ReductionAxes.ALL ? ReductionAxes.EACH_ROW : axes;
        Reduction reduction = extremum == Reduction.MIN ? Reduction.ARGMIN : Reduction.ARGMAX;
        return groups.derive(
                DType.I64,
                effectiveAxes.resultRows(groups.rows()),
                effectiveAxes.resultCols(groups.cols()),
                new Operation.Reduce(reduction, effectiveAxes));
    }

    /** The index of the first true element of each group, or {@link #NO_INDEX}. */
    public static Node findFirstTrue(Node mask, ReductionAxes axes) {
        Node indices = Leaves.iota(
                mask.device(),
                axes == ReductionAxes.EACH_ROW ? 1 : mask.rows(),
                axes == ReductionAxes.EACH_COLUMN ? 1 : mask.cols());
        Node noIndex = Leaves.constant(mask.device(), DType.I64, 1, 1, NO_INDEX);
        return Aggregates.reduce("min", Reduction.MIN, axes, Elementwise.select(mask, indices, noIndex));
    }

    /** Rewrites the unevaluated graph of {@code root} for a device without arg reductions. */
    public static Node expand(Node root) {
        return expand(root, new HashMap<>());
    }

    private static Node expand(Node node, Map<Node, Node> expanded) {
        Node result = node.isUnevaluated() ? expanded.get(node) : node;
        if (result == null) {
            List<Node> operands = new ArrayList<>();
            node.operands().forEach(operand -> operands.add(expand(operand, expanded)));
            if (node.operation() instanceof Operation.Reduce(Reduction reduction, ReductionAxes axes)
                    && reduction.returnsIndex()) {
                Reduction extremum = reduction == Reduction.ARGMIN ? Reduction.MIN : Reduction.MAX;
                result = composeFromTwoReductions("explain", extremum, axes, operands.getFirst());
            } else if (operands.equals(node.operands())) {
                result = node;
            } else {
                result = new Node(node.device(), node.dtype(), node.rows(), node.cols(), node.operation(), operands);
            }
            expanded.put(node, result);
        }
        return result;
    }

    /** The extremum of a group that contains NaN is NaN, which equals no element, so only the NaNs match. */
    private static Node composeFromTwoReductions(
            String operation, Reduction extremum, ReductionAxes axes, Node operand) {
        Node matches = Elementwise.apply(Op.EQ, operand, Aggregates.reduce(operation, extremum, axes, operand));
        return findFirstTrue(
                operand.dtype().isFloating()
                        ? Elementwise.apply(Op.OR, matches, Elementwise.apply(Op.IS_NAN, operand))
                        : matches,
                axes);
    }
}
