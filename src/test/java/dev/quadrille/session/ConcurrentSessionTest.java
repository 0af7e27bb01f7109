package dev.quadrille.session;

import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.full;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.scope;
import static dev.quadrille.Workbench.solve;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.OnEveryDevice;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

class ConcurrentSessionTest {
    private static final int THREADS = 8;
    private static final int ITERATIONS = 40;
    private static final int WORKERS = THREADS + 1;
    private static final int MATRIX_SIZE = 48;

    @OnEveryDevice
    void eightThreadsAndAParallelStreamShareMatricesUnderForcedCollections() {
        SharedMatrices shared = new SharedMatrices(
                full(MATRIX_SIZE, MATRIX_SIZE, 1.0).eval(),
                full(MATRIX_SIZE, MATRIX_SIZE, 1.0).eval().add(1),
                full(2, 2, 0.0),
                full(WORKERS, ITERATIONS, 0.0));

        try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            List<CompletableFuture<Void>> running = IntStream.range(0, THREADS)
                    .mapToObj(worker -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, ITERATIONS)
                                    .forEach(iteration -> shared.runIteration(worker, iteration)),
                            threads))
                    .toList();
            IntStream.range(0, ITERATIONS).parallel().forEach(iteration -> shared.runIteration(THREADS, iteration));
            running.forEach(CompletableFuture::join);
        }

        assertThat(shared.total.toVector()).containsOnly(WORKERS * ITERATIONS);
        assertThat(shared.visits.toVector()).containsOnly(1);
        assertThat(shared.ones.toVector()).containsOnly(1);
    }

    private record SharedMatrices(Matrix ones, Matrix unevaluatedTwos, Matrix total, Matrix visits) {
        void runIteration(int worker, int iteration) {
            if ((worker * ITERATIONS + iteration) % 31 == 0) {
                System.gc();
            }
            double k = worker * ITERATIONS + iteration;
            Matrix local = ones.mul(k).eval();
            Matrix twice = switch ((worker + iteration) % 4) {
                case 0 -> local.mul(unevaluatedTwos);
                case 1 -> scope(() -> local.add(local).eval().t());
                case 2 -> solve(eye(MATRIX_SIZE).mul(0.5), local);
                default -> grad(local.square().sum(), local);
            };
            total.addInPlace(1);
            visits.set(worker, iteration, 1.0);
            assertThat(twice.matmul(ones).toVector()).containsOnly(2 * k * MATRIX_SIZE);
        }
    }
}
