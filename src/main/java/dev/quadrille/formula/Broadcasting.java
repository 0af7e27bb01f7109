package dev.quadrille.formula;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.Arrays;
import java.util.List;

/**
 * Orients the one-dimensional operands of an element-wise operation.
 *
 * <p>NumPy aligns a vector with the last axis, whereas a matrix column aligns with the first. Outside NumPy mode, an
 * operation uses the rule that fits the shapes, and is rejected if both fit a square matrix or two vectors.
 */
final class Broadcasting {
    /** The operands, with each array replaced by its matrix, and the rank of the result. */
    @SuppressWarnings("ArrayRecordComponent") // It is neither compared nor retained.
    record AlignedOperands(Object[] values, int rank) {}

    private Broadcasting() {}

    /** Whether {@link #align} would leave both matrices as they are. */
    static boolean isAligned(FormulaArray left, FormulaArray right) {
        int leftRank = left.getRank();
        int rightRank = right.getRank();
        return leftRank == 1 && rightRank == 1
                ? left.isRow() == right.isRow()
                : leftRank == 0 || rightRank == 0 || (leftRank > 1 && rightRank > 1);
    }

    static AlignedOperands align(Object[] operands, boolean isNumPyMode) {
        int rank = 0;
        FormulaArray firstVector = null;
        for (Object operand : operands) {
            if (operand instanceof FormulaArray array) {
                rank = Math.max(rank, array.getBroadcastRank());
                if (firstVector == null && array.getRank() == 1 && array.getSize() != 1) {
                    firstVector = array;
                }
            }
        }
        Object[] values = new Object[operands.length];
        int resultRank = rank;
        for (int i = 0; i < values.length; i++) {
            Object operand = operands[i];
            if (!(operand instanceof FormulaArray array)) {
                values[i] = operand;
            } else if (firstVector == null || array.getRank() != 1 || array.getSize() == 1) {
                values[i] = array.getMatrix();
            } else if (rank > 1) {
                values[i] = orientAgainstMatrices(array, operands, isNumPyMode);
            } else if (isNumPyMode || array.isRow() == firstVector.isRow()) {
                values[i] = firstVector.isRow() ? array.toRow() : array.toColumn();
            } else if (array.getSize() == firstVector.getSize()) {
                throw createAmbiguityError("a row and a column of length " + array.getSize() + " form a matrix, but"
                        + " NumPy pairs their elements; write a.flatten() and b.flatten() to pair them, or"
                        + " a.reshape(-1, 1) and b.reshape(1, -1) for the matrix");
            } else {
                values[i] = array.getMatrix();
                resultRank = 2;
            }
        }
        return new AlignedOperands(values, resultRank);
    }

    private static Matrix orientAgainstMatrices(FormulaArray vector, Object[] operands, boolean isNumPyMode) {
        long length = vector.getSize();
        boolean fitsAsColumn = !vector.isRow();
        for (Object operand : operands) {
            if (!(operand instanceof FormulaArray other) || other.getRank() < 2) {
                continue;
            }
            long rows = other.getMatrix().rows();
            long cols = other.getMatrix().cols();
            if (isNumPyMode && cols != length && cols != 1) {
                throw new FormulaException(
                        ErrorCode.SHAPE_MISMATCH,
                        "cannot broadcast the shapes " + other.formatShape() + " and " + vector.formatShape()
                                + (rows == length ? "; for one value per row write v[:, None] or keepdims=True" : ""));
            }
            if (isNumPyMode && other.isFromJava() && rows == length && cols == 1) {
                throw new FormulaException(
                        ErrorCode.SHAPE_MISMATCH,
                        "a Java column has the shape " + other.formatShape() + ", which forms a square matrix with "
                                + vector.formatShape() + "; write column.ravel() to pair the elements, or v[None, :]");
            }
            if (!isNumPyMode && fitsAsColumn && rows == length && cols == length) {
                throw createAmbiguityError("this vector of length " + length + " fits both axes of the square matrix;"
                        + " write keepdims=True or v.reshape(-1, 1) for one value per row, or v.T for one per column");
            }
            fitsAsColumn &= rows == length || rows == 1;
        }
        return fitsAsColumn && !isNumPyMode ? vector.getMatrix() : vector.toRow();
    }

    static FormulaException createAmbiguityError(String detail) {
        return new FormulaException(
                ErrorCode.SHAPE_MISMATCH, detail + ". Start with import numpy as np to use NumPy's rules throughout");
    }

    /** Returns {@code array} repeated to {@code shape}, by NumPy's rules. */
    static FormulaArray broadcastTo(FormulaArray array, long[] shape) {
        if (Arrays.equals(array.getShape(), shape)) {
            return array;
        }
        Matrix mask = FormulaArray.ofShape(
                        MatrixFactory.full(ArrayShapes.multiplySizes(shape), 1, 1L, DType.BOOL), shape)
                .toRow();
        Matrix repeated = MatrixCombinations.where(mask, array.toRow(), array.toRow());
        if (repeated.size() != mask.size()) {
            throw new FormulaException(
                    ErrorCode.SHAPE_MISMATCH,
                    "cannot broadcast the shape " + array.formatShape() + " to " + ArrayShapes.formatShape(shape));
        }
        return FormulaArray.ofShape(repeated, shape);
    }

    /** Returns the shape to which all {@code arrays} are broadcast. A mismatch is reported by {@link #broadcastTo}. */
    static long[] findCommonShape(List<FormulaArray> arrays) {
        long[] common =
                new long[arrays.stream().mapToInt(FormulaArray::getRank).max().orElse(0)];
        Arrays.fill(common, 1);
        for (FormulaArray array : arrays) {
            long[] shape = array.getShape();
            for (int axis = 0; axis < shape.length; axis++) {
                if (shape[axis] != 1) {
                    common[common.length - shape.length + axis] = shape[axis];
                }
            }
        }
        return common;
    }
}
