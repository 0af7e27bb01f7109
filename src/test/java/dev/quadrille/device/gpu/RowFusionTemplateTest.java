package dev.quadrille.device.gpu;

import static dev.quadrille.graph.DType.F32;
import static dev.quadrille.graph.DType.I64;
import static dev.quadrille.graph.ReductionAxes.EACH_COLUMN;
import static dev.quadrille.graph.ReductionAxes.EACH_ROW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.Device;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Term;
import dev.quadrille.testing.KernelFixture;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowFusionTemplateTest {
    private static final IndexMap BROADCAST_ROW = IndexMap.of(0, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.UNIT_STRIDE);

    @ParameterizedTest
    @EnumSource
    void rowReductionsFuseWithConsumersIntoOneLaunch(GpuFixture fixture) {
        assertThat(normalizeRows(fixture, fixture.getGenericDevice(), 37, 10)).isEqualTo(1);
        assertThat(normalizeRows(fixture, fixture.getGenericDevice(), 1, 60)).isEqualTo(1);
        assertThat(normalizeRows(fixture, fixture.getSpecializingDevice(), 9, 1000))
                .isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void rowsExceedingRegistersUseOneLaunchPerStage(GpuFixture fixture) {
        assertThat(normalizeRows(fixture, fixture.getGenericDevice(), 2, 9000)).isGreaterThanOrEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource
    void epilogueOfColumnSumRunsInMergeLaunch(GpuFixture fixture) {
        long rows = 700;
        long cols = 64;
        KernelFixture kernelCase = new KernelFixture();
        LoopInput samples =
                kernelCase.createLoad(kernelCase.addRandomBuffer(F32, rows * cols), IndexMap.dense(rows, cols));
        LoopInput weights = kernelCase.createLoad(kernelCase.addRandomBuffer(F32, cols), BROADCAST_ROW);
        int scores = kernelCase.addLocalBuffer(F32, rows, 1);
        int errors = kernelCase.addResultBuffer(F32, rows);
        int gradient = kernelCase.addResultBuffer(F32, cols);
        IndexMap column = IndexMap.dense(rows, 1);
        List<LoopNest> stages = List.of(
                KernelFixture.createLoopNest(
                        rows,
                        cols,
                        List.of(samples, weights),
                        RowFusionTemplateTest::multiply,
                        kernelCase.createReduce(scores, Reduction.SUM, EACH_ROW)),
                KernelFixture.createLoopNest(
                        rows,
                        1,
                        List.of(
                                kernelCase.createLoad(scores, column),
                                kernelCase.createLoad(kernelCase.addRandomBuffer(F32, rows), column)),
                        in -> List.of(in.get(0).sub(in.get(1)), in.get(0)),
                        kernelCase.createStore(errors, column),
                        kernelCase.createReduce(kernelCase.addResultBuffer(F32, 1), Reduction.SUM, ReductionAxes.ALL)),
                KernelFixture.createLoopNest(
                        rows,
                        cols,
                        List.of(samples, kernelCase.createLoad(errors, column)),
                        RowFusionTemplateTest::multiply,
                        kernelCase.createReduce(gradient, Reduction.SUM, EACH_COLUMN)));
        LoopNest update = KernelFixture.createLoopNest(
                1,
                cols,
                List.of(
                        weights,
                        kernelCase.createLoad(
                                gradient, IndexMap.of(cols - 1, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.ofStride(-1)))),
                in -> List.of(in.get(0).sub(in.get(1).mul(0.5))),
                kernelCase.createStore(kernelCase.addResultBuffer(F32, cols), BROADCAST_ROW));
        assertThat(countLaunches(
                        fixture,
                        fixture.getSpecializingDevice(),
                        kernelCase,
                        kernelCase.createFusedKernel(stages, update)))
                .isEqualTo(2);
    }

    @ParameterizedTest
    @EnumSource
    void matmulWithSmallRightOperandFusesWithRowReductions(GpuFixture fixture) {
        for (Device device : List.of(fixture.getGenericDevice(), fixture.getSpecializingDevice())) {
            long rows = 301;
            long cols = 28;
            long innerSize = 16;
            KernelFixture kernelCase = new KernelFixture();
            int distances = device == fixture.getGenericDevice()
                    ? kernelCase.addResultBuffer(F32, rows * cols)
                    : kernelCase.addLocalBuffer(F32, rows, cols);
            int minima = kernelCase.addLocalBuffer(F32, rows, 1);
            LoopInput distance = kernelCase.createLoad(distances, IndexMap.dense(rows, cols));
            List<Stage> stages = List.of(
                    new Matmul(
                            F32,
                            rows,
                            cols,
                            innerSize,
                            new Matmul.GemmOperand(
                                    kernelCase.addRandomBuffer(F32, rows * innerSize), 0, innerSize, false),
                            new Matmul.GemmOperand(
                                    kernelCase.addRandomBuffer(F32, cols * innerSize), 0, innerSize, true),
                            distances),
                    KernelFixture.createLoopNest(
                            rows,
                            cols,
                            List.of(distance),
                            in -> in,
                            kernelCase.createReduce(minima, Reduction.MIN, EACH_ROW)),
                    KernelFixture.createLoopNest(
                            rows,
                            cols,
                            List.of(
                                    distance,
                                    kernelCase.createLoad(minima, IndexMap.dense(rows, 1)),
                                    new LoopInput.Index(BROADCAST_ROW)),
                            in -> List.of(in.get(0)
                                    .eq(in.get(1))
                                    .select(in.get(2), in.get(2).constant(cols))),
                            kernelCase.createReduce(kernelCase.addResultBuffer(I64, rows), Reduction.MIN, EACH_ROW)));
            assertThat(countLaunches(fixture, device, kernelCase, kernelCase.createFusedKernel(stages)))
                    .isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void localReadWithDifferentIndexMapIsMaterialized(GpuFixture fixture) {
        KernelFixture kernelCase = new KernelFixture();
        int local = kernelCase.addLocalBuffer(F32, 5, 6);
        IndexMap dense = IndexMap.dense(5, 6);
        List<LoopNest> stages = List.of(
                KernelFixture.createLoopNest(
                        5,
                        6,
                        List.of(kernelCase.createLoad(kernelCase.addRandomBuffer(F32, 30), dense)),
                        in -> in,
                        kernelCase.createStore(local, dense)),
                KernelFixture.createLoopNest(
                        5,
                        6,
                        List.of(kernelCase.createLoad(
                                local, IndexMap.of(5, AxisIndexMap.ofStride(6), AxisIndexMap.ofStride(-1)))),
                        in -> in,
                        kernelCase.createStore(kernelCase.addResultBuffer(F32, 30), dense)));
        assertThat(countLaunches(fixture, fixture.getGenericDevice(), kernelCase, kernelCase.createFusedKernel(stages)))
                .isEqualTo(2);
    }

    private static long normalizeRows(GpuFixture fixture, Device device, long rows, long cols) {
        KernelFixture kernelCase = new KernelFixture();
        IndexMap dense = IndexMap.dense(rows, cols);
        IndexMap column = IndexMap.dense(rows, 1);
        LoopInput elements = kernelCase.createLoad(kernelCase.addRandomBuffer(F32, rows * cols), dense);
        int maxima = kernelCase.addLocalBuffer(F32, rows, 1);
        int shifted = kernelCase.addLocalBuffer(F32, rows, cols);
        int sums = kernelCase.addResultBuffer(F32, rows);
        List<LoopNest> stages = List.of(
                KernelFixture.createLoopNest(
                        rows,
                        cols,
                        List.of(elements),
                        in -> in,
                        kernelCase.createReduce(maxima, Reduction.MAX, EACH_ROW)),
                KernelFixture.createLoopNest(
                        rows,
                        cols,
                        List.of(elements, kernelCase.createLoad(maxima, column)),
                        in -> Collections.nCopies(2, in.get(0).sub(in.get(1))),
                        kernelCase.createStore(shifted, dense),
                        kernelCase.createReduce(sums, Reduction.SUM, EACH_ROW)),
                KernelFixture.createLoopNest(
                        rows,
                        cols,
                        List.of(kernelCase.createLoad(shifted, dense), kernelCase.createLoad(sums, column)),
                        in -> List.of(in.get(0).div(in.get(1))),
                        kernelCase.createStore(kernelCase.addResultBuffer(F32, rows * cols), dense)));
        return countLaunches(fixture, device, kernelCase, kernelCase.createFusedKernel(stages));
    }

    private static List<Term> multiply(List<Term> factors) {
        return List.of(factors.get(0).mul(factors.get(1)));
    }

    private static long countLaunches(GpuFixture fixture, Device device, KernelFixture kernelCase, Kernel kernel) {
        long before = fixture.counters().launches();
        kernelCase.assertMatchesReference(device, kernel);
        return fixture.counters().launches() - before;
    }
}
