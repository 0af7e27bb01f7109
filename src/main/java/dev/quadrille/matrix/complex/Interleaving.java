package dev.quadrille.matrix.complex;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Subscript;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.tensor.TensorAxisOps;
import java.util.List;
import java.util.Optional;

/** Converts between matrices and the layout of files and libraries: row-major, each real part before its imaginary part. */
public final class Interleaving {
    private Interleaving() {}

    /** A real matrix with two dimensions whose row-major elements are those of {@code matrix}, interleaved: a row for each complex element. */
    public static Matrix interleave(Matrix matrix) {
        if (ComplexParts.isComplex(matrix)) {
            return interleaveColumns(matrix).reshape(matrix.size(), 2);
        }
        return matrix.ndim() == 2 ? matrix : matrix.flatten();
    }

    /** The inverse of {@link #deinterleave}. Leading axes become rows. */
    public static Matrix interleaveColumns(Matrix matrix) {
        return Matrix.of(interleaveParts(Lists.map(ComplexParts.listParts(matrix), TensorAxisOps::readRows)));
    }

    /** The node whose even columns are the first of {@code parts}, and whose odd columns are the second, or else 0. */
    public static Node interleaveParts(List<Node> parts) {
        Node real = parts.getFirst();
        Node imag = parts.size() == 2
                ? parts.getLast()
                : Leaves.constant(real.device(), real.dtype(), real.rows(), real.cols(), 0);
        long width = 2 * real.cols();
        return Views.insertSlices(
                real.dtype(),
                real.rows(),
                width,
                List.of(real, imag),
                List.of(new StridedRegion(0, width, 2), new StridedRegion(1, width, 2)));
    }

    /** The complex matrix whose real and imaginary parts are the even and the odd columns of {@code interleaved}. */
    public static Matrix deinterleave(Matrix interleaved) {
        Node source = captureNode(interleaved);
        return ComplexParts.wrap(Matrix.of(viewPart(source, 0)), Matrix.of(viewPart(source, 1)));
    }

    /** The real parts of {@code interleaved} if {@code partIndex} is 0, and its imaginary parts if that is 1. */
    public static Node viewPart(Node interleaved, int partIndex) {
        return Views.view(
                interleaved, interleaved.rows(), interleaved.cols() / 2, Subscript.ROW, selectPart(partIndex));
    }

    /** The materialized node that holds {@code parts} interleaved, if they are its unevaluated {@link #deinterleave}. */
    public static Optional<Node> findSource(List<Node> parts) {
        return parts.size() != 2
                ? Optional.empty()
                : findSource(parts.getFirst(), 0)
                        .filter(source -> findSource(parts.getLast(), 1).equals(Optional.of(source)));
    }

    private static Optional<Node> findSource(Node part, int partIndex) {
        Node.Definition definition = part.definition();
        if (!part.isUnevaluated() || definition.operands().size() != 1) {
            return Optional.empty();
        }
        Node source = definition.operands().getFirst();
        if (definition.operation() instanceof Operation.Reshape) {
            return findSource(source, partIndex);
        }
        boolean isWholePart = definition.operation().equals(new Operation.View(Subscript.ROW, selectPart(partIndex)))
                && source.rows() == part.rows()
                && source.cols() == 2 * part.cols();
        return isWholePart && !source.isUnevaluated() ? Optional.of(source) : Optional.empty();
    }

    private static Subscript selectPart(int partIndex) {
        return Subscript.strided(Axis.AXIS_1, partIndex, 2);
    }
}
