package dev.quadrille.toolbox.integrate;

import dev.quadrille.matrix.Matrix;

/** The right-hand side of the differential equation {@code dy/dt = f(t, y)}. */
@FunctionalInterface
public interface OdeFunction {
    /** The derivative of the state {@code y} at time {@code t}, with one element for each of {@code y}. */
    Matrix computeDerivative(double t, Matrix y);
}
