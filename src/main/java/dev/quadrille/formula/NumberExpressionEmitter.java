package dev.quadrille.formula;

import static java.lang.classfile.TypeKind.BOOLEAN;
import static java.lang.classfile.TypeKind.DOUBLE;
import static java.lang.classfile.TypeKind.LONG;

import dev.quadrille.formula.FormulaExpression.Arguments;
import dev.quadrille.formula.FormulaExpression.BinaryStep;
import dev.quadrille.formula.FormulaExpression.Call;
import dev.quadrille.formula.FormulaExpression.Chain;
import dev.quadrille.formula.FormulaExpression.ChainStep;
import dev.quadrille.formula.FormulaExpression.Comparison;
import dev.quadrille.formula.FormulaExpression.Conditional;
import dev.quadrille.formula.FormulaExpression.Literal;
import dev.quadrille.formula.FormulaExpression.LogicalOperation;
import dev.quadrille.formula.FormulaExpression.MemberStep;
import dev.quadrille.formula.FormulaExpression.Name;
import dev.quadrille.formula.FormulaExpression.UnaryOperation;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Emits the bytecode of expressions on numbers, with the results and errors of {@link ScalarArithmetic}. */
final class NumberExpressionEmitter {
    /** This keeps a method below the size at which the JVM stops compiling it. */
    private static final int MAX_EXPRESSION_COUNT = 400;

    /** Thrown for code that only the interpreter can run. */
    static final class UnsupportedCodeException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        UnsupportedCodeException() {
            super(null, null, false, false);
        }
    }

    private record LocalVariable(NumberLoop.Variable variable, TypeKind type, int slot) {}

    private final CodeBuilder code;
    private final StatementExecutor executor;
    private final Map<String, LocalVariable> locals = new LinkedHashMap<>();
    private final Map<String, Object> functions = new HashMap<>();
    private final Map<String, ModuleMember> modules = new HashMap<>();
    private int expressionCount;

    NumberExpressionEmitter(CodeBuilder code, StatementExecutor executor) {
        this.code = code;
        this.executor = executor;
    }

    static void requireSupported(boolean isSupported) {
        if (!isSupported) {
            throw new UnsupportedCodeException();
        }
    }

    NumberLoop createLoop(NumberLoop.Code generated) {
        Map<String, NumberLoop.Variable> variables = new LinkedHashMap<>();
        locals.forEach((name, local) -> variables.put(name, local.variable()));
        return new NumberLoop(generated, variables, functions, modules);
    }

    void emitStateLoads(int stateSlot) {
        for (LocalVariable local : locals.values()) {
            code.aload(stateSlot).loadConstant(local.variable().index()).laload();
            if (local.type() == DOUBLE) {
                emitCall(Double.class, "longBitsToDouble", DOUBLE, LONG);
            } else if (local.type() == BOOLEAN) {
                code.l2i();
            }
            code.storeLocal(local.type(), local.slot());
        }
    }

    void emitStateStores(int stateSlot) {
        for (LocalVariable local : locals.values()) {
            code.aload(stateSlot).loadConstant(local.variable().index()).loadLocal(local.type(), local.slot());
            if (local.type() == DOUBLE) {
                emitCall(Double.class, "doubleToRawLongBits", LONG, DOUBLE);
            } else if (local.type() == BOOLEAN) {
                code.i2l();
            }
            code.lastore();
        }
    }

    /** Stores the value of {@code type} that is on the stack. */
    void emitStore(FormulaExpression target, TypeKind type) {
        LocalVariable local = findLocal(target);
        requireSupported(local.type() == type);
        code.storeLocal(type, local.slot());
    }

    private LocalVariable findLocal(FormulaExpression expression) {
        if (!(expression instanceof Name name)) {
            throw new UnsupportedCodeException();
        }
        return locals.computeIfAbsent(name.name(), _ -> {
            Object value = executor.resolveName(name.name());
            TypeKind type = getType(value);
            return new LocalVariable(
                    new NumberLoop.Variable(name, value.getClass(), locals.size()), type, code.allocateLocal(type));
        });
    }

    private static TypeKind getType(Object value) {
        requireSupported(value instanceof Long || value instanceof Double || value instanceof Boolean);
        return TypeKind.from(MethodType.methodType(value.getClass()).unwrap().returnType());
    }

    void emitJumpIfFalse(FormulaExpression condition, Label target) {
        switch (emit(condition)) {
            case LONG -> code.lconst_0().lcmp();
            case DOUBLE -> code.dconst_0().dcmpl();
            default -> {}
        }
        code.ifeq(target);
    }

    /** Pushes the value of {@code expression}, and returns its type. */
    TypeKind emit(FormulaExpression expression) {
        requireSupported(++expressionCount <= MAX_EXPRESSION_COUNT);
        return switch (expression) {
            case Literal literal -> emitConstant(literal.value());
            case Name _ -> {
                LocalVariable local = findLocal(expression);
                code.loadLocal(local.type(), local.slot());
                yield local.type();
            }
            case Chain chain -> emitChain(chain);
            case Call call ->
                emitFunction(
                        resolveFunction(call), call.arguments(), call.function().offset());
            case Comparison comparison
            when comparison.steps().size() == 1 ->
                emitOperator(emit(comparison.first()), comparison.steps().getFirst());
            case UnaryOperation unary
            when unary.operator().isSymbol("-") ->
                emitOperator(
                        emitConstant(-1L),
                        new BinaryStep(
                                BinaryOperatorKind.MULTIPLY,
                                unary.operand(),
                                unary.operator().offset()));
            case UnaryOperation unary
            when unary.operator().isSymbol("not") ->
                emitConditional(unary.operand(), new Literal(false), new Literal(true));
            case Conditional conditional ->
                emitConditional(conditional.condition(), conditional.whenTrue(), conditional.whenFalse());
            case LogicalOperation logical -> emitLogical(logical);
            default -> throw new UnsupportedCodeException();
        };
    }

    private TypeKind emitConstant(Object value) {
        switch (value) {
            case Long integer -> code.loadConstant(integer.longValue());
            case Double number -> code.loadConstant(number.doubleValue());
            default -> code.loadConstant(value.equals(true) ? 1 : 0);
        }
        return getType(value);
    }

    private TypeKind emitConditional(
            FormulaExpression condition, FormulaExpression whenTrue, FormulaExpression whenFalse) {
        Label otherwise = code.newLabel();
        Label end = code.newLabel();
        emitJumpIfFalse(condition, otherwise);
        TypeKind type = emit(whenTrue);
        code.goto_(end).labelBinding(otherwise);
        requireSupported(emit(whenFalse) == type);
        code.labelBinding(end);
        return type;
    }

    private TypeKind emitLogical(LogicalOperation logical) {
        Label end = code.newLabel();
        for (FormulaExpression operand :
                logical.operands().subList(0, logical.operands().size() - 1)) {
            requireSupported(emit(operand) == BOOLEAN);
            code.dup()
                    .branch(logical.operator().isSymbol("and") ? Opcode.IFEQ : Opcode.IFNE, end)
                    .pop();
        }
        requireSupported(emit(logical.operands().getLast()) == BOOLEAN);
        code.labelBinding(end);
        return BOOLEAN;
    }

    private TypeKind emitChain(Chain chain) {
        List<ChainStep> steps = chain.steps();
        TypeKind type;
        if (chain.first() instanceof Name name
                && steps.getFirst() instanceof MemberStep step
                && executor.resolveName(name.name()) instanceof ModuleMember module) {
            modules.put(name.name(), module);
            Object member = module.getMember(step.name());
            Arguments arguments = step.arguments();
            type = arguments == null ? emitConstant(member) : emitFunction(member.toString(), arguments, step.offset());
            steps = steps.subList(1, steps.size());
        } else {
            type = emit(chain.first());
        }
        for (ChainStep step : steps) {
            requireSupported(step instanceof BinaryStep);
            type = emitOperator(type, (BinaryStep) step);
        }
        return type;
    }

    /** Returns the name of a built-in function, or the path of a module's. */
    String resolveFunction(Call call) {
        String name = call.function().name();
        Object function = Objects.requireNonNullElse(executor.findFunction(name), PythonConstant.NONE);
        requireSupported(!(function instanceof FormulaFunction)
                && call.arguments().keywords().isEmpty());
        functions.put(name, function);
        return function instanceof ModuleMember member ? member.getPath() : name;
    }

    private TypeKind emitFunction(String path, Arguments arguments, int offset) {
        List<TypeKind> types = arguments.values().stream().map(this::emit).toList();
        boolean isExtreme = path.equals("min") || path.equals("max");
        requireSupported(
                arguments.keywords().isEmpty() && types.size() == (isExtreme ? 2 : 1) && !types.contains(BOOLEAN));
        TypeKind type = types.getFirst();
        String name = path.substring(path.indexOf('.') + 1);
        if (isExtreme) {
            requireSupported(type == types.getLast());
            return emitCall(type == LONG ? Math.class : NumberOperations.class, path, type, type, type);
        }
        return switch (path) {
            case "abs" ->
                type == LONG ? emitCheckedCall("abs", offset, LONG) : emitCall(Math.class, "abs", DOUBLE, DOUBLE);
            case "int" -> type == LONG ? LONG : emitCheckedCall("truncate", offset, DOUBLE);
            case "float" -> convert(type, DOUBLE);
            default -> {
                requireSupported(!name.equals(path) && NumberOperations.MATH_FUNCTIONS.containsKey(name));
                yield emitCall(Math.class, name, DOUBLE, convert(type, DOUBLE));
            }
        };
    }

    /** Applies {@code step} to the value of {@code leftType} that is on the stack. */
    private TypeKind emitOperator(TypeKind leftType, BinaryStep step) {
        BinaryOperatorKind operator = step.operator();
        TypeKind rightType = emit(step.right());
        requireSupported(leftType != BOOLEAN || rightType != BOOLEAN);
        TypeKind type =
                leftType == DOUBLE || rightType == DOUBLE || operator == BinaryOperatorKind.DIVIDE ? DOUBLE : LONG;
        if (leftType != type) {
            int rightSlot = code.allocateLocal(rightType);
            code.storeLocal(rightType, rightSlot);
            convert(leftType, type);
            code.loadLocal(rightType, rightSlot);
        }
        convert(rightType, type);
        if (operator.isComparison()) {
            return emitComparison(operator, type);
        }
        return type == LONG ? emitIntegerOperator(step) : emitFloatingOperator(operator);
    }

    private TypeKind emitIntegerOperator(BinaryStep step) {
        switch (step.operator()) {
            case ADD, SUBTRACT, MULTIPLY, FLOOR_DIVIDE, REMAINDER ->
                emitCheckedCall(step.operator().getMethodName(), step.offset(), LONG, LONG);
            case POWER -> {
                // A negative exponent would change the type of the result.
                requireSupported(step.right() instanceof Literal(Long exponent) && exponent >= 0);
                emitCheckedCall("pow", step.offset(), LONG, LONG);
            }
            case AND -> code.land();
            case OR -> code.lor();
            case XOR -> code.lxor();
            default -> throw new UnsupportedCodeException();
        }
        return LONG;
    }

    private TypeKind emitFloatingOperator(BinaryOperatorKind operator) {
        switch (operator) {
            case ADD -> code.dadd();
            case SUBTRACT -> code.dsub();
            case MULTIPLY -> code.dmul();
            case DIVIDE -> code.ddiv();
            case REMAINDER, POWER -> emitCall(NumberOperations.class, operator.getMethodName(), DOUBLE, DOUBLE, DOUBLE);
            default -> throw new UnsupportedCodeException();
        }
        return DOUBLE;
    }

    private TypeKind emitComparison(BinaryOperatorKind operator, TypeKind type) {
        Opcode test = switch (operator) {
            case EQUAL -> Opcode.IFEQ;
            case NOT_EQUAL -> Opcode.IFNE;
            case LESS -> Opcode.IFLT;
            case LESS_OR_EQUAL -> Opcode.IFLE;
            case GREATER -> Opcode.IFGT;
            default -> Opcode.IFGE;
        };
        if (type == LONG) {
            code.lcmp();
        } else if (test == Opcode.IFLT || test == Opcode.IFLE) {
            // NaN compares as greater here and as less below, so that each ordering is false.
            code.dcmpg();
        } else {
            code.dcmpl();
        }
        code.ifThenElse(test, CodeBuilder::iconst_1, CodeBuilder::iconst_0);
        return BOOLEAN;
    }

    private TypeKind convert(TypeKind source, TypeKind target) {
        code.conversion(source, target);
        return target;
    }

    /** Calls a function of {@link NumberOperations} that returns a {@code long}, and reports its error at {@code offset}. */
    private TypeKind emitCheckedCall(String name, int offset, TypeKind... operandTypes) {
        code.loadConstant(offset);
        return emitCall(
                NumberOperations.class,
                name,
                LONG,
                Stream.concat(Stream.of(operandTypes), Stream.of(TypeKind.INT)).toArray(TypeKind[]::new));
    }

    private TypeKind emitCall(Class<?> owner, String name, TypeKind resultType, TypeKind... parameterTypes) {
        code.invokestatic(
                ClassDesc.of(owner.getName()),
                name,
                MethodTypeDesc.of(
                        resultType.upperBound(),
                        Stream.of(parameterTypes).map(TypeKind::upperBound).toList()));
        return resultType;
    }
}
