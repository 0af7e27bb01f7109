package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import java.util.SplittableRandom;

/** Generates seeded arguments over a function's domain, densely where its formula branches, cancels or overflows. */
final class ArgumentSampler {
    record Point(double a, double b) {}

    private final SplittableRandom random = new SplittableRandom(2027);
    private final Primitive function;
    private final DType type;
    private final int maxExponent;

    /** The exponent of the smallest subnormal. */
    private final int minExponent;

    ArgumentSampler(Primitive function, DType type) {
        this.function = function;
        this.type = type;
        maxExponent = type == DType.F32 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
        minExponent = type == DType.F32 ? -149 : -1074;
    }

    /** Returns the next point whose result is finite and nonzero. */
    Point next() {
        while (true) {
            double a = roundToType(sampleFirstArgument());
            double b = roundToType(sampleSecondArgument(a));
            double result = roundToType(ScalarReference.evaluate(function, a, b));
            if (Double.isFinite(a) && Double.isFinite(b) && a != 0 && result != 0 && Double.isFinite(result)) {
                return new Point(a, b);
            }
        }
    }

    private double sampleFirstArgument() {
        double halfLn2 = Math.log(2) / 2;
        return switch (function) {
            case EXP, EXPM1, SINH, COSH ->
                applyRandomSign(chooseOne(
                        sampleMagnitude(minExponent, 0),
                        sampleBelow(2),
                        sampleBelow(40),
                        sampleBelow(-minExponent * Math.log(2)),
                        sampleNear(halfLn2 * random.nextInt(1, 120)),
                        sampleNear(Math.log(2) * chooseOne(maxExponent + 1, maxExponent - 1, -minExponent))));
            case LOG, LOG2, LOG10 -> samplePositive();
            case LOG1P ->
                chooseOne(samplePositive() - 1, applyRandomSign(sampleAnyMagnitude()), applyRandomSign(sampleBelow(1)));
            case SIN, COS, TAN ->
                applyRandomSign(chooseOne(
                        sampleBelow(7),
                        sampleMagnitude(-40, 42),
                        sampleMagnitude(10, 21),
                        sampleNear(Math.PI / 4 * Math.rint(sampleMagnitude(0, 41))),
                        sampleNear(Math.PI / 4 * Math.rint(sampleMagnitude(0, 21)))));
            case ASIN, ACOS ->
                applyRandomSign(chooseOne(
                        sampleBelow(1),
                        sampleMagnitude(minExponent, 0),
                        sampleNear(0.5),
                        sampleNear(1),
                        sampleNear(Math.sin(1))));
            case ATAN, ATAN2 ->
                applyRandomSign(chooseOne(sampleBelow(4), sampleAnyMagnitude(), sampleMagnitude(-8, 8), sampleNear(1)));
            case TANH ->
                applyRandomSign(
                        chooseOne(sampleBelow(1), sampleBelow(22), sampleMagnitude(minExponent, 0), sampleNear(0.625)));
            case ERF ->
                applyRandomSign(
                        chooseOne(sampleBelow(2), sampleBelow(6.5), sampleMagnitude(minExponent, 0), sampleNear(1)));
            default -> chooseOne(samplePositive(), samplePositive(), -sampleBelow(10));
        };
    }

    private double sampleSecondArgument(double a) {
        if (function == Primitive.POW) {
            double maxPowerExponent = minExponent * Math.log(2) / Math.log(Math.abs(a));
            double exponent = applyRandomSign(chooseOne(
                    sampleBelow(4), maxPowerExponent * sampleBelow(1), maxPowerExponent * (1 - sampleBelow(0.2))));
            return a < 0 ? Math.rint(exponent) : exponent;
        }
        return applyRandomSign(chooseOne(sampleAnyMagnitude(), sampleNear(a), a * sampleMagnitude(-4, 4)));
    }

    private double samplePositive() {
        return chooseOne(
                sampleAnyMagnitude(),
                sampleBelow(8),
                0.5 + sampleBelow(1),
                sampleNear(1),
                sampleNear(Math.sqrt(2) * chooseOne(0.5, 1, 2)));
    }

    private double sampleAnyMagnitude() {
        return sampleMagnitude(minExponent, maxExponent + 1);
    }

    private double sampleMagnitude(int fromExponent, int toExponent) {
        return Math.scalb(1 + sampleBelow(1), random.nextInt(fromExponent, toExponent));
    }

    private double sampleNear(double center) {
        return center * (1 + applyRandomSign(sampleMagnitude(type == DType.F32 ? -28 : -57, -4)));
    }

    private double sampleBelow(double limit) {
        return random.nextDouble(limit);
    }

    private double applyRandomSign(double magnitude) {
        return random.nextBoolean() ? magnitude : -magnitude;
    }

    private double chooseOne(double... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private double roundToType(double value) {
        return type.toDouble(type.bitsOf(value));
    }
}
