package dev.quadrille.autodiff;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Subscript;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;

/**
 * Finds the nodes whose NaN elements can be discarded on every path to the loss. Only a matrix product among those
 * nodes needs the extra pass that keeps NaN out of its gradient.
 */
final class NanMaskAnalysis {
    /** The depth to which the branches of a {@code where} are searched for a common operand. */
    private static final int MAX_BRANCH_DEPTH = 4;

    private static final Set<Op> DISCARDING_OPS = EnumSet.of(Op.FMAX, Op.FMIN, Op.ZERO_SAFE_MUL, Op.ZERO_SAFE_DIV);

    /** The nodes in which any NaN makes the loss NaN. */
    private final Set<Node> unmasked = new HashSet<>();

    NanMaskAnalysis(Node loss) {
        unmasked.add(loss);
    }

    /** Valid once every entry that uses {@code node} has been visited. */
    boolean mayBeMasked(Node node) {
        return !unmasked.contains(node);
    }

    /** Entries are visited from the loss backwards. */
    void visitEntry(Tape.Entry entry) {
        if (mayBeMasked(entry.result())) {
            return;
        }
        if (entry.operation() instanceof Operation.Select) {
            // A piecewise function of one operand, such as a Huber loss, is NaN in both branches.
            Set<Node> common = collectOperands(entry.operands().get(1), MAX_BRANCH_DEPTH, new HashSet<>());
            common.retainAll(collectOperands(entry.operands().get(2), MAX_BRANCH_DEPTH, new HashSet<>()));
            unmasked.addAll(common);
        } else if (propagatesNaN(entry)) {
            unmasked.addAll(entry.operands());
        }
    }

    private static Set<Node> collectOperands(Node node, int depth, Set<Node> found) {
        found.add(node);
        if (depth > 0 && node.operation() instanceof Operation.Apply(Op op) && propagatesNaN(op)) {
            node.operands().forEach(operand -> collectOperands(operand, depth - 1, found));
        }
        return found;
    }

    private static boolean propagatesNaN(Tape.Entry entry) {
        return switch (entry.operation()) {
            case Operation.Apply(Op op) -> propagatesNaN(op);
            case Operation.Gather _, Operation.SparseMatmul _, Operation.LoopResult _ -> false;
            case Operation.InsertSlices _ -> !entry.hasOverlappingPieces();
            case Operation.View view ->
                entry.result().size() >= entry.operands().getFirst().size()
                        && coversWholeAxis(
                                view.row(), entry, entry.operands().getFirst().rows())
                        && coversWholeAxis(
                                view.column(),
                                entry,
                                entry.operands().getFirst().cols());
            default -> true;
        };
    }

    private static boolean propagatesNaN(Op op) {
        return op.isDifferentiableIn(0) && !DISCARDING_OPS.contains(op);
    }

    /** Whether {@code subscript} reads each of the {@code size} indices of its source axis. */
    private static boolean coversWholeAxis(Subscript subscript, Tape.Entry view, long size) {
        long count = subscript.axis() == Axis.AXIS_0
                ? view.result().rows()
                : view.result().cols();
        BoundaryMap boundaryMap = subscript.indexMap().boundary();
        return size == 1
                || (count >= size
                        && Math.abs(subscript.indexMap().stride()) == 1
                        && (boundaryMap == null || (boundaryMap.edge() == Edge.WRAP && boundaryMap.size() == size)));
    }
}
