package dev.quadrille.device.gpu;

import static dev.quadrille.graph.DType.F32;
import static dev.quadrille.graph.DType.F64;
import static dev.quadrille.graph.DType.I64;
import static dev.quadrille.graph.DType.U8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.Device;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Term;
import dev.quadrille.testing.KernelFixture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GpuLoopNestTest {
    @ParameterizedTest
    @EnumSource
    void allIndexMapKindsMatchReference(GpuFixture fixture) {
        for (Device device : List.of(fixture.getGenericDevice(), fixture.getSpecializingDevice())) {
            long rows = 13;
            long cols = 24;
            KernelFixture kernelCase = new KernelFixture();
            int elements = kernelCase.addRandomBuffer(F32, 2 * rows * cols);
            List<LoopInput> inputs = new ArrayList<>();
            for (IndexMap address : List.of(
                    IndexMap.dense(rows, cols),
                    IndexMap.of(1, AxisIndexMap.ofStride(2 * cols), AxisIndexMap.UNIT_STRIDE),
                    IndexMap.of(rows * cols, AxisIndexMap.ofStride(-cols), AxisIndexMap.ofStride(-1)),
                    IndexMap.of(4, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.UNIT_STRIDE),
                    IndexMap.of(0, AxisIndexMap.ofStride(3), AxisIndexMap.ZERO_STRIDE),
                    IndexMap.of(5, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.ZERO_STRIDE),
                    IndexMap.of(
                            0,
                            new AxisIndexMap(cols, new BoundaryMap(Edge.WRAP, 12, 1, rows)),
                            AxisIndexMap.UNIT_STRIDE),
                    IndexMap.of(
                            0,
                            new AxisIndexMap(cols, new BoundaryMap(Edge.NEAREST, -3, 2, rows)),
                            new AxisIndexMap(1, new BoundaryMap(Edge.WRAP, -9, 1, 3))),
                    IndexMap.of(
                            0,
                            AxisIndexMap.ofStride(cols),
                            new AxisIndexMap(2, new BoundaryMap(Edge.REFLECT, 20, -3, 5))))) {
                inputs.add(kernelCase.createLoad(elements, address));
            }
            inputs.add(new LoopInput.Index(IndexMap.of(2, AxisIndexMap.UNIT_STRIDE, AxisIndexMap.ofStride(rows))));
            inputs.add(new LoopInput.Table(F32, elements));
            LoopNest loopNest = KernelFixture.createLoopNest(
                    rows,
                    cols,
                    inputs,
                    in -> {
                        Term lookup = new Term.Lookup(F32, 10, in.get(9));
                        Term sum = in.subList(0, 9).stream()
                                .reduce(lookup, (total, element) -> total.mul(3).add(element));
                        return List.of(sum, sum.cast(U8));
                    },
                    kernelCase.createStore(kernelCase.addResultBuffer(F32, rows * cols), IndexMap.dense(rows, cols)),
                    kernelCase.createStore(
                            kernelCase.addResultBuffer(U8, 2 * rows * cols),
                            IndexMap.of(3, AxisIndexMap.ofStride(2 * cols), AxisIndexMap.UNIT_STRIDE)));
            kernelCase.assertMatchesReference(device, kernelCase.createFusedKernel(List.of(loopNest)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void elementwiseChainWithTransposeIsOneLaunch(GpuFixture fixture) {
        for (Device device : List.of(fixture.getGenericDevice(), fixture.getSpecializingDevice())) {
            KernelFixture kernelCase = new KernelFixture();
            LoopNest loopNest = KernelFixture.createLoopNest(
                    70,
                    45,
                    List.of(
                            kernelCase.createLoad(kernelCase.addRandomBuffer(F64, 70 * 45), IndexMap.dense(70, 45)),
                            kernelCase.createLoad(
                                    kernelCase.addRandomBuffer(F64, 70 * 45),
                                    IndexMap.dense(45, 70).transposed())),
                    in -> List.of(in.get(0).mul(2).sub(in.get(1))),
                    kernelCase.createStore(kernelCase.addResultBuffer(F64, 70 * 45), IndexMap.dense(70, 45)));
            long before = fixture.counters().launches();
            kernelCase.assertMatchesReference(device, kernelCase.createFusedKernel(List.of(loopNest)));
            assertThat(fixture.counters().launches() - before).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void shapesLayoutsAndScalarsShareOneKernel(GpuFixture fixture) {
        long before = fixture.counters().compiles();
        for (long size = 1; size <= 200; size++) {
            long rows = 1 + size % 17;
            KernelFixture kernelCase = new KernelFixture();
            IndexMap source = size % 2 == 0
                    ? IndexMap.dense(rows, size)
                    : IndexMap.dense(size, rows).transposed();
            LoopNest loopNest = KernelFixture.createLoopNest(
                    rows,
                    size,
                    List.of(
                            kernelCase.createLoad(kernelCase.addRandomBuffer(I64, rows * size), source),
                            kernelCase.addScalar(I64, size)),
                    in -> List.of(in.get(0).xor(in.get(1))),
                    kernelCase.createStore(kernelCase.addResultBuffer(I64, rows * size), IndexMap.dense(rows, size)));
            kernelCase.assertMatchesReference(
                    fixture.getGenericDevice(), kernelCase.createFusedKernel(List.of(loopNest)));
        }
        assertThat(fixture.counters().compiles() - before).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void loopNestWithMaximumInputsFitsArgumentLimit(GpuFixture fixture) {
        KernelFixture kernelCase = new KernelFixture();
        List<LoopInput> inputs = new ArrayList<>();
        for (int index = 0; index < LoopNest.MAX_INDEXED_INPUTS; index++) {
            BoundaryMap boundary = new BoundaryMap(Edge.NEAREST, index - 8, 1, 5);
            inputs.add(kernelCase.createLoad(
                    kernelCase.addRandomBuffer(I64, 25),
                    IndexMap.of(0, new AxisIndexMap(5, boundary), new AxisIndexMap(1, boundary))));
        }
        for (int index = 0; index < LoopNest.MAX_SCALAR_INPUTS; index++) {
            inputs.add(kernelCase.addScalar(I64, index));
        }
        LoopNest loopNest = KernelFixture.createLoopNest(
                5,
                5,
                inputs,
                in -> Collections.nCopies(
                        LoopNest.MAX_SINKS,
                        in.stream().reduce((a, b) -> a.mul(3).add(b)).orElseThrow()),
                Stream.generate(() -> kernelCase.createStore(kernelCase.addResultBuffer(I64, 25), IndexMap.dense(5, 5)))
                        .limit(LoopNest.MAX_SINKS)
                        .toArray(Sink[]::new));
        kernelCase.assertMatchesReference(fixture.getGenericDevice(), kernelCase.createFusedKernel(List.of(loopNest)));
    }

    @ParameterizedTest
    @EnumSource
    void reductionsMatchReferenceForEveryAspectRatio(GpuFixture fixture) {
        long[][] shapes = {{1, 1}, {1, 9000}, {9000, 1}, {5000, 3}, {3, 5000}, {130, 257}, {7, 16}};
        for (ReductionAxes axes : ReductionAxes.values()) {
            for (long[] shape : shapes) {
                checkReductions(fixture.getGenericDevice(), shape[0], shape[1], axes);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void vectorizedReductionsMatchReference(GpuFixture fixture) {
        checkReductions(fixture.getSpecializingDevice(), 300, 400, ReductionAxes.ALL);
        checkReductions(fixture.getSpecializingDevice(), 2, 40_000, ReductionAxes.EACH_ROW);
        checkReductions(fixture.getSpecializingDevice(), 3001, 28, ReductionAxes.EACH_COLUMN);
    }

    @ParameterizedTest
    @EnumSource
    void floatSumsCompensateRoundingError(GpuFixture fixture) {
        long rows = 100_000;
        KernelFixture kernelCase = new KernelFixture();
        long[] elements =
                LongStream.range(0, 3 * rows).map(at -> F32.bitsOf(0.1)).toArray();
        elements[1] = F32.bitsOf(1e9);
        elements[elements.length - 2] = F32.bitsOf(-1e9);
        elements[2] = F32.bitsOf(Double.POSITIVE_INFINITY);
        LoopNest loopNest =
                createReductions(kernelCase, kernelCase.addBuffer(F32, elements), rows, 3, ReductionAxes.EACH_COLUMN);
        long[] sums = kernelCase
                .run(
                        fixture.getGenericDevice(),
                        fixture.getGenericDevice().prepare(kernelCase.createFusedKernel(List.of(loopNest))))
                .get(1);
        assertThat(F32.toDouble(sums[0])).isEqualTo(10_000);
        assertThat(F32.toDouble(sums[1])).isBetween(9999.79, 9999.81);
        assertThat(F32.toDouble(sums[2])).isInfinite();
    }

    private static void checkReductions(Device device, long rows, long cols, ReductionAxes axes) {
        KernelFixture kernelCase = new KernelFixture();
        LoopNest loopNest =
                createReductions(kernelCase, kernelCase.addRandomBuffer(F32, rows * cols, -100, 100), rows, cols, axes);
        kernelCase.assertMatchesReference(device, kernelCase.createFusedKernel(List.of(loopNest)));
    }

    private static LoopNest createReductions(
            KernelFixture kernelCase, int elements, long rows, long cols, ReductionAxes axes) {
        long results = axes.resultRows(rows) * axes.resultCols(cols);
        return KernelFixture.createLoopNest(
                rows,
                cols,
                List.of(kernelCase.createLoad(elements, IndexMap.dense(rows, cols))),
                in -> List.of(in.get(0), in.get(0).cast(DType.I16)),
                kernelCase.createReduce(kernelCase.addResultBuffer(F32, results), Reduction.SUM, axes),
                kernelCase.createReduce(kernelCase.addResultBuffer(DType.I16, results), Reduction.MIN, axes));
    }
}
