package dev.quadrille.device.cpu.math;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import java.math.BigDecimal;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

@ParameterizedClass
@EnumSource(names = {"F32", "F64"})
class MathSpecialValuesTest {
    private static final String FUNCTIONS = "dev.quadrille.device.cpu.math.MathAccuracyTest#FUNCTIONS";

    @Parameter
    DType type;

    @ParameterizedTest
    @FieldSource(FUNCTIONS)
    void edgeValuesMatchScalarReference(Primitive function) {
        ApproximationInterpreter interpreter = createInterpreter(function);
        boolean isBinary = function == Primitive.POW || function == Primitive.ATAN2;
        for (double a : createEdgeValues()) {
            for (double b : isBinary ? createEdgeValues() : new double[1]) {
                double expected = roundToType(ScalarReference.evaluate(function, a, b));
                if (Double.isFinite(expected) && expected != 0) {
                    double ulp = type == DType.F32 ? Math.ulp((float) expected) : Math.ulp(expected);
                    assertThat(interpreter.apply(a, b)).as("at %s, %s", a, b).isCloseTo(expected, within(2 * ulp));
                } else {
                    assertExact(interpreter, a, b, expected);
                }
            }
        }
    }

    @Test
    void knownValuesAreExact() {
        assertExact(createInterpreter(Primitive.EXP), 0, 0, 1);
        assertExact(createInterpreter(Primitive.EXPM1), NEGATIVE_INFINITY, 0, -1);
        assertExact(createInterpreter(Primitive.LOG), 1, 0, 0);
        assertExact(createInterpreter(Primitive.COS), 0, 0, 1);
        assertExact(createInterpreter(Primitive.COS), Math.PI, 0, -1);
        assertExact(createInterpreter(Primitive.SIN), Math.PI / 2, 0, 1);
        assertExact(createInterpreter(Primitive.ASIN), 1, 0, Math.PI / 2);
        assertExact(createInterpreter(Primitive.ACOS), 0, 0, Math.PI / 2);
        assertExact(createInterpreter(Primitive.ACOS), -1, 0, Math.PI);
        assertExact(createInterpreter(Primitive.ATAN), 1, 0, Math.PI / 4);
        assertExact(createInterpreter(Primitive.ATAN), POSITIVE_INFINITY, 0, Math.PI / 2);
        assertExact(createInterpreter(Primitive.ATAN2), 1, 1, Math.PI / 4);
        assertExact(createInterpreter(Primitive.ATAN2), 1, -1, 3 * Math.PI / 4);
        assertExact(createInterpreter(Primitive.ATAN2), -0.0, -0.0, -Math.PI);
        assertExact(createInterpreter(Primitive.COSH), 0, 0, 1);
        assertExact(createInterpreter(Primitive.TANH), -25, 0, -1);
        assertExact(createInterpreter(Primitive.ERF), -7, 0, -1);
    }

    @Test
    void log2OfEveryPowerOfTwoIsExact() {
        ApproximationInterpreter log2 = createInterpreter(Primitive.LOG2);
        int exponent = type == DType.F32 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
        for (; roundToType(Math.scalb(1.0, exponent)) > 0; exponent--) {
            assertExact(log2, Math.scalb(1.0, exponent), 0, exponent);
        }
    }

    @Test
    void log10OfEveryNormalPowerOfTenIsExact() {
        ApproximationInterpreter log10 = createInterpreter(Primitive.LOG10);
        int largest = type == DType.F32 ? 38 : 308;
        for (int exponent = 1 - largest; exponent <= largest; exponent++) {
            assertExact(log10, Double.parseDouble("1e" + exponent), 0, exponent);
        }
    }

    @Test
    void representablePowersAreExact() {
        ApproximationInterpreter pow = createInterpreter(Primitive.POW);
        for (int base = -300; base <= 300; base++) {
            for (int exponent = 0; exponent <= 60; exponent++) {
                BigDecimal power = BigDecimal.valueOf(base).pow(exponent);
                double nearest = roundToType(power.doubleValue());
                if (Double.isFinite(nearest) && new BigDecimal(nearest).compareTo(power) == 0) {
                    assertExact(pow, base, exponent, nearest);
                }
            }
            assertExact(pow, base * base, 0.5, Math.abs(base));
            assertExact(pow, 2, 4 * base, Math.scalb(1.0, 4 * base));
            assertExact(pow, base / 7.0, 1, base / 7.0);
        }
    }

    @Test
    void powOfOneFollowsCRatherThanJava() {
        assertExact(createInterpreter(Primitive.POW), 1, NaN, 1);
        assertExact(createInterpreter(Primitive.POW), 1, POSITIVE_INFINITY, 1);
        assertExact(createInterpreter(Primitive.POW), -1, NEGATIVE_INFINITY, 1);
        assertExact(createInterpreter(Primitive.POW), NaN, 0, 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"SIN", "COS", "TANH", "ERF"})
    void boundedFunctionsNeverExceedOne(Primitive function) {
        ApproximationInterpreter interpreter = createInterpreter(function);
        ArgumentSampler samples = new ArgumentSampler(function, type);
        assertThat(DoubleStream.generate(
                                () -> Math.abs(interpreter.apply(samples.next().a(), 0)))
                        .limit(10_000)
                        .max())
                .hasValue(1);
    }

    @ParameterizedTest
    @FieldSource(FUNCTIONS)
    void typicalArgumentsUseVectorPath(Primitive function) {
        ApproximationInterpreter interpreter = createInterpreter(function);
        for (double a : new double[] {NaN, 0, -0.0, 1e-30, 1, -3, 80}) {
            for (double b : new double[] {NaN, 0, 0.5, -2, 3}) {
                assertThat(interpreter.usesVectorPath(a, b))
                        .as("at %s, %s", a, b)
                        .isTrue();
            }
        }
    }

    @Test
    void saturatedValuesAndLargeAnglesUseVectorPath() {
        assertThat(createInterpreter(Primitive.EXP).usesVectorPath(NEGATIVE_INFINITY, 0))
                .isTrue();
        assertThat(createInterpreter(Primitive.EXPM1).usesVectorPath(-1e9, 0)).isTrue();
        assertThat(createInterpreter(Primitive.TANH).usesVectorPath(1e9, 0)).isTrue();
        assertThat(createInterpreter(Primitive.SIN).usesVectorPath(-1e6, 0)).isTrue();
    }

    @ParameterizedTest
    @FieldSource(FUNCTIONS)
    void formulasAreShortEnoughToInline(Primitive function) {
        assertThat(createInterpreter(function).countOperations())
                .isLessThanOrEqualTo(function == Primitive.POW ? 110 : 60);
    }

    @Test
    void unsupportedPrimitivesAndTypesAreRejected() {
        assertThatIllegalArgumentException().isThrownBy(() -> ApproximationRegistry.get(Primitive.ADD, type));
        assertThatIllegalArgumentException().isThrownBy(() -> ApproximationRegistry.get(Primitive.EXP, DType.F16));
    }

    private double[] createEdgeValues() {
        double largest = type.toDouble(type.highestBits() - 1);
        double largestOddInteger = type == DType.F32 ? 0x1p24 - 1 : 0x1p53 - 1;
        double[] extremes = {0, type.toDouble(1), Float.MIN_NORMAL, Double.MIN_NORMAL, largest, POSITIVE_INFINITY, NaN};
        double[] thresholds = {0.5, 1, 2, 3, 86, 88.7, 89.3, 103.9, 104, 707, 709.7, 710.4, 745, 746, 1e10, 1e30};
        double[] integers = {
            largestOddInteger,
            largestOddInteger / 2,
            Math.floor(largestOddInteger / 2),
            Math.floor(largestOddInteger / 4),
            largestOddInteger / 4
        };
        return DoubleStream.concat(
                        DoubleStream.of(extremes),
                        DoubleStream.concat(DoubleStream.of(thresholds), DoubleStream.of(integers)))
                .flatMap(magnitude -> DoubleStream.of(magnitude, -magnitude))
                .map(this::roundToType)
                .toArray();
    }

    // Boxed doubles are compared by their bits, which distinguishes 0.0 from -0.0 and makes NaN equal to itself.
    private void assertExact(ApproximationInterpreter interpreter, double a, double b, double expected) {
        assertThat((Object) interpreter.apply(roundToType(a), b))
                .as("at %s, %s", a, b)
                .isEqualTo(roundToType(expected));
    }

    private ApproximationInterpreter createInterpreter(Primitive function) {
        return new ApproximationInterpreter(function, type);
    }

    private double roundToType(double value) {
        return type.toDouble(type.bitsOf(value));
    }
}
