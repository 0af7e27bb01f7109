package dev.quadrille.compiler;

import dev.quadrille.compiler.fusion.IndexExpression;
import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Subscript;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Eliminates common subexpressions and identity operations. Every node keeps its index. */
final class Simplifier {
    /**
     * The simplified nodes.
     *
     * @param representatives for each node, the index of the node that replaces it; operands refer only to
     * representatives
     */
    record Result(List<IrNode> irNodes, List<Integer> representatives) {}

    private Simplifier() {}

    static Result simplify(List<IrNode> original) {
        List<IrNode> irNodes = new ArrayList<>(original.size());
        List<Integer> representatives = new ArrayList<>(original.size());
        Map<IrNode, Integer> canonicalIndices = new HashMap<>();
        for (IrNode originalNode : original) {
            List<Integer> operands = Lists.map(originalNode.operands(), representatives::get);
            IrNode irNode = rewrite(withOperation(originalNode, originalNode.operation(), operands), irNodes);
            int nodeIndex = irNodes.size();
            irNodes.add(irNode);
            if (isIdentity(irNode, irNodes)) {
                representatives.add(irNode.operand(0));
            } else if (irNode.operation() instanceof Operation.Data || irNode.operation() instanceof Operation.Scalar) {
                representatives.add(nodeIndex);
            } else {
                representatives.add(canonicalIndices.computeIfAbsent(irNode, first -> nodeIndex));
            }
        }
        return new Result(irNodes, representatives);
    }

    private static IrNode rewrite(IrNode irNode, List<IrNode> predecessors) {
        if (irNode.size() == 0 || irNode.operands().isEmpty()) {
            return irNode;
        }
        IrNode source = predecessors.get(irNode.operand(0));
        return switch (irNode.operation()) {
            case Operation.Reduce reduce
            when source.size() == 0 ->
                toConstant(
                        irNode,
                        Accumulator.of(reduce.reduction(), irNode.type(), false).identityBits());
            case Operation.Scatter _ when source.size() == 0 -> toConstant(irNode, 0);
            case Operation.View view -> simplifyView(irNode, view, source);
            default -> irNode;
        };
    }

    private static IrNode simplifyView(IrNode irNode, Operation.View view, IrNode source) {
        Subscript row = view.row().simplified(irNode.rows(), irNode.cols());
        Subscript column = view.column().simplified(irNode.rows(), irNode.cols());
        IndexMap indexMap = new IndexExpression.Mapped(row, column).toIndexMap(source.cols());
        boolean keepsOrder = irNode.size() == source.size()
                && IndexMap.dense(irNode.rows(), irNode.cols()).equals(indexMap);
        return withOperation(
                irNode, keepsOrder ? new Operation.Reshape() : new Operation.View(row, column), irNode.operands());
    }

    private static boolean isIdentity(IrNode irNode, List<IrNode> irNodes) {
        if (irNode.operation() instanceof Operation.Reshape) {
            IrNode source = irNodes.get(irNode.operand(0));
            return source.rows() == irNode.rows() && source.cols() == irNode.cols();
        }
        return irNode.operation() instanceof Operation.Guard
                || (irNode.operation() instanceof Operation.Apply(Op op)
                        && (op == Op.DETACH || op == Op.STRAIGHT_THROUGH));
    }

    private static IrNode toConstant(IrNode irNode, long bits) {
        return withOperation(irNode, new Operation.Constant(bits), List.of());
    }

    private static IrNode withOperation(IrNode irNode, Operation operation, List<Integer> operands) {
        return new IrNode(operation, irNode.type(), irNode.rows(), irNode.cols(), operands);
    }
}
