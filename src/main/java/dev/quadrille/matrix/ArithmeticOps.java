package dev.quadrille.matrix;

import dev.quadrille.graph.Op;
import dev.quadrille.matrix.ops.ElementwiseDispatch;

/** Element-wise arithmetic with a matrix or a number. Sizes of 1 broadcast. */
public sealed interface ArithmeticOps extends MatrixMetadata permits Matrix {
    /**
     * {@code this + other}.
     * {@snippet :
     * matrix("1 2; 3 4").add(row(10, 20))
     * }
     */
    default Matrix add(Matrix other) {
        return ElementwiseDispatch.combine(Op.ADD, this, other);
    }

    /** {@code this + number}. */
    default Matrix add(double number) {
        return ElementwiseDispatch.combine(Op.ADD, this, number);
    }

    /** {@code this + number}. */
    default Matrix add(long number) {
        return ElementwiseDispatch.combine(Op.ADD, this, number);
    }

    /**
     * {@code this - other}.
     * {@snippet :
     * matrix("1 2; 3 4").sub(row(10, 20))
     * }
     */
    default Matrix sub(Matrix other) {
        return ElementwiseDispatch.combine(Op.SUB, this, other);
    }

    /** {@code this - number}. */
    default Matrix sub(double number) {
        return ElementwiseDispatch.combine(Op.SUB, this, number);
    }

    /** {@code this - number}. */
    default Matrix sub(long number) {
        return ElementwiseDispatch.combine(Op.SUB, this, number);
    }

    /**
     * {@code this * other}, element-wise.
     * {@snippet :
     * matrix("1 2; 3 4").mul(row(10, 20))
     * }
     */
    default Matrix mul(Matrix other) {
        return ElementwiseDispatch.combine(Op.MUL, this, other);
    }

    /** {@code this * number}, element-wise. */
    default Matrix mul(double number) {
        return ElementwiseDispatch.combine(Op.MUL, this, number);
    }

    /** {@code this * number}, element-wise. */
    default Matrix mul(long number) {
        return ElementwiseDispatch.combine(Op.MUL, this, number);
    }

    /**
     * {@code this / other}; integers give {@code F64}.
     * {@snippet :
     * matrix("1 2; 3 4").div(row(10, 20))
     * }
     */
    default Matrix div(Matrix other) {
        return ElementwiseDispatch.combine(Op.DIV, this, other);
    }

    /** {@code this / number}; integers give {@code F64}. */
    default Matrix div(double number) {
        return ElementwiseDispatch.hasExactReciprocal(this, number)
                ? mul(1 / number)
                : ElementwiseDispatch.combine(Op.DIV, this, number);
    }

    /** {@code this / number}; integers give {@code F64}. */
    default Matrix div(long number) {
        return ElementwiseDispatch.hasExactReciprocal(this, (double) number)
                ? div((double) number)
                : ElementwiseDispatch.combine(Op.DIV, this, number);
    }

    /**
     * {@code other - this}.
     * {@snippet :
     * matrix("1 2; 3 4").rsub(2)
     * }
     */
    default Matrix rsub(Matrix other) {
        return ElementwiseDispatch.combineReversed(Op.SUB, this, other);
    }

    /** {@code number - this}. */
    default Matrix rsub(double number) {
        return ElementwiseDispatch.combineReversed(Op.SUB, this, number);
    }

    /** {@code number - this}. */
    default Matrix rsub(long number) {
        return ElementwiseDispatch.combineReversed(Op.SUB, this, number);
    }

    /**
     * {@code other / this}.
     * {@snippet :
     * matrix("1 2; 3 4").rdiv(2)
     * }
     */
    default Matrix rdiv(Matrix other) {
        return ElementwiseDispatch.combineReversed(Op.DIV, this, other);
    }

    /** {@code number / this}. */
    default Matrix rdiv(double number) {
        return ElementwiseDispatch.combineReversed(Op.DIV, this, number);
    }

    /** {@code number / this}. */
    default Matrix rdiv(long number) {
        return ElementwiseDispatch.combineReversed(Op.DIV, this, number);
    }

    /**
     * Each element to the power of the corresponding element of {@code other}.
     * {@snippet :
     * matrix("1 2; 3 4").pow(2)
     * }
     */
    default Matrix pow(Matrix other) {
        return ElementwiseDispatch.combine(Op.POW, this, other);
    }

    /** Each element to the power {@code exponent}. */
    default Matrix pow(double exponent) {
        return ElementwiseDispatch.power(this, exponent);
    }

    /** Each element to the power {@code exponent}. */
    default Matrix pow(long exponent) {
        return ElementwiseDispatch.power(this, exponent);
    }

    /**
     * The remainder, with the sign of {@code other}.
     * {@snippet :
     * matrix("1 2; 3 4").mod(2)
     * }
     */
    default Matrix mod(Matrix other) {
        return ElementwiseDispatch.combine(Op.MOD, this, other);
    }

    /** The remainder, with the sign of {@code number}. */
    default Matrix mod(double number) {
        return ElementwiseDispatch.combine(Op.MOD, this, number);
    }

    /** The remainder, with the sign of {@code number}. */
    default Matrix mod(long number) {
        return ElementwiseDispatch.combine(Op.MOD, this, number);
    }

    /**
     * {@code this / other}, rounded down.
     * {@snippet :
     * matrix("1 2; 3 4").floorDiv(2)
     * }
     */
    default Matrix floorDiv(Matrix other) {
        return ElementwiseDispatch.combine(Op.FLOOR_DIV, this, other);
    }

    /** {@code this / number}, rounded down. */
    default Matrix floorDiv(double number) {
        return ElementwiseDispatch.combine(Op.FLOOR_DIV, this, number);
    }

    /** {@code this / number}, rounded down. */
    default Matrix floorDiv(long number) {
        return ElementwiseDispatch.combine(Op.FLOOR_DIV, this, number);
    }

    /**
     * The angle of the point whose y is this and whose x is {@code other}.
     * {@snippet :
     * matrix("1 2; 3 4").atan2(2)
     * }
     */
    default Matrix atan2(Matrix other) {
        return ElementwiseDispatch.combine(Op.ATAN2, this, other);
    }

    /** The angle of the point whose y is this and whose x is {@code number}. */
    default Matrix atan2(double number) {
        return ElementwiseDispatch.combine(Op.ATAN2, this, number);
    }

    /** The angle of the point whose y is this and whose x is {@code number}. */
    default Matrix atan2(long number) {
        return ElementwiseDispatch.combine(Op.ATAN2, this, number);
    }
}
