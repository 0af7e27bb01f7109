package dev.quadrille.functions;

import dev.quadrille.linalg.Eigh;
import dev.quadrille.linalg.MatrixFunctionSolver;
import dev.quadrille.linalg.Schur;
import dev.quadrille.linalg.SchurForm;
import dev.quadrille.linalg.Subspaces;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.HostValues;
import dev.quadrille.toolbox.array.BinCounts;
import dev.quadrille.toolbox.array.CoordinateGrid;
import dev.quadrille.toolbox.array.SampledCalculus;
import dev.quadrille.toolbox.array.SortedSearch;
import dev.quadrille.toolbox.array.StructuredMatrices;
import java.util.List;

/** The free functions that search, count and construct arrays, as NumPy's do. */
public class ArrayFunctions extends ManipulationFunctions {
    ArrayFunctions() {}

    /**
     * For each element of {@code v}, the first index at which inserting it keeps the ascending vector {@code a}
     * sorted.
     *
     * {@snippet :
     * searchsorted(column(1, 2, 2, 5), column(2, 3))
     * }
     */
    public static Matrix searchsorted(Matrix a, Matrix v) {
        return searchsorted(a, v, "left");
    }

    /**
     * For each element of {@code v}, its first ({@code side} "left") or last ({@code side} "right") insertion index
     * in the ascending vector {@code a}.
     */
    public static Matrix searchsorted(Matrix a, Matrix v, String side) {
        return SortedSearch.findInsertionIndices(a, v, side);
    }

    /**
     * For each element of {@code x}, the number of the ascending edges {@code bins} that are at most that element.
     *
     * {@snippet :
     * digitize(column(0.2, 6.4), column(0, 1, 2.5, 10))
     * }
     */
    public static Matrix digitize(Matrix x, Matrix bins) {
        return searchsorted(bins, x, "right");
    }

    /**
     * True where an element of {@code x} equals some element of {@code values}.
     *
     * {@snippet :
     * isIn(column(1, 2, 3), column(3, 1))
     * }
     */
    public static Matrix isIn(Matrix x, Matrix values) {
        return SortedSearch.testMembership(x, values);
    }

    /**
     * Counts the finite elements of {@code a} in 10 equal bins that span them.
     *
     * {@snippet :
     * histogram(randn(1000, 1)).counts()
     * }
     */
    public static BinCounts histogram(Matrix a) {
        return histogram(a, 10);
    }

    /** Counts the finite elements of {@code a} in {@code bins} equal bins that span them. */
    public static BinCounts histogram(Matrix a, int bins) {
        return SortedSearch.countInEqualBins(a, bins);
    }

    /**
     * Counts the elements of {@code a} between the increasing edges {@code bins}. Only the last bin includes its
     * upper edge.
     */
    public static BinCounts histogram(Matrix a, Matrix bins) {
        return SortedSearch.countInBins(a, bins);
    }

    /**
     * The coordinates of the grid that has a column for each element of {@code x} and a row for each element of
     * {@code y}.
     *
     * {@snippet :
     * var grid = meshgrid(linspace(0, 1, 3), linspace(0, 1, 2));
     * grid.x().add(grid.y())
     * }
     */
    public static CoordinateGrid meshgrid(Matrix x, Matrix y) {
        return StructuredMatrices.createGrid(x, y);
    }

    /**
     * A column of {@code num} powers of 10, with evenly spaced exponents from {@code start} to {@code stop}.
     *
     * {@snippet :
     * logspace(-2, 2, 5)
     * }
     */
    public static Matrix logspace(double start, double stop, long num) {
        return StructuredMatrices.createPowersOfTen(start, stop, num);
    }

    /**
     * A column of {@code num} values from {@code start} to {@code stop}, which have the same sign, with a constant
     * ratio.
     *
     * {@snippet :
     * geomspace(1, 256, 9)
     * }
     */
    public static Matrix geomspace(double start, double stop, long num) {
        return StructuredMatrices.createGeometricSequence(start, stop, num);
    }

    /**
     * The symmetric matrix with constant diagonals whose first column is the vector {@code c}.
     *
     * {@snippet :
     * toeplitz(column(2, -1, 0))
     * }
     */
    public static Matrix toeplitz(Matrix c) {
        return toeplitz(c, c);
    }

    /**
     * The matrix with constant diagonals whose first column is {@code c} and whose first row is {@code r}, apart
     * from the first element of {@code r}.
     */
    public static Matrix toeplitz(Matrix c, Matrix r) {
        return StructuredMatrices.createToeplitz(c, r);
    }

    /**
     * The Vandermonde matrix of the vector {@code x}: {@code n} columns of its powers, from {@code n - 1} down to 0.
     *
     * {@snippet :
     * vander(column(1, 2, 3), 3)
     * }
     */
    public static Matrix vander(Matrix x, int n) {
        return StructuredMatrices.createVandermonde(x, n);
    }

    /**
     * The matrix with {@code blocks} along its diagonal and zeros elsewhere.
     *
     * {@snippet :
     * blockDiag(ones(2, 2), eye(1))
     * }
     */
    public static Matrix blockDiag(Matrix... blocks) {
        return StructuredMatrices.createBlockDiagonal(List.of(blocks));
    }

    /**
     * {@code m} rotated counterclockwise by {@code k} quarter turns.
     *
     * {@snippet :
     * rot90(matrix("1 2; 3 4"), 1)
     * }
     */
    public static Matrix rot90(Matrix m, int k) {
        return StructuredMatrices.rotate(m, k);
    }

    /**
     * The cross product of two vectors of 3 elements, or of each row of {@code a} and {@code b}, which have 3
     * columns.
     *
     * {@snippet :
     * cross(row(1, 0, 0), row(0, 1, 0))
     * }
     */
    public static Matrix cross(Matrix a, Matrix b) {
        return StructuredMatrices.computeCrossProduct(a, b);
    }

    /**
     * The coefficients of the derivative of the polynomial {@code p}, highest power first.
     *
     * {@snippet :
     * polyder(column(1, 0, -4))
     * }
     */
    public static Matrix polyder(Matrix p) {
        return StructuredMatrices.differentiatePolynomial(p);
    }

    /**
     * The coefficients of the antiderivative of the polynomial {@code p} that is 0 at 0, highest power first.
     *
     * {@snippet :
     * polyint(column(3, 0, 1))
     * }
     */
    public static Matrix polyint(Matrix p) {
        return StructuredMatrices.integratePolynomial(p);
    }

    /**
     * The mean of the vector {@code a} with the given {@code weights}.
     *
     * {@snippet :
     * average(column(1, 2), column(3, 1))
     * }
     */
    public static Matrix average(Matrix a, Matrix weights) {
        return average(a, weights, SampledCalculus.getVectorAxis("average", a));
    }

    /**
     * The mean of each column ({@code axis} 0) or row ({@code axis} 1) of {@code a}, with the vector {@code weights}
     * along that axis.
     */
    public static Matrix average(Matrix a, Matrix weights, int axis) {
        return SampledCalculus.computeWeightedMean(a, weights, axis);
    }

    /**
     * The number of elements of {@code a} that are not zero.
     *
     * {@snippet :
     * countNonzero(column(0, 2, 3))
     * }
     */
    public static Matrix countNonzero(Matrix a) {
        return a.ne(0).sum();
    }

    /**
     * The range of the elements of {@code a}: their maximum minus their minimum.
     *
     * {@snippet :
     * ptp(column(4, 9, 1))
     * }
     */
    public static Matrix ptp(Matrix a) {
        return HostValues.toFloating(a.max()).sub(a.min());
    }

    /** The range of each column ({@code axis} 0) or row ({@code axis} 1) of {@code a}. */
    public static Matrix ptp(Matrix a, int axis) {
        return HostValues.toFloating(a.max(axis)).sub(a.min(axis));
    }

    /**
     * The square matrix {@code a} to the integer power {@code n}; a negative power is that of its inverse.
     *
     * {@snippet :
     * matrixPower(matrix("1 1; 1 0"), 10)
     * }
     */
    public static Matrix matrixPower(Matrix a, long n) {
        return MatrixFunctionSolver.computePower(a, n);
    }

    /**
     * The principal square root of the square matrix {@code a}, which must have no negative eigenvalue.
     *
     * {@snippet :
     * sqrtm(matrix("4 1; 0 9"))
     * }
     */
    public static Matrix sqrtm(Matrix a) {
        return MatrixFunctionSolver.computeSquareRoot(a);
    }

    /**
     * The principal logarithm of the square matrix {@code a}, which must have no zero or negative eigenvalue.
     *
     * {@snippet :
     * logm(expm(matrix("0 1; -1 0")))
     * }
     */
    public static Matrix logm(Matrix a) {
        return MatrixFunctionSolver.computeLogarithm(a);
    }

    /**
     * The real Schur decomposition {@code a = z t z'} of a square matrix, with {@code z} orthogonal and {@code t}
     * block upper triangular.
     *
     * {@snippet :
     * schur(matrix("1 2; 3 4")).t()
     * }
     */
    public static Schur schur(Matrix a) {
        return SchurForm.decompose(a);
    }

    /**
     * The generalized eigenproblem {@code a v = lambda b v}, for a symmetric {@code a} and a symmetric positive
     * definite {@code b}. The eigenvalues ascend, and the eigenvectors are orthonormal in {@code b}.
     *
     * {@snippet :
     * eigh(matrix("2 1; 1 2"), matrix("2 0; 0 1")).values()
     * }
     */
    public static Eigh eigh(Matrix a, Matrix b) {
        return Subspaces.solveGeneralizedEigenproblem(a, b);
    }

    /**
     * An orthonormal basis, as columns, of the vectors that {@code a} maps to zero.
     *
     * {@snippet :
     * nullSpace(matrix("1 1 0; 0 0 1"))
     * }
     */
    public static Matrix nullSpace(Matrix a) {
        return Subspaces.findNullSpace(a);
    }

    /**
     * An orthonormal basis of the column space of {@code a}.
     *
     * {@snippet :
     * orth(matrix("1 2; 2 4"))
     * }
     */
    public static Matrix orth(Matrix a) {
        return Subspaces.findRange(a);
    }
}
