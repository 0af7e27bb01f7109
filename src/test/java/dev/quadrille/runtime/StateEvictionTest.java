package dev.quadrille.runtime;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A loop does not retain each of its states, but they all stay readable and differentiable. */
class StateEvictionTest {
    private static final int SIDE = 200;
    private static final long STATE_BYTES = (long) SIDE * SIDE * Double.BYTES;
    private static final int STEP_COUNT = 100;

    @BeforeEach
    void selectHost() {
        use("cpu");
    }

    private static long measureLiveBytes() {
        return ProcessRuntime.CONTEXTS.callLocked(() -> {
            var pool = ProcessRuntime.CONTEXTS.getHostContext().pool();
            pool.collectGarbage();
            return pool.liveBytes();
        });
    }

    /** Adds 1 to all rows but the first, and sets the first to {@code step}, which evaluates the matrix. */
    private static void writeStep(Matrix grid, int step) {
        grid.set("1:, :", grid.slice("1:, :").add(1));
        grid.set("0, :", step);
    }

    @Test
    void writeLoopRetainsFewVersions() {
        ProcessRuntime.CONTEXTS.runLocked(ProcessRuntime.CONTEXTS.retention()::releaseAll);
        Matrix grid = zeros(SIDE, SIDE).eval();
        long bytesBefore = measureLiveBytes();

        for (int step = 1; step <= STEP_COUNT; step++) {
            writeStep(grid, step);
        }

        assertThat(measureLiveBytes() - bytesBefore).isLessThan(STEP_COUNT / 4 * STATE_BYTES);
        assertThat(grid.toVector()).containsOnly(STEP_COUNT);
    }

    @Test
    void evictedVersionsKeepTheirValues() {
        Matrix grid = zeros(SIDE, SIDE).eval();
        List<Matrix> copies = new ArrayList<>();
        for (int step = 1; step <= 40; step++) {
            writeStep(grid, step);
            copies.add(grid.copy());
        }

        for (int step : new int[] {30, 7, 8, 40, 1, 16}) {
            assertThat(copies.get(step - 1).toVector()).containsOnly(step);
        }
    }

    @Test
    void versionWhoseBufferWasTakenOverIsNotEvicted() {
        Matrix grid = zeros(SIDE, SIDE).add(1).eval();
        grid.set("0, :", 2);
        Node takenOver = peekNode(grid);
        grid.set("1, :", 3);

        assertThat(ProcessRuntime.CONTEXTS.callLocked(() -> StateEviction.tryEvict(takenOver)))
                .isFalse();
        assertThat(grid.sum().item()).isEqualTo(SIDE * (SIDE + 3.0));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void randomWritesAgreeWithArrays(long seed) {
        int side = 70;
        Random random = new Random(seed);
        Matrix grid = zeros(side, side).eval();
        double[][] expected = new double[side][side];
        Map<Matrix, double[][]> copies = new LinkedHashMap<>();
        for (int step = 0; step < 250; step++) {
            double[][] before = Arrays.stream(expected).map(double[]::clone).toArray(double[][]::new);
            int kind = random.nextInt(12);
            if (kind == 0) {
                copies.put(grid.copy(), before);
            } else if (kind == 1) {
                grid.addInPlace(1);
                Arrays.stream(expected).forEach(row -> Arrays.setAll(row, column -> row[column] + 1));
            } else if (kind == 2) {
                grid.set(3, 4, step);
                expected[3][4] = step;
            } else if (kind < 5) {
                assertThat(grid.get(40, 41)).isEqualTo(expected[40][41]);
            } else {
                int rowCount = kind < 8 ? 1 : 40 + random.nextInt(3);
                int columnCount = 50 + random.nextInt(2);
                int source = random.nextInt(15);
                int target = random.nextInt(15);
                int increment = random.nextInt(2);
                Matrix block = grid.slice(range(source, source + rowCount), range(source, source + columnCount));
                grid.set(
                        range(target, target + rowCount),
                        range(target, target + columnCount),
                        increment == 0 ? block : block.add(increment));
                for (int row = 0; row < rowCount; row++) {
                    for (int column = 0; column < columnCount; column++) {
                        expected[target + row][target + column] = before[source + row][source + column] + increment;
                    }
                }
            }
        }

        assertThat(grid.toArray()).isDeepEqualTo(expected);
        copies.forEach((copy, elements) -> assertThat(copy.toArray()).isDeepEqualTo(elements));
    }

    @Test
    void gradientPassesThroughEvictedVersions() {
        Matrix rate = full(1, 1, 2).eval();
        Matrix grid = zeros(SIDE, SIDE).eval();
        int stepCount = 20;
        for (int step = 0; step < stepCount; step++) {
            grid.set("1:, :", grid.slice("1:, :").add(rate));
            grid.eval();
        }

        // Each written element is stepCount * rate.
        double expected = (SIDE - 1.0) * SIDE * 2 * stepCount * stepCount * 2;
        assertThat(grad(grid.square().sum(), rate).item()).isEqualTo(expected);
    }

    @Test
    void evictedStatesOfALazyLoopKeepTheirValues() {
        Matrix state = zeros(SIDE, SIDE).eval();
        List<Matrix> states = new ArrayList<>();
        for (int step = 1; step <= 1500; step++) {
            state = state.add(1);
            states.add(state);
        }

        for (int step : new int[] {1500, 700, 49, 48, 1200}) {
            assertThat(states.get(step - 1).toVector()).containsOnly(step);
        }
    }
}
