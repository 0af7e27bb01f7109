package dev.quadrille.compiler.lowering;

import dev.quadrille.compiler.fusion.FusionRules;
import dev.quadrille.compiler.fusion.IndexExpression;
import dev.quadrille.compiler.fusion.IterationSpace;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNestBuilder;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Subscript;
import dev.quadrille.graph.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Builds the expression for one element of a loop nest, by inlining fused nodes and loading materialized ones. */
final class ElementExpressionBuilder {
    /** Limits the search for the range of an index, which would otherwise visit shared nodes repeatedly. */
    private static final int MAX_BOUND_DEPTH = 6;

    private record ElementKey(int nodeIndex, IndexExpression elementIndex) {}

    private record RowAndColumn(Term row, Term column) {}

    private final List<IrNode> irNodes;
    private final FusionRules fusion;
    private final IterationSpace iterationSpace;
    private final LoopNestBuilder builder;
    private final Map<ElementKey, Term> termCache = new HashMap<>();

    ElementExpressionBuilder(
            List<IrNode> irNodes, FusionRules fusion, IterationSpace iterationSpace, LoopNestBuilder builder) {
        this.irNodes = irNodes;
        this.fusion = fusion;
        this.iterationSpace = iterationSpace;
        this.builder = builder;
    }

    /**
     * Returns element {@code elementIndex} of node {@code nodeIndex}: a load if it is materialized, otherwise inlined
     * code.
     */
    Term emitValue(int nodeIndex, IndexExpression elementIndex) {
        ElementKey key = new ElementKey(nodeIndex, elementIndex);
        Term term = termCache.get(key);
        if (term == null) {
            boolean loaded =
                    fusion.isMaterialized(nodeIndex) && !irNodes.get(nodeIndex).isScalar();
            term = loaded ? emitLoad(nodeIndex, elementIndex) : emitInlined(nodeIndex, elementIndex);
            termCache.put(key, term);
        }
        return term;
    }

    /** Returns the code that computes element {@code elementIndex} of node {@code nodeIndex} from its operands. */
    Term emitInlined(int nodeIndex, IndexExpression elementIndex) {
        IrNode irNode = irNodes.get(nodeIndex);
        return switch (irNode.operation()) {
            case Operation.Scalar _ -> builder.addInput(new LoopInput.Scalar(irNode.type(), nodeIndex));
            case Operation.Constant constant ->
                builder.addInput(new LoopInput.Constant(irNode.type(), constant.bits()));
            case Operation.Iota _ -> emitFlatIndex(elementIndex, irNode.cols());
            // A constant exponent becomes a literal, so that a back end can replace the power by multiplications.
            case Operation.Apply(Op op)
            when op == Op.POW && irNodes.get(irNode.operand(1)).operation() instanceof Operation.Constant(long bits) ->
                op.lower(List.of(emitOperand(nodeIndex, elementIndex, 0), new Term.Literal(irNode.type(), bits)));
            case Operation.Apply apply -> apply.op().lower(emitOperands(nodeIndex, elementIndex));
            case Operation.Cast _ -> emitOperand(nodeIndex, elementIndex, 0).cast(irNode.type());
            case Operation.Select _ -> emitSelect(emitOperands(nodeIndex, elementIndex), irNode.type());
            case Operation.View _, Operation.Reshape _, Operation.Gather _ -> emitOperand(nodeIndex, elementIndex, 0);
            default -> throw new IllegalStateException(irNode + " cannot be fused");
        };
    }

    private static Term emitSelect(List<Term> operands, DType type) {
        Term mask = operands.get(0);
        if (type == DType.BOOL) {
            return mask.and(operands.get(1)).or(mask.not().and(operands.get(2)));
        }
        DType arithmeticType = type.arithmetic();
        return mask.select(operands.get(1).cast(arithmeticType), operands.get(2).cast(arithmeticType))
                .cast(type);
    }

    private List<Term> emitOperands(int nodeIndex, IndexExpression elementIndex) {
        List<Term> terms = new ArrayList<>();
        for (int index = 0; index < irNodes.get(nodeIndex).operands().size(); index++) {
            terms.add(emitOperand(nodeIndex, elementIndex, index));
        }
        return terms;
    }

    private Term emitOperand(int nodeIndex, IndexExpression elementIndex, int index) {
        return emitValue(
                irNodes.get(nodeIndex).operand(index),
                iterationSpace.getOperandIndex(irNodes, nodeIndex, elementIndex, index));
    }

    private Term emitLoad(int nodeIndex, IndexExpression elementIndex) {
        IrNode irNode = irNodes.get(nodeIndex);
        int buffer = fusion.getBuffer(nodeIndex);
        IndexMap indexMap = iterationSpace.toIndexMap(elementIndex, irNode.cols());
        if (indexMap != null) {
            return builder.addInput(new LoopInput.Load(irNode.type(), buffer, indexMap));
        }
        int table = builder.addInput(new LoopInput.Table(irNode.type(), buffer)).index();
        return new Term.Lookup(irNode.type(), table, emitFlatIndex(elementIndex, irNode.cols()));
    }

    private Term emitFlatIndex(IndexExpression elementIndex, long cols) {
        IndexMap indexMap = iterationSpace.toIndexMap(elementIndex, cols);
        if (indexMap != null) {
            return builder.addInput(new LoopInput.Index(indexMap));
        }
        if (elementIndex instanceof IndexExpression.Reshaped reshaped) {
            return emitFlatIndex(reshaped.elementIndex(), reshaped.reshapeCols());
        }
        RowAndColumn coordinates = emitRowAndColumn(elementIndex, cols);
        return coordinates.row.mul(builder.addIndexConstant(cols)).add(coordinates.column);
    }

    private RowAndColumn emitRowAndColumn(IndexExpression elementIndex, long cols) {
        return switch (elementIndex) {
            case IndexExpression.Mapped mapped ->
                new RowAndColumn(emitAxisIndex(mapped.row()), emitAxisIndex(mapped.column()));
            case IndexExpression.Viewed viewed -> {
                RowAndColumn outer = emitRowAndColumn(viewed.elementIndex(), viewed.viewCols());
                yield new RowAndColumn(emitSubscript(viewed.row(), outer), emitSubscript(viewed.column(), outer));
            }
            case IndexExpression.Gathered(IndexExpression outer, int gather) -> {
                IrNode source = irNodes.get(irNodes.get(gather).operand(0));
                yield new RowAndColumn(
                        emitGatherIndex(gather, outer, 1, source.rows()),
                        emitGatherIndex(gather, outer, 2, source.cols()));
            }
            case IndexExpression.Flat _, IndexExpression.Reshaped _ -> {
                Term flat = emitFlatIndex(elementIndex, cols);
                if (cols == 1) {
                    yield new RowAndColumn(flat, flat.constant(0));
                }
                Term row = flat.apply(Primitive.QUOTIENT, builder.addIndexConstant(cols));
                yield new RowAndColumn(row, flat.sub(row.mul(builder.addIndexConstant(cols))));
            }
        };
    }

    /** Returns the index that operand {@code operand} of {@code gather} supplies, clamped to {@code [0, size)}. */
    private Term emitGatherIndex(int gather, IndexExpression elementIndex, int operand, long size) {
        Term index = emitOperand(gather, elementIndex, operand);
        return findMaxIndex(irNodes.get(gather).operand(operand), MAX_BOUND_DEPTH) < size
                ? index
                : emitClamp(index, size);
    }

    /** An upper bound on the elements of node {@code nodeIndex}; infinite unless they are known not to be negative. */
    private double findMaxIndex(int nodeIndex, int depth) {
        IrNode irNode = irNodes.get(nodeIndex);
        if (depth == 0) {
            return Double.POSITIVE_INFINITY;
        }
        return switch (irNode.operation()) {
            case Operation.Iota _ -> irNode.size() - 1.0;
            case Operation.Apply(Op op)
            when op == Op.ADD ->
                findMaxIndex(irNode.operand(0), depth - 1) + findMaxIndex(irNode.operand(1), depth - 1);
            case Operation.View _, Operation.Reshape _, Operation.InsertSlices _
            when irNode.operands().size() == 1 -> findMaxIndex(irNode.operand(0), depth - 1);
            default -> Double.POSITIVE_INFINITY;
        };
    }

    private Term emitAxisIndex(Subscript subscript) {
        IndexMap indexMap = new IndexExpression.Mapped(Subscript.fixed(0), subscript).toIndexMap(0);
        return builder.addInput(new LoopInput.Index(Objects.requireNonNull(indexMap)));
    }

    private Term emitSubscript(Subscript subscript, RowAndColumn outer) {
        if (subscript.indexMap().hasZeroStride()) {
            return builder.addIndexConstant(subscript.offset());
        }
        Term index = subscript.axis() == Axis.AXIS_0 ? outer.row : outer.column;
        BoundaryMap boundaryMap = subscript.indexMap().boundary();
        if (boundaryMap != null) {
            index = emitBoundaryMap(
                    boundaryMap,
                    index.mul(builder.addIndexConstant(boundaryMap.step()))
                            .add(builder.addIndexConstant(boundaryMap.start())));
        }
        Term scaled = subscript.indexMap().stride() == 1
                ? index
                : index.mul(builder.addIndexConstant(subscript.indexMap().stride()));
        return scaled.add(builder.addIndexConstant(subscript.offset()));
    }

    private Term emitBoundaryMap(BoundaryMap boundaryMap, Term index) {
        if (boundaryMap.edge() != Edge.WRAP && boundaryMap.edge() != Edge.REFLECT) {
            return emitClamp(index, boundaryMap.size());
        }
        Term period =
                builder.addIndexConstant(boundaryMap.edge() == Edge.WRAP ? boundaryMap.size() : 2 * boundaryMap.size());
        Term remainder = index.sub(index.apply(Primitive.QUOTIENT, period).mul(period));
        Term phase = remainder.lt(0).select(remainder.add(period), remainder);
        return boundaryMap.edge() == Edge.WRAP ? phase : phase.min(period.sub(1).sub(phase));
    }

    private Term emitClamp(Term index, long size) {
        return index.max(index.constant(0)).min(builder.addIndexConstant(size - 1));
    }
}
