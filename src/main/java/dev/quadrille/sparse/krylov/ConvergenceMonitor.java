package dev.quadrille.sparse.krylov;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.session.Progress;
import java.util.Locale;

/** Counts the iterations of one solve, reports progress, checks for interrupts, and creates the errors of failed solves. */
public final class ConvergenceMonitor implements AutoCloseable {
    /** The progress bar shows the share of the required digits that the residual has gained, in this many steps. */
    private static final int PROGRESS_STEPS = 100;

    private final String operation;
    private final double tolerance;
    private final long maxIterations;
    private final String advice;
    private final Progress progress;
    private long iterations;
    private int progressSteps;

    /** @param advice ends the message of each error */
    public ConvergenceMonitor(String operation, double tolerance, long maxIterations, String advice) {
        this.operation = operation;
        this.tolerance = tolerance;
        this.maxIterations = maxIterations;
        this.advice = advice;
        this.progress = Progress.start(operation, PROGRESS_STEPS);
    }

    public long getIterations() {
        return iterations;
    }

    long getRemainingIterations() {
        return maxIterations - iterations;
    }

    /** Counts iterations that ran without a call to {@link #startIteration}. */
    void addIterations(long count) {
        iterations += count;
    }

    double getTolerance() {
        return tolerance;
    }

    /** Counts an iteration that starts with the relative {@code residual}, and throws if none is left. */
    void startIteration(double residual) {
        Interrupts.throwIfInterrupted(operation);
        if (!Double.isFinite(residual)) {
            throw createError("the iteration overflowed or produced NaN", residual);
        }
        if (iterations == maxIterations) {
            throw createError("maxIterations was reached", residual);
        }
        iterations++;
        for (;
                progressSteps < Math.min(1, Math.log(residual) / Math.log(tolerance)) * (PROGRESS_STEPS - 1);
                progressSteps++) {
            progress.advance();
        }
    }

    QuadrilleException createError(String cause, double residual) {
        return new QuadrilleException(
                ErrorCode.NOT_CONVERGED,
                operation,
                String.format(
                        Locale.ROOT,
                        "did not converge: %s; the relative residual is %.2e after %d iterations, and the tolerance is %.2e; %s",
                        cause,
                        residual,
                        iterations,
                        tolerance,
                        advice));
    }

    @Override
    public void close() {
        progress.close();
    }
}
