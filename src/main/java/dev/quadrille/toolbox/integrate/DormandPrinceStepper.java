package dev.quadrille.toolbox.integrate;

import java.util.Arrays;
import java.util.function.DoubleFunction;
import org.hipparchus.ode.EquationsMapper;
import org.hipparchus.ode.ExpandableODE;
import org.hipparchus.ode.ODEState;
import org.hipparchus.ode.ODEStateAndDerivative;
import org.hipparchus.ode.OrdinaryDifferentialEquation;
import org.hipparchus.ode.nonstiff.DormandPrince853Integrator;
import org.hipparchus.ode.sampling.ODEStateInterpolator;
import org.jspecify.annotations.Nullable;

/**
 * Takes adaptive steps of Dormand and Prince's explicit 8(5,3) method, with the library's tableau, error estimate and
 * interpolant. Unlike the library's own loop, it combines whole stage vectors, which the JIT compiler vectorizes, and
 * computes the interpolant's extra stages only in a step that contains an output time.
 */
final class DormandPrinceStepper {
    /** The stages that determine the new state. The next one is the slope there, and the rest are the interpolant's. */
    private static final int STEP_STAGE_COUNT = 12;

    /** The shortest step, as a fraction of the interval. */
    private static final double MIN_STEP_FRACTION = 1e-13;

    private static final double SAFETY = 0.9;
    private static final double MIN_STEP_FACTOR = 0.2;
    private static final double MAX_STEP_FACTOR = 10;
    private static final double ERROR_EXPONENT = -1.0 / 8;

    /** The number of components that are combined at a time, so that their sums stay in the L1 cache. */
    private static final int BLOCK_SIZE = 1024;

    private final OdeProblem problem;
    private final Method method;
    private final double[] nodes;
    private final double[][] weights;
    private final double[][] slopes;
    private double time;
    private double[] state;
    private double nextStep;

    DormandPrinceStepper(OdeProblem problem) {
        this.problem = problem;
        method = new Method(problem);
        nodes = method.getC();
        weights = method.getA();
        slopes = new double[nodes.length + 1][];
        time = problem.getTime();
        state = problem.getState();
        slopes[0] = problem.computeDerivative(time, state);
        nextStep = chooseInitialStep();
    }

    /** Takes and records one step. Returns its size, or 0 if the size underflowed or a trial step gave NaN. */
    double takeStep() {
        double maxFactor = MAX_STEP_FACTOR;
        while (nextStep >= MIN_STEP_FRACTION * problem.duration) {
            double limited = Math.min(nextStep, problem.getMaxStep());
            boolean isLast = time + limited >= problem.duration - 16 * Math.ulp(problem.duration);
            double endTime = isLast ? problem.duration : time + limited;
            double step = endTime - time;
            computeStages(1, STEP_STAGE_COUNT, step);
            double[] endState = combineSlopes(STEP_STAGE_COUNT, step);
            double error = method.computeError(slopes, state, endState, step);
            if (Double.isNaN(error)) {
                return 0;
            }
            nextStep = step * Math.clamp(SAFETY * Math.pow(error, ERROR_EXPONENT), MIN_STEP_FACTOR, maxFactor);
            if (error < 1) {
                accept(endTime, endState, step);
                return step;
            }
            maxFactor = 1;
        }
        return 0;
    }

    private void accept(double endTime, double[] endState, double step) {
        slopes[STEP_STAGE_COUNT] = problem.computeDerivative(endTime, endState);
        problem.recordStep(endTime, endState, new DoubleFunction<>() {
            private @Nullable ODEStateInterpolator interpolator;

            @Override
            public double[] apply(double outputTime) {
                if (interpolator == null) {
                    computeStages(STEP_STAGE_COUNT + 1, slopes.length, step);
                    interpolator = method.createInterpolator(slopes, time, state, endTime, endState);
                }
                return interpolator.getInterpolatedState(outputTime).getPrimaryState();
            }
        });
        time = endTime;
        state = endState;
        slopes[0] = slopes[STEP_STAGE_COUNT];
    }

    private void computeStages(int first, int end, double step) {
        for (int stage = first; stage < end; stage++) {
            slopes[stage] = problem.computeDerivative(time + nodes[stage - 1] * step, combineSlopes(stage, step));
        }
    }

    /** The state at which {@code stage} evaluates the function. */
    private double[] combineSlopes(int stage, double step) {
        double[] stageWeights = weights[stage - 1];
        double[] result = new double[state.length];
        for (int start = 0; start < result.length; start += BLOCK_SIZE) {
            int end = Math.min(result.length, start + BLOCK_SIZE);
            for (int earlier = 0; earlier < stage; earlier++) {
                if (stageWeights[earlier] != 0) {
                    addScaled(result, step * stageWeights[earlier], slopes[earlier], start, end);
                }
            }
            addScaled(result, 1, state, start, end);
        }
        return result;
    }

    private static void addScaled(double[] target, double factor, double[] source, int start, int end) {
        for (int index = start; index < end; index++) {
            target[index] += factor * source[index];
        }
    }

    /** Hairer's rule, from the slope and from its change over one small Euler step, in units of the interval. */
    private double chooseInitialStep() {
        double unit = problem.duration;
        double stateNorm = problem.computeErrorNorm(state, state, state);
        double slopeNorm = unit * problem.computeErrorNorm(slopes[0], state, state);
        double trial = stateNorm < 1e-5 || slopeNorm < 1e-5 ? 1e-6 : 0.01 * stateNorm / slopeNorm;
        trial = Math.min(trial, problem.getMaxStep() / unit);
        double[] moved = state.clone();
        addScaled(moved, trial * unit, slopes[0], 0, moved.length);
        double[] change = problem.computeDerivative(time + trial * unit, moved);
        addScaled(change, -1, slopes[0], 0, change.length);
        double rate = Math.max(slopeNorm, unit * problem.computeErrorNorm(change, state, state) / trial);
        double step = Math.min(100 * trial, Math.pow(100 * rate, ERROR_EXPONENT));
        return unit * Math.max(step, MIN_STEP_FRACTION);
    }

    /** Exposes the protected parts of the library's integrator. */
    private static final class Method extends DormandPrince853Integrator {
        private final EquationsMapper mapper;

        Method(OdeProblem problem) {
            super(0, problem.duration, problem.absoluteTolerances, listRelativeTolerances(problem));
            // This passes the dimension to the error estimate.
            sanityChecks(new ODEState(0, problem.getState()), 1);
            mapper = new ExpandableODE(new OrdinaryDifferentialEquation() {
                        @Override
                        public int getDimension() {
                            return problem.size;
                        }

                        @Override
                        public double[] computeDerivatives(double elapsed, double[] y) {
                            return problem.computeDerivative(elapsed, y);
                        }
                    })
                    .getMapper();
        }

        /** The error of a step, relative to the tolerances. */
        double computeError(double[][] slopes, double[] start, double[] end, double step) {
            return estimateError(slopes, start, end, step);
        }

        ODEStateInterpolator createInterpolator(
                double[][] slopes, double startTime, double[] start, double endTime, double[] end) {
            return createInterpolator(
                    true,
                    slopes,
                    new ODEStateAndDerivative(startTime, start, slopes[0]),
                    new ODEStateAndDerivative(endTime, end, slopes[STEP_STAGE_COUNT]),
                    mapper);
        }

        private static double[] listRelativeTolerances(OdeProblem problem) {
            double[] tolerances = new double[problem.size];
            Arrays.fill(tolerances, problem.relativeTolerance);
            return tolerances;
        }
    }
}
