package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The vector formula of each primitive that has no vector instruction. */
public final class ApproximationRegistry {
    private static final Map<Integer, Approximation> FORMULAS = new ConcurrentHashMap<>();

    private ApproximationRegistry() {}

    /** The formula of {@code QUOTIENT} in an integer type, or of {@code FMOD} or a function in a floating one. */
    public static Approximation get(Primitive primitive, DType type) {
        return FORMULAS.computeIfAbsent(
                primitive.ordinal() << Byte.SIZE | type.ordinal(), _ -> create(primitive, type));
    }

    private static Approximation create(Primitive primitive, DType type) {
        if (primitive == Primitive.QUOTIENT ? !type.isInteger() : type != DType.F32 && type != DType.F64) {
            throw new IllegalArgumentException("no approximation of " + primitive + " exists for type " + type);
        }
        Term first = new Term.Argument(type, 0);
        Term second = new Term.Argument(type, 1);
        return switch (primitive) {
            case QUOTIENT -> VectorDivision.computeQuotient(first, second);
            case FMOD -> VectorDivision.fmod(first, second);
            case EXP -> Approximation.withoutFallback(Exponentials.exp(first));
            case EXPM1 -> Exponentials.expm1(first);
            case LOG -> Approximation.withoutFallback(Logarithms.log(first));
            case LOG1P -> Approximation.withoutFallback(Logarithms.log1p(first));
            case LOG2 -> Approximation.withoutFallback(Logarithms.log2(first));
            case LOG10 -> Approximation.withoutFallback(Logarithms.log10(first));
            case SIN -> Trigonometry.sin(first);
            case COS -> Trigonometry.cos(first);
            case TAN -> Trigonometry.tan(first);
            case ASIN -> Approximation.withoutFallback(InverseTrigonometry.asin(first));
            case ACOS -> Approximation.withoutFallback(InverseTrigonometry.acos(first));
            case ATAN -> Approximation.withoutFallback(InverseTrigonometry.atan(first));
            case SINH -> Hyperbolics.sinh(first);
            case COSH -> Hyperbolics.cosh(first);
            case TANH -> Approximation.withoutFallback(Hyperbolics.tanh(first));
            case ERF -> Approximation.withoutFallback(ErrorFunction.erf(first));
            case POW -> PowerFunction.pow(first, second);
            case ATAN2 -> Approximation.withoutFallback(InverseTrigonometry.atan2(first, second));
            default -> throw new IllegalArgumentException(primitive + " is not a math function");
        };
    }
}
