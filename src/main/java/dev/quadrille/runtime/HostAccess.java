package dev.quadrille.runtime;

import dev.quadrille.device.Buffer;
import dev.quadrille.device.PageSolver;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.MemoryScope;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.ReadMonitor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Transfers elements between Java code and nodes. Every read evaluates the node first, and throws if one of its guards
 * failed.
 */
public final class HostAccess {
    private final DeviceContexts contexts;
    private final GraphEvaluator evaluator;

    public HostAccess(DeviceContexts contexts, GraphEvaluator evaluator) {
        this.contexts = contexts;
        this.evaluator = evaluator;
    }

    /** Allocates uninitialized host memory, which counts against the budget. */
    public HostBuffer allocate(DType dtype, long rows, long cols) {
        long bytes = (long) Math.min((double) rows * cols * dtype.bytes(), Long.MAX_VALUE / 2.0);
        return contexts.callLocked(() -> evaluator.runAllocating(
                contexts.getHostContext().device(), bytes, () -> new HostBuffer(contexts, dtype, rows, cols)));
    }

    /** The memory budget of the host, in bytes. */
    public long getHostBudget() {
        return contexts.callLocked(() -> contexts.getHostContext().pool().budget());
    }

    /** Returns a row-major host copy of the elements of {@code node}. */
    public HostBuffer copyToHost(Node node) {
        ReadMonitor.recordRead(node);
        return evaluator.runEvaluating(node, () -> {
            BufferStorage storage = evaluator.getRowMajorStorage(node);
            HostBuffer copy = new HostBuffer(contexts, node.dtype(), node.rows(), node.cols());
            storage.copyTo(copy.segment());
            return copy;
        });
    }

    /**
     * Passes the elements of {@code node} to {@code reader}, in a read-only segment that is valid until {@code reader}
     * returns.
     */
    public <T> T read(Node node, Function<MemorySegment, T> reader) {
        ReadMonitor.recordRead(node);
        Optional<Buffer> borrowed = evaluator.runEvaluating(node, () -> {
            BufferStorage storage = evaluator.getRowMajorStorage(node);
            if (!storage.isSafeWithoutLock()) {
                return Optional.empty();
            }
            // While the buffer has a second user, a write copies it, so the reader's segment does not change.
            storage.buffer().addUsers(1);
            return Optional.of(storage.buffer());
        });
        if (borrowed.isEmpty()) {
            try (HostBuffer copy = copyToHost(node)) {
                return reader.apply(copy.segment().asReadOnly());
            }
        }
        Buffer buffer = borrowed.get();
        try {
            MemorySegment onHost = Objects.requireNonNull(buffer.memory().onHost());
            return reader.apply(onHost.asSlice(0, node.bytes()).asReadOnly());
        } finally {
            contexts.runLocked(() -> buffer.addUsers(-1));
        }
    }

    /** Runs the host's {@link PageSolver} on memory that the caller keeps valid. */
    public boolean trySolvePages(PageSolver.Batch batch, PageSolver.StridedPages... arrays) {
        return contexts.callLocked(() -> {
            DeviceContext host = contexts.getHostContext();
            host.counters().countLaunch();
            return host.device().findPageSolver().orElseThrow().trySolve(batch, arrays);
        });
    }

    /** Whether {@link #read} accesses {@code node} without a device-to-host copy. */
    public boolean isOnHost(Node node) {
        return node.device().isHost();
    }

    /** Returns the bits of the element of {@code node} at the row-major {@code index}. */
    public long readElement(Node node, long index) {
        ReadMonitor.recordRead(node);
        Objects.checkIndex(index, node.size());
        if (node.storage() instanceof BufferStorage storage
                && storage.isSafeWithoutLock()
                && storage.getBufferIdentity().hasRegisteredReader()) {
            long bits = storage.checkValid().readElement(node, index);
            // A write marks the storage before it changes the buffer, so the check must follow the read.
            VarHandle.loadLoadFence();
            if (!storage.isOverwritten()) {
                return bits;
            }
        }
        return evaluator.runAllocating(node.device(), 0, new Supplier<Long>() {
            @Override
            public Long get() {
                return readThroughViews(node, index);
            }
        });
    }

    // Materializing a view to read one element would make a loop over m.t().get(i, j) quadratic.
    private long readThroughViews(Node node, long index) {
        Node source = node;
        long sourceIndex = index;
        while (source.isUnevaluated()) {
            if (source.operation() instanceof Operation.Reshape) {
                source = source.getOperand(0);
                continue;
            }
            if (!(source.operation() instanceof Operation.View view)) {
                break;
            }
            long row = sourceIndex / source.cols();
            long col = sourceIndex - row * source.cols();
            source = source.getOperand(0);
            sourceIndex = view.row().mapIndex(row, col) * source.cols()
                    + view.column().mapIndex(row, col);
        }
        boolean readsSource =
                source.storage() instanceof BufferStorage stored && stored.onHost() != null && !stored.isOverwritten();
        BufferStorage storage = evaluator.getStorage(readsSource ? source : node);
        storage.getBufferIdentity().registerReader();
        return readsSource ? storage.readElement(source, sourceIndex) : storage.readElement(node, index);
    }

    /** Returns a materialized copy of {@code node} in an unshared buffer. It has no gradient rule. */
    public Node createWritableCopy(Node node) {
        return copy(node, InPlaceWriter.SET, List.of(node));
    }

    /** As {@link #createWritableCopy}, but the copy records {@code origin} and {@code operands} for differentiation. */
    public Node copy(Node node, Operation origin, List<Node> operands) {
        Node copy = new Node(node.device(), node.dtype(), node.rows(), node.cols(), origin, operands);
        return evaluator.runAllocating(node.device(), node.bytes(), () -> {
            BufferStorage.attach(copy, contexts.getContext(node.device()), evaluator.copyToNewBuffer(node), null);
            contexts.retention().recordEvaluation(List.of(copy), 1, copy.operands());
            return copy;
        });
    }

    /**
     * Wraps {@code elements}, such as a mapped file, in a node on {@code cpu}. The caller must not modify the segment.
     * It does not count against the budget, and the node keeps it reachable.
     */
    public Node wrap(DType dtype, long rows, long cols, MemorySegment elements) {
        return contexts.callLocked(() -> ExternalMemory.wrap(contexts, dtype, rows, cols, elements));
    }

    /**
     * Evaluates {@code node} and keeps its buffer until at least the end of {@code scope}. A guard failure is recorded,
     * not thrown.
     */
    public void retain(Node node, MemoryScope scope) {
        evaluator.runEvaluating(node, () -> {
            evaluator.materialize(List.of(node));
            evaluator.recovery().preventEviction(node);
            BufferStorage.of(node).buffer().extendScope(scope);
            return node;
        });
    }

    /** Releases the buffers that belong to {@code scope}, which has ended. */
    public void release(MemoryScope scope) {
        contexts.runLocked(
                () -> contexts.getAll().forEach(context -> context.pool().releaseScope(scope)));
    }
}
