package dev.quadrille.linalg;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.generate;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.lstsq;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.pinv;
import static dev.quadrille.Workbench.polyfit;
import static dev.quadrille.Workbench.polyval;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.linalg.LinalgFixtures.assertClose;
import static dev.quadrille.linalg.LinalgFixtures.createRandom;
import static dev.quadrille.linalg.LinalgFixtures.multiplyReference;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeastSquaresTest {
    @ParameterizedTest
    @CsvSource({
        "Norris, 0, 1, 13",
        "NoInt1, 1, 1, 14",
        "Longley, 0, 1, 14",
        "Wampler1, 0, 5, 14",
        "Wampler4, 0, 5, 13",
        "Filip, 0, 10, 7"
    })
    void lstsqMatchesNistCertifiedValues(String name, int lowestPower, int degree, int digits) throws IOException {
        List<String> lines = Files.readAllLines(Prerequisites.findSharedData("nist/" + name + ".dat"));
        double[] certified = lines.stream()
                .filter(line -> line.matches("\\s+B\\d+\\s.*"))
                .mapToDouble(line -> Double.parseDouble(line.strip().split("\\s+")[1]))
                .toArray();
        Matrix data =
                matrix(lines.stream().skip(60).filter(line -> !line.isBlank()).collect(Collectors.joining(";")));
        Matrix powers =
                generate(data.rows(), degree + 1 - lowestPower, (i, j) -> Math.pow(data.get(i, 1), j + lowestPower));
        Matrix design = hstack(powers, data.slice(":, 2:"));

        double[] fitted = lstsq(design, data.col(0)).toVector();

        assertThat(fitted).hasSameSizeAs(certified);
        for (int i = 0; i < fitted.length; i++) {
            assertThat(fitted[i] / certified[i]).isCloseTo(1, within(Math.pow(10, -digits)));
        }
    }

    @Test
    void lstsqIsAccurateWithLargeResidual() {
        // The sixth difference of a quintic is zero, so this noise is orthogonal to every column.
        int[] noise = {1, -6, 15, -20, 15, -6, 1};
        Matrix a = generate(28, 6, (i, j) -> Math.pow(i, j));
        Matrix b = multiplyReference(a, ones(6, 1)).add(generate(28, 1, (i, _) -> 1e5 * noise[(int) i % noise.length]));

        assertClose(lstsq(a, b), ones(6, 1), 1e-12);
    }

    @ParameterizedTest
    @CsvSource({
        "50, 8, 8",
        "8, 50, 8",
        "40, 40, 40",
        "50, 8, 3",
        "8, 50, 3",
        "40, 40, 39",
        "5, 5, 0",
        "0, 3, 0",
        "3, 0, 0",
        "1, 1, 1"
    })
    void lstsqMatchesPinvForAnyShapeAndRank(int rows, int cols, int rank) {
        Matrix a = multiplyReference(createRandom(rows, rank, 1), createRandom(rank, cols, 2));
        Matrix b = createRandom(rows, 3, 3);
        Matrix expected = multiplyReference(pinv(a), b);

        assertClose(lstsq(a, b), expected, 1e-10);
        assertClose(lstsq(a.to(DType.F32), b.to(DType.F32)), expected, 1e-2);
    }

    @Test
    void proportionalColumnsGetMinimumNormWeightsAtAnyScale() {
        Matrix c = createRandom(20, 1, 1);
        Matrix d = createRandom(20, 1, 2);

        Matrix x = lstsq(hstack(c, d.mul(1e-20), c.mul(2)), c.mul(5).add(d));

        assertClose(x.mul(column(1, 1e-20, 1)), column(1, 1, 2), 1e-14);
    }

    @Test
    void collinearIndicatorsGetMinimumNormSolution() {
        Matrix a = generate(30_000, 4, (i, j) -> j == 0 || i % 3 == j - 1 ? 1 : 0);

        assertClose(lstsq(a, generate(30_000, 1, (i, _) -> 4 * (i % 3))), column(3, -3, 1, 5), 1e-12);
    }

    @Test
    void rightHandSidesAreScaledIndependently() {
        Matrix a = createRandom(9, 3, 1);
        Matrix scales = row(1e-200, 1, 1e200);

        assertClose(lstsq(a, multiplyReference(a, ones(3, 3)).mul(scales)).div(scales), ones(3, 3), 1e-14);
        assertClose(lstsq(a, zeros(9, 1)), zeros(3, 1), 0);
    }

    @Test
    void polyfitAndPolyvalOrderCoefficientsByDescendingPower() {
        Matrix x = column(-1, 0, 1, 2, 3);
        Matrix y = column(6, 1, 0, 3, 10);

        assertClose(polyfit(x, y, 2), column(2, -3, 1), 1e-15);
        assertClose(polyfit(x.t(), y.t(), 0), column(4), 1e-15);
        assertClose(polyval(row(2, -3, 1), x), y, 0);
        assertClose(polyval(column(7), ones(2, 3)), ones(2, 3).mul(7), 0);
        assertClose(polyval(zeros(0, 1), x), zeros(5, 1), 0);
        assertThat(polyval(column(2, -3, 1), 10)).isEqualTo(171);
        assertFails(ErrorCode.BAD_ARGUMENT, () -> polyfit(x, y, -1), "degree");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> polyfit(x.mul(1e200), y, 2), "overflows");
        assertFails(ErrorCode.COLUMN_EXPECTED, () -> polyfit(ones(5, 2), y, 1), "5 x 2");
    }

    @Test
    void polyfitIsAccurateForOffsetAndTinyPoints() {
        Matrix k = arange(60);
        Matrix y = k.sub(30).square();
        for (double offset : new double[] {1.7e9, -1.7e12}) {
            double root = offset + 300;
            Matrix expected = column(0.01, -0.02 * root, 0.01 * root * root);

            assertThat(polyfit(k.mul(10).add(offset), y, 2).allClose(expected, 1e-13, 0))
                    .isTrue();
        }
        assertThat(polyfit(k.mul(1e-200), y.mul(1e-200), 2).allClose(column(1e200, -60, 9e-198), 1e-12, 0))
                .isTrue();
        assertClose(polyfit(column(2, 2), column(5, 5), 1), column(2, 1), 1e-14);
    }
}
