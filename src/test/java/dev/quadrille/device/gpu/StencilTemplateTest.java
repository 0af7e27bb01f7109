package dev.quadrille.device.gpu;

import static dev.quadrille.graph.Edge.NEAREST;
import static dev.quadrille.graph.Edge.REFLECT;
import static dev.quadrille.graph.Edge.WRAP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.Workbench;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.KernelFixture;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StencilTemplateTest {
    private static final long ROWS = 131;
    private static final long COLS = 150;

    @ParameterizedTest
    @EnumSource
    void stencilStepsShareOneLaunchForEveryBoundaryMode(GpuFixture fixture) {
        assertThat(countLaunches(fixture, DType.F32, 1, false, WRAP, NEAREST)).isEqualTo(1);
        assertThat(countLaunches(fixture, DType.I64, 1, false, REFLECT, WRAP)).isEqualTo(1);
        assertThat(countLaunches(fixture, DType.U8, 2, false, REFLECT)).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void requestedIntermediateStepIsMaterialized(GpuFixture fixture) {
        assertThat(countLaunches(fixture, DType.F32, 1, true, WRAP, WRAP)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"opencl", "cuda"})
    void fusedLoopStepsAreBitwiseEqualToUnfused(String device) {
        Devices.runOn(device, () -> {
            Matrix start = Workbench.rand(512, 515).eval();
            Matrix fused = start;
            Matrix stepwise = start;
            for (int step = 0; step < 4; step++) {
                fused = diffuse(fused);
                stepwise = diffuse(stepwise.on("cpu"));
            }
            assertThat(Workbench.explain(fused, "cpu").toString()).contains("512 x 515");
            long before = Workbench.session().stats().launches();
            fused.eval();
            assertThat(Workbench.session().stats().launches() - before).isLessThanOrEqualTo(2);
            assertThat(Arrays.mismatch(fused.toVector(), stepwise.toVector())).isEqualTo(-1);
        });
    }

    private static Matrix diffuse(Matrix elements) {
        Matrix neighbourSum = elements.roll(1, 0)
                .add(elements.roll(-1, 0))
                .add(elements.shift(0, 1))
                .add(elements.shift(0, -1));
        return elements.add(neighbourSum.sub(elements.mul(4)).mul(0.1));
    }

    private static long countLaunches(
            GpuFixture fixture, DType type, int shift, boolean storesAllSteps, Edge... edges) {
        KernelFixture kernelCase = new KernelFixture();
        IndexMap dense = IndexMap.dense(ROWS, COLS);
        int current = kernelCase.addRandomBuffer(type, ROWS * COLS, 0, 9);
        LoopInput weights = kernelCase.createLoad(
                kernelCase.addRandomBuffer(type, COLS, 0, 3),
                IndexMap.of(0, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.UNIT_STRIDE));
        List<LoopNest> loopNests = new ArrayList<>();
        for (Edge edge : edges) {
            List<LoopInput> inputs = List.of(
                    kernelCase.createLoad(current, dense),
                    kernelCase.createLoad(current, createShiftedIndexMap(edge, -shift, 0)),
                    kernelCase.createLoad(current, createShiftedIndexMap(edge, 0, shift)),
                    kernelCase.createLoad(current, createShiftedIndexMap(edge, shift, -shift)),
                    weights);
            boolean isStored = storesAllSteps || loopNests.size() == edges.length - 1;
            current = isStored
                    ? kernelCase.addResultBuffer(type, ROWS * COLS)
                    : kernelCase.addLocalBuffer(type, ROWS, COLS);
            loopNests.add(KernelFixture.createLoopNest(
                    ROWS,
                    COLS,
                    inputs,
                    in -> List.of(in.get(0)
                            .sub(in.get(1))
                            .mul(in.get(2))
                            .add(in.get(3).mul(in.get(4)))),
                    kernelCase.createStore(current, dense)));
        }
        long before = fixture.counters().launches();
        kernelCase.assertMatchesReference(fixture.getSpecializingDevice(), kernelCase.createFusedKernel(loopNests));
        return fixture.counters().launches() - before;
    }

    private static IndexMap createShiftedIndexMap(Edge edge, long rowShift, long colShift) {
        return IndexMap.of(
                0,
                new AxisIndexMap(COLS, rowShift == 0 ? null : new BoundaryMap(edge, rowShift, 1, ROWS)),
                new AxisIndexMap(1, colShift == 0 ? null : new BoundaryMap(edge, colShift, 1, COLS)));
    }
}
