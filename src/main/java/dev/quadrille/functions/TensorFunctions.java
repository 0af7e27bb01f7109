package dev.quadrille.functions;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.ops.RandomMatrices;
import dev.quadrille.matrix.tensor.Einsum;
import dev.quadrille.matrix.tensor.Shapes;
import java.util.List;

/** The free functions for matrices with more than two dimensions, and for complex numbers. */
public class TensorFunctions extends SignalFunctions {
    protected TensorFunctions() {}

    /**
     * An {@code F64} matrix of zeros with three to eight sizes.
     * {@snippet :
     * zeros(2, 3, 4)
     * }
     */
    public static Matrix zeros(long size0, long size1, long size2, long... moreSizes) {
        return zeros(Shapes.append(new long[] {size0, size1, size2}, moreSizes));
    }

    /** A three-dimensional matrix of zeros of {@code type}. */
    public static Matrix zeros(long size0, long size1, long size2, DType type) {
        return zeros(new long[] {size0, size1, size2}, type);
    }

    /** An {@code F64} matrix of zeros of {@code shape}, such as that of another matrix. */
    public static Matrix zeros(long[] shape) {
        return zeros(shape, DType.F64);
    }

    /** A matrix of zeros of {@code shape} and {@code type}. */
    public static Matrix zeros(long[] shape, DType type) {
        return MatrixFactory.createShaped("zeros", shape, (rows, cols) -> MatrixFactory.full(rows, cols, 0, type));
    }

    /** An {@code F64} matrix of ones with three to eight sizes. */
    public static Matrix ones(long size0, long size1, long size2, long... moreSizes) {
        return ones(Shapes.append(new long[] {size0, size1, size2}, moreSizes));
    }

    /** A three-dimensional matrix of ones of {@code type}. */
    public static Matrix ones(long size0, long size1, long size2, DType type) {
        return ones(new long[] {size0, size1, size2}, type);
    }

    /** An {@code F64} matrix of ones of {@code shape}. */
    public static Matrix ones(long[] shape) {
        return ones(shape, DType.F64);
    }

    /** A matrix of ones of {@code shape} and {@code type}. */
    public static Matrix ones(long[] shape, DType type) {
        return MatrixFactory.createShaped("ones", shape, (rows, cols) -> MatrixFactory.full(rows, cols, 1, type));
    }

    /** An {@code F64} matrix of {@code shape} with {@code value} in every element. */
    public static Matrix full(long[] shape, double value) {
        return MatrixFactory.createShaped(
                "full", shape, (rows, cols) -> MatrixFactory.full(rows, cols, value, DType.F64));
    }

    /** Uniform random numbers, at least 0 and below 1, with three to eight sizes. */
    public static Matrix rand(long size0, long size1, long size2, long... moreSizes) {
        return rand(Shapes.append(new long[] {size0, size1, size2}, moreSizes));
    }

    /** Uniform random numbers, at least 0 and below 1, of {@code shape}. */
    public static Matrix rand(long[] shape) {
        return rand(shape, DType.F64);
    }

    /** Uniform random numbers, at least 0 and below 1, of {@code shape} and a floating {@code type}. */
    public static Matrix rand(long[] shape, DType type) {
        return MatrixFactory.createShaped("rand", shape, (rows, cols) -> RandomMatrices.uniform(rows, cols, type));
    }

    /** Standard normal random numbers with three to eight sizes. */
    public static Matrix randn(long size0, long size1, long size2, long... moreSizes) {
        return randn(Shapes.append(new long[] {size0, size1, size2}, moreSizes));
    }

    /** Standard normal random numbers of {@code shape}. */
    public static Matrix randn(long[] shape) {
        return randn(shape, DType.F64);
    }

    /** Standard normal random numbers of {@code shape} and a floating {@code type}. */
    public static Matrix randn(long[] shape, DType type) {
        return MatrixFactory.createShaped("randn", shape, (rows, cols) -> RandomMatrices.normal(rows, cols, type));
    }

    /**
     * Joins {@code pieces}, which have one shape, along a new axis, which is number {@code axis} of the result.
     * {@snippet :
     * stack(0, eye(2), ones(2, 2))
     * }
     */
    public static Matrix stack(int axis, Matrix... pieces) {
        return stack(axis, List.of(pieces));
    }

    /** Joins a list of {@code pieces}, which have one shape, along a new {@code axis}. */
    public static Matrix stack(int axis, List<Matrix> pieces) {
        return MatrixCombinations.stack(axis, pieces);
    }

    /**
     * Concatenates {@code pieces} along an existing {@code axis}; their other sizes must be equal.
     * {@snippet :
     * concat(-1, zeros(2, 2, 1), ones(2, 2, 2))
     * }
     */
    public static Matrix concat(int axis, Matrix... pieces) {
        return concat(axis, List.of(pieces));
    }

    /** Concatenates a list of {@code pieces} along an existing {@code axis}. */
    public static Matrix concat(int axis, List<Matrix> pieces) {
        return MatrixCombinations.concat(axis, pieces);
    }

    /**
     * Einstein summation of {@code operands} with NumPy's {@code subscripts}. A result with one subscript is a column,
     * and a vector may take one subscript.
     * {@snippet :
     * einsum("bij,bjk->bik", rand(2, 3, 4), rand(2, 4, 5))
     * }
     */
    public static Matrix einsum(String subscripts, Matrix... operands) {
        return Einsum.evaluate(subscripts, List.of(operands));
    }

    /**
     * The complex matrix {@code real + i * imaginary}, whose parts broadcast together. It is {@code C64} if they
     * promote to {@code F32} or {@code F16}, and otherwise {@code C128}.
     * {@snippet :
     * complex(row(3, 0), row(4, 1)).abs()
     * }
     */
    public static Matrix complex(Matrix real, Matrix imaginary) {
        return ComplexParts.combine(real, imaginary);
    }

    /** The complex matrix with the parts {@code real} and the number {@code imaginary}. */
    public static Matrix complex(Matrix real, double imaginary) {
        return complex(real, MatrixCombinations.createScalarOperand(real, imaginary));
    }

    /** The complex matrix with the number {@code real} and the parts {@code imaginary}. */
    public static Matrix complex(double real, Matrix imaginary) {
        return complex(MatrixCombinations.createScalarOperand(imaginary, real), imaginary);
    }

    /** The number {@code real + i * imaginary} as a 1 x 1 matrix. Like a Java number, it never widens an operand. */
    public static Matrix complex(double real, double imaginary) {
        return ComplexParts.createLiteral(real, imaginary);
    }
}
