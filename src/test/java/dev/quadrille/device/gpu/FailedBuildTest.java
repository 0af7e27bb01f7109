package dev.quadrille.device.gpu;

import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;

import dev.quadrille.compiler.Counters;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FailedBuildTest {
    @ParameterizedTest
    @EnumSource
    void buildFailureReportsCompilerLogAndEvaluationCanBeRetried(GpuFixture fixture) {
        InstrumentedDriver driver =
                new InstrumentedDriver(fixture.driver(), fixture.driver().hardware());
        GpuDevice device = new GpuDevice("watched", driver, GpuFixture.createEmptyTuningCache(), new Counters());
        Matrix earlier = Matrix.of(Elementwise.transfer(captureNode(matrix("1 2; 3 4")), device));
        Matrix unevaluated = earlier.add(1);

        driver.appendToSources("\n#error injected failure\n");
        assertFails(ErrorCode.COMPILER_FAILURE, unevaluated::eval, "injected failure");
        assertElements(earlier, "1 2; 3 4");

        driver.appendToSources("");
        assertElements(unevaluated, "2 3; 4 5");
    }
}
