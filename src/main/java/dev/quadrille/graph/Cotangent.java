package dev.quadrille.graph;

import java.util.OptionalLong;

/**
 * The gradient of the loss with respect to a node. Zero times anything is zero in its arithmetic, so an element that was
 * masked or not selected contributes 0 even where its derivative is infinite or NaN.
 */
record Cotangent(Node node) {
    Cotangent mul(SymbolicValue factor) {
        return combine(isFiniteNonzeroNumber(factor.node()) ? Op.MUL : Op.ZERO_SAFE_MUL, factor);
    }

    Cotangent mul(double factor) {
        return mul(toSymbolicValue().constant(factor));
    }

    Cotangent div(SymbolicValue divisor) {
        return combine(isFiniteNonzeroNumber(divisor.node()) ? Op.DIV : Op.ZERO_SAFE_DIV, divisor);
    }

    Cotangent neg() {
        return new Cotangent(Elementwise.apply(Op.NEG, node));
    }

    Cotangent zeroUnless(SymbolicValue mask) {
        return new Cotangent(toSymbolicValue().zeroUnless(mask).node());
    }

    SymbolicValue toSymbolicValue() {
        return new SymbolicValue(node);
    }

    private Cotangent combine(Op op, SymbolicValue other) {
        return new Cotangent(Elementwise.apply(op, node, other.node()));
    }

    private static boolean isFiniteNonzeroNumber(Node operand) {
        OptionalLong bits = Leaves.findUniformBits(operand);
        double value = bits.isPresent() ? operand.dtype().toDouble(bits.getAsLong()) : 0;
        return value != 0 && Double.isFinite(value);
    }
}
