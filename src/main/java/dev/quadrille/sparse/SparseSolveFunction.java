package dev.quadrille.sparse;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.autodiff.DifferentiableFunction;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.csr.CsrMatrix;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Marks the solution X of AX = B for gradients. The operands of its node are the values of A, and B.
 *
 * @param solveTransposed returns the Z for which A'Z equals its argument
 */
record SparseSolveFunction(String label, CsrMatrix matrix, UnaryOperator<Matrix> solveTransposed)
        implements DifferentiableFunction {
    /** For the cotangent G, B's gradient Z solves A'Z = G, and A's is -ZX' at its entries. */
    @Override
    public Matrix computeVjp(int index, List<Matrix> operands, Matrix result, Matrix gradient) {
        Matrix adjoint = solveTransposed.apply(gradient);
        return index == 1
                ? adjoint
                : Matrix.of(matrix.sampleProduct(captureNode(adjoint), captureNode(result)))
                        .neg();
    }
}
