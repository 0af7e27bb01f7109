package dev.quadrille.graph;

/** The IEEE 754 layout of {@code F32} and {@code F64}. */
public final class FloatFormat {
    private FloatFormat() {}

    public static int getFractionBits(DType type) {
        return (type == DType.F32 ? Float.PRECISION : Double.PRECISION) - 1;
    }

    public static int getExponentBias(DType type) {
        return type == DType.F32 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
    }
}
