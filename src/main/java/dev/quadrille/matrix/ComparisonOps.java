package dev.quadrille.matrix;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Op;
import dev.quadrille.matrix.ops.ElementwiseDispatch;

/** Element-wise comparisons and logic with a matrix or a number. Sizes of 1 broadcast. */
public sealed interface ComparisonOps extends MatrixMetadata permits Matrix {
    /**
     * True where {@code this == other}.
     * {@snippet :
     * matrix("1 2; 3 4").eq(2)
     * }
     */
    default Matrix eq(Matrix other) {
        return ElementwiseDispatch.combine(Op.EQ, this, other);
    }

    /** True where {@code this == number}. */
    default Matrix eq(double number) {
        return ElementwiseDispatch.combine(Op.EQ, this, number);
    }

    /** True where {@code this == number}. */
    default Matrix eq(long number) {
        return ElementwiseDispatch.combine(Op.EQ, this, number);
    }

    /**
     * True where {@code this != other}.
     * {@snippet :
     * matrix("1 2; 3 4").ne(2)
     * }
     */
    default Matrix ne(Matrix other) {
        return ElementwiseDispatch.combine(Op.NE, this, other);
    }

    /** True where {@code this != number}. */
    default Matrix ne(double number) {
        return ElementwiseDispatch.combine(Op.NE, this, number);
    }

    /** True where {@code this != number}. */
    default Matrix ne(long number) {
        return ElementwiseDispatch.combine(Op.NE, this, number);
    }

    /**
     * True where {@code this < other}.
     * {@snippet :
     * matrix("1 2; 3 4").lt(2)
     * }
     */
    default Matrix lt(Matrix other) {
        return ElementwiseDispatch.combine(Op.LT, this, other);
    }

    /** True where {@code this < number}. */
    default Matrix lt(double number) {
        return ElementwiseDispatch.combine(Op.LT, this, number);
    }

    /** True where {@code this < number}. */
    default Matrix lt(long number) {
        return ElementwiseDispatch.combine(Op.LT, this, number);
    }

    /**
     * True where {@code this <= other}.
     * {@snippet :
     * matrix("1 2; 3 4").le(2)
     * }
     */
    default Matrix le(Matrix other) {
        return ElementwiseDispatch.combine(Op.LE, this, other);
    }

    /** True where {@code this <= number}. */
    default Matrix le(double number) {
        return ElementwiseDispatch.combine(Op.LE, this, number);
    }

    /** True where {@code this <= number}. */
    default Matrix le(long number) {
        return ElementwiseDispatch.combine(Op.LE, this, number);
    }

    /**
     * True where {@code this > other}.
     * {@snippet :
     * matrix("1 2; 3 4").gt(2)
     * }
     */
    default Matrix gt(Matrix other) {
        return ElementwiseDispatch.combine(Op.GT, this, other);
    }

    /** True where {@code this > number}. */
    default Matrix gt(double number) {
        return ElementwiseDispatch.combine(Op.GT, this, number);
    }

    /** True where {@code this > number}. */
    default Matrix gt(long number) {
        return ElementwiseDispatch.combine(Op.GT, this, number);
    }

    /**
     * True where {@code this >= other}.
     * {@snippet :
     * matrix("1 2; 3 4").ge(2)
     * }
     */
    default Matrix ge(Matrix other) {
        return ElementwiseDispatch.combine(Op.GE, this, other);
    }

    /** True where {@code this >= number}. */
    default Matrix ge(double number) {
        return ElementwiseDispatch.combine(Op.GE, this, number);
    }

    /** True where {@code this >= number}. */
    default Matrix ge(long number) {
        return ElementwiseDispatch.combine(Op.GE, this, number);
    }

    /**
     * {@code this & other}: logical for {@code BOOL}, bitwise for integers.
     * {@snippet :
     * var m = matrix("1 2; 3 4");
     * m.gt(1).and(m.lt(4))
     * }
     */
    default Matrix and(Matrix other) {
        return ElementwiseDispatch.combine(Op.AND, this, other);
    }

    /** {@code this & number}: logical for {@code BOOL}, bitwise for integers. */
    default Matrix and(long number) {
        return ElementwiseDispatch.combine(Op.AND, this, number);
    }

    /**
     * {@code this | other}: logical for {@code BOOL}, bitwise for integers.
     * {@snippet :
     * var m = matrix("1 2; 3 4");
     * m.gt(1).or(m.lt(4))
     * }
     */
    default Matrix or(Matrix other) {
        return ElementwiseDispatch.combine(Op.OR, this, other);
    }

    /** {@code this | number}: logical for {@code BOOL}, bitwise for integers. */
    default Matrix or(long number) {
        return ElementwiseDispatch.combine(Op.OR, this, number);
    }

    /**
     * {@code this ^ other}: logical for {@code BOOL}, bitwise for integers.
     * {@snippet :
     * var m = matrix("1 2; 3 4");
     * m.gt(1).xor(m.lt(4))
     * }
     */
    default Matrix xor(Matrix other) {
        return ElementwiseDispatch.combine(Op.XOR, this, other);
    }

    /** {@code this ^ number}: logical for {@code BOOL}, bitwise for integers. */
    default Matrix xor(long number) {
        return ElementwiseDispatch.combine(Op.XOR, this, number);
    }

    /**
     * The element-wise maximum; NaN propagates.
     * {@snippet :
     * matrix("1 2; 3 4").maximum(2)
     * }
     *
     * @param other the right operand, which is broadcast
     */
    default Matrix maximum(Matrix other) {
        return ElementwiseDispatch.combine(Op.MAXIMUM, this, other);
    }

    /**
     * The element-wise maximum; NaN propagates.
     *
     * @param number the right operand of every element
     */
    default Matrix maximum(double number) {
        return ElementwiseDispatch.combine(Op.MAXIMUM, this, number);
    }

    /** The element-wise maximum; NaN propagates. */
    default Matrix maximum(long number) {
        return ElementwiseDispatch.combine(Op.MAXIMUM, this, number);
    }

    /**
     * The element-wise minimum; NaN propagates.
     * {@snippet :
     * matrix("1 2; 3 4").minimum(2)
     * }
     *
     * @param other the right operand, which is broadcast
     */
    default Matrix minimum(Matrix other) {
        return ElementwiseDispatch.combine(Op.MINIMUM, this, other);
    }

    /**
     * The element-wise minimum; NaN propagates.
     *
     * @param number the right operand of every element
     */
    default Matrix minimum(double number) {
        return ElementwiseDispatch.combine(Op.MINIMUM, this, number);
    }

    /** The element-wise minimum; NaN propagates. */
    default Matrix minimum(long number) {
        return ElementwiseDispatch.combine(Op.MINIMUM, this, number);
    }

    /**
     * The element-wise maximum; NaN is ignored.
     * {@snippet :
     * matrix("1 NaN; 3 4").fmax(2)
     * }
     *
     * @param other the right operand, which is broadcast
     */
    default Matrix fmax(Matrix other) {
        return ElementwiseDispatch.combine(Op.FMAX, this, other);
    }

    /**
     * The element-wise maximum; NaN is ignored.
     *
     * @param number the right operand of every element
     */
    default Matrix fmax(double number) {
        return ElementwiseDispatch.combine(Op.FMAX, this, number);
    }

    /** The element-wise maximum; NaN is ignored. */
    default Matrix fmax(long number) {
        return ElementwiseDispatch.combine(Op.FMAX, this, number);
    }

    /**
     * The element-wise minimum; NaN is ignored.
     * {@snippet :
     * matrix("1 NaN; 3 4").fmin(2)
     * }
     *
     * @param other the right operand, which is broadcast
     */
    default Matrix fmin(Matrix other) {
        return ElementwiseDispatch.combine(Op.FMIN, this, other);
    }

    /**
     * The element-wise minimum; NaN is ignored.
     *
     * @param number the right operand of every element
     */
    default Matrix fmin(double number) {
        return ElementwiseDispatch.combine(Op.FMIN, this, number);
    }

    /** The element-wise minimum; NaN is ignored. */
    default Matrix fmin(long number) {
        return ElementwiseDispatch.combine(Op.FMIN, this, number);
    }

    /**
     * Each element clamped to the interval from {@code low} to {@code high}.
     * {@snippet :
     * matrix("1 2; 3 4").clip(2, 3)
     * }
     */
    default Matrix clip(Matrix low, Matrix high) {
        return maximum(low).minimum(high);
    }

    /** Each element clamped to the interval from {@code low} to {@code high}. */
    default Matrix clip(double low, double high) {
        return maximum(low).minimum(high);
    }

    /** Each element clamped to the interval from {@code low} to {@code high}. */
    default Matrix clip(long low, long high) {
        // A bound outside an integer type's range has no effect, as in NumPy.
        DType type = dtype();
        boolean isInteger = type.isInteger();
        return maximum(isInteger ? Math.max(low, type.lowestBits()) : low)
                .minimum(isInteger && high > 0 && !type.canRepresent(high) ? type.highestBits() : high);
    }
}
