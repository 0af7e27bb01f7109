package dev.quadrille.device.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.device.Device;
import dev.quadrille.device.Executable;
import dev.quadrille.device.Memory;
import dev.quadrille.device.SlabAllocator;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.testing.KernelFixture;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GpuDeviceTest {
    @ParameterizedTest
    @EnumSource
    void largeTransfersRoundTripThroughHeapAndNativeMemory(GpuFixture fixture) {
        Device device = fixture.getGenericDevice();
        long[] elements = new SplittableRandom(3).longs(1_200_001).toArray();
        Memory memory = device.allocate(8L * elements.length + 3);
        try (Arena arena = Arena.ofConfined()) {
            device.write(memory, 3, MemorySegment.ofArray(elements));
            MemorySegment nativeCopy = arena.allocate(ValueLayout.JAVA_LONG, elements.length);
            device.read(memory, 3, nativeCopy);
            device.write(memory, 0, nativeCopy.asReadOnly());
            long[] actual = new long[elements.length];
            device.read(memory, 0, MemorySegment.ofArray(actual));
            assertThat(Arrays.mismatch(actual, elements)).isEqualTo(-1);
        } finally {
            memory.free();
        }
    }

    @ParameterizedTest
    @EnumSource
    void onlyLaunchesCountAsDeviceTime(GpuFixture fixture) {
        Device device = fixture.getGenericDevice();
        KernelFixture kernelCase = new KernelFixture();
        Kernel copy = createCopyKernel(kernelCase, DType.F32);

        assertThat(device.measureSeconds(() -> device.prepare(copy))).isZero();
        assertThat(device.measureSeconds(() -> kernelCase.assertMatchesReference(device, copy)))
                .isPositive();
    }

    @Test
    void deviceWithoutDoublesRejectsF64AndRunsF32() {
        GpuDriver real = GpuFixture.OPENCL.driver();
        GpuCapabilities single = new GpuCapabilities(
                KernelDialect.OPENCL,
                real.hardware().groupSize(),
                2,
                GpuCapabilities.STANDARD_SHARED_BYTES,
                false,
                0,
                GpuCapabilities.SPECIALIZATION_THRESHOLD);
        Device device = new GpuDevice(
                "opencl", new InstrumentedDriver(real, single), GpuFixture.createEmptyTuningCache(), new Counters());
        KernelFixture kernelCase = new KernelFixture();
        kernelCase.assertMatchesReference(device, createCopyKernel(kernelCase, DType.F32));
        assertThatThrownBy(() -> device.prepare(createCopyKernel(kernelCase, DType.F64)))
                .isInstanceOfSatisfying(
                        QuadrilleException.class,
                        error -> assertThat(error.code()).isEqualTo(ErrorCode.UNSUPPORTED))
                .hasMessageContaining("no double precision");
    }

    @ParameterizedTest
    @EnumSource
    void programIsReleasedOnlyWhenUnreferenced(GpuFixture fixture) throws InterruptedException {
        InstrumentedDriver driver =
                new InstrumentedDriver(fixture.driver(), fixture.driver().hardware());
        Device device = new GpuDevice("watched", driver, GpuFixture.createEmptyTuningCache(), new Counters());
        KernelFixture kernelCase = new KernelFixture();
        List<Executable> retained = new ArrayList<>(List.of(device.prepare(createCopyKernel(kernelCase, DType.F32))));
        collectGarbage(device);
        collectGarbage(device);
        Map<Integer, long[]> buffers = kernelCase.run(device, retained.getFirst());
        assertThat(buffers.get(1)).isEqualTo(buffers.get(0));
        assertThat(driver.liveProgramCount()).isEqualTo(1);

        retained.clear();
        for (int attempt = 0; attempt < 200 && driver.liveProgramCount() > 0; attempt++) {
            collectGarbage(device);
        }
        assertThat(driver.liveProgramCount()).isZero();
    }

    @Test
    void trimFreesEmptySlabs() {
        Set<Long> retained = new HashSet<>();
        GpuHeap heap = new GpuHeap(
                new SlabAllocator.BackingAllocator() {
                    @Override
                    public long allocate(long bytes) {
                        retained.add(GpuHeap.getSlabAddress(1));
                        return GpuHeap.getSlabAddress(1);
                    }

                    @Override
                    public void free(long address) {
                        retained.remove(address);
                    }
                },
                1L << 30);
        GpuDriver driver = new InstrumentedDriver(
                GpuFixture.OPENCL.driver(), GpuFixture.OPENCL.driver().hardware()) {
            @Override
            public GpuHeap heap() {
                return heap;
            }
        };
        Device device = new GpuDevice("watched", driver, GpuFixture.createEmptyTuningCache(), new Counters());
        device.allocate(1).free();
        assertThat(retained).isNotEmpty();
        device.trim();
        assertThat(retained).isEmpty();
    }

    private static void collectGarbage(Device device) throws InterruptedException {
        System.gc();
        Thread.sleep(10);
        device.clearCache();
    }

    private static Kernel createCopyKernel(KernelFixture kernelCase, DType type) {
        IndexMap dense = IndexMap.dense(3, 4);
        List<LoopInput> inputs = List.of(kernelCase.createLoad(kernelCase.addRandomBuffer(type, 12), dense));
        return kernelCase.createFusedKernel(List.of(KernelFixture.createLoopNest(
                3, 4, inputs, in -> in, kernelCase.createStore(kernelCase.addResultBuffer(type, 12), dense))));
    }
}
