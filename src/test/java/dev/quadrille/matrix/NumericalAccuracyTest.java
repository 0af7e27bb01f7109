package dev.quadrille.matrix;

import static dev.quadrille.functions.MatrixFunctions.arange;
import static dev.quadrille.functions.MatrixFunctions.column;
import static dev.quadrille.functions.MatrixFunctions.linspace;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.functions.MatrixFunctions.ones;
import static dev.quadrille.functions.MatrixFunctions.row;
import static dev.quadrille.functions.MatrixFunctions.zeros;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.session.Session;
import dev.quadrille.testing.OnEveryDevice;
import dev.quadrille.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumericalAccuracyTest {
    @OnEveryDevice
    void scalarsAreExactInAnyLocale() {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.GERMANY);
        try {
            Session.current().clearCache();
            for (double number : new double[] {1.0 / 3, Double.NaN, -0.0, Double.POSITIVE_INFINITY, Double.MIN_VALUE}) {
                assertThat(row(1, 1).mul(number).toVector()).containsExactly(number, number);
                assertThat(row(1, 1).to(DType.F32).mul(number).toVector())
                        .containsExactly((float) number, (float) number);
            }
            assertThat(matrix("0.5 1e-20").sigmoid().gt(0.6).toVector()).containsExactly(1, 0);
            assertThat(matrix("0.5 1e-20").toString()).endsWith("5e-01  1e-20");
        } finally {
            Locale.setDefault(before);
        }
    }

    @OnEveryDevice
    void floatSumsOfLongColumnsAreAccurate() {
        assertElements(ones(20_000_000, 2, DType.F32).eval().mean(0), "1 1");
        assertElements(row(100, -100).to(DType.F32).tile(1_000_000, 1).eval().std(0), "0 0");
        assertElements(ones(100_000, 2, DType.F16).mean(0), "1 1");
    }

    @OnEveryDevice
    void extremaPropagateNaNAndBreakTiesByFirstIndex() {
        Matrix m = matrix("3 nan 1 5; 2 7 7 2");
        assertElements(m.max(1), "nan; 7");
        assertElements(m.argmax(1), "1; 1");
        assertElements(m.argmin(1), "1; 0");
        assertElements(m.nanArgmax(1), "3; 1");
        assertElements(ones(3000, 700).eval().argmax(), "0");
    }

    @OnEveryDevice
    void emptyReductionsReturnIdentityOrReportAxis() {
        assertElements(column().dot(row()), "0");
        assertThat(formatShape(zeros(0, 2).max(1).eval())).isEqualTo("0 x 1");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> zeros(2, 0).max(1), "max", "axis 1");
    }

    @OnEveryDevice
    void integerSumsAreExactIn64Bits() {
        assertThat(arange(100_000).to(DType.I32).eval().sum().getLong(0, 0)).isEqualTo(4_999_950_000L);
        assertThat(matrix(new long[][] {{(1L << 62) + 1, 2}}).add(2).sum().getLong(0, 0))
                .isEqualTo((1L << 62) + 7);
    }

    @OnEveryDevice
    @Tag("large")
    void indicesAbove2To31AreAddressable() {
        Prerequisites.requireHardware(
                Session.current().memoryBudget() > 3_000_000_000L, "3 GB for matrices on this device");
        Matrix m = ones(50_000, 50_000, DType.U8).set(-1, -1, 9);
        assertThat(m.get(49_999, 49_999)).isEqualTo(9);
        assertThat(m.sum().getLong(0)).isEqualTo(2_500_000_008L);
        assertThat(m.argmax().getLong(0)).isEqualTo(2_499_999_999L);
    }

    @OnEveryDevice
    void functionResultIsIdenticalBeforeAndAfterWarmup() {
        Session.current().clearCache();
        Matrix x = linspace(-20, 20, 2051).eval();
        double[] cold = x.exp().toVector();
        Matrix tiled = x.t().tile(4000, 1).eval();
        for (int round = 0; round < 10; round++) {
            tiled.exp().eval();
        }
        Matrix y = x.exp();
        assertThat(y.eq(y.max()).sum().item()).isEqualTo(1);
        assertThat(y.toVector()).containsExactly(cold);
        assertThat(tiled.exp().eval().row(-1).toVector()).containsExactly(cold);
    }

    @OnEveryDevice
    void invalidIndexOrDivisorFailsOnlyDependentReads() {
        Matrix m = matrix(new long[][] {{1, 2}, {3, 0}});
        Matrix taken = m.takeRows(column(0, 2));
        assertFails(ErrorCode.BAD_INDEX, taken::eval, "takeRows", "0 to 1");
        assertFails(ErrorCode.BAD_INDEX, () -> taken.add(1).get(0));
        assertThat(taken.toString()).contains("takeRows");
        assertFails(ErrorCode.BAD_INDEX, () -> m.takeRows(column(0.5, 1)).eval());
        assertFails(ErrorCode.BAD_ARGUMENT, () -> m.mod(m).eval(), "zero");
        assertElements(m.takeRows(column(-1, 0)), "3 0; 1 2");
    }

    @Test
    void allCloseMatchesNumPyTolerancesAndSpecialCases() {
        assertThat(matrix("100.0009 1e-9 inf").allClose(matrix("100 0 inf"))).isTrue();
        assertThat(matrix("100.0011").allClose(matrix("100"))).isFalse();
        assertThat(matrix("1e308").allClose(matrix("inf"))).isFalse();
        assertThat(matrix("nan").allClose(matrix("nan"))).isFalse();
    }

    @OnEveryDevice
    void operandIsTransferredToReceiverDevice() {
        Matrix onDevice = row(1, 2);
        Matrix onCpu = row(10, 20).on("cpu");
        assertThat(onDevice.rsub(onCpu).device()).isEqualTo(onDevice.device());
        assertThat(onCpu.add(onDevice).device()).isEqualTo("cpu");
        assertElements(onDevice.rsub(onCpu), "9 18");
        assertElements(onCpu.takeCols(onDevice.sub(1)).set("0, 0", onDevice.sum()), "3 20");
        assertElements(onCpu.t().groupMean(onDevice), "nan; 10; 20");
    }

    @Test
    void softmaxAndQuantilesHandleLargeAndInfiniteElements() {
        assertElements(row(1000, 1000).softmax(), "0.5 0.5");
        assertElements(matrix("-inf -inf; inf 1; 1000 -inf").logSumExp(1), "-inf; inf; 1000");
        assertElements(matrix("1 inf; 1.5e308 1.5e308; -inf -inf").median(1), "inf; 1.5e308; -inf");
        assertElements(matrix("nan nan; nan 2").nanMax(1), "nan; 2");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> matrix("nan nan").nanArgmin().eval(), "nanArgmin", "NaN");
    }

    /**
     * The required digits are those of exact arithmetic on the data rounded to doubles, which is the attainable
     * maximum.
     */
    @ParameterizedTest
    @CsvSource({"NumAcc1, 15", "NumAcc3, 9.4", "Michelso, 13.8", "PiDigits, 14.8"})
    void meanAndStdMatchNistCertifiedValues(String name, double deviationDigits) throws IOException {
        List<String> lines = Files.readAllLines(Prerequisites.findSharedData("nist/" + name + ".dat"));
        Matrix y = matrix(String.join(";", lines.subList(60, lines.size())));
        double mean = parseCertifiedValue(lines, "ybar:");
        double deviation = parseCertifiedValue(lines, " s:");
        assertThat(y.mean().item()).isCloseTo(mean, within(Math.ulp(mean)));
        assertThat(y.std(0, 1).item()).isCloseTo(deviation, within(deviation * Math.pow(10, -deviationDigits)));
    }

    private static double parseCertifiedValue(List<String> lines, String label) {
        String line = lines.stream()
                .filter(each -> each.startsWith("Sample") && each.contains(label))
                .findFirst()
                .orElseThrow();
        return Double.parseDouble(line.substring(line.lastIndexOf(':') + 1));
    }

    @Test
    void divisionByPowerOfTwoMatchesExactQuotient() {
        for (DType type : List.of(DType.F32, DType.F64)) {
            Matrix elements = row(3, -0.0, 1e-44, 7e-39, 3e38, 1.5e-323, 1.7e308, Double.NEGATIVE_INFINITY)
                    .to(type);
            for (double divisor : new double[] {2, -0.25, 0x1p126, 0x1p-126, 0x1p127, 0x1p-140, 3}) {
                assertThat(elements.div(divisor).toVector())
                        .isEqualTo(elements.div(row(divisor).to(type)).toVector());
            }
        }
    }
}
