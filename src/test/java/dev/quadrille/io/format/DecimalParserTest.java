package dev.quadrille.io.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalParserTest {
    @Test
    void randomDigitsAndExponentsRoundCorrectly() {
        Random random = new Random(1);
        for (int power = -345; power <= 310; power++) {
            for (long digits : new long[] {0, 1, Long.MIN_VALUE, Long.MAX_VALUE}) {
                assertNearest(digits + "e" + power);
            }
            for (int shift = 0; shift < Long.SIZE; shift += 4) {
                assertNearest((random.nextLong() >> shift) + "e" + power);
            }
        }
    }

    @Test
    void printedDoublesAndTiesRoundCorrectly() {
        Random random = new Random(2);
        for (int iteration = 0; iteration < 20_000; iteration++) {
            double value =
                    iteration % 2 == 0 ? random.nextGaussian() : Double.longBitsToDouble(random.nextLong() >>> 2);
            BigDecimal tie = new BigDecimal(value).add(new BigDecimal(Math.ulp(value)).divide(BigDecimal.TWO));
            assertNearest(Double.toString(value));
            assertNearest(tie.toString());
            assertNearest(tie.round(new MathContext(17 + iteration % 3)).toString());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0",
                "-0",
                "-0.0e5",
                "+1",
                ".5",
                "-.5e1",
                "007.5",
                "-00",
                "+0.5",
                "01",
                "5.",
                "1E3",
                "9007199254740993",
                "9007199254740995",
                "9999999999999999999",
                "18446744073709551616",
                "0.000000000000000000000001234",
                "4.9e-324",
                "2.2250738585072011e-308",
                "1.7976931348623159e308",
                "1e23",
                "1e99999999999",
                "1e-99999999999",
                "0e999",
                "0.99999999999999999"
            })
    void edgeCasesRoundCorrectly(String text) {
        assertNearest(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "-",
                ".",
                "e5",
                "1e",
                "1e+",
                "-.",
                "+-1",
                "0e",
                ".e5",
                "1.2.3",
                "1f",
                "1d",
                "0x10",
                "0x1p3",
                "-0X1p3",
                "Infinity",
                "--1",
                "1 2",
                "1,5",
                "1e5.0",
                "0.1234567:",
                "0.123/5678",
                "0.1234567\u0131"
            })
    void invalidTextParsesAsNaN(String text) {
        assertThat(DecimalParser.parse(text, '.')).isNaN();
        assertThat(new DecimalParser().parse(text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length(), '.'))
                .isNaN();
    }

    private static void assertNearest(String text) {
        long expected = Double.doubleToLongBits(Double.parseDouble(text));
        assertThat(Double.doubleToLongBits(
                        new DecimalParser().parse(text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length(), '.')))
                .as(text)
                .isEqualTo(expected);
        assertThat(Double.doubleToLongBits(DecimalParser.parse(text, '.')))
                .as(text)
                .isEqualTo(expected);
        assertThat(Double.doubleToLongBits(DecimalParser.parse(text.replace('.', ','), ',')))
                .as(text)
                .isEqualTo(expected);
    }
}
