package dev.quadrille.sparse.direct;

import static dev.quadrille.sparse.csr.SparseArrays.findMaxAbs;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;

/** The factors of a scaled square matrix. It adds the scaling, iterative refinement and a condition estimate to their substitution. */
public abstract sealed class ScaledFactorization implements HostSolver permits DirectFactorization, BandFactorization {
    private static final int MAX_REFINEMENT_STEPS = 3;

    /** Refinement ends at this normwise backward error. */
    private static final double MAX_BACKWARD_ERROR = 2 * Math.ulp(1.0);

    /** The estimate is a lower bound, and factoring perturbs a singular matrix by several roundings. */
    private static final double MAX_CONDITION = 1 / (16 * Math.ulp(1.0));

    final DiagonalScaling scaling;
    final boolean isCholesky;
    private final HostCsr scaled;
    private final double norm;

    /** Negative until it is first needed. */
    private double estimatedCondition = -1;

    ScaledFactorization(HostCsr scaled, DiagonalScaling scaling, boolean isCholesky) {
        this.scaled = scaled;
        this.scaling = scaling;
        this.isCholesky = isCholesky;
        this.norm = computeOneNorm(scaled);
    }

    /** Uses Cholesky if the square {@code matrix}, whose values had {@code type}, is symmetric positive definite, and otherwise LU. */
    public static HostSolver createSolver(String operation, HostCsr matrix, DType type) {
        boolean isSymmetric = matrix.isSymmetric(DType.F64);
        ScaledFactorization factors = BandFactorization.tryCompute(operation, matrix, isSymmetric);
        if (factors == null && isSymmetric) {
            factors = DirectFactorization.tryCholesky(operation, matrix);
        }
        if (factors == null) {
            factors = DirectFactorization.computeLu(operation, matrix);
        }
        factors.requireNonsingular(operation, type);
        return factors;
    }

    /** Solves with the scaled matrix, or with its transpose, by forward and back substitution. */
    abstract double[] substitute(double[] rightHandSide, boolean isTransposed);

    static QuadrilleException createSingularError(String operation, String detail) {
        return new QuadrilleException(
                ErrorCode.SINGULAR,
                operation,
                "the matrix is singular" + detail + "; lstsq returns the minimum-norm least-squares solution");
    }

    /** Throws if the condition number is too large for values that were rounded to {@code type}. */
    public void requireNonsingular(String operation, DType type) {
        double condition = getCondition();
        if (!(condition < Math.min(MAX_CONDITION, 1 / HostCsr.getEpsilon(type)))) {
            throw createSingularError(
                    operation,
                    Double.isFinite(condition)
                            ? String.format(
                                    Locale.ROOT,
                                    " to the precision of %s (its condition number is about %.0e)",
                                    type,
                                    condition)
                            : "");
        }
    }

    /** The estimated 1-norm condition number of the scaled matrix. */
    public synchronized double getCondition() {
        if (estimatedCondition < 0) {
            estimatedCondition = norm * estimateInverseNorm();
        }
        return estimatedCondition;
    }

    @Override
    public double[] solve(double[] rightHandSide, boolean isTransposed) {
        double[] target = multiplyElements(rightHandSide, isTransposed ? scaling.columnScales : scaling.rowScales);
        double[] solution = substitute(target, isTransposed);
        // Threshold pivoting is less stable than Cholesky, so LU refines its solution.
        for (int step = 0; !isCholesky && step < MAX_REFINEMENT_STEPS; step++) {
            double[] residual = computeResidual(target, solution, isTransposed);
            if (findMaxAbs(residual) <= MAX_BACKWARD_ERROR * (norm * findMaxAbs(solution) + findMaxAbs(target))) {
                break;
            }
            double[] correction = substitute(residual, isTransposed);
            Arrays.setAll(solution, index -> solution[index] + correction[index]);
        }
        return multiplyElements(solution, isTransposed ? scaling.rowScales : scaling.columnScales);
    }

    private double[] computeResidual(double[] target, double[] solution, boolean isTransposed) {
        double[] residual = target.clone();
        CsrPattern pattern = scaled.pattern();
        for (int row = 0; row < pattern.rows(); row++) {
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                int column = pattern.columnIndices()[entry];
                residual[isTransposed ? column : row] -= scaled.values()[entry] * solution[isTransposed ? row : column];
            }
        }
        return residual;
    }

    /** A lower bound on the 1-norm of the inverse, by one step of Hager's method from a fixed pseudo-random vector. */
    private double estimateInverseNorm() {
        double[] signs = substitute(
                new SplittableRandom(1).doubles(scaling.rowScales.length, -1, 1).toArray(), false);
        if (!Double.isFinite(findMaxAbs(signs))) {
            return Double.POSITIVE_INFINITY;
        }
        Arrays.setAll(signs, index -> Math.copySign(1, signs[index]));
        return findMaxAbs(substitute(signs, true));
    }

    private static double computeOneNorm(HostCsr matrix) {
        double[] sums = SparseArrays.allocateDoubles(matrix.pattern().cols());
        for (int entry = 0; entry < matrix.values().length; entry++) {
            sums[matrix.pattern().columnIndices()[entry]] += Math.abs(matrix.values()[entry]);
        }
        return findMaxAbs(sums);
    }

    private static double[] multiplyElements(double[] first, double[] second) {
        double[] products = SparseArrays.allocateDoubles(first.length);
        for (int index = 0; index < products.length; index++) {
            products[index] = first[index] * second[index];
        }
        return products;
    }
}
