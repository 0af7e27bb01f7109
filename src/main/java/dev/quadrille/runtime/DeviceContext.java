package dev.quadrille.runtime;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.LoopPlanner;
import dev.quadrille.compiler.LruCache;
import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.ir.CopyKernel;
import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.compiler.trace.PlanKey;
import dev.quadrille.compiler.trace.Tracer;
import dev.quadrille.device.Buffer;
import dev.quadrille.device.BufferPool;
import dev.quadrille.device.Device;
import dev.quadrille.device.Memory;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.StridedRegion;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One device with its buffer pool and its plan cache. */
public final class DeviceContext {
    /** A plan takes a few kilobytes, or a few hundred for the largest unevaluated graph. */
    private static final int PLAN_CAPACITY = 256;

    /** A trace with the outputs that were added to avoid recomputation, and its plan. */
    public record PlannedTrace(GraphTrace trace, Plan plan) {}

    final LruCache<LoopPlanner.Signature, ExecutableLoop> loopCache = new LruCache<>(PLAN_CAPACITY);

    final MovingSlices movingSlices = new MovingSlices();

    /** The fewest bytes that were in use since the last {@link MemoryRecovery}. */
    long recoveryBaselineBytes;

    private final Device device;
    private final Profiler profiler;
    private final Counters counters;
    private final BufferPool pool;
    private final StridedCopier copier;
    private final LruCache<PlanKey, PlanTemplate> planCache = new LruCache<>(PLAN_CAPACITY);

    DeviceContext(Device device, Counters counters, Profiler profiler, Runnable dropOptionalReferences) {
        this.profiler = profiler;
        this.device = device;
        this.counters = counters;
        this.pool = new BufferPool(device, dropOptionalReferences);
        this.copier = new StridedCopier(device, pool, counters);
    }

    public Device device() {
        return device;
    }

    public BufferPool pool() {
        return pool;
    }

    StridedCopier copier() {
        return copier;
    }

    Profiler profiler() {
        return profiler;
    }

    Counters counters() {
        return counters;
    }

    /**
     * Traces {@code targets} with the options that this device supports. Only the host has column-major results: on a
     * device whose elements are read through a page cache, a loop along a row would fetch one page per element.
     */
    public GraphTrace trace(List<Node> targets, boolean allowsColumnMajor) {
        return trace(new Tracer(), targets, allowsColumnMajor);
    }

    /** As {@link #trace(List, boolean)}, with the arrays of {@code tracer}. */
    GraphTrace trace(Tracer tracer, List<Node> targets, boolean allowsColumnMajor) {
        return tracer.trace(
                targets, allowsColumnMajor && device.isHost(), device.isHost() ? Tracer.Mode.HOST : Tracer.Mode.GPU);
    }

    /** Returns the plan for {@code trace}, with extra outputs if it would otherwise recompute expensive values. */
    public PlannedTrace plan(GraphTrace trace) {
        int[] extraOutputs = getTemplate(trace).getPolicy().findExtraOutputs(trace, pool);
        GraphTrace extended = trace.withExtraOutputs(extraOutputs);
        return new PlannedTrace(extended, getTemplate(extended).getPlan(extended));
    }

    PlanTemplate getTemplate(GraphTrace trace) {
        PlanTemplate cached = findTemplate(trace);
        return cached != null ? cached : createTemplate(trace);
    }

    @Nullable
    PlanTemplate findTemplate(GraphTrace trace) {
        return planCache.findUnsynchronized(trace.getKey());
    }

    private PlanTemplate createTemplate(GraphTrace trace) {
        counters.countPlan();
        return planCache.get(trace.getKey().copy(), _ -> new PlanTemplate(this, trace));
    }

    Buffer allocate(long bytes) {
        return pool.wrapInBuffer(pool.acquireBlock(bytes));
    }

    /** Copies {@code region} of {@code source}, which has the shape and type of {@code matrix}, to a new buffer. */
    Buffer copyOut(Node matrix, MatrixRegion region, Buffer source) {
        long cols = region.columns().count();
        return copyOut(matrix.dtype(), region.rows().count(), cols, region.toStridedRegion(matrix.cols()), source);
    }

    /** Copies {@code rows x cols} elements at {@code from} in {@code source} to a new row-major buffer. */
    Buffer copyOut(DType type, long rows, long cols, StridedRegion from, Buffer source) {
        Buffer target = allocate(rows * cols * type.bytes());
        copier.run(new CopyKernel(type, rows, cols, from, StridedRegion.ofBlock(0, 0, cols)), source, target);
        return target;
    }

    void read(Memory source, long byteOffset, MemorySegment target) {
        if (target.byteSize() > 0) {
            device.read(source, byteOffset, target);
            countTransfer(source);
        }
    }

    boolean readFlag(Memory flag) {
        if (flag.onHost() instanceof MemorySegment onHost) {
            return DType.BOOL.read(onHost, 0) != 0;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment element = arena.allocate(DType.BOOL.bytes());
            read(flag, 0, element);
            return DType.BOOL.read(element, 0) != 0;
        }
    }

    void write(Memory target, long byteOffset, MemorySegment source) {
        if (source.byteSize() > 0) {
            device.write(target, byteOffset, source);
            countTransfer(target);
        }
    }

    /** Clears the plan cache, so that each kernel is prepared again. The device keeps its compiled code. */
    public void clearPlanCache() {
        planCache.clear();
        loopCache.clear();
        movingSlices.clear();
        copier.clearCache();
    }

    public void clearCache() {
        clearPlanCache();
        device.clearCache();
    }

    private void countTransfer(Memory memory) {
        if (memory.onHost() == null) {
            counters.countTransfer();
        }
    }
}
