package dev.quadrille.autodiff;

import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.explain;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.grads;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.scalar;
import static dev.quadrille.Workbench.where;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.autodiff.FiniteDifferences.createSample;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.OnEveryDevice;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class MaskedGradientTest {
    @OnEveryDevice
    void normAndStdHaveZeroGradientAtZero() {
        Matrix w = zeros(2, 1);
        Matrix constant = column(0.5, 0.5, 0.5);

        assertElements(grad(w.sub(column(1, 2)).square().sum().add(w.norm().square()), w), "-2; -4");
        assertElements(grad(w.norm().add(w.norm(1).sum()).add(w.square().sum().sqrt()), w), "0; 0");
        assertElements(grad(constant.std().add(constant.nanStd()), constant), "0; 0; 0");
    }

    @OnEveryDevice
    void missingElementsContributeZero() {
        Matrix w = scalar(0);
        Matrix squares = w.sub(column(1, Double.NaN, 3)).square();

        assertElements(grad(squares.nanMean(), w), "-4");
        assertElements(grad(squares.dropNaN().mean(), w), "-4");
        assertElements(grad(squares.nanMax(), w), "-6");
        assertElements(grad(squares.fmax(0).sum(), w), "-8");
    }

    @Test
    void unselectedBranchContributesZeroForEveryDerivative() {
        List<UnaryOperator<Matrix>> functions = List.of(
                Matrix::sqrt,
                Matrix::log,
                Matrix::log1p,
                Matrix::asin,
                Matrix::exp,
                Matrix::tanh,
                Matrix::abs,
                m -> m.rdiv(1),
                m -> m.pow(m),
                m -> m.atan2(m),
                m -> m.max(1),
                m -> m.prod(1),
                m -> m.softmax(1),
                m -> m.mul(Double.POSITIVE_INFINITY));
        Matrix x = column(-1, 0, 1e9, Double.NaN, Double.NEGATIVE_INFINITY);

        for (UnaryOperator<Matrix> function : functions) {
            assertElements(grad(where(x.eq(7), function.apply(x), 0).sum(), x).abs(), "0; 0; 0; 0; 0");
        }
    }

    @Test
    void maskedElementsContributeZero() {
        Matrix x = row(-1, 4);
        Matrix scores = matrix("-inf -inf; 0 0");

        assertElements(grad(where(x.gt(0), x.sqrt(), 0).sum(), x), "0 0.25");
        assertElements(grad(x.mul(x.gt(0)).sqrt().sum(), x), "0 0.25");
        assertElements(grad(scores.logSumExp(1).logSumExp(), scores), "0 0; 0.5 0.5");
        assertElements(grad(scores.logSumExp(1).sum(), scores), "0 0; 0.5 0.5");
    }

    @Test
    void nanThatReachesLossReachesGradient() {
        Matrix x = row(1, Double.NaN);
        Matrix weights = matrix("1 2; 3 4");

        assertElements(grad(x.max(), x), "nan nan");
        assertElements(grad(x.square().sum(), x), "2 nan");
        assertElements(grad(x.tile(3, 1).matmul(weights).head(1).sum(), weights), "1 1; nan nan");
    }

    @Test
    void secondDerivativeSurvivesZeroCotangent() {
        Matrix x = scalar(1);

        assertElements(grad(grad(x.square().sub(1).square(), x), x), "8");
    }

    @OnEveryDevice
    void rowsWithMissingValuesContributeZeroThroughProducts() {
        Matrix inputs = matrix("1 2; nan 1; 3 -1; 0 inf");
        Matrix complete = inputs.takeRows(0, 2);
        Matrix first = createSample(2, 3, 1);
        Matrix second = createSample(3, 2, 2);
        UnaryOperator<Matrix> model = x -> x.matmul(first).sin().matmul(second).square();
        List<Matrix> expected = grads(model.apply(complete).sum(), first, second);

        for (Matrix loss : List.of(
                model.apply(inputs).nanSum(),
                model.apply(inputs).dropNaN().sum(),
                model.apply(inputs).slice("::2").sum(),
                second.t().matmul(first.t().matmul(inputs.t()).sin()).square().nanSum())) {
            List<Matrix> actual = grads(loss, first, second);
            assertThat(actual.get(0).allClose(expected.get(0))).isTrue();
            assertThat(actual.get(1).allClose(expected.get(1))).isTrue();
        }
        Matrix w = column(1, 1);
        assertElements(grad(inputs.head(3).matmul(w).nanSum(), w), "4; 1");
    }

    @Test
    void productWithoutSelectionNeedsNoMaskingPass() {
        Matrix w = createSample(3, 4, 1);
        Matrix scores = createSample(5, 3, 2).matmul(w);
        Matrix crossEntropy = scores.exp().sum(1).log().sub(scores.takeAlong(column(0, 1, 2, 3, 0), 1));
        Matrix huber =
                where(scores.abs().lt(1), scores.square().mul(0.5), scores.abs().sub(0.5));

        String maskingPass = "max of each row";

        assertThat(explain(grad(crossEntropy.sum(), w)).toString()).doesNotContain(maskingPass);
        assertThat(explain(grad(huber.sum(), w)).toString()).doesNotContain(maskingPass);
        assertThat(explain(grad(scores.nanSum(), w)).toString()).contains(maskingPass);
    }
}
