package dev.quadrille.runtime;

import dev.quadrille.compiler.ir.CopyKernel;
import dev.quadrille.compiler.trace.StridedView;
import dev.quadrille.device.Buffer;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.StridedRegion;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Writes part of a matrix in time proportional to that part. The node that results takes over the target's buffer, and
 * the target keeps its value through an {@link UndoLog}.
 *
 * <p>A write is atomic: it evaluates the value, allocates and saves the undo entry first, and then changes the buffer in
 * one {@link StridedCopier} call.
 */
public final class InPlaceWriter {
    /** What may reference the target of a write, apart from the matrix that is written. */
    public enum Sharing {
        /** Nothing: it is the unused result of an in-place write, so its value need not be preserved. */
        EXCLUSIVE,
        /** Other matrices may share the node, but no expression has used this matrix since it was assigned. */
        UNUSED,
        /** Expressions have used it, possibly the value that is being written. */
        USED
    }

    /** Has no gradient rule, because later writes of single elements change the same node. */
    static final Operation SET = new Operation.LibraryCall("set");

    private final DeviceContexts contexts;
    private final GraphEvaluator evaluator;

    public InPlaceWriter(DeviceContexts contexts, GraphEvaluator evaluator) {
        this.contexts = contexts;
        this.evaluator = evaluator;
    }

    /** Returns {@code target} with the element at the row-major {@code index} set to {@code bits}. */
    public Node writeElement(Node target, Sharing sharing, long index, long bits) {
        boolean exclusive = sharing == Sharing.EXCLUSIVE;
        Objects.checkIndex(index, target.size());
        boolean reusesNode = exclusive && target.operation() == SET;
        if (reusesNode && target.storage() instanceof BufferStorage current && current.isWritableWithoutLock()) {
            current.writeElement(target.dtype(), target.size(), index, bits);
            return target;
        }
        Node result = reusesNode
                ? target
                : new Node(target.device(), target.dtype(), target.rows(), target.cols(), SET, List.of(target));
        return evaluator.runAllocating(target.device(), 0, new Supplier<Node>() {
            @Override
            public Node get() {
                BufferStorage storage =
                        acquireStorage(target, exclusive, MatrixRegion.ofElement(index, target.cols()), true);
                storage.writeElement(target.dtype(), target.size(), index, bits);
                return commit(result, storage);
            }
        });
    }

    /**
     * Materializes {@code insertion}, an {@link Operation.InsertSlices} of a whole target and one piece, in the target's
     * buffer.
     *
     * @param value the piece before it was broadcast
     */
    public Node writeBlock(Node insertion, Sharing sharing, Node value) {
        return evaluator.runAllocating(insertion.device(), value.bytes(), new Supplier<Node>() {
            @Override
            public Node get() {
                return copyBlock(insertion, sharing, value);
            }
        });
    }

    private Node copyBlock(Node insertion, Sharing sharing, Node value) {
        Node target = insertion.getOperand(0);
        Node piece = insertion.getOperand(1);
        StridedRegion targetRegion = getRegion(insertion);
        if (sharing == Sharing.USED) {
            // Otherwise the target would be computed once for its users and once for the write.
            evaluator.getStorage(target);
        }
        StridedView view = evaluator.evaluateViewSource(value);
        BufferStorage sourceStorage = BufferStorage.of(view.source()).checkValid();
        DeviceContext context = sourceStorage.context();
        Buffer source = sourceStorage.buffer();
        StridedRegion from = view.toRegion();
        boolean readsTarget = target.storage() instanceof BufferStorage old && old.getBufferIdentity() == source;
        if (readsTarget) {
            source = context.copyOut(value.dtype(), value.rows(), value.cols(), from, source);
            from = new StridedRegion(0, value.rows() == 1 ? 0 : value.cols(), value.cols() == 1 ? 0 : 1);
        }
        MatrixRegion region = MatrixRegion.of(targetRegion, piece.rows(), piece.cols(), target.cols());
        BufferStorage storage = acquireStorage(target, sharing == Sharing.EXCLUSIVE, region, false);
        CopyKernel copy = new CopyKernel(target.dtype(), piece.rows(), piece.cols(), from, targetRegion);
        context.copier().run(copy, source, storage.getBufferForWrite());
        if (readsTarget) {
            source.release();
        }
        return commit(insertion, storage);
    }

    /**
     * Materializes {@code insertion}, as for {@link #writeBlock}, in a new buffer on the host. Its plan does not depend
     * on the position of the piece, which must have consecutive rows and columns.
     */
    public Node replaceBlock(Node insertion) {
        return evaluator.runAllocating(insertion.device(), insertion.bytes(), () -> {
            Node target = insertion.getOperand(0);
            Node piece = insertion.getOperand(1);
            StridedRegion region = getRegion(insertion);
            DeviceContext context = contexts.getContext(target.device());
            Buffer source = evaluator.getRowMajorStorage(target).buffer();
            Buffer buffer = context.allocate(target.bytes());
            for (CopyKernel border : CopyKernel.listBorderCopies(
                    target.dtype(), target.size(), target.cols(), piece.rows(), piece.cols(), region.offset())) {
                context.copier().run(border, source, buffer);
            }
            evaluator.evaluateInto(piece, buffer, region);
            return commit(insertion, BufferStorage.createExclusive(context, buffer));
        });
    }

    private static StridedRegion getRegion(Node insertion) {
        return ((Operation.InsertSlices) insertion.operation()).regions().get(1);
    }

    private static Node[] listOperands(Node write) {
        return new Node[] {write.getOperand(0), write.getOperand(write.getOperandCount() - 1)};
    }

    private Node commit(Node result, BufferStorage storage) {
        if (result.storage() != storage) {
            boolean isNew = result.isUnevaluated();
            storage.attachTo(result);
            if (isNew) {
                contexts.retention().recordEvaluation(new Node[] {result}, 1, listOperands(result));
            }
        }
        return result;
    }

    /**
     * Returns storage with the elements of {@code target}, in which {@code region} may be overwritten.
     *
     * @param isElementWrite whether the host writes one element, which it can also read without a kernel
     */
    private BufferStorage acquireStorage(Node target, boolean exclusive, MatrixRegion region, boolean isElementWrite) {
        if (target.isUnevaluated()) {
            return copyWhole(target);
        }
        BufferStorage current = BufferStorage.of(target).checkValid();
        if (!current.isOverwritable()) {
            return copyWhole(target);
        }
        UndoLog log = current.undoLog();
        if (exclusive && log == null) {
            return current;
        }
        // A copy ends the log, so that an old version retains a bounded amount of memory. Its cost is amortized.
        if (UndoLog.exceedsCopyCost(log, region.size() * target.dtype().bytes(), target.bytes())) {
            if (log == null || current.context().pool().canAllocate(2 * target.bytes())) {
                return copyWhole(target);
            }
            log.resetCost();
        }
        UndoLog extended = log != null ? log : new UndoLog(current);
        UndoLog.Entry entry = region.size() == 1 && (isElementWrite || current.onHost() != null)
                ? new UndoLog.Entry(
                        region,
                        current.readElement(
                                target, region.toStridedRegion(target.cols()).offset()))
                : extended.save(target, region);
        return current.logOverwrite(extended, entry, !exclusive);
    }

    private BufferStorage copyWhole(Node target) {
        return BufferStorage.createExclusive(contexts.getContext(target.device()), evaluator.copyToNewBuffer(target));
    }
}
