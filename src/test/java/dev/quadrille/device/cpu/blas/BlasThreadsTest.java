package dev.quadrille.device.cpu.blas;

import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class BlasThreadsTest {
    @Test
    @Timeout(120)
    void abandonedCallDoesNotBlockLaterCalls() {
        Thread caller = Thread.currentThread();
        CompletableFuture<Integer> callResult = new CompletableFuture<>();
        try {
            assertFails(
                    ErrorCode.INTERRUPTED,
                    () -> BlasThreads.runOnLargeStack("svd", true, () -> {
                        caller.interrupt();
                        return callResult.join();
                    }));

            Devices.runOn("cpu", () -> {
                for (int size : new int[] {20, 400}) {
                    Matrix product = ones(size, size).eval().matmul(eye(size).mul(6));
                    assertThat(solve(eye(size).mul(2), product).mean().item()).isEqualTo(3);
                }
            });
        } finally {
            callResult.complete(0);
        }
    }
}
