package dev.quadrille.matrix.indexing;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.graph.Elementwise.select;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.ops.Vectors;
import dev.quadrille.matrix.tensor.Shapes;

/** Validates indices: Java numbers immediately, and index matrices by a guard in the graph. */
public final class IndexChecks {
    private IndexChecks() {}

    public static String getAxisName(Axis axis) {
        return axis == Axis.AXIS_0 ? "row" : "column";
    }

    /** Validates {@code index} along {@code axis} and makes it non-negative; a negative index counts from the end. */
    public static long resolve(String operation, long index, Node input, Axis axis) {
        return resolve(operation, getAxisName(axis), index, IndexNodes.getAxisSize(input, axis), input);
    }

    /** The row-major index of the element at ({@code row}, {@code column}). */
    public static long resolveElement(String operation, long row, long column, Node input) {
        return resolve(operation, row, input, Axis.AXIS_0) * input.cols()
                + resolve(operation, column, input, Axis.AXIS_1);
    }

    public static long resolveFlat(String operation, long index, Node input) {
        return resolve(operation, "element", index, input.size(), input);
    }

    /**
     * Converts {@code indices} to guarded, non-negative {@code I64} indices along {@code axis}; negative indices count
     * from the end.
     */
    public static Node resolveAll(String operation, Node indices, Node input, Axis axis) {
        String subject = "an index is not a " + getAxisName(axis) + " of a " + input.formatShape() + " matrix";
        return resolveAll(operation, indices, input.device(), IndexNodes.getAxisSize(input, axis), subject);
    }

    /** As {@link #resolveAll(String, Node, Node, Axis)}, for an axis of {@code size}; {@code subject} starts the error. */
    public static Node resolveAll(String operation, Node indices, DeviceHandle device, long size, String subject) {
        if (indices.dtype() == DType.BOOL) {
            throw new QuadrilleException(
                    ErrorCode.INDEX_VECTOR_EXPECTED,
                    operation,
                    "needs indices, not a BOOL mask; filterRows and filterCols take masks");
        }
        String hint = subject + "; " + describeValidRange(size);
        if (size == 0 && indices.size() > 0) {
            throw new QuadrilleException(ErrorCode.BAD_INDEX, operation, hint);
        }
        Node integerIndices = guardRange(operation, Elementwise.transfer(indices, device), -size, size, hint);
        Node negative = apply(Op.LT, integerIndices, IndexNodes.constant(integerIndices, 0));
        return select(
                negative, apply(Op.ADD, integerIndices, IndexNodes.constant(integerIndices, size)), integerIndices);
    }

    /** Converts a vector of class {@code labels} to an {@code I64} column, guarded to be below {@code count}. */
    public static Node guardLabels(String operation, Node labels, long count) {
        String hint = "each label must be a whole number, 0 or more"
                + (count < Node.MAX_ELEMENTS ? " and below " + count : "");
        return guardRange(
                operation,
                Vectors.requireVectorAsColumn(operation, ErrorCode.INDEX_VECTOR_EXPECTED, labels),
                0,
                count,
                hint);
    }

    public static long requireCount(String operation, String parameterName, long count) {
        if (count < 0 || count > Node.MAX_ELEMENTS) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT, operation, parameterName + " is " + count + " but must be from 0 to 2^56");
        }
        return count;
    }

    public static long clampCount(String operation, long count, long size) {
        return requireCount(operation, "count", Math.min(count, size));
    }

    /** Multiplies two sizes, and rejects a product that could overflow. */
    public static long multiplySizes(String operation, long first, long second) {
        if ((double) first * second > Node.MAX_ELEMENTS) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "size " + first + " * " + second + " exceeds the limit of 2^56 elements");
        }
        return first * second;
    }

    /** Validates {@code index} along {@code axis} of {@code shape}, and makes it non-negative. */
    public static long resolveAlong(String operation, long index, int axis, long[] shape) {
        long size = shape[axis];
        if (index < -size || index >= size) {
            String subject = shape.length > 2
                    ? "index " + index + " along axis " + axis
                    : getAxisName(Axis.values()[axis]) + " " + index;
            throw createIndexError(operation, MatrixInternals.formatShape(shape), subject, size);
        }
        return index < 0 ? index + size : index;
    }

    /** Validates the row-major {@code index} in {@code shape}, and makes it non-negative. */
    public static long resolveFlat(String operation, long index, long[] shape) {
        long size = Shapes.countElements(shape);
        if (index < -size || index >= size) {
            throw createIndexError(operation, MatrixInternals.formatShape(shape), "element " + index, size);
        }
        return index < 0 ? index + size : index;
    }

    private static long resolve(String operation, String axisName, long index, long size, Node input) {
        if (index < -size || index >= size) {
            throw createIndexError(operation, input.formatShape(), axisName + " " + index, size);
        }
        return index < 0 ? index + size : index;
    }

    private static QuadrilleException createIndexError(String operation, String shape, String subject, long size) {
        return new QuadrilleException(
                ErrorCode.BAD_INDEX,
                operation,
                "a " + shape + " matrix has no " + subject + "; " + describeValidRange(size));
    }

    private static String describeValidRange(long size) {
        return size == 0
                ? "the size is 0"
                : "use a whole number from 0 to " + (size - 1) + ", or from -" + size + " to -1 to count from the end";
    }

    private static Node guardRange(String operation, Node indices, long lowest, long limit, String hint) {
        Node integerIndices = cast(indices, DType.I64);
        // A U64 above the range of I64 becomes negative, and must not be treated as an index from the end.
        Node belowRange = apply(
                Op.LT,
                integerIndices,
                IndexNodes.constant(integerIndices, indices.dtype().isUnsigned() ? 0 : lowest));
        Node invalid =
                apply(Op.OR, belowRange, apply(Op.GE, integerIndices, IndexNodes.constant(integerIndices, limit)));
        if (indices.dtype().isFloating()) {
            invalid = apply(Op.OR, invalid, apply(Op.NE, indices, apply(Op.FLOOR, indices)));
        }
        return Elementwise.guard(integerIndices, invalid, new Operation.Guard(ErrorCode.BAD_INDEX, operation, hint));
    }
}
