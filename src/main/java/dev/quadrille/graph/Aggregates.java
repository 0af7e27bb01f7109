package dev.quadrille.graph;

import java.util.List;

/**
 * Builds the nodes in which one output element depends on many inputs: reductions, products, scans, sorts and scatters.
 */
public final class Aggregates {
    private Aggregates() {}

    public static Node reduce(String operation, Reduction reduction, ReductionAxes axes, Node operand) {
        if (!reduction.hasIdentity()) {
            checkNotEmpty(operation, axes, operand);
        }
        long rows = axes.resultRows(operand.rows());
        long cols = axes.resultCols(operand.cols());
        return buildAccumulation(reduction, operand, rows, cols, new Operation.Reduce(reduction, axes));
    }

    static void checkNotEmpty(String operation, ReductionAxes axes, Node operand) {
        if (axes.groupSize(operand.rows(), operand.cols()) == 0) {
            String axisText = switch (axes) {
                case ALL -> "";
                case EACH_COLUMN -> " along axis 0";
                case EACH_ROW -> " along axis 1";
            };
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "cannot reduce a " + operand.formatShape() + " matrix: it has no elements" + axisText);
        }
    }

    public static Node scan(Reduction reduction, Axis axis, Node operand) {
        return buildAccumulation(
                reduction, operand, operand.rows(), operand.cols(), new Operation.Scan(reduction, axis));
    }

    /** The matrix product, on the device of {@code left}. */
    public static Node matmul(Node left, Node right) {
        if (left.cols() != right.rows()) {
            throw new QuadrilleException(
                    ErrorCode.INNER_SIZE_MISMATCH,
                    "matmul",
                    "cannot multiply " + left.formatShape() + " by " + right.formatShape()
                            + "; the left needs as many columns as the right has rows (t() transposes)");
        }
        DType type = left.dtype().promote(right.dtype());
        DType computeType = type.isFloating() ? type.arithmetic() : DType.signed(Math.max(Integer.BYTES, type.bytes()));
        Node first = Elementwise.cast(left, computeType);
        Node second = Elementwise.cast(Elementwise.transfer(right, left.device()), computeType);
        return Elementwise.cast(buildMatmul(first, second), type);
    }

    /**
     * Sorts each row of {@code I32} or {@code I64} {@code keys} and returns the columns in {@code ranks}: the sorted
     * keys, or their source indices if {@code returnsIndices}.
     */
    public static Node sortRows(Node keys, boolean returnsIndices, RankRange ranks) {
        // An argsort always sorts whole rows. Requesting all ranks lets the simplifier merge equal sorts.
        Operation sort = new Operation.Sort(returnsIndices, returnsIndices ? RankRange.all(keys.cols()) : ranks);
        // A back end may hold indices in the type of the keys.
        Node source = returnsIndices && keys.cols() > Integer.MAX_VALUE ? Elementwise.cast(keys, DType.I64) : keys;
        Node sorted = source.derive(returnsIndices ? DType.I64 : keys.dtype(), keys.rows(), keys.cols(), sort);
        return ranks.count() == keys.cols()
                ? sorted
                : Views.view(
                        sorted,
                        keys.rows(),
                        ranks.count(),
                        Subscript.ROW,
                        Subscript.strided(Axis.AXIS_1, ranks.start(), 1));
    }

    /** Row k of the result is the sum of the rows i of {@code values} for which {@code indices[i] == k}. */
    public static Node scatterSum(Node indices, Node values, long rows) {
        DType type = Reduction.SUM.resultType(values.dtype());
        return Elementwise.cast(scatter(indices, Elementwise.cast(values, type.arithmetic()), rows, false), type);
    }

    /**
     * As {@link #scatterSum}, for {@code indices} without duplicates. Elements are copied, so they keep their type and
     * bits.
     */
    public static Node scatterDistinct(Node indices, Node values, long rows) {
        return scatter(indices, values, rows, true);
    }

    private static Node scatter(Node indices, Node values, long rows, boolean distinct) {
        List<Node> operands = List.of(Views.toIndexOperand(indices, values.device()), values);
        return new Node(
                values.device(), values.dtype(), rows, values.cols(), new Operation.Scatter(distinct), operands);
    }

    private static Node buildAccumulation(
            Reduction reduction, Node operand, long rows, long cols, Operation operation) {
        DType type = reduction.resultType(operand.dtype());
        Node result = Elementwise.cast(operand, type.arithmetic()).derive(type.arithmetic(), rows, cols, operation);
        return Elementwise.cast(result, type);
    }

    // A matrix-vector product is memory-bound, so a fusible reduction is faster than a tiled kernel.
    private static Node buildMatmul(Node left, Node right) {
        if (left.cols() == 0) {
            return Elementwise.apply(
                    Op.ADD,
                    reduce("matmul", Reduction.SUM, ReductionAxes.EACH_ROW, left),
                    reduce("matmul", Reduction.SUM, ReductionAxes.EACH_COLUMN, right));
        }
        if (left.cols() == 1) {
            return Elementwise.apply(Op.MUL, left, right);
        }
        if (right.cols() == 1) {
            Node terms = Elementwise.apply(Op.MUL, left, Views.transpose(right));
            return reduce("matmul", Reduction.DOT, ReductionAxes.EACH_ROW, terms);
        }
        if (left.rows() == 1) {
            Node terms = Elementwise.apply(Op.MUL, Views.transpose(left), right);
            return reduce("matmul", Reduction.DOT, ReductionAxes.EACH_COLUMN, terms);
        }
        return new Node(left.device(), left.dtype(), left.rows(), right.cols(), new Operation.Matmul(), left, right);
    }
}
