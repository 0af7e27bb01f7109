package dev.quadrille.toolbox.integrate;

import dev.quadrille.graph.DType;
import dev.quadrille.linalg.ArrayFactorizations;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The L-stable, three-stage Radau IIA method of order 5, with the error estimate and step size control of Hairer and
 * Wanner. The eigenvectors of the inverse Butcher matrix split each simplified Newton step into one real system and one
 * complex system.
 */
final class RadauIntegrator {
    /** The Jacobian is dense, so its factorization takes seconds at this many components. */
    static final int MAX_SIZE = 3000;

    private static final int STAGE_COUNT = 3;
    private static final int MAX_NEWTON_ITERATIONS = 7;
    private static final double ROOT_6 = Math.sqrt(6);
    private static final double[] NODES = {(4 - ROOT_6) / 10, (4 + ROOT_6) / 10, 1};
    private static final double[] ERROR_WEIGHTS = {(-13 - 7 * ROOT_6) / 3, (-13 + 7 * ROOT_6) / 3, -1.0 / 3};

    // The eigenvalues of the inverse Butcher matrix are GAMMA and ALPHA +- i BETA.
    private static final double GAMMA = 3 + Math.cbrt(9) - Math.cbrt(3);
    private static final double ALPHA = 3 + (Math.cbrt(3) - Math.cbrt(9)) / 2;
    private static final double BETA = Math.sqrt(3) * (Math.cbrt(3) + Math.cbrt(9)) / 2;

    private static final double[][] EIGENVECTORS = {
        {0.09443876248897524, -0.1412552950209542, 0.03002919410514742},
        {0.2502131229653333, 0.20412935229379994, -0.3829421127572619},
        {1, 1, 0}
    };
    private static final double[][] INVERSE_EIGENVECTORS = {
        {4.178718591551904, 0.32768282076106237, 0.5233764454994495},
        {-4.178718591551904, -0.32768282076106237, 0.47662355450055044},
        {0.5028726349457868, -2.571926949855605, 0.5960392048282249}
    };

    private final OdeProblem problem;
    private final int size;
    private final double newtonTolerance;
    private final ArrayFactorizations.ArrayLu realSystem;
    private final ArrayFactorizations.ArrayLu complexSystem;
    private double time;
    private double[] state;
    private double[] slope;
    private double[] jacobian;
    private boolean isJacobianCurrent = true;
    private double factoredStep = Double.NaN;
    private int newtonIterations;
    private double contractionRate;

    /** The stages of the last accepted step, as increments from its start. */
    private double[][] lastStages;

    private double lastStep = Double.NaN;
    private double lastError = Double.NaN;

    RadauIntegrator(OdeProblem problem) {
        this.problem = problem;
        size = problem.size;
        if (size > MAX_SIZE) {
            throw problem.createConvergenceError(
                    "needs the implicit method", "its dense Jacobian allows " + MAX_SIZE + " components, not " + size);
        }
        double rtol = problem.relativeTolerance;
        newtonTolerance = Math.max(10 * Math.ulp(1.0) / rtol, Math.min(0.03, Math.sqrt(rtol)));
        realSystem = new ArrayFactorizations.ArrayLu(OdeProblem.OPERATION, DType.F64, size);
        complexSystem = new ArrayFactorizations.ArrayLu(OdeProblem.OPERATION, DType.C128, size);
        time = problem.getTime();
        state = problem.getState();
        slope = problem.computeDerivative(time, state);
        jacobian = problem.computeJacobian(time, state);
        lastStages = new double[STAGE_COUNT][size];
    }

    void run() {
        double guess = 0.01
                * Math.max(problem.computeErrorNorm(state, state, state), 1)
                / problem.computeErrorNorm(slope, state, state);
        double step = Math.max(guess < 1e-4 * problem.duration ? guess : 1e-4 * problem.duration, 1e4 * Math.ulp(time));
        boolean wasRejected = false;
        while (!problem.isComplete()) {
            step = Math.min(step, problem.getMaxStep());
            boolean isLast = time + 1.001 * step >= problem.duration;
            if (isLast) {
                step = problem.duration - time;
            } else if (!(step > 4 * Math.ulp(time) && step > Double.MIN_NORMAL)) {
                throw problem.createConvergenceError(
                        "the step size underflowed", "the solution is singular there, or the derivative is not finite");
            }
            double[][] stages = solveStages(step);
            if (stages == null) {
                step *= isJacobianCurrent ? 0.5 : 1;
                updateJacobian();
                continue;
            }
            double error = estimateError(step, stages, wasRejected || Double.isNaN(lastStep));
            double factor = predictStepFactor(step, error);
            wasRejected = !(error <= 1);
            if (!wasRejected) {
                accept(isLast ? problem.duration : time + step, step, stages, error);
            }
            // A slightly longer step is not worth new factorizations.
            step *= wasRejected || factor < 0.9 || factor > 1.2 ? factor : 1;
        }
    }

    private void accept(double endTime, double step, double[][] stages, double error) {
        double startTime = time;
        double[] start = state;
        time = endTime;
        state = add(start, stages[2]);
        problem.recordStep(time, state, output -> add(start, interpolate(stages, (output - startTime) / step)));
        slope = problem.computeDerivative(time, state);
        lastStages = stages;
        lastStep = step;
        lastError = Math.max(error, 1e-2);
        isJacobianCurrent = false;
        if (newtonIterations > 2 && contractionRate > 1e-3) {
            updateJacobian();
        }
    }

    private void updateJacobian() {
        if (!isJacobianCurrent) {
            jacobian = problem.computeJacobian(time, state);
            isJacobianCurrent = true;
            factoredStep = Double.NaN;
        }
    }

    /** Gustafsson's predictive controller, with a safety factor that shrinks with the Newton iterations. */
    private double predictStepFactor(double step, double error) {
        double safety = 0.9 * (2 * MAX_NEWTON_ITERATIONS + 1) / (2 * MAX_NEWTON_ITERATIONS + newtonIterations);
        double trend = step / lastStep * Math.pow(lastError / error, 0.25);
        double factor = safety * Math.pow(error, -0.25) * (trend < 1 && error <= 1 ? trend : 1);
        return factor > 0.2 ? Math.min(factor, 10) : 0.2;
    }

    /** The stage increments, or null if Newton's method does not converge. */
    private double @Nullable [][] solveStages(double step) {
        factorSystems(step);
        double[][] stages = new double[STAGE_COUNT][size];
        for (int stage = 0; stage < STAGE_COUNT && !Double.isNaN(lastStep); stage++) {
            double[] extrapolated = interpolate(lastStages, 1 + NODES[stage] * step / lastStep);
            Arrays.setAll(stages[stage], index -> extrapolated[index] - lastStages[2][index]);
        }
        double previousNorm = Double.NaN;
        for (newtonIterations = 1; newtonIterations <= MAX_NEWTON_ITERATIONS; newtonIterations++) {
            double[][] corrections = computeCorrections(step, stages);
            double squares = 0;
            for (int stage = 0; stage < STAGE_COUNT; stage++) {
                stages[stage] = add(stages[stage], corrections[stage]);
            }
            for (int stage = 0; stage < STAGE_COUNT; stage++) {
                squares += Math.pow(problem.computeErrorNorm(corrections[stage], state, add(state, stages[2])), 2);
            }
            double norm = Math.sqrt(squares / STAGE_COUNT);
            contractionRate = norm / previousNorm;
            if (norm < 0.1 * newtonTolerance
                    || (contractionRate < 1 && contractionRate / (1 - contractionRate) * norm < newtonTolerance)) {
                return stages;
            }
            if (!Double.isFinite(norm) || contractionRate >= 1) {
                return null;
            }
            previousNorm = norm;
        }
        return null;
    }

    private double[][] computeCorrections(double step, double[][] stages) {
        double[][] slopes = new double[STAGE_COUNT][];
        Arrays.setAll(
                slopes, stage -> problem.computeDerivative(time + NODES[stage] * step, add(state, stages[stage])));
        double[][] f = transform(INVERSE_EIGENVECTORS, slopes);
        double[][] w = transform(INVERSE_EIGENVECTORS, stages);
        double[] real = new double[size];
        double[] complex = new double[2 * size];
        for (int index = 0; index < size; index++) {
            real[index] = f[0][index] - GAMMA * w[0][index] / step;
            complex[2 * index] = f[1][index] - (ALPHA * w[1][index] + BETA * w[2][index]) / step;
            complex[2 * index + 1] = f[2][index] - (ALPHA * w[2][index] - BETA * w[1][index]) / step;
        }
        realSystem.solve(real);
        complexSystem.solve(complex);
        double[][] solutions = {real, new double[size], new double[size]};
        for (int index = 0; index < size; index++) {
            solutions[1][index] = complex[2 * index];
            solutions[2][index] = complex[2 * index + 1];
        }
        return transform(EIGENVECTORS, solutions);
    }

    private void factorSystems(double step) {
        if (step == factoredStep) {
            return;
        }
        factoredStep = step;
        double[] real = new double[size * size];
        double[] complex = new double[2 * size * size];
        for (int index = 0; index < real.length; index++) {
            real[index] = -jacobian[index];
            complex[2 * index] = -jacobian[index];
        }
        for (int diagonal = 0; diagonal < real.length; diagonal += size + 1) {
            real[diagonal] += GAMMA / step;
            complex[2 * diagonal] += ALPHA / step;
            complex[2 * diagonal + 1] = -BETA / step;
        }
        realSystem.factor(real);
        complexSystem.factor(complex);
    }

    /** With {@code refines}, a second pass damps the very stiff components of an estimate that exceeds the tolerance. */
    private double estimateError(double step, double[][] stages, boolean refines) {
        double[] combination = combine(ERROR_WEIGHTS, stages);
        Arrays.setAll(combination, index -> combination[index] / step);
        double[] end = add(state, stages[2]);
        double[] error = add(slope, combination);
        realSystem.solve(error);
        if (refines && problem.computeErrorNorm(error, state, end) > 1) {
            error = add(problem.computeDerivative(time, add(state, error)), combination);
            realSystem.solve(error);
        }
        return problem.computeErrorNorm(error, state, end);
    }

    /** The collocation polynomial at {@code fraction} of its step, as an increment from the step's start. */
    private static double[] interpolate(double[][] stages, double fraction) {
        double[] weights = new double[STAGE_COUNT];
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            weights[stage] = fraction / NODES[stage];
            for (int other = 0; other < STAGE_COUNT; other++) {
                weights[stage] *= other == stage ? 1 : (fraction - NODES[other]) / (NODES[stage] - NODES[other]);
            }
        }
        return combine(weights, stages);
    }

    private static double[][] transform(double[][] matrix, double[][] vectors) {
        return new double[][] {combine(matrix[0], vectors), combine(matrix[1], vectors), combine(matrix[2], vectors)};
    }

    private static double[] combine(double[] weights, double[][] vectors) {
        double[] sum = new double[vectors[0].length];
        for (int index = 0; index < sum.length; index++) {
            sum[index] =
                    weights[0] * vectors[0][index] + weights[1] * vectors[1][index] + weights[2] * vectors[2][index];
        }
        return sum;
    }

    private static double[] add(double[] a, double[] b) {
        double[] sum = new double[a.length];
        for (int index = 0; index < sum.length; index++) {
            sum[index] = a[index] + b[index];
        }
        return sum;
    }
}
