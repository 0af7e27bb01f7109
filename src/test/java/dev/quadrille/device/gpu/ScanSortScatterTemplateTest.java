package dev.quadrille.device.gpu;

import static dev.quadrille.graph.DType.F32;
import static dev.quadrille.graph.DType.I32;
import static dev.quadrille.graph.DType.I64;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.RankRange;
import dev.quadrille.graph.Reduction;
import dev.quadrille.testing.KernelFixture;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScanSortScatterTemplateTest {
    private static final long[][] SHAPES = {
        {1, 1}, {5, 8}, {3, 9}, {2, 300}, {2, 3584}, {300, 2}, {1, 20_001}, {9001, 3}
    };

    @ParameterizedTest
    @EnumSource
    void scansCarryAcrossSegments(GpuFixture fixture) {
        for (Axis axis : Axis.values()) {
            for (long[] shape : SHAPES) {
                KernelFixture kernelCase = new KernelFixture();
                long elementCount = shape[0] * shape[1];
                int source = kernelCase.addRandomBuffer(F32, elementCount);
                Kernel scan = new Kernel.Scan(
                        F32,
                        shape[0],
                        shape[1],
                        Reduction.SUM,
                        axis,
                        source,
                        kernelCase.addResultBuffer(F32, elementCount));
                kernelCase.assertMatchesReference(fixture.getGenericDevice(), scan);
                kernelCase.assertMatchesReference(fixture.getSpecializingDevice(), scan);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void sortsAreStable(GpuFixture fixture) {
        for (long[] shape : SHAPES) {
            for (boolean positions : List.of(false, true)) {
                KernelFixture kernelCase = new KernelFixture();
                long elementCount = shape[0] * shape[1];
                DType type = positions ? I64 : I32;
                int keys = kernelCase.addRandomBuffer(type, elementCount, -50, 50);
                kernelCase.assertMatchesReference(
                        fixture.getGenericDevice(),
                        new Kernel.Sort(
                                type,
                                shape[0],
                                shape[1],
                                positions,
                                RankRange.all(shape[1]),
                                keys,
                                kernelCase.addResultBuffer(type, elementCount)));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void scattersSumRowsByIndexAndSkipOutOfRangeIndices(GpuFixture fixture) {
        for (long[] shape : SHAPES) {
            KernelFixture kernelCase = new KernelFixture();
            int indices = kernelCase.addRandomBuffer(I64, shape[0], -1, 4);
            int values = kernelCase.addRandomBuffer(F32, shape[0] * shape[1]);
            int result = kernelCase.addResultBuffer(F32, 4 * shape[1]);
            kernelCase.assertMatchesReference(
                    fixture.getGenericDevice(),
                    new Kernel.Scatter(F32, shape[0], shape[1], 4, false, indices, values, result));
        }
    }

    @ParameterizedTest
    @EnumSource
    void distinctScattersCopyAndLeaveZerosElsewhere(GpuFixture fixture) {
        KernelFixture kernelCase = new KernelFixture();
        int indices = kernelCase.addBuffer(I64, new long[] {3, -1, 0, Long.MAX_VALUE, 5});
        int values = kernelCase.addRandomBuffer(DType.F16, 5 * 3);
        int result = kernelCase.addResultBuffer(DType.F16, 5 * 3);
        kernelCase.assertMatchesReference(
                fixture.getGenericDevice(), new Kernel.Scatter(DType.F16, 5, 3, 5, true, indices, values, result));
    }
}
