package dev.quadrille.compiler.trace;

import static dev.quadrille.compiler.trace.GraphCode.NO_OPERAND;
import static dev.quadrille.compiler.trace.GraphCode.encodeHeader;
import static dev.quadrille.compiler.trace.GraphCode.encodeSizes;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.LoopTrace;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.NodeIndex;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Storage;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Subscript;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Builds a {@link GraphTrace}. It runs for every evaluation, so it visits each node once and can reuse its arrays.
 *
 * <p>A graph is resizable if every number in its plan is an extent or a stride from its {@link SizeTable}, and every
 * rewrite that the planner makes depends only on which of those are equal. That holds for element-wise operations,
 * reductions, products, transposes, broadcasts and slices of materialized nodes, but not for a parameter.
 */
public final class Tracer {
    /** What a trace passes to its plan as arguments, apart from whole buffers and scalars. */
    public enum Mode {
        WHOLE_INPUTS,

        /** The positions of small slices. Larger ones stay views of one input, which a stencil's kernel shares. */
        GPU,

        /** Slices and constants, so that the plan may be resizable. Small, expensive results become extra outputs. */
        HOST
    }

    /** The planner copies a larger slice that is an output, because its kernel uses every thread. */
    private static final long MAX_OUTPUT_SLICE_BYTES = 1 << 20;

    /** The number of most recent inputs, or constants, that are searched for an equal one. */
    private static final int LOOKBACK = 24;

    /** A reduction or matmul becomes an extra output if it is at most this large and reaches both load counts below. */
    private static final long MAX_EXTRA_OUTPUT_BYTES = 1 << 20;

    private static final long MIN_LOADS_PER_ELEMENT = 32;
    private static final long MIN_TOTAL_LOADS = 1 << 17;
    private static final long PRODUCT_TERMS_PER_LOAD = 4;

    /** Deeper nodes are visited from the top again, so that a long chain cannot overflow the call stack. */
    private static final int MAX_DEPTH = 200;

    private static final int TOO_DEEP = -2;
    private static final int INITIAL_CAPACITY = 32;

    /** Larger strides all have the same access pattern, as have those below -1. */
    private static final int MIN_GENERAL_STRIDE = 5;

    private final GraphCode code = new GraphCode(INITIAL_CAPACITY);
    private final SizeTable sizes = new SizeTable();
    private final NodeIndex nodes = new NodeIndex(INITIAL_CAPACITY);
    private final TraceInputs inputs = new TraceInputs(INITIAL_CAPACITY);
    private final ArrayList<Integer> constants = new ArrayList<>();
    private final ArrayList<Integer> guardFlags = new ArrayList<>();
    private final ArrayList<Integer> expensiveResults = new ArrayList<>();
    private final ArrayList<Node> deferred = new ArrayList<>();

    /** Has the highest bit of the largest node's size. */
    private long sizeBits;

    private Mode mode = Mode.WHOLE_INPUTS;
    private boolean isHost;
    private boolean hasTranspose;
    private boolean isResizable;

    /** Whether the current node is below a large slice of an unevaluated node. */
    private boolean isInStencil;

    /** Whether the graph has the second operand of a {@link Op#STRAIGHT_THROUGH}, which must never be computed. */
    private boolean hasUnevaluatedOperand;

    /**
     * Traces {@code targets}, which are unevaluated and not empty. The outputs are the targets, then the guards' flags.
     * The result is valid until {@link #clear}, which must precede the next call.
     *
     * @param allowsColumnMajor whether an output may be stored in column-major order
     */
    public GraphTrace trace(List<Node> targets, boolean allowsColumnMajor, Mode traceMode) {
        mode = traceMode;
        isHost = traceMode == Mode.HOST;
        isResizable = isHost;
        int[] outputs = new int[targets.size()];
        boolean isAscending = true;
        for (int index = 0; index < outputs.length; index++) {
            outputs[index] = visitTarget(targets.get(index));
            isAscending &= index == 0 || outputs[index] > outputs[index - 1];
        }
        if (!isAscending || !guardFlags.isEmpty() || !expensiveResults.isEmpty()) {
            outputs = listDistinctOutputs(outputs);
        }
        PlanKey key = new PlanKey(
                code,
                sizes,
                outputs,
                allowsColumnMajor && hasTranspose,
                isResizable && sizes.isDistinct(),
                PlanKey.getMagnitude(sizeBits));
        return new GraphTrace(key, nodes, inputs, isHost, hasUnevaluatedOperand);
    }

    /** Invalidates the latest trace, and drops its references to nodes. */
    public void clear() {
        code.clear();
        sizes.clear();
        nodes.clear();
        inputs.clear();
        constants.clear();
        guardFlags.clear();
        expensiveResults.clear();
        deferred.clear();
        sizeBits = 0;
        hasTranspose = false;
        isInStencil = false;
        hasUnevaluatedOperand = false;
    }

    private int[] listDistinctOutputs(int[] targets) {
        Set<Integer> distinct = new LinkedHashSet<>();
        for (int target : targets) {
            distinct.add(target);
        }
        distinct.addAll(guardFlags);
        if (!hasUnevaluatedOperand) {
            distinct.addAll(expensiveResults);
        }
        int[] outputs = new int[distinct.size()];
        int count = 0;
        for (int output : distinct) {
            outputs[count++] = output;
        }
        return outputs;
    }

    private int visitTarget(Node target) {
        if (target.isSymbolic()) {
            throw LoopTrace.createReadError();
        }
        int nodeIndex = visit(target, 0);
        while (nodeIndex == TOO_DEEP) {
            int deepest = deferred.size() - 1;
            if (deepest < 0) {
                nodeIndex = visit(target, 0);
            } else if (visit(deferred.get(deepest), 1) != TOO_DEEP) {
                deferred.remove(deepest);
            }
        }
        return nodeIndex;
    }

    /** Returns the index of an IR node with the value of {@code node}, or {@link #TOO_DEEP}. */
    private int visit(Node node, int depth) {
        int known = nodes.indexOf(node);
        if (known >= 0) {
            return known;
        }
        Storage storage = node.storage();
        Operation operation = node.operation();
        if (storage != null || operation instanceof Operation.Transfer) {
            return appendInput(node, storage != null && storage.isColumnMajor());
        }
        if (operation instanceof Operation.Scalar scalar) {
            return appendScalar(node, scalar.bits());
        }
        if (isHost && operation instanceof Operation.Constant constant) {
            return depth == 0 ? appendScalar(node, constant.bits()) : findOrAppendConstant(node, constant.bits());
        }
        if (isHost && operation instanceof Operation.View view && !isWholeView(node, view)) {
            if (node.size() == 0 && !node.mayFail()) {
                // The position of an empty slice must not be part of the key.
                return appendScalar(node, 0);
            }
            StridedView slice = StridedView.of(node);
            if (slice.source().isUnevaluated() && !isInStencil && node.bytes() >= IrNode.MIN_NESTED_STENCIL_BYTES) {
                return visitStencilOperand(node, depth);
            }
            if (!slice.source().isUnevaluated()
                    && !(isInStencil && 2 * node.size() > slice.source().size())
                    && node.size() > 0
                    && (depth > 0 || node.bytes() <= MAX_OUTPUT_SLICE_BYTES)) {
                return findOrAppendSlice(node, slice, depth > 0);
            }
        }
        if (mode == Mode.GPU && operation instanceof Operation.View && node.size() > 0) {
            StridedView slice = StridedView.of(node);
            if (!slice.source().isUnevaluated()
                    && 2 * node.size() < slice.source().size()
                    && Math.min(slice.rowStride(), slice.columnStride()) >= 0) {
                return findOrAppendSlice(node, slice, depth > 0);
            }
        }
        int count = node.getOperandCount();
        if (depth >= MAX_DEPTH && count > 0) {
            deferred.add(node);
            return TOO_DEEP;
        }
        int first = count < 1 ? NO_OPERAND : visit(node.getOperand(0), depth + 1);
        if (first == TOO_DEEP) {
            return TOO_DEEP;
        }
        if (count > 2) {
            return visitLaterOperands(node, first, depth);
        }
        int second = count < 2
                ? NO_OPERAND
                : isHost && hasConstantExponent(node)
                        ? appendParameter(node.getOperand(1))
                        : visit(node.getOperand(1), depth + 1);
        return second == TOO_DEEP ? TOO_DEEP : append(node, encodeOperation(node, first, second), first, second);
    }

    /** Large slices below {@code view} stay views of one input, so that the planner sees which loads are equal. */
    private int visitStencilOperand(Node view, int depth) {
        isInStencil = true;
        int nodeIndex = visit(view, depth);
        isInStencil = false;
        return nodeIndex;
    }

    // Every deep operand is deferred at once, so that a concatenation of many takes linear time.
    private int visitLaterOperands(Node node, int first, int depth) {
        int[] operands = new int[node.getOperandCount()];
        boolean isTooDeep = false;
        for (int index = 1; index < operands.length; index++) {
            operands[index] = visit(node.getOperand(index), depth + 1);
            isTooDeep |= operands[index] == TOO_DEEP;
        }
        if (isTooDeep) {
            return TOO_DEEP;
        }
        int nodeIndex = append(node, encodeOperation(node, first, operands[1]), first, operands[1]);
        for (int index = 2; index < operands.length; index++) {
            code.addLaterOperand(operands[index]);
        }
        return nodeIndex;
    }

    /** A constant exponent is compiled into the kernel. */
    private static boolean hasConstantExponent(Node node) {
        return node.operation() instanceof Operation.Apply apply
                && apply.op() == Op.POW
                && node.getOperand(1).operation() instanceof Operation.Constant
                && node.getOperand(1).isUnevaluated();
    }

    /** Returns the header of {@code node}, whose first operands are the IR nodes {@code first} and {@code second}. */
    private int encodeOperation(Node node, int first, int second) {
        Operation operation = node.operation();
        int type = node.dtype().ordinal();
        if (operation instanceof Operation.Apply apply) {
            hasUnevaluatedOperand |= apply.op() == Op.STRAIGHT_THROUGH;
            return encodeHeader(GraphCode.APPLY, type, apply.op().ordinal());
        }
        if (operation instanceof Operation.View view) {
            hasTranspose |= view.row().axis() == Axis.AXIS_1;
            return isWholeView(node, view)
                    ? encodeShape(GraphCode.WHOLE_VIEW, node, encodeAxis(view.row()) << 2 | encodeAxis(view.column()))
                    : encodeParameter(node, view, hashOffsets(view));
        }
        if (operation instanceof Operation.Reduce reduce) {
            noteIfExpensive(node, node.getOperand(0).size());
            return encodeHeader(
                    GraphCode.REDUCE,
                    type,
                    reduce.reduction().ordinal() << 2 | reduce.axes().ordinal());
        }
        if (operation instanceof Operation.Matmul) {
            noteIfExpensive(node, node.getOperand(0).cols() / PRODUCT_TERMS_PER_LOAD * node.size());
            // The page count of a batch is a quotient of sizes.
            isResizable &= node.getOperand(0).cols() == node.getOperand(1).rows();
            return encodeHeader(GraphCode.MATMUL, type, 0);
        }
        if (operation instanceof Operation.Cast || operation instanceof Operation.Select) {
            return encodeHeader(operation instanceof Operation.Cast ? GraphCode.CAST : GraphCode.SELECT, type, 0);
        }
        return encodeRareOperation(node, first, second);
    }

    private int encodeRareOperation(Node node, int first, int second) {
        Operation operation = node.operation();
        if (operation instanceof Operation.Reshape) {
            Node source = node.getOperand(0);
            isResizable &= (source.rows() == node.rows() && source.cols() == node.cols())
                    || (isVector(source) && isVector(node));
            return encodeShape(GraphCode.RESHAPE, node, 0);
        }
        if (operation instanceof Operation.InsertSlices insertion) {
            StridedRegion region = insertion.regions().getLast();
            Node slice = node.getOperand(0);
            return second == NO_OPERAND
                            && region.offset() == 0
                            && slice.rows() == node.rows()
                            && slice.cols() == node.cols()
                    ? encodeStrides(GraphCode.STRIDED_STORE, node, region.rowStride(), region.columnStride())
                    : encodeParameter(node, operation, Long.hashCode(region.offset()));
        }
        if (operation instanceof Operation.Guard) {
            guardFlags.add(second);
            return encodeHeader(GraphCode.GUARD, node.dtype().ordinal(), 0);
        }
        if (operation instanceof Operation.SparseMatmul product) {
            // The kernel needs the values in memory anyway, and later products are likely to reuse them.
            Node values = node.getOperand(0);
            if (values.isUnevaluated() && !(values.operation() instanceof Operation.Transfer)) {
                expensiveResults.add(first);
            }
            return encodeParameter(node, new Operation.SparseMatmul(product.layout(), null), 0);
        }
        return operation instanceof Operation.Iota
                ? encodeShape(GraphCode.IOTA, node, 0)
                : encodeParameter(node, operation, operation.hashCode());
    }

    private int encodeParameter(Node node, Operation operation, int hash) {
        isResizable = false;
        code.addParameter(operation, hash);
        return encodeShape(GraphCode.PARAMETER, node, 0);
    }

    private int encodeShape(int kind, Node node, int variant) {
        return encodeHeader(kind, node.dtype().ordinal(), variant)
                | encodeSizes(sizes.intern(node.rows()), sizes.intern(node.cols()));
    }

    /** The variant has each comparison of the strides that the planner or the back end makes. */
    private int encodeStrides(int kind, Node node, long rowStride, long columnStride) {
        int variant = classifyStride(rowStride) << 7
                | classifyStride(columnStride) << 4
                | (Long.signum(Math.abs(rowStride) - Math.abs(columnStride)) + 1) << 2
                | (rowStride >= node.cols() ? 2 : 0)
                | (columnStride >= node.rows() ? 1 : 0);
        return encodeHeader(kind, node.dtype().ordinal(), variant)
                | encodeSizes(sizes.intern(rowStride), sizes.intern(columnStride));
    }

    private static int classifyStride(long stride) {
        return stride >= MIN_GENERAL_STRIDE ? MIN_GENERAL_STRIDE + 2 : stride < -1 ? 0 : (int) stride + 2;
    }

    private static int encodeAxis(Subscript subscript) {
        return subscript.indexMap().hasZeroStride() ? 2 : subscript.axis().ordinal();
    }

    private static int hashOffsets(Operation.View view) {
        return (int) (8191 * view.row().offset() + view.column().offset());
    }

    /** Whether {@code view} is a transpose or a broadcast of the whole operand of {@code node}. */
    private static boolean isWholeView(Node node, Operation.View view) {
        Node source = node.getOperand(0);
        return coversAxis(view.row(), node, source.rows())
                && coversAxis(view.column(), node, source.cols())
                // A diagonal has a stride that is no extent.
                && (view.row().axis() != view.column().axis() || isVector(source));
    }

    private static boolean coversAxis(Subscript subscript, Node node, long sourceSize) {
        long count = subscript.axis() == Axis.AXIS_0 ? node.rows() : node.cols();
        return subscript.offset() == 0
                && (subscript.indexMap().hasStride(1)
                        ? count == sourceSize
                        : sourceSize == 1 && subscript.indexMap().hasStride(0));
    }

    private static boolean isVector(Node node) {
        return node.rows() == 1 || node.cols() == 1;
    }

    /** Makes {@code node} an output if it is a small, expensive result that a later evaluation might recompute. */
    private void noteIfExpensive(Node node, long loadCount) {
        if (loadCount >= MIN_TOTAL_LOADS
                && isHost
                && node.size() > 0
                && node.bytes() <= MAX_EXTRA_OUTPUT_BYTES
                && loadCount >= MIN_LOADS_PER_ELEMENT * node.size()) {
            expensiveResults.add(nodes.size());
        }
    }

    private int append(Node node, int header, int first, int second) {
        code.addNode(header, first, second);
        sizeBits |= node.size();
        return nodes.add(node);
    }

    private int appendInput(Node node, boolean isColumnMajor) {
        int kind = isColumnMajor ? GraphCode.COLUMN_MAJOR_DATA : GraphCode.DATA;
        int data = append(node, encodeShape(kind, node, 0), NO_OPERAND, NO_OPERAND);
        inputs.add(data, node, 0);
        hasTranspose |= isColumnMajor;
        return isColumnMajor ? append(node, GraphCode.TRANSPOSED_DATA, data, NO_OPERAND) : data;
    }

    private int appendScalar(Node node, long bits) {
        int nodeIndex = append(node, encodeShape(GraphCode.SCALAR, node, 0), NO_OPERAND, NO_OPERAND);
        inputs.setArgument(nodeIndex, bits);
        return nodeIndex;
    }

    private int appendParameter(Node leaf) {
        code.addParameter(leaf.operation(), leaf.operation().hashCode());
        return append(leaf, encodeShape(GraphCode.PARAMETER, leaf, 0), NO_OPERAND, NO_OPERAND);
    }

    // A constant often depends on a size, so it is an argument. Equal ones are merged to keep common subexpressions.
    private int findOrAppendConstant(Node node, long bits) {
        for (int index = Math.max(0, constants.size() - LOOKBACK); index < constants.size(); index++) {
            int earlier = constants.get(index);
            if (inputs.getArgument(earlier) == bits && hasSameType(nodes.get(earlier), node)) {
                return earlier;
            }
        }
        constants.add(nodes.size());
        return appendScalar(node, bits);
    }

    /**
     * Appends the source of {@code node}, offset to its first element, and a view with its strides.
     *
     * @param mayMerge whether to return a recent, equal slice instead
     */
    private int findOrAppendSlice(Node node, StridedView view, boolean mayMerge) {
        int dataHeader = encodeStrides(GraphCode.SLICE_DATA, node, view.rowStride(), view.columnStride());
        int misalignment = isHost ? 0 : StridedView.getMisalignment(view.offset(), node.dtype());
        int viewHeader = encodeShape(GraphCode.SLICE, node, misalignment);
        long byteOffset = (view.offset() - misalignment) * node.dtype().bytes();
        int searchEnd = mayMerge && sizes.isDistinct() ? inputs.getCount() : 0;
        for (int index = Math.max(0, searchEnd - LOOKBACK); index < searchEnd; index++) {
            int earlier = inputs.getNodeIndex(index);
            if (inputs.getArgument(earlier) == byteOffset
                    && inputs.getSource(index).equals(view.source())
                    && code.getHeader(earlier) == dataHeader
                    && code.getHeader(earlier + 1) == viewHeader) {
                return earlier + 1;
            }
        }
        int data = append(node, dataHeader, NO_OPERAND, NO_OPERAND);
        inputs.add(data, view.source(), byteOffset);
        hasTranspose |= view.rowStride() != 0 && Math.abs(view.rowStride()) < Math.abs(view.columnStride());
        return append(node, viewHeader, data, NO_OPERAND);
    }

    /** Whether the nodes have equal element types and shapes. */
    private static boolean hasSameType(Node first, Node second) {
        return first.dtype() == second.dtype() && first.rows() == second.rows() && first.cols() == second.cols();
    }
}
