package dev.quadrille.graph;

/** The primitive reductions. Every other reduction is composed from these. */
public enum Reduction {
    SUM,
    /** A sum that a back end may leave uncompensated, as BLAS does in a dot product. */
    DOT,
    PRODUCT,
    MIN,
    MAX,
    /**
     * This entry and the next return an index within a row or a column. They require
     * {@link DeviceHandle#supportsArgReductions}.
     */
    ARGMIN,
    ARGMAX;

    public boolean returnsIndex() {
        return this == ARGMIN || this == ARGMAX;
    }

    /** Whether the reduction has an identity, so that it is defined for zero elements. */
    public boolean hasIdentity() {
        return this == SUM || this == DOT || this == PRODUCT;
    }

    /** The type of the result: sums and products of integers have 64 bits. */
    public DType resultType(DType operand) {
        if (returnsIndex()) {
            return DType.I64;
        }
        if (!hasIdentity() || operand.isFloating()) {
            return operand;
        }
        return operand.isUnsigned() ? DType.U64 : DType.I64;
    }
}
