package dev.quadrille.device.gpu;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.device.Device;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Factorizer;
import dev.quadrille.device.FftLibrary;
import dev.quadrille.device.LoopExecutable;
import dev.quadrille.device.Memory;
import dev.quadrille.device.TuningTask;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.GpuCommand;
import dev.quadrille.device.gpu.templates.SequentialLoopTemplate;
import dev.quadrille.device.gpu.templates.StencilFusion;
import dev.quadrille.device.gpu.templates.TemplateSelector;
import dev.quadrille.device.gpu.tuning.Autotuner;
import dev.quadrille.device.gpu.tuning.MatmulShapeClass;
import dev.quadrille.device.gpu.tuning.RowFusionShapeClass;
import dev.quadrille.device.gpu.tuning.ShapeClass;
import dev.quadrille.device.gpu.tuning.TuningCache;
import dev.quadrille.device.gpu.tuning.TuningParameters;
import dev.quadrille.graph.DType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A device that runs generated kernels through a {@link GpuDriver}. */
public final class GpuDevice implements Device {
    /** The approximate write bandwidth of one GPU multiprocessor or CPU core, in bytes per nanosecond. */
    private static final long FILL_RATE_PER_UNIT = 8;

    private interface Action {
        void run(ExecutionFrame frame, @Nullable Memory[] scratchBuffers);
    }

    private final String name;
    private final GpuDriver driver;
    private final TuningCache tuningCache;
    private final Counters counters;
    private final ProgramCache programs;

    public GpuDevice(String name, GpuDriver driver, TuningCache tuningCache, Counters counters) {
        this.tuningCache = tuningCache;
        this.name = name;
        this.driver = driver;
        this.counters = counters;
        programs = new ProgramCache(driver, counters);
    }

    GpuDriver driver() {
        return driver;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String description() {
        return driver.description();
    }

    @Override
    public long defaultBudget() {
        return driver.defaultBudget();
    }

    @Override
    public boolean supportsF64() {
        return driver.hardware().hasDoubles();
    }

    @Override
    public boolean sharesHostMemory() {
        return driver.sharesHostMemory();
    }

    @Override
    public long maxAllocationBytes() {
        return driver.heap().maxAllocationBytes();
    }

    @Override
    public long bytesPerNanosecond() {
        return FILL_RATE_PER_UNIT * driver.hardware().computeUnits();
    }

    @Override
    public Memory allocate(long bytes) {
        return driver.heap().allocate(Math.max(1, bytes));
    }

    @Override
    public void trim() {
        driver.heap().trim();
    }

    @Override
    public void write(Memory target, long byteOffset, MemorySegment source) {
        driver.write(target, byteOffset, source);
    }

    @Override
    public void read(Memory source, long byteOffset, MemorySegment target) {
        driver.read(source, byteOffset, target);
    }

    @Override
    public Plan adapt(Plan plan) {
        return StencilFusion.fuseKernels(plan, driver.hardware());
    }

    @Override
    public Executable prepare(Kernel kernel) {
        return prepare(kernel, tuningCache);
    }

    public Executable prepare(Kernel kernel, TuningParameters tuning) {
        return prepareCommands(List.of(schedule(kernel, tuning))).getFirst();
    }

    @Override
    public List<Executable> prepareAll(List<Kernel> kernels) {
        return prepareCommands(
                kernels.stream().map(kernel -> schedule(kernel, tuningCache)).toList());
    }

    @Override
    public Optional<LoopExecutable> prepareLoop(SequentialLoop loop) {
        return SequentialLoopTemplate.find(loop, driver.hardware())
                .map(template ->
                        new GpuLoop(prepareCommands(List.of(template.emit())).getFirst(), template.getBatchSize()));
    }

    @Override
    public void copy(Memory source, Memory target, long byteOffset, long bytes) {
        driver.copy(source, target, byteOffset, bytes);
    }

    private List<Executable> prepareCommands(List<CommandList> kernels) {
        List<String> sources = kernels.stream()
                .flatMap(kernel -> kernel.commands().stream())
                .flatMap(command ->
                        command instanceof GpuCommand.Launch launch ? Stream.of(launch.source()) : Stream.empty())
                .toList();
        Map<String, ProgramCache.Handle> handles = programs.getAll(sources);
        return kernels.stream().map(kernel -> link(kernel, handles)).toList();
    }

    private Executable link(CommandList commands, Map<String, ProgramCache.Handle> handles) {
        List<Action> actions = commands.commands().stream()
                .map(command -> prepare(command, handles))
                .toList();
        int scratchCount = commands.scratchCount();
        return frame -> {
            @Nullable Memory[] scratchBuffers = new Memory[scratchCount];
            for (Action action : actions) {
                action.run(frame, scratchBuffers);
                counters.countLaunch();
            }
        };
    }

    private CommandList schedule(Kernel kernel, TuningParameters tuning) {
        return TemplateSelector.selectCommands(kernel, driver.hardware(), tuning, driver::prepareLibraryMatmul);
    }

    private Action prepare(GpuCommand command, Map<String, ProgramCache.Handle> handles) {
        return switch (command) {
            case GpuCommand.Launch launch ->
                new PreparedLaunch(launch, Objects.requireNonNull(handles.get(launch.source())), driver)::run;
            case GpuCommand.LibraryCall library ->
                (frame, scratchBuffers) -> library.call().run(frame);
        };
    }

    @Override
    public boolean isCompiled(Kernel kernel) {
        return schedule(kernel, tuningCache).commands().stream()
                .allMatch(command ->
                        !(command instanceof GpuCommand.Launch launch) || programs.contains(launch.source()));
    }

    @Override
    public Optional<Factorizer> factorizer() {
        return driver.factorizer();
    }

    @Override
    public Optional<FftLibrary> findFftLibrary() {
        return driver.findFftLibrary();
    }

    @Override
    public List<TuningTask> tuningTasks() {
        GpuCapabilities hardware = driver.hardware();
        List<ShapeClass> shapeClasses = new ArrayList<>();
        for (DType type : hardware.hasDoubles() ? List.of(DType.F32, DType.F64) : List.of(DType.F32)) {
            Arrays.stream(RowFusionShapeClass.Family.values())
                    .forEach(family -> shapeClasses.add(new RowFusionShapeClass(family, type, hardware)));
            MatmulShapeClass.createCommonMatmuls(type)
                    .forEach(matmul -> shapeClasses.add(new MatmulShapeClass(
                            matmul,
                            hardware,
                            driver.prepareLibraryMatmul(matmul).isPresent())));
        }
        tuningCache.recentMatmuls().forEach(shapeClasses::add);
        // A matmul that this process ran replaces the common one of its class, as the more representative sample.
        Map<String, TuningTask> tasks = new LinkedHashMap<>();
        shapeClasses.forEach(shapeClass ->
                tasks.put(shapeClass.name(), pool -> Autotuner.tune(this, shapeClass, tuningCache, pool)));
        return List.copyOf(tasks.values());
    }

    @Override
    public double measureSeconds(Runnable action) {
        return driver.secondsOf(action);
    }

    @Override
    public void finish() {
        driver.finish();
    }

    @Override
    public void clearCache() {
        programs.clear();
    }

    @Override
    public String toString() {
        return name;
    }
}
