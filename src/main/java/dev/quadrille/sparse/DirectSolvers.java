package dev.quadrille.sparse;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.csr.CsrMatrix;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import dev.quadrille.sparse.direct.DirectFactorization;
import dev.quadrille.sparse.direct.HostSolver;
import dev.quadrille.sparse.direct.ScaledFactorization;
import dev.quadrille.sparse.direct.TriangularSolver;
import java.util.List;
import java.util.stream.IntStream;

/** Internal: validates the arguments of the sparse direct solvers and wraps their results. */
public final class DirectSolvers {
    private static final String SOLVE = "solve";
    private static final String CHOLESKY = "cholesky";

    private DirectSolvers() {}

    public static Matrix solve(SparseMatrix matrix, Matrix rightHandSides) {
        HostCsr host = SparseProblems.readSquare(SOLVE, matrix);
        SparseProblems.requireRows(SOLVE, matrix.rows(), rightHandSides);
        HostSolver triangular = TriangularSolver.tryCreate(SOLVE, host);
        return solveWith(
                SOLVE,
                matrix,
                triangular != null ? triangular : ScaledFactorization.createSolver(SOLVE, host, matrix.dtype()),
                rightHandSides);
    }

    public static SparseCholesky cholesky(SparseMatrix matrix) {
        HostCsr host = SparseProblems.readSquare(CHOLESKY, matrix)
                .requireSymmetric(CHOLESKY, matrix.dtype(), "use lu or solve");
        DirectFactorization factors = DirectFactorization.tryCholesky(CHOLESKY, host);
        if (factors == null) {
            throw new QuadrilleException(
                    ErrorCode.SINGULAR,
                    CHOLESKY,
                    "the matrix is not positive definite: it is indefinite or singular; lu and solve accept an indefinite matrix");
        }
        factors.requireNonsingular(CHOLESKY, matrix.dtype());
        return new SparseCholesky(matrix, factors);
    }

    public static SparseLu lu(SparseMatrix matrix) {
        DirectFactorization factors = DirectFactorization.computeLu("lu", SparseProblems.readSquare("lu", matrix));
        factors.requireNonsingular("lu", matrix.dtype());
        return new SparseLu(matrix, factors);
    }

    static Matrix solveWith(String operation, SparseMatrix matrix, HostSolver solver, Matrix rightHandSides) {
        SparseProblems.requireRows(operation, matrix.rows(), rightHandSides);
        Matrix targets = SparseProblems.promote(matrix, rightHandSides);
        CsrMatrix operand = matrix.to(targets.dtype()).csr();
        int rows = (int) targets.rows();
        double[] elements = targets.toVector();
        int cols = (int) targets.cols();
        for (int index = 0; index < elements.length; index++) {
            if (!Double.isFinite(elements[index])) {
                SparseProblems.requireFiniteRightHandSide(operation, elements[index], index % cols);
            }
        }
        Thread caller = Thread.currentThread();
        IntStream.range(0, cols).parallel().forEach(index -> {
            if (!caller.isInterrupted()) {
                solveColumn(solver, elements, cols, index);
            }
        });
        Interrupts.throwIfInterrupted(operation);
        if (!(SparseArrays.findMaxAbs(elements)
                <= (targets.dtype() == DType.F32 ? Float.MAX_VALUE : Double.MAX_VALUE))) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "the solution overflows " + targets.dtype() + "; rescale the input");
        }
        HostSolver transposed = (vector, isTransposed) -> solver.solve(vector, !isTransposed);
        SparseSolveFunction function = new SparseSolveFunction(
                operation,
                operand,
                gradient -> solveWith(operation, new SparseMatrix(operand.transpose()), transposed, gradient));
        return Matrix.of(SparseArrays.toBuffer(elements, targets.dtype(), rows, cols)
                .toNode(
                        operand.values().device(),
                        new Operation.LibraryCall(function),
                        List.of(operand.values(), captureNode(targets))));
    }

    /** Replaces column {@code index} of the row-major {@code elements} with its solution. */
    private static void solveColumn(HostSolver solver, double[] elements, int cols, int index) {
        double[] column = SparseArrays.allocateDoubles(elements.length / cols);
        for (int row = 0; row < column.length; row++) {
            column[row] = elements[row * cols + index];
        }
        double[] solution = solver.solve(column, false);
        for (int row = 0; row < column.length; row++) {
            elements[row * cols + index] = solution[row];
        }
    }

    static SparseMatrix createFactor(String operation, SparseMatrix matrix, HostCsr factor) {
        Node source = matrix.csr().values();
        Node values = SparseArrays.toBuffer(factor.values(), matrix.dtype(), factor.values().length, 1)
                .toNode(source.device(), new Operation.LibraryCall("a factor of sparse " + operation), List.of(source));
        return new SparseMatrix(new CsrMatrix(factor.pattern(), values));
    }

    static Matrix createPermutation(SparseMatrix matrix, int[] indices) {
        return Matrix.of(SparseArrays.toNode(indices, matrix.csr().values().device()))
                .to(DType.I64);
    }
}
