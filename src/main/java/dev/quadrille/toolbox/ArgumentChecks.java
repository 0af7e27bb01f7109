package dev.quadrille.toolbox;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;

import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;

/** Validation of the toolbox's arguments. Each message starts with {@code operation} and contains {@code name}. */
public final class ArgumentChecks {
    private ArgumentChecks() {}

    /** A {@code BAD_ARGUMENT} error. */
    public static QuadrilleException createError(String operation, String detail) {
        return new QuadrilleException(ErrorCode.BAD_ARGUMENT, operation, detail);
    }

    /** Returns {@code value}, which must be positive and finite. */
    public static double requirePositive(String operation, String name, double value) {
        if (!(value > 0 && Double.isFinite(value))) {
            throw createError(operation, name + " must be positive and finite, got " + value);
        }
        return value;
    }

    /** Returns {@code value}, which must be finite. */
    public static double requireFinite(String operation, String name, double value) {
        if (!Double.isFinite(value)) {
            throw createError(operation, name + " must be finite, got " + value);
        }
        return value;
    }

    /** Returns {@code value}, which must be from {@code min} to {@code max}. */
    public static long requireInRange(String operation, String name, long value, long min, long max) {
        if (value < min || value > max) {
            throw createError(operation, name + " must be from " + min + " to " + max + ", got " + value);
        }
        return value;
    }

    /** Returns the tail probability on each side of a confidence interval of the given {@code level}. */
    public static double toTailProbability(double level) {
        if (!(level > 0 && level < 1)) {
            throw createError("confidenceIntervals", "level must be between 0 and 1, such as 0.95, got " + level);
        }
        return (1 - level) / 2;
    }

    /** Returns the row-major elements of {@code matrix}, which must be finite and not empty. */
    public static double[] readFinite(String operation, String name, Matrix matrix) {
        MatrixInternals.requirePlain(matrix);
        if (matrix.size() == 0) {
            throw createError(operation, name + " is empty (" + formatShape(matrix) + ")");
        }
        double[] values = matrix.toVector();
        for (int index = 0; index < values.length; index++) {
            if (!Double.isFinite(values[index])) {
                throw createError(
                        operation,
                        name + " has the non-finite value " + values[index] + " at row " + index / matrix.cols()
                                + ", column " + index % matrix.cols()
                                + (matrix.rows() > 1 ? "; drop incomplete rows with dropNaN() or filterRows" : ""));
            }
        }
        return values;
    }

    /** Returns {@code vector}, which must be a row or a column, as a column. */
    public static Matrix requireVector(String operation, String name, Matrix vector) {
        MatrixInternals.requirePlain(vector);
        if (vector.rows() != 1 && vector.cols() != 1) {
            throw new QuadrilleException(
                    ErrorCode.COLUMN_EXPECTED,
                    operation,
                    name + " must be a row or a column, got " + formatShape(vector));
        }
        return vector.cols() == 1 ? vector : vector.t();
    }

    /** Returns {@code values} with {@code rowCount} rows, one for each element of {@code reference}; transposes a row. */
    public static Matrix requireRows(String operation, String name, Matrix values, long rowCount, String reference) {
        MatrixInternals.requirePlain(values);
        if (values.rows() == rowCount) {
            return values;
        }
        if (values.rows() == 1 && values.cols() == rowCount) {
            return values.t();
        }
        throw new QuadrilleException(
                ErrorCode.SHAPE_MISMATCH,
                operation,
                name + " must have " + rowCount + " rows to match " + reference + ", got " + formatShape(values));
    }

    /** Returns {@code value}, such that reading it is an error with {@code detail} if any of {@code invalid} is true. */
    public static Matrix rejectWhere(Matrix value, Matrix invalid, String operation, String detail) {
        if (MatrixInternals.isComposite(value)) {
            Matrix isAnyInvalid = invalid.any();
            return MatrixInternals.mapPlanes(value, plane -> rejectWhere(plane, isAnyInvalid, operation, detail));
        }
        Operation.Guard error = new Operation.Guard(ErrorCode.BAD_ARGUMENT, operation, detail);
        return Matrix.of(Elementwise.guard(captureNode(value), captureNode(invalid), error), getAxisNames(value));
    }
}
