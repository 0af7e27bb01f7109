package dev.quadrille.matrix;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LazyResultTrackerTest {
    private final Matrix input = rand(40, 40).eval();

    @Test
    void discardedResultIsEvaluatedWithItsIntermediatesFused() {
        long expected = countLaunches(() -> input.exp().sum().eval());
        List<Matrix> created = new ArrayList<>();
        long actual = countLaunches(() -> profile(() -> {
            created.add(input.exp());
            created.add(created.getFirst().sum());
        }));
        assertThat(actual).isPositive().isEqualTo(expected);
        assertThat(created)
                .extracting(matrix -> peekNode(matrix).isUnevaluated())
                .containsExactly(true, false);
    }

    @Test
    void writeToOlderMatrixIsEvaluated() {
        Matrix weights = ones(40, 40).eval();
        profile(() -> {
            weights.subInPlace(input.exp());
            return input;
        });
        assertThat(peekNode(weights).isUnevaluated()).isFalse();
    }

    @Test
    void unusedMatrixIsSkippedWhenBodyReturnsAnother() {
        List<Matrix> created = new ArrayList<>();
        profile(() -> {
            created.add(input.exp());
            return input.sin();
        });
        assertThat(peekNode(created.getFirst()).isUnevaluated()).isTrue();
    }

    @Test
    void workInsideScopeIsEvaluatedOnlyWhileTimed() {
        Runnable scopedWork = () -> scope(() -> {
            input.exp().sum();
        });
        assertThat(countLaunches(() -> profile(scopedWork))).isPositive();
        assertThat(countLaunches(scopedWork)).isZero();
    }

    @Test
    void materializedMatrixIsNotRetained() {
        profile(() -> {
            var reference = new WeakReference<>(input.exp().eval());
            input.sin();
            System.gc();
            assertThat(reference.refersTo(null)).isTrue();
        });
    }

    private static long countLaunches(Runnable work) {
        long before = session().stats().launches();
        work.run();
        return session().stats().launches() - before;
    }
}
