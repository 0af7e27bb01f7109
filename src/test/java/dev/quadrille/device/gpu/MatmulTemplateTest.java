package dev.quadrille.device.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.device.Device;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.DType;
import dev.quadrille.testing.KernelFixture;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MatmulTemplateTest {
    @ParameterizedTest
    @EnumSource
    void allFourLayoutsMatchReferenceAtUnalignedSizes(GpuFixture fixture) {
        for (int layout = 0; layout < 4; layout++) {
            DType type = List.of(DType.F64, DType.F32, DType.I32, DType.I64).get(layout);
            check(fixture.getGenericDevice(), type, 2, 2, 2, layout, 1);
            check(fixture.getGenericDevice(), type, 67, 35, 19, layout, 3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void largeVectorizedTilesMatchReference(GpuFixture fixture) {
        check(fixture.getSpecializingDevice(), DType.F32, 132, 140, 260, 0, 4);
        check(fixture.getSpecializingDevice(), DType.F64, 132, 140, 20, 3, 4);
    }

    @ParameterizedTest
    @EnumSource
    void skinnyAndSplitMatmulsMatchReference(GpuFixture fixture) {
        check(fixture.getSpecializingDevice(), DType.F32, 300, 4, 40, 1, 0);
        check(fixture.getSpecializingDevice(), DType.F32, 3, 300, 41, 2, 0);
        check(fixture.getGenericDevice(), DType.F64, 9, 9, 3001, 0, 1);
    }

    @ParameterizedTest
    @EnumSource
    void elementwiseEpilogueAddsNoLaunch(GpuFixture fixture) {
        assertThat(countLaunchesWithBias(fixture, 68, 72, 40, false)).isEqualTo(1);
        assertThat(countLaunchesWithBias(fixture, 67, 71, 40, true)).isEqualTo(1);
        // The second launch reduces the splits of the inner dimension.
        assertThat(countLaunchesWithBias(fixture, 20, 24, 300, false)).isEqualTo(2);
    }

    private static long countLaunchesWithBias(
            GpuFixture fixture, long rows, long cols, long innerSize, boolean storesMatmul) {
        DType type = DType.F32;
        KernelFixture kernelCase = new KernelFixture();
        int result = storesMatmul
                ? kernelCase.addResultBuffer(type, rows * cols)
                : kernelCase.addLocalBuffer(type, rows, cols);
        Matmul matmul = new Matmul(
                type,
                rows,
                cols,
                innerSize,
                createOperand(kernelCase, type, rows, innerSize, false, 0),
                createOperand(kernelCase, type, innerSize, cols, false, 0),
                result);
        IndexMap dense = IndexMap.dense(rows, cols);
        LoopNest biased = KernelFixture.createLoopNest(
                rows,
                cols,
                List.of(
                        kernelCase.createLoad(result, dense),
                        kernelCase.createLoad(
                                kernelCase.addRandomBuffer(type, cols),
                                IndexMap.of(0, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.UNIT_STRIDE))),
                in -> List.of(in.get(0).add(in.get(1)), in.get(0).cast(DType.F64)),
                kernelCase.createStore(kernelCase.addResultBuffer(type, rows * cols), dense),
                kernelCase.createStore(kernelCase.addResultBuffer(DType.F64, rows * cols), dense));
        long before = fixture.counters().launches();
        kernelCase.assertMatchesReference(
                fixture.getSpecializingDevice(), kernelCase.createFusedKernel(List.of(matmul, biased)));
        return fixture.counters().launches() - before;
    }

    @Test
    void vendorLibraryMatchesReferenceForEachLayout() {
        for (int layout = 0; layout < 4; layout++) {
            check(GpuFixture.CUDA.getGenericDevice(), layout < 2 ? DType.F32 : DType.F64, 410, 420, 400, layout, 3);
        }
    }

    // Bit 0 of layout transposes the left operand and bit 1 the right. padding is both the offset and the extra leading
    // dimension.
    private static void check(
            Device device, DType type, long rows, long cols, long innerSize, int layout, int padding) {
        KernelFixture kernelCase = new KernelFixture();
        Matmul.GemmOperand left = createOperand(kernelCase, type, rows, innerSize, (layout & 1) != 0, padding);
        Matmul.GemmOperand right = createOperand(kernelCase, type, innerSize, cols, (layout & 2) != 0, padding);
        Matmul matmul =
                new Matmul(type, rows, cols, innerSize, left, right, kernelCase.addResultBuffer(type, rows * cols));
        kernelCase.assertMatchesReference(device, kernelCase.createFusedKernel(List.of(matmul)));
    }

    private static Matmul.GemmOperand createOperand(
            KernelFixture kernelCase, DType type, long rows, long cols, boolean transposed, int padding) {
        long leading = (transposed ? rows : cols) + padding;
        int buffer = kernelCase.addRandomBuffer(type, padding + leading * (transposed ? cols : rows), 1, 9);
        return new Matmul.GemmOperand(buffer, padding, leading, transposed);
    }
}
