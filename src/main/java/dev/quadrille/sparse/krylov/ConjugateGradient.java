package dev.quadrille.sparse.krylov;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.state.CompiledLoops;
import dev.quadrille.matrix.state.MatrixEvaluation;
import java.util.List;
import java.util.function.UnaryOperator;

/** Preconditioned conjugate gradients. An iteration is three kernels, with the vector updates fused into the inner products. */
public final class ConjugateGradient extends KrylovMethod {
    /** The iterations of one compiled loop, between which progress is reported. */
    private static final long BATCH_ITERATIONS = 64;

    private final boolean isTraceable;

    /** The vectors, the inner products of the residual with its preconditioned form and with itself, and a step counter. */
    private record State(
            Matrix x, Matrix residual, Matrix direction, Matrix rho, Matrix squaredNorm, Matrix stepCount) {
        static State of(List<Matrix> parts) {
            return new State(parts.get(0), parts.get(1), parts.get(2), parts.get(3), parts.get(4), parts.get(5));
        }

        List<Matrix> toList() {
            return List.of(x, residual, direction, rho, squaredNorm, stepCount);
        }
    }

    /** @param isTraceable whether {@code operator} and {@code preconditioner} read no values, so that the loop can be compiled */
    public ConjugateGradient(
            UnaryOperator<Matrix> operator,
            UnaryOperator<Matrix> preconditioner,
            ConvergenceMonitor monitor,
            boolean isTraceable) {
        super(operator, preconditioner, monitor);
        this.isTraceable = isTraceable;
    }

    @Override
    Matrix runCycle(Matrix residual, double residualNorm) {
        Matrix direction = preconditioner.apply(residual);
        State state = new State(
                KrylovVectors.createZeros(residual, residual.rows(), 1),
                residual,
                direction,
                KrylovVectors.dot(residual, direction),
                KrylovVectors.dot(residual, residual),
                KrylovVectors.createZeros(residual, 1, 1).to(DType.I64));
        double norm = residualNorm;
        while (norm > monitor.getTolerance()) {
            monitor.startIteration(norm);
            long stepsBefore = state.stepCount.getLong(0);
            state = isTraceable
                    ? runBatch(state, stepsBefore + Math.min(BATCH_ITERATIONS, 1 + monitor.getRemainingIterations()))
                    : step(state);
            MatrixEvaluation.eval(state.toList());
            monitor.addIterations(state.stepCount.getLong(0) - stepsBefore - 1);
            if (!Double.isFinite(state.squaredNorm.item())) {
                throw monitor.createError(
                        "a step divided by 0, so the matrix or the preconditioner is singular or indefinite", norm);
            }
            norm = Math.sqrt(state.squaredNorm.item());
        }
        return state.x;
    }

    private State runBatch(State start, long maxStepCount) {
        return State.of(CompiledLoops.runWhileLoop(
                start.toList(),
                parts -> State.of(parts)
                        .squaredNorm
                        .sqrt()
                        .gt(monitor.getTolerance())
                        .and(State.of(parts).stepCount.lt(maxStepCount)),
                parts -> step(State.of(parts)).toList()));
    }

    private State step(State state) {
        Matrix product = operator.apply(state.direction);
        Matrix stepLength = state.rho.div(KrylovVectors.dot(state.direction, product));
        Matrix residual = state.residual.sub(product.mul(stepLength));
        Matrix preconditioned = preconditioner.apply(residual);
        Matrix rho = KrylovVectors.dot(residual, preconditioned);
        return new State(
                state.x.add(state.direction.mul(stepLength)),
                residual,
                preconditioned.add(state.direction.mul(rho.div(state.rho))),
                rho,
                KrylovVectors.dot(residual, residual),
                state.stepCount.add(1));
    }
}
