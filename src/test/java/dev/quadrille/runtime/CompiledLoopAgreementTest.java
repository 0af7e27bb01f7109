package dev.quadrille.runtime;

import static dev.quadrille.Workbench.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.OnEveryDevice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares compiled loops with the same operations in a Java loop. */
class CompiledLoopAgreementTest {
    /** Each maps a floating-point matrix to another of the same shape and type. */
    private static final List<UnaryOperator<Matrix>> OPERATIONS = List.of(
            m -> m.mul(1.5).add(m.roll(1, -1)).sub(m.flip(1)).sin(),
            m -> m.sub(m.mean(0)).add(m.sum(1)).div(m.norm().add(1)),
            m -> m.softmax(1).pow(3).add(m.sum().sin()).add(m.cos().prod(1)),
            m -> m.matmul(m.t().matmul(m)).tanh(),
            m -> m.mul(m.matmul(m.row(0).t())).add(m.col(0).t().matmul(m)),
            m -> where(m.gt(m.min(1)).and(m.lt(m.max(0))), m, m.argmax(1).to(m.dtype())),
            m -> m.takeRows(m.col(0).mul(100).to(DType.I32).mod(m.rows()))
                    .to(DType.F16)
                    .to(m.dtype()),
            m -> vstack(m.slice("1:, :"), m.row(0).neg()).pad(1).slice("2:, :-2"));

    @ParameterizedTest
    @CsvSource({"2, 1, F64", "3, 2, F32", "4, 5, F64", "8, 8, F64", "40, 3, F64", "130, 2, F32", "70, 70, F64"})
    void cpuLoopHasSameBitsAsJavaLoop(long rows, long cols, DType type) {
        Devices.runOn("cpu", () -> {
            List<UnaryOperator<Matrix>> operations = new ArrayList<>(OPERATIONS);
            operations.add(m -> m.cumsum(0).sort(1).cos());
            compare(rows, cols, type, operations, 0);
        });
    }

    @OnEveryDevice
    void loopAgreesWithJavaLoopOnEveryDevice() {
        compare(4, 5, DType.F64, List.of(OPERATIONS.get(2), OPERATIONS.get(3), OPERATIONS.get(5)), 1e-12);
    }

    private static void compare(
            long rows, long cols, DType type, List<UnaryOperator<Matrix>> operations, double tolerance) {
        seed(rows * cols);
        Matrix initial = rand(rows, cols, type).eval();
        UnaryOperator<List<Matrix>> step = state -> IntStream.range(0, operations.size())
                .mapToObj(index -> operations.get(index).apply(state.get(index)))
                .toList();
        List<Matrix> expected = Collections.nCopies(operations.size(), initial);
        List<Matrix> actual = forLoop(3, expected, (i, state) -> step.apply(state));
        for (int iteration = 0; iteration < 3; iteration++) {
            // Reshaping gives row-major results, as the states of a compiled loop are.
            expected = step.apply(expected).stream()
                    .map(m -> m.reshape(rows, cols))
                    .toList();
            expected.forEach(Matrix::toVector);
        }
        for (int index = 0; index < operations.size(); index++) {
            assertThat(actual.get(index).toVector())
                    .as("operation %d", index)
                    .containsExactly(expected.get(index).toVector(), offset(tolerance));
        }
    }
}
