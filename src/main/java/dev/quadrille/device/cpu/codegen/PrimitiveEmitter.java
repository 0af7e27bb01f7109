package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.math.HalfPrecision;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Emits {@link Primitive}s and {@link Term}s at one vector width. A lane's result does not depend on that width. */
record PrimitiveEmitter(FunctionBuilder function, int lanes) {
    /** Emits {@code terms}, whose argument i is {@code arguments.get(i)}. */
    List<IrValue> emit(List<Term> terms, List<IrValue> arguments) {
        Map<Term, IrValue> emitted = new IdentityHashMap<>();
        List<IrValue> values = new ArrayList<>();
        for (Term term : terms) {
            values.add(emit(term, arguments, emitted));
        }
        return values;
    }

    /** Emits a primitive whose last operand has {@code operandType}. */
    IrValue apply(Primitive primitive, DType resultType, DType operandType, List<IrValue> operands) {
        IrValue first = operands.getFirst();
        IrValue last = operands.getLast();
        boolean floating = operandType.isFloating();
        String sign = operandType.isSigned() ? "s" : "u";
        return switch (primitive) {
            case ADD -> function.apply(floating ? "fadd" : "add", first, last);
            case SUBTRACT -> function.apply(floating ? "fsub" : "sub", first, last);
            case MULTIPLY -> function.apply(floating ? "fmul" : "mul", first, last);
            case DIVIDE -> function.apply("fdiv", first, last);
            case NEGATE ->
                floating
                        ? function.emit(first.type(), "fneg " + first)
                        : function.subtract(first.type().createZero(), first);
            case ABS -> emitAbsoluteValue(operandType, first);
            case MIN, MAX -> emitExtreme(primitive, operandType, first, last);
            case SQRT -> function.call(first.type(), "llvm.sqrt", first);
            case FMA -> function.call(first.type(), "llvm.fma", first, operands.get(1), last);
            case FLOOR -> function.call(first.type(), "llvm.floor", first);
            case CEIL -> function.call(first.type(), "llvm.ceil", first);
            case RINT -> function.call(first.type(), "llvm.rint", first);
            case AND -> function.apply("and", first, last);
            case OR -> function.apply("or", first, last);
            case XOR -> function.apply("xor", first, last);
            case NOT -> function.apply("xor", first, IrValue.ofBits(operandType, -1, lanes));
            case SHIFT_LEFT -> function.apply("shl", first, last);
            case SHIFT_RIGHT -> function.apply(operandType.isSigned() ? "ashr" : "lshr", first, last);
            case EQUAL -> function.compare(floating ? "fcmp oeq" : "icmp eq", first, last);
            case NOT_EQUAL -> function.compare(floating ? "fcmp une" : "icmp ne", first, last);
            case LESS -> function.compare(floating ? "fcmp olt" : "icmp " + sign + "lt", first, last);
            case LESS_OR_EQUAL -> function.compare(floating ? "fcmp ole" : "icmp " + sign + "le", first, last);
            case SELECT -> function.select(first, operands.get(1), last);
            case CONVERT -> emitConversion(operandType, resultType, first);
            case REINTERPRET ->
                operandType == DType.BOOL || resultType == DType.BOOL
                        ? emitConversion(operandType, resultType, first)
                        : function.cast("bitcast", first, IrType.of(resultType, lanes));
            case INTEGER_POWER -> emitIntegerPower(operandType, first, last);
            case FMOD,
                    QUOTIENT,
                    EXP,
                    EXPM1,
                    LOG,
                    LOG1P,
                    LOG2,
                    LOG10,
                    SIN,
                    COS,
                    TAN,
                    ASIN,
                    ACOS,
                    ATAN,
                    SINH,
                    COSH,
                    TANH,
                    ERF,
                    POW,
                    ATAN2 -> new MathEmitter(primitive, operandType).emit(function, operands);
        };
    }

    private IrValue emit(Term term, List<IrValue> arguments, Map<Term, IrValue> emitted) {
        IrValue value = emitted.get(term);
        if (value == null) {
            value = switch (term) {
                case Term.Argument argument -> arguments.get(argument.index());
                case Term.Literal literal -> IrValue.ofBits(literal.type(), literal.bits(), lanes);
                case Term.Apply apply -> {
                    List<IrValue> operands = new ArrayList<>();
                    for (Term operand : apply.operands()) {
                        operands.add(emit(operand, arguments, emitted));
                    }
                    yield apply(
                            apply.primitive(),
                            apply.type(),
                            apply.operands().getLast().type(),
                            operands);
                }
                case Term.Lookup _ -> throw new IllegalArgumentException("a formula cannot contain a lookup");
            };
            emitted.put(term, value);
        }
        return value;
    }

    private IrValue emitAbsoluteValue(DType type, IrValue value) {
        if (type.isFloating()) {
            return function.call(value.type(), "llvm.fabs", value);
        }
        return type.isSigned()
                ? function.call(value.type(), "llvm.abs", value, IrValue.ofBits(DType.BOOL, 0, 1))
                : value;
    }

    private IrValue emitExtreme(Primitive primitive, DType type, IrValue first, IrValue second) {
        String name = primitive == Primitive.MIN ? "min" : "max";
        if (!type.isFloating()) {
            return function.call(first.type(), (type.isSigned() ? "llvm.s" : "llvm.u") + name, first, second);
        }
        if (!function.getTarget().isX86()) {
            return function.call(first.type(), "llvm." + name + "imum", first, second);
        }
        // The x86 instruction returns its second operand for a NaN or two zeros, so the two operand orders differ only
        // then. Their OR keeps a NaN and prefers -0.0. This has half the latency of LLVM's expansion.
        String predicate = primitive == Primitive.MIN ? "fcmp olt" : "fcmp ogt";
        DType bitsType = DType.signed(type.bytes());
        IrType bits = IrType.of(bitsType, lanes);
        IrValue forward = function.cast(
                "bitcast", function.select(function.compare(predicate, first, second), first, second), bits);
        IrValue backward = function.cast(
                "bitcast", function.select(function.compare(predicate, second, first), second, first), bits);
        IrValue result = function.apply("or", forward, backward);
        if (primitive == Primitive.MAX) {
            IrValue differingSign =
                    function.apply("and", function.apply("xor", forward, backward), bitsType.lowestBits());
            result = function.apply("xor", result, differingSign);
        }
        return function.cast("bitcast", result, first.type());
    }

    private IrValue emitConversion(DType source, DType target, IrValue value) {
        IrType result = IrType.of(target, lanes);
        if (source == DType.F16 || target == DType.F16) {
            return emitHalfConversion(source, value, result);
        }
        if (target == DType.BOOL) {
            return function.isNonzero(value);
        }
        boolean widens = source == DType.BOOL || target.bytes() > source.bytes();
        String opcode;
        if (source.isFloating()) {
            opcode = target.isFloating() ? (widens ? "fpext" : "fptrunc") : target.isSigned() ? "fptosi" : "fptoui";
        } else if (target.isFloating()) {
            opcode = source.isSigned() ? "sitofp" : "uitofp";
        } else {
            opcode = !widens ? "trunc" : source.isSigned() ? "sext" : "zext";
        }
        return function.cast(opcode, value, result);
    }

    private IrValue emitHalfConversion(DType source, IrValue value, IrType result) {
        if (!function.getTarget().hasHalfConversion()) {
            Term argument = new Term.Argument(source, 0);
            Term formula = source == DType.F16 ? HalfPrecision.widen(argument) : HalfPrecision.narrow(argument);
            return emit(List.of(formula), List.of(value)).getFirst();
        }
        IrType half = new IrType("half", lanes);
        return source == DType.F16
                ? function.cast("fpext", function.cast("bitcast", value, half), result)
                : function.cast("bitcast", function.cast("fptrunc", value, half), result);
    }

    /** Exponentiation by squaring, until the exponent of every lane is exhausted. */
    private IrValue emitIntegerPower(DType type, IrValue base, IrValue exponent) {
        return function.repeat(List.of(IrValue.ofBits(type, 1, lanes), base, exponent), state -> {
                    IrValue product = state.get(0);
                    IrValue square = state.get(1);
                    IrValue isOdd = function.isNonzero(function.apply("and", state.get(2), 1));
                    IrValue remaining = function.apply("lshr", state.get(2), 1);
                    return List.of(
                            function.select(isOdd, function.multiply(product, square), product),
                            function.multiply(square, square),
                            remaining,
                            function.isAnyTrue(function.isNonzero(remaining)));
                })
                .getFirst();
    }
}
