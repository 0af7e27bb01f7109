package dev.quadrille.sparse.krylov;

import dev.quadrille.matrix.Matrix;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An iterative method for Ax = b. It runs in cycles, after each of which the residual is computed anew. */
public abstract sealed class KrylovMethod permits ConjugateGradient, Gmres {
    /** A cycle that leaves more than this fraction of the residual has stagnated, and so would every later one. */
    private static final double STAGNATION_RATIO = 1 - 1e-6;

    final UnaryOperator<Matrix> operator;
    final UnaryOperator<Matrix> preconditioner;
    final ConvergenceMonitor monitor;

    /** A solution and the norm of its residual. */
    public record Iterate(Matrix x, double residualNorm) {}

    KrylovMethod(UnaryOperator<Matrix> operator, UnaryOperator<Matrix> preconditioner, ConvergenceMonitor monitor) {
        this.operator = operator;
        this.preconditioner = preconditioner;
        this.monitor = monitor;
    }

    /** Solves for the column {@code rightHandSide}, whose norm is 1, starting from {@code guess}, or from 0 if that is null. */
    public Iterate solve(Matrix rightHandSide, @Nullable Matrix guess) {
        return KrylovVectors.runIteration(() -> runCycles(rightHandSide, guess));
    }

    private Iterate runCycles(Matrix rightHandSide, @Nullable Matrix guess) {
        Matrix x = guess != null ? guess : KrylovVectors.createZeros(rightHandSide, rightHandSide.rows(), 1);
        Matrix residual = guess != null ? rightHandSide.sub(operator.apply(guess)) : rightHandSide;
        double previousNorm = Double.POSITIVE_INFINITY;
        while (true) {
            double norm = KrylovVectors.materializeWithNorm(residual);
            if (norm <= monitor.getTolerance()) {
                return new Iterate(x, norm);
            }
            if (!(norm < STAGNATION_RATIO * previousNorm)) {
                throw monitor.createError("the residual has stopped decreasing", norm);
            }
            previousNorm = norm;
            x = x.add(runCycle(residual, norm));
            KrylovVectors.materialize(x);
            residual = rightHandSide.sub(operator.apply(x));
        }
    }

    /** Returns an approximate solution of Ax = {@code residual}, whose norm is {@code residualNorm}. */
    abstract Matrix runCycle(Matrix residual, double residualNorm);
}
