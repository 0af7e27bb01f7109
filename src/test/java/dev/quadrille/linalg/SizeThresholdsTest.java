package dev.quadrille.linalg;

import static dev.quadrille.Workbench.cholesky;
import static dev.quadrille.Workbench.cond;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.generate;
import static dev.quadrille.Workbench.inv;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.qr;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.linalg.LinalgFixtures.assertClose;
import static dev.quadrille.linalg.LinalgFixtures.assertOrthonormalColumns;
import static dev.quadrille.linalg.LinalgFixtures.createPositiveDefinite;
import static dev.quadrille.linalg.LinalgFixtures.createRandom;
import static dev.quadrille.linalg.LinalgFixtures.multiplyReference;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Norm;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Results and checks on both sides of the sizes at which the host solvers change their method or their thread. */
class SizeThresholdsTest {
    @ParameterizedTest
    @CsvSource({"16, 16", "17, 17", "33, 33", "90, 65", "40, 70", "5, 40", "1000, 70"})
    void qrReconstructsItsOperandWithAnyNumberOfBlocks(int rows, int cols) {
        Matrix a = createRandom(rows, cols, 1);
        Qr factors = qr(a);

        assertOrthonormalColumns(factors.q(), 1e-13);
        assertClose(multiplyReference(factors.q(), factors.r()), a, 1e-13);
        assertClose(qr(a.to(DType.F32)).q(), factors.q(), 1e-3);
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void solveRejectsADependentRowOrColumn(DType type) {
        for (int size : new int[] {3, 8, 40}) {
            Matrix a = createRandom(size, size, size).mul(100).round().to(type);
            Matrix singular =
                    a.takeRows(generate(size, 1, (row, _) -> row % (size - 1)).to(DType.I64));

            assertFails(ErrorCode.SINGULAR, () -> solve(singular, ones(size, 1).to(type)), "singular");
            assertFails(ErrorCode.SINGULAR, () -> inv(singular.t()), "singular");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void aNonFiniteElementIsFoundInEveryPartOfALargeOperand(DType type) {
        for (int index : new int[] {0, 90, 99}) {
            for (double value : new double[] {Double.NaN, Double.NEGATIVE_INFINITY}) {
                Matrix a = eye(100).to(type);
                a.set(index, index, value);

                assertFails(ErrorCode.BAD_ARGUMENT, () -> inv(a), "row " + index + ", column " + index);
            }
        }
    }

    @Test
    void finiteElementsWhoseSumOverflowsAreAccepted() {
        Matrix a = eye(40).mul(1e308);

        assertClose(solve(a, a), eye(40), 1e-15);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 30, 80})
    void choleskyEstimatesTheConditionNumberWithinAFactorOfFive(int size) {
        Matrix a = createPositiveDefinite(size, size);
        Matrix roots = a.diag().sqrt();
        double expected = cond(a.div(roots).div(roots.t()), Norm.ONE);

        assertThat(cholesky(a).condition()).isBetween(expected / 5, expected * 1.001);
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    void choleskyChecksEveryPairAndReadsTheLowerTriangle(DType type) {
        for (int col : new int[] {1, 63, 64, 69}) {
            Matrix a = eye(70).to(type);
            a.set(col - 1, col, 1e-9);
            assertClose(cholesky(a).l(), eye(70), 0);

            a.set(col - 1, col, 0.5);
            assertFails(ErrorCode.BAD_ARGUMENT, () -> cholesky(a), "not symmetric");
        }
    }

    @Test
    void concurrentSolvesDoNotShareScratchMemory() {
        IntStream.range(0, 200).parallel().forEach(seed -> {
            Matrix a = createPositiveDefinite(5, seed);

            assertClose(solve(a, a), eye(5), 1e-10);
        });
    }

    @Test
    void solversAndThreadedProductsRunOnVirtualThreadsAndSmallStacks() throws InterruptedException, ExecutionException {
        for (Thread.Builder builder :
                new Thread.Builder[] {Thread.ofVirtual(), Thread.ofPlatform().stackSize(256 << 10)}) {
            for (int size : new int[] {300, 400}) {
                Matrix a = createRandom(size, size, 1).on("cpu");
                FutureTask<Double> task = new FutureTask<>(() -> {
                    Matrix gram = a.t().matmul(a).eval();
                    return inv(a).matmul(a.matmul(gram)).sub(gram).abs().max().item();
                });
                builder.start(task);

                assertThat(task.get()).isLessThan(1e-7);
            }
        }
    }
}
