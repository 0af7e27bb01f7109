package dev.quadrille.device.cpu.math;

import static dev.quadrille.device.cpu.math.FloatBits.toBits;
import static dev.quadrille.device.cpu.math.Horner.multiplyAdd;

import dev.quadrille.graph.Term;

/** {@code sin}, {@code cos} and {@code tan}, with the argument reduced modulo {@code pi / 2}. */
final class Trigonometry {
    private Trigonometry() {}

    static Approximation sin(Term x) {
        ReducedAngle angle = ReducedAngle.of(x, 0);
        return angle.toApproximation(FloatBits.flipSign(computeUnsignedSine(angle), angle.quadrant.xor(toBits(x))));
    }

    static Approximation cos(Term x) {
        ReducedAngle angle = ReducedAngle.of(x, 1);
        return angle.toApproximation(FloatBits.flipSign(computeUnsignedSine(angle), angle.quadrant));
    }

    static Approximation tan(Term x) {
        ReducedAngle angle = ReducedAngle.of(x, 0);
        DoubleWord remainder = angle.computePreciseRemainder();
        Term square = remainder.high().mul(remainder.high());
        Term low = remainder.low().fma(square, remainder.low());
        Term tail = remainder.high().mul(square).fma(Horner.evaluate(MinimaxPolynomial.TAN, square), low);
        DoubleWord tangent = DoubleWord.ofSum(remainder.high(), tail);
        // One Newton step on -1 / tangent corrects for the rounding error of the tangent.
        Term inverse = x.constant(-1).div(tangent.high());
        Term residual = inverse.fma(tangent.low(), multiplyAdd(inverse, tangent.high(), 1));
        Term value = angle.isEvenQuadrant().select(tangent.high(), inverse.fma(residual, inverse));
        return angle.toApproximation(FloatBits.flipSign(value, toBits(x)));
    }

    private static Term computeUnsignedSine(ReducedAngle angle) {
        Term remainder = angle.remainder;
        Term square = remainder.mul(remainder);
        Term sine = remainder.add(remainder
                .mul(square)
                .fma(Horner.evaluate(MinimaxPolynomial.SIN, square), angle.computeRemainderCorrection()));
        Term cosine = multiplyAdd(square, Horner.evaluate(MinimaxPolynomial.COS, square), 1);
        return angle.isEvenQuadrant().select(sine, cosine);
    }

    /**
     * Cody-Waite reduction: {@code absX = quotient * pi / 2 + remainder}, with {@code pi / 2} split into three parts.
     *
     * @param quadrant an integer with the quadrant in its top two bits and zeros below
     * @param firstRemainder the exact remainder after subtracting the first part
     * @param remainder the rounded remainder after subtracting the first two parts
     */
    private record ReducedAngle(Term absX, Term quadrant, Term quotient, Term firstRemainder, Term remainder) {
        static ReducedAngle of(Term x, int quadrantOffset) {
            Term absX = x.abs();
            double shift = FloatBits.getRoundingShift(x) + quadrantOffset;
            Term shifted = multiplyAdd(absX, x.constant(2 / Math.PI), shift);
            Term quotient = shifted.sub(shift);
            Term firstRemainder = multiplyAdd(quotient, -ExtendedConstant.HALF_PI.getHigh(x), absX);
            Term remainder = multiplyAdd(quotient, -ExtendedConstant.HALF_PI.getLow(x), firstRemainder);
            return new ReducedAngle(
                    absX, toBits(shifted).shiftLeft(FloatBits.getBitWidth(x) - 2), quotient, firstRemainder, remainder);
        }

        /** Reinterpreted as floating point, an even quadrant is a zero and an odd one is 2 or -2. */
        Term isEvenQuadrant() {
            return quadrant.reinterpret(absX.type()).eq(0);
        }

        /** Returns the contribution of the third part of {@code pi / 2} to the remainder. */
        Term computeRemainderCorrection() {
            return quotient.mul(-ExtendedConstant.HALF_PI.getPart(absX, 2));
        }

        /** Returns the remainder in double-word precision. */
        DoubleWord computePreciseRemainder() {
            DoubleWord second =
                    DoubleWord.ofProduct(quotient, quotient.constant(-ExtendedConstant.HALF_PI.getLow(absX)));
            DoubleWord sum = DoubleWord.ofSum(firstRemainder, second.high());
            return new DoubleWord(sum.high(), sum.low().add(second.low().add(computeRemainderCorrection())));
        }

        /** Above the limit, the error of {@code quotient} can move the remainder out of the fitted interval. */
        Approximation toApproximation(Term value) {
            return new Approximation(value, absX.gt(FloatBits.selectByType(absX, 0x1p20, 0x1p40)));
        }
    }
}
