package dev.quadrille.contract;

import static dev.quadrille.functions.MatrixFunctions.scalar;
import static dev.quadrille.functions.MatrixFunctions.where;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Primitive;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.testing.OnEveryDevice;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Every element-wise operation and cast, on every pair of edge values of every type. */
class ElementwiseContractTest {
    /** OpenCL's largest error bound for a math function. */
    private static final double GPU_ULPS = 16;

    /** The CPU's bound of 2 ulps, plus the error of the reference. */
    private static final double CPU_ULPS = 4;

    private static final Set<Op> INTERNAL = EnumSet.of(
            Op.SORT_KEY, Op.ORDERED_BITS, Op.FROM_ORDERED_BITS, Op.RANDOM_BITS, Op.MULTIPLY_HIGH, Op.HIGH_53_BITS);

    /** SpecialFunctionsTest compares these with mpmath on every device. */
    private static final Set<Op> SPECIAL = EnumSet.range(Op.ERFC, Op.LOG_ADD_EXP);

    @OnEveryDevice
    void everyOperationMatchesReferenceInEveryType() {
        List<String> mismatches = new ArrayList<>();
        for (DType type : DType.listRealTypes()) {
            ComparisonBatch batch = new ComparisonBatch();
            long[] values = ContractInputs.getEdgeValues(type);
            Matrix left = ReferenceMatrix.of(type, values.length, values.length, (i, j) -> values[(int) i])
                    .toMatrix();
            Matrix right = ReferenceMatrix.of(type, values.length, values.length, (i, j) -> values[(int) j])
                    .toMatrix();
            for (Op op : Op.values()) {
                if (!INTERNAL.contains(op)
                        && !SPECIAL.contains(op)
                        && !ReferenceMoments.OPERATIONS.contains(op)
                        && isDefined(op, type)
                        && shouldCompile(op, type)) {
                    batch.add(op + " of " + type, applyOperation(op, left, right), getUlpTolerance(op), 0);
                }
            }
            for (DType target : DType.listRealTypes()) {
                batch.add(type + " to " + target, right.to(target), 0, 0);
            }
            batch.add("where of " + type, where(left, left, right), 0, 0);
            mismatches.addAll(batch.findMismatches());
        }
        assertThat(mismatches).isEmpty();
    }

    @OnEveryDevice
    void multiplyHighIsExact() {
        long[] values = ContractInputs.getEdgeValues(DType.U64);
        Matrix column = ReferenceMatrix.of(DType.U64, values.length, 1, (i, j) -> values[(int) i])
                .toMatrix();
        ComparisonBatch batch = new ComparisonBatch();
        batch.add("multiplyHigh", applyOperation(Op.MULTIPLY_HIGH, column, column.t()), 0, 0);
        assertThat(batch.findMismatches()).isEmpty();
    }

    /** Applies {@code op} to operands in its integer domain: no zero divisor and no negative exponent. */
    static Matrix applyOperation(Op op, Matrix left, Matrix right) {
        if (op.arity() == 1) {
            return Matrix.of(Elementwise.apply(op, captureNode(right)));
        }
        Matrix second = right;
        if (!right.dtype().isFloating() && (op == Op.MOD || op == Op.FLOOR_DIV || op == Op.POW)) {
            second = op == Op.POW ? right.relu() : where(right, right, scalar(1, right.dtype()));
        }
        return Matrix.of(Elementwise.apply(op, captureNode(left), captureNode(second)));
    }

    static boolean isDefined(Op op, DType type) {
        return switch (op) {
            case AND, OR, XOR, NOT -> !type.isFloating();
            case SUB, NEG, SIGN -> type != DType.BOOL;
            default -> true;
        };
    }

    // A math function of integers is a cast plus a floating-point function. Both are covered, and GPUs compile it
    // slowly.
    private static boolean shouldCompile(Op op, DType type) {
        boolean onIntegers = op == Op.POW || op == Op.MOD || op == Op.FLOOR_DIV;
        return type.isFloating() || onIntegers || op.cost() < Primitive.Cost.FUNCTION || isCpu();
    }

    private static double getUlpTolerance(Op op) {
        if (op.cost() < Primitive.Cost.FUNCTION || op == Op.MOD) {
            return 0;
        }
        return isCpu() ? CPU_ULPS : GPU_ULPS;
    }

    private static boolean isCpu() {
        return Session.current().device().name().equals("cpu");
    }
}
