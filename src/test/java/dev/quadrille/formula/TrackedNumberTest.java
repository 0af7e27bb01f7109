package dev.quadrille.formula;

import static dev.quadrille.Workbench.calc;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.functions.GradientFunctions;
import dev.quadrille.functions.LinalgFunctions;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.OnEveryDevice;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrackedNumberTest {
    private final Matrix a = matrix("2 1; 1 3");
    private final Map<String, ?> variables = Map.of("a", a);

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            log(det(a)) + sum(a * a) => 4.6 1.8; 1.8 6.4
            det(a) => 3 -1; -1 2
            -det(a) ** 2 / 10 => -3 1; 1 -2
            sum(grad(det(a), a) * [[1, 0], [0, 0]]) => 0 0; 0 1
            item(sum(a)) * a[0, 0] => 9 2; 2 2
            get(a, 0, -1) * get(a, 3) => 0 3; 0 1
            sum(a / get(a, 0)) => -1.25 0.5; 0.5 0.5
            polyval(a[0], 10) + polyval([1, 0, 0], get(a, 3)) => 10 1; 0 6
            sum([[det(a), 1], [True, get(a, 1)]]) => 3 0; -1 2
            sum(where(a > 1, det(a), 0)) => 6 -2; -2 4
            maximum(det(a), 7) + rank(a) + detach(det(a)) + sum(a) => 1 1; 1 1
            """)
    void gradientPassesThroughNumbers(String loss, String expected) {
        Matrix gradient = calc("grad(" + loss + ", a)", variables);

        assertThat(gradient.allClose(matrix(expected))).as("%s", gradient).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            cond(a) => cond
            lu(a).condition => condition
            sum(full(2, 2, det(a))) => full
            quantile(a, 1 / det(a)) => quantile
            """)
    void numberWithoutRuleIsError(String term, String function) {
        assertFails(ErrorCode.UNSUPPORTED, () -> calc("grad(" + term + " + sum(a), a)", variables), function);
    }

    @OnEveryDevice
    void numberKeepsTypeAndDeviceOfOperand() {
        Matrix single = matrix("2 1; 1 3").to(DType.F32);
        Matrix gradient = calc("grad(sum(where(a > 0, det(a) + 1, a) / 4), a)", Map.of("a", single));
        Matrix product = calc("det(a) * where(a > 0, det(a), a)", Map.of("a", single));

        assertThat(gradient.allClose(matrix("3 -1; -1 2"))).isTrue();
        assertThat(List.of(product.dtype(), product.device(), gradient.dtype(), gradient.device()))
                .containsExactly(DType.F32, single.device(), DType.F32, single.device());
    }

    @Test
    void assignedNumberIsDoubleAndKeepsGradientUntilChanged() {
        FormulaEvaluator calculator = new FormulaEvaluator(List.of(LinalgFunctions.class, GradientFunctions.class));
        Map<String, Object> assigned =
                calculator.run("d = 2 * get(a, 0); large = d > 3", variables).assigned();

        assertThat(assigned).isEqualTo(Map.of("d", 4.0, "large", true));
        assertElements(computeGradient(calculator, 4.0), "3 1; 1 1");
        assertElements(computeGradient(calculator, 5.0), "1 1; 1 1");
    }

    private Matrix computeGradient(FormulaEvaluator calculator, double d) {
        Object gradient =
                calculator.run("grad(sum(a) + d, a)", Map.of("a", a, "d", d)).value();
        assertThat(gradient).isInstanceOf(Matrix.class);
        return (Matrix) gradient;
    }
}
