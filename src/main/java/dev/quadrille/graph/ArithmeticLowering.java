package dev.quadrille.graph;

/** Lowers the arithmetic operations that are too long for one line of {@link Op}. */
final class ArithmeticLowering {
    private ArithmeticLowering() {}

    static Term power(Term base, Term exponent) {
        return base.apply(base.type().isFloating() ? Primitive.POW : Primitive.INTEGER_POWER, exponent);
    }

    /** The remainder with the divisor's sign. */
    static Term floorMod(Term dividend, Term divisor) {
        if (!dividend.type().isFloating()) {
            return dividend.sub(floorDiv(dividend, divisor).mul(divisor));
        }
        Term remainder = dividend.apply(Primitive.FMOD, divisor);
        Term signedZero = divisor.lt(0).select(divisor.constant(-0.0), divisor.constant(0));
        Term adjusted = signsDiffer(remainder, divisor).select(remainder.add(divisor), remainder);
        return remainder.eq(0).select(signedZero, adjusted);
    }

    /** The quotient that corresponds to {@link #floorMod}. A guard reports an integer divisor of 0. */
    static Term floorDiv(Term dividend, Term divisor) {
        if (dividend.type().isFloating()) {
            return floatingFloorDiv(dividend, divisor);
        }
        Term one = divisor.constant(1);
        if (dividend.type().isUnsigned()) {
            return dividend.apply(Primitive.QUOTIENT, divisor.max(one));
        }
        // MIN_VALUE / -1 overflows, which traps on some devices.
        Term minusOne = divisor.eq(-1);
        Term safeDivisor = divisor.eq(0).or(minusOne).select(one, divisor);
        Term quotient = dividend.apply(Primitive.QUOTIENT, safeDivisor);
        Term remainder = dividend.sub(quotient.mul(safeDivisor));
        return minusOne.select(dividend.neg(), signsDiffer(remainder, divisor).select(quotient.sub(one), quotient));
    }

    static Term selectIgnoringNaN(Term first, Term second, Term extremum) {
        if (!first.type().isFloating()) {
            return extremum;
        }
        return first.isNaN().select(second, second.isNaN().select(first, extremum));
    }

    static Term sign(Term value) {
        Term zeroOrNaN = value.abs();
        return value.gt(0).select(value.constant(1), value.lt(0).select(value.constant(-1), zeroOrNaN));
    }

    /** The argument of exp is never positive, so nothing overflows and small results keep their precision. */
    static Term sigmoid(Term value) {
        Term decay = value.abs().neg().apply(Primitive.EXP);
        return value.lt(0).select(decay, value.constant(1)).div(decay.add(1));
    }

    // floor(a / b) is wrong when the quotient rounds up to an integer, as 1 / 0.1 does.
    private static Term floatingFloorDiv(Term dividend, Term divisor) {
        Term remainder = dividend.apply(Primitive.FMOD, divisor);
        Term truncated = dividend.sub(remainder).div(divisor);
        Term nearInteger = signsDiffer(remainder, divisor).select(truncated.sub(1), truncated);
        Term floor = nearInteger.apply(Primitive.FLOOR);
        Term quotient = nearInteger.sub(floor).gt(0.5).select(floor.add(1), floor);
        Term ratio = dividend.div(divisor);
        return divisor.eq(0).select(ratio, quotient.eq(0).select(ratio.mul(0), quotient));
    }

    private static Term signsDiffer(Term remainder, Term divisor) {
        return remainder.ne(0).and(remainder.lt(0).xor(divisor.lt(0)));
    }
}
