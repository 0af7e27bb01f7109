package dev.quadrille.sparse.krylov;

import dev.quadrille.matrix.Matrix;
import java.util.function.UnaryOperator;

/** The LSQR method of Paige and Saunders. It starts from 0, and so converges to the least-squares solution of minimum norm. */
public final class Lsqr {
    private Lsqr() {}

    /**
     * Minimizes |Ax - b| for the column {@code rightHandSide}, whose norm is 1. It stops when the residual r, relative to
     * |b| + |A| |x|, or A'r, relative to |A| |r|, is within the tolerance.
     */
    public static Matrix solve(
            UnaryOperator<Matrix> operator,
            UnaryOperator<Matrix> transposed,
            Matrix rightHandSide,
            ConvergenceMonitor monitor) {
        return KrylovVectors.runIteration(() -> iterate(operator, transposed, rightHandSide, monitor));
    }

    private static Matrix iterate(
            UnaryOperator<Matrix> operator,
            UnaryOperator<Matrix> transposed,
            Matrix rightHandSide,
            ConvergenceMonitor monitor) {
        // The vectors of the Golub-Kahan bidiagonalization are left / beta and right / alpha.
        Matrix left = rightHandSide;
        Matrix right = transposed.apply(left);
        double beta = 1;
        double alpha = KrylovVectors.materializeWithNorm(right);
        Matrix x = KrylovVectors.createZeros(right, right.rows(), 1);
        Matrix direction = right.mul(1 / alpha);
        double diagonal = alpha;
        double residualNorm = 1;
        double operatorNorm = alpha;
        double error = alpha == 0 ? 0 : 1;
        while (!(error <= monitor.getTolerance())) {
            monitor.startIteration(error);
            left = operator.apply(right).mul(1 / alpha).sub(left.mul(alpha / beta));
            beta = KrylovVectors.materializeWithNorm(left);
            operatorNorm = Math.max(operatorNorm, Math.hypot(alpha, beta));
            double radius = Math.hypot(diagonal, beta);
            double cosine = diagonal / radius;
            double sine = beta / radius;
            KrylovVectors.materialize(direction);
            x = x.add(direction.mul(cosine * residualNorm / radius));
            double solutionNorm = KrylovVectors.materializeWithNorm(x);
            residualNorm *= sine;
            error = residualNorm / (1 + operatorNorm * solutionNorm);
            if (error <= monitor.getTolerance()) {
                break;
            }
            right = transposed.apply(left).mul(1 / beta).sub(right.mul(beta / alpha));
            alpha = KrylovVectors.materializeWithNorm(right);
            direction = right.mul(1 / alpha).sub(direction.mul(sine * alpha / radius));
            diagonal = -cosine * alpha;
            error = Math.min(error, Math.abs(diagonal) / operatorNorm);
        }
        return x;
    }
}
