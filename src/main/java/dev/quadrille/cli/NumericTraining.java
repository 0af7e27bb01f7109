package dev.quadrille.cli;

import static dev.quadrille.Workbench.*;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.shell.SampleLoops;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The numeric part of the AOT cache's training run. It exercises the planner, the code generator, gradients and solvers
 * on each kind of operation, so that the cache holds their linked classes, lambdas and method profiles.
 */
final class NumericTraining {
    /** Enough for C2 to compile the methods that every evaluation calls, which later runs then compile at once. */
    private static final int ROUNDS = 12;

    private NumericTraining() {}

    static void run() throws IOException {
        use("cpu");
        for (int size : new int[] {4, 200}) {
            runOperations(randn(size, size));
        }
        saveAndLoad(randn(300, 40));
        runCompiledLoop(randn(40, 6));
        for (int round = 0; round < ROUNDS; round++) {
            new SampleLoops(() -> false).runAll();
        }
    }

    private static void runCompiledLoop(Matrix inputs) {
        Matrix weights = randn(inputs.cols(), inputs.cols());
        Matrix states = scan(
                inputs.rows(),
                zeros(1, inputs.cols()),
                (i, state) -> state.matmul(weights).add(inputs.row(i)).tanh());
        grad(states.sum(), weights).eval();
    }

    private static void runOperations(Matrix x) {
        Matrix positiveDefinite = x.t().matmul(x).add(eye(x.rows()));
        eval(
                x.sub(x.mean(0)).div(x.std(0)).softmax(1),
                where(x.gt(0), x.sqrt().log(), x.sin().pow(3)).norm(),
                x.roll(1, 1).add(x.t()).cumsum(0).argmax(1),
                vstack(x, x.slice("::2, :")).takeRows(column(1, 0)).to(DType.F32),
                x.matmul(x.col(0)).median());
        eval(solve(positiveDefinite, x), inv(positiveDefinite), lstsq(x, x.col(0)));
        String _ = cholesky(positiveDefinite).toString() + eigh(positiveDefinite) + svd(x) + qr(x);
    }

    private static void saveAndLoad(Matrix x) throws IOException {
        for (String extension : List.of(".npy", ".csv")) {
            Path file = Files.createTempFile("quadrille", extension);
            try {
                save(x, file);
                load(file).eval();
            } finally {
                Files.delete(file);
            }
        }
    }
}
