package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.Term;
import java.util.List;

/** Evaluates polynomials by Horner's method, with fused multiply-adds. */
final class Horner {
    /** With this many terms, the parallelism of separate even and odd chains outweighs an extra multiplication. */
    private static final int MIN_SPLIT_TERM_COUNT = 10;

    private Horner() {}

    static Term evaluate(MinimaxPolynomial polynomial, Term x) {
        List<Double> coefficients = polynomial.getCoefficients(x.type());
        // The lowest third of the terms dominate the rounding error, which is smaller in a single chain.
        int serialTermCount = coefficients.size() < MIN_SPLIT_TERM_COUNT ? 0 : coefficients.size() / 3;
        Term sum = serialTermCount == 0
                ? evaluateChain(coefficients, 0, 1, x)
                : evaluateEvenAndOdd(coefficients, serialTermCount, x);
        for (int power = serialTermCount - 1; power >= 0; power--) {
            sum = multiplyAdd(sum, x, coefficients.get(power));
        }
        return sum;
    }

    /** {@code a * b + constant}, rounded once. */
    static Term multiplyAdd(Term a, Term b, double constant) {
        return a.fma(b, a.constant(constant));
    }

    /** {@code a * constant + b}, rounded once. */
    static Term multiplyAdd(Term a, double constant, Term b) {
        return a.fma(a.constant(constant), b);
    }

    private static Term evaluateEvenAndOdd(List<Double> coefficients, int firstPower, Term x) {
        Term square = x.mul(x);
        return evaluateChain(coefficients, firstPower + 1, 2, square)
                .fma(x, evaluateChain(coefficients, firstPower, 2, square));
    }

    private static Term evaluateChain(List<Double> coefficients, int firstPower, int step, Term x) {
        double coefficient = coefficients.get(firstPower);
        return firstPower + step < coefficients.size()
                ? multiplyAdd(evaluateChain(coefficients, firstPower + step, step, x), x, coefficient)
                : x.constant(coefficient);
    }
}
