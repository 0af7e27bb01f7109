package dev.quadrille.matrix;

import static dev.quadrille.Workbench.generate;
import static dev.quadrille.functions.MatrixFunctions.corr;
import static dev.quadrille.functions.MatrixFunctions.cov;
import static dev.quadrille.functions.MatrixFunctions.hstack;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.functions.MatrixFunctions.ones;
import static dev.quadrille.functions.MatrixFunctions.row;
import static dev.quadrille.functions.MatrixFunctions.vstack;
import static dev.quadrille.functions.MatrixFunctions.where;
import static dev.quadrille.functions.MatrixFunctions.zeros;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.names.NameList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AxisNamesTest {
    private final Matrix unnamed = matrix("1 2 4; 3 1 0; 5 nan 2");
    private final Matrix m = unnamed.withColumnNames("a", "b", "c");

    @Test
    void derivedMatricesShareOneIndexOfTheNames() {
        List<String> names = IntStream.range(0, 32_000).mapToObj(k -> "c" + k).toList();
        Matrix wide = generate(2, names.size(), (i, j) -> j).withColumnNames(names);

        assertThat(wide.row(1).add(1).columnNames())
                .isSameAs(wide.columnNames())
                .isInstanceOf(NameList.class);
        assertThat(wide.cols(names.reversed().toArray(String[]::new)).row(0).toVector())
                .isEqualTo(wide.flip(1).row(0).toVector());
    }

    @Test
    void columnPreservingOperationsKeepNames() {
        List<Matrix> results = List.of(
                m.mul(2).exp(),
                m.mean(0),
                m.sort(0),
                m.cumsum(0),
                m.diff(0),
                m.head(1),
                m.dropNaN(),
                m.t().t(),
                m.copy(),
                m.to(DType.F32),
                m.takeRows(1, 0),
                m.shift(1, 0),
                m.tile(2, 1),
                m.groupMean(row(0, 1, 0)),
                m.describe(),
                unnamed.add(m),
                unnamed.matmul(m),
                vstack(unnamed, m),
                where(m.isNaN(), 0, m),
                m.add(unnamed.withColumnNames("x", "y", "z")));
        assertThat(results)
                .allSatisfy(result -> assertThat(result.columnNames()).containsExactly("a", "b", "c"));
    }

    @Test
    void columnChangingOperationsDropNames() {
        List<Matrix> results = List.of(
                m.sum(1),
                m.col(0).sum(1),
                m.t(),
                m.sort(1),
                m.shift(0, 1),
                m.matmul(unnamed),
                m.reshape(1, 9),
                m.col("a").add(unnamed),
                m.withColumnNames());
        assertThat(results)
                .allSatisfy(result -> assertThat(result.columnNames()).isEmpty());
    }

    @Test
    void columnSelectionReordersNames() {
        assertThat(m.slice(":, ::-2").columnNames()).containsExactly("c", "a");
        assertThat(m.takeCols(row(1, -1)).columnNames()).containsExactly("b", "c");
        assertThat(m.filterCols(m.isNaN().any(0)).columnNames()).containsExactly("b");
        assertThat(m.roll(0, 1).columnNames()).containsExactly("c", "a", "b");
        assertThat(hstack(ones(3, 1), m).columnNames()).containsExactly("0", "a", "b", "c");
        assertElements(m.cols("c", "a"), "4 1; 0 3; 2 5");
    }

    @Test
    void correlationAndCovarianceHaveRowNames() {
        Matrix correlations = corr(m.cols("a", "c"));
        assertThat(correlations.rowNames()).containsExactly("a", "c");
        assertThat(correlations.diag().toVector()).containsExactly(1, 1);
        assertThat(correlations.col("c").get(0)).isCloseTo(-0.5, within(1e-15));
        assertThat(cov(m).row(1).rowNames()).containsExactly("b");
    }

    @Test
    void describeSkipsMissingValues() {
        Matrix summary = m.describe();
        assertThat(summary.rowNames()).containsExactly("count", "mean", "std", "min", "25%", "50%", "75%", "max");
        assertElements(summary.col("a").t(), "3 3 2 1 2 3 4 5");
        assertElements(summary.col("b").t(), "2 1.5 " + Math.sqrt(0.5) + " 1 1.25 1.5 1.75 2");
        assertElements(zeros(0, 1).describe().t(), "0 nan nan nan nan nan nan nan");
    }
}
