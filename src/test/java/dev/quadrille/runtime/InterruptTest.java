package dev.quadrille.runtime;

import static dev.quadrille.Workbench.full;
import static dev.quadrille.Workbench.polyval;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.OnEveryDevice;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InterruptTest {
    private static final long POLL_INTERVAL_NANOS = 20_000_000;

    @OnEveryDevice
    void interruptedEvaluationCanBeRetried() {
        Matrix unevaluated = row(1, 2).mul(3);
        Thread.currentThread().interrupt();

        assertFails(ErrorCode.INTERRUPTED, unevaluated::eval);
        assertElements(unevaluated, "3 6");
    }

    @Test
    void loopWithoutLaunchesIsInterruptible() {
        Thread.currentThread().interrupt();

        assertFails(ErrorCode.INTERRUPTED, () -> polyval(full(1L << 40, 1, 1.0), full(0, 3, 1.0)));
    }

    /** Even one thread's part of these sums would take days. */
    @ParameterizedTest
    @CsvSource({"1, 72057594037927936", "72057594037927936, 1", "268435456, 268435456"})
    void cpuKernelIsInterruptible(long rows, long cols) {
        Devices.runOn("cpu", () -> {
            Matrix earlier = row(1, 2).mul(3).eval();
            rand(300, 300).sum().eval();
            interruptAfterLaunches(1);

            assertFails(ErrorCode.INTERRUPTED, rand(rows, cols).sum()::eval);
            assertElements(earlier.add(1), "4 7");
        });
    }

    @OnEveryDevice
    void interruptedLoopPreservesCompletedWrites() {
        Matrix counts = full(300, 300, 0.0);
        AtomicInteger steps = new AtomicInteger();
        interruptAfterLaunches(5);

        assertFails(ErrorCode.INTERRUPTED, () -> {
            while (true) {
                counts.addInPlace(1);
                steps.incrementAndGet();
                counts.eval();
            }
        });
        assertThat(counts.toVector()).containsOnly(steps.get());
    }

    private static void interruptAfterLaunches(int count) {
        Thread caller = Thread.currentThread();
        long targetLaunchCount = Session.current().counters().launches() + count;
        Thread.ofPlatform().daemon().start(() -> {
            do {
                LockSupport.parkNanos(POLL_INTERVAL_NANOS);
            } while (Session.current().counters().launches() < targetLaunchCount);
            caller.interrupt();
        });
    }
}
