package dev.quadrille.functions;

import dev.quadrille.linalg.Cholesky;
import dev.quadrille.linalg.Decompositions;
import dev.quadrille.linalg.Eig;
import dev.quadrille.linalg.Eigh;
import dev.quadrille.linalg.Hessenberg;
import dev.quadrille.linalg.LeastSquares;
import dev.quadrille.linalg.LinearSystems;
import dev.quadrille.linalg.Lu;
import dev.quadrille.linalg.MatrixExponential;
import dev.quadrille.linalg.Polynomials;
import dev.quadrille.linalg.Qr;
import dev.quadrille.linalg.SingularValues;
import dev.quadrille.linalg.Slogdet;
import dev.quadrille.linalg.Svd;
import dev.quadrille.linalg.Triangle;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Norm;
import java.util.OptionalDouble;

/** The free functions of linear algebra. */
public class LinalgFunctions extends MatrixFunctions {
    LinalgFunctions() {}

    /**
     * The X for which AX = B, for a square A. A singular A is an error.
     * {@snippet :
     * solve(matrix("4 1; 1 3"), column(1, 2))
     * }
     *
     * @param a the square coefficient matrix
     * @param b the right-hand sides, one per column
     */
    public static Matrix solve(Matrix a, Matrix b) {
        return LinearSystems.solve(a, b);
    }

    /**
     * The X for which AX = B, for an upper or a lower triangular A.
     * {@snippet :
     * solveTriangular(matrix("2 0; 1 3"), column(2, 7))
     * }
     *
     * @param a the triangular coefficient matrix
     * @param b the right-hand sides, one per column
     */
    public static Matrix solveTriangular(Matrix a, Matrix b) {
        return LinearSystems.solveTriangular(a, b);
    }

    /**
     * The X for which TX = B, where T is one triangle of A. The other elements are ignored.
     *
     * @param triangle the triangle of {@code a} to read
     */
    public static Matrix solveTriangular(Matrix a, Matrix b, Triangle triangle) {
        return LinearSystems.solveTriangular(a, b, triangle);
    }

    /**
     * The X that minimizes |AX - B|; if it is not unique, the one of minimum norm.
     * {@snippet :
     * lstsq(matrix("1 0; 1 1; 1 2"), column(1, 3, 5))
     * }
     *
     * @param a the coefficient matrix, with one row per observation
     * @param b the right-hand sides, one per column
     */
    public static Matrix lstsq(Matrix a, Matrix b) {
        return LeastSquares.lstsq(a, b);
    }

    /**
     * The inverse of a square matrix. A singular one is an error.
     * {@snippet :
     * inv(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Matrix inv(Matrix a) {
        return LinearSystems.inv(a);
    }

    /**
     * The pseudo-inverse, ignoring singular values at the level of rounding error.
     * {@snippet :
     * pinv(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Matrix pinv(Matrix a) {
        return SingularValues.pinv(a, OptionalDouble.empty());
    }

    /** The pseudo-inverse, without the singular values up to {@code tolerance} times the largest. */
    public static Matrix pinv(Matrix a, double tolerance) {
        return SingularValues.pinv(a, OptionalDouble.of(tolerance));
    }

    /**
     * The determinant.
     * {@snippet :
     * det(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static double det(Matrix a) {
        return LinearSystems.det(a);
    }

    /**
     * The determinant's sign and the logarithm of its magnitude.
     * {@snippet :
     * slogdet(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Slogdet slogdet(Matrix a) {
        return LinearSystems.slogdet(a);
    }

    /**
     * The number of singular values above max(rows, cols) * epsilon times the largest.
     * {@snippet :
     * rank(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static int rank(Matrix a) {
        return SingularValues.rank(a, OptionalDouble.empty());
    }

    /** The number of singular values above {@code tolerance} times the largest. */
    public static int rank(Matrix a, double tolerance) {
        return SingularValues.rank(a, OptionalDouble.of(tolerance));
    }

    /**
     * The largest singular value over the smallest.
     * {@snippet :
     * cond(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static double cond(Matrix a) {
        return SingularValues.cond(a, Norm.TWO);
    }

    /**
     * The norm of A times that of its inverse.
     *
     * @param norm the norm that defines the condition number
     */
    public static double cond(Matrix a, Norm norm) {
        return SingularValues.cond(a, norm);
    }

    /**
     * PA = LU, by partial pivoting.
     * {@snippet :
     * lu(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Lu lu(Matrix a) {
        return Decompositions.lu(a);
    }

    /**
     * The thin A = QR.
     * {@snippet :
     * qr(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Qr qr(Matrix a) {
        return Decompositions.qr(a);
    }

    /**
     * A = LL', for a symmetric positive definite A.
     * {@snippet :
     * cholesky(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Cholesky cholesky(Matrix a) {
        return Decompositions.cholesky(a);
    }

    /**
     * The thin A = U diag(s) V', with s descending.
     * {@snippet :
     * svd(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Svd svd(Matrix a) {
        return Decompositions.svd(a);
    }

    /**
     * The singular values alone, as a descending column.
     * {@snippet :
     * svdvals(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Matrix svdvals(Matrix a) {
        return SingularValues.svdvals(a);
    }

    /**
     * The ascending eigenvalues of a symmetric matrix, and its eigenvectors.
     * {@snippet :
     * eigh(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Eigh eigh(Matrix a) {
        return Decompositions.eigh(a);
    }

    /**
     * The eigenvalues of a symmetric matrix alone, as an ascending column.
     * {@snippet :
     * eigvalsh(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Matrix eigvalsh(Matrix a) {
        return Decompositions.eigvalsh(a);
    }

    /**
     * The eigenvalues and eigenvectors of any square matrix, as real and imaginary parts.
     * {@snippet :
     * eig(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Eig eig(Matrix a) {
        return Decompositions.eig(a);
    }

    /**
     * A = QHQ', with Q orthogonal and H zero below its first subdiagonal.
     * {@snippet :
     * hessenberg(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Hessenberg hessenberg(Matrix a) {
        return Decompositions.hessenberg(a);
    }

    /**
     * The matrix exponential, I + A + A^2 / 2! and so on.
     * {@snippet :
     * expm(matrix("4 1; 1 3"))
     * }
     *
     * @param a the matrix
     */
    public static Matrix expm(Matrix a) {
        return MatrixExponential.expm(a);
    }

    /**
     * The coefficients of the least-squares polynomial, highest power first, in a column for each of y's.
     * {@snippet :
     * polyfit(column(0, 1, 2), column(1, 3, 5), 1)
     * }
     *
     * @param x the sample points
     * @param y the observed value at each point
     * @param degree the degree of the polynomial
     */
    public static Matrix polyfit(Matrix x, Matrix y, int degree) {
        return Polynomials.polyfit(x, y, degree);
    }

    /**
     * A polynomial's value at each element of x, from its coefficients with the highest power first.
     * {@snippet :
     * polyval(column(2, 0, 1), row(0, 1, 2))
     * }
     *
     * @param coefficients the coefficients, from the highest power to the constant
     * @param x the points at which to evaluate
     */
    public static Matrix polyval(Matrix coefficients, Matrix x) {
        return Polynomials.polyval(coefficients, x);
    }

    /** A polynomial's value at one number, from its coefficients with the highest power first. */
    public static double polyval(Matrix coefficients, double x) {
        return Polynomials.polyval(coefficients, x);
    }

    /**
     * The determinant of {@code a} as a matrix, so it may be complex. A batch of square matrices gives one for each.
     * {@snippet :
     * determinant(rand(2, 3, 3))
     * }
     */
    public static Matrix determinant(Matrix a) {
        return LinearSystems.determinant(a);
    }

    /**
     * The complex roots of the polynomial whose coefficients, highest power first, are the vector {@code p}.
     * {@snippet :
     * roots(row(1, 0, 4))
     * }
     */
    public static Matrix roots(Matrix p) {
        return Polynomials.roots(p);
    }
}
