package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.findComposite;

import dev.quadrille.graph.Op;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.ops.ElementwiseDispatch;

/** Element-wise functions of one operand. */
public sealed interface MathOps extends MatrixMetadata permits Matrix {
    /**
     * The negative of each element.
     * {@snippet :
     * row(-1.5, 0, 2.5).neg()
     * }
     */
    default Matrix neg() {
        return ElementwiseDispatch.map(Op.NEG, this);
    }

    /**
     * The logical negation of each {@code BOOL} element, or the bitwise complement of each integer.
     * {@snippet :
     * row(1, 2, 3).gt(1).not()
     * }
     */
    default Matrix not() {
        return ElementwiseDispatch.map(Op.NOT, this);
    }

    /**
     * The absolute value of each element.
     * {@snippet :
     * row(-1.5, 0, 2.5).abs()
     * }
     */
    default Matrix abs() {
        return ElementwiseDispatch.map(Op.ABS, this);
    }

    /**
     * -1, 0 or 1 by the sign of each element; NaN stays NaN.
     * {@snippet :
     * row(-1.5, 0, 2.5).sign()
     * }
     */
    default Matrix sign() {
        return ElementwiseDispatch.map(Op.SIGN, this);
    }

    /**
     * The square root of each element.
     * {@snippet :
     * row(1, 4, 100).sqrt()
     * }
     */
    default Matrix sqrt() {
        return ElementwiseDispatch.map(Op.SQRT, this);
    }

    /**
     * The square of each element.
     * {@snippet :
     * row(-1.5, 0, 2.5).square()
     * }
     */
    default Matrix square() {
        return ElementwiseDispatch.map(Op.SQUARE, this);
    }

    /**
     * e to the power of each element.
     * {@snippet :
     * row(-1.5, 0, 2.5).exp()
     * }
     */
    default Matrix exp() {
        return ElementwiseDispatch.map(Op.EXP, this);
    }

    /**
     * {@code exp(x) - 1}, accurate near 0.
     * {@snippet :
     * row(-1.5, 0, 2.5).expm1()
     * }
     */
    default Matrix expm1() {
        return ElementwiseDispatch.map(Op.EXPM1, this);
    }

    /**
     * The natural logarithm of each element.
     * {@snippet :
     * row(1, 4, 100).log()
     * }
     */
    default Matrix log() {
        return ElementwiseDispatch.map(Op.LOG, this);
    }

    /**
     * {@code log(1 + x)}, accurate near 0.
     * {@snippet :
     * row(1, 4, 100).log1p()
     * }
     */
    default Matrix log1p() {
        return ElementwiseDispatch.map(Op.LOG1P, this);
    }

    /**
     * The logarithm of each element to base 2.
     * {@snippet :
     * row(1, 4, 100).log2()
     * }
     */
    default Matrix log2() {
        return ElementwiseDispatch.map(Op.LOG2, this);
    }

    /**
     * The logarithm of each element to base 10.
     * {@snippet :
     * row(1, 4, 100).log10()
     * }
     */
    default Matrix log10() {
        return ElementwiseDispatch.map(Op.LOG10, this);
    }

    /**
     * The sine of each element, an angle in radians.
     * {@snippet :
     * row(-1.5, 0, 2.5).sin()
     * }
     */
    default Matrix sin() {
        return ElementwiseDispatch.map(Op.SIN, this);
    }

    /**
     * The cosine of each element, an angle in radians.
     * {@snippet :
     * row(-1.5, 0, 2.5).cos()
     * }
     */
    default Matrix cos() {
        return ElementwiseDispatch.map(Op.COS, this);
    }

    /**
     * The tangent of each element, an angle in radians.
     * {@snippet :
     * row(-1.5, 0, 2.5).tan()
     * }
     */
    default Matrix tan() {
        return ElementwiseDispatch.map(Op.TAN, this);
    }

    /**
     * The inverse sine of each element, in radians.
     * {@snippet :
     * row(-1, 0, 0.5).asin()
     * }
     */
    default Matrix asin() {
        return ElementwiseDispatch.map(Op.ASIN, this);
    }

    /**
     * The inverse cosine of each element, in radians.
     * {@snippet :
     * row(-1, 0, 0.5).acos()
     * }
     */
    default Matrix acos() {
        return ElementwiseDispatch.map(Op.ACOS, this);
    }

    /**
     * The inverse tangent of each element, in radians.
     * {@snippet :
     * row(-1.5, 0, 2.5).atan()
     * }
     */
    default Matrix atan() {
        return ElementwiseDispatch.map(Op.ATAN, this);
    }

    /**
     * The hyperbolic sine of each element.
     * {@snippet :
     * row(-1.5, 0, 2.5).sinh()
     * }
     */
    default Matrix sinh() {
        return ElementwiseDispatch.map(Op.SINH, this);
    }

    /**
     * The hyperbolic cosine of each element.
     * {@snippet :
     * row(-1.5, 0, 2.5).cosh()
     * }
     */
    default Matrix cosh() {
        return ElementwiseDispatch.map(Op.COSH, this);
    }

    /**
     * The hyperbolic tangent of each element.
     * {@snippet :
     * row(-1.5, 0, 2.5).tanh()
     * }
     */
    default Matrix tanh() {
        return ElementwiseDispatch.map(Op.TANH, this);
    }

    /**
     * Each element rounded down.
     * {@snippet :
     * row(-1.5, 0, 2.5).floor()
     * }
     */
    default Matrix floor() {
        return ElementwiseDispatch.map(Op.FLOOR, this);
    }

    /**
     * Each element rounded up.
     * {@snippet :
     * row(-1.5, 0, 2.5).ceil()
     * }
     */
    default Matrix ceil() {
        return ElementwiseDispatch.map(Op.CEIL, this);
    }

    /**
     * Each element rounded to the nearest integer, ties to even.
     * {@snippet :
     * row(-1.5, 0, 2.5).round()
     * }
     */
    default Matrix round() {
        return ElementwiseDispatch.map(Op.ROUND, this);
    }

    /**
     * The error function of each element.
     * {@snippet :
     * row(-1.5, 0, 2.5).erf()
     * }
     */
    default Matrix erf() {
        return ElementwiseDispatch.map(Op.ERF, this);
    }

    /**
     * {@code 1 / (1 + exp(-x))}, without overflow.
     * {@snippet :
     * row(-1.5, 0, 2.5).sigmoid()
     * }
     */
    default Matrix sigmoid() {
        return ElementwiseDispatch.map(Op.SIGMOID, this);
    }

    /**
     * {@code max(x, 0)} of each element.
     * {@snippet :
     * row(-1.5, 0, 2.5).relu()
     * }
     */
    default Matrix relu() {
        return ElementwiseDispatch.map(Op.RELU, this);
    }

    /**
     * True where an element is NaN.
     * {@snippet :
     * row(1, Double.NaN).isNaN()
     * }
     */
    default Matrix isNaN() {
        return ElementwiseDispatch.map(Op.IS_NAN, this);
    }

    /**
     * True where an element is neither infinite nor NaN.
     * {@snippet :
     * row(1, Double.NaN).isFinite()
     * }
     */
    default Matrix isFinite() {
        return ElementwiseDispatch.map(Op.IS_FINITE, this);
    }

    /**
     * The real part of each element.
     * {@snippet :
     * complex(row(3, 0), row(4, 1)).real()
     * }
     */
    default Matrix real() {
        return ComplexParts.createAlias(
                findComposite(this) instanceof ComplexParts parts ? parts.real() : (Matrix) this);
    }

    /** The imaginary part of each element, which is 0 for a real matrix. */
    default Matrix imag() {
        return findComposite(this) instanceof ComplexParts parts
                ? ComplexParts.createAlias(parts.imag())
                : ComplexParts.createZerosLike((Matrix) this);
    }

    /** The complex conjugate of each element. */
    default Matrix conj() {
        return findComposite(this) instanceof ComplexParts parts
                ? ComplexParts.wrap(real(), parts.imag().neg())
                : real();
    }

    /** The argument of each element, in radians from -pi to pi. */
    default Matrix angle() {
        ComplexParts parts = ComplexParts.of((Matrix) this);
        return parts.imag().atan2(parts.real());
    }
}
