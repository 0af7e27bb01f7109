package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.LoopTrace;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.IndexNodes;
import dev.quadrille.session.Session;

/**
 * Counter-based random matrices. An element depends only on its index and a key from the session, so it is generated on
 * the device.
 */
public final class RandomMatrices {
    private static final int F16_PRECISION = 11;

    private RandomMatrices() {}

    /** Generates multiples of the spacing of {@code type} just below 1, so that no value rounds up to 1. */
    public static Matrix uniform(long rows, long cols, DType type) {
        requireFloating("rand", type);
        int precision = type == DType.F64 ? Double.PRECISION : type == DType.F32 ? Float.PRECISION : F16_PRECISION;
        Node numerators = drawNumerators(rows, cols);
        Node truncated = type == DType.F64
                ? numerators
                : apply(Op.AND, numerators, IndexNodes.constant(numerators, -1L << (Double.PRECISION - precision)));
        return Matrix.of(cast(toFractions(truncated, type.arithmetic()), type));
    }

    /** Uses the Box-Muller transform, in {@code F32} for the narrower types, from the same random bits. */
    public static Matrix normal(long rows, long cols, DType type) {
        requireFloating("randn", type);
        Node radius = apply(
                Op.SQRT, multiplyByConstant(computeLogComplement(drawNumerators(rows, cols), type.arithmetic()), -2));
        Node direction =
                apply(Op.COS, multiplyByConstant(toFractions(drawNumerators(rows, cols), type.arithmetic()), Math.TAU));
        return Matrix.of(cast(apply(Op.MUL, radius, direction), type));
    }

    /** log(1 - x) for the fractions x. */
    private static Node computeLogComplement(Node numerators, DType type) {
        Node fractions = toFractions(numerators, type);
        Node one = Leaves.constantLike(fractions, 1);
        if (type == DType.F64) {
            return apply(Op.LOG, apply(Op.SUB, one, fractions));
        }
        // Subtracting in integers keeps 1 - x above 0. Near 1, its rounding error is added back to the logarithm.
        Node complement =
                toFractions(apply(Op.SUB, IndexNodes.constant(numerators, 1L << Double.PRECISION), numerators), type);
        Node roundingError = apply(Op.SUB, apply(Op.SUB, one, complement), fractions);
        return apply(Op.ADD, apply(Op.LOG, complement), roundingError);
    }

    /** Computes {@code low + floor((high - low) * u)} for a 128-bit fraction u, so the bias is below 2^-64. */
    public static Matrix integers(long low, long high, long rows, long cols) {
        if (low >= high) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INTERVAL,
                    "randint",
                    "low=" + low + " must be less than high=" + high + "; the arguments are low, high, rows, cols");
        }
        Node leading = drawBits(rows, cols);
        Node length = Leaves.scalar(leading.device(), DType.U64, 1, 1, high - low);
        Node lowProduct = apply(Op.MUL, leading, length);
        Node carry = apply(
                Op.LT, apply(Op.ADD, lowProduct, apply(Op.MULTIPLY_HIGH, drawBits(rows, cols), length)), lowProduct);
        Node offset = cast(apply(Op.ADD, apply(Op.MULTIPLY_HIGH, leading, length), carry), DType.I64);
        return Matrix.of(apply(Op.ADD, offset, Leaves.scalar(leading.device(), DType.I64, 1, 1, low)));
    }

    public static Matrix permutation(long count) {
        Node keys = cast(drawBits(1, IndexChecks.requireCount("permutation", "count", count)), DType.I64);
        return Matrix.of(Vectors.asColumn(Sorting.argsort(keys, Axis.AXIS_1)));
    }

    private static Node drawBits(long rows, long cols) {
        Node counters = cast(Leaves.iota(MatrixFactory.getCurrentDevice(), rows, cols), DType.U64);
        Node key = Leaves.scalar(
                counters.device(), DType.U64, 1, 1, Session.current().random().nextKey());
        return apply(Op.RANDOM_BITS, LoopTrace.mixIndices(key), counters);
    }

    /** Uniform {@code I64} values from 0 to 2^53 - 1. */
    private static Node drawNumerators(long rows, long cols) {
        return cast(apply(Op.HIGH_53_BITS, drawBits(rows, cols)), DType.I64);
    }

    private static Node toFractions(Node numerators, DType type) {
        return multiplyByConstant(cast(numerators, type), Math.scalb(1.0, -Double.PRECISION));
    }

    private static Node multiplyByConstant(Node input, double factor) {
        return apply(Op.MUL, input, Leaves.constantLike(input, factor));
    }

    private static void requireFloating(String operation, DType type) {
        if (!type.isFloating()) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED, operation, "type " + type + " is not floating; use randint for integers");
        }
    }
}
