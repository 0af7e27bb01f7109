import static dev.quadrille.Workbench.*;

import dev.quadrille.matrix.Matrix;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;

/** Prints the first-call seconds, the median warm seconds and the checksum of each loop. Usage: DEVICE ITERATIONS. */
final class Loops {
    private static final int MIN_RUNS = 3;
    private static final double MIN_SECONDS = 0.6;

    private Loops() {}

    static void main(String[] arguments) {
        use(arguments[0]);
        long count = Long.parseLong(arguments[1]);
        // Starts the device's compiler, as the peer's inputs start XLA.
        createInput(2, 2).exp().eval();
        Map<String, LongFunction<Matrix>> loops = new LinkedHashMap<>();
        loops.put("logistic_map", Loops::runLogisticMap);
        loops.put("lorenz_rk4", Loops::runLorenz);
        loops.put("pendulums", Loops::runPendulums);
        loops.put("heat_ring", Loops::runHeatRing);
        loops.put("power_iteration", Loops::runPowerIteration);
        loops.put("covariance_update", Loops::runCovarianceUpdate);
        loops.put("recurrent_network", Loops::runRecurrentNetwork);
        loops.put("gradient_descent", Loops::runGradientDescent);
        loops.put("metropolis", Loops::runMetropolis);
        loops.put("oscillator_gradient", Loops::runOscillatorGradient);
        loops.forEach((name, loop) -> {
            long start = System.nanoTime();
            double checksum = loop.apply(count).item();
            double firstSeconds = (System.nanoTime() - start) / 1e9;
            IO.println(name + " " + firstSeconds + " " + measureMedianSeconds(loop, count) + " " + checksum);
        });
    }

    private static double measureMedianSeconds(LongFunction<Matrix> loop, long count) {
        double[] seconds = new double[1000];
        int runCount = 0;
        for (double total = 0; runCount < MIN_RUNS || (total < MIN_SECONDS && runCount < seconds.length); ) {
            long start = System.nanoTime();
            loop.apply(count).item();
            seconds[runCount] = (System.nanoTime() - start) / 1e9;
            total += seconds[runCount++];
        }
        Arrays.sort(seconds, 0, runCount);
        return seconds[runCount / 2];
    }

    /** The same deterministic values, from -1 to 1, as in peer.py. */
    private static Matrix createInput(long rows, long cols) {
        return generate(rows, cols, (i, j) -> Math.sin((i * cols + j + 1) * (i * cols + j + 1) % 1009));
    }

    private static Matrix runLogisticMap(long count) {
        return forLoop(
                count, createInput(1, 1), (i, x) -> x.mul(3.2).mul(x.neg().add(1)));
    }

    private static Matrix runLorenz(long count) {
        UnaryOperator<Matrix> derivative = state -> {
            Matrix x = state.col(0);
            Matrix y = state.col(1);
            Matrix z = state.col(2);
            return hstack(
                    y.sub(x).mul(10), x.mul(z.neg().add(14)).sub(y), x.mul(y).sub(z.mul(8.0 / 3)));
        };
        double dt = 1e-3;
        return forLoop(count, createInput(1, 3), (i, state) -> {
                    Matrix k1 = derivative.apply(state);
                    Matrix k2 = derivative.apply(state.add(k1.mul(dt / 2)));
                    Matrix k3 = derivative.apply(state.add(k2.mul(dt / 2)));
                    Matrix k4 = derivative.apply(state.add(k3.mul(dt)));
                    return state.add(k1.add(k2.mul(2)).add(k3.mul(2)).add(k4).mul(dt / 6));
                })
                .sum();
    }

    private static Matrix runPendulums(long count) {
        return forLoop(count, List.of(createInput(1, 16), zeros(1, 16)), (i, state) -> {
                    Matrix velocity = state.get(1).sub(state.get(0).sin().mul(0.01));
                    return List.of(state.get(0).add(velocity.mul(0.01)), velocity);
                })
                .getFirst()
                .sum();
    }

    private static Matrix runHeatRing(long count) {
        Matrix result = forLoop(
                count,
                createInput(1, 64),
                (i, u) -> u.add(u.roll(0, 1).add(u.roll(0, -1)).sub(u.mul(2)).mul(0.01)));
        return result.square().sum();
    }

    private static Matrix runPowerIteration(long count) {
        Matrix matrix = createInput(8, 8).abs();
        return forLoop(count, ones(8, 1), (i, vector) -> {
                    Matrix product = matrix.matmul(vector);
                    return product.div(product.square().sum().sqrt());
                })
                .sum();
    }

    private static Matrix runCovarianceUpdate(long count) {
        Matrix transition = createInput(4, 4).mul(0.4);
        return forLoop(
                        count,
                        eye(4),
                        (i, p) -> transition.matmul(p).matmul(transition.t()).add(eye(4)))
                .sum();
    }

    private static Matrix runRecurrentNetwork(long count) {
        Matrix weights = createInput(16, 16).mul(0.2);
        Matrix inputs = createInput(1024, 16);
        return forLoop(
                        count,
                        zeros(1, 16),
                        (i, h) -> h.matmul(weights).add(inputs.row(i.mod(1024))).tanh())
                .sum();
    }

    private static Matrix runGradientDescent(long count) {
        Matrix features = createInput(32, 4);
        Matrix targets = createInput(32, 1).abs();
        return forLoop(count, zeros(4, 1), (i, weights) -> {
                    Matrix loss = features.matmul(weights)
                            .sigmoid()
                            .sub(targets)
                            .square()
                            .sum();
                    return weights.sub(grad(loss, weights).mul(0.05));
                })
                .sum();
    }

    private static Matrix runMetropolis(long count) {
        List<Matrix> result = forLoop(count, List.of(createInput(1, 2), zeros(1, 2)), (i, state) -> {
            Matrix position = state.get(0);
            Matrix proposal = position.add(randn(1, 2));
            Matrix logRatio =
                    position.square().sum().sub(proposal.square().sum()).mul(0.5);
            Matrix next = where(rand(1, 1).log().lt(logRatio), proposal, position);
            return List.of(next, state.get(1).add(next.square()));
        });
        // The random streams differ, so only the rounded variance is compared.
        return result.get(1).sum().div(count).round();
    }

    private static Matrix runOscillatorGradient(long count) {
        Matrix stiffness = scalar(Math.PI);
        Matrix trajectory = scan(count, createInput(1, 2), (i, state) -> {
            Matrix velocity = state.col(1).sub(state.col(0).mul(stiffness).mul(0.01));
            return hstack(state.col(0).add(velocity.mul(0.01)), velocity);
        });
        return grad(trajectory.square().sum(), stiffness);
    }
}
