package dev.quadrille.linalg;

import dev.quadrille.graph.LibraryFunction;

/**
 * A {@code routine} applied to {@code pageCount} pages, as its result nodes record it. The pages of each operand and result
 * are stacked vertically. An operand's pages have {@code pageRows} rows, and an operand with one page is shared by all.
 *
 * @param isComplex whether the operands and the results have interleaved real and imaginary parts
 */
public record BatchedRoutine(LinalgRoutine routine, long pageCount, long pageRows, boolean isComplex)
        implements LibraryFunction {
    @Override
    public String label() {
        return routine.label();
    }
}
