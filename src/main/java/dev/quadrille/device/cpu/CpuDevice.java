package dev.quadrille.device.cpu;

import com.sun.management.OperatingSystemMXBean;
import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.ir.CopyKernel;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.compiler.trace.SizeTable;
import dev.quadrille.device.BinaryCache;
import dev.quadrille.device.CallSequence;
import dev.quadrille.device.Device;
import dev.quadrille.device.Executable;
import dev.quadrille.device.FftLibrary;
import dev.quadrille.device.LoopExecutable;
import dev.quadrille.device.Memory;
import dev.quadrille.device.PageSolver;
import dev.quadrille.device.SparseMultiplier;
import dev.quadrille.device.cpu.kernels.CpuFft;
import dev.quadrille.device.cpu.kernels.CpuPageSolver;
import dev.quadrille.device.cpu.kernels.CpuSparseMultiplier;
import dev.quadrille.device.cpu.kernels.FunctionCache;
import dev.quadrille.device.cpu.kernels.FusedKernel;
import dev.quadrille.device.cpu.kernels.HostCopy;
import dev.quadrille.device.cpu.kernels.KernelContext;
import dev.quadrille.device.cpu.kernels.NativeLoop;
import dev.quadrille.device.cpu.kernels.RecordedCall;
import dev.quadrille.device.cpu.kernels.RecordedPlan;
import dev.quadrille.device.cpu.kernels.ScanKernel;
import dev.quadrille.device.cpu.kernels.ScatterKernel;
import dev.quadrille.device.cpu.kernels.SortKernel;
import dev.quadrille.device.cpu.llvm.Llvm;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.device.cpu.runtime.HostMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.graph.Lists;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The CPU device. It uses host memory and executes synchronously. */
final class CpuDevice implements Device {
    /** By default the JVM's heap may take a quarter of physical memory, and other processes need a share too. */
    private static final double BUDGET_FRACTION = 0.65;

    private static final long INITIAL_GC_THRESHOLD_BYTES = 8 << 20;

    private final String name;
    private final Counters counters;
    private final Supplier<Target> target;
    private final BinaryCache diskCache;
    private final ThreadPool pool;
    private final long defaultBudget;

    /** Runs the kernels of a {@link NativeLoop} or a {@link RecordedPlan} on the calling thread. */
    private final ThreadPool loopPool = new ThreadPool(1);

    private @Nullable FunctionCache functions;
    private @Nullable CpuFft fft;

    /** @param target is first called for the first kernel, so that a process which only uses a GPU never loads LLVM */
    CpuDevice(String name, Counters counters, Supplier<Target> target, BinaryCache diskCache, ThreadPool pool) {
        this.name = name;
        this.counters = counters;
        this.target = target;
        this.diskCache = diskCache;
        this.pool = pool;
        // This loads a native library, so it would wait for the loader if it ran while LLVM loads. Inside a container,
        // it is the container's limit.
        long physicalBytes =
                ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
        this.defaultBudget = (long) (BUDGET_FRACTION * physicalBytes);
    }

    /** Adds the functions that the executable calls to {@code context}, and compiles nothing. */
    static Executable createExecutable(Kernel kernel, KernelContext context) {
        return switch (kernel) {
            case Kernel.Fused fused -> new FusedKernel(fused, context);
            case Kernel.Scan scan -> new ScanKernel(scan, context);
            case Kernel.Sort sort -> new SortKernel(sort, context);
            case Kernel.Scatter scatter -> new ScatterKernel(scatter, context);
        };
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String description() {
        return CpuBackend.describe(pool.getThreadCount());
    }

    @Override
    public boolean isHost() {
        return true;
    }

    @Override
    public boolean supportsArgReductions() {
        return true;
    }

    @Override
    public long defaultBudget() {
        return defaultBudget;
    }

    @Override
    public long initialGcThreshold() {
        return INITIAL_GC_THRESHOLD_BYTES;
    }

    @Override
    public Memory allocate(long bytes) {
        return HostMemory.allocate(bytes);
    }

    @Override
    public void preload() {
        Llvm.preload();
    }

    @Override
    public void trim() {
        HostMemory.trim();
    }

    @Override
    public void write(Memory target, long byteOffset, MemorySegment source) {
        MemorySegment.copy(source, 0, Objects.requireNonNull(target.onHost()), byteOffset, source.byteSize());
    }

    @Override
    public void read(Memory source, long byteOffset, MemorySegment target) {
        MemorySegment.copy(Objects.requireNonNull(source.onHost()), byteOffset, target, 0, target.byteSize());
    }

    @Override
    public boolean tryCopyDirectly(CopyKernel copy, Memory source, Memory target) {
        HostCopy.run(copy, source.getHostAddress(), target.getHostAddress(), this::getFunctions);
        return true;
    }

    @Override
    public Executable prepare(Kernel kernel) {
        FunctionCache cache = getFunctions();
        KernelContext context = new KernelContext(cache.getTarget(), pool);
        Executable executable = createExecutable(kernel, context);
        context.getFunctions().forEach(function -> function.startCompilation(cache));
        return frame -> {
            counters.countLaunch();
            executable.run(frame);
        };
    }

    @Override
    public Optional<CallSequence> recordCalls(Plan plan, long[] bufferBytes, SizeTable sizes, boolean isResizable) {
        if (!Lists.allMatch(plan.kernels(), RecordedCall::isRecordable)) {
            return Optional.empty();
        }
        KernelContext context = new KernelContext(getFunctions().getTarget(), loopPool);
        RecordedPlan recorded = new RecordedPlan(plan, bufferBytes, CpuDevice::createExecutable, context);
        if (context.hasParallelWork()) {
            return Optional.empty();
        }
        context.getFunctions().forEach(function -> function.startCompilation(getFunctions()));
        recorded.record(sizes, isResizable);
        return Optional.of(recorded);
    }

    @Override
    public boolean canReplayOtherSizes(Plan plan) {
        return RecordedPlan.isResizable(plan);
    }

    @Override
    public Optional<LoopExecutable> prepareLoop(SequentialLoop loop) {
        return NativeLoop.isSuitable(loop)
                ? Optional.of(new NativeLoop(loop, CpuDevice::createExecutable, getFunctions(), loopPool, counters))
                : Optional.empty();
    }

    @Override
    public boolean isCompiled(Kernel kernel) {
        FunctionCache cache = getFunctions();
        KernelContext context = new KernelContext(cache.getTarget(), pool);
        createExecutable(kernel, context);
        return context.getFunctions().stream().allMatch(function -> cache.contains(function.getSpec()));
    }

    @Override
    public void copy(Memory source, Memory target, long byteOffset, long bytes) {
        write(target, byteOffset, Objects.requireNonNull(source.onHost()).asSlice(0, bytes));
    }

    @Override
    public void finish() {}

    @Override
    public Optional<PageSolver> findPageSolver() {
        return Optional.of(new CpuPageSolver(getFunctions(), pool));
    }

    @Override
    public Optional<FftLibrary> findFftLibrary() {
        if (fft == null) {
            fft = new CpuFft(getFunctions(), pool);
        }
        return Optional.of(fft);
    }

    @Override
    public Optional<SparseMultiplier> findSparseMultiplier() {
        return Optional.of(new CpuSparseMultiplier(getFunctions(), pool));
    }

    @Override
    public void clearCache() {
        fft = null;
        if (functions != null) {
            functions.clear();
        }
    }

    private FunctionCache getFunctions() {
        if (functions == null) {
            functions = new FunctionCache(target.get(), diskCache, counters);
        }
        return functions;
    }
}
