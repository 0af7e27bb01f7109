package dev.quadrille.functions;

import dev.quadrille.cluster.DistributedMatrix;
import dev.quadrille.graph.DType;
import dev.quadrille.matrix.ElementFunction;
import dev.quadrille.matrix.IterationStep;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.PrintOptions;
import dev.quadrille.matrix.Range;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.ops.RandomMatrices;
import dev.quadrille.matrix.state.MatrixEvaluation;
import dev.quadrille.matrix.text.MatrixPrinter;
import dev.quadrille.session.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The free functions that create and combine matrices. */
public class MatrixFunctions extends TensorFunctions {
    /** As a selector, the whole axis. */
    public static final Range ALL = Range.ALL;

    MatrixFunctions() {}

    /**
     * An {@code F64} copy of an array of rows.
     * {@snippet :
     * matrix("1 2; 3 4")
     * }
     *
     * @param rows one array for each row, all of the same length
     */
    public static Matrix matrix(double[][] rows) {
        return MatrixFactory.fromRows(rows);
    }

    /** An {@code F32} copy of an array of rows. */
    public static Matrix matrix(float[][] rows) {
        return MatrixFactory.fromRows(rows);
    }

    /** An {@code I32} copy of an array of rows. */
    public static Matrix matrix(int[][] rows) {
        return MatrixFactory.fromRows(rows);
    }

    /** An {@code I64} copy of an array of rows. */
    public static Matrix matrix(long[][] rows) {
        return MatrixFactory.fromRows(rows);
    }

    /** A {@code BOOL} copy of an array of rows. */
    public static Matrix matrix(boolean[][] rows) {
        return MatrixFactory.fromRows(rows);
    }

    /**
     * An {@code F64} matrix from text such as {@code "1 2; 3 4"}.
     *
     * @param text the elements, with spaces or commas between columns and semicolons between rows
     */
    public static Matrix matrix(String text) {
        return MatrixFactory.fromText(text);
    }

    /**
     * An n x 1 matrix.
     * {@snippet :
     * column(1, 2, 3)
     * }
     *
     * @param values the elements, in order
     */
    public static Matrix column(double... values) {
        return MatrixFactory.column(values);
    }

    /**
     * A 1 x n matrix.
     * {@snippet :
     * row(1, 2, 3)
     * }
     *
     * @param values the elements, in order
     */
    public static Matrix row(double... values) {
        return MatrixFactory.row(values);
    }

    /**
     * A 1 x 1 {@code F64} matrix.
     * {@snippet :
     * scalar(2.5)
     * }
     *
     * @param value the value of each element
     */
    public static Matrix scalar(double value) {
        return full(1, 1, value);
    }

    /**
     * A 1 x 1 matrix of a given type.
     *
     * @param type the element type
     */
    public static Matrix scalar(double value, DType type) {
        return full(1, 1, value, type);
    }

    /** A 1 x 1 matrix of a given type. */
    public static Matrix scalar(long value, DType type) {
        return full(1, 1, value, type);
    }

    /**
     * An {@code F64} matrix of zeros.
     * {@snippet :
     * zeros(2, 3)
     * }
     *
     * @param rows the number of rows
     * @param cols the number of columns
     */
    public static Matrix zeros(long rows, long cols) {
        return zeros(rows, cols, DType.F64);
    }

    /**
     * A matrix of zeros of a given type.
     *
     * @param type the element type
     */
    public static Matrix zeros(long rows, long cols, DType type) {
        return full(rows, cols, 0, type);
    }

    /**
     * An {@code F64} matrix of ones.
     * {@snippet :
     * ones(2, 3)
     * }
     *
     * @param rows the number of rows
     * @param cols the number of columns
     */
    public static Matrix ones(long rows, long cols) {
        return ones(rows, cols, DType.F64);
    }

    /**
     * A matrix of ones of a given type.
     *
     * @param type the element type
     */
    public static Matrix ones(long rows, long cols, DType type) {
        return full(rows, cols, 1, type);
    }

    /**
     * An {@code F64} matrix with one number in every element.
     * {@snippet :
     * full(2, 3, 0.5)
     * }
     *
     * @param rows the number of rows
     * @param cols the number of columns
     * @param value the value of each element
     */
    public static Matrix full(long rows, long cols, double value) {
        return full(rows, cols, value, DType.F64);
    }

    /**
     * A matrix of a given type with one number in every element.
     *
     * @param type the element type
     */
    public static Matrix full(long rows, long cols, double value, DType type) {
        return MatrixFactory.full(rows, cols, value, type);
    }

    /** A matrix of a given type with one number in every element. */
    public static Matrix full(long rows, long cols, long value, DType type) {
        return MatrixFactory.full(rows, cols, value, type);
    }

    /**
     * The {@code F64} identity matrix.
     * {@snippet :
     * eye(3)
     * }
     *
     * @param size the number of rows and of columns
     */
    public static Matrix eye(long size) {
        return eye(size, size);
    }

    /**
     * The identity matrix in a given type.
     *
     * @param type the element type
     */
    public static Matrix eye(long size, DType type) {
        return MatrixFactory.eye(size, size, type);
    }

    /**
     * Ones on the main diagonal and zeros elsewhere.
     *
     * @param rows the number of rows
     * @param cols the number of columns
     */
    public static Matrix eye(long rows, long cols) {
        return MatrixFactory.eye(rows, cols, DType.F64);
    }

    /**
     * The column 0, 1, 2 and so on, below {@code stop}.
     * {@snippet :
     * arange(0, 1, 0.25)
     * }
     */
    public static Matrix arange(double stop) {
        return arange(0, stop);
    }

    /** A column from {@code start} in steps of 1, below {@code stop}. */
    public static Matrix arange(double start, double stop) {
        return arange(start, stop, 1);
    }

    /**
     * A column from {@code start} in steps, ending before {@code stop}.
     *
     * @param step the difference between consecutive values
     */
    public static Matrix arange(double start, double stop, double step) {
        return MatrixFactory.arange(start, stop, step);
    }

    /**
     * A column of evenly spaced numbers that includes both ends.
     * {@snippet :
     * linspace(0, 1, 5)
     * }
     *
     * @param start the first value
     * @param stop the last value
     * @param count the number of values
     */
    public static Matrix linspace(double start, double stop, long count) {
        return MatrixFactory.linspace(start, stop, count);
    }

    /**
     * An {@code F64} matrix whose element (i, j) is {@code function.at(i, j)}.
     * {@snippet :
     * generate(3, 3, (i, j) -> 1.0 / (i + j + 1))
     * }
     *
     * @param rows the number of rows
     * @param cols the number of columns
     */
    public static Matrix generate(long rows, long cols, ElementFunction function) {
        return MatrixFactory.generate(rows, cols, function);
    }

    /**
     * Seeds the random number generator, which then gives the same sequence on every device.
     * {@snippet :
     * seed(42);
     * rand(2, 2)
     * }
     *
     * @param seed equal seeds give equal sequences
     */
    public static void seed(long seed) {
        Session.current().random().seed(seed);
    }

    /**
     * Uniform random numbers, at least 0 and below 1.
     * {@snippet :
     * rand(2, 3)
     * }
     *
     * @param rows the number of rows
     * @param cols the number of columns
     */
    public static Matrix rand(long rows, long cols) {
        return rand(rows, cols, DType.F64);
    }

    /**
     * Uniform random numbers, at least 0 and below 1, of a floating type.
     *
     * @param type the element type
     */
    public static Matrix rand(long rows, long cols, DType type) {
        return RandomMatrices.uniform(rows, cols, type);
    }

    /**
     * Normal random numbers with mean 0 and standard deviation 1.
     * {@snippet :
     * randn(2, 3)
     * }
     *
     * @param rows the number of rows
     * @param cols the number of columns
     */
    public static Matrix randn(long rows, long cols) {
        return randn(rows, cols, DType.F64);
    }

    /**
     * Normal random numbers with mean 0 and standard deviation 1, of a floating type.
     *
     * @param type the element type
     */
    public static Matrix randn(long rows, long cols, DType type) {
        return RandomMatrices.normal(rows, cols, type);
    }

    /**
     * Uniform random {@code I64} integers, at least {@code low} and below {@code high}.
     * {@snippet :
     * randint(1, 7, 2, 5)
     * }
     *
     * @param rows the number of rows
     * @param cols the number of columns
     */
    public static Matrix randint(long low, long high, long rows, long cols) {
        return RandomMatrices.integers(low, high, rows, cols);
    }

    /**
     * An {@code I64} column of 0 to {@code count - 1} in random order.
     * {@snippet :
     * permutation(5)
     * }
     */
    public static Matrix permutation(long count) {
        return RandomMatrices.permutation(count);
    }

    /**
     * {@code whenTrue} where {@code mask} is true, else {@code whenFalse}; sizes of 1 broadcast.
     * {@snippet :
     * var m = row(-1, 2, -3);
     * where(m.gt(0), m, 0)
     * }
     */
    public static Matrix where(Matrix mask, Matrix whenTrue, Matrix whenFalse) {
        return MatrixCombinations.where(mask, whenTrue, whenFalse);
    }

    /** {@code whenTrue} where {@code mask} is true, else {@code whenFalse}. */
    public static Matrix where(Matrix mask, Matrix whenTrue, double whenFalse) {
        return where(mask, whenTrue, MatrixCombinations.createScalarOperand(whenTrue, whenFalse));
    }

    /** {@code whenTrue} where {@code mask} is true, else {@code whenFalse}. */
    public static Matrix where(Matrix mask, double whenTrue, Matrix whenFalse) {
        return where(mask, MatrixCombinations.createScalarOperand(whenFalse, whenTrue), whenFalse);
    }

    /** {@code whenTrue} where {@code mask} is true, else {@code whenFalse}. */
    public static Matrix where(Matrix mask, Matrix whenTrue, long whenFalse) {
        return where(mask, whenTrue, MatrixCombinations.createScalarOperand(whenTrue, whenFalse));
    }

    /** {@code whenTrue} where {@code mask} is true, else {@code whenFalse}. */
    public static Matrix where(Matrix mask, long whenTrue, Matrix whenFalse) {
        return where(mask, MatrixCombinations.createScalarOperand(whenFalse, whenTrue), whenFalse);
    }

    /** {@code whenTrue} where {@code mask} is true, else {@code whenFalse}, as {@code F64}. */
    public static Matrix where(Matrix mask, double whenTrue, double whenFalse) {
        return MatrixCombinations.where(mask, DType.F64, DType.F64.bitsOf(whenTrue), DType.F64.bitsOf(whenFalse));
    }

    /** {@code whenTrue} where {@code mask} is true, else {@code whenFalse}, as {@code I64}. */
    public static Matrix where(Matrix mask, long whenTrue, long whenFalse) {
        return MatrixCombinations.where(mask, DType.I64, whenTrue, whenFalse);
    }

    /**
     * Concatenates {@code pieces} horizontally.
     * {@snippet :
     * hstack(column(1, 2), column(3, 4))
     * }
     */
    public static Matrix hstack(Matrix... pieces) {
        return hstack(List.of(pieces));
    }

    /** Concatenates {@code pieces} horizontally. */
    public static Matrix hstack(List<Matrix> pieces) {
        return MatrixCombinations.hstack(pieces);
    }

    /**
     * Concatenates {@code pieces} vertically.
     * {@snippet :
     * vstack(row(1, 2), row(3, 4))
     * }
     */
    public static Matrix vstack(Matrix... pieces) {
        return vstack(List.of(pieces));
    }

    /** Concatenates {@code pieces} vertically. */
    public static Matrix vstack(List<Matrix> pieces) {
        return MatrixCombinations.vstack(pieces);
    }

    /**
     * The outer product of two vectors: element (i, j) is {@code left[i] * right[j]}.
     * {@snippet :
     * outer(column(1, 2), column(10, 20, 30))
     * }
     */
    public static Matrix outer(Matrix left, Matrix right) {
        return MatrixCombinations.outer(left, right);
    }

    /**
     * The Kronecker product: block (i, j) is {@code left[i, j] * right}.
     * {@snippet :
     * kron(eye(2), matrix("1 2; 3 4"))
     * }
     */
    public static Matrix kron(Matrix left, Matrix right) {
        return MatrixCombinations.kron(left, right);
    }

    /**
     * A square matrix with a vector on its main diagonal.
     * {@snippet :
     * diagMatrix(column(1, 2, 3))
     * }
     */
    public static Matrix diagMatrix(Matrix vector) {
        return diagMatrix(vector, 0);
    }

    /**
     * A square matrix with {@code vector} on the diagonal at offset {@code k} above the main one, or below it if
     * {@code k} is negative.
     */
    public static Matrix diagMatrix(Matrix vector, long k) {
        return MatrixCombinations.diagMatrix(vector, k);
    }

    /**
     * The covariances between the columns, dividing by n - 1.
     * {@snippet :
     * cov(randn(100, 3))
     * }
     *
     * @param data one observation per row and one variable per column
     */
    public static Matrix cov(Matrix data) {
        return MatrixCombinations.cov(data);
    }

    /**
     * Pearson's correlations between the columns.
     * {@snippet :
     * corr(randn(100, 3))
     * }
     *
     * @param data one observation per row and one variable per column
     */
    public static Matrix corr(Matrix data) {
        return MatrixCombinations.corr(data);
    }

    /**
     * 0, 1, 2 and so on, below {@code stop}.
     * {@snippet :
     * arange(9).reshape(3, 3).slice(range(1, 3), ALL)
     * }
     */
    public static Range range(long stop) {
        return range(0, stop);
    }

    /** From {@code start} in steps of 1, below {@code stop}. */
    public static Range range(long start, long stop) {
        return range(start, stop, 1);
    }

    /**
     * From {@code start} in steps of either sign, ending before {@code stop}; empty if the step is 0.
     *
     * @param step the difference between consecutive values
     */
    public static Range range(long start, long stop, long step) {
        return Range.of(start, stop, step);
    }

    /**
     * Applies {@code step} to {@code state} for each index of {@code range} in order; the compiler may fuse steps.
     * {@snippet :
     * iterate(range(10), ones(2, 2), (i, x) -> x.mul(0.5).add(1))
     * }
     */
    public static Matrix iterate(Range range, Matrix state, IterationStep<Matrix> step) {
        return MatrixEvaluation.iterate(range, state, step);
    }

    /** Applies {@code step} to a list of matrices for each index of {@code range} in order. */
    public static List<Matrix> iterate(Range range, List<Matrix> state, IterationStep<List<Matrix>> step) {
        return MatrixEvaluation.iterate(range, state, step);
    }

    /**
     * Evaluates {@code matrices} in shared kernels, and waits for them.
     * {@snippet :
     * var x = randn(3, 3);
     * eval(x.mean(0), x.std(0));
     * }
     */
    public static void eval(Matrix... matrices) {
        eval(List.of(matrices));
    }

    /** Evaluates {@code matrices} in shared kernels, and waits for them. */
    public static void eval(List<Matrix> matrices) {
        MatrixEvaluation.eval(matrices);
    }

    /**
     * Displays {@code value}, after evaluating it if it is a matrix.
     * {@snippet :
     * print(matrix("1 2; 3 4"));
     * }
     */
    public static void print(@Nullable Object value) {
        MatrixPrinter.print(value instanceof DistributedMatrix distributed ? distributed.formatHead() : value);
    }

    /**
     * The digits, edge items and width that matrices are printed with.
     * {@snippet :
     * printOptions().digits(3)
     * }
     */
    public static PrintOptions printOptions() {
        return PrintOptions.current();
    }
}
