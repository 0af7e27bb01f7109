package dev.quadrille.runtime;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MemoryBudgets.MEBIBYTE;
import static dev.quadrille.testing.MemoryBudgets.withSpareBudget;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.Counters;
import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.session.Session;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.OnEveryDevice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The cost of partial writes, and the values of the expressions that were built before them. */
class InPlaceWriteTest {
    private final Counters counters = Session.current().counters();

    @OnEveryDevice
    void writingEachRowFromThePreviousOneCopiesLinearly() {
        int rowCount = session().device().name().equals("cpu") ? 3000 : 300;
        Matrix m = zeros(rowCount, 500);
        long copiedBefore = counters.copiedElements();
        long launchesBefore = counters.launches();
        for (int t = 1; t < rowCount; t++) {
            m.set(range(t, t + 1), ALL, m.row(t - 1).add(1));
        }

        assertThat(m.col(499).toVector()).isEqualTo(arange(rowCount).toVector());
        assertThat(counters.copiedElements() - copiedBefore).isBetween(m.size(), 4 * m.size());
        assertThat(counters.launches() - launchesBefore).isLessThan(3L * rowCount + 10);
    }

    @Test
    void loopsOverRowsColumnsAndBlocksReusePlans() {
        Devices.runOn("cpu", () -> {
            Matrix m = generate(400, 400, (i, j) -> i + j);
            long plansBefore = counters.plans();
            for (int t = 1; t < 390; t++) {
                assertThat(m.row(t).sum().item()).isEqualTo(400.0 * t + 79_800);
                assertThat(m.col(t).max().item()).isEqualTo(t + 399);
                assertThat(m.slice(range(t, t + 4, 2), range(t, t + 9, 3))
                                .mul(2)
                                .get(1, 2))
                        .isEqualTo(4 * t + 16);
            }
            assertThat(counters.plans() - plansBefore).isLessThanOrEqualTo(3);
        });
    }

    @OnEveryDevice
    void slicesAtEveryAlignmentSharePlans() {
        Matrix m = arange(61 * 7).reshape(61, 7).to(DType.F32).eval();
        Matrix sums = zeros(60, 7, DType.F32).eval();
        long plansBefore = counters.plans();
        for (long row = 0; row < 60; row++) {
            sums.set(range(row, row + 1), ALL, m.row(row).add(m.row(row + 1)));
        }
        assertThat(counters.plans() - plansBefore).isLessThanOrEqualTo(6);
        assertThat(sums.toVector())
                .isEqualTo(IntStream.range(0, 60 * 7)
                        .mapToDouble(index -> 2 * index + 7)
                        .toArray());
    }

    @Test
    void loopsOverTransposedAndReversedSlicesReusePlans() {
        Devices.runOn("cpu", () -> {
            Matrix m = generate(300, 200, (i, j) -> 1000 * i + j);
            Matrix columnMajor = m.t().add(1).eval();
            long plansBefore = counters.plans();
            for (int t = 1; t < 190; t++) {
                assertThat(m.t().row(t).slice(":, 2:9").neg().get(3)).isEqualTo(-5000 - t);
                assertThat(m.row(t).flip(1).neg().get(1)).isEqualTo(-1000 * t - 198);
                assertThat(columnMajor.col(t).neg().get(7)).isEqualTo(-1000 * t - 8);
            }
            assertThat(counters.plans() - plansBefore).isLessThanOrEqualTo(3);
        });
    }

    @OnEveryDevice
    void readsOfOverwrittenVersionsCopyOnlyWhatTheyRead() {
        Matrix m = generate(300, 300, (i, j) -> i);
        List<Matrix> sums = new ArrayList<>();
        long copiedBefore = counters.copiedElements();
        for (int i = 0; i < 50; i++) {
            Matrix row = m.row(i);
            Matrix gathered = m.takeRows(i, 299 - i);
            sums.add(m.t().col(i).sum());
            m.set(range(i, i + 1), ALL, m.row(299 - i));
            m.set(range(299 - i, 300 - i), ALL, row);
            assertElements(gathered.max(1), i + "; " + (299 - i));
        }

        assertElements(m.takeRows(0, 49, 50, 299).min(1), "299; 250; 50; 0");
        for (int i = 0; i < 50; i++) {
            assertThat(sums.get(i).item()).isEqualTo(300 * i);
        }
        assertThat(counters.copiedElements() - copiedBefore).isLessThan(5 * m.size());
    }

    @Test
    void rowsThatWereReadBeforeHundredsOfWritesKeepTheirValues() {
        Matrix m = generate(2000, 100, (i, j) -> i);
        List<Matrix> rows = new ArrayList<>();
        for (int i = 0; i < 600; i++) {
            rows.add(m.row(599 - i));
            m.set(range(i, i + 1), ALL, -1);
        }

        for (int i = 0; i < 600; i += 7) {
            assertThat(rows.get(i).toVector()).containsOnly(i < 300 ? 599 - i : -1);
        }
    }

    @OnEveryDevice
    void elementWritesBetweenSlicesCopyLinearly() {
        Matrix m = zeros(300, 300).eval();
        long copiedBefore = counters.copiedElements();
        for (int i = 1; i < 300; i++) {
            m.set(i, i, m.row(i - 1).sum().item() + 1);
        }

        assertThat(m.get(299, 299)).isEqualTo(299);
        assertThat(counters.copiedElements() - copiedBefore).isLessThan(2 * m.size());
    }

    @Test
    void matrixAboveHalfOfTheBudgetIsWrittenInPlace() {
        withSpareBudget(12 * MEBIBYTE, () -> {
            Matrix m = zeros(1024, 1024).set(0, 0, 0.0);
            m.set(":512, :", 1);
            for (int t = 512; t < 1024; t++) {
                m.set(range(t, t + 1), ALL, m.row(t - 1).add(1));
            }
            assertThat(m.get(1023, 7)).isEqualTo(513);
        });
    }

    @OnEveryDevice
    void gradientFlowsThroughAnyNumberOfBlockWrites() {
        Matrix factor = scalar(1);
        Matrix m = ones(40, 200);
        for (int t = 1; t < 20; t++) {
            m.set(range(t, t + 1), ALL, m.row(t - 1).mul(factor));
        }
        for (int t = 20; t < 40; t++) {
            m.set(range(t, t + 1), ALL, factor);
        }

        assertThat(grad(m.sum(), factor).item()).isEqualTo(200 * (19 * 20 / 2 + 20));
    }

    @OnEveryDevice
    void writesInsideAScopeKeepOlderVersionsReadable() {
        Matrix m = ones(100, 100).eval();
        Matrix before = m.sum(1);
        scope(() -> {
            m.set("0, :", m.row(1).mul(2)).set(5, 5, m.row(0).sum());
        });
        full(100, 100, 7.0).eval();

        assertThat(before.toVector()).containsOnly(100);
        assertThat(m.sum().item()).isEqualTo(10_000 + 100 + 199);
    }

    /** Compares random writes and delayed reads with the same operations on Java arrays. */
    @OnEveryDevice
    void everyCapturedVersionKeepsItsValue() {
        Random random = new Random(1);
        int size = 60;
        // Each new shape may compile a kernel on a GPU.
        int stepCount = session().device().name().equals("cpu") ? 600 : 30;
        Matrix m = generate(size, size, (i, j) -> size * i + j);
        double[][] model = m.toArray();
        List<Runnable> checks = new ArrayList<>();
        for (int step = 0; step < stepCount; step++) {
            int[] rows = chooseIndices(random, size, 1 + random.nextInt(3));
            int[] columns = chooseIndices(random, size, random.nextInt(20) == 0 ? 20 : 1 + random.nextInt(3));
            double[][] expected = select(model, rows, columns);
            double[][] allElements = select(
                    model,
                    IntStream.range(0, size).toArray(),
                    IntStream.range(0, size).toArray());
            switch (random.nextInt(9)) {
                case 0 -> checks.add(expect(m.slice(toRange(rows), toRange(columns)), expected));
                case 1 ->
                    checks.add(expect(
                            m.t().slice(toRange(columns), toRange(rows)).t().add(0), expected));
                case 2 -> checks.add(expect(m.takeRows(toLongs(rows)).takeCols(toLongs(columns)), expected));
                case 3 -> checks.add(expect(random.nextBoolean() ? m.copy() : m.withColumnNames(), allElements));
                case 4 -> {
                    m.set(rows[0], columns[0], -step);
                    model[rows[0]][columns[0]] = -step;
                }
                case 5 -> {
                    if (!checks.isEmpty()) {
                        checks.remove(checks.size() - 1 - random.nextInt(Math.min(3, checks.size())))
                                .run();
                    }
                }
                default -> {
                    int[] targetRows = chooseIndices(random, size, rows.length);
                    int[] targetColumns = chooseIndices(random, size, columns.length);
                    m.set(toRange(targetRows), toRange(targetColumns), m.slice(toRange(rows), toRange(columns)));
                    for (int i = 0; i < rows.length; i++) {
                        for (int j = 0; j < columns.length; j++) {
                            model[targetRows[i]][targetColumns[j]] = expected[i][j];
                        }
                    }
                }
            }
        }
        checks.forEach(Runnable::run);
        assertThat(m.toArray()).isDeepEqualTo(model);
    }

    private static Runnable expect(Matrix actual, double[][] expected) {
        return () -> assertThat(actual.toArray()).isDeepEqualTo(expected);
    }

    /** Evenly spaced indices near the start of an axis, so that regions often overlap. */
    private static int[] chooseIndices(Random random, int size, int count) {
        int stride = 1 + random.nextInt(2);
        int first = 1 + random.nextInt(size / 10);
        boolean reversed = random.nextBoolean();
        return IntStream.range(0, count)
                .map(k -> first + stride * (reversed ? count - 1 - k : k))
                .toArray();
    }

    private static Range toRange(int[] indices) {
        int stride = indices.length == 1 ? 1 : indices[1] - indices[0];
        return range(indices[0], indices[indices.length - 1] + Integer.signum(stride), stride);
    }

    private static long[] toLongs(int[] indices) {
        return Arrays.stream(indices).asLongStream().toArray();
    }

    private static double[][] select(double[][] model, int[] rows, int[] columns) {
        return Arrays.stream(rows)
                .mapToObj(i ->
                        Arrays.stream(columns).mapToDouble(j -> model[i][j]).toArray())
                .toArray(double[][]::new);
    }
}
