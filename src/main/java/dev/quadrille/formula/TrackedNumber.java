package dev.quadrille.formula;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.LibraryFunction;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.linalg.Factorization;
import dev.quadrille.linalg.Polynomials;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A number that was computed from floating matrices, such as {@code det(a)}. It follows the type rules of a
 * {@code double}, and keeps its origin so that gradients pass through it.
 *
 * @param matrix 1 x 1, {@code F64} and on the host, since a GPU may have no doubles
 */
record TrackedNumber(Matrix matrix) {
    private static final String HOST = "cpu";

    static TrackedNumber of(Matrix value) {
        return new TrackedNumber(value.on(HOST).to(DType.F64).withColumnNames().withRowNames());
    }

    /** Returns {@code result}, as a tracked number if any of the {@code arguments} is differentiable. */
    static Object trackResult(LibraryFunction function, List<Object> arguments, double result) {
        List<Node> sources = collectSources(arguments);
        if (sources.isEmpty()) {
            return result;
        }
        Matrix equivalent =
                arguments.getFirst() instanceof Matrix first ? rebuildCall(function.label(), first, arguments) : null;
        return equivalent != null
                ? of(equivalent)
                : new TrackedNumber(Matrix.of(createCall(function, sources, result)));
    }

    /** Makes it an error to differentiate {@code result} through {@code numbers}, which were passed as Java values. */
    static Matrix markOpaque(String function, List<Object> numbers, Matrix result) {
        List<Node> sources = collectSources(numbers);
        if (sources.isEmpty() || !result.dtype().isFloating()) {
            return result;
        }
        Node origin = Elementwise.cast(
                createCall(new LibraryFunction.Opaque("a number passed to " + function), sources, 0), result.dtype());
        return Matrix.of(Elementwise.apply(Op.STRAIGHT_THROUGH, captureNode(result), origin))
                .withColumnNames(result.columnNames())
                .withRowNames(result.rowNames());
    }

    /** Returns a 1 x 1 operand, with the type and device that a {@code double} gets next to {@code otherOperand}. */
    Matrix toOperand(@Nullable Matrix otherOperand) {
        if (otherOperand == null) {
            return matrix.on(Session.current().device().name());
        }
        Node converted = Elementwise.cast(
                captureNode(matrix),
                otherOperand.dtype().partType().isFloating()
                        ? otherOperand.dtype().partType()
                        : DType.F64);
        return Matrix.of(Elementwise.transfer(converted, getDevice(otherOperand)));
    }

    /** Returns the same value computed by differentiable matrix operations, or null if there are none. */
    private static @Nullable Matrix rebuildCall(String function, Matrix first, List<Object> arguments) {
        return switch (function) {
            case "item" -> first;
            case "get" ->
                arguments.size() == 2
                        ? first.flatten().row((Long) arguments.get(1))
                        : first.row((Long) arguments.get(1)).col((Long) arguments.get(2));
            case "polyval" ->
                Polynomials.polyval(
                        first.on(HOST),
                        ScalarArithmetic.toMatrix(
                                arguments.get(1), function, first.on(HOST).to(DType.F64)));
            default -> null;
        };
    }

    private static Node createCall(LibraryFunction function, List<Node> operands, double value) {
        HostBuffer result = Session.current().hostAccess().allocate(DType.F64, 1, 1);
        DType.F64.write(result.segment(), 0, DType.F64.bitsOf(value));
        return result.toNode(Session.current().device(HOST), new Operation.LibraryCall(function), operands);
    }

    private static List<Node> collectSources(List<Object> values) {
        List<Node> sources = new ArrayList<>();
        for (Object value : values) {
            switch (value) {
                case Matrix source -> getPlanes(source).forEach(plane -> sources.add(captureNode(plane)));
                case TrackedNumber number -> sources.add(captureNode(number.matrix));
                case Factorization factors ->
                    factors.parts().forEach(part -> sources.add(captureNode(part.getValue())));
                default -> {}
            }
        }
        sources.removeIf(source -> !source.dtype().isFloating());
        return sources;
    }
}
