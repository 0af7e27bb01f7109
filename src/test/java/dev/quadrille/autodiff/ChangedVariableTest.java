package dev.quadrille.autodiff;

import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.grads;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.scalar;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Named.named;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangedVariableTest {
    private final Matrix x = matrix("1 2; 3 4");
    private final Matrix w = column(1, 2);

    static Stream<Named<Consumer<Matrix>>> listWrites() {
        Matrix older = column(5, 6);
        return Stream.of(
                named("subInPlace", m -> m.subInPlace(0.1)),
                named("assign of an older matrix", m -> m.assign(older)),
                named("fill", m -> m.fill(3.0)),
                named("set of an element", m -> m.set(0, 7.0)),
                named("set of a block", m -> m.set("0", 7.0)),
                named("setWhere", m -> m.setWhere(m.gt(1), 0.5)),
                named("two writes", m -> m.addInPlace(1).eval().addInPlace(1)));
    }

    @ParameterizedTest
    @MethodSource("listWrites")
    void gradRejectsLossThatUsesEarlierValue(Consumer<Matrix> write) {
        for (int round = 0; round < 2; round++) {
            Matrix prediction = x.matmul(w.flatten()).eval();
            write.accept(w);

            assertRejected(prediction.square().mean());
            assertRejected(prediction.square().mean().add(w.square().sum()));
            assertRejected(prediction.copy().addInPlace(w).sum());
            assertElements(grad(prediction.detach().sum().add(w.sum()), w), "1; 1");
        }
    }

    @Test
    void gradRejectsLossThatOnlyUsesEarlierGradientOrCopy() {
        Matrix gradient = grad(w.square().sum(), w);
        Matrix copy = w.copy();
        w.subInPlace(gradient);

        assertRejected(gradient.square().sum());
        assertRejected(copy.sum());
    }

    @Test
    void copyOfEarlierValueIsConstant() {
        Matrix anchor = w.copy();
        Matrix target = column(0, 0).assign(w);
        w.addInPlace(1);

        assertElements(grad(w.sub(anchor).square().add(w.sub(target)).sum(), w), "3; 3");
    }

    @Test
    void assignedMatrixIsSeparateVariable() {
        Matrix initial = column(3, 4);
        w.assign(initial);

        assertElements(grad(w.mul(initial).sum(), w), "3; 4");
    }

    @Test
    void alternatingUpdatesWithLookAheadConverge() {
        Matrix inputs = matrix("1 0; 0 1; -1 -1");
        Matrix targets = column(4, 1, 4);
        Matrix bias = scalar(0);
        Matrix velocity = column(0, 0);
        for (int step = 0; step < 150; step++) {
            Matrix prediction = inputs.matmul(w.add(velocity.mul(0.5))).add(bias);
            Matrix loss = prediction.sub(targets).square().mean();
            velocity = velocity.mul(0.5).sub(grad(loss, w).mul(0.2));
            bias = bias.sub(grad(loss, bias).mul(0.2));
            w.addInPlace(velocity);
        }

        assertThat(w.toVector()).containsExactly(new double[] {1, -2}, within(1e-9));
    }

    @Test
    void variableUnusedInThisStepGetsZeros() {
        Matrix head = scalar(2);
        List<Matrix> gradients = grads(w.mul(head).sum(), w, head);
        w.subInPlace(gradients.get(0));
        head.subInPlace(gradients.get(1));

        assertElements(grad(w.sum(), head), "0");
    }

    private void assertRejected(Matrix loss) {
        assertFails(ErrorCode.BAD_ARGUMENT, () -> grad(loss, w), "changed after the loss");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void gradRejectsEarlierTermWhoseHistoryWasDropped(int earlierSteps) {
        for (int step = 0; step < earlierSteps; step++) {
            w.subInPlace(grad(w.square().sum(), w).mul(0.1));
        }
        Matrix prediction = x.matmul(w).eval();
        Session.current().reclaim();
        w.addInPlace(1);
        grad(w.sum(), w);
        Matrix derived = prediction.mul(2).eval();
        Session.current().reclaim();
        w.addInPlace(1);

        assertFails(ErrorCode.BAD_ARGUMENT, () -> grad(prediction.add(w).sum(), w), "history was dropped");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> grad(derived.add(w).sum(), w), "history was dropped");
        assertElements(grad(derived.detach().add(w).sum(), w), "1; 1");
    }

    @Test
    void independentInputsWhoseHistoryWasDroppedAreConstants() {
        w.sum().eval();
        Matrix early = x.sum(1).eval();
        for (int step = 0; step < 2; step++) {
            w.subInPlace(grad(w.mul(early).sum(), w));
        }
        Matrix late = x.sum(1).add(w.detach().mul(0)).add(w.copy().mul(0)).eval();
        Session.current().reclaim();
        w.addInPlace(1);

        assertElements(grad(w.mul(early.add(late)).sum(), w), "6; 14");
    }
}
