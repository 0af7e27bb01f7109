package dev.quadrille.linalg;

import java.util.function.Function;

/**
 * Least-squares and minimum-norm solutions for a tall {@code F64} matrix M of full column rank, by QR and iterative
 * refinement.
 *
 * <p>Both are cases of the augmented system r + Mx = f, M'r = g. With g = 0, x minimizes |Mx - f|. With f = 0, r is the
 * minimum-norm solution of M'r = g. Refining r and x together (Björck's method) also removes the error caused by a
 * large residual, which grows with the square of the condition number.
 */
final class RefinedQr {
    private static final int MAX_REFINEMENTS = 8;

    /**
     * The next correction is about change * condition * epsilon, so it is negligible once change * condition is below
     * this.
     */
    private static final double CONVERGENCE_THRESHOLD = 0x1p-10;

    private final LapackMatrix matrix;
    private final int[] exponents;
    private final LapackMatrix factors;
    private final HouseholderQr reflectors;
    private final double condition;

    private record Solution(LapackMatrix r, LapackMatrix x) {}

    /** Takes ownership of {@code matrix} and normalizes its columns in place. */
    RefinedQr(LapackMatrix matrix) {
        this.matrix = matrix;
        exponents = PowerOfTwoScaling.normalizeColumns(matrix);
        factors = matrix.copy();
        reflectors = new HouseholderQr(factors);
        condition = Conditioning.estimateTriangular(factors, 'U');
    }

    /** The estimated condition number of the matrix with normalized columns. */
    double condition() {
        return condition;
    }

    /** Releases the matrix and its factors without solving. */
    void release() {
        matrix.release();
        factors.release();
    }

    /** Returns the X that minimizes |MX - B|. Overwrites {@code b}; may be called only once. */
    LapackMatrix solveLeastSquares(LapackMatrix b) {
        int[] rhsExponents = PowerOfTwoScaling.normalizeColumns(b);
        LapackMatrix x = refine(b, b.allocateZeros(matrix.cols(), b.cols()), Solution::x);
        return PowerOfTwoScaling.multiply(x, (row, col) -> rhsExponents[col] - exponents[row]);
    }

    /** Returns the minimum-norm R with M'R = B. Overwrites {@code b}; may be called only once. */
    LapackMatrix solveMinimumNorm(LapackMatrix b) {
        int[] rhsExponents =
                PowerOfTwoScaling.normalizeColumns(PowerOfTwoScaling.multiply(b, (row, _) -> -exponents[row]));
        LapackMatrix r = refine(b.allocateZeros(matrix.rows(), b.cols()), b, Solution::r);
        return PowerOfTwoScaling.multiply(r, (_, col) -> rhsExponents[col]);
    }

    private LapackMatrix refine(LapackMatrix f, LapackMatrix g, Function<Solution, LapackMatrix> selectUnknown) {
        SplitMatrix split = new SplitMatrix(matrix);
        Solution solution = solveAugmented(f.copy(), g.copy());
        double previousChange = Double.POSITIVE_INFINITY;
        for (int step = 0; step < MAX_REFINEMENTS; step++) {
            Solution correction = solveAugmented(
                    split.computeResidual(f, false, solution.x(), solution.r()::get),
                    split.computeResidual(g, true, solution.r()));
            double change = computeRelativeChange(selectUnknown.apply(correction), selectUnknown.apply(solution));
            if (!(change < previousChange)) {
                break;
            }
            solution.r().addScaled(1, correction.r());
            solution.x().addScaled(1, correction.x());
            correction.r().release();
            correction.x().release();
            if (change * condition < CONVERGENCE_THRESHOLD || change > previousChange / 2) {
                break;
            }
            previousChange = change;
        }
        return selectUnknown.apply(solution);
    }

    // With h = inv(R') g and Q'f = (d, e): x = inv(R) (d - h) and r = Q (h, e). Overwrites f with r, and g with x.
    private Solution solveAugmented(LapackMatrix f, LapackMatrix g) {
        BlasOperations.solveUpperLeft(factors, true, g);
        reflectors.multiply('T', f);
        for (int col = 0; col < g.cols(); col++) {
            for (int row = 0; row < g.rows(); row++) {
                double h = g.get(row, col);
                g.set(row, col, f.get(row, col) - h);
                f.set(row, col, h);
            }
        }
        BlasOperations.solveUpperLeft(factors, false, g);
        reflectors.multiply('N', f);
        return new Solution(f, g);
    }

    private static double computeRelativeChange(LapackMatrix correction, LapackMatrix value) {
        double maxChange = 0;
        for (int col = 0; col < value.cols(); col++) {
            double magnitude = correction.findColumnMaxAbs(col);
            maxChange = magnitude == 0
                    ? maxChange
                    : Math.max(maxChange, magnitude / Math.max(magnitude, value.findColumnMaxAbs(col)));
        }
        return maxChange;
    }
}
