package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.isComposite;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.ReadMonitor;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.ops.HostArrays;
import dev.quadrille.matrix.ops.ToleranceCheck;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import dev.quadrille.session.Session;

/** Reads elements as Java values. Each call evaluates the matrix if necessary. Negative indices count from the end. */
public sealed interface ElementAccessOps extends MatrixMetadata permits Matrix {
    /**
     * The element at ({@code row}, {@code column}).
     * {@snippet :
     * matrix("1 2; 3 4").get(1, 0)
     * }
     */
    default double get(long row, long column) {
        if (isComposite(this)) {
            return dtype().toDouble(readCompositeBits("get", row, column));
        }

        return dtype().toDouble(readBits(IndexChecks.resolveElement("get", row, column, peekNode(this))));
    }

    /** The element at the row-major {@code index}. */
    default double get(long index) {
        if (isComposite(this)) {
            return dtype().toDouble(readCompositeBits("get", index));
        }

        return dtype().toDouble(readBits(IndexChecks.resolveFlat("get", index, peekNode(this))));
    }

    /**
     * One element as a {@code long}: exact for integers, the bit pattern of a {@code U64}, truncated if floating.
     * {@snippet :
     * matrix("1 2; 3 4").argmax().getLong(0)
     * }
     *
     * @param row the 0-based row index
     * @param column the 0-based column index
     */
    default long getLong(long row, long column) {
        if (isComposite(this)) {
            return toLong(readCompositeBits("getLong", row, column));
        }

        return getLong(IndexChecks.resolveElement("getLong", row, column, peekNode(this)));
    }

    /** As {@link #getLong(long, long)}, at the row-major {@code index}. */
    default long getLong(long index) {
        return toLong(
                isComposite(this)
                        ? readCompositeBits("getLong", index)
                        : readBits(IndexChecks.resolveFlat("getLong", index, peekNode(this))));
    }

    /**
     * The only element of a 1 x 1 matrix.
     * {@snippet :
     * matrix("1 2; 3 4").sum().item()
     * }
     */
    default double item() {
        if (size() != 1) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "item",
                    "needs a 1 x 1 matrix, not " + formatShape(this) + "; use get(i, j) or reduce it first");
        }
        return get(0);
    }

    /**
     * A copy of the elements, as an array of rows.
     * {@snippet :
     * matrix("1 2; 3 4").toArray()
     * }
     */
    default double[][] toArray() {
        return HostArrays.toRows("toArray", peekNode(this), rows(), cols());
    }

    /**
     * A copy of all elements in row-major order.
     * {@snippet :
     * column(3, 1, 2).toVector()
     * }
     */
    default double[] toVector() {
        if (ndim() > 2) {
            return ((Matrix) this).eval().flatten().toVector();
        }

        return HostArrays.toRows("toVector", peekNode(this), 1, size())[0];
    }

    /**
     * Whether every element is within {@code 1e-8 + 1e-5 * |other|} of that of {@code other}; false if either has NaN.
     * {@snippet :
     * row(0.1).add(0.2).allClose(row(0.3))
     * }
     */
    default boolean allClose(Matrix other) {
        return allClose(other, ToleranceCheck.DEFAULT_RELATIVE_TOLERANCE, ToleranceCheck.DEFAULT_ABSOLUTE_TOLERANCE);
    }

    /** Whether every element is within {@code absolute + relative * |other|} of the other's. */
    default boolean allClose(Matrix other, double relative, double absolute) {
        if (isComposite(this) || isComposite(other)) {
            return ToleranceCheck.areAllClose((Matrix) this, other, relative, absolute);
        }

        return ToleranceCheck.areAllClose(peekNode(this), peekNode(other), relative, absolute);
    }

    /** The element at one index per axis, for three to eight dimensions. */
    default double get(long index0, long index1, long index2, long... moreIndices) {
        return dtype().toDouble(
                        readCompositeBits("get", Shapes.append(new long[] {index0, index1, index2}, moreIndices)));
    }

    /** As {@link #getLong(long, long)}, at one index per axis. */
    default long getLong(long index0, long index1, long index2, long... moreIndices) {
        return toLong(readCompositeBits("getLong", Shapes.append(new long[] {index0, index1, index2}, moreIndices)));
    }

    private long toLong(long bits) {
        return dtype().isFloating() ? (long) dtype().toDouble(bits) : bits;
    }

    private long readCompositeBits(String operation, long... indices) {
        long index = TensorLayoutOps.locateElement(operation, (Matrix) this, indices);
        return Session.current()
                .hostAccess()
                .readElement(peekNode(getPlanes((Matrix) this).getFirst()), index);
    }

    private long readBits(long index) {
        ReadMonitor.recordEscape(peekNode(this));
        return Session.current().hostAccess().readElement(peekNode(this), index);
    }
}
