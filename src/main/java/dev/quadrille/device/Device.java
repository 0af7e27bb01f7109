package dev.quadrille.device;

import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.ir.CopyKernel;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.compiler.trace.SizeTable;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Lists;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * A started back end. The session calls it from one thread at a time, though not always the same one. Work may be
 * asynchronous, but runs in submission order.
 */
public interface Device extends DeviceHandle {
    /** A one-line description of the hardware. */
    String description();

    /** The memory budget in bytes, unless the user sets another. */
    long defaultBudget();

    /** Whether it is not the host, but allocates from the host's memory, as an integrated GPU does. */
    default boolean sharesHostMemory() {
        return false;
    }

    /** The maximum size of one {@link #allocate} call. */
    default long maxAllocationBytes() {
        return Long.MAX_VALUE;
    }

    /**
     * The approximate output bandwidth in bytes per nanosecond, which determines how often the pool triggers a
     * collection.
     */
    default long bytesPerNanosecond() {
        return 16;
    }

    /**
     * The bytes by which a new pool may grow before its first collection. It is small if new memory causes page faults.
     */
    default long initialGcThreshold() {
        return Long.MAX_VALUE;
    }

    /**
     * Allocates {@code bytes} of uninitialized memory, aligned for any vector access.
     *
     * @throws dev.quadrille.graph.QuadrilleException with {@code OUT_OF_MEMORY} if the device cannot allocate it
     */
    Memory allocate(long bytes);

    /** Starts to load what the first kernel needs, in the background. It is called when the device becomes the current one. */
    default void preload() {}

    /** Returns cached free memory to the system. */
    default void trim() {}

    /**
     * Copies {@code source} from the host to {@code target} at {@code byteOffset}. The caller may modify {@code source}
     * once this returns.
     */
    void write(Memory target, long byteOffset, MemorySegment source);

    /** Copies from {@code source} at {@code byteOffset} to {@code target} on the host, after all earlier work. */
    void read(Memory source, long byteOffset, MemorySegment target);

    /**
     * Applies device-specific transformations to {@code plan}. The result runs only on this device, so it may contain
     * fused kernels whose stages are not row-local.
     */
    default Plan adapt(Plan plan) {
        return plan;
    }

    /** Compiles {@code kernel} or finds it in the cache, and precomputes whatever depends only on its sizes. */
    Executable prepare(Kernel kernel);

    /** As {@link #prepare} for each of {@code kernels}, which the device may compile in parallel. */
    default List<Executable> prepareAll(List<Kernel> kernels) {
        return Lists.map(kernels, this::prepare);
    }

    /**
     * Records the calls of {@code plan}, if its kernels are so small that the work of launching them matters.
     *
     * @param bufferBytes the size of each buffer, by index
     * @param isResizable whether the plan stays valid when {@code sizes} are replaced
     */
    default Optional<CallSequence> recordCalls(Plan plan, long[] bufferBytes, SizeTable sizes, boolean isResizable) {
        return Optional.empty();
    }

    /** Whether the calls that are recorded for a resizable {@code plan} may also serve other sizes. */
    default boolean canReplayOtherSizes(Plan plan) {
        return false;
    }

    /** Compiles {@code loop} as a whole, unless its kernels are large enough to be launched one by one. */
    Optional<LoopExecutable> prepareLoop(SequentialLoop loop);

    /** Copies the first {@code bytes} of {@code source} to {@code target} at {@code byteOffset}, within this device. */
    void copy(Memory source, Memory target, long byteOffset, long bytes);

    /** Whether {@link #prepare} would compile nothing. */
    boolean isCompiled(Kernel kernel);

    /** Returns the device time in seconds of the work that {@code action} submits. It waits for the device. */
    default double measureSeconds(Runnable action) {
        finish();
        long start = System.nanoTime();
        action.run();
        finish();
        return (System.nanoTime() - start) / 1e9;
    }

    /** The device's solver for batches of small matrices. The host has one. */
    default Optional<PageSolver> findPageSolver() {
        return Optional.empty();
    }

    /** The device's FFT library, if it has one. */
    default Optional<FftLibrary> findFftLibrary() {
        return Optional.empty();
    }

    /** The device's product of two sparse matrices. The host has one. */
    default Optional<SparseMultiplier> findSparseMultiplier() {
        return Optional.empty();
    }

    /** The device's solver library, if it has one. */
    default Optional<Factorizer> factorizer() {
        return Optional.empty();
    }

    /** The parameter searches for this device's kernels. */
    default List<TuningTask> tuningTasks() {
        return List.of();
    }

    /** Waits until all work is done. */
    void finish();

    /** Clears the in-memory cache of compiled code. */
    void clearCache();

    /**
     * Runs {@code copy} without preparing a kernel, if the device can, and returns whether it did. Nothing interrupts it
     * once it has begun to write.
     */
    default boolean tryCopyDirectly(CopyKernel copy, Memory source, Memory target) {
        return false;
    }
}
