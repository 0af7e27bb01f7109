package dev.quadrille.cluster.program;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Subscript;
import dev.quadrille.matrix.indexing.IndexNodes;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Classifies how each value of a trace depends on the rows of the block, to find those that depend on where it is cut. */
final class RowDependence {
    enum Kind {
        /** The same for every block. */
        INVARIANT,
        /** One axis runs over the block's rows, and each position along it depends only on its own row. */
        ROW_WISE,
        /** As {@code ROW_WISE}, but it depends on the index of the row within the block. */
        ROW_INDEX,
        /** The sum of a term for each row. */
        ADDITIVE,
        /** Anything else. */
        MIXED
    }

    /** @param origin the first node that made the value neither invariant nor row-wise, or else the value's own node */
    record Dependence(Kind kind, Node origin) {}

    private static final Set<Op> SUMS = EnumSet.of(Op.ADD, Op.SUB, Op.NEG, Op.DETACH);
    private static final Set<Op> PRODUCTS = EnumSet.of(Op.MUL, Op.ZERO_SAFE_MUL);
    private static final Set<Op> QUOTIENTS = EnumSet.of(Op.DIV, Op.ZERO_SAFE_DIV);

    private final BlockTrace trace;
    private final Map<Node, Dependence> dependences = new HashMap<>();

    RowDependence(BlockTrace trace) {
        this.trace = trace;
        dependences.put(trace.block(), new Dependence(Kind.ROW_WISE, trace.block()));
        trace.body().forEach(node -> dependences.put(node, analyze(node)));
    }

    Dependence getDependence(Node node) {
        Dependence dependence = dependences.get(node);
        return dependence != null ? dependence : new Dependence(node.isSymbolic() ? Kind.MIXED : Kind.INVARIANT, node);
    }

    /** Whether the sum of {@code node} over blocks is its value for all rows. */
    boolean isAdditive(Node node) {
        return getKind(node) == Kind.ADDITIVE
                || (getKind(node) == Kind.INVARIANT
                        && Leaves.findUniformBits(node).orElse(1) == 0);
    }

    /** The node to name for a {@code result} that is not additive: the first that is neither row-wise nor a sum over rows. */
    Node findNonAdditiveNode(Node result) {
        Node node = result;
        for (Optional<Node> next = Optional.of(result);
                next.isPresent();
                next = node.operands().stream()
                        .filter(operand -> getKind(operand) == Kind.MIXED)
                        .findFirst()) {
            node = next.get();
        }
        return node;
    }

    private Kind getKind(Node node) {
        return getDependence(node).kind;
    }

    private Dependence analyze(Node node) {
        List<Node> operands = node.operands();
        if (node.operation() instanceof Operation.Guard || node.operation() instanceof Operation.Transfer) {
            return getDependence(operands.getFirst());
        }
        if (isFiniteWeightMask(node)) {
            return new Dependence(Kind.INVARIANT, node);
        }
        Kind kind = classify(node, operands);
        for (Kind cause : List.of(Kind.MIXED, Kind.ADDITIVE, Kind.ROW_INDEX)) {
            for (Node operand : operands) {
                if (getKind(operand) == cause && kind != Kind.ROW_WISE) {
                    return new Dependence(kind, getDependence(operand).origin);
                }
            }
        }
        return new Dependence(kind, node);
    }

    /**
     * The gradient of a product with a weight matrix zeroes the weights that are not finite and that no row uses. Which
     * rows are in the block has no effect on finite weights.
     */
    private boolean isFiniteWeightMask(Node node) {
        return node.operation() instanceof Operation.Apply(Op op)
                && op == Op.OR
                && !trace.hasRowAxis(node)
                && getKind(node.operands().getFirst()) == Kind.INVARIANT
                && node.operands().getFirst().operation() instanceof Operation.Apply(Op test)
                && test == Op.IS_FINITE;
    }

    private Kind classify(Node node, List<Node> operands) {
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        operands.forEach(operand -> kinds.add(getKind(operand)));
        kinds.remove(Kind.INVARIANT);
        if (kinds.contains(Kind.MIXED) || (trace.isProportional(node.rows()) && trace.isProportional(node.cols()))) {
            return Kind.MIXED;
        }
        if (kinds.contains(Kind.ADDITIVE)) {
            return kinds.size() == 1 && !trace.hasRowAxis(node) && isLinear(node, operands)
                    ? Kind.ADDITIVE
                    : Kind.MIXED;
        }
        boolean usesIndex = kinds.contains(Kind.ROW_INDEX);
        if (!trace.hasRowAxis(node)) {
            return kinds.isEmpty()
                    ? Kind.INVARIANT
                    : !usesIndex && sumsOverRows(node, operands) ? Kind.ADDITIVE : Kind.MIXED;
        }
        return switch (node.operation()) {
            case Operation.Iota _ -> Kind.ROW_INDEX;
            case Operation.Gather _ -> classifyGather(node, operands);
            // The gradient of a gather within each row scatters back to that row.
            case Operation.Scatter _ ->
                getKind(operands.get(0)) == Kind.ROW_INDEX && getKind(operands.get(1)) == Kind.ROW_WISE
                        ? Kind.ROW_WISE
                        : Kind.MIXED;
            default -> !keepsRowsApart(node, operands) ? Kind.MIXED : usesIndex ? Kind.ROW_INDEX : Kind.ROW_WISE;
        };
    }

    private boolean isLinear(Node node, List<Node> operands) {
        return switch (node.operation()) {
            case Operation.View _, Operation.Reshape _ -> true;
            case Operation.Cast _ ->
                node.dtype().isFloating()
                        || (node.dtype().isInteger()
                                && operands.getFirst().dtype().isInteger());
            case Operation.Reduce reduce -> isSum(reduce.reduction());
            case Operation.Scan scan -> isSum(scan.reduction());
            case Operation.InsertSlices _ -> operands.stream().allMatch(this::isAdditive);
            case Operation.Select _, Operation.Scatter _ ->
                getKind(operands.getFirst()) == Kind.INVARIANT
                        && operands.stream().skip(1).allMatch(this::isAdditive);
            case Operation.Gather _ -> operands.stream().skip(1).allMatch(index -> getKind(index) == Kind.INVARIANT);
            case Operation.Matmul _ -> hasInvariantFactor(operands);
            case Operation.Apply(Op op) ->
                (SUMS.contains(op) && operands.stream().allMatch(this::isAdditive))
                        || (PRODUCTS.contains(op) && hasInvariantFactor(operands))
                        || (QUOTIENTS.contains(op) && getKind(operands.get(1)) == Kind.INVARIANT);
            default -> false;
        };
    }

    private boolean hasInvariantFactor(List<Node> operands) {
        return operands.stream().anyMatch(operand -> getKind(operand) == Kind.INVARIANT);
    }

    /** For a node without a row axis, which has a row-wise operand. */
    private boolean sumsOverRows(Node node, List<Node> operands) {
        return switch (node.operation()) {
            case Operation.Reduce reduce -> isSum(reduce.reduction());
            case Operation.Matmul _, Operation.Scatter _ -> !hasInvariantFactor(operands);
            default -> false;
        };
    }

    private static boolean isSum(Reduction reduction) {
        return reduction == Reduction.SUM || reduction == Reduction.DOT;
    }

    /** For a node with one row axis. */
    private boolean keepsRowsApart(Node node, List<Node> operands) {
        return switch (node.operation()) {
            case Operation.Scalar _,
                    Operation.Constant _,
                    Operation.Apply _,
                    Operation.Cast _,
                    Operation.Select _,
                    Operation.Reduce _ -> true;
            case Operation.Matmul _ -> hasInvariantFactor(operands);
            case Operation.Scan scan -> scan.axis() != getRowAxis(node);
            case Operation.Sort _ -> getRowAxis(node) == Axis.AXIS_0;
            case Operation.Reshape _ -> hasContiguousRows(node) && hasContiguousRows(operands.getFirst());
            case Operation.View view -> keepsRowsApart(node, view, operands.getFirst());
            case Operation.InsertSlices insertion ->
                IntStream.range(0, operands.size())
                        .allMatch(index -> spansRows(
                                node, operands.get(index), insertion.regions().get(index)));
            default -> false;
        };
    }

    private boolean keepsRowsApart(Node node, Operation.View view, Node source) {
        for (Axis sourceAxis : Axis.values()) {
            Subscript subscript =
                    (sourceAxis == Axis.AXIS_0 ? view.row() : view.column()).simplified(node.rows(), node.cols());
            boolean followsRows = subscript.axis() == getRowAxis(node)
                    && !subscript.indexMap().hasZeroStride();
            long sourceSize = IndexNodes.getAxisSize(source, sourceAxis);
            if (trace.isProportional(sourceSize)
                    ? !followsRows || !subscript.indexMap().hasStride(1) || sourceSize != getRowAxisSize(node)
                    : followsRows && sourceSize > 1) {
                return false;
            }
        }
        return true;
    }

    private boolean spansRows(Node node, Node slice, StridedRegion region) {
        return trace.hasRowAxis(slice)
                && getRowAxisSize(slice) == getRowAxisSize(node)
                && (getRowAxis(slice) == Axis.AXIS_0 ? region.rowStride() : region.columnStride())
                        == (getRowAxis(node) == Axis.AXIS_0 ? node.cols() : 1);
    }

    /** A gather from a row-wise source must take each position of the row axis from the same position. */
    private Kind classifyGather(Node node, List<Node> operands) {
        Node source = operands.getFirst();
        for (Axis axis : Axis.values()) {
            Node indices = operands.get(1 + axis.ordinal());
            long sourceSize = IndexNodes.getAxisSize(source, axis);
            if (trace.isProportional(sourceSize)
                    ? !(indices.operation() instanceof Operation.Iota)
                            || indices.size() != sourceSize
                            || getRowAxisSize(node) != sourceSize
                    : getKind(indices) == Kind.ROW_INDEX) {
                return Kind.MIXED;
            }
        }
        return getKind(source) == Kind.ROW_INDEX ? Kind.MIXED : Kind.ROW_WISE;
    }

    /** Whether the elements that belong to one row of the block are adjacent in row-major order. */
    private boolean hasContiguousRows(Node node) {
        return getRowAxis(node) == Axis.AXIS_0 || node.rows() == 1;
    }

    private Axis getRowAxis(Node node) {
        return trace.isProportional(node.rows()) ? Axis.AXIS_0 : Axis.AXIS_1;
    }

    private long getRowAxisSize(Node node) {
        return IndexNodes.getAxisSize(node, getRowAxis(node));
    }
}
