package dev.quadrille.graph;

/**
 * The instructions that a back end must emit. Every element-wise operation is lowered to them.
 *
 * <p>Unless an entry says otherwise, the operands and the result have one type, which is an integer type, {@code F32}
 * or {@code F64}. Integers wrap around; floating results are rounded to nearest, with subnormals, and never contracted.
 */
public enum Primitive {
    ADD,
    SUBTRACT,
    MULTIPLY,
    NEGATE,
    /** Signed and floating types. */
    ABS,
    /** As {@link Math#min}: NaN propagates, and -0.0 is less than 0.0. */
    MIN,
    /** As {@link Math#max}. */
    MAX,
    /** Floating types, as are the entries down to {@link #FMOD}. */
    DIVIDE(Cost.SLOW),
    SQRT(Cost.SLOW),
    /** {@code a * b + c}, rounded once. */
    FMA,
    FLOOR,
    CEIL,
    /** The nearest integer, ties to even. */
    RINT,
    /** The exact remainder, with the dividend's sign. */
    FMOD(Cost.FUNCTION),
    /** Integer division towards zero. The divisor is never 0, nor -1 in a signed type. */
    QUOTIENT(Cost.FUNCTION),
    /** An integer power with wrap-around. The result for a negative exponent is unspecified. */
    INTEGER_POWER(Cost.FUNCTION),
    /** Bitwise on integers and logical on {@code BOOL}, as are the next three. */
    AND,
    OR,
    XOR,
    NOT,
    /** An integer shifted by a literal count below its width. */
    SHIFT_LEFT,
    /** As {@link #SHIFT_LEFT}; arithmetic for a signed type and logical for an unsigned one. */
    SHIFT_RIGHT,
    /** Returns {@code BOOL}, as do the next three. Only {@link #NOT_EQUAL} is true for NaN. */
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    /** The second operand where the first, a {@code BOOL}, is true, else the third. */
    SELECT,
    /**
     * C's conversion: between any two integer types; between {@code I32} or {@code I64} and {@code F32} or {@code F64};
     * between {@code F32} and {@code F64} or {@code F16}. The result for a floating value outside the integer type's
     * range is unspecified.
     */
    CONVERT,
    /** The same bits as another type of the same size. */
    REINTERPRET,
    /** Floating types, with C's special cases, as are all the rest. */
    EXP(Cost.FUNCTION),
    EXPM1(Cost.FUNCTION),
    LOG(Cost.FUNCTION),
    LOG1P(Cost.FUNCTION),
    LOG2(Cost.FUNCTION),
    LOG10(Cost.FUNCTION),
    SIN(Cost.FUNCTION),
    COS(Cost.FUNCTION),
    TAN(Cost.FUNCTION),
    ASIN(Cost.FUNCTION),
    ACOS(Cost.FUNCTION),
    ATAN(Cost.FUNCTION),
    SINH(Cost.FUNCTION),
    COSH(Cost.FUNCTION),
    TANH(Cost.FUNCTION),
    ERF(Cost.FUNCTION),
    POW(Cost.FUNCTION),
    ATAN2(Cost.FUNCTION);

    /** Approximate costs, relative to one addition. */
    public static final class Cost {
        public static final int SIMPLE = 1;
        public static final int SLOW = 4;
        public static final int FUNCTION = 20;

        private Cost() {}
    }

    private final int cost;

    Primitive() {
        this(Cost.SIMPLE);
    }

    Primitive(int cost) {
        this.cost = cost;
    }

    /** One of the {@link Cost}s. */
    public int cost() {
        return cost;
    }
}
