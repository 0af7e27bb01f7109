package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Evaluates an {@link Approximation} on scalars. It supports only primitives that have a vector instruction. */
final class ApproximationInterpreter {
    private record Operation(Primitive primitive, DType operandType, int result, int a, int b, int c) {}

    private final Primitive function;
    private final DType type;
    private final Map<Term, Integer> registerByTerm = new IdentityHashMap<>();
    private final List<Operation> operations = new ArrayList<>();
    private final long[] registers = new long[512];
    private final int valueRegister;
    private final int fallbackMaskRegister;

    ApproximationInterpreter(Primitive function, DType type) {
        this.function = function;
        this.type = type;
        Approximation approximation = ApproximationRegistry.get(function, type);
        valueRegister = allocateRegister(approximation.value());
        fallbackMaskRegister = allocateRegister(
                approximation.fallbackMask() == null ? Term.literal(DType.BOOL, 0) : approximation.fallbackMask());
    }

    /** Returns the result for exactly representable arguments, from the scalar fallback where the mask requires it. */
    double apply(double a, double b) {
        return type.toDouble(
                usesVectorPath(a, b)
                        ? registers[valueRegister]
                        : type.bitsOf(ScalarReference.evaluate(function, a, b)));
    }

    boolean usesVectorPath(double a, double b) {
        registers[0] = type.bitsOf(a);
        registers[1] = type.bitsOf(b);
        for (Operation operation : operations) {
            registers[operation.result] =
                    evaluate(operation, registers[operation.a], registers[operation.b], registers[operation.c]);
        }
        return registers[fallbackMaskRegister] == 0;
    }

    /** Returns the number of instructions, excluding {@code REINTERPRET}, which emits none. */
    long countOperations() {
        return operations.stream()
                .filter(operation -> operation.primitive != Primitive.REINTERPRET)
                .count();
    }

    private int allocateRegister(Term term) {
        if (term instanceof Term.Argument argument) {
            return argument.index();
        }
        if (registerByTerm.containsKey(term)) {
            return registerByTerm.get(term);
        }
        int register = 2 + registerByTerm.size();
        registerByTerm.put(term, register);
        if (term instanceof Term.Apply apply) {
            List<Integer> operands =
                    apply.operands().stream().map(this::allocateRegister).toList();
            int second = operands.get(Math.min(1, operands.size() - 1));
            DType operandType = apply.operands().getFirst().type();
            operations.add(new Operation(
                    apply.primitive(), operandType, register, operands.getFirst(), second, operands.getLast()));
        } else {
            registers[register] = ((Term.Literal) term).bits();
        }
        return register;
    }

    private static long evaluate(Operation operation, long a, long b, long c) {
        DType type = operation.operandType;
        if (operation.primitive == Primitive.REINTERPRET) {
            return a;
        }
        if (type.isFloating()) {
            return evaluateFloating(operation.primitive, type, type.toDouble(a), type.toDouble(b), type.toDouble(c));
        }
        return switch (operation.primitive) {
            case SELECT -> a != 0 ? b : c;
            case ADD -> type.bitsOf(a + b);
            case SUBTRACT -> type.bitsOf(a - b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case SHIFT_LEFT -> type.bitsOf(a << b);
            case SHIFT_RIGHT -> a >>> b;
            default -> throw new AssertionError(operation + " is not a fast vector operation");
        };
    }

    // Except for FMA, rounding a double result to float equals computing in float.
    private static long evaluateFloating(Primitive primitive, DType type, double a, double b, double c) {
        return switch (primitive) {
            case ADD -> type.bitsOf(a + b);
            case SUBTRACT -> type.bitsOf(a - b);
            case MULTIPLY -> type.bitsOf(a * b);
            case DIVIDE -> type.bitsOf(a / b);
            case SQRT -> type.bitsOf(Math.sqrt(a));
            case NEGATE -> type.bitsOf(-a);
            case ABS -> type.bitsOf(Math.abs(a));
            case FMA -> type.bitsOf(type == DType.F32 ? Math.fma((float) a, (float) b, (float) c) : Math.fma(a, b, c));
            case EQUAL -> a == b ? 1 : 0;
            case LESS -> a < b ? 1 : 0;
            case LESS_OR_EQUAL -> a <= b ? 1 : 0;
            default -> throw new AssertionError(primitive + " is not a fast vector operation");
        };
    }
}
