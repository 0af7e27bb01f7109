package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.device.Factorizer;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Operation;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.runtime.DeviceRoutines;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** The device-side state of one solver call: writable operand copies, input checks and results. */
final class DeviceWorkspace {
    /** For absolute exponents up to this, squares and their sums neither overflow nor underflow. */
    private static final int MAX_SAFE_F32_EXPONENT = 40;

    private static final int MAX_SAFE_F64_EXPONENT = 400;

    /** Thrown when a problem must be solved on the host. */
    static final class HostFallbackException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final LinalgProblem problem;
    private final DeviceRoutines routines;
    private final HostAccess access = Session.current().hostAccess();

    DeviceWorkspace(LinalgProblem problem, DeviceRoutines routines) {
        this.problem = problem;
        this.routines = routines;
    }

    static void requireOrFallBack(boolean condition) {
        if (!condition) {
            throw new HostFallbackException();
        }
    }

    LinalgProblem problem() {
        return problem;
    }

    Matrix getMatrix() {
        return Matrix.of(problem.matrix());
    }

    /** The problem's matrix. Falls back to the host if its largest exponent is outside the safe range. */
    Matrix getMatrixInSafeRange() {
        requireSafeExponent(getMatrix().abs().max().item());
        return getMatrix();
    }

    /** As {@link #getMatrixInSafeRange}, and the matrix must also be symmetric. */
    Matrix getSymmetricMatrix() {
        Matrix matrix = getMatrix();
        requireSafeExponent(matrix.abs().max().item());
        // The first test of SymmetricMatrices.load. If it fails, the host applies the full test.
        Matrix diagonalRoots = matrix.diag().abs().sqrt();
        Matrix scale = diagonalRoots.mul(diagonalRoots.t()).maximum(matrix.abs());
        Matrix tolerance = scale.mul(SymmetricMatrices.getRelativeTolerance(problem.type()));
        requireOrFallBack(matrix.sub(matrix.t()).abs().gt(tolerance).any().item() == 0);
        return matrix;
    }

    /** For each column ({@code axis} 0) or row, the power of two that scales its largest absolute value into [1, 2). */
    Matrix computeScales(Matrix matrix, int axis) {
        Matrix largest = matrix.abs().max(axis);
        double[] magnitudes = largest.toVector();
        return generateColumn(
                        matrix.dtype(),
                        magnitudes.length,
                        index -> Math.scalb(1.0, -requireSafeExponent(magnitudes[index])))
                .reshape(largest.rows(), largest.cols());
    }

    Matrix generateColumn(DType type, long rows, IntToDoubleFunction generator) {
        try (HostBuffer elements = access.allocate(type, rows, 1)) {
            for (int row = 0; row < rows; row++) {
                type.write(elements.segment(), row, type.bitsOf(generator.applyAsDouble(row)));
            }
            return Matrix.of(elements.toNode(problem.matrix().device()));
        }
    }

    /** The column 0, 1, ..., {@code count} - 1. */
    Matrix createIndexColumn(long count) {
        return Matrix.of(Leaves.iota(problem.matrix().device(), count, 1));
    }

    /** A writable column-major copy. Its {@link Matrix#t} equals {@code matrix}. */
    Matrix copyColumnMajor(Matrix matrix) {
        return copyTransposeColumnMajor(matrix.t());
    }

    /** {@link #copyColumnMajor} of the transpose, which needs no reordering. */
    Matrix copyTransposeColumnMajor(Matrix matrix) {
        return Matrix.of(access.createWritableCopy(captureNode(matrix)));
    }

    /** A zeroed column-major matrix for the library's output. */
    Matrix allocateColumnMajor(DType type, long rows, long cols) {
        return copyTransposeColumnMajor(
                Matrix.of(Leaves.constant(problem.matrix().device(), type, cols, rows, 0)));
    }

    /** Runs {@code routine} on copies from {@link #copyColumnMajor}. Falls back to the host if it fails. */
    void run(Factorizer.Routine routine, Matrix... operands) {
        requireOrFallBack(routines.run(
                routine,
                Arrays.stream(operands).map(MatrixInternals::captureNode).toList()));
    }

    /**
     * Records {@code value} as a result of the call. Falls back to the host unless it is finite in the problem's type.
     */
    Matrix createResult(Matrix value) {
        Matrix result = Matrix.of(access.copy(
                captureNode(value.to(problem.type())),
                new Operation.LibraryCall(problem.routine()),
                problem.operands()));
        requireOrFallBack(Double.isFinite(result.abs().max().item()));
        return result;
    }

    private int requireSafeExponent(double magnitude) {
        int exponent = Math.getExponent(magnitude);
        requireOrFallBack(
                Math.abs(exponent) <= (problem.type() == DType.F32 ? MAX_SAFE_F32_EXPONENT : MAX_SAFE_F64_EXPONENT));
        return exponent;
    }
}
