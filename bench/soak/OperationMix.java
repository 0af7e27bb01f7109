import static dev.quadrille.Workbench.*;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;

/** Operations on matrices of random shapes. Each result is evaluated, read back and checked. */
final class OperationMix {
    private static final int RETAINED_MATRIX_COUNT = 64;
    private static final int MEAN_USES_PER_MATRIX = 8;
    private static final int LARGE_MATRIX_INTERVAL = 500;

    private static final int UNIQUE_EXPRESSION_SIZE = 64;

    /** Each evaluates to 1 for any matrix with elements from 1 to 2. */
    private static final List<UnaryOperator<Matrix>> IDENTITIES = List.of(
            x -> x.sin().square().add(x.cos().square()).max(),
            x -> x.softmax(1).sum(1).mean(),
            x -> x.div(x.mean(0)).mean(),
            x -> x.matmul(x.t()).trace().div(x.square().sum()),
            x -> x.takeAlong(x.argmax(1), 1).eq(x.max(1)).all(),
            x -> x.sort(1).col(0).eq(x.min(1)).all(),
            x -> x.cumsum(0).row(-1).div(x.sum(0)).mean(),
            x -> x.roll(1, 2).flip(0).sum().div(x.sum()),
            x -> vstack(x, x).mean().div(x.mean()),
            x -> x.filterRows(x.col(0).ge(x.col(0).max()))
                    .col(0)
                    .max()
                    .div(x.col(0).max()),
            x -> x.copy().set(0, 0, 3.0).addInPlace(1).max().div(4),
            x -> grad(x.square().sum(), x).div(x).mean().div(2),
            x -> solve(diagMatrix(x.col(0)), x.col(0)).mean(),
            x -> scope(() -> x.log().eval().exp().div(x).mean()),
            x -> calc("mean((x + 1) / (1 + x))", Map.of("x", x)),
            x -> x.on("cpu").neg().on(x.device()).div(x).abs().min(),
            OperationMix::recoverFromInvalidIndex);

    private static final List<UnaryOperator<Matrix>> UNARY_OPERATIONS = List.of(
            x -> x.add(1),
            x -> x.mul(0.5),
            x -> x.div(3),
            x -> x.maximum(0.25),
            x -> x.abs().sqrt());

    private final Random random = new Random(1);
    private final Matrix[] retained = new Matrix[RETAINED_MATRIX_COUNT];
    private long uniqueExpressionCount;

    void runRandomOperation() {
        int slot = random.nextInt(retained.length);
        if (retained[slot] == null || random.nextInt(MEAN_USES_PER_MATRIX) == 0) {
            int maxDimension = random.nextInt(LARGE_MATRIX_INTERVAL) == 0 ? 600 : 48;
            DType type = random.nextBoolean() ? DType.F64 : DType.F32;
            retained[slot] = rand(random.nextLong(2, maxDimension), random.nextLong(2, maxDimension), type)
                    .add(1)
                    .eval();
        }
        int identityIndex = random.nextInt(IDENTITIES.size());
        assertEqualsOne(IDENTITIES.get(identityIndex).apply(retained[slot]), "identity " + identityIndex);
    }

    /** The digits of a counter select the operations, so each expression misses every cache. */
    void runUniqueExpression() {
        uniqueExpressionCount++;
        Matrix x = rand(UNIQUE_EXPRESSION_SIZE, UNIQUE_EXPRESSION_SIZE).eval();
        for (long digits = uniqueExpressionCount; digits > 0; digits /= UNARY_OPERATIONS.size()) {
            x = UNARY_OPERATIONS.get((int) (digits % UNARY_OPERATIONS.size())).apply(x);
        }
        assertEqualsOne(x.gt(-1).all(), "new expression " + uniqueExpressionCount);
    }

    private static Matrix recoverFromInvalidIndex(Matrix x) {
        try {
            return x.takeRows(column(x.rows())).eval().isNaN().any();
        } catch (QuadrilleException expected) {
            return x.isFinite().all();
        }
    }

    private static void assertEqualsOne(Matrix actual, String name) {
        if (!(Math.abs(actual.item() - 1) < 1e-4)) {
            throw new AssertionError(name + ": expected 1, got " + actual.item());
        }
    }
}
