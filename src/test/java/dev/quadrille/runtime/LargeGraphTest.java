package dev.quadrille.runtime;

import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.full;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.compiler.Counters;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.testing.OnEveryDevice;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LargeGraphTest {
    @OnEveryDevice
    void twoThousandMatricesAddUpInOneExpression() {
        Matrix total = row(0, 0);
        for (int k = 1; k <= 2000; k++) {
            total = total.add(row(k, -k));
        }

        assertThat(total.toVector()).containsExactly(2001000, -2001000);
    }

    @OnEveryDevice
    void deepChainHasBoundedPendingGraph() {
        Matrix x = row(1, 2);
        double expected = 1;
        for (int k = 0; k < 100_000; k++) {
            x = x.sin();
            expected = Math.sin(expected);
        }

        assertThat(peekNode(x).estimateGraphSize()).isLessThanOrEqualTo(3 * PendingGraphLimiter.MAX_NODES);
        assertThat(x.get(0)).isCloseTo(expected, within(1e-12));
    }

    @OnEveryDevice
    void sharedOperandsAreVisitedOnce() {
        Matrix x = row(1, 3);
        for (int k = 0; k < 200; k++) {
            x = x.add(x);
        }

        assertThat(x.toVector()).containsExactly(0x1p200, 3 * 0x1p200);
    }

    @OnEveryDevice
    void longChainOfViewsEvaluates() {
        Matrix x = matrix("1 2 3; 4 5 6");
        for (int k = 0; k < 5001; k++) {
            x = x.t();
        }

        assertThat(x.toVector()).containsExactly(1, 4, 2, 5, 3, 6);
    }

    @OnEveryDevice
    void hstackAcceptsThousandOperands() {
        Matrix[] pieces = IntStream.range(0, 1000).mapToObj(k -> row(k).mul(2)).toArray(Matrix[]::new);

        assertThat(hstack(pieces).sum().item()).isEqualTo(999_000);
    }

    @Test
    void repeatedTransfersPreserveValues() {
        Matrix x = row(0, 1);
        for (int k = 0; k < 600; k++) {
            for (String device : Session.current().devices().names()) {
                x = x.on(device);
            }
            x = x.add(1);
        }

        assertThat(x.toVector()).containsExactly(600, 601);
    }

    @Test
    void loopMaterializesStateAndNotLargeTemporaries() {
        Matrix points = rand(1500, 1).eval();
        Matrix state = full(1, 1500, 0.0).eval();
        Matrix[] differences = new Matrix[300];
        for (int k = 0; k < differences.length; k++) {
            differences[k] = points.sub(state);
            state = differences[k].mean(0).mul(0.5).add(state);
        }

        assertThat(differences).allMatch(difference -> peekNode(difference).isUnevaluated());
        assertThat(state.get(0)).isCloseTo(points.mean().item(), within(1e-12));
    }

    @Test
    void loopSharesOnePlanBetweenItsSegments() {
        Matrix inputs = rand(3000, 40).eval();
        Matrix state = zeros(1, 40);
        Counters counters = Session.current().counters();
        long initialPlans = counters.plans();
        for (int step = 0; step < inputs.rows(); step++) {
            state = state.mul(0.5).add(inputs.row(step).tanh());
        }
        state.eval();

        // The code before the loop, a segment, and the remainder.
        assertThat(counters.plans() - initialPlans).isLessThanOrEqualTo(3);
    }

    @Test
    void loopWithSideResultIsComputedOnce() {
        Matrix matrix = eye(40).eval();
        Matrix state = ones(40, 1).eval();
        Matrix total = zeros(40, 1).eval();
        long initialLaunches = Session.current().stats().launches();
        for (int step = 0; step < 2000; step++) {
            state = matrix.matmul(state);
            total = total.add(state);
        }

        assertThat(total.get(39)).isEqualTo(2000);
        assertThat(Session.current().stats().launches() - initialLaunches).isBetween(2000L, 2100L);
    }

    @OnEveryDevice
    void longLoopComputesEachIterationOnce() {
        Matrix grid = full(100, 100, 1.0).eval();
        long before = Session.current().stats().launches();
        for (int step = 0; step < 100; step++) {
            Matrix neighborSum =
                    grid.roll(1, 0).add(grid.roll(-1, 0)).add(grid.roll(0, 1)).add(grid.roll(0, -1));
            grid = grid.add(neighborSum.sub(grid.mul(4)).mul(0.1));
        }
        grid.eval();
        assertThat(Session.current().stats().launches() - before).isLessThanOrEqualTo(100);
        assertThat(grid.get(5, 5)).isEqualTo(1);
    }
}
