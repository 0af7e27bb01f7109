package dev.quadrille.matrix;

import static dev.quadrille.functions.MatrixFunctions.arange;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.functions.MatrixFunctions.print;
import static dev.quadrille.functions.MatrixFunctions.printOptions;
import static dev.quadrille.functions.MatrixFunctions.row;
import static dev.quadrille.functions.MatrixFunctions.scalar;
import static dev.quadrille.functions.MatrixFunctions.zeros;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.text.FormattedMatrix;
import dev.quadrille.session.Output;
import dev.quadrille.session.Session;
import dev.quadrille.testing.OnEveryDevice;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MatrixPrintingTest {
    @AfterEach
    void resetPrintOptions() {
        printOptions().reset();
    }

    @Test
    void decimalPointsAreAlignedUnderColumnNames() {
        Matrix m = matrix("1.5 -20 nan; -300.25 4 0.1234567").withColumnNames("a", "count", "c");
        assertThat(m.toString().lines())
                .containsExactly(
                        "2 x 3 F64 on " + m.device(),
                        "        a  count         c",
                        "     1.50    -20       NaN",
                        "  -300.25      4  0.123457");
    }

    @Test
    void extremeMagnitudeSelectsScientificNotation() {
        assertThat(formatBodyLines(matrix("1 2.5e-9; -1e-100 0")))
                .containsExactly("   1e+000  2.5e-09", "  -1e-100  0.0e+00");
        assertThat(formatBodyLines(matrix("9.9999999e20 inf"))).containsExactly("  1e+21  Inf");
        assertThat(formatBodyLines(matrix("4999950000000 -0.0"))).containsExactly("  4999950000000  -0");
    }

    @Test
    void eachTypePrintsExactValues() {
        assertThat(formatBodyLines(scalar(1e30, DType.U64))).containsExactly("  18446744073709551615");
        assertThat(formatBodyLines(scalar(Long.MIN_VALUE + 1, DType.I64))).containsExactly("  -9223372036854775807");
        assertThat(formatBodyLines(row(1, 0).to(DType.BOOL))).containsExactly("  true  false");
        assertThat(formatBodyLines(scalar(100.1, DType.F32))).containsExactly("  100.1");
        assertThat(formatBodyLines(row(0.1, 65504).to(DType.F16))).containsExactly("  0.1  65504");
        assertThat(formatBodyLines(zeros(0, 3))).isEmpty();
    }

    @OnEveryDevice
    void longAxisIsElidedBeforeAndAfterEvaluation() {
        printOptions().edgeItems(1);
        Matrix m = arange(100).reshape(10, 10);
        List<String> expected = List.of("    0  ...    9", "  ...  ...  ...", "   90  ...   99");
        assertThat(formatBodyLines(m)).isEqualTo(expected);
        assertThat(peekNode(m).isUnevaluated()).isTrue();
        assertThat(formatBodyLines(m.eval())).isEqualTo(expected);
        assertThat(FormattedMatrix.of(m).rows()).isEqualTo(new FormattedMatrix.Headings(List.of("0", "9"), false, 1));
    }

    @Test
    void middleColumnsAreElidedToFitWidth() {
        assertThat(formatBodyLines(arange(400).reshape(20, 20))).hasSize(20).noneMatch(line -> line.contains("..."));
        printOptions().width(24).digits(1);
        assertThat(formatBodyLines(arange(10).t().add(0.26))).containsExactly("  0.3  1.3  ...  9.3");
    }

    @Test
    void largeElementwiseResultPrintsWithoutMaterializing() {
        Matrix huge = arange(30_000).add(arange(30_000).t()).sqrt();
        assertThat(huge.toString()).startsWith("30000 x 30000 F64").endsWith("244.944892");
        assertThat(capturePrint(huge)).endsWith("244.944892");
        assertThat(peekNode(huge).isUnevaluated()).isTrue();
    }

    @Test
    void expensiveResultStaysUnevaluatedUntilPrinted() {
        Matrix total = arange(30_000_000).mul(2).sum();
        long launches = Session.current().stats().launches();
        assertThat(total.toString()).endsWith("pending; print(m) computes it");
        assertThat(Session.current().stats().launches()).isEqualTo(launches);
        assertThat(capturePrint(total)).endsWith("899999970000000");
    }

    @Test
    void controlCharactersInNamesAreRemoved() {
        Matrix m = row(1).withColumnNames("a\033[2J\nb").withRowNames("x".repeat(100));
        assertThat(formatBodyLines(m))
                .containsExactly(" ".repeat(36) + "a [2J b", "  " + "x".repeat(29) + "...        1");
    }

    private static List<String> formatBodyLines(Matrix matrix) {
        return matrix.toString().lines().skip(1).toList();
    }

    private static String capturePrint(Matrix matrix) {
        StringBuilder text = new StringBuilder();
        Output before = Output.install(text::append);
        try {
            print(matrix);
        } finally {
            Output.install(before);
        }
        return text.toString();
    }
}
