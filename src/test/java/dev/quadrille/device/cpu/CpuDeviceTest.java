package dev.quadrille.device.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.device.Memory;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.graph.ErrorCode;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CpuDeviceTest {
    private static final double PARALLEL_WORK = 1e9;

    @ParameterizedTest
    @ValueSource(longs = {1, 1000, 5 << 20})
    void memoryIsAlignedToACacheLine(long bytes) {
        Memory memory = InstructionSet.HOST.createDevice().allocate(bytes);
        assertThat(memory.bytes()).isEqualTo(bytes);
        assertThat(memory.getHostAddress() % NativeMemory.CACHE_LINE_BYTES).isZero();
        memory.free();
    }

    @Test
    void failedAllocationReportsRequestedSize() {
        assertThatThrownBy(() -> InstructionSet.HOST.createDevice().allocate(1L << 60))
                .hasFieldOrPropertyWithValue("code", ErrorCode.OUT_OF_MEMORY)
                .hasMessageContaining(Long.toString(1L << 60));
    }

    @Test
    void everyTaskRunsOnce() {
        ThreadPool pool = new ThreadPool(4);
        for (int count = 1; count < 300; count++) {
            AtomicIntegerArray runCounts = new AtomicIntegerArray(count);
            pool.run(count, PARALLEL_WORK, (worker, index) -> runCounts.incrementAndGet(index));
            assertThat(IntStream.range(0, count).map(runCounts::get)).containsOnly(1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void interruptIsThrownAfterAllTasksStop(int threadCount) {
        ThreadPool pool = new ThreadPool(threadCount);
        Thread caller = Thread.currentThread();
        AtomicInteger startedCount = new AtomicInteger();
        AtomicInteger finishedCount = new AtomicInteger();
        assertThatThrownBy(() -> pool.run(10_000, PARALLEL_WORK, (worker, index) -> {
                    if (startedCount.incrementAndGet() == 5) {
                        caller.interrupt();
                    }
                    LockSupport.parkNanos(1_000_000);
                    finishedCount.incrementAndGet();
                }))
                .hasFieldOrPropertyWithValue("code", ErrorCode.INTERRUPTED);
        assertThat(finishedCount.get()).isEqualTo(startedCount.get()).isLessThan(10_000);
        assertThat(caller.isInterrupted()).isFalse();
    }
}
