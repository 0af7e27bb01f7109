package dev.quadrille.linalg;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;

/** Validation and eigenvalues of symmetric operands on the host. */
final class SymmetricMatrices {
    /** The number of columns compared at a time, so that the transposed reads use whole cache lines. */
    private static final int BLOCK_SIZE = 32;

    private SymmetricMatrices() {}

    /**
     * Copies the problem's matrix and checks its symmetry. Elements (i, j) and (j, i) must agree to sqrt(epsilon) times
     * the geometric mean of their two diagonal elements, which is invariant under scaling, or pass
     * {@link #differByRounding}.
     */
    static LapackMatrix load(LapackWorkspace workspace) {
        LinalgProblem problem = workspace.problem();
        LapackMatrix matrix = workspace.loadMatrix();
        if (!workspace.hasMatrixElements(matrix)) {
            LapackMatrix difference = workspace.loadUnchecked(problem.matrix(), problem.type());
            difference.addScaled(-1, matrix);
            if (!isNegligible(difference, getDiagonalRoots(matrix))) {
                requireSymmetric(problem, difference.transposeFrom(matrix.type(), matrix.segment()));
            }
            difference.release();
        }
        return matrix;
    }

    /** The first criterion of {@link #load} for the whole of {@code difference}, which it overwrites, in native code. */
    private static boolean isNegligible(LapackMatrix difference, double[] diagonalRoots) {
        double tolerance = getRelativeTolerance(difference.type());
        double minRoot = Double.POSITIVE_INFINITY;
        double[] reciprocals = new double[diagonalRoots.length];
        for (int index = 0; index < diagonalRoots.length; index++) {
            minRoot = Math.min(minRoot, diagonalRoots[index]);
            reciprocals[index] = 1 / diagonalRoots[index];
        }
        if (difference.findMaxAbs() <= tolerance * minRoot * minRoot) {
            return true;
        }
        difference.scaleSymmetrically(reciprocals);
        return difference.findMaxAbs() <= tolerance;
    }

    /** {@code matrix} is the transpose of the problem's. */
    private static void requireSymmetric(LinalgProblem problem, LapackMatrix matrix) {
        double tolerance = getRelativeTolerance(problem.type());
        double[] diagonalRoots = getDiagonalRoots(matrix);
        double[] rowMaxima = new double[matrix.rows()];
        for (int blockStart = 0; blockStart < matrix.rows(); blockStart += BLOCK_SIZE) {
            for (int i = blockStart + 1; i < matrix.rows(); i++) {
                for (int j = blockStart; j < Math.min(i, blockStart + BLOCK_SIZE); j++) {
                    if (Math.abs(matrix.get(i, j) - matrix.get(j, i)) > tolerance * diagonalRoots[i] * diagonalRoots[j]
                            && !differByRounding(matrix, i, j, rowMaxima)) {
                        throw problem.createError(
                                ErrorCode.BAD_ARGUMENT,
                                "the matrix is not symmetric: element (" + i + ", " + j + ") is " + matrix.get(j, i)
                                        + " but element (" + j + ", " + i + ") is " + matrix.get(i, j)
                                        + "; use a.add(a.t()).div(2), or lu or eig for a general matrix");
                    }
                }
            }
        }
    }

    /** The square roots of the absolute diagonal elements. */
    static double[] getDiagonalRoots(LapackMatrix matrix) {
        double[] roots = matrix.getDiagonal();
        for (int i = 0; i < roots.length; i++) {
            roots[i] = Math.sqrt(Math.abs(roots[i]));
        }
        return roots;
    }

    /** The relative tolerance for the difference between elements (i, j) and (j, i). */
    static double getRelativeTolerance(DType type) {
        return Math.sqrt(Conditioning.getEpsilon(type));
    }

    /**
     * Whether elements (i, j) and (j, i) agree to epsilon^(1/2) of their own magnitude, or to epsilon^(3/4) of the
     * largest element in their two rows, which covers a zero diagonal. {@code rowMaxima} caches those maxima, with 0
     * for unknown.
     */
    private static boolean differByRounding(LapackMatrix matrix, int i, int j, double[] rowMaxima) {
        for (int row : new int[] {i, j}) {
            if (rowMaxima[row] == 0) {
                rowMaxima[row] = matrix.findColumnMaxAbs(row);
            }
        }
        double tolerance = getRelativeTolerance(matrix.type());
        double scale =
                Math.max(Math.abs(matrix.get(i, j)), Math.sqrt(tolerance) * Math.max(rowMaxima[i], rowMaxima[j]));
        return Math.abs(matrix.get(i, j) - matrix.get(j, i)) <= tolerance * scale;
    }

    /**
     * Returns the ascending eigenvalues. Overwrites {@code matrix}, with the eigenvectors if {@code job} is
     * {@code 'V'}.
     */
    static LapackMatrix computeEigenvalues(LapackMatrix matrix, char job) {
        LapackMatrix values = matrix.allocate(matrix.rows(), 1);
        int integerWorkSize = 5 * matrix.rows() + 3;
        matrix.completeWithWork(
                "syevd",
                job,
                'L',
                matrix.rows(),
                matrix,
                matrix.leadingDimension(),
                values,
                Lapack.WORKSPACE,
                matrix.allocateIntegers(integerWorkSize),
                integerWorkSize);
        return values;
    }
}
