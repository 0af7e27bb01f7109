package dev.quadrille.matrix.ops;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;

/** Validates and transposes the matrices that represent vectors. */
public final class Vectors {
    private Vectors() {}

    static boolean isVector(Node input) {
        return input.rows() == 1 || input.cols() == 1 || (input.rows() == 0 && input.cols() == 0);
    }

    /** Converts a row or a column to a column. Throws with {@code code} for any other shape. */
    public static Node requireVectorAsColumn(String operation, ErrorCode code, Node input) {
        if (!isVector(input)) {
            throw new QuadrilleException(
                    code,
                    operation,
                    "needs a row or a column, not a " + input.formatShape() + " matrix; reshape(-1, 1) makes a column");
        }
        return asColumn(input);
    }

    /** All elements in row-major order, as a column. */
    static Node asColumn(Node input) {
        if (input.cols() == 1) {
            return input;
        }
        return input.rows() == 1 ? Views.transpose(input) : Views.reshape(input, input.size(), 1);
    }

    /** All elements in row-major order, as a row. */
    public static Node asRow(Node input) {
        if (input.rows() == 1) {
            return input;
        }
        return input.cols() == 1 ? Views.transpose(input) : Views.reshape(input, 1, input.size());
    }

    public static Node dot(Node left, Node right) {
        if (!isVector(left) || !isVector(right) || left.size() != right.size()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "dot",
                    "needs two vectors of one length, not " + left.formatShape() + " and " + right.formatShape()
                            + "; matmul multiplies matrices");
        }
        return Aggregates.matmul(asRow(left), asColumn(right));
    }

    /** The axis along which a vector extends. Throws if {@code input} is not a vector. */
    public static int getVectorAxis(String operation, Node input) {
        if (!isVector(input)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "a " + input.formatShape() + " matrix needs an axis: 0 (down columns) or 1 (along rows)");
        }
        return input.cols() == 1 ? 0 : 1;
    }

    /** As {@link #getVectorAxis(String, Node)}, for a matrix of any shape and type. */
    public static int getVectorAxis(String operation, MatrixMetadata matrix) {
        if (matrix.ndim() > 2) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "a " + formatShape(matrix) + " matrix needs an axis, from 0 to " + (matrix.ndim() - 1));
        }
        return getVectorAxis(operation, peekNode(getPlanes((Matrix) matrix).getFirst()));
    }
}
