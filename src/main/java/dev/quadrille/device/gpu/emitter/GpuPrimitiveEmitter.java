package dev.quadrille.device.gpu.emitter;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import java.util.List;
import java.util.Locale;

/**
 * Emits literals and primitives as C expressions. Operands are variable names, so they can be repeated and need no
 * parentheses.
 */
public final class GpuPrimitiveEmitter {
    /**
     * The angle from which NVIDIA's library uses Payne-Hanek range reduction. Another value would only compile more
     * slowly.
     */
    private static final String LARGE_ANGLE = "105615.0f";

    private final KernelSourceBuilder source;

    public GpuPrimitiveEmitter(KernelSourceBuilder source) {
        this.source = source;
    }

    String emitLiteral(DType type, long bits) {
        long maskedBits = bits & -1L >>> (Long.SIZE - Byte.SIZE * type.bytes());
        return fromBits(type, "0x" + Long.toHexString(maskedBits) + "U");
    }

    /** Emits the value of {@code type} whose encoding is the low bits of the integer expression {@code bits}. */
    String fromBits(DType type, String bits) {
        return switch (type) {
            case F32 -> "F32_OF_BITS((u32)(" + bits + "))";
            case F64 -> "F64_OF_BITS((u64)(" + bits + "))";
            default -> "(" + source.getTypeName(type) + ")(" + bits + ")";
        };
    }

    /** Emits an integer expression for the encoding of {@code value}. */
    String toBits(DType type, String value) {
        return type == DType.F32 || type == DType.F64 ? "BITS_OF_" + type + "(" + value + ")" : value;
    }

    /**
     * Emits the declaration of a variable. On NVIDIA GPUs an 8-bit or 16-bit integer is widened to 32 bits through
     * inline PTX, which hides its range from the optimizer: CUDA 13.0 on an H100 miscompiled a power of a 16-bit
     * maximum.
     */
    String emitDeclaration(DType type, String name, String value) {
        if (source.hardware().capability() > 0 && type.isInteger() && type.bytes() < Integer.BYTES) {
            source.define(
                    "FUNCTION int widened(int a) { int r; asm(\"mov.b32 %0, %1;\" : \"=r\"(r) : \"r\"(a)); return r; }");
            return "const int " + name + " = widened((" + source.getTypeName(type) + ")(" + value + "));\n";
        }
        return "const " + source.getTypeName(type) + " " + name + " = " + value + ";\n";
    }

    /** Emits a call to a non-inlined floating-point function, which is compiled once for all its uses. */
    String emitOutlinedCall(Primitive primitive, DType type, List<String> operands) {
        List<String> parameters = List.of("a", "b").subList(0, operands.size());
        String name = primitive.name().toLowerCase(Locale.ROOT) + type;
        source.define("SUBROUTINE %1$s %2$s(%1$s %3$s) { return %4$s; }"
                .formatted(
                        source.getTypeName(type),
                        name,
                        String.join(", " + source.getTypeName(type) + " ", parameters),
                        emitPrimitive(primitive, type, type, parameters)));
        return emitCall(name, operands);
    }

    /**
     * Emits {@code primitive}. The expression may be wider than {@code result}; assignment to a variable narrows it.
     */
    String emitPrimitive(Primitive primitive, DType result, DType operandType, List<String> operands) {
        String first = operands.getFirst();
        String last = operands.getLast();
        // Signed overflow is undefined in C, and narrow unsigned types are promoted to a signed one.
        String unsignedCast = result.isFloating() ? "" : result.bytes() == Long.BYTES ? "(u64)" : "(u32)";
        return switch (primitive) {
            case ADD -> unsignedCast + first + " + " + unsignedCast + last;
            case SUBTRACT -> unsignedCast + first + " - " + unsignedCast + last;
            case MULTIPLY -> unsignedCast + first + " * " + unsignedCast + last;
            case NEGATE -> "-" + unsignedCast + first;
            case ABS ->
                result.isFloating()
                        ? emitCall("fabs", operands)
                        : first + " < 0 ? -" + unsignedCast + first + " : " + unsignedCast + first;
            case MIN -> emitMinMax(result, true, first, last);
            case MAX -> emitMinMax(result, false, first, last);
            case DIVIDE, QUOTIENT -> first + " / " + last;
            case INTEGER_POWER -> emitIntegerPower(operands);
            case AND -> first + " & " + last;
            case OR -> first + " | " + last;
            case XOR -> first + " ^ " + last;
            case NOT -> (result == DType.BOOL ? "!" : "~") + first;
            case SHIFT_LEFT -> unsignedCast + first + " << " + last;
            case SHIFT_RIGHT -> first + " >> " + last;
            case EQUAL -> first + " == " + last;
            case NOT_EQUAL -> first + " != " + last;
            case LESS -> first + " < " + last;
            case LESS_OR_EQUAL -> first + " <= " + last;
            case SELECT -> first + " ? " + operands.get(1) + " : " + last;
            case SIN, COS, TAN -> emitTrigonometric(primitive, result, first);
            case CONVERT -> emitConversion(result, operandType, first);
            case REINTERPRET -> fromBits(result, toBits(operandType, first));
            case SQRT,
                    FMA,
                    FLOOR,
                    CEIL,
                    RINT,
                    FMOD,
                    EXP,
                    EXPM1,
                    LOG,
                    LOG1P,
                    LOG2,
                    LOG10,
                    ASIN,
                    ACOS,
                    ATAN,
                    SINH,
                    COSH,
                    TANH,
                    ERF,
                    POW,
                    ATAN2 -> emitCall(primitive.name().toLowerCase(Locale.ROOT), operands);
        };
    }

    /** Emits {@code first * second + sum}: fused for floating-point types, and wrapping for integers. */
    public String emitMultiplyAdd(DType type, String first, String second, String sum) {
        return type.isFloating()
                ? emitCall("fma", List.of(first, second, sum))
                : emitPrimitive(Primitive.MULTIPLY, type, type, List.of(first, second)) + " + " + sum;
    }

    private static String emitCall(String function, List<String> operands) {
        return function + "(" + String.join(", ", operands) + ")";
    }

    private String emitMinMax(DType type, boolean isMin, String first, String second) {
        if (!type.isFloating()) {
            return first + (isMin ? " < " : " > ") + second + " ? " + first + " : " + second;
        }
        String name = (isMin ? "minimum" : "maximum") + type;
        String body;
        if (type == DType.F32 && source.hardware().hasNanPropagatingMinMax()) {
            body = "float r; asm(\"%s.NaN.f32 %%0, %%1, %%2;\" : \"=f\"(r) : \"f\"(a), \"f\"(b)); return r;"
                    .formatted(isMin ? "min" : "max");
        } else {
            // Equal operands differ at most in the sign of zero. Unordered operands have a NaN sum.
            String tie = fromBits(type, toBits(type, "a") + (isMin ? " | " : " & ") + toBits(type, "b"));
            body = "return a %1$s b ? a : b %1$s a ? b : a == b ? %2$s : a + b;".formatted(isMin ? "<" : ">", tie);
        }
        source.define("FUNCTION %1$s %2$s(%1$s a, %1$s b) { %3$s }".formatted(source.getTypeName(type), name, body));
        return emitCall(name, List.of(first, second));
    }

    /**
     * Emits sin, cos or tan. NVIDIA's F32 versions contain a long range reduction for large angles, and inlining it at
     * each use triples compile time. Guarding the call with the same threshold lets the compiler remove that path, and
     * one non-inlined function handles large angles.
     */
    private String emitTrigonometric(Primitive primitive, DType type, String angle) {
        String function = primitive.name().toLowerCase(Locale.ROOT);
        if (type != DType.F32 || source.hardware().capability() == 0) {
            return emitCall(function, List.of(angle));
        }
        source.define(
                primitive == Primitive.TAN
                        ? "SUBROUTINE float largeAngleTan(float a) { return tan(a); }"
                        : "SUBROUTINE float largeAngleSinCos(float a, int sine) {"
                                + " float s, c; SIN_COS(a, s, c); return sine ? s : c; }");
        String largeAngleCall = primitive == Primitive.TAN
                ? "largeAngleTan(a)"
                : "largeAngleSinCos(a, " + (primitive == Primitive.SIN) + ")";
        source.define("FUNCTION float %1$sGuarded(float a) { return fabs(a) >= %2$s ? %3$s : %1$s(a); }"
                .formatted(function, LARGE_ANGLE, largeAngleCall));
        return function + "Guarded(" + angle + ")";
    }

    private String emitIntegerPower(List<String> operands) {
        source.define("""
                FUNCTION u64 integerPower(u64 base, u64 exponent) {
                  u64 power = 1;
                  for (; exponent != 0; exponent >>= 1, base *= base) power *= exponent & 1 ? base : 1;
                  return power;
                }
                """);
        return emitCall("integerPower", operands);
    }

    private String emitConversion(DType target, DType from, String value) {
        if (from == DType.F16) {
            source.define("FUNCTION float widenHalf(u16 from) { float to; WIDEN_HALF(to, from); return to; }");
            return "widenHalf(" + value + ")";
        }
        if (target == DType.F16) {
            source.define("FUNCTION u16 narrowToHalf(float from) { u16 to; NARROW_TO_HALF(to, from); return to; }");
            return "narrowToHalf(" + value + ")";
        }
        return "(" + source.getTypeName(target) + ")" + value;
    }
}
