package dev.quadrille.matrix;

import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Lineage;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.state.CompositeValue;
import dev.quadrille.matrix.state.LazyResultTracker;
import dev.quadrille.matrix.state.MatrixState;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gives other packages access to the graph node and the state of a matrix. These are static functions instead of
 * methods of {@link Matrix}, so that code completion on a matrix lists only the user-facing API.
 *
 * <p>Only a real matrix with two dimensions has a single node. For any other, the node accessors throw an {@code
 * UNSUPPORTED} error that names the user's call, so code that handles only that case needs no check of its own.
 */
public final class MatrixInternals {
    private MatrixInternals() {}

    /** The current node of {@code matrix}, for use as an operand. Later writes do not change its value. */
    public static Node captureNode(MatrixMetadata matrix) {
        MatrixState state = ((Matrix) matrix).requireState();
        LazyResultTracker.untrack((Matrix) matrix);
        return state.capture();
    }

    /** The current node of {@code matrix}, for its metadata or an immediate read. A later write may modify it. */
    public static Node peekNode(MatrixMetadata matrix) {
        return ((Matrix) matrix).requireState().peek();
    }

    /** The state of {@code matrix}, for a change that keeps its value. */
    public static MatrixState getState(Matrix matrix) {
        return matrix.requireState();
    }

    /** The state of {@code matrix}, which the caller is about to write to. */
    public static MatrixState getMutableState(Matrix matrix) {
        MatrixState state = matrix.requireState();
        LazyResultTracker.track(matrix, true);
        return state;
    }

    /** Identifies the values that {@code matrix} has had, for the checks that gradients make. */
    public static Lineage getLineage(Matrix matrix) {
        return matrix.requireState().getLineage();
    }

    /** The row and column names of {@code matrix}. */
    public static AxisNames getAxisNames(MatrixMetadata matrix) {
        return ((Matrix) matrix).axisNames;
    }

    /** The device of {@code matrix}, of any shape and type. */
    public static DeviceHandle getDevice(MatrixMetadata matrix) {
        CompositeValue composite = findComposite(matrix);
        return composite == null
                ? peekNode(matrix).device()
                : getDevice(composite.getPlanes().getFirst());
    }

    /** Formats the shape of {@code matrix} for messages, such as {@code 2 x 3 x 4}. */
    public static String formatShape(MatrixMetadata matrix) {
        return formatShape(matrix.shape());
    }

    /** Formats {@code shape} for messages, such as {@code 2 x 3 x 4}. */
    public static String formatShape(long[] shape) {
        return Arrays.stream(shape).mapToObj(Long::toString).collect(Collectors.joining(" x "));
    }

    /** Whether {@code matrix} is complex or has more than two dimensions. */
    public static boolean isComposite(MatrixMetadata matrix) {
        return findComposite(matrix) != null;
    }

    /** The value of {@code matrix} if it is complex or has more than two dimensions, and otherwise null. */
    public static @Nullable CompositeValue findComposite(MatrixMetadata matrix) {
        return ((Matrix) matrix).composite;
    }

    /** Creates the matrix that owns {@code value}. */
    public static Matrix wrapComposite(CompositeValue value, AxisNames axisNames) {
        return new Matrix(value, axisNames);
    }

    /** The real two-dimensional matrices that store {@code matrix}: itself, unless it is composite. */
    public static List<Matrix> getPlanes(Matrix matrix) {
        return matrix.composite == null ? List.of(matrix) : matrix.composite.getPlanes();
    }

    /** Applies {@code function}, which returns a new matrix of the same shape, to each plane of {@code matrix}. */
    public static Matrix mapPlanes(MatrixMetadata matrix, UnaryOperator<Matrix> function) {
        CompositeValue composite = findComposite(matrix);
        return composite == null ? function.apply((Matrix) matrix) : composite.transformPlanes(function);
    }

    /** Returns {@code matrix} if it is real with two dimensions, and otherwise throws as the node accessors do. */
    public static Matrix requirePlain(Matrix matrix) {
        matrix.requireState();
        return matrix;
    }
}
