package dev.quadrille.contract;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Op;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/** A reference implementation of the internal element-wise operations behind means, variances and norms. */
final class ReferenceMoments {
    static final Set<Op> OPERATIONS = EnumSet.range(Op.MAGNITUDE_BITS, Op.NORM);

    private ReferenceMoments() {}

    static long computeBits(Op op, DType operandType, DType resultType, long[] operandBits) {
        if (op == Op.SCALE) {
            int limit = resultType == DType.F32 ? -Float.MIN_EXPONENT : -Double.MIN_EXPONENT;
            int exponent = Math.getExponent(resultType.toDouble(operandBits[0]));
            return resultType.bitsOf(Math.scalb(1.0, -Math.clamp(exponent, -limit, limit)));
        }
        double[] x =
                Arrays.stream(operandBits).mapToDouble(operandType::toDouble).toArray();
        return operandType.bitsOf(computeValue(op, operandType, x));
    }

    private static double computeValue(Op op, DType type, double[] x) {
        boolean single = type == DType.F32;
        double summandScale = single ? 0x1p-40 : 0x1p-64;
        double smallScale = single ? 0x1p86 : 0x1p563;
        double largeScale = single ? 0x1p-65 : 0x1p-513;
        double threshold = single ? 0x1p63 : 0x1p511;
        return switch (op) {
            case MAGNITUDE_BITS -> Math.abs(x[0]);
            case SCALE_SUMMAND -> x[0] * summandScale;
            case MEAN ->
                Double.isFinite(x[0])
                        ? computeMean(type, x[0], x[2], x[3])
                        : computeMean(type, x[1], x[2] * summandScale, x[3]) / summandScale;
            case SCALED_SQUARE_DEVIATION -> Math.pow(x[0] * x[2] - x[1] * x[2], 2);
            case UNSCALE_VARIANCE -> Math.scalb(x[0], -2 * Math.getExponent(x[1]));
            case UNSCALE_STD -> Math.sqrt(x[0]) / x[1];
            case UNSCALE_PRODUCT -> Math.scalb(x[0], -Math.getExponent(x[1]) - Math.getExponent(x[2]));
            case SMALL_SQUARE -> Math.pow(x[0] * smallScale, 2);
            case LARGE_SQUARE -> x[0] * x[0] < threshold ? 0 : Math.pow(x[0] * largeScale, 2);
            case NORM -> {
                if (Double.isInfinite(x[0])) {
                    yield Math.sqrt(x[2]) / largeScale;
                }
                yield x[0] < 1 / threshold ? Math.sqrt(x[1]) / smallScale : Math.sqrt(x[0]);
            }
            default -> throw new AssertionError("no reference for " + op);
        };
    }

    private static double computeMean(DType type, double sum, double magnitude, double count) {
        boolean constant = sum != 0 && type.bitsOf(magnitude * count) == type.bitsOf(Math.abs(sum));
        return constant ? Math.copySign(magnitude, sum) : sum / count;
    }
}
