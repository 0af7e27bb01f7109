package dev.quadrille.toolbox;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.beta;
import static dev.quadrille.Workbench.binomial;
import static dev.quadrille.Workbench.chiSquared;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.fisherF;
import static dev.quadrille.Workbench.gamma;
import static dev.quadrille.Workbench.generate;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.nanCorr;
import static dev.quadrille.Workbench.nanCov;
import static dev.quadrille.Workbench.normal;
import static dev.quadrille.Workbench.ols;
import static dev.quadrille.Workbench.pairedTTest;
import static dev.quadrille.Workbench.pca;
import static dev.quadrille.Workbench.poisson;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.randn;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.seed;
import static dev.quadrille.Workbench.studentT;
import static dev.quadrille.Workbench.tTest;
import static dev.quadrille.Workbench.vander;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.where;
import static dev.quadrille.io.Tables.categories;
import static dev.quadrille.io.Tables.codes;
import static dev.quadrille.io.Tables.dummies;
import static dev.quadrille.io.Tables.fromTable;
import static dev.quadrille.io.Tables.readTable;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static dev.quadrille.testing.MatrixAssertions.assertRelativelyClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.toolbox.stats.Distribution;
import dev.quadrille.toolbox.stats.OlsFit;
import dev.quadrille.toolbox.stats.Pca;
import dev.quadrille.toolbox.stats.TTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

class StatisticsTest {
    @TempDir
    Path directory;

    private final PythonComparison python = new PythonComparison();

    private static Map<String, Distribution> listDistributions() {
        return Map.ofEntries(
                Map.entry("norm(1, 2)", normal(1, 2)),
                Map.entry("t(1)", studentT(1)),
                Map.entry("t(7.5)", studentT(7.5)),
                Map.entry("t(1e7)", studentT(1e7)),
                Map.entry("chi2(1)", chiSquared(1)),
                Map.entry("chi2(2)", chiSquared(2)),
                Map.entry("gamma(300, scale=0.1)", gamma(300, 0.1)),
                Map.entry("f(3, 40)", fisherF(3, 40)),
                Map.entry("beta(0.5, 3)", beta(0.5, 3)),
                Map.entry("beta(40, 700)", beta(40, 700)),
                Map.entry("binom(1000, 0.03)", binomial(1000, 0.03)),
                Map.entry("poisson(2.5)", poisson(2.5)),
                Map.entry("poisson(400)", poisson(400)));
    }

    @Test
    void distributionsMatchSciPyInBothTails() throws IOException {
        Matrix x = python.define("x", column(-30, -1, 0, 1e-3, 0.05, 0.5, 0.999, 1, 3, 12, 30, 75, 420, 900));
        Matrix q = python.define("q", column(1e-7, 1e-4, 0.025, 0.4, 0.5, 0.9, 0.999999));
        listDistributions().forEach((name, distribution) -> {
            String reference = "stats." + name;
            python.expect(reference + ".cdf(x)", distribution.cdf(x), 1e-11, 1e-300);
            python.expect(reference + ".sf(x)", distribution.sf(x), 1e-11, 1e-300);
            boolean isDiscrete = name.startsWith("binom") || name.startsWith("poisson");
            python.expect(reference + (isDiscrete ? ".pmf(x)" : ".pdf(x)"), distribution.pdf(x), 1e-11, 1e-300);
            python.expect(reference + ".ppf(q)", distribution.quantile(q), 1e-10, 0);
            python.expect(reference + ".isf(q[1:])", distribution.isf(q.slice("1:")), 1e-9, 0);
        });
        python.verify(directory);
    }

    @Test
    void quantilesInvertFarTails() {
        for (Distribution distribution : List.of(normal(0, 1), studentT(2), chiSquared(5), fisherF(4, 9))) {
            assertRelativelyClose(distribution.sf(distribution.isf(column(1e-100, 1e-300))), 1e-11, 1e-100, 1e-300);
            assertRelativelyClose(distribution.cdf(distribution.quantile(column(1e-100))), 1e-11, 1e-100);
        }
        assertElements(beta(2, 3).quantile(column(0, 1, Double.NaN)), "0; 1; nan");
        assertElements(binomial(2, 0.5).quantile(column(0, 0.25, 0.26, 0.75, 1)), "0; 0; 1; 1; 2");
        assertElements(binomial(3, 1).pdf(column(2, 3)), "0; 1");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> studentT(3).quantile(95), "from 0 to 1");
        assertFails(
                ErrorCode.BAD_ARGUMENT, () -> normal(0, 1).quantile(column(95)).eval(), "from 0 to 1");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> normal(0, -1), "sd");
    }

    @Test
    void samplesFollowTheirDistribution() {
        seed(1);
        listDistributions().forEach((name, distribution) -> {
            Matrix sample = distribution.sample(20_000, 1);
            Matrix thresholds = distribution.quantile(row(0.1, 0.5, 0.9));
            assertThat(sample.le(thresholds).mean(0).toVector())
                    .as(name)
                    .containsExactly(distribution.cdf(thresholds).toVector(), within(0.015));
        });
    }

    @Test
    void testsComponentsAndGroupsMatchSciPyAndPandas() throws IOException {
        seed(2);
        Matrix a = python.define("a", randn(12, 1));
        Matrix b = python.define("b", randn(12, 1).mul(3).add(1));
        Matrix m = python.define("m", randn(30, 3).matmul(randn(3, 3)).add(1e3));
        Matrix gaps = python.define("gaps", where(rand(30, 3).lt(0.2), Double.NaN, m));
        Matrix labels = python.define("labels", arange(30).mod(3).set(4, Double.NaN));
        Function<TTest, Matrix> summary = test -> column(test.statistic(), test.pValue());
        Pca pca = pca(m, 2);

        python.expect("stats.ttest_ind(a[:7], b, equal_var=False)", summary.apply(tTest(a.head(7), b)));
        python.expect("stats.ttest_ind(a[:7], b)", summary.apply(tTest(a.head(7), b.t(), true)));
        python.expect("stats.ttest_rel(a, b)", summary.apply(pairedTTest(a, b)));
        python.expect("stats.ttest_1samp(b, 2)", summary.apply(tTest(b, 2)));
        python.expect(
                "stats.ttest_ind(a, b, equal_var=False).confidence_interval(0.9)",
                tTest(a, b).confidenceInterval(0.9));
        python.expect("np.linalg.eigvalsh(np.cov(m.T))[:0:-1]", pca.explainedVariance());
        python.expect(
                "abs(np.linalg.eigh(np.cov(m.T))[1][:, :0:-1])",
                pca.components().abs());
        python.expect("m", pca(m).inverseTransform(pca(m).scores()));
        python.expect("pd.DataFrame(gaps).corr()", nanCorr(gaps));
        python.expect("pd.DataFrame(gaps).cov()", nanCov(gaps));
        python.expect("np.nanquantile(gaps, 0.3, axis=0)", gaps.nanQuantile(0.3, 0));
        python.expect(
                "np.r_[np.nanmedian(gaps, axis=1), np.nanmedian(gaps)]", vstack(gaps.nanMedian(1), gaps.nanMedian()));
        python.expect("pd.DataFrame(gaps).groupby(labels).count()", gaps.groupCount(labels));
        python.expect("pd.DataFrame(gaps).groupby(labels).sum()", gaps.groupNanSum(labels));
        python.expect("pd.DataFrame(gaps).groupby(labels).mean()", gaps.groupNanMean(labels));
        python.expect("pd.DataFrame(gaps).groupby(labels).std()", gaps.groupNanStd(labels));
        python.verify(directory);
        assertFails(ErrorCode.BAD_ARGUMENT, () -> pca(gaps), "dropNaN");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> tTest(labels, a), "row 4");
    }

    @Test
    void olsWithCategoricalPredictorMatchesStatsmodels() {
        Table table = readTable(Prerequisites.findSharedData("csv/penguins.csv"));
        Matrix data = hstack(
                fromTable(table, "body_mass_g"),
                dummies(table, "species", true),
                fromTable(table, "flipper_length_mm"));
        Matrix complete = data.dropNaN();

        OlsFit fit = ols(complete.slice(":, 1:"), complete.col(0));

        // From statsmodels 0.15, for body_mass_g ~ flipper_length_mm + C(species).
        assertRelativelyClose(
                fit.coefficients(),
                1e-11,
                -4031.476890693626,
                -206.5101203397374,
                266.8096031792133,
                40.705400777284595);
        assertRelativelyClose(
                fit.standardErrors(),
                1e-11,
                584.1513399294811,
                57.73064631062383,
                95.26374051545467,
                3.071019731409037);
        assertRelativelyClose(
                fit.pValues(),
                1e-9,
                2.5514533707238526e-11,
                3.980985939152321e-4,
                0.005391807625560553,
                1.4015999360946328e-32);
        assertRelativelyClose(fit.confidenceIntervals(0.95).row(2), 1e-10, 79.42512914380671, 454.1940772146199);
        assertRelativelyClose(
                row(fit.rSquared(), fit.adjustedRSquared(), fit.fPValue()),
                1e-10,
                0.7826479015540246,
                0.7807187409169302,
                1.2450484031828765e-111);
        assertRelativelyClose(
                fit.predictionIntervals(row(0, 1, 200), 0.95), 1e-11, 3627.504581834276, 5125.321154050737);
        assertThat(fit.toString()).contains("342 observations", "intercept", "species_Gentoo", "flipper_length_mm");
        assertRelativelyClose(
                fit.predict(complete.flip(1)).add(fit.residuals()),
                1e-12,
                complete.col(0).toVector());
        assertFails(ErrorCode.BAD_ARGUMENT, () -> ols(data.slice(":, 1:"), data.col(0)), "row 3", "dropNaN");
        assertFails(ErrorCode.SINGULAR, () -> ols(dummies(table, "species"), arange(344)), "species_Gentoo", "dummies");
    }

    @Test
    void olsIsAccurateForTimestampsAndLargeResiduals() {
        int[] noise = {1, -6, 15, -20, 15, -6, 1};
        Matrix powers = vander(arange(28), 6).slice(":, :5");
        Matrix y = powers.sum(1).add(1).add(generate(28, 1, (row, _) -> 1e5 * noise[(int) row % noise.length]));

        assertRelativelyClose(ols(powers, y).coefficients(), 1e-10, 1, 1, 1, 1, 1, 1);
        assertRelativelyClose(ols(arange(50).add(1.7e9), arange(50).mul(2)).coefficients(), 1e-12, -3.4e9, 2);
        assertRelativelyClose(ols(column(1, 2, 3), column(2, 4, 6), false).predict(row(4, 5)), 1e-15, 8, 10);
    }

    @Test
    void categoriesAreSortedAndMissingValuesAreNaN() {
        Table table = Table.create(StringColumn.create("kind", "b", "a", "", "b"));

        assertThat(categories(table, "kind")).containsExactly("a", "b");
        assertElements(codes(table, "kind"), "1; 0; nan; 1");
        assertElements(dummies(table, "kind"), "0 1; 1 0; nan nan; 0 1");
        assertThat(dummies(table, "kind", true).columnNames()).containsExactly("kind_b");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> codes(table, "type"), "kind");
    }
}
