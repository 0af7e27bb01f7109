package dev.quadrille.runtime;

import static dev.quadrille.Workbench.eigh;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.full;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static dev.quadrille.testing.MemoryBudgets.MEBIBYTE;
import static dev.quadrille.testing.MemoryBudgets.withSpareBudget;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.OnEveryDevice;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MemoryTest {

    @Test
    @Tag("large")
    void fiveThousandLargeResultsUseBoundedMemory() {
        assertThat(measurePeakBytes(2048, 5000)).isLessThan(Session.current().memoryBudget() / 2);
    }

    @OnEveryDevice
    void loopWithoutExplicitReleaseFitsSmallBudget() {
        withSpareBudget(
                64 * MEBIBYTE, () -> assertThat(measurePeakBytes(512, 200)).isPositive());
    }

    @OnEveryDevice
    void outOfMemoryReportsSizesAndPreservesMatrices() {
        withSpareBudget(64 * MEBIBYTE, () -> {
            List<Matrix> retained = new ArrayList<>();
            assertThatExceptionOfType(QuadrilleException.class)
                    .isThrownBy(() -> {
                        while (true) {
                            retained.add(full(1024, 1024, retained.size()).eval());
                        }
                    })
                    .withMessageMatching(".*8.0 MiB requested, .*iB live, limit .*iB.*")
                    .matches(error -> error.code() == ErrorCode.OUT_OF_MEMORY);

            Matrix last = retained.getLast();
            int count = retained.size();
            retained.clear();
            assertThat(last.add(1).get(1023, 1023)).isEqualTo(count);
        });
    }

    @Test
    void pendingGraphDoesNotRetainEveryLoopInput() {
        withSpareBudget(2 * PendingGraphLimiter.MAX_PINNED_BYTES, () -> {
            Matrix total = full(1024, 1024, 0.0).eval();
            for (int k = 0; k < 120; k++) {
                total = total.add(full(1024, 1024, 1.0).eval());
            }
            assertThat(total.get(5, 5)).isEqualTo(120);
        });
    }

    @OnEveryDevice
    void systemAllocationFailureThrowsOutOfMemory() {
        withSpareBudget(Long.MAX_VALUE / 2, () -> {
            Matrix earlier = full(1, 2, 3.0).eval();

            assertFails(ErrorCode.OUT_OF_MEMORY, full(1 << 25, 1 << 25, 1.0)::eval, "8.0 PiB requested");
            assertElements(earlier.add(1), "4 4");
        });
    }

    @Test
    void lapackWorkspaceCountsAgainstBudget() {
        Devices.runOn("cpu", () -> {
            Matrix twoMebibytes = eye(512).eval();

            withSpareBudget(5 * MEBIBYTE, () -> assertFails(ErrorCode.OUT_OF_MEMORY, () -> eigh(twoMebibytes)));
            withSpareBudget(
                    7 * MEBIBYTE,
                    () -> assertElements(eigh(twoMebibytes).values().sum(), "512"));
        });
    }

    private static long measurePeakBytes(int size, int iterationCount) {
        Matrix x = full(size, size, 0.0, DType.F32).eval();
        long peak = 0;
        for (int iteration = 0; iteration < iterationCount; iteration++) {
            x = x.add(1).eval();
            peak = Math.max(peak, Session.current().stats().liveBytes());
        }
        assertThat(x.get(size - 1, size - 1)).isEqualTo(iterationCount);
        return peak;
    }
}
