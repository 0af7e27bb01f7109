package dev.quadrille.session;

import static dev.quadrille.Workbench.full;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.scope;
import static dev.quadrille.Workbench.session;
import static dev.quadrille.Workbench.svd;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.OnEveryDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ScopeTest {
    private final List<Matrix> leaked = new ArrayList<>();

    @OnEveryDevice
    void temporariesAreReleasedAtOnceAndTheResultIsKept() {
        long before = session().reclaim();
        Matrix total = scope(() -> {
            leaked.add(full(1000, 1000, 2.0).eval());
            return leaked.getFirst().add(1).eval().sum();
        });

        assertThat(session().reclaim() - before).isLessThan(4096);
        assertElements(total, "3000000");
    }

    @Test
    void useAfterScopeEndThrows() {
        scope(() -> leaked.addAll(List.of(row(1, 2).eval(), row(1, 2).add(1))));

        for (Matrix matrix : leaked) {
            assertFails(ErrorCode.BAD_ARGUMENT, () -> matrix.get(0), "after the scope");
            assertFails(ErrorCode.BAD_ARGUMENT, () -> matrix.set(0, 0, 1.0), "after the scope");
            assertThat(matrix.toString()).contains("after the scope");
        }
    }

    @Test
    void outerMatricesKeepWritesMadeInScope() {
        Matrix unevaluated = row(1, 2).mul(2);
        Matrix updated = row(1, 2);
        Matrix written = row(1, 2);
        scope(() -> scope(() -> {
            unevaluated.reshape(2, 1).eval();
            unevaluated.eval();
            updated.subInPlace(row(5, 5).eval());
            written.set(0, 1, 9.0);
        }));
        full(1, 2, 7.0).eval();

        assertElements(unevaluated, "2 4");
        assertElements(updated, "-4 -3");
        assertElements(written, "1 9");
    }

    @Test
    void throwingBodyPreservesWrites() {
        Matrix updated = row(1, 2);

        assertThatIllegalStateException()
                .isThrownBy(() -> scope(() -> {
                    updated.addInPlace(row(1, 1));
                    throw new IllegalStateException();
                }));
        assertElements(updated, "2 3");
    }

    @Test
    void returnedRecordsAndListsAreRetained() {
        assertElements(scope(() -> svd(matrix("3 0; 0 2"))).s(), "3; 2");
        assertElements(scope(() -> List.of(row(1), scope(() -> row(2).add(1)))).get(1), "3");
    }

    @Test
    void matricesOfOtherThreadsAreNotReleased() {
        scope(() -> {
            leaked.add(
                    CompletableFuture.supplyAsync(() -> row(1, 2).add(1)).join().eval());
        });

        assertElements(leaked.getFirst(), "2 3");
    }
}
