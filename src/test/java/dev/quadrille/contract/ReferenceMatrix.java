package dev.quadrille.contract;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongBinaryOperator;

/** A matrix in plain Java: the bits of each element, in row-major order. */
record ReferenceMatrix(DType type, int rows, int cols, long[] bits) {
    static ReferenceMatrix of(DType type, long rows, long cols, LongBinaryOperator generator) {
        long[] bits = new long[Math.toIntExact(rows * cols)];
        Arrays.setAll(bits, index -> generator.applyAsLong(index / cols, index % cols));
        return new ReferenceMatrix(type, (int) rows, (int) cols, bits);
    }

    static ReferenceMatrix read(Node node) {
        DType type = node.dtype();
        return Session.current()
                .hostAccess()
                .read(
                        node,
                        memory -> of(type, node.rows(), node.cols(), (i, j) -> type.read(memory, i * node.cols() + j)));
    }

    /** The bits at an index. A dimension of size 1 is broadcast. */
    long getBits(long row, long column) {
        return bits[(int) ((rows == 1 ? 0 : row) * cols + (cols == 1 ? 0 : column))];
    }

    /** Copies the elements to a materialized matrix on the current device. */
    Matrix toMatrix() {
        HostBuffer host = Session.current().hostAccess().allocate(type, rows, cols);
        for (int index = 0; index < bits.length; index++) {
            type.write(host.segment(), index, bits[index]);
        }
        return Matrix.of(host.toNode(Session.current().device()));
    }

    /**
     * Describes the first mismatch with {@code expected}, if any.
     *
     * @param ulps the tolerance of floating-point elements in ulps; with 0, the sign of zero must match too
     * @param minMagnitude smaller expected values get the tolerance of this magnitude, to allow for cancellation
     */
    Optional<String> findMismatch(ReferenceMatrix expected, double ulps, double minMagnitude) {
        if (type != expected.type || rows != expected.rows || cols != expected.cols) {
            return Optional.of("is " + rows + " x " + cols + " " + type + ", not " + expected.rows + " x "
                    + expected.cols + " " + expected.type);
        }
        for (int index = 0; index < bits.length; index++) {
            if (!isClose(bits[index], expected.bits[index], ulps, minMagnitude)) {
                return Optional.of("element " + index + " is " + formatElement(bits[index]) + ", not "
                        + formatElement(expected.bits[index]));
            }
        }
        return Optional.empty();
    }

    private boolean isClose(long actual, long expected, double ulps, double minMagnitude) {
        if (actual == expected || !type.isFloating()) {
            return actual == expected;
        }
        double actualValue = type.toDouble(actual);
        double expectedValue = type.toDouble(expected);
        if (!Double.isFinite(expectedValue) || ulps == 0) {
            return Double.isNaN(expectedValue) && Double.isNaN(actualValue);
        }
        long magnitude = type.bitsOf(Math.max(Math.abs(expectedValue), minMagnitude));
        double spacing = magnitude == 0 ? type.toDouble(1) : type.toDouble(magnitude) - type.toDouble(magnitude - 1);
        return Math.abs(actualValue - expectedValue) <= ulps * spacing;
    }

    private String formatElement(long elementBits) {
        return type.isFloating() ? Double.toString(type.toDouble(elementBits)) : Long.toString(elementBits);
    }
}
