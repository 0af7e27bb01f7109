package dev.quadrille.graph;

import java.util.List;

/** The vector-Jacobian product (VJP) for one operand of an element-wise operation {@code y = f(operands)}. */
@FunctionalInterface
interface VjpRule {
    /** The rules of an operation that is piecewise constant, or whose result is not floating. */
    List<VjpRule> ZERO_GRADIENT = List.of();

    /** Multiplies the cotangent {@code g} by the partial derivative. */
    Cotangent apply(Cotangent g, SymbolicValue y, List<SymbolicValue> operands);

    /** A rule in terms of the first operand {@code a} and the last operand {@code b}. */
    @FunctionalInterface
    interface Binary extends VjpRule {
        Cotangent apply(Cotangent g, SymbolicValue y, SymbolicValue a, SymbolicValue b);

        @Override
        default Cotangent apply(Cotangent g, SymbolicValue y, List<SymbolicValue> operands) {
            return apply(g, y, operands.getFirst(), operands.getLast());
        }
    }

    /** A rule for {@code y = f(x)}. */
    @FunctionalInterface
    interface Unary {
        Cotangent apply(Cotangent g, SymbolicValue y, SymbolicValue x);
    }

    static List<VjpRule> unaryVjp(Unary rule) {
        return binaryVjp((g, y, a, b) -> rule.apply(g, y, a));
    }

    /** One rule for each of the leading operands; no gradient flows to the others. */
    static List<VjpRule> binaryVjp(Binary... rules) {
        return List.of(rules);
    }

    /**
     * For an operation that returns one of its operands: that operand gets the gradient, and equal operands get half
     * each.
     */
    static List<VjpRule> selectionVjp() {
        return binaryVjp((g, y, a, b) -> routeToSelected(g, y, a, b), (g, y, a, b) -> routeToSelected(g, y, b, a));
    }

    /** {@code exponent * base^(exponent - 1)}, which is 0 for an exponent of 0, also where {@code base} is 0. */
    static Cotangent powerBaseVjp(Cotangent g, SymbolicValue y, SymbolicValue base, SymbolicValue exponent) {
        if (exponent.node().operation() instanceof Operation.Constant(long bits)) {
            double value = exponent.node().dtype().toDouble(bits);
            if (Op.isSmallPower(value)) {
                return g.mul(exponent).mul(base.combine(Op.POW, base.constant(value - 1)));
            }
        }
        SymbolicValue decremented =
                exponent.add(-1).zeroUnless(exponent.compare(Op.NE, 0).combine(Op.OR, base.compare(Op.NE, 0)));
        return g.mul(exponent).mul(base.combine(Op.POW, decremented));
    }

    /** {@code y * log(base)}, which is 0 where {@code base} is 0. */
    static Cotangent powerExponentVjp(Cotangent g, SymbolicValue y, SymbolicValue base, SymbolicValue exponent) {
        return g.mul(y)
                .mul(base.compare(Op.EQ, 0).select(base.constant(1), base).map(Op.LOG));
    }

    /**
     * This method and {@link #sinhVjp} refer to a later constant of {@link Op}, which Java forbids in an enum constant's
     * arguments.
     */
    static Cotangent sinVjp(Cotangent g, SymbolicValue y, SymbolicValue x) {
        return g.mul(x.map(Op.COS));
    }

    static Cotangent sinhVjp(Cotangent g, SymbolicValue y, SymbolicValue x) {
        return g.mul(x.map(Op.COSH));
    }

    /** The terms for the mean sum to 0 over a group, so only the first operand needs a rule. */
    static Cotangent scaledSquareDeviationVjp(Cotangent g, SymbolicValue y, List<SymbolicValue> operands) {
        SymbolicValue scale = operands.get(2);
        return g.mul(2)
                .mul(operands.get(0).mul(scale).combine(Op.SUB, operands.get(1).mul(scale)));
    }

    static Cotangent unscaleProductVjp(Cotangent g, SymbolicValue y, List<SymbolicValue> operands) {
        return new Cotangent(Elementwise.applyAll(
                Op.UNSCALE_PRODUCT,
                g.node(),
                operands.get(1).node(),
                operands.get(2).node()));
    }

    private static Cotangent routeToSelected(Cotangent g, SymbolicValue y, SymbolicValue operand, SymbolicValue other) {
        SymbolicValue splitOnTies =
                operand.combine(Op.EQ, other).select(g.mul(0.5).toSymbolicValue(), g.toSymbolicValue());
        return new Cotangent(splitOnTies.node()).zeroUnless(operand.combine(Op.EQ, y));
    }
}
