package dev.quadrille.plot.axis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.plot.input.PlotArguments;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TicksTest {
    @Test
    void ticksAreRoundDecimalsWithEqualPrecision() {
        assertThat(formatLabels(AxisScale.LINEAR, -0.21, 0.31))
                .containsExactly("−0.2", "−0.1", "0.0", "0.1", "0.2", "0.3");
    }

    @Test
    void extremeMagnitudesUseScientificNotation() {
        assertThat(formatLabels(AxisScale.LINEAR, 0, 1.5e7)).containsExactly("0", "5×10^6", "1×10^7", "1.5×10^7");
        assertThat(formatLabels(AxisScale.LOG, 1e-12, 1))
                .startsWith("10^−12", "10^−10")
                .endsWith("10^0");
    }

    @Test
    void narrowLogRangeLabelsSubdecades() {
        assertThat(formatLabels(AxisScale.LOG, 1, 60)).containsExactly("1", "2", "5", "10", "20", "50");
    }

    @Test
    void shortAxisHasMinimumTickCount() {
        Ticks ticks =
                Ticks.forNumbers(new AxisTransform(AxisScale.LINEAR, new Extent(0.01, 0.86), 140, 0, 1), false, false);
        assertThat(ticks.values()).containsExactly(0.2, 0.4, 0.6, 0.8);
    }

    @Test
    void labelsAreDistinctAndDoNotOverlap() {
        Random random = new Random(7);
        for (int power = -290; power <= 290; power++) {
            assertNoOverlap(
                    power,
                    random.nextInt(-12, 4),
                    random.nextInt(60, power % 2 == 0 ? 2001 : 100),
                    random.nextBoolean());
        }
    }

    private static void assertNoOverlap(int power, int relativePower, int pixels, boolean log) {
        double low = 1.7 * Math.pow(10, power);
        AxisTransform axis = new AxisTransform(
                log ? AxisScale.LOG : AxisScale.LINEAR,
                new Extent(low, low * (1 + Math.pow(10, relativePower))),
                0,
                pixels,
                1);
        Ticks ticks = Ticks.forNumbers(axis, true, false);
        assertThat(ticks.labels()).as("%s", axis).doesNotHaveDuplicates();
        for (int index = 1; index < ticks.values().size(); index++) {
            double distance = axis.toPixel(ticks.values().get(index))
                    - axis.toPixel(ticks.values().get(index - 1));
            assertThat(distance)
                    .as("%s", axis)
                    .isGreaterThan(ticks.labels().get(index).width());
        }
    }

    @Test
    void categoryLabelsRotateThenSubsampleAsAxisShrinks() {
        assertThat(computeCategoryTicks(1000).rotated()).isFalse();
        assertThat(computeCategoryTicks(300).rotated()).isTrue();
        assertThat(computeCategoryTicks(100).values()).hasSize(5);
    }

    @ParameterizedTest
    @CsvSource({
        "1958-03-01, 2024-06-01, 1960 1970 1980 1990 2000 2010 2020",
        "1850-01-01, 1851-06-15, Jan/1850 Apr Jul Oct Jan/1851 Apr",
        "2024-02-10, 2024-03-20, 15/Feb_2024 22 1/Mar_2024 8 15",
        "2024-03-30T15:00, 2024-03-31T20:00, 18:00 00:00/31_Mar_2024 06:00 12:00 18:00"
    })
    void dateTicksAreAtCalendarBoundaries(String start, String end, String expected) {
        Extent range = new Extent(PlotArguments.parseDate("test", start), PlotArguments.parseDate("test", end));
        Ticks ticks = DateTicks.compute(new AxisTransform(AxisScale.LINEAR, range, 0, 270, 1), true);
        assertThat(IntStream.range(0, ticks.values().size())
                        .mapToObj(index -> ticks.labels().get(index).source()
                                + Optional.ofNullable(ticks.secondRow()
                                                .get(ticks.values().get(index)))
                                        .map(context -> "/" + context.source().replace(' ', '_'))
                                        .orElse("")))
                .containsExactly(expected.split(" "));
    }

    private static Ticks computeCategoryTicks(double length) {
        List<Double> indices = IntStream.range(0, 10).asDoubleStream().boxed().toList();
        return Ticks.forLabels(
                new AxisTransform(AxisScale.LINEAR, new Extent(-0.5, 9.5), 0, length, 1),
                true,
                indices,
                _ -> "residual sugar");
    }

    private static List<String> formatLabels(AxisScale scale, double low, double high) {
        return Ticks.forNumbers(new AxisTransform(scale, new Extent(low, high), 0, 350, 1), true, false)
                .labels()
                .stream()
                .map(text -> text.source().replaceAll("[${}]", "").replace('-', '−'))
                .toList();
    }
}
