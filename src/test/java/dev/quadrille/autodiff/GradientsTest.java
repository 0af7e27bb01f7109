package dev.quadrille.autodiff;

import static dev.quadrille.Workbench.full;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.grads;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.scalar;
import static dev.quadrille.Workbench.svd;
import static dev.quadrille.Workbench.valueAndGrad;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.autodiff.FiniteDifferences.createSample;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.testing.OnEveryDevice;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GradientsTest {
    private static final int STEPS_OVER_HISTORY_LIMIT = 12_000;

    @OnEveryDevice
    void evaluatingIntermediatesDoesNotChangeGradient() {
        Matrix inputs = createSample(20, 5, 1);
        Matrix first = createSample(5, 8, 2);
        Matrix second = createSample(8, 3, 3);
        Matrix hidden = inputs.matmul(first).tanh();
        Matrix loss = hidden.matmul(second).logSumExp(1).mean();
        List<Matrix> beforeEvaluation = grads(loss, first, second);

        assertThat(hidden.eval().toString() + loss.eval()).doesNotContain("pending");
        List<Matrix> afterEvaluation = grads(loss, first, second);

        assertThat(afterEvaluation.get(0).allClose(beforeEvaluation.get(0))).isTrue();
        assertThat(afterEvaluation.get(1).allClose(beforeEvaluation.get(1))).isTrue();
        FiniteDifferences.assertGradient(
                w -> inputs.matmul(w).tanh().matmul(second).logSumExp(1).mean(), first);
    }

    @OnEveryDevice
    void gradientHasTypeDeviceAndColumnNamesOfVariable() {
        Matrix w = row(1, 2).to(DType.F32).withColumnNames("a", "b");
        Matrix gradient = grad(w.on("cpu").to(DType.F64).square().sum(), w);

        assertElements(gradient, "2 4");
        assertThat(List.of(gradient.dtype(), gradient.device(), gradient.columnNames()))
                .isEqualTo(List.of(w.dtype(), w.device(), w.columnNames()));
    }

    @Test
    void equalMatricesAreDistinctVariables() {
        Matrix a = full(1, 2, 3.0);
        Matrix b = full(1, 2, 3.0);
        Matrix copy = a.copy();

        assertElements(grad(a.mul(b).mul(b).sum(), a), "9 9");
        assertElements(grad(a.mul(copy).sum(), copy), "3 3");
    }

    @Test
    void gradientPropagatesThroughIntermediateVariable() {
        Matrix w = row(1, 2);
        Matrix doubled = w.mul(2);
        List<Matrix> results = grads(doubled.square().sum(), w, doubled);

        assertElements(results.get(0), "8 16");
        assertElements(results.get(1), "4 8");
    }

    @Test
    void detachedAndUnusedMatricesGetZeros() {
        Matrix w = row(1, 2);
        Matrix unused = row(5);

        assertElements(grad(w.detach().mul(w).sum(), w), "1 2");
        assertElements(grad(w.sum(), unused), "0");
    }

    @Test
    void automaticallyEvaluatedLoopKeepsGradient() {
        Matrix w = row(1, 2);

        assertElements(grad(addRepeatedly(w, 2000), w), "2001 2001");
    }

    @Test
    void overHistoryLimitGradFailsAndValueAndGradSucceeds() {
        Matrix w = row(1, 2);
        Matrix loss = addRepeatedly(w, 2 * STEPS_OVER_HISTORY_LIMIT);
        ValueAndGrad<Matrix> results =
                valueAndGrad(variable -> addRepeatedly(variable, 2 * STEPS_OVER_HISTORY_LIMIT), w);

        assertFails(ErrorCode.UNSUPPORTED, () -> grad(loss, w), "valueAndGrad");
        assertThat(results.grad().toVector()).containsOnly(2 * STEPS_OVER_HISTORY_LIMIT + 1);
        assertThat(results.value().item()).isEqualTo(loss.item());
    }

    @Test
    void longTrainingLoopConvergesInConstantMemory() {
        Matrix inputs = createSample(64, 4, 1);
        Matrix targets = inputs.matmul(matrix("1; -2; 3; 0.5")).eval();
        Matrix w = zeros(4, 1);
        long before = Session.current().reclaim();
        for (int step = 0; step < 10_000; step++) {
            w = w.sub(grad(inputs.matmul(w).sub(targets).square().mean(), w).mul(0.5));
        }

        assertThat(w.toVector()).containsExactly(new double[] {1, -2, 3, 0.5}, within(1e-9));
        assertThat(Session.current().reclaim() - before).isLessThan(1 << 20);
    }

    @Test
    void maskWrittenByElementIsConstant() {
        Matrix w = row(1, 2);
        Matrix mask = zeros(1, 2).set(0, 1, 3.0);

        assertElements(grad(w.mul(mask).sum(), w), "0 3");
    }

    @Test
    void missingRuleErrorNamesOperation() {
        Matrix w = matrix("1 2; 3 5");

        assertFails(ErrorCode.UNSUPPORTED, () -> grad(svd(w).s().sum(), w), "svd");
        assertFails(ErrorCode.UNSUPPORTED, () -> grad(w.copy().set(0, 0, 1.0).sum(), w), "set");
        assertElements(grad(zeros(2, 2).set(0, 0, 1.0).set("1, :", w.row(0)).sum(), w), "1 1; 0 0");
    }

    @Test
    void invalidArgumentsAreRejected() {
        Matrix w = row(1, 2);
        Matrix loss = w.sum();

        assertFails(ErrorCode.SHAPE_MISMATCH, () -> grad(w, w), "1 x 1");
        assertFails(ErrorCode.UNSUPPORTED, () -> grad(loss, w.to(DType.I32)), "floating");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> grad(loss, w.subInPlace(1)), "changed after the loss");
    }

    private static Matrix addRepeatedly(Matrix w, int count) {
        Matrix total = w;
        for (int step = 0; step < count; step++) {
            total = total.add(w);
        }
        return total.sum();
    }

    @Test
    void gradsOfManyStackedVariablesCreateLinearlyManyNodes() {
        int count = 12_000;
        List<Matrix> variables =
                IntStream.range(0, count).mapToObj(index -> scalar(index)).toList();
        Matrix loss = hstack(variables).square().sum();
        long firstId = Node.nextId();
        List<Matrix> gradients = grads(loss, variables);

        assertThat(Node.nextId() - firstId).isLessThan(3L * count);
        assertThat(gradients.getLast().item()).isEqualTo(2.0 * (count - 1));
    }
}
