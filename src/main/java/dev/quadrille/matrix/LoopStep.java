package dev.quadrille.matrix;

/**
 * The body of {@code forLoop} and {@code scan}.
 *
 * @param <S> the state: a matrix, or a list of matrices
 */
@FunctionalInterface
public interface LoopStep<S> {
    /** Returns the state after the iteration with {@code index}, a 1 x 1 {@code I64} matrix. */
    S computeNext(Matrix index, S state);
}
