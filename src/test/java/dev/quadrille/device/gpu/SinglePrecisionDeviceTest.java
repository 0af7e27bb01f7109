package dev.quadrille.device.gpu;

import static dev.quadrille.Workbench.corr;
import static dev.quadrille.Workbench.cov;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.polyval;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.randn;
import static dev.quadrille.Workbench.rank;
import static dev.quadrille.Workbench.seed;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.Counters;
import dev.quadrille.device.Device;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Operations on narrower types work where the driver reports no double precision. */
class SinglePrecisionDeviceTest {
    private static final GpuCapabilities HARDWARE = new GpuCapabilities(
            KernelDialect.OPENCL,
            64,
            2,
            GpuCapabilities.STANDARD_SHARED_BYTES,
            false,
            0,
            GpuCapabilities.SPECIALIZATION_THRESHOLD);

    @ParameterizedTest
    @EnumSource(names = {"F16", "F32"})
    void randomSourceHasNoDouble(DType type) {
        for (Matrix random : List.of(rand(9, 9, type), randn(9, 9, type))) {
            assertThat(Session.current().explain(peekNode(random), "opencl").source())
                    .contains("float")
                    .doesNotContainPattern("\\bdouble\\b");
        }
    }

    @Test
    void singlePrecisionRandomValuesFollowDoubleStream() {
        assertThat(computeSeededDifference(
                        () -> rand(500, 500, DType.F32),
                        () -> rand(500, 500).mul(0x1p24).floor().div(0x1p24)))
                .isZero();
        assertThat(computeSeededDifference(() -> randn(500, 500, DType.F32), () -> randn(500, 500)))
                .isLessThan(3e-6);
    }

    @Test
    void statisticsAndTheirGradientsCompile() {
        SourceRecordingDriver driver = new SourceRecordingDriver(HARDWARE);
        Device device = driver.createDevice();
        for (long rows : new long[] {5, 20_000}) {
            Matrix values =
                    Matrix.of(Leaves.iota(device, rows, 3)).to(DType.F32).eval();
            for (Matrix result : List.of(
                    values.median(),
                    values.quantile(0.3, 0),
                    values.mean(),
                    values.std(0),
                    values.nanStd(),
                    values.norm(),
                    values.variance(1),
                    cov(values),
                    corr(values),
                    values.groupMean(Matrix.of(Leaves.iota(device, rows, 1)).mod(2), 2),
                    values.logSumExp())) {
                result.eval();
                grad(result.sum(), values).eval();
            }
        }
        assertThat(driver.getSources()).isNotEmpty().noneMatch(source -> source.contains("double "));
    }

    @Test
    void operationsWithDoubleIntermediatesReturnExpectedValues() {
        Device device = new GpuDevice(
                "opencl",
                new InstrumentedDriver(GpuFixture.OPENCL.driver(), HARDWARE),
                GpuFixture.createEmptyTuningCache(),
                new Counters());
        Matrix values = Matrix.of(Elementwise.transfer(peekNode(matrix("4; 1; 2; 8")), device))
                .to(DType.F32);
        Matrix indices = Matrix.of(Leaves.iota(device, 3, 1));

        assertThat(values.toVector()).containsExactly(4, 1, 2, 8);
        assertThat(values.median().item()).isEqualTo(3);
        assertThat(values.describe().get(1, 0)).isEqualTo(3.75);
        assertThat(values.allClose(values)).isTrue();
        assertThat(polyval(values, 1)).isEqualTo(15);
        assertThat(rank(indices)).isEqualTo(1);
        assertThat(indices.gt(0.5).toVector()).containsExactly(0, 1, 1);
        assertThat(indices.div(4).to(DType.F32).toVector()).containsExactly(0, 0.25, 0.5);
        assertFails(ErrorCode.UNSUPPORTED, () -> indices.div(4).eval(), "no double precision");
    }

    @Test
    void gradientByDoubleVariableIsAnErrorAndNotZero() {
        Matrix variable =
                Matrix.of(Leaves.scalar(new SourceRecordingDriver(HARDWARE).createDevice(), DType.F64, 2, 1, 0));
        Matrix loss = variable.to(DType.F32).add(1).square().sum().eval();
        assertFails(ErrorCode.UNSUPPORTED, () -> grad(loss, variable).eval(), "no double precision");
    }

    private static double computeSeededDifference(Supplier<Matrix> actual, Supplier<Matrix> expected) {
        seed(7);
        Matrix first = actual.get();
        seed(7);
        return first.sub(expected.get()).abs().max().item();
    }
}
