package dev.quadrille.linalg;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import org.junit.jupiter.api.Test;

class SymbolicSolverTest {
    @Test
    void solveInLoopPivotsAndAgreesWithLapack() {
        Matrix a = matrix("0 2 1; 1e-20 1 3; 4 1 0");
        Matrix b = matrix("1 2; 3 4; 5 6");
        Matrix actual = forLoop(2, b, (i, x) -> solve(a, x));
        assertThat(actual.toVector()).containsExactly(solve(a, solve(a, b)).toVector(), offset(1e-13));
    }

    @Test
    void inverseInLoopHandlesBadlyScaledMatrix() {
        seed(1);
        Matrix a = randn(4, 4).mul(column(1e-100, 1, 1e50, 1e100)).eval();
        Matrix ratio = forLoop(1, a, (i, x) -> inv(x)).div(inv(a));
        assertThat(ratio.sub(1).abs().max().item()).isLessThan(1e-11);
    }

    @Test
    void gradientPassesThroughSolveInLoop() {
        Matrix a = matrix("1 3; 2 1");
        Matrix b = column(1, 2);
        Matrix actual = grad(forLoop(2, b, (i, x) -> solve(a, x)).square().sum(), a);
        Matrix expected = grad(solve(a, solve(a, b)).square().sum(), a);
        assertThat(actual.toVector()).containsExactly(expected.toVector(), offset(1e-13));
    }

    @Test
    void singularMatrixInLoopThrows() {
        assertFails(ErrorCode.SINGULAR, () -> forLoop(3, matrix("1 2; 2 4"), (i, x) -> inv(x)), "inv", "singular");
        assertFails(ErrorCode.UNSUPPORTED, () -> forLoop(3, eye(17), (i, x) -> inv(x)), "iterate");
    }
}
