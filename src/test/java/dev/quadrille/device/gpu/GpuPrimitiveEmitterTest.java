package dev.quadrille.device.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;
import dev.quadrille.testing.EdgeValues;
import dev.quadrille.testing.KernelFixture;
import dev.quadrille.testing.PrimitiveTestTerms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each kernel contains many expressions, because compiling a kernel costs far more than running it. */
class GpuPrimitiveEmitterTest {
    private static final int SIDE = EdgeValues.COUNT;

    @ParameterizedTest
    @EnumSource
    void integerArithmeticWrapsAround(GpuFixture fixture) {
        check(fixture, DType::isInteger, PrimitiveTestTerms::createIntegerTerms);
    }

    @ParameterizedTest
    @EnumSource
    void floatingArithmeticIsExactlyRoundedAndNeverContracted(GpuFixture fixture) {
        check(fixture, type -> type == DType.F32 || type == DType.F64, PrimitiveTestTerms::createFloatTerms);
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeCastsToEveryOther(GpuFixture fixture) {
        check(
                fixture,
                type -> true,
                (x, y) -> DType.listRealTypes().stream().map(x::cast).toList());
    }

    @ParameterizedTest
    @EnumSource
    void functionsAgreeWithJava(GpuFixture fixture) {
        double x = 0.625;
        double y = 1.75;
        Map<Primitive, Double> expected = new LinkedHashMap<>();
        expected.putAll(Map.of(Primitive.EXP, Math.exp(x), Primitive.EXPM1, Math.expm1(x), Primitive.LOG, Math.log(x)));
        expected.putAll(Map.of(Primitive.LOG1P, Math.log1p(x), Primitive.LOG2, Math.log(x) / Math.log(2)));
        expected.putAll(Map.of(Primitive.LOG10, Math.log10(x), Primitive.ERF, 0.6232408821884180));
        expected.putAll(Map.of(Primitive.SIN, Math.sin(x), Primitive.COS, Math.cos(x), Primitive.TAN, Math.tan(x)));
        expected.putAll(
                Map.of(Primitive.ASIN, Math.asin(x), Primitive.ACOS, Math.acos(x), Primitive.ATAN, Math.atan(x)));
        expected.putAll(
                Map.of(Primitive.SINH, Math.sinh(x), Primitive.COSH, Math.cosh(x), Primitive.TANH, Math.tanh(x)));
        expected.putAll(Map.of(Primitive.POW, Math.pow(x, y), Primitive.ATAN2, Math.atan2(x, y)));
        List<Primitive> functions = expected.keySet().stream().sorted().toList();
        for (DType type : List.of(DType.F32, DType.F64)) {
            KernelFixture kernelCase = new KernelFixture();
            int results = kernelCase.addResultBuffer(type, functions.size());
            LoopNest loopNest = KernelFixture.createLoopNest(
                    1,
                    1,
                    List.of(kernelCase.addScalar(type, type.bitsOf(x)), new LoopInput.Constant(type, type.bitsOf(y))),
                    in -> functions.stream()
                            .map(function -> function == Primitive.POW || function == Primitive.ATAN2
                                    ? in.get(0).apply(function, in.get(1))
                                    : in.get(0).apply(function))
                            .toList(),
                    IntStream.range(0, functions.size())
                            .mapToObj(index -> kernelCase.createStore(
                                    results, IndexMap.of(index, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.ZERO_STRIDE)))
                            .toArray(Sink[]::new));
            long[] actual = kernelCase
                    .run(
                            fixture.getGenericDevice(),
                            fixture.getGenericDevice().prepare(kernelCase.createFusedKernel(List.of(loopNest))))
                    .get(results);
            for (int index = 0; index < actual.length; index++) {
                assertThat(type.toDouble(actual[index]))
                        .as("%s in %s", functions.get(index), type)
                        .isCloseTo(expected.get(functions.get(index)), within(type == DType.F32 ? 4e-7 : 1e-15));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void powerOfNarrowIntegerMaximumMatchesReference(GpuFixture fixture) {
        check(
                fixture,
                type -> type.isInteger() && type.bytes() < Integer.BYTES,
                (x, y) -> List.of(
                        x.apply(Primitive.INTEGER_POWER, y.max(y.constant(0))),
                        x.apply(Primitive.INTEGER_POWER, y.gt(0).select(y, y.constant(0)))));
    }

    // Tests every pair of edge values, with four types in each kernel.
    private static void check(
            GpuFixture fixture, Predicate<DType> typeFilter, BiFunction<Term, Term, List<Term>> formulas) {
        List<DType> types = DType.listRealTypes().stream().filter(typeFilter).toList();
        for (int first = 0; first < types.size(); first += 4) {
            KernelFixture kernelCase = new KernelFixture();
            List<LoopInput> inputs = new ArrayList<>();
            List<Term> results = new ArrayList<>();
            for (DType type : types.subList(first, Math.min(first + 4, types.size()))) {
                int samples = kernelCase.addBuffer(type, EdgeValues.of(type));
                results.addAll(formulas.apply(
                        new Term.Argument(type, inputs.size()), new Term.Argument(type, inputs.size() + 1)));
                inputs.add(kernelCase.createLoad(
                        samples, IndexMap.of(0, AxisIndexMap.UNIT_STRIDE, AxisIndexMap.ZERO_STRIDE)));
                inputs.add(kernelCase.createLoad(
                        samples, IndexMap.of(0, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.UNIT_STRIDE)));
            }
            Sink[] sinks = results.stream()
                    .map(result -> kernelCase.createStore(
                            kernelCase.addResultBuffer(result.type(), SIDE * SIDE), IndexMap.dense(SIDE, SIDE)))
                    .toArray(Sink[]::new);
            kernelCase.assertMatchesReference(
                    fixture.getGenericDevice(),
                    kernelCase.createFusedKernel(
                            List.of(KernelFixture.createLoopNest(SIDE, SIDE, inputs, unused -> results, sinks))));
        }
    }
}
