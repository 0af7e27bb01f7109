package dev.quadrille.sparse.krylov;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getDevice;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.state.MatrixEvaluation;
import dev.quadrille.session.Session;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.List;
import java.util.function.Supplier;

/** Operations on the columns that Krylov methods iterate on. */
public final class KrylovVectors {
    private KrylovVectors() {}

    /** Runs {@code iteration} without retaining the graph of the vectors that it creates. */
    static <T> T runIteration(Supplier<T> iteration) {
        return Session.current().evaluator().callDiscardingGraph(iteration);
    }

    /** Evaluates {@code vectors} in one plan. */
    static void materialize(Matrix... vectors) {
        MatrixEvaluation.eval(List.of(vectors));
    }

    /** The lazy 1 x 1 inner product of two columns. */
    static Matrix dot(Matrix first, Matrix second) {
        return Matrix.of(Aggregates.reduce("dot", Reduction.DOT, ReductionAxes.ALL, captureNode(first.mul(second))));
    }

    /** Materializes {@code vector} and returns its Euclidean norm, whose square must not overflow or underflow. */
    static double materializeWithNorm(Matrix vector) {
        Matrix square = dot(vector, vector);
        materialize(vector, square);
        return Math.sqrt(square.item());
    }

    /** Copies {@code elements} to a matrix with the type and device of {@code template}. */
    public static Matrix createLike(Matrix template, double[] elements, long rows, long cols) {
        return Matrix.of(
                SparseArrays.toBuffer(elements, template.dtype(), rows, cols).toNode(getDevice(template)));
    }

    /** A lazy matrix of zeros with the type and device of {@code template}. */
    public static Matrix createZeros(Matrix template, long rows, long cols) {
        return Matrix.of(Leaves.constant(getDevice(template), template.dtype(), rows, cols, 0));
    }
}
