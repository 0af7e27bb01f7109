package dev.quadrille.testing;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;
import java.util.List;

/** Binary terms that cover the exactly rounded primitives, for every back end's tests. */
public final class PrimitiveTestTerms {
    private PrimitiveTestTerms() {}

    public static List<Term> createIntegerTerms(Term x, Term y) {
        Term overflowing = x.add(y);
        return List.of(
                overflowing,
                overflowing.lt(x),
                x.sub(y),
                x.mul(y),
                x.neg(),
                x.abs(),
                x.min(y),
                x.max(y),
                x.and(y).or(x.not()).xor(y),
                x.shiftLeft(7),
                x.shiftRight(3),
                x.le(y).and(x.ne(y)).not().or(x.eq(y)).xor(y.lt(2)),
                x.apply(Primitive.INTEGER_POWER, y.and(y.constant(63))),
                Op.FLOOR_DIV.lower(List.of(x, y)));
    }

    public static List<Term> createFloatTerms(Term x, Term y) {
        return List.of(
                x.add(y),
                x.mul(y).sub(x),
                x.mul(x).add(y),
                x.fma(y, x),
                x.div(y),
                x.neg(),
                x.abs().apply(Primitive.SQRT),
                x.min(y),
                x.max(y),
                x.apply(Primitive.FLOOR),
                x.apply(Primitive.CEIL),
                x.apply(Primitive.RINT),
                x.apply(Primitive.FMOD, y),
                x.lt(y).select(x.constant(1.0 / 3), x.constant(-0.0)),
                x.le(y).select(x.constant(Double.NaN), x.constant(Double.NEGATIVE_INFINITY)),
                x.ne(y),
                x.eq(y),
                x.reinterpret(DType.signed(x.type().bytes())));
    }
}
