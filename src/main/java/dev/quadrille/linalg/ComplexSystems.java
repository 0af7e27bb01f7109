package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.complex.Interleaving.deinterleave;
import static dev.quadrille.matrix.complex.Interleaving.interleaveColumns;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * Solves well-conditioned systems of two-dimensional complex matrices with LAPACK's complex routines. A complex array is
 * a {@link LapackMatrix} of twice the rows. For any other system the result is empty, and the caller solves the
 * equivalent real one, which is equilibrated, refined or rejected with the reason.
 */
final class ComplexSystems {
    /** Up to this condition number, a least-squares solution gains nothing from iterative refinement. */
    private static final double MAX_UNREFINED_CONDITION = 1e3;

    /** From this order on, a GPU's own solver is faster on the real system than LAPACK on the complex one. */
    private static final long MIN_DEVICE_ORDER = 512;

    private static final int WORK_PER_COLUMN = 64;

    /** The factors of the transpose of a square matrix. */
    private record LuFactors(LapackMatrix packed, LapackMatrix pivots) {}

    private ComplexSystems() {}

    /** Solves {@code a x = b}, where both have one complex type. */
    static Optional<Matrix> trySolve(Matrix a, Matrix b) {
        if (!isSupported(a) || !isSupported(b) || (!getDevice(a).isHost() && a.rows() >= MIN_DEVICE_ORDER)) {
            return Optional.empty();
        }
        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.COMPLEX_SOLVE, interleaveColumns(a));
        LinalgProblem system = problem.withRightHandSides(interleaveColumns(b.t()));
        return LapackWorkspace.run(
                        system,
                        workspace -> tryFactor(workspace).flatMap(lu -> {
                            LapackMatrix sides = workspace.loadUnchecked(system.rightHandSides(), system.type());
                            int size = lu.packed.cols();
                            sides.complexLapack()
                                    .callChecked(
                                            "getrs", 'T', size, sides.cols(), lu.packed, size, lu.pivots, sides, size);
                            return tryCreateResult(workspace, sides);
                        }))
                .map(Matrix::t);
    }

    static Optional<Matrix> tryInvert(Matrix a) {
        if (!isSupported(a)) {
            return Optional.empty();
        }
        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.COMPLEX_INV, interleaveColumns(a));
        return LapackWorkspace.run(
                problem,
                workspace -> tryFactor(workspace).flatMap(lu -> {
                    int size = lu.packed.cols();
                    LapackMatrix work = lu.packed.allocate(2 * size, WORK_PER_COLUMN);
                    lu.packed
                            .complexLapack()
                            .callChecked("getri", size, lu.packed, size, lu.pivots, work, work.size() / 2);
                    return tryCreateResult(workspace, lu.packed);
                }));
    }

    /** The minimum-norm least-squares solution of {@code a x = b}, where both have one complex type, by way of {@code C128}. */
    static Optional<Matrix> trySolveLeastSquares(Matrix a, Matrix b) {
        if (!isSupported(a) || !isSupported(b)) {
            return Optional.empty();
        }
        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.LSTSQ, interleaveColumns(a.t()))
                .withRightHandSides(interleaveColumns(b.t()));
        return LapackWorkspace.run(problem, ComplexSystems::trySolveLeastSquares)
                .map(Matrix::t);
    }

    private static Optional<Matrix> trySolveLeastSquares(LapackWorkspace workspace) {
        LapackMatrix matrix = workspace.loadUnchecked(workspace.problem().matrix(), DType.F64);
        LapackMatrix given = workspace.loadUnchecked(workspace.problem().rightHandSides(), DType.F64);
        if (!matrix.isFinite()) {
            return Optional.empty();
        }
        int rows = matrix.rows() / 2;
        int cols = matrix.cols();
        int order = Math.min(rows, cols);
        int leading = Math.max(rows, cols);
        LapackMatrix sides = resizeRows(given, 2 * leading);
        LapackMatrix work = matrix.allocate(2 * (order + Math.max(order, sides.cols())), WORK_PER_COLUMN);
        LapackMatrix reciprocal = matrix.allocate(1, 1);
        Lapack lapack = matrix.complexLapack();
        if (lapack.call("gels", 'N', rows, cols, sides.cols(), matrix, rows, sides, leading, work, work.size() / 2)
                > 0) {
            return Optional.empty();
        }
        char triangle = rows >= cols ? 'U' : 'L';
        lapack.callChecked(
                "trcon", '1', triangle, 'N', order, matrix, rows, reciprocal, work, matrix.allocate(order, 1));
        // The 1-norm condition number can be the order times the 2-norm one.
        return reciprocal.get(0) * MAX_UNREFINED_CONDITION * Math.sqrt(order) > 1
                ? tryCreateResult(workspace, resizeRows(sides, 2 * cols))
                : Optional.empty();
    }

    private static boolean isSupported(Matrix operand) {
        return operand.size() > 0
                && getPlanes(operand).stream()
                        .noneMatch(plane -> peekNode(plane).isSymbolic());
    }

    private static Optional<LuFactors> tryFactor(LapackWorkspace workspace) {
        LinalgProblem problem = workspace.problem();
        LapackMatrix packed = workspace.loadUnchecked(problem.matrix(), problem.type());
        int size = packed.cols();
        double norm = packed.computeOneNorm();
        LapackMatrix pivots = packed.allocateIntegers(size);
        LapackMatrix reciprocal = packed.allocate(1, 1);
        Lapack lapack = packed.complexLapack();
        boolean isRegular = Equilibration.isSafeNorm(norm)
                && lapack.call("getrf", size, size, packed, size, pivots) == 0
                && lapack.call(
                                "gecon",
                                '1',
                                size,
                                packed,
                                size,
                                norm,
                                reciprocal,
                                packed.allocate(size, 4),
                                packed.allocate(size, 2))
                        == 0
                && Conditioning.isFarFromSingular(problem.type(), 1 / reciprocal.get(0));
        return isRegular ? Optional.of(new LuFactors(packed, pivots)) : Optional.empty();
    }

    /** The complex transpose of {@code columns}, unless an element is not finite. */
    private static Optional<Matrix> tryCreateResult(LapackWorkspace workspace, LapackMatrix columns) {
        return columns.isFinite()
                ? Optional.of(deinterleave(workspace.createTransposedResult(columns)))
                : Optional.empty();
    }

    /** {@code matrix}, truncated or padded with zeros to {@code rowCount} rows. */
    private static LapackMatrix resizeRows(LapackMatrix matrix, int rowCount) {
        if (rowCount == matrix.rows()) {
            return matrix;
        }
        LapackMatrix result = matrix.allocateZeros(rowCount, matrix.cols());
        long columnBytes =
                (long) Math.min(rowCount, matrix.rows()) * matrix.type().bytes();
        for (int col = 0; col < matrix.cols(); col++) {
            MemorySegment.copy(
                    matrix.sliceFrom(0, col).segment(),
                    0,
                    result.sliceFrom(0, col).segment(),
                    0,
                    columnBytes);
        }
        return result;
    }
}
