package dev.quadrille.runtime;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static dev.quadrille.testing.MemoryBudgets.MEBIBYTE;
import static dev.quadrille.testing.MemoryBudgets.withSpareBudget;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.OnEveryDevice;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** A write happens completely or not at all. */
class AtomicWriteTest {
    @OnEveryDevice
    void writeOfAFailingValueThrowsAndKeepsTheMatrix() {
        List<UnaryOperator<Matrix>> states = List.of(m -> m, m -> m.add(0), m -> m.set(0, 0, 1), m -> m.set("0", 1));
        List<Consumer<Matrix>> writes = List.of(
                m -> m.set("0", m.takeRows(column(7))),
                m -> m.set(ALL, ALL, m.takeRows(column(7)).eval()),
                m -> m.set(1, 0, m.takeRows(column(7)).sum()),
                m -> m.assign(m.takeRows(column(7))),
                m -> m.addInPlace(m.takeRows(column(7)).on("cpu").exp()),
                m -> m.setWhere(m.takeRows(column(7)).gt(0), 9),
                m -> m.setWhere(m.gt(0), m.takeRows(column(7))));
        for (UnaryOperator<Matrix> state : states) {
            for (Consumer<Matrix> write : writes) {
                Matrix m = state.apply(column(1, 2, 3, 4, 5));
                assertFails(ErrorCode.BAD_INDEX, () -> write.accept(m));
                assertElements(m, "1; 2; 3; 4; 5");
            }
        }
    }

    @OnEveryDevice
    void integerDivisionByZeroThrowsAtTheWrite() {
        for (long size : new long[] {3, 200_000}) {
            Matrix m = full(size, 1, 6.0, DType.I64);
            Matrix quotient = m.floorDiv(arange(size).to(DType.I64).reshape(size, 1));

            assertFails(ErrorCode.BAD_ARGUMENT, () -> m.subInPlace(quotient), "divided by zero");
            assertFails(ErrorCode.BAD_ARGUMENT, () -> m.assign(quotient), "divided by zero");
            assertThat(m.toVector()).containsOnly(6);
        }
    }

    @OnEveryDevice
    void writesWithoutGuardsLaunchNothingAndAGuardIsCheckedOnce() {
        Matrix m = column(1, 2, 3);
        Matrix reversed = m.takeRows(column(2, 1, 0));
        m.addInPlace(reversed);
        long launches = session().stats().launches();
        m.addInPlace(reversed).subInPlace(1).setWhere(m.gt(6), 0).set("0", m.sum());

        assertThat(session().stats().launches()).isEqualTo(launches);
        assertElements(m, "15; 5; 4");
    }

    @OnEveryDevice
    void writeThatDoesNotFitInMemoryThrowsAndKeepsTheMatrix() {
        withSpareBudget(12 * MEBIBYTE, () -> {
            Matrix small = row(1, 2);
            assertFails(
                    ErrorCode.OUT_OF_MEMORY,
                    () -> small.assign(ones(2048, 2048).cumsum(0).sum()));
            assertElements(small, "1 2");

            Matrix large = ones(1024, 1024).eval();
            assertFails(ErrorCode.OUT_OF_MEMORY, () -> large.addInPlace(large.t()));
            assertElements(large.max(), "1");
        });
    }

    @OnEveryDevice
    void interruptedWriteLeavesAllOldOrAllNewElements() {
        Matrix m = zeros(3000, 2000).set(0, 0, 0.0);
        Matrix ones = ones(3000, 2000).eval();
        Thread writer = Thread.currentThread();
        for (int attempt = 1; attempt <= 12; attempt++) {
            Range rows = attempt % 2 == 0 ? ALL : range(0, 700);
            m.set(0, 0, m.get(0, 0));
            double expected = m.get(0, 0);
            long delayNanos = attempt * 800_000L;
            CompletableFuture<Void> interrupter = CompletableFuture.runAsync(() -> {
                LockSupport.parkNanos(delayNanos);
                writer.interrupt();
            });
            try {
                m.set(rows, ALL, ones.slice(rows, ALL).mul(attempt));
                expected = attempt;
                m.eval();
            } catch (QuadrilleException failure) {
                assertThat(failure.code()).isEqualTo(ErrorCode.INTERRUPTED);
            }
            interrupter.join();
            Thread.interrupted();
            assertThat(m.head(700).eq(expected).all().item()).isEqualTo(1);
        }
    }

    @Test
    void readInProgressDoesNotSeeAWrite() {
        Devices.runOn("cpu", () -> {
            Matrix m = zeros(100, 100).set(0, 0, 1.0);
            List<Long> observed = session().hostAccess().read(peekNode(m), elements -> {
                m.set("0, :", 5).set(1, 0, 5.0);
                return List.of(DType.F64.read(elements, 1), DType.F64.read(elements, 100));
            });

            assertThat(observed).containsOnly(0L);
            assertElements(m.sum(), "505");
        });
    }
}
