package dev.quadrille.contract;

import static dev.quadrille.functions.MatrixFunctions.eval;
import static dev.quadrille.functions.MatrixFunctions.vstack;
import static dev.quadrille.functions.MatrixFunctions.where;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.OnEveryDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Random graphs give the same bits whether they are fused or evaluated one operation at a time. */
class FusionEquivalenceTest {
    private static final List<DType> TYPES = List.of(DType.F64, DType.F32, DType.I32, DType.F16, DType.I8);

    /** Each maps two square matrices to one of the same size. Sums are of small integers, so they are exact. */
    private static final List<BinaryOperator<Matrix>> STEPS = List.of(
            Matrix::add,
            Matrix::sub,
            Matrix::mul,
            Matrix::fmax,
            (a, b) -> a.div(b.abs().add(1)),
            (a, b) -> a.mul(3).add(b),
            (a, b) -> a.tanh(),
            (a, b) -> a.to(DType.I16),
            (a, b) -> where(a.lt(b), a, b.neg()),
            (a, b) -> a.t(),
            (a, b) -> a.flip(0).flip(1),
            (a, b) -> a.roll(1, -2),
            (a, b) -> a.shift(-1, 1, 2),
            (a, b) -> a.shift(2, 0, Edge.REFLECT),
            (a, b) -> a.t().reshape(1, -1).flip(1).reshape(a.rows(), -1),
            (a, b) -> a.add(b.row(-1)),
            (a, b) -> a.sub(b.diag()),
            (a, b) -> a.triu(),
            (a, b) -> vstack(a.slice("1:"), b.head(1)),
            (a, b) -> a.copy().set("::2, 1:", b.slice("::2, :-1")),
            (a, b) -> a.sub(b.max(1)),
            (a, b) -> a.sub(a.min(0)),
            (a, b) -> a.minimum(b.max()),
            (a, b) -> a.add(b.gt(0).sum(0).to(a.dtype())),
            (a, b) -> a.add(a.gt(b).sum(1).t().to(a.dtype())),
            (a, b) -> a.gt(0).cumsum(1),
            (a, b) -> a.takeRows(b.argmax(1)),
            (a, b) -> a.sort(0),
            (a, b) -> a.gt(0).to(DType.F32).matmul(b.lt(1).to(DType.F32)),
            (a, b) -> a.gt(0)
                    .to(DType.F64)
                    .t()
                    .matmul(b.gt(0).to(DType.F64))
                    .mul(2)
                    .add(b));

    @Test
    void fusedResultsAreBitIdenticalOnCpu() {
        Random random = new Random(20270105);
        Devices.runOn("cpu", () -> {
            for (int program = 0; program < 300; program++) {
                assertFusedEqualsUnfused(
                        random.ints(random.nextInt(5, 45), 0, 1000).boxed().toList());
            }
        });
    }

    @OnEveryDevice
    void fusedResultsAreBitIdentical() {
        Random random = new Random(7);
        for (int program = 0; program < 5; program++) {
            assertFusedEqualsUnfused(random.ints(20, 0, 1000).boxed().toList());
        }
    }

    @OnEveryDevice
    void scalarFallbackIsCorrectInStridedRows() {
        Matrix huge = ContractInputs.createExact(DType.F64, 5, 80)
                .toMatrix()
                .mul(1e200)
                .eval();
        Matrix unfused = huge.slice(":, 3:73").eval().sin().eval();
        assertThat(huge.slice(":, 3:73").sin().pad(1).toArray())
                .isDeepEqualTo(unfused.pad(1).toArray());
    }

    private static void assertFusedEqualsUnfused(List<Integer> choices) {
        List<Matrix> fused = runProgram(choices, UnaryOperator.identity());
        List<Matrix> unfused = runProgram(choices, Matrix::eval);
        eval(fused.getLast(), fused.get(fused.size() / 2));
        for (int index : new int[] {fused.size() - 1, fused.size() / 2}) {
            assertThat(ReferenceMatrix.read(captureNode(fused.get(index)))
                            .findMismatch(ReferenceMatrix.read(captureNode(unfused.get(index))), 0, 0))
                    .as("value %d of %s", index, choices)
                    .isEmpty();
        }
    }

    /** The first two {@code choices} select the input, and each following triple selects a step and its operands. */
    private static List<Matrix> runProgram(List<Integer> choices, UnaryOperator<Matrix> afterEachStep) {
        // From 64 columns on, the CPU back end traverses tiles row by row.
        int size = 1 + choices.get(1) % 37 + (choices.get(1) % 4 == 0 ? 63 : 0);
        Matrix input = ContractInputs.createExact(TYPES.get(choices.get(0) % TYPES.size()), size, size)
                .toMatrix();
        List<Matrix> values = new ArrayList<>(List.of(input, input.t().flip(1)));
        for (int index = 2; index + 2 < choices.size(); index += 3) {
            Matrix recent = values.get(values.size() - 1 - choices.get(index + 1) % 2);
            Matrix other = values.get(choices.get(index + 2) % values.size());
            values.add(afterEachStep.apply(
                    STEPS.get(choices.get(index) % STEPS.size()).apply(recent, other)));
        }
        return values;
    }
}
