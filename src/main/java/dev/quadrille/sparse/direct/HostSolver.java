package dev.quadrille.sparse.direct;

/** Solves linear systems with one square matrix, on the host. */
@FunctionalInterface
public interface HostSolver {
    /** Returns the x for which Ax = {@code rightHandSide}, or A'x = {@code rightHandSide} if {@code isTransposed}. */
    double[] solve(double[] rightHandSide, boolean isTransposed);
}
