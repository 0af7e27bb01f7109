package dev.quadrille.session;

import static dev.quadrille.Workbench.explain;
import static dev.quadrille.Workbench.full;
import static dev.quadrille.Workbench.profile;
import static dev.quadrille.Workbench.session;
import static dev.quadrille.Workbench.timeit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.OnEveryDevice;
import org.junit.jupiter.api.Test;

class InspectionTest {
    @OnEveryDevice
    void explainListsFusedOperationsWithoutLaunching() {
        Matrix x = full(512, 256, 1.0).eval();
        Matrix result = x.mul(2).exp().sum(1);
        Stats before = session().stats();

        Explanation explanation = explain(result);

        assertThat(explanation.toString())
                .contains("1 kernel moving 1.0 MiB, 0 transfers", "512 x 256 F64: multiply, exp -> sum of each row");
        assertThat(explanation.source()).containsAnyOf("F64", "double");
        assertThat(session().stats())
                .extracting(Stats::launches, Stats::compiles)
                .containsExactly(before.launches(), before.compiles());
        assertThat(explain(result.eval()).toString()).endsWith("nothing to compute");
    }

    @OnEveryDevice
    void explainReportsWhetherKernelIsCached() {
        Matrix x = full(8, 8, 1.0).eval();
        session().clearCache();
        assertThat(explain(x.sin().mul(x).add(2)).toString()).contains("not compiled yet");

        x.sin().mul(x).add(2).eval();

        assertThat(explain(x.sin().mul(x).add(3)).toString()).contains("cached");
    }

    @Test
    void explainListsTransfersBetweenKernels() {
        Devices.requireDevice("opencl");
        Matrix moved = full(8, 8, 1.0).on("cpu").sin().on("opencl").cos();

        assertThat(explain(moved).toString()).containsSubsequence("sin", "transfer of 512 B from cpu to opencl", "cos");
    }

    @Test
    void explainGeneratesSourceForAbsentDevice() {
        assertThat(explain(full(8, 8, 1.0).eval().sin(), "opencl:7").source()).contains("__kernel", "sin(");
    }

    @OnEveryDevice
    void profileCountsCallsOfEachKernel() {
        Matrix x = full(64, 64, 1.0).eval();

        Profile profile = profile(() -> {
            for (int k = 0; k < 5; k++) {
                x.add(k).eval();
            }
            return x.matmul(x);
        });

        assertThat(profile.rows()).extracting(Profile.Row::calls).containsExactlyInAnyOrder(5L, 1L);
        assertThat(profile.toString()).contains("GB/s", "GFLOP/s");
        assertThat(profile.deviceSeconds()).isPositive().isLessThan(profile.seconds());
    }

    @Test
    void timeitEvaluatesResultOfEveryRun() {
        Matrix x = full(64, 64, 1.0).eval();
        long before = session().stats().launches();

        Timing timing = timeit(() -> x.add(1));

        assertThat(session().stats().launches() - before).isGreaterThan(timing.runs());
    }
}
