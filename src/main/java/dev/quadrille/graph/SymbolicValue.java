package dev.quadrille.graph;

/** A floating node with the arithmetic methods in which the VJP rules of {@link Op} are written. */
record SymbolicValue(Node node) {
    SymbolicValue map(Op op) {
        return new SymbolicValue(Elementwise.apply(op, node));
    }

    SymbolicValue combine(Op op, SymbolicValue other) {
        return new SymbolicValue(Elementwise.apply(op, node, other.node));
    }

    SymbolicValue constant(double value) {
        return new SymbolicValue(Leaves.constantLike(node, value));
    }

    SymbolicValue add(SymbolicValue other) {
        return combine(Op.ADD, other);
    }

    SymbolicValue add(double other) {
        return add(constant(other));
    }

    SymbolicValue mul(SymbolicValue other) {
        return combine(Op.MUL, other);
    }

    SymbolicValue mul(double other) {
        return mul(constant(other));
    }

    SymbolicValue div(SymbolicValue other) {
        return combine(Op.DIV, other);
    }

    SymbolicValue neg() {
        return map(Op.NEG);
    }

    SymbolicValue square() {
        return map(Op.SQUARE);
    }

    /** {@code 1 - x * x}, factored to avoid cancellation near 1. */
    SymbolicValue oneMinusSquare() {
        return add(1).mul(neg().add(1));
    }

    SymbolicValue compare(Op comparison, double value) {
        return combine(comparison, constant(value));
    }

    /** Selects element-wise, with this value as the mask. */
    SymbolicValue select(SymbolicValue whenTrue, SymbolicValue whenFalse) {
        return new SymbolicValue(Elementwise.select(node, whenTrue.node, whenFalse.node));
    }

    SymbolicValue zeroUnless(SymbolicValue mask) {
        return mask.select(this, constant(0));
    }
}
