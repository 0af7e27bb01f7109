package dev.quadrille.graph;

/** Maps the promoted operand type of an element-wise operation to its operand, arithmetic and result types. */
enum TypeRule {
    /** The result has the operand type. */
    ANY,
    /** As {@link #ANY}, but {@code BOOL} is rejected. */
    NUMERIC,
    /** As {@link #ANY}, but {@code BOOL} is converted to {@code I8}. */
    BOOL_AS_I8,
    /** Integers are converted to the smallest floating type that represents them. */
    FLOATING,
    /** Integers are converted to {@code F64}. */
    TRUE_DIVISION,
    /** The result is {@code BOOL}. */
    PREDICATE,
    /** {@code BOOL} and integers keep their type; floating types are rejected. */
    BITWISE,
    /** {@code F32} and {@code F64} map to the signed integer type of the same size. */
    TO_KEY,
    /** The inverse of {@link #TO_KEY}. */
    FROM_KEY;

    boolean accepts(DType promoted) {
        return !(this == NUMERIC && promoted == DType.BOOL)
                && !((this == BITWISE || this == FROM_KEY) && promoted.isFloating());
    }

    DType operandType(DType promoted) {
        return switch (this) {
            case ANY, NUMERIC, PREDICATE, BITWISE, FROM_KEY -> promoted;
            case BOOL_AS_I8 -> promoted == DType.BOOL ? DType.I8 : promoted;
            case FLOATING -> promoted.floating();
            case TO_KEY -> promoted.floating().arithmetic();
            case TRUE_DIVISION -> promoted.isFloating() ? promoted : DType.F64;
        };
    }

    DType resultType(DType operandType) {
        return switch (this) {
            case PREDICATE -> DType.BOOL;
            case TO_KEY -> DType.signed(operandType.bytes());
            case FROM_KEY -> operandType == DType.I32 ? DType.F32 : DType.F64;
            default -> operandType;
        };
    }

    DType arithmeticType(DType operandType) {
        return this == BITWISE ? operandType : operandType.arithmetic();
    }
}
