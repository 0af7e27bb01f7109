package dev.quadrille.graph;

import java.util.List;

/**
 * An expression of {@link Primitive}s that computes one element. Terms share subterms, so traverse them by identity and
 * never hash one.
 *
 * <p>A Java number passed to a method becomes a literal of the receiver's type.
 */
public sealed interface Term {
    DType type();

    /** An input of the expression. */
    record Argument(DType type, int index) implements Term {}

    /** A compile-time constant in the generated code. */
    record Literal(DType type, long bits) implements Term {}

    /** A primitive applied to other terms. */
    record Apply(DType type, Primitive primitive, List<Term> operands) implements Term {}

    /** The element at {@code index}, an in-range {@code I64}, of the table passed as argument {@code table}. */
    record Lookup(DType type, int table, Term position) implements Term {}

    static Term literal(DType type, double value) {
        return new Literal(type, type.bitsOf(value));
    }

    static Term literal(DType type, long value) {
        return new Literal(type, type.bitsOf(value));
    }

    /** A literal of this term's type. */
    default Term constant(double value) {
        return literal(type(), value);
    }

    /** A literal of this term's type. */
    default Term constant(long value) {
        return literal(type(), value);
    }

    default Term apply(Primitive primitive) {
        return new Apply(type(), primitive, List.of(this));
    }

    default Term apply(Primitive primitive, Term other) {
        return new Apply(type(), primitive, List.of(this, requireSameType(other)));
    }

    default Term add(Term other) {
        return apply(Primitive.ADD, other);
    }

    default Term add(double other) {
        return add(constant(other));
    }

    default Term sub(Term other) {
        return apply(Primitive.SUBTRACT, other);
    }

    default Term sub(double other) {
        return sub(constant(other));
    }

    default Term mul(Term other) {
        return apply(Primitive.MULTIPLY, other);
    }

    default Term mul(double other) {
        return mul(constant(other));
    }

    default Term div(Term other) {
        return apply(Primitive.DIVIDE, other);
    }

    /** {@code this * factor + addend}, rounded once. */
    default Term fma(Term factor, Term addend) {
        return new Apply(type(), Primitive.FMA, List.of(this, requireSameType(factor), requireSameType(addend)));
    }

    default Term neg() {
        return apply(Primitive.NEGATE);
    }

    default Term abs() {
        return type().isUnsigned() ? this : apply(Primitive.ABS);
    }

    default Term min(Term other) {
        return apply(Primitive.MIN, other);
    }

    default Term max(Term other) {
        return apply(Primitive.MAX, other);
    }

    default Term and(Term other) {
        return apply(Primitive.AND, other);
    }

    default Term or(Term other) {
        return apply(Primitive.OR, other);
    }

    default Term xor(Term other) {
        return apply(Primitive.XOR, other);
    }

    default Term not() {
        return apply(Primitive.NOT);
    }

    default Term shiftLeft(int count) {
        return apply(Primitive.SHIFT_LEFT, constant(count));
    }

    default Term shiftRight(int count) {
        return apply(Primitive.SHIFT_RIGHT, constant(count));
    }

    default Term eq(Term other) {
        return compare(Primitive.EQUAL, other);
    }

    default Term eq(double other) {
        return eq(constant(other));
    }

    default Term ne(Term other) {
        return compare(Primitive.NOT_EQUAL, other);
    }

    default Term ne(double other) {
        return ne(constant(other));
    }

    default Term lt(Term other) {
        return compare(Primitive.LESS, other);
    }

    default Term lt(double other) {
        return lt(constant(other));
    }

    default Term le(Term other) {
        return compare(Primitive.LESS_OR_EQUAL, other);
    }

    default Term gt(double other) {
        return constant(other).lt(this);
    }

    default Term ge(double other) {
        return constant(other).le(this);
    }

    default Term isNaN() {
        return ne(this);
    }

    default Term isFinite() {
        return type().isFloating() ? abs().lt(Double.POSITIVE_INFINITY) : eq(this);
    }

    /** Selects one of two terms, with this {@code BOOL} term as the condition. */
    default Term select(Term whenTrue, Term whenFalse) {
        return new Apply(
                whenTrue.type(), Primitive.SELECT, List.of(this, whenTrue, whenTrue.requireSameType(whenFalse)));
    }

    /** The raw {@link Primitive#CONVERT}; {@link #cast} accepts any two types and any value. */
    default Term convert(DType target) {
        return type() == target ? this : new Apply(target, Primitive.CONVERT, List.of(this));
    }

    default Term reinterpret(DType target) {
        return type() == target ? this : new Apply(target, Primitive.REINTERPRET, List.of(this));
    }

    /** Converts to {@code target}. Floating-to-integer casts truncate, saturate and convert NaN to 0. */
    default Term cast(DType target) {
        return CastLowering.cast(this, target);
    }

    private Term compare(Primitive primitive, Term other) {
        return new Apply(DType.BOOL, primitive, List.of(this, requireSameType(other)));
    }

    private Term requireSameType(Term other) {
        if (other.type() != type()) {
            throw new IllegalArgumentException("operand types differ: " + type() + " and " + other.type());
        }
        return other;
    }
}
