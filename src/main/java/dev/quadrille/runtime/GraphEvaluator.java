package dev.quadrille.runtime;

import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.compiler.trace.StridedView;
import dev.quadrille.compiler.trace.TraceInputs;
import dev.quadrille.compiler.trace.Tracer;
import dev.quadrille.device.Buffer;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Storage;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Views;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evaluates and materializes nodes. Its choice of additional nodes to materialize never changes a value. */
public final class GraphEvaluator {
    /** Up to this size, copying a materialized matrix is faster than running a plan. */
    private static final long MAX_DIRECT_COPY_BYTES = 256 << 10;

    /** Where the first output of a plan is stored. */
    private record Destination(Buffer buffer, long byteOffset) {}

    private final DeviceContexts contexts;
    private final MemoryRecovery recovery;
    private final OverwrittenReads overwrittenReads;
    private final PendingGraphLimiter limiter;

    /** Null while an evaluation uses it; a nested one then creates another. */
    private @Nullable Tracer idleTracer;

    public GraphEvaluator(DeviceContexts contexts) {
        this.contexts = contexts;
        this.recovery = new MemoryRecovery(contexts, this);
        this.limiter = new PendingGraphLimiter(contexts, this);
        this.overwrittenReads = new OverwrittenReads(this, contexts.retention());
    }

    MemoryRecovery recovery() {
        return recovery;
    }

    /**
     * Runs {@code action} under the lock, with {@link MemoryRecovery}. It must be safe to retry after it has thrown.
     *
     * @param action is an anonymous class where each step of a loop calls this, because until C2 has compiled the
     *     caller, creating a capturing lambda takes a call into the JVM
     * @param bytes an estimate of what {@code action} allocates on {@code device}
     */
    <T> T runAllocating(DeviceHandle device, long bytes, Supplier<T> action) {
        contexts.lock();
        try {
            return recovery.run(contexts.getContext(device), bytes, action);
        } finally {
            contexts.unlock();
        }
    }

    /** As {@link #runAllocating}, for an {@code action} that materializes {@code node}. */
    <T> T runEvaluating(Node node, Supplier<T> action) {
        return runAllocating(node.device(), node.isUnevaluated() ? node.bytes() : 0, action);
    }

    /** Limits the size of the unevaluated graph of {@code node}, by evaluating its older part if necessary. */
    public void limitPendingGraph(Node node) {
        limiter.limit(node);
    }

    /** Evaluates {@code nodes} in shared kernels and waits for the device. Throws the error of any failed guard. */
    public void evaluate(List<Node> nodes) {
        if (nodes.isEmpty()) {
            return;
        }
        runEvaluating(nodes.getFirst(), () -> {
            materialize(nodes);
            for (Node node : nodes) {
                recovery.preventEviction(node);
                BufferStorage.of(node).checkValid().context().device().finish();
            }
            return nodes;
        });
    }

    /** The estimated cost of evaluating {@code node} now, in additions. */
    public long estimateEvaluationCost(Node node) {
        return contexts.callLocked(() -> (long) sumEvaluationCost(node));
    }

    /** Runs {@code action} while evaluated nodes retain their operands, regardless of the retention limits. */
    public <T> T callRetainingGraph(Supplier<T> action) {
        Long token = contexts.callLocked(contexts.retention()::suspendRelease);
        try {
            return action.get();
        } finally {
            contexts.runLocked(() -> contexts.retention().resumeRelease(token));
        }
    }

    /**
     * Runs {@code action}, an iteration that is never differentiated. The nodes that it creates drop their operands when they
     * are evaluated, so they neither retain memory nor displace the graph that is retained for gradients.
     */
    public <T> T callDiscardingGraph(Supplier<T> action) {
        boolean isOutermost = contexts.callLocked(contexts.retention()::startDiscarding);
        try {
            return action.get();
        } finally {
            if (isOutermost) {
                contexts.runLocked(contexts.retention()::stopDiscarding);
            }
        }
    }

    /** As {@link #getStorage}, in row-major order. */
    BufferStorage getRowMajorStorage(Node node) {
        return materializeRowMajor(node).checkValid();
    }

    /** As {@link #getRowMajorStorage}, but does not throw for a failed guard. */
    BufferStorage materializeRowMajor(Node node) {
        limiter.evaluateLoopSegments(node);
        // A reshape has its operand's elements in the same order, so reading it copies nothing, not even a mapped file.
        Node source = node;
        while (source.isUnevaluated() && source.operation() instanceof Operation.Reshape) {
            source = source.getOperand(0);
        }
        Node dense = toRowMajor(source.isUnevaluated() || source.size() == 0 ? node : source);
        if (needsKernel(dense)) {
            run(List.of(dense), false, null);
        }
        if (dense.isUnevaluated()) {
            materializeWithoutKernel(dense);
        }
        return BufferStorage.of(dense);
    }

    private static Node toRowMajor(Node node) {
        Storage storage = node.storage();
        return storage != null && storage.isColumnMajor() ? Views.reshape(node, node.rows(), node.cols()) : node;
    }

    /**
     * Returns the storage of {@code node}, evaluating it if necessary. Throws if it is invalid. The caller holds the
     * lock.
     */
    BufferStorage getStorage(Node node) {
        if (needsKernel(node) && !PendingGraphLimiter.mayHaveSegments(node)) {
            run(List.of(node), true, null);
        } else if (node.isUnevaluated()) {
            materialize(List.of(node));
        }
        return BufferStorage.of(node).checkValid();
    }

    /** Returns {@code value} as a view of a materialized node, and evaluates as little as that needs. The caller holds the lock. */
    StridedView evaluateViewSource(Node value) {
        StridedView view = StridedView.of(value);
        Node source = view.source();
        if (source.isUnevaluated()) {
            getStorage(source.size() <= value.size() ? source : value);
        } else if (BufferStorage.findOverwrittenVersion(source) != null) {
            getStorage(value);
        } else {
            return view;
        }
        return StridedView.of(value);
    }

    /** Copies or evaluates {@code node} into a new, unshared row-major buffer. The caller holds the lock. */
    Buffer copyToNewBuffer(Node node) {
        DeviceContext context = contexts.getContext(node.device());
        if (node.size() == 0) {
            return context.allocate(0);
        }
        if (node.storage() instanceof BufferStorage storage
                && !storage.isColumnMajor()
                && node.bytes() <= MAX_DIRECT_COPY_BYTES) {
            return context.copyOut(
                    node, MatrixRegion.ofWhole(node), getStorage(node).buffer());
        }
        Buffer buffer = context.allocate(node.bytes());
        evaluateInto(node, buffer, StridedRegion.ofBlock(0, 0, node.cols()));
        context.counters().countCopiedElements(node.size());
        return buffer;
    }

    /**
     * Stores the elements of {@code node} in {@code region} of {@code buffer}, which no node uses yet, without
     * materializing it. Only the host supports an offset. The caller holds the lock.
     */
    void evaluateInto(Node node, Buffer buffer, StridedRegion region) {
        limiter.evaluateLoopSegments(node);
        StridedRegion strides = new StridedRegion(0, region.rowStride(), region.columnStride());
        Node store = Views.insertSlices(node.dtype(), node.rows(), node.cols(), List.of(node), List.of(strides));
        run(
                List.of(store),
                false,
                new Destination(buffer, region.offset() * node.dtype().bytes()));
        BufferStorage.of(store).checkValid();
        // The temporary node is discarded, so it no longer counts as a user.
        buffer.addUsers(-1);
    }

    private double sumEvaluationCost(Node node) {
        if (!node.isUnevaluated() || node.size() == 0) {
            return 0;
        }
        if (node.operation() instanceof Operation.Transfer) {
            return (double) node.bytes() + sumEvaluationCost(node.operands().getFirst());
        }
        GraphTrace trace = GraphTrace.of(List.of(node));
        double total = contexts.getContext(node.device()).plan(trace).plan().estimateCost();

        for (Node input : trace.getInputs().getSources()) {
            total += sumEvaluationCost(input);
        }
        return total;
    }

    /** Materializes {@code nodes} without waiting for the device or throwing for a guard. The caller holds the lock. */
    void materialize(List<Node> nodes) {
        limiter.evaluateLoopSegments(nodes);
        materializeAsIs(nodes);
    }

    /** As {@link #materialize}, without splitting a long graph into segments. */
    void materializeAsIs(List<Node> nodes) {
        for (int first = 0; first < nodes.size(); first++) {
            Node node = nodes.get(first);
            if (needsKernel(node)) {
                List<Node> batch = new ArrayList<>(nodes.size() - first);
                for (int index = first; index < nodes.size(); index++) {
                    Node other = nodes.get(index);
                    if (other.device() == node.device() && needsKernel(other)) {
                        batch.add(other);
                    }
                }
                run(batch, true, null);
            } else if (node.isUnevaluated()) {
                materializeWithoutKernel(node);
            }
        }
    }

    private static boolean needsKernel(Node node) {
        return node.isUnevaluated() && node.size() > 0 && !(node.operation() instanceof Operation.Transfer);
    }

    private void materializeWithoutKernel(Node node) {
        DeviceContext context = contexts.getContext(node.device());
        if (node.size() == 0) {
            BufferStorage.attach(node, context, context.allocate(0), null);
        } else {
            materialize(node.operands());
            Node source = toRowMajor(node.operands().getFirst());
            materialize(List.of(source));
            DeviceTransfer.materialize(contexts, source, node);
        }
        contexts.retention().recordEvaluation(List.of(node), 1, node.operands());
    }

    private void run(List<Node> targets, boolean allowsColumnMajor, @Nullable Destination destination) {
        DeviceContext context = contexts.getContext(targets.getFirst().device());
        Tracer tracer = idleTracer != null ? idleTracer : new Tracer();
        idleTracer = null;
        try {
            GraphTrace trace = context.trace(tracer, targets, allowsColumnMajor);
            if (!prepareInputs(trace) && findOrCreateTemplate(context, trace) instanceof PlanTemplate template) {
                runTrace(context, template, trace, destination);
                return;
            }
        } finally {
            tracer.clear();
            idleTracer = tracer;
        }
        List<Node> remaining = Lists.filter(targets, Node::isUnevaluated);
        if (!remaining.isEmpty()) {
            run(remaining, allowsColumnMajor, destination);
        }
    }

    /** Returns null if nodes were materialized instead, which invalidates {@code trace}. */
    private @Nullable PlanTemplate findOrCreateTemplate(DeviceContext context, GraphTrace trace) {
        PlanTemplate cached = context.findTemplate(trace);
        if (cached != null) {
            return cached;
        }
        List<Node> slicedValues = context.movingSlices.recordMiss(trace);
        materializeAsIs(slicedValues);
        return slicedValues.isEmpty() ? context.getTemplate(trace) : null;
    }

    private void runTrace(
            DeviceContext context, PlanTemplate template, GraphTrace trace, @Nullable Destination destination) {
        int[] extraOutputs = template.getPolicy().findExtraOutputs(trace, context.pool());
        if (extraOutputs.length > 0) {
            try {
                GraphTrace extended = trace.withExtraOutputs(extraOutputs);
                runPlan(
                        context,
                        context.getTemplate(extended),
                        extended,
                        template.getPolicy(),
                        extraOutputs.length,
                        destination);
                return;
            } catch (QuadrilleException failure) {
                // The values that were added to avoid recomputation are optional.
                if (failure.code() != ErrorCode.OUT_OF_MEMORY) {
                    throw failure;
                }
            }
        }
        runPlan(context, template, trace, template.getPolicy(), 0, destination);
    }

    /** Returns whether nodes had to be materialized first, which invalidates {@code trace}. */
    private boolean prepareInputs(GraphTrace trace) {
        TraceInputs inputs = trace.getInputs();
        boolean anyOverwritten = false;
        for (int index = 0; index < inputs.getCount(); index++) {
            if (!(inputs.getSource(index).storage() instanceof BufferStorage storage)) {
                // The source of a transfer may depend on this device, so evaluating it can materialize more of this
                // graph.
                materialize(inputs.getSources());
                return true;
            }
            anyOverwritten |= storage.isOverwritten() && !OverwrittenReads.readsUnchangedElements(trace, index);
        }
        return anyOverwritten && overwrittenReads.materializeIn(trace);
    }

    /** @param policy that of the plan without the last {@code extraOutputCount} outputs, which avoid recomputation */
    private void runPlan(
            DeviceContext context,
            PlanTemplate template,
            GraphTrace trace,
            MaterializationPolicy policy,
            int extraOutputCount,
            @Nullable Destination destination) {
        PlanFrame frame = new PlanFrame(context, template, trace);
        if (destination != null) {
            frame.bindOutput(destination.buffer, destination.byteOffset);
        }
        @Nullable Node[] results = frame.run();
        policy.recordRun(trace);
        for (int index = results.length - extraOutputCount; index < results.length; index++) {
            if (results[index] instanceof Node result && MaterializationPolicy.isLarge(result, context.pool())) {
                results[index] = null;
                recovery.addEvictable(result);
            }
        }
        contexts.retention()
                .recordEvaluation(results, trace.size(), trace.getInputs().getSourceArray());
    }
}
