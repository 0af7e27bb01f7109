package dev.quadrille.linalg;

import dev.quadrille.device.Factorizer.Routine;
import dev.quadrille.matrix.Matrix;
import java.util.SplittableRandom;

/**
 * Triangular solves with the leading square of a packed factorization on a device, in the layout of
 * {@link DeviceWorkspace#copyColumnMajor}.
 *
 * <p>The norm of an inverse is estimated by one iteration of Hager's method: solve for a random vector, then solve the
 * transposed system for the signs of that solution. The largest element is a lower bound, and is exact if the matrix
 * has one very small singular value. Row swaps do not change a norm and cost as much as the solves, so they are
 * skipped.
 */
record DeviceTriangularSolver(DeviceWorkspace workspace, Matrix packed) {
    /** Applies the triangular solves in {@code triangles} to {@code rightHandSides}, in order. */
    Matrix solve(Matrix rightHandSides, Routine... triangles) {
        Matrix columns = workspace.copyColumnMajor(rightHandSides);
        for (Routine triangle : triangles) {
            workspace.run(triangle, packed, columns);
        }
        return columns.t();
    }

    /** The signs of the solution for a pseudo-random vector with a fixed seed. */
    Matrix computeSignVector(Routine... triangles) {
        SplittableRandom random = new SplittableRandom(0);
        Matrix probe = workspace.generateColumn(packed.dtype(), packed.cols(), _ -> random.nextDouble(-1, 1));
        return solve(probe, triangles).sign();
    }

    /** Estimates the 1-norm condition number of {@code matrix} from the {@code solution} for the sign vector. */
    static double estimateCondition(Matrix matrix, Matrix solution) {
        double condition =
                matrix.abs().sum(0).max().item() * solution.abs().max().item();
        return Double.isNaN(condition) ? Double.POSITIVE_INFINITY : condition;
    }
}
