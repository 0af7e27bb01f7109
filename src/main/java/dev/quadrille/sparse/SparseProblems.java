package dev.quadrille.sparse;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.session.Session;
import dev.quadrille.sparse.csr.CsrMatrix;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import dev.quadrille.sparse.krylov.KrylovVectors;
import java.util.List;
import java.util.function.UnaryOperator;

/** The argument checks and type rules that the sparse solvers share. */
final class SparseProblems {
    private SparseProblems() {}

    /** Checks that {@code matrix} is square and finite, and copies it to the host. */
    static HostCsr readSquare(String operation, SparseMatrix matrix) {
        if (matrix.rows() != matrix.cols()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "the matrix is " + matrix.rows() + " x " + matrix.cols()
                            + ", but must be square; lstsq and svds take any shape");
        }
        return matrix.csr().toHost().requireFinite(operation);
    }

    static void requireRows(String operation, long equationCount, Matrix rightHandSides) {
        MatrixInternals.requirePlain(rightHandSides);
        if (rightHandSides.rows() != equationCount) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "there are " + equationCount + " equations but the right-hand side is "
                            + formatShape(rightHandSides) + "; "
                            + (rightHandSides.cols() == equationCount
                                    ? "transpose it with t()"
                                    : "it must have one row per equation"));
        }
    }

    static void requireFiniteRightHandSide(String operation, double magnitude, long column) {
        if (!Double.isFinite(magnitude)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "column " + column + " of the right-hand side has a NaN or infinite element");
        }
    }

    /** Moves {@code operand} to the device of {@code matrix}, in {@code F32} if both are, and otherwise in {@code F64}. */
    static Matrix promote(SparseMatrix matrix, Matrix operand) {
        return operand.on(matrix.device()).to(matrix.dtype().promote(CsrMatrix.getValueType(operand.dtype())));
    }

    /**
     * The type in which to iterate on {@code matrix}. In {@code F32} the attainable residual is too large for all but
     * well-conditioned problems, so it is used only where there is no {@code F64}.
     */
    static DType getIterationType(SparseMatrix matrix) {
        return matrix.csr().values().device().supportsF64() ? DType.F64 : DType.F32;
    }

    /** A materialized copy of {@code matrix} in its iteration type, times {@code scale}. */
    static SparseMatrix prepareForIteration(SparseMatrix matrix, double scale) {
        return matrix.withValues(
                matrix.values().to(getIterationType(matrix)).mul(scale).eval());
    }

    /** The power of two that brings the largest magnitude in {@code matrix} near 1, so that sums of squares cannot overflow. */
    static double computeUnitScale(HostCsr matrix) {
        double max = SparseArrays.findMaxAbs(matrix.values());
        return max == 0 ? 1 : Math.scalb(1.0, -Math.getExponent(max));
    }

    /** Returns the function that copies a column to the host, applies {@code function} and copies the result back. */
    static UnaryOperator<Matrix> applyOnHost(UnaryOperator<double[]> function) {
        return vector -> KrylovVectors.createLike(vector, function.apply(vector.toVector()), vector.rows(), 1);
    }

    /** Copies {@code result} to a node that records {@code origin} and {@code operands} for gradients. */
    static Matrix recordOrigin(Matrix result, Operation origin, List<Node> operands) {
        return Matrix.of(Session.current().hostAccess().copy(captureNode(result), origin, operands));
    }
}
