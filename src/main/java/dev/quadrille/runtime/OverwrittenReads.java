package dev.quadrille.runtime;

import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.compiler.trace.StridedView;
import dev.quadrille.device.Buffer;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Views;
import java.util.List;

/**
 * Materializes small views and gathers of a matrix version that was since overwritten in place, in time proportional to
 * the elements that they read. Any other read restores the whole version, in {@link BufferStorage#of}.
 */
final class OverwrittenReads {
    /** A read of more than 1 / this of the matrix restores all of it, which other reads then share. */
    private static final int MIN_SIZE_RATIO = 4;

    /** Each undo entry adds a lookup to a gather's kernel. */
    private static final int MAX_GATHER_ENTRIES = 8;

    private record Index(long row, long column) {}

    private final GraphEvaluator evaluator;
    private final GraphRetention retention;

    OverwrittenReads(GraphEvaluator evaluator, GraphRetention retention) {
        this.evaluator = evaluator;
        this.retention = retention;
    }

    /**
     * Whether input {@code inputIndex} of {@code trace} is a slice of an overwritten version whose elements are still
     * in the buffer, so that a kernel can read them there.
     */
    static boolean readsUnchangedElements(GraphTrace trace, int inputIndex) {
        int nodeIndex = trace.getInputs().getNodeIndex(inputIndex);
        UndoLog.Version version =
                BufferStorage.findOverwrittenVersion(trace.getInputs().getSource(inputIndex));
        return version != null
                && trace.isSliceData(nodeIndex)
                && version.isKnownUnchanged(findBounds(trace.getNode(nodeIndex)));
    }

    /** The storage that a kernel reads for input {@code inputIndex} of {@code trace}. */
    static BufferStorage getInputStorage(GraphTrace trace, int inputIndex) {
        Node source = trace.getInputs().getSource(inputIndex);
        UndoLog.Version version = BufferStorage.findOverwrittenVersion(source);
        return version != null && readsUnchangedElements(trace, inputIndex)
                ? version.log().current()
                : BufferStorage.of(source);
    }

    /** Returns whether any node of {@code trace} was materialized, which makes the trace out of date. */
    boolean materializeIn(GraphTrace trace) {
        boolean changed = false;
        for (int index = 0; index < trace.getOutputCount(); index++) {
            changed |= materializeView(trace.getNode(trace.getOutput(index)));
        }
        for (int nodeIndex = 0; nodeIndex < trace.size(); nodeIndex++) {
            Node node = trace.getNode(nodeIndex);
            if (node.isUnevaluated() && !isAffineView(node)) {
                for (int index = 0; index < node.getOperandCount(); index++) {
                    changed |= materializeView(node.getOperand(index));
                }
                changed |= node.operation() instanceof Operation.Gather && materializeGather(node);
            }
        }
        return changed;
    }

    private static boolean isAffineView(Node node) {
        return node.isUnevaluated() && node.operation() instanceof Operation.View view && StridedView.isAffine(view);
    }

    private boolean materializeView(Node view) {
        Node source = view;
        while (isAffineView(source)) {
            source = source.getOperand(0);
        }
        UndoLog.Version version = BufferStorage.findOverwrittenVersion(source);
        if (version == null || source.equals(view) || view.size() == 0) {
            return false;
        }
        MatrixRegion bounds = findBounds(view);
        if (MIN_SIZE_RATIO * bounds.size() > source.size()) {
            return false;
        }
        if (view.size() > bounds.size()) {
            // A broadcast stays fused.
            return materializeView(view.getOperand(0));
        }
        BufferStorage restored = version.restore(source, bounds);
        long origin = toOffset(mapToSource(view, 0, 0), bounds);
        StridedRegion from = new StridedRegion(
                origin,
                toOffset(mapToSource(view, 1, 0), bounds) - origin,
                toOffset(mapToSource(view, 0, 1), bounds) - origin);
        DeviceContext context = restored.context();
        Buffer buffer = context.copyOut(view.dtype(), view.rows(), view.cols(), from, restored.buffer());
        restored.buffer().release();
        BufferStorage.attach(view, context, buffer, null);
        retention.recordEvaluation(List.of(view), 1, List.of(source));
        return true;
    }

    // Each source coordinate is monotonic along one axis of the view, so two opposite corners bound it.
    private static MatrixRegion findBounds(Node view) {
        Index first = mapToSource(view, 0, 0);
        Index last = mapToSource(view, view.rows() - 1, view.cols() - 1);
        return new MatrixRegion(
                MatrixRegion.Indices.between(first.row, last.row),
                MatrixRegion.Indices.between(first.column, last.column));
    }

    private static Index mapToSource(Node view, long row, long column) {
        Index index = new Index(row, column);
        for (Node node = view; isAffineView(node); node = node.getOperand(0)) {
            Operation.View map = (Operation.View) node.operation();
            index = new Index(
                    map.row().mapIndex(index.row, index.column), map.column().mapIndex(index.row, index.column));
        }
        return index;
    }

    private static long toOffset(Index index, MatrixRegion bounds) {
        return (index.row - bounds.rows().start()) * bounds.columns().count()
                + index.column
                - bounds.columns().start();
    }

    /** Gathers from the current version, and from each undo entry where the index is inside its region. */
    private boolean materializeGather(Node gather) {
        List<Node> operands = gather.operands();
        Node source = operands.getFirst();
        UndoLog.Version version = BufferStorage.findOverwrittenVersion(source);
        if (version == null || gather.size() == 0 || MIN_SIZE_RATIO * gather.size() > source.size()) {
            return false;
        }
        List<UndoLog.Entry> entries = version.findEntries(MatrixRegion.ofWhole(source), MAX_GATHER_ENTRIES + 1);
        if (entries.size() > MAX_GATHER_ENTRIES) {
            return false;
        }
        BufferStorage current = version.log().current();
        Node rows = clampIndices(operands.get(1), source.rows());
        Node columns = clampIndices(operands.get(2), source.cols());
        Node result = Views.gather("take", wrapStorage(current, source, MatrixRegion.ofWhole(source)), rows, columns);
        for (UndoLog.Entry entry : entries) {
            Node saved = entry.saved == null
                    ? Leaves.scalar(source.device(), source.dtype(), 1, 1, entry.bits)
                    : wrapStorage(
                            BufferStorage.createExclusive(
                                    current.context(), entry.copySaved(current.context(), source.dtype())),
                            source,
                            entry.region);
            Node savedRows = findPositions(rows, entry.region.rows());
            Node savedColumns = findPositions(columns, entry.region.columns());
            Node inside = Elementwise.apply(
                    Op.AND,
                    isPositionOf(savedRows, rows, entry.region.rows()),
                    isPositionOf(savedColumns, columns, entry.region.columns()));
            result = Elementwise.select(inside, Views.gather("take", saved, savedRows, savedColumns), result);
        }
        BufferStorage computed = evaluator.materializeRowMajor(result);
        BufferStorage.attach(gather, computed.context(), computed.buffer(), computed.failure());
        retention.recordEvaluation(List.of(gather), 1, operands);
        return true;
    }

    private static Node wrapStorage(BufferStorage storage, Node matrix, MatrixRegion shape) {
        long rows = shape.rows().count();
        Node node = new Node(
                matrix.device(), matrix.dtype(), rows, shape.columns().count(), new Operation.Data(), List.of());
        node.setStorage(storage);
        return node;
    }

    /**
     * For each of {@code indices}, its position in {@code range}; the result is arbitrary for an index outside
     * {@code range}.
     */
    private static Node findPositions(Node indices, MatrixRegion.Indices range) {
        Node positions = applyScalar(Op.FLOOR_DIV, applyScalar(Op.SUB, indices, range.start()), range.step());
        return clampIndices(positions, range.count());
    }

    private static Node isPositionOf(Node positions, Node indices, MatrixRegion.Indices range) {
        return Elementwise.apply(
                Op.EQ, applyScalar(Op.ADD, applyScalar(Op.MUL, positions, range.step()), range.start()), indices);
    }

    private static Node clampIndices(Node indices, long size) {
        return applyScalar(Op.MINIMUM, applyScalar(Op.MAXIMUM, indices, 0), size - 1);
    }

    private static Node applyScalar(Op op, Node indices, long value) {
        return Elementwise.apply(op, indices, Elementwise.createScalarOperand(op, indices, value));
    }
}
