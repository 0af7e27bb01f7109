package dev.quadrille.linalg;

import static dev.quadrille.Workbench.cholesky;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.cond;
import static dev.quadrille.Workbench.det;
import static dev.quadrille.Workbench.eig;
import static dev.quadrille.Workbench.eigh;
import static dev.quadrille.Workbench.expm;
import static dev.quadrille.Workbench.hessenberg;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.inv;
import static dev.quadrille.Workbench.lstsq;
import static dev.quadrille.Workbench.lu;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.pinv;
import static dev.quadrille.Workbench.polyfit;
import static dev.quadrille.Workbench.polyval;
import static dev.quadrille.Workbench.qr;
import static dev.quadrille.Workbench.rank;
import static dev.quadrille.Workbench.slogdet;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.solveTriangular;
import static dev.quadrille.Workbench.svd;
import static dev.quadrille.linalg.LinalgFixtures.assertClose;
import static dev.quadrille.linalg.LinalgFixtures.createRandom;
import static dev.quadrille.linalg.LinalgFixtures.multiplyReference;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.TestCommand;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinalgNumPyComparisonTest {
    @TempDir
    Path directory;

    private final Matrix square = createRandom(6, 6, 1);
    private final Matrix tall = createRandom(15, 6, 2);
    private final Matrix rightHandSides = createRandom(15, 2, 3);

    @Test
    void agreesWithNumPyAndSciPy() throws URISyntaxException {
        Map<String, Matrix> expected = runPythonReference();
        Matrix gram = multiplyReference(tall.t(), tall);
        Matrix deficient = hstack(tall, tall.slice(":, :2").mul(3));
        Matrix top = rightHandSides.head(6);

        Map<String, Matrix> actual = Map.ofEntries(
                Map.entry("solve", solve(square, top)),
                Map.entry("solveTriangular", solveTriangular(square, top, Triangle.UPPER)),
                Map.entry("lstsq", lstsq(tall, rightHandSides)),
                Map.entry("lstsq wide", lstsq(tall.t(), top)),
                Map.entry("lstsq deficient", lstsq(deficient, rightHandSides)),
                Map.entry("inv", inv(square)),
                Map.entry("pinv", pinv(tall)),
                Map.entry("det", column(det(square))),
                Map.entry("slogdet", slogdet(square).logAbsDet()),
                Map.entry("rank", column(rank(deficient))),
                Map.entry("cond", column(cond(tall))),
                Map.entry("lu p", lu(square).p()),
                Map.entry("lu l", lu(square).l()),
                Map.entry("lu u", lu(square).u()),
                Map.entry("qr q", qr(tall).q()),
                Map.entry("qr r", qr(tall).r()),
                Map.entry("cholesky", cholesky(gram).l()),
                Map.entry("svd s", svd(tall).s()),
                Map.entry("svd |vt|", svd(tall).vt().abs()),
                Map.entry("eigh", eigh(gram).values()),
                Map.entry("eig real", sortValues(eig(square).real())),
                Map.entry("eig imaginary", sortValues(eig(square).imaginary())),
                Map.entry("hessenberg", hessenberg(square).h()),
                Map.entry("expm", expm(square.mul(5))),
                Map.entry("polyfit", polyfit(tall.col(0), rightHandSides, 3)),
                Map.entry("polyval", polyval(square.row(0), tall)));

        assertThat(actual).containsOnlyKeys(expected.keySet());
        assertThat(actual.keySet()).allSatisfy(name -> assertClose(actual.get(name), expected.get(name), 1e-12));
    }

    private Map<String, Matrix> runPythonReference() throws URISyntaxException {
        Path script =
                Path.of(LinalgNumPyComparisonTest.class.getResource("peers.py").toURI());
        String input = Stream.of(square, tall, rightHandSides)
                .map(LinalgNumPyComparisonTest::formatMatrix)
                .collect(Collectors.joining("\n"));
        return TestCommand.of(directory, Prerequisites.requirePython("numpy", "scipy"), script)
                .runSuccessfully(input)
                .out()
                .lines()
                .map(line -> line.split("="))
                .collect(Collectors.toMap(fields -> fields[0], fields -> matrix(fields[1])));
    }

    private static Matrix sortValues(Matrix values) {
        return column(Arrays.stream(values.toVector()).sorted().toArray());
    }

    private static String formatMatrix(Matrix matrix) {
        return Arrays.stream(matrix.toArray())
                .map(elements ->
                        Arrays.stream(elements).mapToObj(Double::toString).collect(Collectors.joining(" ")))
                .collect(Collectors.joining(";"));
    }
}
