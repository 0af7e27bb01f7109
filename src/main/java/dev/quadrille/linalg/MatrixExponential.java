package dev.quadrille.linalg;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.complex.Interleaving;

/**
 * The matrix exponential in F64, by scaling and squaring: exp(A) = r(A / 2^s)^(2^s), where r is the Padé approximant of
 * degree 13. Following Al-Mohy and Higham, s is chosen from |A^k|^(1/k), which can be far below |A|.
 *
 * <p>A complex matrix has two rows for each of its own, with the real and the imaginary parts.
 */
public final class MatrixExponential {
    private static final int DEGREE = 13;

    /** The numerator's coefficients, by ascending power. The denominator's are the same with alternating signs. */
    private static final double[] PADE_COEFFICIENTS = computePadeCoefficients();

    /** Up to this norm of A, the error of r(A) is below the F64 rounding error. */
    private static final double MAX_PADE_NORM = 4.25;

    /** The coefficient of A^27, the leading term of r's error: 13!^2 / (26! 27!). */
    private static final double ERROR_COEFFICIENT =
            PADE_COEFFICIENTS[DEGREE] * PADE_COEFFICIENTS[DEGREE] / (2 * DEGREE + 1);

    /** A^6 does not overflow if the exponents of A's elements are at most this. */
    private static final int MAX_EXPONENT = 128;

    /** Each squaring can double the relative error, so more squarings would leave no correct digit. */
    private static final int MAX_SQUARINGS = 50;

    private MatrixExponential() {}

    public static Matrix expm(Matrix a) {
        if (a.ndim() > 2) {
            return new Batches("expm", CompositeSolvers.requireSquare("expm", a))
                    .solve(LinalgRoutine.EXPM, MatrixExponential::solve, pages -> expm(pages.getFirst()));
        }
        if (ComplexParts.isComplex(a)) {
            Matrix finite = CompositeSolvers.requireFinite("expm", CompositeSolvers.requireSquare("expm", a));
            return Interleaving.deinterleave(
                    solve(LinalgProblem.of(LinalgRoutine.EXPM, Interleaving.interleaveColumns(finite))));
        }
        return solve(LinalgProblem.of(LinalgRoutine.EXPM, a).requireSquare());
    }

    private static Matrix solve(LinalgProblem problem) {
        // exp(A') = exp(A)', so row-major elements need no transpose.
        return LapackWorkspace.run(
                problem,
                workspace -> workspace.createTransposedResult(
                        computeExponential(problem, workspace.loadTransposed(problem.matrix(), DType.F64))));
    }

    private static LapackMatrix computeExponential(LinalgProblem problem, LapackMatrix a) {
        boolean isTriangular = a.isTriangular(Triangle.UPPER) || a.isTriangular(Triangle.LOWER);
        int partCount = countParts(a);
        LapackMatrix diagonal = a.generate(partCount, a.cols(), (part, col) -> a.get(partCount * col + part, col));
        int initialHalvings = Math.max(0, PowerOfTwoScaling.getExponent(a.findMaxAbs()) - MAX_EXPONENT);
        PowerOfTwoScaling.multiply(a, -initialHalvings);
        LapackMatrix a2 = multiply(a, a);
        LapackMatrix a4 = multiply(a2, a2);
        LapackMatrix a6 = multiply(a4, a2);
        double effectiveNorm = Math.max(Math.pow(a4.computeOneNorm(), 1.0 / 4), Math.pow(a6.computeOneNorm(), 1.0 / 6));
        int halvings = (int) Math.max(0, Math.ceil(log2(effectiveNorm / MAX_PADE_NORM)));
        // The norm of A bounds the error of abs(A) too, so the costlier test matters only above the limit.
        if (Math.scalb(a.computeOneNorm(), -halvings) > MAX_PADE_NORM) {
            halvings = (int) Math.max(halvings, Math.ceil(countHalvingsForErrorBound(a)));
        }
        if (!isTriangular && initialHalvings + halvings > MAX_SQUARINGS) {
            throw problem.createError(
                    ErrorCode.BAD_ARGUMENT,
                    "the matrix is too large in norm: it needs " + (initialHalvings + halvings)
                            + " squarings, and more than " + MAX_SQUARINGS
                            + " leave no correct digit; scale it down, or use eig or eigh");
        }
        PowerOfTwoScaling.multiply(a, -halvings);
        PowerOfTwoScaling.multiply(a2, -2 * halvings);
        PowerOfTwoScaling.multiply(a4, -4 * halvings);
        PowerOfTwoScaling.multiply(a6, -6 * halvings);
        LapackMatrix result =
                solvePadeQuotient(sumAlternateTerms(0, a2, a4, a6), multiply(a, sumAlternateTerms(1, a2, a4, a6)));
        for (int remainingSquarings = initialHalvings + halvings; ; remainingSquarings--) {
            // The diagonal of a triangular matrix's exponential has a closed form, and squaring would amplify its
            // error.
            for (int i = 0; isTriangular && i < a.cols(); i++) {
                double magnitude = Math.exp(Math.scalb(diagonal.get(0, i), -remainingSquarings));
                double angle = partCount == 1 ? 0 : Math.scalb(diagonal.get(1, i), -remainingSquarings);
                for (int part = 0; part < partCount; part++) {
                    result.set(partCount * i + part, i, magnitude * (part == 0 ? Math.cos(angle) : Math.sin(angle)));
                }
            }
            if (remainingSquarings == 0 || !result.isFinite()) {
                return result;
            }
            LapackMatrix root = result;
            result = multiply(root, root);
            root.release();
        }
    }

    /** The sum of {@code PADE[firstPower + 2k] A^2k} for k from 0 to 6. */
    private static LapackMatrix sumAlternateTerms(int firstPower, LapackMatrix a2, LapackMatrix a4, LapackMatrix a6) {
        LapackMatrix sum = combinePowers(firstPower + 2, a2, a4, a6);
        for (int i = 0; i < sum.cols(); i++) {
            int row = countParts(sum) * i;
            sum.set(row, i, sum.get(row, i) + PADE_COEFFICIENTS[firstPower]);
        }
        LapackMatrix highOrderTerms = combinePowers(firstPower + 8, a2, a4, a6);
        multiplyAdd(a6, highOrderTerms, sum);
        highOrderTerms.release();
        return sum;
    }

    private static LapackMatrix combinePowers(int firstPower, LapackMatrix a2, LapackMatrix a4, LapackMatrix a6) {
        LapackMatrix sum = a2.copy();
        sum.scale(0, sum.size(), PADE_COEFFICIENTS[firstPower]);
        sum.addScaled(PADE_COEFFICIENTS[firstPower + 2], a4);
        sum.addScaled(PADE_COEFFICIENTS[firstPower + 4], a6);
        return sum;
    }

    /** Returns inv(even - odd) (even + odd). Overwrites {@code even}. */
    private static LapackMatrix solvePadeQuotient(LapackMatrix even, LapackMatrix odd) {
        LapackMatrix numerator = even.copy();
        numerator.addScaled(1, odd);
        even.addScaled(-1, odd);
        int size = even.cols();
        int leading = Math.max(1, size);
        Lapack lapack = countParts(even) == 1 ? even.lapack() : even.complexLapack();
        lapack.callChecked("gesv", size, size, even, leading, even.allocateIntegers(size), numerator, leading);
        return numerator;
    }

    /**
     * The number of halvings that brings the leading error term of abs(A) below the F64 rounding error. Powers of A
     * itself can be small only because large terms cancel.
     */
    private static double countHalvingsForErrorBound(LapackMatrix a) {
        double[] parts = a.toArray();
        boolean isComplex = countParts(a) == 2;
        for (int index = 0; index < a.cols() * a.cols(); index++) {
            parts[index] = isComplex ? Math.hypot(parts[2 * index], parts[2 * index + 1]) : Math.abs(parts[index]);
        }
        LapackMatrix magnitudes = a.allocate(a.cols(), a.cols()).copyFrom(parts);
        LapackMatrix columnSums = a.generate(a.cols(), 1, (_, _) -> 1);
        double logNorm = 0;
        for (int power = 0; power < 2 * DEGREE + 1; power++) {
            LapackMatrix next = a.allocateZeros(a.cols(), 1);
            BlasOperations.multiplyAdd(1, magnitudes, true, columnSums, next);
            // Three products of elements below 2^MAX_EXPONENT cannot overflow.
            logNorm += power % 3 == 2 ? PowerOfTwoScaling.normalize(next) : 0;
            columnSums = next;
        }
        magnitudes.release();
        if (columnSums.findMaxAbs() == 0) {
            return 0;
        }
        double scaledError = ERROR_COEFFICIENT * columnSums.findMaxAbs();
        return (logNorm + log2(scaledError) - log2(a.computeOneNorm()) + Double.PRECISION) / (2 * DEGREE);
    }

    /** 2 for a complex matrix, and 1 for a real one. */
    private static int countParts(LapackMatrix a) {
        return a.rows() == a.cols() ? 1 : 2;
    }

    private static LapackMatrix multiply(LapackMatrix a, LapackMatrix b) {
        LapackMatrix product = a.allocateZeros(a.rows(), b.cols());
        multiplyAdd(a, b, product);
        return product;
    }

    /** C += A B. */
    private static void multiplyAdd(LapackMatrix a, LapackMatrix b, LapackMatrix c) {
        if (countParts(a) == 1) {
            BlasOperations.multiplyAdd(1, a, false, b, c);
        } else {
            int size = a.cols();
            LapackMatrix one = a.generate(2, 1, (part, _) -> 1 - part);
            a.complexLapack().callChecked("gemm", 'N', 'N', size, size, size, one, a, size, b, size, one, c, size);
        }
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }

    // For degree m, coefficient k is (2m - k)! m! / ((2m)! k! (m - k)!).
    private static double[] computePadeCoefficients() {
        double[] coefficients = new double[DEGREE + 1];
        coefficients[0] = 1;
        for (int k = 0; k < DEGREE; k++) {
            coefficients[k + 1] = coefficients[k] * (DEGREE - k) / ((2.0 * DEGREE - k) * (k + 1));
        }
        return coefficients;
    }
}
