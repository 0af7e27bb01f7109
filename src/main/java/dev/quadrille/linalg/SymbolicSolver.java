package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.ops.MatrixCombinations.hstack;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.LoopTrace;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import java.util.List;

/**
 * Solves small systems in the body of a compiled loop, where LAPACK has no values to work on. It builds Gauss-Jordan
 * elimination with partial pivoting from matrix operations, so the solve is compiled and differentiated with the body.
 */
final class SymbolicSolver {
    /** The code grows with the cube of the size. */
    private static final long MAX_SIZE = 16;

    private SymbolicSolver() {}

    /** Whether the square {@code problem} is small, and has an operand that depends on the state of a loop. */
    static boolean accepts(LinalgProblem problem) {
        return LoopTrace.findCurrent() != null
                && problem.matrix().rows() <= MAX_SIZE
                && problem.operands().stream().anyMatch(Node::isSymbolic);
    }

    /** Returns the solution of {@code problem}, or the inverse if it has no right-hand sides. */
    static Matrix solve(LinalgProblem problem) {
        Node input = problem.matrix();
        long size = input.rows();
        Matrix rowIndices = Matrix.of(Leaves.iota(input.device(), size, 1));
        Matrix identity = rowIndices.eq(rowIndices.t()).to(input.dtype());
        Matrix rightHandSides = problem.operands().size() > 1 ? Matrix.of(problem.rightHandSides()) : identity;
        Matrix rowScales = computeScales(Matrix.of(input), 1);
        Matrix columnScales = computeScales(Matrix.of(input).mul(rowScales), 0);
        Matrix scaled = Matrix.of(input).mul(rowScales).mul(columnScales);

        // Each step eliminates the first column and drops it. The identity becomes the inverse, for the condition
        // number.
        Matrix augmented = hstack(List.of(scaled, identity, rightHandSides.mul(rowScales)));
        for (long step = 0; step < size; step++) {
            augmented = eliminateFirstColumn(augmented, rowIndices, step);
        }
        Matrix inverse = augmented.slice(Range.ALL, Range.of(0, size, 1));
        Matrix condition = scaled.abs().sum(0).max().mul(inverse.abs().sum(0).max());
        Matrix solution =
                augmented.slice(Range.ALL, Range.of(size, augmented.cols(), 1)).mul(columnScales.t());
        Matrix isSingular =
                condition.mul(Conditioning.getEpsilon(input.dtype())).lt(1).not();
        Operation.Guard error = new Operation.Guard(
                ErrorCode.SINGULAR,
                problem.name(),
                "in an iteration of the loop, the matrix is singular to the precision of " + input.dtype()
                        + " or is not finite");
        return Matrix.of(Elementwise.guard(captureNode(solution), captureNode(isSingular), error));
    }

    private static Matrix eliminateFirstColumn(Matrix augmented, Matrix rowIndices, long step) {
        Matrix magnitudes = augmented.col(0).abs();
        Matrix isPivot = rowIndices.eq(where(rowIndices.ge(step), magnitudes, createConstant(augmented, -1))
                .argmax(0));
        Matrix pivotRow = augmented.row(step);
        for (long row = step + 1; row < augmented.rows(); row++) {
            pivotRow = where(isPivot.row(row), augmented.row(row), pivotRow);
        }
        Range remaining = Range.of(1, augmented.cols(), 1);
        Matrix swapped = where(isPivot, augmented.row(step), augmented);
        Matrix normalized = pivotRow.slice(Range.ALL, remaining).div(pivotRow.col(0));
        return where(
                rowIndices.eq(step),
                normalized,
                swapped.slice(Range.ALL, remaining).sub(swapped.col(0).mul(normalized)));
    }

    /** The powers of two that bring the largest magnitude along {@code axis} to [1, 2). */
    private static Matrix computeScales(Matrix matrix, int axis) {
        Node largest = captureNode(matrix.abs().max(axis));
        return Matrix.of(Elementwise.apply(Op.SCALE, Elementwise.apply(Op.MAGNITUDE_BITS, largest)));
    }

    private static Matrix createConstant(Matrix template, double value) {
        return Matrix.of(Leaves.constantLike(captureNode(template), value));
    }
}
