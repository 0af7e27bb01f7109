package dev.quadrille.runtime;

import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.scope;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.OnEveryDevice;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class ColumnMajorLayoutTest {
    private static final List<UnaryOperator<Matrix>> OPERATIONS = List.of(
            m -> m.mul(2).add(m.row(0)),
            m -> m.flip(1),
            m -> m.roll(1, -2),
            m -> m.pad(2),
            m -> hstack(m, m.neg()),
            m -> vstack(m, m.head(3)),
            m -> m.copy().set("::-2, 1:", m.slice("::2, :-1")));

    @Test
    void resultOfTransposedInputsIsColumnMajorWithEqualValues() {
        Matrix source = rand(70, 131).on("cpu").eval();
        Matrix copied = source.t().eval();
        assertThat(isColumnMajor(copied)).isFalse();
        for (UnaryOperator<Matrix> operation : OPERATIONS) {
            Matrix expected = operation.apply(copied).eval();
            Matrix actual = operation.apply(source.t()).eval();
            assertThat(isColumnMajor(actual)).isTrue();
            assertThat(actual.toArray()).isDeepEqualTo(expected.toArray());
            assertThat(actual.get(100, 3)).isEqualTo(expected.get(100, 3));
            assertThat(actual.t().get(3, 100)).isEqualTo(expected.get(100, 3));
            assertThat(actual).hasToString(expected.toString());
            assertThat(actual.flatten().toArray())
                    .isDeepEqualTo(expected.flatten().toArray());
            assertThat(actual.cumsum(1).toArray())
                    .isDeepEqualTo(expected.cumsum(1).toArray());
            assertThat(actual.set(5, 6, 7).toArray())
                    .isDeepEqualTo(expected.set(5, 6, 7).toArray());
        }
    }

    @OnEveryDevice
    void columnMajorResultTransfersToAnotherDevice() {
        Matrix result = matrix("1 2 3; 4 5 6").on("cpu").eval().t().add(1).eval();
        assertThat(zeros(3, 2).add(result).toArray()).isDeepEqualTo(new double[][] {{2, 5}, {3, 6}, {4, 7}});
    }

    @Test
    void columnMajorResultPreservesGradientErrorAndScope() {
        Matrix x = matrix("1 2 3; 4 5 6").on("cpu").eval();
        Matrix squares = scope(() -> x.t().square());
        assertThat(isColumnMajor(squares)).isTrue();
        assertThat(squares.toArray()).isDeepEqualTo(new double[][] {{1, 16}, {4, 25}, {9, 36}});
        assertThat(grad(x.t().square().eval().sum(), x).toArray())
                .isDeepEqualTo(x.mul(2).toArray());
        Matrix integers = x.to(DType.I32).eval().t();
        Matrix failed = integers.floorDiv(integers.sub(1));
        assertThatExceptionOfType(QuadrilleException.class).isThrownBy(failed::eval);
        assertThatExceptionOfType(QuadrilleException.class).isThrownBy(failed::toArray);
    }

    private static boolean isColumnMajor(Matrix matrix) {
        return peekNode(matrix).storage().isColumnMajor();
    }
}
