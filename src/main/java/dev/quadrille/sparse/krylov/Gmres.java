package dev.quadrille.sparse.krylov;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Restarted GMRES. It is preconditioned on the right, so the residual that it minimizes is the true one. */
public final class Gmres extends KrylovMethod {
    /** If orthogonalization leaves less than this fraction of a vector's norm, cancellation calls for a second pass. */
    private static final double MIN_RETAINED_FRACTION = 0.01;

    private final int restart;
    private @Nullable KrylovBasis basis;

    /** @param restart the iterations in one cycle */
    public Gmres(
            UnaryOperator<Matrix> operator,
            UnaryOperator<Matrix> preconditioner,
            ConvergenceMonitor monitor,
            int restart) {
        super(operator, preconditioner, monitor);
        this.restart = restart;
    }

    @Override
    Matrix runCycle(Matrix residual, double residualNorm) {
        KrylovBasis vectors = basis != null ? basis : new KrylovBasis(residual, restart);
        basis = vectors;
        vectors.truncate(0);
        // The columns of the Hessenberg matrix after the Givens rotations, and the rotated right-hand side.
        List<double[]> columns = new ArrayList<>();
        double[] target = new double[restart + 1];
        double[] cosines = new double[restart];
        double[] sines = new double[restart];
        target[0] = residualNorm;
        Matrix vector = residual.mul(1 / residualNorm);
        for (int step = 0; step < restart && !(Math.abs(target[step]) <= monitor.getTolerance()); step++) {
            monitor.startIteration(Math.abs(target[step]));
            KrylovVectors.materialize(vector);
            vectors.appendRows(vector.t());
            double[] column = new double[step + 2];
            vector = orthogonalize(vectors, operator.apply(preconditioner.apply(vector)), column);
            double roundoff = HostCsr.getEpsilon(vector.dtype()) * SparseArrays.findMaxAbs(column);
            for (int index = 0; index < step; index++) {
                rotate(column, index, cosines[index], sines[index]);
            }
            double radius = Math.hypot(column[step], column[step + 1]);
            if (radius <= roundoff) {
                // The matrix is singular on this subspace, so the new vector cannot reduce the residual.
                break;
            }
            cosines[step] = column[step] / radius;
            sines[step] = column[step + 1] / radius;
            rotate(column, step, cosines[step], sines[step]);
            rotate(target, step, cosines[step], sines[step]);
            columns.add(column);
        }
        double[] coefficients = Arrays.copyOf(target, columns.size());
        for (int step = coefficients.length - 1; step >= 0; step--) {
            coefficients[step] /= columns.get(step)[step];
            for (int index = 0; index < step; index++) {
                coefficients[index] -= coefficients[step] * columns.get(step)[index];
            }
        }
        return preconditioner.apply(
                vectors.combine(KrylovVectors.createLike(residual, coefficients, 1, coefficients.length), 0)
                        .t());
    }

    /** Returns the normalized part of {@code product} that is orthogonal to {@code vectors}; {@code column} receives its coordinates. */
    private static Matrix orthogonalize(KrylovBasis vectors, Matrix product, double[] column) {
        Matrix remainder = product;
        KrylovVectors.materialize(remainder);
        int count = vectors.count();
        for (int round = 0; round < 2; round++) {
            Matrix coordinates = vectors.project(remainder);
            KrylovVectors.materialize(coordinates);
            double[] values = coordinates.toVector();
            Arrays.setAll(column, index -> index < count ? column[index] + values[index] : 0);
            remainder = vectors.subtract(remainder, coordinates);
            column[count] = KrylovVectors.materializeWithNorm(remainder);
            if (column[count] > MIN_RETAINED_FRACTION * SparseArrays.findMaxAbs(values)) {
                break;
            }
        }
        return remainder.mul(1 / column[count]);
    }

    private static void rotate(double[] vector, int index, double cosine, double sine) {
        double first = vector[index];
        vector[index] = cosine * first + sine * vector[index + 1];
        vector[index + 1] = cosine * vector[index + 1] - sine * first;
    }
}
