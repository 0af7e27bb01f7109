package dev.quadrille.runtime;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.matrix.Range.ALL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plans that are resized or replayed give the bits of a new plan, and loops over changing shapes need few plans. */
class PlanReuseTest {
    private static final int SIDE = 260;

    @BeforeEach
    void selectHost() {
        use("cpu");
    }

    static Stream<Named<BinaryOperator<Matrix>>> listExpressions() {
        return Stream.of(
                Named.of("element-wise", (a, b) -> where(a.gt(b), a.mul(2), b.sub(a.row(0)))),
                Named.of("sum", (a, b) -> a.mul(b).sum()),
                Named.of("rows", (a, b) -> a.matmul(b.row(0).t()).add(b.col(0))),
                Named.of("columns", (a, b) -> b.col(0).t().matmul(a).div(3)),
                Named.of(
                        "temporaries",
                        (a, b) -> a.sub(a.max(1)).sub(b.mean(0)).sum(1).add(b.min())),
                Named.of("transposes", (a, b) -> a.t().add(b.t()).to(DType.F32)),
                Named.of("product", (a, b) -> a.t().matmul(b)),
                Named.of("diagonal", (a, b) -> a.t().matmul(b).diag()),
                Named.of("alias", (a, b) -> a.copy()),
                Named.of("index", (a, b) -> a.sub(b).argmax(0)),
                Named.of("stencil", (a, b) -> a.roll(1, 1).add(b.cumsum(0)).sort(1)));
    }

    @ParameterizedTest
    @MethodSource("listExpressions")
    void reusedPlanGivesTheBitsOfANewOne(BinaryOperator<Matrix> expression) {
        Random random = new Random(17);
        Matrix rowMajor = randn(SIDE, SIDE).eval();
        List<Matrix> sources = List.of(rowMajor, rowMajor.t().mul(3).eval());
        List<List<Matrix>> cases = Stream.generate(() -> createSlices(random, sources))
                .limit(40)
                .flatMap(List::stream)
                .toList();

        List<double[]> reused = cases.stream()
                .map(pair -> expression.apply(pair.get(0), pair.get(1)).toVector())
                .toList();

        for (int index = 0; index < cases.size(); index++) {
            ProcessRuntime.CONTEXTS.runLocked(
                    () -> ProcessRuntime.CONTEXTS.getAll().forEach(DeviceContext::clearPlanCache));
            List<Matrix> pair = cases.get(index);
            assertThat(reused.get(index))
                    .as(
                            "case %d, %d x %d",
                            index, pair.get(0).rows(), pair.get(0).cols())
                    .isEqualTo(expression.apply(pair.get(0), pair.get(1)).toVector());
        }
    }

    /** Pairs of slices that grow from a random shape, as in a loop. */
    private static List<List<Matrix>> createSlices(Random random, List<Matrix> sources) {
        int rows = 1 + random.nextInt(1 << random.nextInt(8));
        int cols = 1 + random.nextInt(1 << random.nextInt(8));
        int rowGrowth = random.nextInt(3);
        int columnGrowth = random.nextInt(3);
        int step = List.of(1, 1, 1, -1).get(random.nextInt(4));
        Matrix source = sources.get(random.nextInt(4) / 3);
        return Stream.iterate(0, index -> index + 1)
                .limit(6)
                .map(index -> {
                    int rowCount = rows + index * rowGrowth;
                    int columnCount = cols + index * columnGrowth;
                    Matrix first = source.slice(range(index, index + rowCount), range(columnCount));
                    Matrix second = source.slice(range(rowCount), range(7, 7 + columnCount));
                    return List.of(first, step < 0 ? second.flip(1) : second);
                })
                .toList();
    }

    @Test
    void factorizationByColumnsNeedsFewPlans() {
        int size = 150;
        Matrix factor = randn(size, size).eval();
        Matrix original = factor.matmul(factor.t()).add(eye(size).mul(size)).eval();
        Matrix matrix = original.copy();
        long plansBefore = session().counters().plans();

        for (long column = 0; column < size; column++) {
            var pivot = range(column, column + 1);
            var below = range(column + 1, size);
            Matrix row = matrix.slice(pivot, range(column));
            matrix.set(
                    column,
                    column,
                    Math.sqrt(matrix.get(column, column) - row.dot(row).item()));
            Matrix update = matrix.slice(below, range(column)).matmul(row.t());
            matrix.set(below, pivot, matrix.slice(below, pivot).sub(update).div(matrix.get(column, column)));
        }

        assertThat(session().counters().plans() - plansBefore).isLessThan(20);
        assertThat(matrix.tril().allClose(cholesky(original).l())).isTrue();
    }

    @Test
    void movingLargeBlocksNeedFewPlansAndKeepEarlierVersions() {
        int size = 60;
        Matrix matrix = zeros(size, size).eval();
        Matrix halfway = matrix;
        long plansBefore = session().counters().plans();

        for (long start = 0; start < size / 2; start++) {
            var trailing = range(start, size);
            matrix.set(trailing, trailing, matrix.slice(trailing, trailing).add(1));
            assertThat(matrix.get(start, start)).isEqualTo(start + 1.0);
            halfway = start == 10 ? matrix.slice(ALL, ALL) : halfway;
        }

        assertThat(session().counters().plans() - plansBefore).isLessThan(12);
        Matrix depth = ones(size, 1).cumsum(0).minimum(ones(1, size).cumsum(1));
        assertThat(matrix.toVector()).isEqualTo(depth.minimum(size / 2).toVector());
        assertThat(halfway.toVector()).isEqualTo(depth.minimum(11).toVector());
    }

    @Test
    void cheapValueThatALoopKeepsReadingIsMaterialized() {
        Matrix scaled = rand(100, 100).eval().div(3);

        for (int iteration = 0; iteration < 10; iteration++) {
            scaled.matmul(full(100, 1, iteration)).eval();
        }

        assertThat(explain(scaled).kernels()).isEmpty();
    }

    @Test
    void longConcatenationNeedsNoPlanOfItsOwn() {
        Matrix table = rand(300, 5).eval();
        List<Matrix> pieces = new ArrayList<>();
        for (int row = 0; row < table.rows(); row++) {
            pieces.add(row % 2 == 0 ? table.row(row) : table.row(row).neg().neg());
        }
        pieces.add(table.slice(range(0), ALL));
        long plansBefore = session().counters().plans();

        assertThat(vstack(pieces).toVector()).isEqualTo(table.toVector());
        assertThat(session().counters().plans() - plansBefore).isLessThan(3);
    }

    @Test
    void longConcatenationThrowsFailedGuardWhenRead() {
        Matrix table = rand(80, 5).eval();
        List<Matrix> pieces = new ArrayList<>();
        for (int row = 0; row <= table.rows(); row++) {
            pieces.add(table.takeRows(column(row)));
        }
        Matrix invalid = vstack(pieces);

        assertThatThrownBy(invalid::toVector).hasMessageContaining("an index is not a row");
        assertThat(vstack(pieces.subList(0, 80)).toVector()).isEqualTo(table.toVector());
    }

    @Test
    void movingSliceOfUnevaluatedValueNeedsFewPlans() {
        Matrix values = randn(60, 5).eval();
        long plansBefore = session().counters().plans();
        for (long row = 0; row < values.rows(); row++) {
            assertThat(values.mul(2).row(row).max().item())
                    .isEqualTo(
                            2 * Arrays.stream(values.toArray()[(int) row]).max().orElseThrow());
        }
        assertThat(session().counters().plans() - plansBefore).isLessThan(8);
    }

    @Test
    void emptySlicesShareOnePlan() {
        Matrix values = randn(60, 50).eval();
        long plansBefore = session().counters().plans();
        for (long column = 0; column < values.cols(); column++) {
            Matrix empty = values.slice(range(60, 60), range(column, column + 1));
            assertThat(empty.dot(empty).item()).isZero();
        }
        assertThat(session().counters().plans() - plansBefore).isLessThan(3);
    }

    @Test
    void sliceThatLaterWritesMissIsReadWithoutCopy() {
        Matrix values = ones(300, 300).eval();
        Matrix untouched = values.row(0);
        Matrix overwritten = values.row(1);
        values.set("1, :", 5);
        long copiedBefore = session().counters().copiedElements();
        assertThat(untouched.sum().item()).isEqualTo(300);
        assertThat(session().counters().copiedElements()).isEqualTo(copiedBefore);
        assertThat(untouched.add(overwritten).add(values.row(1)).sum().item()).isEqualTo(7 * 300);
    }

    @Test
    void vectorOfLargeProductIsGatheredOrComputedOnce() {
        Matrix square = randn(300, 300).eval();
        for (Matrix vector : List.of(square.col(3), randn(300, 1).eval().mul(2).add(1))) {
            assertThat(explain(square.matmul(vector)).toString())
                    .contains("300 x 300 F64: multiply -> dot", "-> store");
        }
    }
}
