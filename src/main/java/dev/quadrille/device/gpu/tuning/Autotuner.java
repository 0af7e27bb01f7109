package dev.quadrille.device.gpu.tuning;

import dev.quadrille.device.BufferPool;
import dev.quadrille.device.Executable;
import dev.quadrille.device.TuningTask;
import dev.quadrille.device.gpu.GpuDevice;
import dev.quadrille.graph.Interrupts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds the fastest setting for a shape class by coordinate descent: each parameter is doubled or halved while the time
 * improves. A candidate is rejected unless its result is bitwise equal to that of the defaults.
 */
public final class Autotuner {
    /** A candidate must take less than this fraction of the best time. A smaller gain may be noise. */
    private static final double MAX_TIME_RATIO = 0.97;

    private static final int MAX_TIMINGS = 7;

    /** Repetitions stop after this total time, because a slow kernel's timings vary little. */
    private static final double TIMING_BUDGET_SECONDS = 0.03;

    private final GpuDevice device;
    private final ShapeClass shapeClass;
    private final TuningSample sample;
    private final byte[] expected;
    private final Map<List<Integer>, Double> times = new HashMap<>();
    private int mismatchCount;

    private Autotuner(GpuDevice device, ShapeClass shapeClass, TuningSample sample) {
        this.device = device;
        this.shapeClass = shapeClass;
        this.sample = sample;
        expected = sample.computeResult(prepare(shapeClass.defaults()));
    }

    public static TuningTask.Outcome tune(
            GpuDevice device, ShapeClass shapeClass, TuningCache tuningCache, BufferPool pool) {
        try (TuningSample sample = new TuningSample(shapeClass.createSample(device), device, pool)) {
            Autotuner tuner = new Autotuner(device, shapeClass, sample);
            List<Integer> bestSetting = tuner.search();
            tuningCache.store(shapeClass, bestSetting);
            return tuner.createOutcome(bestSetting);
        }
    }

    private List<Integer> search() {
        double defaultSeconds = getSeconds(shapeClass.defaults());
        List<Integer> best = shapeClass.initialSetting();
        for (int parameter = 0; parameter < best.size(); parameter++) {
            best = searchParameter(best, parameter, value -> Math.max(1, 2 * value));
            best = searchParameter(best, parameter, value -> value / 2);
        }
        return getSeconds(best) < MAX_TIME_RATIO * defaultSeconds ? best : shapeClass.defaults();
    }

    private List<Integer> searchParameter(List<Integer> start, int parameter, UnaryOperator<Integer> step) {
        List<Integer> best = start;
        while (true) {
            List<Integer> next = new ArrayList<>(best);
            next.set(parameter, step.apply(best.get(parameter)));
            if (!shapeClass.isValidSetting(next) || getSeconds(next) >= MAX_TIME_RATIO * getSeconds(best)) {
                return best;
            }
            best = next;
        }
    }

    private double getSeconds(List<Integer> setting) {
        return times.computeIfAbsent(setting, this::measure);
    }

    private double measure(List<Integer> setting) {
        Interrupts.throwIfInterrupted("tune");
        List<Executable> executables = prepare(setting);
        if (!Arrays.equals(sample.computeResult(executables), expected)) {
            mismatchCount++;
            return Double.POSITIVE_INFINITY;
        }
        double minSeconds = Double.POSITIVE_INFINITY;
        for (int repetition = 0;
                repetition < MAX_TIMINGS && (repetition == 0 || repetition * minSeconds < TIMING_BUDGET_SECONDS);
                repetition++) {
            minSeconds = Math.min(minSeconds, device.measureSeconds(() -> sample.run(executables)));
        }
        return minSeconds;
    }

    // A scaled-down sample may be in a shape class with another name, so classes are matched by their parameters.
    private List<Executable> prepare(List<Integer> setting) {
        TuningParameters tuning =
                requested -> requested.parameters().equals(shapeClass.parameters()) ? setting : requested.defaults();
        return sample.kernels().stream()
                .map(kernel -> device.prepare(kernel, tuning))
                .toList();
    }

    private TuningTask.Outcome createOutcome(List<Integer> bestSetting) {
        String parameters = IntStream.range(0, bestSetting.size())
                .mapToObj(index -> shapeClass.parameters().get(index) + "=" + bestSetting.get(index))
                .collect(Collectors.joining(" "));
        return new TuningTask.Outcome(
                shapeClass.name(),
                parameters,
                getSeconds(shapeClass.defaults()),
                getSeconds(bestSetting),
                times.size(),
                mismatchCount);
    }
}
