package dev.quadrille.graph;

/** The derivatives of the special functions, composed from the operation table so that they have derivatives too. */
public final class SpecialVjp {
    /** The argument of digamma is raised by this much, to where its asymptotic series is accurate. */
    private static final int DIGAMMA_SHIFT = 10;

    /** The series of log(x) - 1 / (2x) - digamma(x) in 1 / x^2, from the highest power down. */
    private static final double[] DIGAMMA_SERIES = {
        1.0 / 12, -691.0 / 32760, 1.0 / 132, -1.0 / 240, 1.0 / 252, -1.0 / 120, 1.0 / 12
    };

    private SpecialVjp() {}

    /** The derivative of {@code gammaln} at each element of {@code input}. */
    public static Node computeDigamma(Node input) {
        DType type = input.dtype().floating();
        SymbolicValue x = new SymbolicValue(Elementwise.cast(input, type.arithmetic()));
        SymbolicValue isReflected = x.compare(Op.LT, 0);
        SymbolicValue z = isReflected.select(x.neg().add(1), x);
        SymbolicValue one = x.constant(1);
        SymbolicValue shifted = z.add(DIGAMMA_SHIFT);
        SymbolicValue inverseSquare = one.div(shifted).square();
        SymbolicValue correction = x.constant(0);
        for (double coefficient : DIGAMMA_SERIES) {
            correction = correction.add(coefficient).mul(inverseSquare);
        }
        correction = correction.add(x.constant(0.5).div(shifted));
        for (int k = DIGAMMA_SHIFT - 1; k >= 0; k--) {
            correction = correction.add(one.div(z.add(k)));
        }
        SymbolicValue fraction = x.combine(Op.SUB, x.map(Op.ROUND));
        SymbolicValue cotangent = fraction.compare(Op.EQ, 0)
                .select(
                        x.constant(Double.NaN),
                        x.constant(Math.PI).div(fraction.mul(Math.PI).map(Op.TAN)));
        SymbolicValue result = shifted.map(Op.LOG).combine(Op.SUB, correction.add(cotangent.zeroUnless(isReflected)));
        return Elementwise.cast(result.node(), type);
    }

    static Cotangent gammalnVjp(Cotangent g, SymbolicValue y, SymbolicValue x) {
        return g.mul(new SymbolicValue(computeDigamma(x.node())));
    }

    static Cotangent erfcVjp(Cotangent g, SymbolicValue y, SymbolicValue x) {
        return g.mul(x.square().neg().map(Op.EXP)).mul(-2 / Math.sqrt(Math.PI));
    }

    static Cotangent erfinvVjp(Cotangent g, SymbolicValue y, SymbolicValue x) {
        return g.mul(y.square().map(Op.EXP)).mul(Math.sqrt(Math.PI) / 2);
    }

    static Cotangent erfcinvVjp(Cotangent g, SymbolicValue y, SymbolicValue x) {
        return erfinvVjp(g, y, x).neg();
    }

    static Cotangent asinhVjp(Cotangent g, SymbolicValue y, SymbolicValue x) {
        return g.div(x.combine(Op.HYPOT, x.constant(1)));
    }

    static Cotangent acoshVjp(Cotangent g, SymbolicValue y, SymbolicValue x) {
        return g.div(x.add(-1).map(Op.SQRT).mul(x.add(1).map(Op.SQRT)));
    }

    static Cotangent hypotVjp(Cotangent g, SymbolicValue y, SymbolicValue operand) {
        return g.mul(operand.combine(Op.ZERO_SAFE_DIV, y));
    }

    /** Equal infinities split the gradient, although their difference is NaN. */
    static Cotangent logAddExpVjp(Cotangent g, SymbolicValue operand, SymbolicValue other) {
        SymbolicValue hasDifference = operand.combine(Op.NE, other).combine(Op.OR, operand.map(Op.IS_FINITE));
        return g.mul(operand.combine(Op.SUB, other).zeroUnless(hasDifference).map(Op.SIGMOID));
    }
}
