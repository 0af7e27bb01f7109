package dev.quadrille.toolbox.integrate;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.ArgumentChecks;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Solves initial value problems with Dormand and Prince's explicit 8(5,3) method, and with Radau IIA once they are stiff. */
public final class OdeSolver {
    private static final int STIFFNESS_TEST_INTERVAL = 25;
    private static final int POWER_ITERATIONS = 6;

    /** The explicit method is stable up to about 6 for step size times spectral radius, and accurate below about 1. */
    private static final double STIFFNESS_THRESHOLD = 3;

    private static final int MIN_REMAINING_STEPS = 100;

    private final OdeProblem problem;

    private OdeSolver(OdeProblem problem) {
        this.problem = problem;
    }

    /** The state at each of the monotonic {@code times}, as a row; the state at the first is {@code y0}. */
    public static Matrix solve(OdeFunction function, Matrix times, Matrix y0, OdeOptions options) {
        try (OdeProblem problem = new OdeProblem(function, readTimes(times), y0, options)) {
            if (!options.isStiff && !problem.isComplete()) {
                new OdeSolver(problem).integrateExplicitly();
            }
            if (!problem.isComplete()) {
                new RadauIntegrator(problem).run();
            }
            return problem.createResult(times);
        }
    }

    private static double[] readTimes(Matrix times) {
        String operation = OdeProblem.OPERATION;
        double[] values =
                ArgumentChecks.readFinite(operation, "times", ArgumentChecks.requireVector(operation, "times", times));
        double direction = values[values.length - 1] < values[0] ? -1 : 1;
        for (int index = 1; index < values.length; index++) {
            if (direction * (values[index] - values[index - 1]) < 0) {
                throw ArgumentChecks.createError(
                        operation,
                        "times must be monotonic, but element " + index + " is " + values[index] + " after "
                                + values[index - 1]);
            }
        }
        return values;
    }

    /** Integrates to the end, or until the implicit method has to take over. */
    private void integrateExplicitly() {
        DormandPrinceStepper stepper = new DormandPrinceStepper(problem);
        double stepSize;
        do {
            // If no step is possible, the implicit method continues or reports why it cannot.
            stepSize = stepper.takeStep();
        } while (stepSize > 0 && !problem.isComplete() && !isStiff(stepSize));
    }

    private boolean isStiff(double stepSize) {
        double remaining = problem.duration - problem.getTime();
        return problem.getStepCount() % STIFFNESS_TEST_INTERVAL == 0
                && problem.size <= RadauIntegrator.MAX_SIZE
                && remaining / stepSize > Math.max(MIN_REMAINING_STEPS, Math.pow(problem.size, 2) / 100)
                && stepSize * estimateSpectralRadius(problem.getTime(), problem.getState()) > STIFFNESS_THRESHOLD;
    }

    /** Power iteration on the Jacobian, by differences of the size of the tolerances. */
    private double estimateSpectralRadius(double time, double[] state) {
        double[] slope = problem.computeDerivative(time, state);
        SplittableRandom random = new SplittableRandom(1);
        double[] vector = random.doubles(state.length, -1, 1).toArray();
        double logGrowth = 0;
        for (int iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
            double[] moved = new double[state.length];
            Arrays.setAll(moved, index -> state[index] + vector[index] * problem.getTolerance(index, state[index]));
            double[] movedSlope = problem.computeDerivative(time, moved);
            Arrays.setAll(
                    vector, index -> (movedSlope[index] - slope[index]) / problem.getTolerance(index, state[index]));
            double growth = Arrays.stream(vector).map(Math::abs).max().orElse(0);
            if (!(growth > 0 && Double.isFinite(growth))) {
                return 0;
            }
            Arrays.setAll(vector, index -> vector[index] / growth);
            // The first two products mostly measure how unequal the tolerances are.
            logGrowth += iteration < 2 ? 0 : Math.log(growth);
        }
        return Math.exp(logGrowth / (POWER_ITERATIONS - 2));
    }
}
