package dev.quadrille.graph;

import static dev.quadrille.graph.DType.BOOL;
import static dev.quadrille.graph.DType.F16;
import static dev.quadrille.graph.DType.F32;
import static dev.quadrille.graph.DType.F64;
import static dev.quadrille.graph.DType.I32;
import static dev.quadrille.graph.DType.I64;
import static dev.quadrille.graph.DType.U32;
import static dev.quadrille.graph.DType.U64;

/** Lowers a cast between any two element types to the conversions that are identical on all devices. */
final class CastLowering {
    private CastLowering() {}

    static Term cast(Term value, DType target) {
        DType source = value.type();
        if (source == target) {
            return value;
        }
        if (source == F16) {
            return cast(value.convert(F32), target);
        }
        if (target == F16) {
            // Integers too large for F32 to hold exactly overflow F16 anyway.
            return (source == F64 ? roundToOdd(value) : cast(value, F32)).convert(F16);
        }
        if (target == BOOL) {
            return value.ne(0);
        }
        if (source == BOOL) {
            return value.select(Term.literal(target, 1), Term.literal(target, 0));
        }
        if (source.isFloating() == target.isFloating()) {
            return value.convert(target);
        }
        return source.isFloating() ? saturate(value, target) : toFloating(value, target);
    }

    private static Term toFloating(Term value, DType target) {
        if (value.type() != U64) {
            return value.convert(getSignedContainerType(value.type())).convert(target);
        }
        Term signed = value.convert(I64);
        // The low bit is kept as a sticky bit, so that halving does not change the rounding.
        Term half = value.shiftRight(1).or(value.and(value.constant(1))).convert(I64);
        return signed.lt(0).select(half.convert(target).mul(2), signed.convert(target));
    }

    private static Term saturate(Term value, DType target) {
        Term lowest = value.constant(target.toDouble(target.lowestBits()));
        double limit = Math.scalb(1.0, Byte.SIZE * target.bytes() - (target.isSigned() ? 1 : 0));
        Term overflows = value.ge(limit);
        Term inRange = value.isNaN().or(overflows).select(value.constant(0), value.max(lowest));
        Term truncated = target == U64
                ? truncateToUnsigned(inRange)
                : inRange.convert(getSignedContainerType(target)).convert(target);
        return overflows.select(new Term.Literal(target, target.highestBits()), truncated);
    }

    private static Term truncateToUnsigned(Term value) {
        Term upperHalf = value.ge(0x1p63);
        Term low = upperHalf.select(value.sub(0x1p63), value).convert(I64);
        return upperHalf.select(low.xor(low.constant(Long.MIN_VALUE)), low).convert(U64);
    }

    private static DType getSignedContainerType(DType integer) {
        return integer == U32 || integer == I64 ? I64 : I32;
    }

    // Round-to-odd sets the last bit of an inexact result, which prevents double rounding in the conversion to F16.
    private static Term roundToOdd(Term value) {
        Term nearest = value.convert(F32);
        Term roundTrip = nearest.convert(F64);
        Term bits = nearest.reinterpret(I32);
        Term truncated = value.abs().lt(roundTrip.abs()).select(bits.sub(1), bits);
        return roundTrip.eq(value).select(bits, truncated.or(bits.constant(1))).reinterpret(F32);
    }
}
