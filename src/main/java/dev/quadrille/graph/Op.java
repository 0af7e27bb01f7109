package dev.quadrille.graph;

import static dev.quadrille.graph.TypeRule.ANY;
import static dev.quadrille.graph.TypeRule.BITWISE;
import static dev.quadrille.graph.TypeRule.BOOL_AS_I8;
import static dev.quadrille.graph.TypeRule.FLOATING;
import static dev.quadrille.graph.TypeRule.NUMERIC;
import static dev.quadrille.graph.TypeRule.PREDICATE;
import static dev.quadrille.graph.TypeRule.TRUE_DIVISION;
import static dev.quadrille.graph.VjpRule.ZERO_GRADIENT;
import static dev.quadrille.graph.VjpRule.binaryVjp;
import static dev.quadrille.graph.VjpRule.selectionVjp;
import static dev.quadrille.graph.VjpRule.unaryVjp;

import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The operation table: each element-wise operation's name, type rule, arity, lowering to primitives and vector-Jacobian
 * products.
 */
@SuppressWarnings("ImmutableEnumChecker") // Lowerings and VJP rules are stateless lambdas.
public enum Op {
    ADD("add", ANY, binary(Term::add), binaryVjp((g, y, a, b) -> g, (g, y, a, b) -> g)),
    SUB("sub", NUMERIC, binary(Term::sub), binaryVjp((g, y, a, b) -> g, (g, y, a, b) -> g.neg())),
    MUL("mul", ANY, binary(Term::mul), binaryVjp((g, y, a, b) -> g.mul(b), (g, y, a, b) -> g.mul(a))),
    DIV(
            "div",
            TRUE_DIVISION,
            binary(Term::div),
            binaryVjp((g, y, a, b) -> g.div(b), (g, y, a, b) -> g.div(b).mul(y).neg())),
    POW(
            "pow",
            BOOL_AS_I8,
            binary(ArithmeticLowering::power),
            binaryVjp(VjpRule::powerBaseVjp, VjpRule::powerExponentVjp)),
    FLOOR_DIV("floorDiv", BOOL_AS_I8, binary(ArithmeticLowering::floorDiv), ZERO_GRADIENT),
    MOD(
            "mod",
            BOOL_AS_I8,
            binary(ArithmeticLowering::floorMod),
            binaryVjp(
                    (g, y, a, b) -> g,
                    (g, y, a, b) -> g.mul(a.combine(FLOOR_DIV, b)).neg())),
    ATAN2(
            "atan2",
            FLOATING,
            binary((y, x) -> y.apply(Primitive.ATAN2, x)),
            binaryVjp(
                    (g, y, a, b) -> g.mul(b).div(a.square().add(b.square())),
                    (g, y, a, b) -> g.mul(a.neg()).div(a.square().add(b.square())))),
    MAXIMUM("maximum", ANY, binary(Term::max), selectionVjp()),
    MINIMUM("minimum", ANY, binary(Term::min), selectionVjp()),
    FMAX("fmax", ANY, binary((a, b) -> ArithmeticLowering.selectIgnoringNaN(a, b, a.max(b))), selectionVjp()),
    FMIN("fmin", ANY, binary((a, b) -> ArithmeticLowering.selectIgnoringNaN(a, b, a.min(b))), selectionVjp()),
    EQ("eq", PREDICATE, binary(Term::eq), ZERO_GRADIENT),
    NE("ne", PREDICATE, binary(Term::ne), ZERO_GRADIENT),
    LT("lt", PREDICATE, binary(Term::lt), ZERO_GRADIENT),
    LE("le", PREDICATE, binary(Term::le), ZERO_GRADIENT),
    GT("gt", PREDICATE, binary((a, b) -> b.lt(a)), ZERO_GRADIENT),
    GE("ge", PREDICATE, binary((a, b) -> b.le(a)), ZERO_GRADIENT),
    AND("and", BITWISE, binary(Term::and), ZERO_GRADIENT),
    OR("or", BITWISE, binary(Term::or), ZERO_GRADIENT),
    XOR("xor", BITWISE, binary(Term::xor), ZERO_GRADIENT),
    NOT("not", BITWISE, unary(Term::not), ZERO_GRADIENT),
    NEG("neg", NUMERIC, unary(Term::neg), unaryVjp((g, y, x) -> g.neg())),
    SIGN("sign", NUMERIC, unary(ArithmeticLowering::sign), ZERO_GRADIENT),
    ABS("abs", ANY, unary(Term::abs), unaryVjp((g, y, x) -> g.mul(x.map(SIGN)))),
    SQUARE("square", BOOL_AS_I8, unary(x -> x.mul(x)), unaryVjp((g, y, x) -> g.mul(x.mul(2)))),
    SQRT("sqrt", FLOATING, primitive(Primitive.SQRT), unaryVjp((g, y, x) -> g.div(y.mul(2)))),
    EXP("exp", FLOATING, primitive(Primitive.EXP), unaryVjp((g, y, x) -> g.mul(y))),
    EXPM1("expm1", FLOATING, primitive(Primitive.EXPM1), unaryVjp((g, y, x) -> g.mul(x.map(EXP)))),
    LOG("log", FLOATING, primitive(Primitive.LOG), unaryVjp((g, y, x) -> g.div(x))),
    LOG1P("log1p", FLOATING, primitive(Primitive.LOG1P), unaryVjp((g, y, x) -> g.div(x.add(1)))),
    LOG2("log2", FLOATING, primitive(Primitive.LOG2), unaryVjp((g, y, x) -> g.div(x.mul(Math.log(2))))),
    LOG10("log10", FLOATING, primitive(Primitive.LOG10), unaryVjp((g, y, x) -> g.div(x.mul(Math.log(10))))),
    SIN("sin", FLOATING, primitive(Primitive.SIN), unaryVjp(VjpRule::sinVjp)),
    COS(
            "cos",
            FLOATING,
            primitive(Primitive.COS),
            unaryVjp((g, y, x) -> g.mul(x.map(SIN)).neg())),
    TAN(
            "tan",
            FLOATING,
            primitive(Primitive.TAN),
            unaryVjp((g, y, x) -> g.mul(y.square().add(1)))),
    ASIN(
            "asin",
            FLOATING,
            primitive(Primitive.ASIN),
            unaryVjp((g, y, x) -> g.div(x.oneMinusSquare().map(SQRT)))),
    ACOS(
            "acos",
            FLOATING,
            primitive(Primitive.ACOS),
            unaryVjp((g, y, x) -> g.div(x.oneMinusSquare().map(SQRT)).neg())),
    ATAN(
            "atan",
            FLOATING,
            primitive(Primitive.ATAN),
            unaryVjp((g, y, x) -> g.div(x.square().add(1)))),
    SINH("sinh", FLOATING, primitive(Primitive.SINH), unaryVjp(VjpRule::sinhVjp)),
    COSH("cosh", FLOATING, primitive(Primitive.COSH), unaryVjp((g, y, x) -> g.mul(x.map(SINH)))),
    TANH("tanh", FLOATING, primitive(Primitive.TANH), unaryVjp((g, y, x) -> g.mul(y.oneMinusSquare()))),
    ERF(
            "erf",
            FLOATING,
            primitive(Primitive.ERF),
            unaryVjp((g, y, x) -> g.mul(x.square().neg().map(EXP)).mul(2 / Math.sqrt(Math.PI)))),
    ERFC("erfc", FLOATING, special(SpecialLowering::erfc), unaryVjp(SpecialVjp::erfcVjp)),
    ERFINV("erfinv", FLOATING, special(SpecialLowering::erfinv), unaryVjp(SpecialVjp::erfinvVjp)),
    ERFCINV("erfcinv", FLOATING, special(SpecialLowering::erfcinv), unaryVjp(SpecialVjp::erfcinvVjp)),
    GAMMALN("gammaln", FLOATING, special(SpecialLowering::gammaln), unaryVjp(SpecialVjp::gammalnVjp)),
    ASINH("asinh", FLOATING, special(SpecialLowering::asinh), unaryVjp(SpecialVjp::asinhVjp)),
    ACOSH("acosh", FLOATING, special(SpecialLowering::acosh), unaryVjp(SpecialVjp::acoshVjp)),
    ATANH("atanh", FLOATING, special(SpecialLowering::atanh), unaryVjp((g, y, x) -> g.div(x.oneMinusSquare()))),
    HYPOT(
            "hypot",
            FLOATING,
            specialBinary(SpecialLowering::hypot),
            binaryVjp((g, y, a, b) -> SpecialVjp.hypotVjp(g, y, a), (g, y, a, b) -> SpecialVjp.hypotVjp(g, y, b))),
    LOG_ADD_EXP(
            "logAddExp",
            FLOATING,
            specialBinary(SpecialLowering::logAddExp),
            binaryVjp(
                    (g, y, a, b) -> SpecialVjp.logAddExpVjp(g, a, b),
                    (g, y, a, b) -> SpecialVjp.logAddExpVjp(g, b, a))),
    SIGMOID(
            "sigmoid",
            FLOATING,
            unary(ArithmeticLowering::sigmoid),
            unaryVjp((g, y, x) -> g.mul(y.mul(y.neg().add(1))))),
    RELU("relu", ANY, unary(x -> x.max(x.constant(0))), unaryVjp((g, y, x) -> g.zeroUnless(y.compare(GT, 0)))),
    FLOOR("floor", ANY, rounding(Primitive.FLOOR), ZERO_GRADIENT),
    CEIL("ceil", ANY, rounding(Primitive.CEIL), ZERO_GRADIENT),
    ROUND("round", ANY, rounding(Primitive.RINT), ZERO_GRADIENT),
    IS_NAN("isNaN", PREDICATE, unary(Term::isNaN), ZERO_GRADIENT),
    IS_FINITE("isFinite", PREDICATE, unary(Term::isFinite), ZERO_GRADIENT),

    /** The identity, with a zero gradient. */
    DETACH("detach", ANY, unary(x -> x), ZERO_GRADIENT),
    /** The value of the first operand. Gradients also flow to the second, an equal value that is never evaluated. */
    STRAIGHT_THROUGH("standIn", ANY, binary((a, b) -> a), binaryVjp((g, y, a, b) -> g, (g, y, a, b) -> g)),
    /** A product that is 0 if either factor is, even if the other is infinite or NaN. */
    ZERO_SAFE_MUL(
            "zeroSafeMul",
            FLOATING,
            binary((a, b) -> a.eq(0).or(b.eq(0)).select(a.constant(0), a.mul(b))),
            MUL.vjpRules),
    /** A quotient that is 0 if the dividend is, even if the divisor is 0 or NaN. */
    ZERO_SAFE_DIV("zeroSafeDiv", FLOATING, binary((a, b) -> a.eq(0).select(a.constant(0), a.div(b))), DIV.vjpRules),
    /** This entry and those up to {@link #NORM} are components of the statistics in {@link MomentLowering}. */
    MAGNITUDE_BITS("magnitudeBits", TypeRule.TO_KEY, unary(MomentLowering::toMagnitudeBits), ZERO_GRADIENT),
    SCALE_SUMMAND("shrinkSummand", FLOATING, unary(MomentLowering::scaleSummand), ZERO_GRADIENT),
    MEAN(
            "groupMean",
            FLOATING,
            perGroup(4, x -> MomentLowering.computeMean(x.get(0), x.get(1), x.get(2), x.get(3))),
            binaryVjp((g, y, sum, count) -> g.div(count))),
    SCALE("scale", TypeRule.FROM_KEY, perGroup(1, x -> MomentLowering.computeScale(x.getFirst())), ZERO_GRADIENT),
    /**
     * The VJP rules of this entry and the next two are correct only in combination: the gradient between them is
     * divided by {@code scale}, because the true gradient may be out of range when that of the elements is not.
     */
    SCALED_SQUARE_DEVIATION(
            "scaledSquareDeviation",
            FLOATING,
            ternary(MomentLowering::squareScaledDeviation),
            List.of(VjpRule::scaledSquareDeviationVjp)),
    UNSCALE_VARIANCE(
            "unscaleVariance",
            FLOATING,
            perGroup(2, x -> MomentLowering.unscaleProduct(x.get(0), x.get(1), x.get(1))),
            binaryVjp((g, y, variance, scale) -> g.div(scale))),
    UNSCALE_STD(
            "unscaleStd",
            FLOATING,
            binary(MomentLowering::unscaleRoot),
            binaryVjp((g, y, variance, scale) -> g.div(y.mul(scale).mul(2)))),
    UNSCALE_PRODUCT(
            "unscaleProduct", FLOATING, ternary(MomentLowering::unscaleProduct), List.of(VjpRule::unscaleProductVjp)),
    SMALL_SQUARE("smallSquare", FLOATING, unary(MomentLowering::squareSmall), ZERO_GRADIENT),
    LARGE_SQUARE("largeSquare", FLOATING, unary(MomentLowering::squareLarge), ZERO_GRADIENT),
    NORM(
            "groupNorm",
            FLOATING,
            ternary(MomentLowering::computeNorm),
            unaryVjp((g, y, sum) -> g.mul(0.5).div(y))),
    /** As {@link #SORT_KEY}, but with -0.0 below 0.0, so that {@link #FROM_ORDERED_BITS} can invert it. */
    ORDERED_BITS("orderedBits", TypeRule.TO_KEY, unary(BitLowering::toOrderedBits), ZERO_GRADIENT),
    FROM_ORDERED_BITS("fromOrderedBits", TypeRule.FROM_KEY, unary(BitLowering::fromOrderedBits), ZERO_GRADIENT),
    /** An integer of the same size and order as the floating element, with NaN last. */
    SORT_KEY("sortKey", TypeRule.TO_KEY, unary(BitLowering::toSortKey), ZERO_GRADIENT),
    /** Pseudo-random bits from a key and a counter. This entry and the next two take {@code U64}. */
    RANDOM_BITS("randomBits", BITWISE, binary(BitLowering::randomBits), ZERO_GRADIENT),
    MULTIPLY_HIGH("multiplyHigh", BITWISE, binary(BitLowering::multiplyHigh), ZERO_GRADIENT),
    /** The leading 53 bits, which {@code F64} represents exactly. */
    HIGH_53_BITS("high53Bits", BITWISE, unary(x -> x.shiftRight(Long.SIZE - Double.PRECISION)), ZERO_GRADIENT);

    private record OpLowering(int arity, int minimumCost, Function<List<Term>, Term> formula) {
        OpLowering(int arity, Function<List<Term>, Term> formula) {
            this(arity, Primitive.Cost.SIMPLE, formula);
        }
    }

    @FunctionalInterface
    private interface TernaryFormula {
        Term apply(Term first, Term second, Term third);
    }

    private final String label;
    private final TypeRule typeRule;
    private final OpLowering lowering;
    private final List<VjpRule> vjpRules;
    private final int cost;

    Op(String label, TypeRule typeRule, OpLowering lowering, List<VjpRule> vjpRules) {
        this.label = label;
        this.typeRule = typeRule;
        this.lowering = lowering;
        this.vjpRules = vjpRules;
        Term sample = new Term.Argument(typeRule.accepts(DType.F64) ? DType.F64 : DType.I64, 0);
        this.cost = lowering.minimumCost() == Primitive.Cost.FUNCTION
                ? Primitive.Cost.FUNCTION
                : Math.max(
                        lowering.minimumCost(),
                        findMaxPrimitiveCost(lowering.formula().apply(Collections.nCopies(lowering.arity(), sample))));
    }

    /**
     * Whether {@code exponent} is a nonzero multiple of 1/2 with a magnitude up to 16, for which multiplication is
     * faster than {@code pow}.
     */
    public static boolean isSmallPower(double exponent) {
        return exponent != 0 && Math.abs(exponent) <= 16 && 2 * exponent == Math.rint(2 * exponent);
    }

    /** The user-facing name, for error messages. */
    public String label() {
        return label;
    }

    public int arity() {
        return lowering.arity();
    }

    /** The cost of the most expensive primitive in the lowering. */
    public int cost() {
        return cost;
    }

    /**
     * Lowers the operation to the term for one result element. The {@code operands} have the type of the node's
     * operands.
     */
    public Term lower(List<Term> operands) {
        DType operandType = operands.getFirst().type();
        DType arithmeticType = typeRule.arithmeticType(operandType);
        List<Term> widened = Lists.map(operands, operand -> operand.cast(arithmeticType));
        return lowering.formula().apply(widened).cast(typeRule.resultType(operandType));
    }

    /** Whether a gradient flows from a floating result to the operand at index {@code operand}. */
    public boolean isDifferentiableIn(int operand) {
        return operand < vjpRules.size();
    }

    /** The vector-Jacobian product for the operand at index {@code operand}, in the shape of {@code result}. */
    public Node computeVjp(int operand, Node gradient, Node result, List<Node> operands) {
        List<SymbolicValue> symbolicOperands = Lists.map(operands, SymbolicValue::new);
        return vjpRules.get(operand)
                .apply(new Cotangent(gradient), new SymbolicValue(result), symbolicOperands)
                .node();
    }

    TypeRule typeRule() {
        return typeRule;
    }

    private static OpLowering unary(UnaryOperator<Term> formula) {
        return new OpLowering(1, operands -> formula.apply(operands.getFirst()));
    }

    private static OpLowering binary(BinaryOperator<Term> formula) {
        return new OpLowering(2, operands -> formula.apply(operands.get(0), operands.get(1)));
    }

    private static OpLowering ternary(TernaryFormula formula) {
        return new OpLowering(3, operands -> formula.apply(operands.get(0), operands.get(1), operands.get(2)));
    }

    /** A long formula applied to reduction results. Its cost makes the planner materialize it before a broadcast. */
    private static OpLowering perGroup(int arity, Function<List<Term>, Term> formula) {
        return new OpLowering(arity, Primitive.Cost.SLOW, formula);
    }

    private static OpLowering primitive(Primitive primitive) {
        return unary(x -> x.apply(primitive));
    }

    private static OpLowering rounding(Primitive primitive) {
        return unary(x -> x.type().isFloating() ? x.apply(primitive) : x);
    }

    /** A long formula with a declared cost, which is not built until it is used. */
    private static OpLowering special(UnaryOperator<Term> formula) {
        return new OpLowering(1, Primitive.Cost.FUNCTION, unary(formula).formula());
    }

    private static OpLowering specialBinary(BinaryOperator<Term> formula) {
        return new OpLowering(2, Primitive.Cost.FUNCTION, binary(formula).formula());
    }

    private static int findMaxPrimitiveCost(Term term) {
        int cost = Primitive.Cost.SIMPLE;
        if (term instanceof Term.Apply apply) {
            cost = apply.primitive().cost();
            for (Term operand : apply.operands()) {
                cost = Math.max(cost, findMaxPrimitiveCost(operand));
            }
        }
        return cost;
    }
}
