package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.FloatFormat;
import dev.quadrille.graph.Term;

/** The IEEE 754 layout of {@code F32} and {@code F64}, and formulas that operate on the bit patterns. */
final class FloatBits {
    private FloatBits() {}

    /** Returns {@code f32Value} or {@code f64Value}, according to the type of {@code x}. */
    static double selectByType(Term x, double f32Value, double f64Value) {
        return x.type() == DType.F32 ? f32Value : f64Value;
    }

    static int getBitWidth(Term x) {
        return Byte.SIZE * x.type().bytes();
    }

    static int getFractionBits(Term x) {
        return FloatFormat.getFractionBits(x.type());
    }

    static int getExponentBias(Term x) {
        return FloatFormat.getExponentBias(x.type());
    }

    /**
     * Adding this constant to a value below a third of it rounds the value to an integer, and leaves that integer in
     * the low bits of the sum. This replaces a rounding and a conversion, which AVX2 lacks for 64-bit lanes.
     */
    static double getRoundingShift(Term x) {
        return Math.scalb(1.5, getFractionBits(x));
    }

    /** Returns the bit pattern of {@code x}. It is unsigned because AVX2 has no arithmetic shift of 64-bit lanes. */
    static Term toBits(Term x) {
        return x.reinterpret(x.type() == DType.F32 ? DType.U32 : DType.U64);
    }

    /** The power of two whose biased exponent is in the low bits of {@code exponent}; higher bits are ignored. */
    static Term createPowerOfTwo(Term exponent, Term prototype) {
        return exponent.shiftLeft(getFractionBits(prototype)).reinterpret(prototype.type());
    }

    /** Returns {@code value}, negated where the top bit of {@code signBits} is set. */
    static Term flipSign(Term value, Term signBits) {
        Term sign = signBits.and(signBits.constant(1L << (getBitWidth(value) - 1)));
        return toBits(value).xor(sign).reinterpret(value.type());
    }

    /** Returns {@code x} where it is zero and {@code value} elsewhere, because an addition loses the sign of -0.0. */
    static Term preserveSignedZero(Term x, Term value) {
        return x.eq(0).select(x, value);
    }
}
