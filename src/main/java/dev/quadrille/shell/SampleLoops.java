package dev.quadrille.shell;

import static dev.quadrille.Workbench.calc;
import static dev.quadrille.Workbench.eval;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.randn;
import static dev.quadrille.Workbench.range;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.where;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.matrix.Range.ALL;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Short loops of the kinds that programs have. Running them makes the JIT compile the code that each step executes. */
public final class SampleLoops {
    private static final int ITERATIONS = 200;

    private static final String FORMULA = """
            y = x.copy()
            for i in range(1, 20):
                y[i:i + 1, 1:] -= 0.5 * np.maximum(y[i - 1:i, :-1], x[i, 0])
            y
            """;

    private final BooleanSupplier isCancelled;

    /** @param isCancelled is checked in each iteration */
    public SampleLoops(BooleanSupplier isCancelled) {
        this.isCancelled = isCancelled;
    }

    /** Runs each loop once. */
    public void runAll() {
        for (Runnable loop : List.<Runnable>of(
                this::runScalarLoop,
                this::runWriteLoop,
                this::runLazyLoop,
                this::runGrowingLoop,
                this::runGradientLoop,
                this::runSolverLoop,
                this::runFormulaLoop)) {
            if (!isCancelled.getAsBoolean()) {
                loop.run();
            }
        }
    }

    private boolean shouldContinue(long iteration, long count) {
        return iteration < count && !isCancelled.getAsBoolean();
    }

    /** Reads a number in each iteration, from slices whose sizes change. */
    private void runScalarLoop() {
        Matrix table = rand(ITERATIONS, ITERATIONS).eval();
        Matrix vector = rand(ITERATIONS, 1).eval();
        Matrix residual = zeros(ITERATIONS, 1);
        for (long index = 1; shouldContinue(index, ITERATIONS); index++) {
            var rest = range(index, ITERATIONS);
            double product = table.slice(rest, range(index, index + 1))
                    .dot(vector.slice(rest, ALL))
                    .item();
            vector.set(index, vector.get(index) / (1 + product));
            vector.set(rest, ALL, vector.slice(rest, ALL).flip(0).mul(0.5).add(table.get(index, 0)));
            residual =
                    residual.sub(table.col(index).mul(1 / (1 + residual.norm().item())));
        }
    }

    private void runWriteLoop() {
        Matrix table = rand(ITERATIONS, ITERATIONS).eval();
        Matrix grid = rand(40, 40);
        for (long index = 1; shouldContinue(index, ITERATIONS); index++) {
            Matrix previous = table.col(index - 1);
            table.set(ALL, range(index, index + 1), previous.mul(0.5).add(1));
            table.set(range(index, index + 1), ALL, previous.t().div(2));
            table.set(0, index, table.get(index, 0));
            grid.set(
                    "1:-1, 1:-1",
                    grid.slice("2:, 1:-1").add(grid.slice(":-2, 1:-1")).div(2));
            grid.set("0, :", grid.row(1));
        }
    }

    /** Reads nothing until the end, so that its graph is split into segments. */
    private void runLazyLoop() {
        Matrix coupling = rand(50, 50).eval();
        Matrix forcing = rand(4 * ITERATIONS, 50).eval();
        Matrix state = ones(50, 1);
        Matrix total = zeros(50, 1);
        for (long index = 0; shouldContinue(index, forcing.rows()); index++) {
            Matrix next = coupling.matmul(state).add(forcing.row(index).t());
            state = where(next.gt(0), next.div(next.norm()), state);
            total = total.add(state.exp().mul(0.5));
        }
        evaluateUnlessCancelled(total);
    }

    /** Its operands are too large to be replayed with other sizes, and some are split between threads. */
    private void runGrowingLoop() {
        Matrix table = rand(2 * ITERATIONS, ITERATIONS).eval();
        for (long index = 1; shouldContinue(index, table.rows()); index++) {
            Matrix earlier = table.head(index);
            Matrix product = earlier.matmul(table.row(index).t()).t().matmul(earlier);
            table.set(range(index, index + 1), ALL, product.div(product.max().item()));
        }
    }

    private void runGradientLoop() {
        Matrix samples = randn(40, 6).eval();
        Matrix weights = zeros(6, 3);
        for (long index = 0; shouldContinue(index, ITERATIONS); index++) {
            Matrix loss = samples.matmul(weights).tanh().sub(1).square().mean();
            weights = weights.sub(grad(loss, weights).mul(0.1));
        }
        evaluateUnlessCancelled(weights);
    }

    private void runSolverLoop() {
        Matrix state = ones(6, 6);
        for (long index = 0; shouldContinue(index, ITERATIONS); index++) {
            state = solve(state.t().matmul(state).add(eye(6)), state.add(1));
        }
    }

    private void runFormulaLoop() {
        Map<String, Matrix> variables = Map.of("x", rand(20, 100));
        for (long index = 0; shouldContinue(index, 10); index++) {
            evaluateUnlessCancelled(calc(FORMULA, variables));
        }
    }

    private void evaluateUnlessCancelled(Matrix result) {
        if (!isCancelled.getAsBoolean()) {
            eval(result);
        }
    }
}
