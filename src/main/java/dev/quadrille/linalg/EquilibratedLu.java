package dev.quadrille.linalg;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import java.lang.foreign.ValueLayout;
import java.util.function.IntBinaryOperator;

/**
 * The LU factors of a square matrix's transpose, after equilibration. A row-major matrix is its own column-major
 * transpose, so the elements need no reordering.
 */
final class EquilibratedLu {
    /** If no two pivots differ by this factor, the rows were scaled well enough for a determinant. */
    private static final double MAX_UNSCALED_PIVOT_RATIO = 128;

    private final LapackMatrix factors;
    private final LapackMatrix pivots;
    private final Equilibration equilibration;
    private final boolean hasZeroPivot;

    /** The value fraction * 2^exponent. This form cannot overflow while the pivots are multiplied. */
    record Determinant(double fraction, long exponent) {
        double value() {
            return Math.scalb(fraction, Math.clamp(exponent, Integer.MIN_VALUE, Integer.MAX_VALUE));
        }

        double logMagnitude() {
            double magnitude = Math.abs(value());
            boolean inRange = magnitude >= Double.MIN_NORMAL && Double.isFinite(magnitude);
            return inRange ? Math.log(magnitude) : Math.log(Math.abs(fraction)) + exponent * Math.log(2);
        }
    }

    private EquilibratedLu(LapackMatrix matrix, Equilibration equilibration) {
        this.factors = matrix;
        this.equilibration = equilibration;
        int size = factors.rows();
        pivots = factors.allocateIntegers(size);
        hasZeroPivot = factors.lapack().call("getrf", size, size, factors, factors.leadingDimension(), pivots) > 0;
    }

    /** The determinant of the problem's matrix, which may be singular. */
    static Determinant computeDeterminant(LapackWorkspace workspace) {
        LinalgProblem problem = workspace.problem();
        LapackMatrix matrix = workspace.loadTransposed(problem.matrix(), problem.type());
        EquilibratedLu unscaled = new EquilibratedLu(matrix, Equilibration.createIdentity(matrix.rows()));
        double[] pivotValues = matrix.getDiagonal();
        if (Equilibration.isBalanced(pivotValues, MAX_UNSCALED_PIVOT_RATIO)) {
            return unscaled.multiplyPivots(pivotValues);
        }
        LapackMatrix copy = workspace.loadUnchecked(problem.matrix(), problem.type());
        Equilibration scaling = new Equilibration(copy, Equilibration.Order.ROWS_FIRST);
        EquilibratedLu lu = scaling.isScaled() ? new EquilibratedLu(copy, scaling) : unscaled;
        return lu.multiplyPivots(lu.factors.getDiagonal());
    }

    private static EquilibratedLu factor(LapackWorkspace workspace, DType precision, Equilibration.Order order) {
        LapackMatrix matrix = workspace.loadTransposed(workspace.problem().matrix(), precision);
        return new EquilibratedLu(matrix, new Equilibration(matrix, order));
    }

    /** Factors the problem's matrix, and throws if it is singular to working precision. */
    static EquilibratedLu factorInvertible(LapackWorkspace workspace) {
        LinalgProblem problem = workspace.problem();
        double limit = 1 / Conditioning.getEpsilon(problem.type());
        EquilibratedLu lu = factor(workspace, problem.type(), Equilibration.Order.ROWS_FIRST);
        double condition = lu.estimateCondition(problem.type());
        if (condition >= limit && problem.type() == DType.F32) {
            // The 1-norm condition number can be n times the 2-norm one, so refactor in F64 and allow n times the
            // limit.
            limit *= problem.matrix().rows();
            lu = lu.refactorInDouble(workspace, Equilibration.Order.ROWS_FIRST);
            condition = lu.estimateCondition(problem.type());
        }
        if (condition >= limit && lu.equilibration.isScaled()) {
            lu = lu.refactorInDouble(workspace, Equilibration.Order.COLUMNS_FIRST);
            condition = lu.estimateCondition(problem.type());
        }
        if (condition >= limit) {
            throw Conditioning.createSingularError(problem.name(), problem.type(), condition);
        }
        return lu;
    }

    DType precision() {
        return factors.type();
    }

    /** Replaces B' with (inv(A) B)'. With A' = PLU that is B' inv(U) inv(L) P', so row-major B needs no transpose. */
    LapackMatrix solveRowMajor(LapackMatrix rightHandSides) {
        rescale(rightHandSides, (_, col) -> -equilibration.getColumnExponent(col));
        if (rightHandSides.rows() == 1) {
            BlasOperations.solveLuVector(factors, pivots, true, rightHandSides);
        } else {
            BlasOperations.solveTriangularRight(factors, Triangle.UPPER, rightHandSides);
            BlasOperations.solveUnitLowerRight(factors, rightHandSides);
            for (int step = factors.rows() - 1; step >= 0; step--) {
                int pivotRow = (int) pivots.get(step) - 1;
                if (pivotRow != step) {
                    rightHandSides.swapColumns(step, pivotRow);
                }
            }
        }
        return rescale(rightHandSides, (_, col) -> -equilibration.getRowExponent(col));
    }

    /** Replaces the factors with inv(A'). */
    LapackMatrix invert() {
        factors.completeWithWork(
                "getri", factors.rows(), factors, factors.leadingDimension(), pivots, Lapack.WORKSPACE);
        return rescale(
                factors, (row, col) -> -equilibration.getColumnExponent(row) - equilibration.getRowExponent(col));
    }

    private Determinant multiplyPivots(double[] diagonal) {
        if (hasZeroPivot) {
            return new Determinant(0, 0);
        }
        double fraction = 1;
        long exponent = 0;
        int[] pivotRows = pivots.segment().toArray(ValueLayout.JAVA_INT);
        for (int i = 0; i < diagonal.length; i++) {
            fraction *= pivotRows[i] == i + 1 ? diagonal[i] : -diagonal[i];
            int fractionExponent = PowerOfTwoScaling.getExponent(fraction);
            fraction = Math.scalb(fraction, -fractionExponent);
            exponent += (long) fractionExponent + equilibration.getRowExponent(i) + equilibration.getColumnExponent(i);
        }
        return new Determinant(fraction, exponent);
    }

    private double estimateCondition(DType dataType) {
        if (hasZeroPivot) {
            return Double.POSITIVE_INFINITY;
        }
        double estimate = NormEstimator.estimateCondition(
                factors,
                equilibration.norm(),
                (x, transposed) -> BlasOperations.solveLuVector(factors, pivots, transposed, x));
        return Conditioning.isFarFromSingular(dataType, estimate)
                ? estimate
                : Conditioning.estimateFromLu(factors, equilibration.norm());
    }

    private EquilibratedLu refactorInDouble(LapackWorkspace workspace, Equilibration.Order order) {
        factors.release();
        return factor(workspace, DType.F64, order);
    }

    private LapackMatrix rescale(LapackMatrix matrix, IntBinaryOperator exponents) {
        return equilibration.isScaled() ? PowerOfTwoScaling.multiply(matrix, exponents) : matrix;
    }
}
