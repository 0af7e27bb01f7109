package dev.quadrille.matrix;

import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.corr;
import static dev.quadrille.Workbench.cov;
import static dev.quadrille.Workbench.explain;
import static dev.quadrille.Workbench.full;
import static dev.quadrille.Workbench.generate;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.testing.OnEveryDevice;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Means, variances, norms and correlations at every exponent of {@code F32} and {@code F64}. */
class StatisticsRangeTest {
    private static final List<DType> TYPES = List.of(DType.F32, DType.F64);
    private static final MathContext PRECISION = new MathContext(60);
    private static final int ROW_COUNT = 7;

    @OnEveryDevice
    void sumIsRightWhenPartialSumsOverflow() {
        double large = 0x1p1023;
        assertValues(column(large, large, -large).sum(), large);
        assertValues(column(large, large, -large).cumsum(0), large, Double.POSITIVE_INFINITY, large);
        assertValues(column(large, large, Double.NEGATIVE_INFINITY).sum(), Double.NEGATIVE_INFINITY);
        assertValues(column(0x1p127, 0x1p127, -0x1p127).to(DType.F32).sum(), 0x1p127);
        Matrix cancelling = vstack(full(500, 600, large), full(499, 600, -large));
        assertValues(cancelling.sum(0).slice(":, -1"), large);
        assertValues(cancelling.t().sum(1).head(1), large);
    }

    @OnEveryDevice
    void productIsRightWhenPartialProductsOverflowOrUnderflow() {
        assertValues(column(0x1p-700, -0x3p-700, 0x1p1000).prod(), -0x3p-400);
        assertValues(column(0x1p700, 0x1p700, Double.MIN_VALUE).cumprod(0).tail(2), Double.POSITIVE_INFINITY, 0x1p326);
        assertValues(column(0x1p700, 0x1p700, 0).prod(), 0);
        assertValues(column(0x1p-537, 0x1p-537).prod(), Double.MIN_VALUE);
        assertValues(column(0x1p-700, 0x1p-700, Double.NEGATIVE_INFINITY).prod(), Double.NEGATIVE_INFINITY);
        assertValues(column(0, Double.POSITIVE_INFINITY).prod(), Double.NaN);
        assertValues(column(0x1p100, 0x1p100, 0x3p-120).to(DType.F32).prod(), 0x3p80);
        assertValues(vstack(full(5000, 1, 0x1p900), full(5000, 1, 0x1p-900)).prod(), 1);
    }

    @OnEveryDevice
    void statisticsMatchExactArithmeticAtEveryExponent() {
        for (DType type : TYPES) {
            Matrix data = createColumnPerExponent(type);
            Matrix withMissing = vstack(full(1, data.cols(), Double.NaN, type), data);
            double[][] columns = data.t().toArray();
            double[][] actual = vstack(
                            data.mean(0),
                            withMissing.nanMean(0),
                            data.groupMean(zeros(ROW_COUNT, 1, DType.I64)),
                            data.std(0),
                            withMissing.nanStd(0),
                            data.variance(0),
                            data.norm(0))
                    .toArray();

            for (int index = 0; index < columns.length; index++) {
                BigDecimal count = BigDecimal.valueOf(ROW_COUNT);
                BigDecimal mean = sumPowers(columns[index], BigDecimal.ZERO, 1).divide(count, PRECISION);
                BigDecimal variance = sumPowers(columns[index], mean, 2).divide(count, PRECISION);
                BigDecimal std = variance.sqrt(PRECISION);
                BigDecimal norm = sumPowers(columns[index], BigDecimal.ZERO, 2).sqrt(PRECISION);
                List<BigDecimal> expected = List.of(mean, mean, mean, std, std, variance, norm);
                for (int statistic = 0; statistic < expected.size(); statistic++) {
                    String label = "statistic " + statistic + " of " + type + Arrays.toString(columns[index]);
                    assertWithinUlps(
                            label,
                            type,
                            actual[statistic][index],
                            expected.get(statistic).doubleValue());
                }
            }
        }
    }

    @OnEveryDevice
    void constantGroupsHaveExactMeanAndZeroStd() {
        for (DType type : TYPES) {
            Matrix constants = createColumnPerExponent(type).row(0).eval();
            for (int count : new int[] {3, 49, 1000}) {
                Matrix data = constants.tile(count, 1).eval();
                Matrix labels = zeros(count, 1, DType.I64);

                assertThat(data.mean(0).toVector()).isEqualTo(constants.toVector());
                assertThat(data.groupMean(labels).toVector()).isEqualTo(constants.toVector());
                assertThat(data.std(0).toVector()).containsOnly(0);
            }
        }
    }

    @Test
    void constantColumnsHaveNoCorrelation() {
        Matrix data = matrix("0.1 0.7; 0.1 0.7; 0.1 0.7");

        assertElements(corr(data), "nan nan; nan nan");
        assertElements(cov(data), "0 0; 0 0");
        assertElements(data.describe().slice("1:3"), "0.1 0.7; 0 0");
        assertElements(data.t().mean(1), "0.1; 0.7");
    }

    @Test
    void groupMeanIsExactForFewAndManyRowsAndGroups() {
        Matrix values = matrix("5 1e308; 0.1 -1.7e308; 0.1 -1.7e308; 0.1 -1.7e308");
        for (int repeats : new int[] {1, 1 << 12}) {
            for (int groupCount : new int[] {3, 100}) {
                Matrix data = values.tile(repeats, 1);
                Matrix labels = column(2, 0, 0, 0).tile(repeats, 1);

                assertElements(data.groupMean(labels, groupCount).head(3), "0.1 -1.7e308; nan nan; 5 1e308");
                assertElements(data.col(0).groupMean(labels, groupCount).head(3), "0.1; nan; 5");
            }
        }
    }

    @Test
    void constantMeanIsExactWhenCountIsNotRepresentable() {
        Matrix data = full((1 << 24) + 3, 1, 0.7, DType.F32);

        assertThat(data.mean().item()).isEqualTo(0.7f);
    }

    @OnEveryDevice
    void reductionsOfAllElementsDoNotOverflow() {
        assertThat(column(3e200, 4e200).norm().item()).isCloseTo(5e200, within(1e185));
        assertThat(column(3e-200, 4e-200).norm(Norm.TWO).item()).isCloseTo(5e-200, within(1e-215));
        assertThat(full(40, 1, 3e38, DType.F32).mean().item()).isEqualTo(3e38f);
        assertThat(column(-1e17, 1e17).to(DType.F32).tile(50_000, 1).std().item())
                .isCloseTo(1e17, within(1e11));
    }

    @Test
    void specialValuesPropagate() {
        Matrix data = matrix("inf inf nan 0 1e16; 1 -inf 1 0 1; 1 1 1 0 -1e16");

        assertElements(data.mean(0).mul(3), "inf nan nan 0 1");
        assertElements(data.norm(0).slice(":, :4"), "inf inf nan 0");
        assertElements(data.std(0).slice(":, :4"), "nan nan nan 0");
        assertElements(zeros(0, 2).std(0), "nan nan");
        assertElements(column(Double.NaN).nanMean(), "nan");
    }

    @OnEveryDevice
    void correlationAndCovarianceDoNotDependOnUnits() {
        Matrix first = column(1, 2, 3);
        Matrix second = column(2, 1, 5);
        for (DType type : TYPES) {
            for (double unit : type == DType.F32 ? new double[] {1e20, 1e-25, 1e37} : new double[] {1e160, 1e-300}) {
                Matrix data = hstack(first.mul(unit), second.div(unit)).to(type).eval();

                assertThat(corr(data).get(0, 1)).isCloseTo(0.7205766921228921, within(1e-6));
                assertThat(cov(data).get(0, 1)).isCloseTo(1.5, within(1e-6));
            }
        }
    }

    @Test
    void gradientsAreCorrectAtExtremeMagnitudes() {
        for (double unit : new double[] {1e-300, 1, 1e300}) {
            Matrix x = column(1, 7).mul(unit).eval();

            assertThat(grad(x.std(), x).toVector()).containsExactly(new double[] {-0.5, 0.5}, within(1e-14));
            assertThat(grad(x.variance(), x).div(unit).toVector()).containsExactly(new double[] {-3, 3}, within(1e-14));
            assertThat(grad(x.norm(), x).mul(Math.sqrt(50)).toVector())
                    .containsExactly(new double[] {1, 7}, within(1e-14));
        }
    }

    @Test
    void rangeProtectionAddsNoKernel() {
        Matrix x = full(300, 200, 1.0).eval();

        assertThat(explain(x.sub(x.mean(1)).div(x.variance(1).add(1e-5).sqrt())).toString())
                .contains(" 1 kernel ");
        assertThat(explain(x.sub(x.mean(0)).div(x.std(0))).toString()).contains(" 3 kernels ");
        assertThat(explain(x.norm()).toString()).contains(" 1 kernel ");
        assertThat(explain(x.mean()).toString()).contains(" 1 kernel ");
    }

    /** Random columns from the subnormal range to the largest exponent; every second one has both signs. */
    private static Matrix createColumnPerExponent(DType type) {
        int[] exponents = type == DType.F32
                ? IntStream.rangeClosed(-146, Float.MAX_EXPONENT).toArray()
                : IntStream.rangeClosed(-1071, Double.MAX_EXPONENT)
                        .filter(exponent -> exponent % 8 == 0 || exponent > 1016 || exponent < -1064)
                        .toArray();
        Random random = new Random(1);
        return generate(ROW_COUNT, 2L * exponents.length, (_, column) -> {
                    double sign = column % 2 == 1 && random.nextBoolean() ? -1 : 1;
                    return sign * Math.scalb(random.nextDouble(0.5, 1.99), exponents[(int) column / 2]);
                })
                .to(type)
                .eval();
    }

    private static BigDecimal sumPowers(double[] values, BigDecimal center, int power) {
        return Arrays.stream(values)
                .mapToObj(value ->
                        new BigDecimal(value, PRECISION).subtract(center).pow(power, PRECISION))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static void assertWithinUlps(String label, DType type, double actual, double exact) {
        double expected = type.toDouble(type.bitsOf(exact));
        double ulp = type == DType.F32 ? Math.ulp((float) expected) : Math.ulp(expected);
        assertThat(actual).as(label).isCloseTo(expected, within(Double.isFinite(expected) ? 4 * ulp : 0));
    }

    private static void assertValues(Matrix actual, double... expected) {
        assertThat(actual.toVector()).containsExactly(expected);
    }
}
