package dev.quadrille.autodiff;

import static dev.quadrille.Workbench.generate;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.matrix.Matrix;
import java.util.Random;
import java.util.function.UnaryOperator;

/** Checks gradients against central differences. */
final class FiniteDifferences {
    private static final double STEP = 1e-6;

    private FiniteDifferences() {}

    /** Random elements in [0.1, 0.9), which is in the domain of every element-wise operation. */
    static Matrix createSample(long rows, long cols, long seed) {
        double[] elements = new Random(seed).doubles(rows * cols, 0.1, 0.9).toArray();
        return generate(rows, cols, (row, col) -> elements[(int) (row * cols + col)]);
    }

    /** Checks the first and second derivatives of a weighted sum of the elements of {@code function}. */
    static void assertFirstAndSecondDerivatives(UnaryOperator<Matrix> function, Matrix point) {
        assertGradient(function, point);
        assertGradient(x -> grad(computeWeightedSum(function.apply(x).square()), x), point);
    }

    static void assertGradient(UnaryOperator<Matrix> function, Matrix point) {
        Matrix gradient = grad(computeWeightedSum(function.apply(point)), point);
        assertThat(formatShape(gradient)).isEqualTo(formatShape(point));
        double[] actual = gradient.toVector();
        for (int index = 0; index < actual.length; index++) {
            double above = computeWeightedSum(function.apply(perturbElement(point, index, STEP)))
                    .item();
            double below = computeWeightedSum(function.apply(perturbElement(point, index, -STEP)))
                    .item();
            double expected = (above - below) / (2 * STEP);
            assertThat(actual[index])
                    .as("element %d", index)
                    .isCloseTo(expected, within(1e-6 * (1 + Math.abs(expected))));
        }
    }

    private static Matrix computeWeightedSum(Matrix elements) {
        return elements.mul(createSample(elements.rows(), elements.cols(), 99)).sum();
    }

    private static Matrix perturbElement(Matrix point, long index, double step) {
        double[] elements = point.toVector();
        elements[(int) index] += step;
        return generate(point.rows(), point.cols(), (row, col) -> elements[(int) (row * point.cols() + col)]);
    }
}
