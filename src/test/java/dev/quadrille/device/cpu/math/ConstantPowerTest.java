package dev.quadrille.device.cpu.math;

import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.explain;
import static dev.quadrille.Workbench.grad;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.device.cpu.llvm.Llvm;
import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConstantPowerTest {
    private static final double[] SPECIAL_VALUES = {
        0, -0.0, 1, -1, -2, 4, 1e-200, 1e200, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN
    };

    @ParameterizedTest
    @ValueSource(doubles = {1, 3, 4, 7, 16, -2, -3, -12, 1.5, 2.5, 15.5, -0.5, -1.5})
    void smallPowersAreWithinOneUlpAndMatchCSpecialCases(double exponent) {
        DoubleStream samples = new SplittableRandom(5).doubles(2000, -50, 50).map(x -> x * Math.scalb(1.0, (int) x));
        Matrix values = column(
                DoubleStream.concat(samples, DoubleStream.of(SPECIAL_VALUES)).toArray());
        for (DType type : List.of(DType.F64, DType.F32)) {
            Matrix bases = values.on("cpu").to(type).eval();
            double[] actual = bases.pow(exponent).toVector();
            double[] inputs = bases.toVector();
            for (int index = 0; index < inputs.length; index++) {
                double expected = type.toDouble(type.bitsOf(StrictMath.pow(inputs[index], exponent)));
                if (Double.isFinite(expected) && expected != 0) {
                    double ulp = type == DType.F32 ? Math.ulp((float) expected) : Math.ulp(expected);
                    boolean isNearUnderflow = Math.abs(expected) < (type == DType.F32 ? 1e-30 : 1e-290);
                    assertThat(Math.abs(actual[index] - expected))
                            .as("%s at %s", type, inputs[index])
                            .isLessThanOrEqualTo(isNearUnderflow ? 2 * ulp : ulp);
                } else {
                    assertThat((Object) actual[index])
                            .as("%s at %s", type, inputs[index])
                            .isEqualTo(expected);
                }
            }
        }
    }

    @Test
    void cubeAndItsGradientAvoidGeneralPow() {
        Matrix x = column(0, -2, 3).on("cpu").eval();
        Matrix gradient = grad(x.pow(3).sum(), x);

        if (Llvm.getInstance().getHost().hasFma()) {
            assertThat(explain(x.pow(3)).source()).doesNotContain("fdiv");
            assertThat(explain(gradient).source()).doesNotContain("fdiv");
        }
        assertThat(gradient.toVector()).containsExactly(0, 12, 27);
    }
}
