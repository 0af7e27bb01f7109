package dev.quadrille.compiler;

import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.rand;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.compiler.trace.Tracer;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private final Matrix tall = rand(4000, 64).eval();
    private final Matrix square = rand(100, 100).eval();

    @Test
    void viewsBecomeIndexMapsOfOneLoopNest() {
        LoopNest loopNest = getOnlyLoopNest(
                buildPlan(square.t().add(square.roll(1, -1)).mul(square.flip(0)).sub(square.row(3))));

        assertThat(loopNest.inputs()).hasSize(4).allMatch(LoopInput.Load.class::isInstance);
    }

    @Test
    void largeStencilOfStencilsIsOneLoopNestWithEqualValues() {
        Matrix field = rand(760, 760).on("cpu").eval();
        Matrix expected = computeLaplacian(computeLaplacian(field).eval());
        Matrix actual = computeLaplacian(computeLaplacian(field));

        assertThat(getOnlyLoopNest(buildPlan(Tracer.Mode.HOST, actual)).inputs())
                .filteredOn(LoopInput.Load.class::isInstance)
                .hasSize(13);
        assertThat(buildPlan(Tracer.Mode.HOST, actual.sum()).kernels()).hasSize(1);
        assertThat(actual.eval().eq(expected).all().getLong(0)).isOne();
    }

    @Test
    void smallOrSharedStencilIntermediateIsStored() {
        Matrix shared = computeLaplacian(rand(760, 760).on("cpu").eval());

        assertThat(buildPlan(Tracer.Mode.HOST, computeLaplacian(computeLaplacian(square)))
                        .kernels())
                .hasSize(2);
        assertThat(buildPlan(Tracer.Mode.HOST, computeLaplacian(shared), shared.sum())
                        .kernels())
                .hasSize(2);
    }

    private static Matrix computeLaplacian(Matrix field) {
        return field.slice("2:, 1:-1")
                .add(field.slice(":-2, 1:-1"))
                .add(field.slice("1:-1, 2:"))
                .add(field.slice("1:-1, :-2"))
                .sub(field.slice("1:-1, 1:-1").mul(4));
    }

    @Test
    void equalSubexpressionsAreComputedOnce() {
        LoopNest loopNest = getOnlyLoopNest(buildPlan(tall.exp().add(tall.exp())));

        assertThat(loopNest.body().instructions()).hasSize(3);
    }

    @Test
    void reshapeOfMaterializedNodeNeedsNoKernel() {
        assertThat(buildPlan(tall.reshape(64, 4000)).kernels()).isEmpty();
    }

    @Test
    void siblingReductionsShareOneLoopNest() {
        LoopNest loopNest = getOnlyLoopNest(
                buildPlan(tall.sum(0), tall.max(0), tall.square().sum(1)));

        assertThat(loopNest.sinks()).hasSize(3);
        assertThat(loopNest.inputs()).hasSize(1);
    }

    @Test
    void sharedExpensiveValueIsForwardedInRegisters() {
        Matrix shared = tall.exp().sin();

        assertThat(getOnlyLoopNest(buildPlan(shared.add(1), shared.sum())).sinks())
                .hasSize(2);
    }

    @Test
    void consumerOfReductionBecomesEpilogue() {
        Kernel.Fused kernel = getOnlyKernel(buildPlan(tall.square().mean(0).sqrt()));

        assertThat(kernel.stages()).hasSize(1);
        assertThat(kernel.epilogue()).hasSize(1);
    }

    @Test
    void rowReductionTemporariesAreKernelLocal() {
        Matrix powers = tall.sub(tall.max(1)).exp();
        Kernel.Fused kernel = getOnlyKernel(buildPlan(powers.div(powers.sum(1))));

        assertThat(kernel.stages()).hasSize(3);
        assertThat(kernel.locals()).extracting(Kernel.Local::width).containsExactly(1L, 64L, 1L);
    }

    @Test
    void matmulIsReducedWithoutMaterialization() {
        Matrix centres = rand(32, 64).eval();
        Plan plan = buildPlan(
                tall.matmul(centres.t()).sub(centres.square().sum(1).t()).min(1));

        Kernel.Fused last = (Kernel.Fused) plan.kernels().getLast();
        assertThat(last.stages().getFirst()).isInstanceOf(Matmul.class);
        assertThat(last.locals()).extracting(Kernel.Local::width).containsExactly(32L);
    }

    @Test
    void matmulReadsTransposesAndSlicesWithoutCopy() {
        Matrix part = tall.slice("10:, 4:20");
        Matmul matmul = (Matmul)
                getOnlyKernel(buildPlan(part.t().matmul(part))).stages().getFirst();

        assertThat(matmul.left()).isEqualTo(new Matmul.GemmOperand(0, 644, 64, true));
        assertThat(matmul.isSymmetric()).isTrue();
    }

    @Test
    void twoMatrixVectorProductsShareOneKernel() {
        Matrix weights = rand(64, 1).eval();
        Kernel.Fused kernel = getOnlyKernel(
                buildPlan(weights.sub(tall.t().matmul(tall.matmul(weights).tanh()))));

        LoopNest last = (LoopNest) kernel.stages().getLast();
        assertThat(last.rows()).isEqualTo(4000);
        assertThat(((Sink.Reduce) last.sinks().getFirst()).axes()).isEqualTo(ReductionAxes.EACH_COLUMN);
    }

    @Test
    void smallSliceComputesOnlyItsElements() {
        Matrix large = tall.exp().sin();

        assertThat(buildPlan(hstack(large.slice(":3, :3"), large.slice("-3:, -3:")))
                        .estimateCost())
                .isLessThan(1000);
    }

    @Test
    void longExpressionIsSplitAtLoopNestLimits() {
        Matrix total = square;
        for (int term = 0; term < 40; term++) {
            total = total.add(square.roll(term + 1, 0).mul(term));
        }

        List<Stage> stages = buildPlan(total).kernels().stream()
                .flatMap(kernel -> ((Kernel.Fused) kernel).stages().stream())
                .toList();
        assertThat(stages)
                .hasSizeBetween(3, 4)
                .allSatisfy(stage -> assertThat(((LoopNest) stage).inputs())
                        .filteredOn(LoopInput.Load.class::isInstance)
                        .hasSizeLessThanOrEqualTo(LoopNest.MAX_INDEXED_INPUTS));
    }

    private static Plan buildPlan(Matrix... results) {
        return buildPlan(Tracer.Mode.WHOLE_INPUTS, results);
    }

    private static Plan buildPlan(Tracer.Mode mode, Matrix... results) {
        return Planner.plan(new Tracer()
                .trace(Arrays.stream(results).map(MatrixInternals::captureNode).toList(), false, mode)
                .signature());
    }

    private static Kernel.Fused getOnlyKernel(Plan plan) {
        assertThat(plan.kernels()).hasSize(1);
        return (Kernel.Fused) plan.kernels().getFirst();
    }

    private static LoopNest getOnlyLoopNest(Plan plan) {
        List<Stage> stages = BufferAccess.getAllStages(getOnlyKernel(plan));
        assertThat(stages).hasSize(1);
        return (LoopNest) stages.getFirst();
    }
}
