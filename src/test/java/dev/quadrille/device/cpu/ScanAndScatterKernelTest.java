package dev.quadrille.device.cpu;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.Device;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Reduction;
import dev.quadrille.testing.KernelFixture;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScanAndScatterKernelTest {
    private static final String SHAPES = "dev.quadrille.device.cpu.CpuLoopNestTest#listShapes";

    private final Device device = InstructionSet.HOST.createDevice();

    @ParameterizedTest
    @MethodSource(SHAPES)
    void scansCarryTheirStateAlongEitherAxis(long[] shape) {
        for (Axis axis : Axis.values()) {
            for (DType type : List.of(DType.F64, DType.F32, DType.U8)) {
                KernelFixture fixture = new KernelFixture();
                long elementCount = shape[0] * shape[1];
                Reduction reduction = type.isFloating() ? Reduction.SUM : Reduction.MIN;
                int source = fixture.addRandomBuffer(type, elementCount, 1, 200);
                fixture.assertMatchesReference(
                        device,
                        new Kernel.Scan(
                                type,
                                shape[0],
                                shape[1],
                                reduction,
                                axis,
                                source,
                                fixture.addResultBuffer(type, elementCount)));
            }
        }
    }

    @ParameterizedTest
    @MethodSource(SHAPES)
    void scattersSumTheRowsOfEachIndexAndSkipIndicesOutOfRange(long[] shape) {
        KernelFixture fixture = new KernelFixture();
        int indices = fixture.addRandomBuffer(DType.I64, shape[0], -1, 5);
        int values = fixture.addRandomBuffer(DType.F64, shape[0] * shape[1]);
        int result = fixture.addResultBuffer(DType.F64, 5 * shape[1]);
        fixture.assertMatchesReference(
                device, new Kernel.Scatter(DType.F64, shape[0], shape[1], 5, false, indices, values, result));
    }

    @Test
    void distinctScatterZeroesUnindexedRows() {
        KernelFixture fixture = new KernelFixture();
        int indices = fixture.addBuffer(DType.I64, new long[] {2, Long.MIN_VALUE, 0});
        int values = fixture.addRandomBuffer(DType.U8, 3 * 17, 1, 9);
        fixture.assertMatchesReference(
                device,
                new Kernel.Scatter(DType.U8, 3, 17, 4, true, indices, values, fixture.addResultBuffer(DType.U8, 68)));
    }
}
