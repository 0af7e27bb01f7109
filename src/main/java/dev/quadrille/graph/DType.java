package dev.quadrille.graph;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.Stream;

/**
 * The element type of a matrix.
 *
 * <p>Internally, one element is passed as a {@code long} of <em>bits</em>: an integer's value (a {@code U64} as its bit
 * pattern), 0 or 1 for {@code BOOL}, and the zero-extended IEEE encoding for a floating type.
 */
public enum DType {
    BOOL(1, Kind.BOOLEAN),
    I8(1, Kind.SIGNED),
    U8(1, Kind.UNSIGNED),
    I16(2, Kind.SIGNED),
    U16(2, Kind.UNSIGNED),
    I32(4, Kind.SIGNED),
    U32(4, Kind.UNSIGNED),
    I64(8, Kind.SIGNED),
    U64(8, Kind.UNSIGNED),
    F16(2, Kind.FLOATING),
    F32(4, Kind.FLOATING),
    F64(8, Kind.FLOATING),
    /** A complex number with {@code F32} parts. */
    C64(8, Kind.COMPLEX),
    /** A complex number with {@code F64} parts. */
    C128(16, Kind.COMPLEX);

    private enum Kind {
        BOOLEAN,
        SIGNED,
        UNSIGNED,
        FLOATING,
        COMPLEX
    }

    private final int bytes;
    private final Kind kind;

    DType(int bytes, Kind kind) {
        this.bytes = bytes;
        this.kind = kind;
    }

    /** The size of one element in bytes. */
    public int bytes() {
        return bytes;
    }

    /** Whether this is a real floating type. */
    public boolean isFloating() {
        return kind == Kind.FLOATING;
    }

    /** Whether this is {@code C64} or {@code C128}. */
    public boolean isComplex() {
        return kind == Kind.COMPLEX;
    }

    /** The type of the real and the imaginary part; a real type gives itself. */
    public DType partType() {
        return this == C64 ? F32 : this == C128 ? F64 : this;
    }

    /** Every type that is not complex. These are the types of graph nodes and kernels. */
    public static List<DType> listRealTypes() {
        return Stream.of(values()).filter(type -> !type.isComplex()).toList();
    }

    /** Whether this is a signed or an unsigned integer type; {@code BOOL} is neither. */
    public boolean isInteger() {
        return isSigned() || isUnsigned();
    }

    /** Whether this is a signed integer type. */
    public boolean isSigned() {
        return kind == Kind.SIGNED;
    }

    public boolean isUnsigned() {
        return kind == Kind.UNSIGNED;
    }

    /** The smallest type that holds the values of both, by NumPy 2's rules. */
    public DType promote(DType other) {
        if (this == other || other == BOOL) {
            return this;
        }
        if (this == BOOL) {
            return other;
        }
        if (isComplex() || other.isComplex()) {
            return partType().promote(other.partType()) == F64 ? C128 : C64;
        }
        if (kind == other.kind) {
            return bytes >= other.bytes ? this : other;
        }
        if (isFloating() || other.isFloating()) {
            return floating().promote(other.floating());
        }
        DType signed = isSigned() ? this : other;
        DType unsigned = isSigned() ? other : this;
        return unsigned == U64 ? F64 : signed.promote(signed(2 * unsigned.bytes));
    }

    /** The smallest floating type that holds this type's values, or {@code F64}. */
    public DType floating() {
        if (isFloating()) {
            return this;
        }
        return bytes == 1 ? F16 : bytes == 2 ? F32 : F64;
    }

    /** The type in which arithmetic on this type is computed: {@code BOOL} and {@code F16} are storage-only types. */
    public DType arithmetic() {
        return this == BOOL ? U8 : this == F16 ? F32 : this;
    }

    /** The signed integer type of size {@code bytes}. */
    public static DType signed(int bytes) {
        return switch (bytes) {
            case 1 -> I8;
            case 2 -> I16;
            case 4 -> I32;
            default -> I64;
        };
    }

    /** The bits of the lowest value: negative infinity for a floating type. */
    public long lowestBits() {
        if (isFloating()) {
            return bitsOf(Double.NEGATIVE_INFINITY);
        }
        return isSigned() ? -1L << (Byte.SIZE * bytes - 1) : 0;
    }

    /** The bits of the highest value: infinity for a floating type. */
    public long highestBits() {
        return switch (kind) {
            case BOOLEAN -> 1;
            case SIGNED -> ~lowestBits();
            case UNSIGNED -> -1L >>> (Long.SIZE - Byte.SIZE * bytes);
            case FLOATING -> bitsOf(Double.POSITIVE_INFINITY);
            case COMPLEX -> throw createComplexError();
        };
    }

    /** Whether this type represents {@code value} without wrapping around. */
    public boolean canRepresent(long value) {
        return isFloating() || (value >= lowestBits() && (this == U64 || value <= highestBits()));
    }

    /** The bits of the element nearest to {@code value}. Integer types truncate, saturate and convert NaN to 0. */
    public long bitsOf(double value) {
        return switch (this) {
            case BOOL -> value != 0 ? 1 : 0;
            case U64 -> value >= 0x1p63 ? (long) (value - 0x1p63) ^ Long.MIN_VALUE : Math.max(0, (long) value);
            case F16 -> Short.toUnsignedLong(Float.floatToFloat16(roundToOdd(value)));
            case F32 -> Integer.toUnsignedLong(Float.floatToRawIntBits((float) value));
            case F64 -> Double.doubleToRawLongBits(value);
            case C64, C128 -> throw createComplexError();
            default -> Math.clamp((long) value, lowestBits(), highestBits());
        };
    }

    /** The bits of {@code value} in this type. An integer type that cannot represent it wraps around. */
    public long bitsOf(long value) {
        int unusedBits = Long.SIZE - Byte.SIZE * bytes;
        return switch (kind) {
            case BOOLEAN -> value != 0 ? 1 : 0;
            case SIGNED -> value << unusedBits >> unusedBits;
            case UNSIGNED -> value << unusedBits >>> unusedBits;
            case FLOATING -> bitsOf(this == F32 ? (double) (float) value : (double) value);
            case COMPLEX -> throw createComplexError();
        };
    }

    /** The value of {@code bits}, rounded if it is a 64-bit integer that no {@code double} equals. */
    public double toDouble(long bits) {
        return switch (this) {
            case U64 -> bits >= 0 ? (double) bits : 2.0 * (double) (bits >>> 1 | (bits & 1));
            case F16 -> Float.float16ToFloat((short) bits);
            case F32 -> Float.intBitsToFloat((int) bits);
            case F64 -> Double.longBitsToDouble(bits);
            default -> (double) bits;
        };
    }

    /** Reads the bits of element {@code index} of {@code segment}. */
    public long read(MemorySegment segment, long index) {
        long signed = switch (bytes) {
            case 1 -> segment.getAtIndex(ValueLayout.JAVA_BYTE, index);
            case 2 -> segment.getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, index);
            case 4 -> segment.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, index);
            default -> segment.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index);
        };
        return isSigned() ? signed : signed & -1L >>> (Long.SIZE - Byte.SIZE * bytes);
    }

    /** Writes {@code bits} to element {@code index} of {@code segment}. */
    public void write(MemorySegment segment, long index, long bits) {
        switch (bytes) {
            case 1 -> segment.setAtIndex(ValueLayout.JAVA_BYTE, index, (byte) bits);
            case 2 -> segment.setAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, index, (short) bits);
            case 4 -> segment.setAtIndex(ValueLayout.JAVA_INT_UNALIGNED, index, (int) bits);
            default -> segment.setAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index, bits);
        }
    }

    /** Creates the error for a complex type where a node or a single value needs a real one. */
    QuadrilleException createComplexError() {
        return new QuadrilleException(
                ErrorCode.UNSUPPORTED,
                "matrix",
                "this operation needs a real type, not " + this + "; create a real matrix and convert it with to(DType."
                        + this + ")");
    }

    // Round-to-odd sets the last bit of an inexact result, which prevents double rounding in the conversion to F16.
    private static float roundToOdd(double value) {
        float nearest = (float) value;
        if (nearest == value || Double.isNaN(value)) {
            return nearest;
        }
        int truncated = Float.floatToRawIntBits(nearest) - (Math.abs(nearest) > Math.abs(value) ? 1 : 0);
        return Float.intBitsToFloat(truncated | 1);
    }
}
