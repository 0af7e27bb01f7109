package dev.quadrille.matrix;

/** One iteration of a loop: computes the next state from the index and the current state. */
@FunctionalInterface
public interface IterationStep<S> {
    S next(long index, S state);
}
