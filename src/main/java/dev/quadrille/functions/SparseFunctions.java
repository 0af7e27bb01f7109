package dev.quadrille.functions;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.linalg.Eigh;
import dev.quadrille.linalg.TruncatedSvd;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.sparse.DirectSolvers;
import dev.quadrille.sparse.IterativeOptions;
import dev.quadrille.sparse.IterativeSolution;
import dev.quadrille.sparse.IterativeSolvers;
import dev.quadrille.sparse.SparseCholesky;
import dev.quadrille.sparse.SparseEigensolver;
import dev.quadrille.sparse.SparseLu;
import dev.quadrille.sparse.SparseMatrix;
import dev.quadrille.sparse.csr.CsrCombination;
import dev.quadrille.sparse.csr.CsrFactory;
import dev.quadrille.sparse.csr.CsrMatrix;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The free functions of sparse matrices. */
public class SparseFunctions extends LinalgFunctions {
    SparseFunctions() {}

    /**
     * The sparse matrix of the nonzero elements of {@code m}.
     *
     * {@snippet :
     * sparse(matrix("[4 0; 1 3]"))
     * }
     */
    public static SparseMatrix sparse(Matrix m) {
        return new SparseMatrix(CsrFactory.fromDense(m));
    }

    /**
     * The sparse {@code rows} x {@code cols} matrix with each of {@code values} at its position in {@code rowIndices} and {@code columnIndices}.
     * These are vectors of one length, except that {@code values} may be 1 x 1. Values at a repeated position are added.
     *
     * {@snippet :
     * sparse(column(0, 1, 1), column(2, 0, 0), column(5, 1, 2), 2, 3)
     * }
     */
    public static SparseMatrix sparse(Matrix rowIndices, Matrix columnIndices, Matrix values, long rows, long cols) {
        return new SparseMatrix(CsrFactory.fromTriplets(rowIndices, columnIndices, values, rows, cols));
    }

    /** As {@link #sparse(Matrix, Matrix, Matrix, long, long)}, from Java arrays. */
    public static SparseMatrix sparse(long[] rowIndices, long[] columnIndices, double[] values, long rows, long cols) {
        return sparse(
                MatrixFactory.fromRows(new long[][] {rowIndices}),
                MatrixFactory.fromRows(new long[][] {columnIndices}),
                MatrixFactory.column(values),
                rows,
                cols);
    }

    /**
     * The sparse {@code n} x {@code n} identity matrix.
     *
     * {@snippet :
     * sparseEye(1000)
     * }
     */
    public static SparseMatrix sparseEye(long n) {
        return sparseEye(n, DType.F64);
    }

    /** The sparse {@code n} x {@code n} identity matrix of {@code type}, which is {@code F32} or {@code F64}. */
    public static SparseMatrix sparseEye(long n, DType type) {
        Matrix ones = MatrixFactory.full(SparseArrays.checkSize("sparseEye", "rows", n), 1, 1.0, type);
        return new SparseMatrix(CsrFactory.fromDiagonal(ones, 0)).to(type);
    }

    /**
     * The sparse {@code n} x {@code n} matrix with the constant {@code values[k]} along the diagonal {@code offsets[k]}. An offset is positive above the main diagonal.
     *
     * {@snippet :
     * sparseDiags(5, new long[] {-1, 0, 1}, -1, 2, -1).toDense()
     * }
     */
    public static SparseMatrix sparseDiags(long n, long[] offsets, double... values) {
        return new SparseMatrix(CsrFactory.fromConstantDiagonals(
                n, Arrays.stream(offsets).asDoubleStream().toArray(), MatrixFactory.column(values)));
    }

    /** As {@link #sparseDiags(long, long[], double...)}, with {@code offsets} and {@code values} as vectors. */
    public static SparseMatrix sparseDiags(long n, Matrix offsets, Matrix values) {
        return new SparseMatrix(CsrFactory.fromConstantDiagonals(n, offsets.toVector(), values));
    }

    /** The sparse matrix with the vector {@code diagonal} along its main diagonal. */
    public static SparseMatrix sparseDiags(Matrix diagonal) {
        return sparseDiags(diagonal, 0);
    }

    /** The sparse square matrix with the vector {@code diagonal} along diagonal {@code k}, which is positive above the main one. */
    public static SparseMatrix sparseDiags(Matrix diagonal, long k) {
        return new SparseMatrix(CsrFactory.fromDiagonal(diagonal, k));
    }

    /** The Kronecker product of the sparse matrices {@code left} and {@code right}. */
    public static SparseMatrix kron(SparseMatrix left, SparseMatrix right) {
        return new SparseMatrix(CsrCombination.kron(left.csr(), right.csr()));
    }

    /** Joins the sparse matrices {@code first} and {@code others} side by side. */
    public static SparseMatrix hstack(SparseMatrix first, SparseMatrix... others) {
        return concatenate("hstack", Axis.AXIS_1, first, others);
    }

    /** Stacks the sparse matrices {@code first} and {@code others} from top to bottom. */
    public static SparseMatrix vstack(SparseMatrix first, SparseMatrix... others) {
        return concatenate("vstack", Axis.AXIS_0, first, others);
    }

    /** The lazy product of the dense matrix {@code left} and the sparse matrix {@code right}. */
    public static Matrix matmul(Matrix left, SparseMatrix right) {
        if (left.cols() != right.rows()) {
            throw new QuadrilleException(
                    ErrorCode.INNER_SIZE_MISMATCH,
                    "matmul",
                    "cannot multiply " + formatShape(left) + " by " + right.rows() + " x " + right.cols()
                            + "; the left needs as many columns as the right has rows");
        }
        return right.t().matmul(left.t()).t();
    }

    /** Multiplies each entry of {@code right} by {@code number}, as {@code number * right} does in a formula. */
    public static SparseMatrix mul(double number, SparseMatrix right) {
        return right.mul(number);
    }

    /** Multiplies each entry of {@code right} by the element of {@code left} at its position, as {@code left * right} does in a formula. */
    public static SparseMatrix mul(Matrix left, SparseMatrix right) {
        return right.mul(left);
    }

    /**
     * The X for which {@code a} X = {@code b}, for a sparse square {@code a}. It factors by Cholesky if {@code a} is symmetric positive definite, and otherwise by LU. A singular matrix is an error.
     *
     * {@snippet :
     * solve(sparseDiags(5, new long[] {-1, 0, 1}, -1, 2, -1), ones(5, 1))
     * }
     */
    public static Matrix solve(SparseMatrix a, Matrix b) {
        return DirectSolvers.solve(a, b);
    }

    /** The Cholesky factorization of the sparse symmetric positive definite {@code a}, in a fill-reducing order. */
    public static SparseCholesky cholesky(SparseMatrix a) {
        return DirectSolvers.cholesky(a);
    }

    /** The LU factorization of the sparse square {@code a}, with threshold pivoting, in a fill-reducing order. */
    public static SparseLu lu(SparseMatrix a) {
        return DirectSolvers.lu(a);
    }

    /** The X of minimum norm that minimizes |{@code a} X - {@code b}| for a sparse {@code a}, by the iterative method LSQR. */
    public static Matrix lstsq(SparseMatrix a, Matrix b) {
        return lstsq(a, b, iterativeOptions());
    }

    /** As {@link #lstsq(SparseMatrix, Matrix)}, with {@code options}. With {@code JACOBI} the norm that is minimal is weighted by the columns' norms. */
    public static Matrix lstsq(SparseMatrix a, Matrix b, IterativeOptions options) {
        return IterativeSolvers.solveLeastSquares(a, b, options);
    }

    /**
     * The default options of {@code cg}, {@code gmres} and sparse {@code lstsq}.
     *
     * {@snippet :
     * var options = iterativeOptions().tolerance(1e-12).preconditioner(Preconditioner.INCOMPLETE_LU);
     * gmres(sparseDiags(50, new long[] {-1, 0, 1}, -2, 4, -1), ones(50, 1), options).iterations()
     * }
     */
    public static IterativeOptions iterativeOptions() {
        return new IterativeOptions();
    }

    /**
     * Solves {@code a} x = {@code b} by conjugate gradients, for a sparse symmetric positive definite {@code a}. Not reaching a relative residual of 1e-8 is an error.
     *
     * {@snippet :
     * cg(sparseDiags(5, new long[] {-1, 0, 1}, -1, 2, -1), ones(5, 1))
     * }
     */
    public static IterativeSolution cg(SparseMatrix a, Matrix b) {
        return cg(a, b, iterativeOptions());
    }

    /** As {@link #cg(SparseMatrix, Matrix)}, to the relative residual {@code rtol}. */
    public static IterativeSolution cg(SparseMatrix a, Matrix b, double rtol) {
        return cg(a, b, iterativeOptions().tolerance(rtol));
    }

    /** As {@link #cg(SparseMatrix, Matrix)}, with {@code options}. */
    public static IterativeSolution cg(SparseMatrix a, Matrix b, IterativeOptions options) {
        return IterativeSolvers.solve(IterativeSolvers.Method.CG, a, b, options);
    }

    /** Solves {@code a}(x) = {@code b} by conjugate gradients, for a symmetric positive definite linear function {@code a} of a column. */
    public static IterativeSolution cg(UnaryOperator<Matrix> a, Matrix b) {
        return cg(a, b, iterativeOptions());
    }

    /** As {@link #cg(UnaryOperator, Matrix)}, with {@code options}. */
    public static IterativeSolution cg(UnaryOperator<Matrix> a, Matrix b, IterativeOptions options) {
        return IterativeSolvers.solve(IterativeSolvers.Method.CG, a, b, options);
    }

    /**
     * Solves {@code a} x = {@code b} by restarted GMRES, for a sparse square {@code a}. Not reaching a relative residual of 1e-8 is an error.
     *
     * {@snippet :
     * gmres(sparseDiags(5, new long[] {-1, 0, 1}, -2, 4, -1), ones(5, 1))
     * }
     */
    public static IterativeSolution gmres(SparseMatrix a, Matrix b) {
        return gmres(a, b, iterativeOptions());
    }

    /** As {@link #gmres(SparseMatrix, Matrix)}, to the relative residual {@code rtol}. */
    public static IterativeSolution gmres(SparseMatrix a, Matrix b, double rtol) {
        return gmres(a, b, iterativeOptions().tolerance(rtol));
    }

    /** As {@link #gmres(SparseMatrix, Matrix)}, with {@code options}. */
    public static IterativeSolution gmres(SparseMatrix a, Matrix b, IterativeOptions options) {
        return IterativeSolvers.solve(IterativeSolvers.Method.GMRES, a, b, options);
    }

    /** Solves {@code a}(x) = {@code b} by restarted GMRES, for a linear function {@code a} of a column. */
    public static IterativeSolution gmres(UnaryOperator<Matrix> a, Matrix b) {
        return gmres(a, b, iterativeOptions());
    }

    /** As {@link #gmres(UnaryOperator, Matrix)}, with {@code options}. */
    public static IterativeSolution gmres(UnaryOperator<Matrix> a, Matrix b, IterativeOptions options) {
        return IterativeSolvers.solve(IterativeSolvers.Method.GMRES, a, b, options);
    }

    /**
     * The {@code k} eigenvalues of largest magnitude of the sparse symmetric {@code a}, ascending, and their eigenvectors.
     *
     * {@snippet :
     * eigsh(sparseDiags(100, new long[] {-1, 0, 1}, -1, 2, -1), 3).values()
     * }
     */
    public static Eigh eigsh(SparseMatrix a, int k) {
        return SparseEigensolver.eigsh(a, k, null, null);
    }

    /** The {@code k} eigenvalues of the sparse symmetric {@code a} that are nearest the shift {@code sigma}, ascending, and their eigenvectors. */
    public static Eigh eigsh(SparseMatrix a, int k, double sigma) {
        return SparseEigensolver.eigsh(a, k, sigma, null);
    }

    /** The {@code k} solutions of {@code a} x = lambda {@code mass} x with the largest |lambda|, for a positive definite {@code mass}. */
    public static Eigh eigsh(SparseMatrix a, int k, SparseMatrix mass) {
        return SparseEigensolver.eigsh(a, k, null, mass);
    }

    /** The {@code k} solutions of {@code a} x = lambda {@code mass} x with lambda nearest {@code sigma}, for a positive definite {@code mass}. */
    public static Eigh eigsh(SparseMatrix a, int k, double sigma, SparseMatrix mass) {
        return SparseEigensolver.eigsh(a, k, sigma, mass);
    }

    /**
     * The {@code k} largest singular values of the sparse {@code a}, ascending, and their vectors.
     *
     * {@snippet :
     * svds(sparse(matrix("[3 0 0; 0 0 2; 0 1 0; 0 0 0]")), 2)
     * }
     */
    public static TruncatedSvd svds(SparseMatrix a, int k) {
        return SparseEigensolver.svds(a, k);
    }

    private static SparseMatrix concatenate(String operation, Axis axis, SparseMatrix first, SparseMatrix[] others) {
        List<CsrMatrix> pieces = Stream.concat(Stream.of(first), Stream.of(others))
                .map(SparseMatrix::csr)
                .toList();
        return new SparseMatrix(CsrCombination.concatenate(operation, pieces, axis));
    }
}
