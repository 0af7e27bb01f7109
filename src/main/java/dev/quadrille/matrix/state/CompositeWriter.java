package dev.quadrille.matrix.state;

import static dev.quadrille.matrix.MatrixInternals.findComposite;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.ops.ElementwiseDispatch;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import dev.quadrille.matrix.tensor.TensorWriter;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** Writes to a matrix that is complex or has more than two dimensions. Each method returns {@code target}. */
public final class CompositeWriter {
    private CompositeWriter() {}

    /** Calls {@code write} with each part of {@code target} and the same part of {@code values}. */
    public static Matrix writeParts(Matrix target, Matrix values, BiConsumer<Matrix, Matrix> write) {
        if (!(findComposite(target) instanceof ComplexParts parts)) {
            write.accept(target, values);
            return target;
        }
        ComplexParts source = ComplexParts.of(values, target.dtype());
        if (getPlanes(values).stream().anyMatch(plane -> peekNode(plane).mayFail())) {
            // A failed guard in the imaginary part must be thrown before the real part is written.
            values.eval();
        }
        synchronized (parts) {
            write.accept(parts.real(), source.real());
            write.accept(parts.imag(), source.imag());
        }
        return target;
    }

    /** Sets the element at {@code indices}, one per axis or one row-major index, to the 1 x 1 {@code value}. */
    public static Matrix writeElement(Matrix target, Node value, long... indices) {
        long bits = Leaves.findUniformBits(value).orElseThrow();
        if (findComposite(target) instanceof ComplexParts parts) {
            synchronized (parts) {
                writeBits(parts.real(), bits, indices);
                writeBits(parts.imag(), 0, indices);
            }
        } else {
            writeBits(target, bits, indices);
        }
        return target;
    }

    /** Writes {@code values} to the elements that the slice text {@code selection} selects. */
    public static Matrix writeSelection(String operation, Matrix target, String selection, Matrix values) {
        return writeParts(target, values, (part, value) -> {
            if (part.ndim() == 2) {
                part.set(selection, value);
            } else {
                TensorWriter.write(operation, part, selection, value);
            }
        });
    }

    /** Writes {@code values} where {@code mask} is true. */
    public static Matrix writeWhere(Matrix target, Matrix mask, Matrix values) {
        return writeParts(target, values, (part, value) -> {
            if (part.ndim() == 2) {
                part.setWhere(mask, value);
            } else {
                update(
                        "setWhere",
                        part,
                        current -> where(mask, value.to(part.dtype()), current).on(part.device()));
            }
        });
    }

    /** Sets {@code target} to {@code op(target, other)}. */
    public static Matrix updateInPlace(String operation, Op op, Matrix target, Matrix other) {
        if (!isComplex(target)) {
            MatrixWriter.requireAssignable(operation, target.dtype(), other.dtype());
        }
        return update(operation, target, current -> ElementwiseDispatch.combine(op, current, other));
    }

    private static Matrix update(String operation, Matrix target, UnaryOperator<Matrix> transform) {
        synchronized (Objects.requireNonNull(findComposite(target))) {
            return writeSelection(operation, target, "...", transform.apply(target));
        }
    }

    private static void writeBits(Matrix part, long bits, long[] indices) {
        MatrixWriter.writeElement(
                getPlanes(part).getFirst(), TensorLayoutOps.locateElement("set", part, indices), bits);
    }
}
