package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.isComposite;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.stream.IntStream;

/** Integer powers, and the principal square root and logarithm by the real Schur method in {@code F64}. */
public final class MatrixFunctionSolver {
    /** Square roots are taken until the 1-norm of T - I is at most this. */
    private static final double MAX_SERIES_NORM = 0.5;

    /** For that norm, this many terms of the series of atanh reach the F64 rounding error. */
    private static final int SERIES_TERMS = 17;

    private static final int MAX_SQUARE_ROOTS = 1100;

    private MatrixFunctionSolver() {}

    /** {@code a} to the power {@code exponent}, by repeated squaring. Integers are promoted, so nothing wraps around. */
    public static Matrix computePower(Matrix a, long exponent) {
        DType type = a.dtype().isComplex() ? a.dtype() : LinalgProblem.getResultType(a);
        Matrix square = isComposite(a)
                ? CompositeSolvers.requireSquare("matrixPower", a).to(type)
                : Matrix.of(LinalgProblem.of(LinalgRoutine.MATRIX_POWER, a)
                        .requireSquare()
                        .matrix());
        if (exponent < 0) {
            square = LinearSystems.inv(square);
        }
        Matrix result = null;
        for (long bits = exponent < 0 ? -exponent : exponent; bits != 0; bits >>>= 1) {
            if ((bits & 1) != 0) {
                result = result == null ? square : result.matmul(square);
            }
            square = square.matmul(square);
        }
        return result == null
                ? ComplexParts.createZerosLike(square).add(MatrixFactory.eye(a.rows(), a.rows(), type))
                : result.copy();
    }

    /** The square root of {@code a} whose eigenvalues have non-negative real parts. */
    public static Matrix computeSquareRoot(Matrix a) {
        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.SQRTM, a).requireSquare();
        return LapackWorkspace.run(problem, workspace -> {
            LapackMatrix matrix = workspace.load(problem.matrix(), DType.F64);
            int exponent = PowerOfTwoScaling.getExponent(matrix.findMaxAbs()) / 2;
            PowerOfTwoScaling.multiply(matrix, -2 * exponent);
            double noise = Conditioning.getRankTolerance(problem.type(), a.rows(), 4) * matrix.computeOneNorm();
            SchurForm form = new SchurForm(matrix);
            boolean isSingular = clearRoundingNoise(problem, form, noise, 2 * exponent);
            form.takeSquareRoot(0, matrix.rows());
            // The Sylvester solver perturbs a zero eigenvalue, which gives a huge result if there is no root.
            if (isSingular && !(form.t.findMaxAbs() * Math.sqrt(noise) < 1)) {
                throw problem.createError(
                        ErrorCode.SINGULAR,
                        "the matrix has a defective zero eigenvalue, so it has no principal square root");
            }
            LapackMatrix root = form.transformBack(form.t);
            PowerOfTwoScaling.multiply(root, exponent);
            return workspace.createResult(root);
        });
    }

    /** The logarithm of {@code a} whose eigenvalues have imaginary parts between -pi and pi. */
    public static Matrix computeLogarithm(Matrix a) {
        LinalgProblem problem = LinalgProblem.of(LinalgRoutine.LOGM, a).requireSquare();
        return LapackWorkspace.run(problem, workspace -> {
            LapackMatrix matrix = workspace.load(problem.matrix(), DType.F64);
            if (!matrix.isTriangular(Triangle.UPPER)) {
                EquilibratedLu.factorInvertible(workspace);
            }
            SchurForm form = new SchurForm(matrix);
            LapackMatrix original = form.t.copy();
            for (int index = 0; index < original.rows(); index++) {
                if (form.isRealEigenvalue(index) && original.get(index, index) <= 0) {
                    throw createEigenvalueError(problem, original.get(index, index));
                }
            }
            int rootCount = 0;
            for (; rootCount < MAX_SQUARE_ROOTS && measureDistanceFromIdentity(form.t) > MAX_SERIES_NORM; rootCount++) {
                form.takeSquareRoot(0, original.rows());
            }
            LapackMatrix logarithm = sumLogarithmSeries(form.t);
            PowerOfTwoScaling.multiply(logarithm, rootCount);
            // Subtracting 1 after many roots loses digits of the diagonal, which has a closed form.
            for (int index = 0; index < original.rows(); index++) {
                if (form.isRealEigenvalue(index)) {
                    logarithm.set(index, index, Math.log(original.get(index, index)));
                }
            }
            return workspace.createResult(form.transformBack(logarithm));
        });
    }

    /**
     * Sets the elements of T that couple eigenvalues within {@code noise} of 0 to 0 if they are that small too, and
     * likewise such negative eigenvalues. Returns whether there are such eigenvalues.
     */
    private static boolean clearRoundingNoise(LinalgProblem problem, SchurForm form, double noise, int exponent) {
        LapackMatrix t = form.t;
        int[] tiny = IntStream.range(0, t.rows())
                .filter(index -> Math.abs(t.get(index, index)) <= noise)
                .toArray();
        for (int row : tiny) {
            for (int col : tiny) {
                boolean isPair = Math.abs(row - col) == 1 && t.get(Math.max(row, col), Math.min(row, col)) != 0;
                boolean isNoise = Math.abs(t.get(row, col)) <= noise && (!isPair || Math.abs(t.get(col, row)) <= noise);
                if (row == col ? t.get(row, col) < 0 : isNoise) {
                    t.set(row, col, 0);
                }
            }
        }
        for (int index = 0; index < t.rows(); index++) {
            if (form.isRealEigenvalue(index) && t.get(index, index) < 0) {
                throw createEigenvalueError(problem, Math.scalb(t.get(index, index), exponent));
            }
        }
        return tiny.length > 0;
    }

    private static QuadrilleException createEigenvalueError(LinalgProblem problem, double eigenvalue) {
        return problem.createError(
                eigenvalue == 0 ? ErrorCode.SINGULAR : ErrorCode.BAD_ARGUMENT,
                "the matrix has the eigenvalue " + eigenvalue + ", so the principal value is not real and finite");
    }

    private static double measureDistanceFromIdentity(LapackMatrix matrix) {
        LapackMatrix difference = addIdentity(matrix, -1);
        double norm = difference.computeOneNorm();
        difference.release();
        return norm;
    }

    /** log(T) = 2 atanh(S), for S = inv(T + I) (T - I). */
    private static LapackMatrix sumLogarithmSeries(LapackMatrix t) {
        int size = t.rows();
        LapackMatrix s = addIdentity(t, -1);
        t.lapack()
                .callChecked(
                        "gesv",
                        size,
                        size,
                        addIdentity(t, 1),
                        t.leadingDimension(),
                        t.allocateIntegers(size),
                        s,
                        s.leadingDimension());
        LapackMatrix square = BlasOperations.multiply(s, s);
        LapackMatrix sum = t.allocateZeros(size, size);
        for (int term = SERIES_TERMS - 1; term >= 0; term--) {
            LapackMatrix next = s.copy();
            for (int index = 0; index < next.size(); index++) {
                next.set(index, next.get(index) * 2 / (2 * term + 1));
            }
            BlasOperations.multiplyAdd(1, square, false, sum, next);
            sum.release();
            sum = next;
        }
        return sum;
    }

    private static LapackMatrix addIdentity(LapackMatrix matrix, double multiple) {
        return matrix.generate(
                matrix.rows(), matrix.cols(), (row, col) -> matrix.get(row, col) + (row == col ? multiple : 0));
    }
}
