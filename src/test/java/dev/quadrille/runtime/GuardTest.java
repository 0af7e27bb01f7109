package dev.quadrille.runtime;

import static dev.quadrille.Workbench.eval;
import static dev.quadrille.Workbench.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.OnEveryDevice;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class GuardTest {
    @OnEveryDevice
    void failedGuardThrowsOnEachReadAndDoesNotAffectOtherResults() {
        Matrix numbers = row(6, 7).to(DType.I32);
        Matrix invalid = numbers.floorDiv(row(2, 0).to(DType.I32));
        Matrix valid = numbers.floorDiv(row(2, 3).to(DType.I32));

        assertDivisionByZero(() -> eval(invalid, valid));
        assertDivisionByZero(() -> invalid.get(0));
        assertDivisionByZero(() -> invalid.add(1).sum().item());
        assertDivisionByZero(() -> invalid.on("cpu").toArray());
        assertThat(valid.toVector()).containsExactly(3, 2);
    }

    @OnEveryDevice
    void guardFailureInLongLoopThrowsOnRead() {
        Matrix x = row(6, 7).to(DType.I64).mod(row(0, 1).to(DType.I64));
        for (int k = 0; k < 1000; k++) {
            x = x.add(1);
        }

        assertDivisionByZero(x::toArray);
    }

    private static void assertDivisionByZero(ThrowingCallable read) {
        assertThatExceptionOfType(QuadrilleException.class).isThrownBy(read).withMessageContaining("divided by zero");
    }
}
