package dev.quadrille.device.cpu.math;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;

class MathAccuracyTest {
    static final Set<Primitive> FUNCTIONS = EnumSet.range(Primitive.EXP, Primitive.ATAN2);

    /** The documented bound is 2 ulp. Sampling can miss the worst case, so the test leaves a margin. */
    private static final double ALLOWED_ULPS = 1.75;

    private static final int FLOAT_SAMPLES = 30_000;
    private static final int DOUBLE_SAMPLES = 1_000;

    @ParameterizedTest
    @FieldSource("FUNCTIONS")
    void f32ResultsAreCloseToF64Reference(Primitive function) {
        ApproximationInterpreter formula = new ApproximationInterpreter(function, DType.F32);
        assertAccurate(new ArgumentSampler(function, DType.F32), FLOAT_SAMPLES, (a, b) -> {
            double expected = ScalarReference.evaluate(function, a, b);
            return Math.abs(formula.apply(a, b) - expected) / Math.ulp((float) expected);
        });
    }

    @ParameterizedTest
    @FieldSource("FUNCTIONS")
    void f64ResultsAreCloseToTaylorSeries(Primitive function) {
        assertDoublesAccurate(function, new ApproximationInterpreter(function, DType.F64)::apply);
    }

    @ParameterizedTest
    @EnumSource(names = {"ERF", "LOG2"})
    void scalarErfAndLog2AreCloseToTaylorSeries(Primitive function) {
        assertDoublesAccurate(function, (a, b) -> ScalarReference.evaluate(function, a, b));
    }

    private static void assertDoublesAccurate(Primitive function, DoubleBinaryOperator actual) {
        assertAccurate(new ArgumentSampler(function, DType.F64), DOUBLE_SAMPLES, (a, b) -> {
            BigDecimal expected = TaylorReference.evaluate(function, a, b);
            BigDecimal error = new BigDecimal(actual.applyAsDouble(a, b)).subtract(expected, MathContext.DECIMAL64);
            BigDecimal ulp = new BigDecimal(Math.ulp(expected.doubleValue()), MathContext.DECIMAL64);
            return error.abs().divide(ulp, MathContext.DECIMAL64).doubleValue();
        });
    }

    private static void assertAccurate(ArgumentSampler samples, int count, DoubleBinaryOperator ulpError) {
        ArgumentSampler.Point maxErrorPoint = null;
        double maxError = 0;
        for (int i = 0; i < count; i++) {
            ArgumentSampler.Point point = samples.next();
            double error = ulpError.applyAsDouble(point.a(), point.b());
            // Unlike >, compare ranks NaN highest.
            if (Double.compare(error, maxError) > 0) {
                maxError = error;
                maxErrorPoint = point;
            }
        }
        assertThat(maxError).as("ulps at %s", maxErrorPoint).isLessThan(ALLOWED_ULPS);
    }
}
