package dev.quadrille.device.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.Workbench;
import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.Planner;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.device.BinaryCache;
import dev.quadrille.device.BufferPool;
import dev.quadrille.device.Device;
import dev.quadrille.device.Memory;
import dev.quadrille.device.TuningTask;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.device.gpu.templates.TemplateSelector;
import dev.quadrille.device.gpu.tuning.Autotuner;
import dev.quadrille.device.gpu.tuning.MatmulShapeClass;
import dev.quadrille.device.gpu.tuning.RowFusionShapeClass;
import dev.quadrille.device.gpu.tuning.ShapeClass;
import dev.quadrille.device.gpu.tuning.TuningCache;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Node;
import dev.quadrille.testing.Devices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AutotunerTest {
    @TempDir
    private Path directory;

    /**
     * Runs real kernels but reports the work-group size as their time. Launches with the smallest work-groups are
     * skipped, so their results are wrong.
     */
    private static final class FakeClockDriver extends InstrumentedDriver {
        private final int maxGroupSize;
        private int minLaunchedGroupSize;

        FakeClockDriver(GpuDriver real) {
            super(real, real.hardware());
            maxGroupSize = real.hardware().groupSize();
        }

        @Override
        public double secondsOf(Runnable action) {
            minLaunchedGroupSize = maxGroupSize;
            action.run();
            return minLaunchedGroupSize;
        }

        @Override
        public Program build(String source) {
            Program program = super.build(source);
            return new Program() {
                @Override
                public void launch(int groupSize, long groupsX, long groupsY, Memory[] buffers, long[] numbers) {
                    minLaunchedGroupSize = Math.min(minLaunchedGroupSize, groupSize);
                    if (groupSize > maxGroupSize / 4) {
                        program.launch(groupSize, groupsX, groupsY, buffers, numbers);
                    }
                }

                @Override
                public void release() {
                    program.release();
                }
            };
        }
    }

    /** A shape class in which only one parameter may change, because each candidate needs a compilation. */
    private record SingleParameterClass(ShapeClass delegate, String tunedParameter) implements ShapeClass {
        @Override
        public String name() {
            return delegate.name();
        }

        @Override
        public List<String> parameters() {
            return delegate.parameters();
        }

        @Override
        public List<Integer> defaults() {
            return delegate.defaults();
        }

        @Override
        public boolean isValidSetting(List<Integer> setting) {
            return delegate.isValidSetting(setting)
                    && IntStream.range(0, setting.size())
                            .allMatch(index -> parameters().get(index).equals(tunedParameter)
                                    || setting.get(index).equals(defaults().get(index)));
        }

        @Override
        public Node createSample(DeviceHandle device) {
            return delegate.createSample(device);
        }
    }

    @Test
    void fastestCorrectCandidateIsSelectedAndPersisted() throws IOException {
        GpuDriver driver = new FakeClockDriver(GpuFixture.OPENCL.driver());
        TuningCache tuningCache = openTuningCache("a device");
        GpuDevice device = new GpuDevice("fake-clock", driver, tuningCache, new Counters());
        BufferPool pool = new BufferPool(device, () -> {});
        MatmulShapeClass shapeClass = createMatmulClass(driver, 100, 40, 90);

        TuningTask.Outcome outcome =
                Autotuner.tune(device, new SingleParameterClass(shapeClass, "group"), tuningCache, pool);

        int half = driver.hardware().groupSize() / 2;
        assertThat(outcome.parameters()).contains("group=" + half);
        assertThat(outcome.candidates()).isEqualTo(3);
        assertThat(outcome.wrong()).isEqualTo(1);
        assertThat(pool.liveBytes()).isZero();
        MatmulShapeClass sameClass = createMatmulClass(driver, 250, 17, 65);
        assertThat(tuningCache.getSetting(sameClass)).element(1).isEqualTo(half);
        assertThat(openTuningCache("a device").getSetting(sameClass)).element(1).isEqualTo(half);
        assertThat(openTuningCache("another device").getSetting(sameClass)).isEqualTo(sameClass.defaults());
        MatmulShapeClass otherClass = createMatmulClass(driver, 100, 40, 900);
        assertThat(tuningCache.getSetting(otherClass)).isEqualTo(otherClass.defaults());

        try (Stream<Path> files = Files.list(directory)) {
            Files.write(files.findFirst().orElseThrow(), new byte[40]);
        }
        assertThat(openTuningCache("a device").getSetting(sameClass)).isEqualTo(sameClass.defaults());
    }

    @ParameterizedTest
    @EnumSource
    void everyReductionCandidateMatchesDefaultResult(GpuFixture fixture) {
        GpuDevice device = (GpuDevice) fixture.getGenericDevice();
        RowFusionShapeClass shapeClass = new RowFusionShapeClass(
                RowFusionShapeClass.Family.FUSED_COLUMNS,
                DType.F32,
                fixture.driver().hardware());

        TuningTask.Outcome outcome = Autotuner.tune(
                device,
                new SingleParameterClass(shapeClass, "waves"),
                openTuningCache("a device"),
                new BufferPool(device, () -> {}));

        assertThat(outcome.candidates()).isGreaterThan(1);
        assertThat(outcome.wrong()).isZero();
    }

    @Test
    void eachSampleBelongsToItsFamily() {
        GpuCapabilities hardware = GpuCapabilities.createTypical(KernelDialect.CUDA);
        Device device = GpuFixture.OPENCL.getGenericDevice();
        for (RowFusionShapeClass.Family family : RowFusionShapeClass.Family.values()) {
            RowFusionShapeClass shapeClass = new RowFusionShapeClass(family, DType.F64, hardware);
            List<ShapeClass> requested = new ArrayList<>();
            for (Kernel kernel : Planner.plan(GraphTrace.of(List.of(shapeClass.createSample(device)))
                            .signature())
                    .kernels()) {
                TemplateSelector.selectCommands(
                        kernel,
                        hardware,
                        each -> {
                            requested.add(each);
                            return each.defaults();
                        },
                        _ -> Optional.empty());
            }
            assertThat(requested).containsExactly(shapeClass);
        }
    }

    @Test
    void recentMatmulsAreAddedToTuningTasks() {
        GpuDriver driver = GpuFixture.OPENCL.driver();
        GpuDevice device = new GpuDevice("opencl", driver, openTuningCache("a device"), new Counters());
        int common = device.tuningTasks().size();

        device.isCompiled(
                new Kernel.Fused(List.of(createMatmulClass(driver, 100, 40, 90).matmul()), Set.of(), List.of()));

        assertThat(device.tuningTasks()).hasSize(common + 1);
    }

    @Test
    void interruptStopsSearchAndReleasesMemory() {
        GpuDevice device = (GpuDevice) GpuFixture.OPENCL.getGenericDevice();
        BufferPool pool = new BufferPool(device, () -> {});
        ShapeClass shapeClass = createMatmulClass(GpuFixture.OPENCL.driver(), 100, 40, 90);

        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> Autotuner.tune(device, shapeClass, openTuningCache("a device"), pool))
                .hasMessageContaining("interrupted");
        assertThat(pool.liveBytes()).isZero();
    }

    @Test
    void cpuHasNoTuningTasks() {
        Devices.runOn("cpu", () -> assertThat(Workbench.tune().toString()).contains("nothing to tune"));
    }

    private TuningCache openTuningCache(String identity) {
        return new TuningCache(BinaryCache.inDirectory(directory), identity);
    }

    private static MatmulShapeClass createMatmulClass(GpuDriver driver, long rows, long cols, long innerSize) {
        Matmul matmul = new Matmul(
                DType.F32,
                rows,
                cols,
                innerSize,
                new Matmul.GemmOperand(0, 0, innerSize, false),
                new Matmul.GemmOperand(1, 0, innerSize, true),
                2);
        return new MatmulShapeClass(matmul, driver.hardware(), false);
    }
}
