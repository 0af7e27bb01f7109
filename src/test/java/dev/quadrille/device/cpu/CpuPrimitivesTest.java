package dev.quadrille.device.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.Device;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;
import dev.quadrille.testing.EdgeValues;
import dev.quadrille.testing.KernelFixture;
import dev.quadrille.testing.PrimitiveTestTerms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CpuPrimitivesTest {
    private static final int EDGE_VALUE_COUNT = EdgeValues.COUNT;

    @ParameterizedTest
    @EnumSource
    void integerPrimitivesMatchJava(InstructionSet instructionSet) {
        checkFormulas(instructionSet, DType::isInteger, PrimitiveTestTerms::createIntegerTerms);
    }

    @ParameterizedTest
    @EnumSource
    void floatingPrimitivesMatchJava(InstructionSet instructionSet) {
        checkFormulas(
                instructionSet, type -> type == DType.F32 || type == DType.F64, PrimitiveTestTerms::createFloatTerms);
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeCastsToEveryOther(InstructionSet instructionSet) {
        checkFormulas(
                instructionSet,
                type -> true,
                (x, y) -> DType.listRealTypes().stream().map(x::cast).toList());
    }

    @ParameterizedTest
    @EnumSource
    void maskSelectsElementsOfEveryWidth(InstructionSet instructionSet) {
        checkFormulas(instructionSet, type -> true, (x, y) -> {
            Term wideMask = x.cast(DType.F64).lt(y.cast(DType.F64));
            return List.of(
                    wideMask.select(x, y), wideMask.and(y.cast(DType.U8).ne(1)).select(y, x.constant(1)), x);
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void functionsHaveTheSameBitsAtEveryVectorWidth(DType type) {
        for (Primitive function : EnumSet.range(Primitive.EXP, Primitive.ATAN2)) {
            List<long[]> results = new ArrayList<>();
            for (InstructionSet instructionSet : List.of(InstructionSet.HOST, InstructionSet.AVX2)) {
                KernelFixture fixture = new KernelFixture();
                int result = fixture.addResultBuffer(type, EDGE_VALUE_COUNT * EDGE_VALUE_COUNT);
                LoopNest nest = KernelFixture.createLoopNest(
                        EDGE_VALUE_COUNT,
                        EDGE_VALUE_COUNT,
                        loadAllPairs(fixture, type),
                        inputs -> List.of(
                                function.compareTo(Primitive.POW) >= 0
                                        ? inputs.get(0).apply(function, inputs.get(1))
                                        : inputs.get(0).add(inputs.get(1)).apply(function)),
                        fixture.createStore(result, IndexMap.dense(EDGE_VALUE_COUNT, EDGE_VALUE_COUNT)));
                Device device = instructionSet.createDevice();
                long[] bits = fixture.run(device, device.prepare(fixture.createFusedKernel(List.of(nest))))
                        .get(result);
                results.add(LongStream.of(bits)
                        .map(elementBits -> Double.doubleToLongBits(type.toDouble(elementBits)))
                        .toArray());
            }
            assertThat(results)
                    .as("%s", function)
                    .allSatisfy(bits -> assertThat(bits).isEqualTo(results.getFirst()));
        }
    }

    @Test
    void argumentsOutsideApproximationRangeUseScalarFallback() {
        KernelFixture fixture = new KernelFixture();
        double[] angles = LongStream.range(0, 150)
                .mapToDouble(index -> index % 71 == 3 ? 1e22 * index : 0)
                .toArray();
        int source = fixture.addBuffer(
                DType.F64, Arrays.stream(angles).mapToLong(DType.F64::bitsOf).toArray());
        int result = fixture.addResultBuffer(DType.F64, angles.length);
        IndexMap row = IndexMap.dense(1, angles.length);
        LoopNest nest = KernelFixture.createLoopNest(
                1,
                angles.length,
                List.of(fixture.createLoad(source, row)),
                inputs -> List.of(inputs.get(0).apply(Primitive.SIN)),
                fixture.createStore(result, row));
        Device device = InstructionSet.HOST.createDevice();
        long[] sines = fixture.run(device, device.prepare(fixture.createFusedKernel(List.of(nest))))
                .get(result);
        assertThat(LongStream.of(sines).mapToDouble(DType.F64::toDouble).toArray())
                .containsExactly(Arrays.stream(angles).map(Math::sin).toArray(), within(3e-16));
    }

    private static void checkFormulas(
            InstructionSet instructionSet, Predicate<DType> typeFilter, BiFunction<Term, Term, List<Term>> formulas) {
        DType.listRealTypes().stream().filter(typeFilter).forEach(type -> {
            List<Term> allResults = formulas.apply(new Term.Argument(type, 0), new Term.Argument(type, 1));
            for (int first = 0; first < allResults.size(); first += LoopNest.MAX_SINKS) {
                List<Term> results = allResults.subList(first, Math.min(allResults.size(), first + LoopNest.MAX_SINKS));
                KernelFixture fixture = new KernelFixture();
                Sink[] sinks = results.stream()
                        .map(result -> fixture.createStore(
                                fixture.addResultBuffer(result.type(), EDGE_VALUE_COUNT * EDGE_VALUE_COUNT),
                                IndexMap.dense(EDGE_VALUE_COUNT, EDGE_VALUE_COUNT)))
                        .toArray(Sink[]::new);
                LoopNest nest = KernelFixture.createLoopNest(
                        EDGE_VALUE_COUNT, EDGE_VALUE_COUNT, loadAllPairs(fixture, type), unused -> results, sinks);
                instructionSet.check(fixture, fixture.createFusedKernel(List.of(nest)));
            }
        });
    }

    /** Returns loads of the edge values as a column and as a row, which broadcast to every pair. */
    private static List<LoopInput> loadAllPairs(KernelFixture fixture, DType type) {
        long[] bits = EdgeValues.of(type);
        int samples = fixture.addBuffer(type, bits);
        return List.of(
                fixture.createLoad(samples, IndexMap.of(0, AxisIndexMap.UNIT_STRIDE, AxisIndexMap.ZERO_STRIDE)),
                fixture.createLoad(samples, IndexMap.of(0, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.UNIT_STRIDE)));
    }
}
