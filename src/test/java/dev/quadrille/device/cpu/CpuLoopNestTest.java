package dev.quadrille.device.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.Workbench;
import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.Device;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Term;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.KernelFixture;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class CpuLoopNestTest {
    private static final String SHAPES = "dev.quadrille.device.cpu.CpuLoopNestTest#listShapes";
    private static final IndexMap BROADCAST_ROW = IndexMap.of(0, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.UNIT_STRIDE);

    static Stream<long[]> listShapes() {
        return Stream.of(
                new long[] {1, 1},
                new long[] {7, 5},
                new long[] {1, 40_001},
                new long[] {20_001, 1},
                new long[] {12_001, 3},
                new long[] {3, 18_001},
                new long[] {600, 32},
                new long[] {131, 301},
                new long[] {37, 64},
                new long[] {9, 1541},
                new long[] {70, 2101});
    }

    @ParameterizedTest
    @MethodSource(SHAPES)
    void loadsAndStoresSupportEveryIndexMap(long[] shape) {
        long rows = shape[0];
        long cols = shape[1];
        IndexMap dense = IndexMap.dense(rows, cols);
        List<IndexMap> sources = List.of(
                IndexMap.dense(cols, rows).transposed(),
                IndexMap.of(2 * rows * cols - 1, AxisIndexMap.ofStride(-2 * cols), AxisIndexMap.ofStride(-2)),
                BROADCAST_ROW,
                IndexMap.of(0, AxisIndexMap.UNIT_STRIDE, AxisIndexMap.ZERO_STRIDE),
                IndexMap.of(1, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.ZERO_STRIDE),
                IndexMap.of(
                        0,
                        createBoundaryAxisMap(cols, Edge.WRAP, -1, 1, rows),
                        createBoundaryAxisMap(1, Edge.WRAP, 2, 1, cols)),
                IndexMap.of(
                        0,
                        createBoundaryAxisMap(cols, Edge.NEAREST, rows + 2, -2, rows),
                        createBoundaryAxisMap(1, Edge.REFLECT, -9, 3, cols)),
                IndexMap.of(
                        0,
                        createBoundaryAxisMap(cols, Edge.REFLECT, 3, -1, rows),
                        createBoundaryAxisMap(1, Edge.NEAREST, -2, 1, cols)));
        List<IndexMap> targets = List.of(
                dense,
                IndexMap.dense(cols, rows).transposed(),
                IndexMap.of(1, AxisIndexMap.ofStride(cols + 1), AxisIndexMap.UNIT_STRIDE));
        List<DType> types = List.of(DType.F64, DType.U8, DType.F32, DType.I16);
        for (int index = 0; index < sources.size(); index++) {
            DType type = types.get(index % types.size());
            IndexMap source = sources.get(index);
            KernelFixture fixture = new KernelFixture();
            LoopNest nest = KernelFixture.createLoopNest(
                    rows,
                    cols,
                    List.of(
                            fixture.createLoad(fixture.addRandomBuffer(type, 2 * rows * cols), source),
                            new LoopInput.Index(source)),
                    inputs -> inputs,
                    fixture.createStore(
                            fixture.addResultBuffer(type, rows * (cols + 1)), targets.get(index % targets.size())),
                    fixture.createStore(fixture.addResultBuffer(DType.I64, rows * cols), dense));
            InstructionSet.HOST.check(fixture, fixture.createFusedKernel(List.of(nest)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void transposedReversedAndStridedLoadsMatchReference(InstructionSet instructionSet) {
        for (long[] shape : new long[][] {{7, 5}, {9, 17}, {41, 331}, {2, 2101}}) {
            long rows = shape[0];
            long cols = shape[1];
            List<IndexMap> sources = List.of(
                    IndexMap.dense(cols, rows).transposed(),
                    IndexMap.of((cols - 1) * rows, AxisIndexMap.UNIT_STRIDE, AxisIndexMap.ofStride(-rows)),
                    IndexMap.of(cols - 1, AxisIndexMap.ofStride(cols), AxisIndexMap.ofStride(-1)),
                    IndexMap.of(1, AxisIndexMap.ofStride(2 * cols), AxisIndexMap.ofStride(2)),
                    IndexMap.of(2, AxisIndexMap.ofStride(3 * cols), AxisIndexMap.ofStride(3)),
                    IndexMap.of(3, AxisIndexMap.ofStride(4 * cols), AxisIndexMap.ofStride(4)));
            for (DType type : List.of(DType.F64, DType.F32)) {
                for (IndexMap source : sources) {
                    KernelFixture fixture = new KernelFixture();
                    LoopNest nest = KernelFixture.createLoopNest(
                            rows,
                            cols,
                            List.of(fixture.createLoad(fixture.addRandomBuffer(type, 4 * rows * cols), source)),
                            inputs -> inputs,
                            fixture.createStore(
                                    fixture.addResultBuffer(type, rows * cols), IndexMap.dense(rows, cols)));
                    instructionSet.check(fixture, fixture.createFusedKernel(List.of(nest)));
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource(SHAPES)
    void separateAndFusedReductionsMatchReference(long[] shape) {
        for (ReductionAxes axes : ReductionAxes.values()) {
            checkReductions(InstructionSet.HOST, DType.F64, Reduction.SUM, shape, axes);
        }
        checkReductions(InstructionSet.HOST, DType.F32, Reduction.MAX, shape, ReductionAxes.values());
    }

    @Test
    void longRowIsReducedAcrossNativeCalls() {
        Matrix rows = Workbench.arange(64L * 300_001).reshape(64, -1).on("cpu");
        Matrix positions =
                Workbench.arange(300_001).t().add(Workbench.arange(64).mul(0)).on("cpu");

        assertThat(rows.sum().item()).isEqualTo(64.0 * 300_001 * (64.0 * 300_001 - 1) / 2);
        assertThat(positions.sum(1).toVector()).containsOnly(300_001.0 * 300_000 / 2);
        assertThat(positions.argmax(1).toVector()).containsOnly(300_000);
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeReducesAtEveryVectorWidth(InstructionSet instructionSet) {
        for (DType type : List.of(DType.I8, DType.U16, DType.I32, DType.U64, DType.F32, DType.F64)) {
            for (Reduction reduction : Reduction.values()) {
                if (reduction.resultType(type) == type) {
                    long[] shape = reduction == Reduction.PRODUCT ? new long[] {2, 3} : new long[] {5, 67};
                    checkReductions(instructionSet, type, reduction, shape, ReductionAxes.values());
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource(SHAPES)
    void stagesShareRowBlocksInOneLaunch(long[] shape) {
        long rows = shape[0];
        long cols = shape[1];
        KernelFixture fixture = new KernelFixture();
        IndexMap dense = IndexMap.dense(rows, cols);
        LoopInput values = fixture.createLoad(fixture.addRandomBuffer(DType.F32, rows * cols), dense);
        int rowMaxima = fixture.addLocalBuffer(DType.F32, rows, 1);
        int shifted = fixture.addLocalBuffer(DType.F32, rows, cols);
        int sums = fixture.addResultBuffer(DType.F32, cols);
        LoopInput perRow = fixture.createLoad(rowMaxima, IndexMap.dense(rows, 1));
        List<LoopNest> stages = List.of(
                KernelFixture.createLoopNest(
                        rows,
                        cols,
                        List.of(values),
                        inputs -> inputs,
                        fixture.createReduce(rowMaxima, Reduction.MAX, ReductionAxes.EACH_ROW)),
                KernelFixture.createLoopNest(
                        rows,
                        1,
                        List.of(perRow),
                        inputs -> List.of(inputs.get(0), inputs.get(0)),
                        fixture.createReduce(fixture.addResultBuffer(DType.F32, 1), Reduction.SUM, ReductionAxes.ALL),
                        fixture.createReduce(
                                fixture.addResultBuffer(DType.F32, 1), Reduction.MIN, ReductionAxes.EACH_COLUMN)),
                KernelFixture.createLoopNest(
                        rows,
                        cols,
                        List.of(values, perRow),
                        inputs -> List.of(inputs.get(0).sub(inputs.get(1))),
                        fixture.createStore(shifted, dense)),
                KernelFixture.createLoopNest(
                        rows,
                        cols,
                        List.of(fixture.createLoad(shifted, dense), perRow),
                        inputs -> List.of(inputs.get(0).mul(inputs.get(1))),
                        fixture.createReduce(sums, Reduction.SUM, ReductionAxes.EACH_COLUMN)));
        LoopNest epilogue = KernelFixture.createLoopNest(
                1,
                1,
                List.of(fixture.createLoad(
                        sums, IndexMap.of(cols - 1, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.ZERO_STRIDE))),
                inputs -> inputs,
                fixture.createStore(fixture.addResultBuffer(DType.F32, 1), IndexMap.dense(1, 1)));
        Counters counters = new Counters();
        fixture.assertMatchesReference(
                InstructionSet.HOST.createDevice(counters, new ThreadPool(2)),
                fixture.createFusedKernel(stages, epilogue));
        assertThat(counters.launches()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"I32", "I64", "F32", "F64"})
    void matmulRunsAloneOrFusedByRowBlock(DType type) {
        for (boolean isFused : List.of(false, true)) {
            long rows = isFused ? 1500 : 70;
            long cols = isFused ? 12 : 515;
            long innerSize = isFused ? 5 : 67;
            KernelFixture fixture = new KernelFixture();
            int values =
                    isFused ? fixture.addLocalBuffer(type, rows, cols) : fixture.addResultBuffer(type, rows * cols);
            Matmul.GemmOperand left = new Matmul.GemmOperand(
                    fixture.addRandomBuffer(type, 1 + rows * innerSize, 1, 9), 1, isFused ? innerSize : rows, !isFused);
            Matmul.GemmOperand right = new Matmul.GemmOperand(
                    fixture.addRandomBuffer(type, cols * innerSize, 1, 9), 0, isFused ? innerSize : cols, isFused);
            Matmul matmul = new Matmul(type, rows, cols, innerSize, left, right, values);
            LoopNest rowMinimum = KernelFixture.createLoopNest(
                    rows,
                    cols,
                    List.of(fixture.createLoad(values, IndexMap.dense(rows, cols))),
                    inputs -> inputs,
                    fixture.createReduce(fixture.addResultBuffer(type, rows), Reduction.MIN, ReductionAxes.EACH_ROW));
            InstructionSet.HOST.check(
                    fixture, fixture.createFusedKernel(isFused ? List.of(matmul, rowMinimum) : List.of(matmul)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "F64, HOST, 1, 13, 9, 4001, true",
        "F32, AVX2, 1, 5, 21, 9000, false",
        "I32, HOST, 1, 40, 64, 700, true",
        "F64, HOST, 1, 101, 37, 131, false",
        "F32, AVX2, 1, 97, 70, 130, false",
        "F64, HOST, 900, 11, 5, 7, false",
        "F64, SSE2, 40, 3, 1, 300, false",
        "I64, AVX2, 7, 1, 19, 4, false"
    })
    void thinPackedOrBatchedMatmulMatchesReference(
            DType type,
            InstructionSet instructionSet,
            long pageCount,
            long pageRows,
            long cols,
            long innerSize,
            boolean isTransposed) {
        long rows = pageCount * pageRows;
        KernelFixture fixture = new KernelFixture();
        Matmul.GemmOperand left = new Matmul.GemmOperand(
                fixture.addRandomBuffer(type, 1 + rows * innerSize, 1, 9),
                1,
                isTransposed ? rows : innerSize,
                isTransposed);
        Matmul.GemmOperand right = new Matmul.GemmOperand(
                fixture.addRandomBuffer(type, 2 + pageCount * innerSize * cols, 1, 9), 2, cols, false);
        int result = fixture.addResultBuffer(type, rows * cols);

        instructionSet.check(
                fixture,
                fixture.createFusedKernel(
                        List.of(new Matmul(type, rows, cols, innerSize, left, right, result, pageCount))));
    }

    @ParameterizedTest
    @EnumSource(names = "ZERO", mode = EnumSource.Mode.EXCLUDE)
    void stencilMatchesReferenceInInteriorAndAtBoundaries(Edge edge) {
        long rows = 67;
        long cols = 300;
        KernelFixture fixture = new KernelFixture();
        int values = fixture.addRandomBuffer(DType.F64, rows * cols);
        List<LoopInput> neighbors = List.of(
                fixture.createLoad(
                        values,
                        IndexMap.of(
                                0,
                                createBoundaryAxisMap(cols, edge, 1, 1, rows),
                                createBoundaryAxisMap(1, edge, -3, 1, cols))),
                fixture.createLoad(
                        values,
                        IndexMap.of(0, AxisIndexMap.ofStride(cols), createBoundaryAxisMap(1, edge, 2, 1, cols))),
                fixture.createLoad(
                        values,
                        IndexMap.of(0, AxisIndexMap.ofStride(cols), createBoundaryAxisMap(1, edge, cols, -1, cols))));
        LoopNest nest = KernelFixture.createLoopNest(
                rows,
                cols,
                neighbors,
                inputs ->
                        List.of(inputs.get(0).mul(16).add(inputs.get(1)).mul(16).add(inputs.get(2))),
                fixture.createStore(fixture.addResultBuffer(DType.F64, rows * cols), IndexMap.dense(rows, cols)));
        InstructionSet.HOST.check(fixture, fixture.createFusedKernel(List.of(nest)));
    }

    @Test
    void lookupReadsOnlyActiveLanes() {
        KernelFixture fixture = new KernelFixture();
        LoopNest nest = KernelFixture.createLoopNest(
                1,
                13,
                List.of(
                        fixture.createLoad(fixture.addRandomBuffer(DType.I64, 13, 0, 8), BROADCAST_ROW),
                        new LoopInput.Table(DType.I16, fixture.addRandomBuffer(DType.I16, 10))),
                inputs -> List.of(new Term.Lookup(DType.I16, 1, inputs.get(0).add(1)).neg()),
                fixture.createStore(fixture.addResultBuffer(DType.I16, 13), BROADCAST_ROW));
        InstructionSet.HOST.check(fixture, fixture.createFusedKernel(List.of(nest)));
    }

    @ParameterizedTest
    @EnumSource
    void productReductionIsIndependentOfThreadCount(ReductionAxes axes) {
        List<long[]> results = new ArrayList<>();
        for (InstructionSet instructionSet : List.of(InstructionSet.HOST, InstructionSet.HOST)) {
            KernelFixture fixture = new KernelFixture();
            int result = fixture.addResultBuffer(DType.F64, 700);
            LoopNest nest = KernelFixture.createLoopNest(
                    700,
                    300,
                    List.of(fixture.createLoad(
                            fixture.addRandomBuffer(DType.F64, 700 * 300), IndexMap.dense(700, 300))),
                    inputs -> List.of(inputs.get(0).mul(1e-5).add(1)),
                    fixture.createReduce(result, Reduction.PRODUCT, axes));
            Device device = instructionSet.createDevice(new Counters(), new ThreadPool(1 + 3 * results.size()));
            results.add(fixture.run(device, device.prepare(fixture.createFusedKernel(List.of(nest))))
                    .get(result));
        }
        assertThat(results.getFirst()).isEqualTo(results.getLast());
    }

    @Test
    void shapesAndScalarsCompileOneFunctionPerAccessPattern() {
        Counters counters = new Counters();
        Device device = InstructionSet.HOST.createDevice(counters, new ThreadPool(1));
        for (long cols = 1; cols <= 200; cols++) {
            long rows = 1 + cols % 5;
            KernelFixture fixture = new KernelFixture();
            IndexMap source = cols % 2 == 0 ? IndexMap.dense(rows, cols) : IndexMap.dense(rows, 1);
            LoopNest nest = KernelFixture.createLoopNest(
                    rows,
                    cols,
                    List.of(
                            fixture.createLoad(fixture.addRandomBuffer(DType.I64, rows * cols), source),
                            fixture.addScalar(DType.I64, cols)),
                    inputs -> List.of(inputs.get(0).xor(inputs.get(1))),
                    fixture.createStore(fixture.addResultBuffer(DType.I64, rows * cols), IndexMap.dense(rows, cols)));
            fixture.assertMatchesReference(device, fixture.createFusedKernel(List.of(nest)));
        }
        assertThat(counters.compiles()).isEqualTo(3);
    }

    private static AxisIndexMap createBoundaryAxisMap(long stride, Edge edge, long start, long step, long size) {
        return new AxisIndexMap(stride, new BoundaryMap(edge, start, step, size));
    }

    private static void checkReductions(
            InstructionSet instructionSet, DType type, Reduction reduction, long[] shape, ReductionAxes... allAxes) {
        long rows = shape[0];
        long cols = shape[1];
        KernelFixture fixture = new KernelFixture();
        Sink[] sinks = Stream.of(allAxes)
                .map(axes -> fixture.createReduce(
                        fixture.addResultBuffer(type, axes.resultRows(rows) * axes.resultCols(cols)), reduction, axes))
                .toArray(Sink[]::new);
        int values = reduction == Reduction.PRODUCT
                ? fixture.addRandomBuffer(type, rows * cols)
                : fixture.addRandomBuffer(type, rows * cols, -9000, 9000);
        LoopNest nest = KernelFixture.createLoopNest(
                rows,
                cols,
                List.of(fixture.createLoad(values, IndexMap.dense(rows, cols))),
                inputs -> Collections.nCopies(sinks.length, inputs.get(0).add(1)),
                sinks);
        instructionSet.check(fixture, fixture.createFusedKernel(List.of(nest)));
    }
}
