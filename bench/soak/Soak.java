import static dev.quadrille.Workbench.use;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs the {@link Mix} for a long time on one device, and checks that the process's resource usage stops growing. */
final class Soak {
    private static final int SAMPLE_COUNT = 10;

    private Soak() {}

    static void main(String[] arguments) throws IOException {
        if (arguments.length == 0) {
            System.err.println("usage: bench/soak/run DEVICE [OPERATIONS [NEW_KERNELS]]");
            System.exit(2);
        }
        use(arguments[0]);

        long operationCount = arguments.length > 1 ? Long.parseLong(arguments[1]) : 1_000_000;
        long newKernelCount = arguments.length > 2 ? Long.parseLong(arguments[2]) : 0;

        OperationMix mix = new OperationMix();
        List<ProcessUsage> samples = new ArrayList<>();
        long start = System.nanoTime();
        IO.println("| Operations | Seconds " + ProcessUsage.HEADINGS);
        for (long completedCount = 1; completedCount <= operationCount; completedCount++) {
            mix.runRandomOperation();
            if (isDue(completedCount, operationCount, newKernelCount)) {
                mix.runUniqueExpression();
            }
            if (isDue(completedCount, operationCount, SAMPLE_COUNT)) {
                samples.add(ProcessUsage.measure());
                IO.println("| %,d | %.0f %s"
                        .formatted(completedCount, (System.nanoTime() - start) / 1e9, samples.getLast()));
            }
        }
        int half = samples.size() / 2;
        boolean isStable = ProcessUsage.computePeak(samples.subList(half, samples.size()))
                .isWithinToleranceOf(ProcessUsage.computePeak(samples.subList(0, half)));
        IO.println(isStable ? "Stable over the second half." : "Still growing over the second half.");
        System.exit(isStable ? 0 : 1);
    }

    /** Returns true for {@code eventCount} evenly spaced values of {@code completedCount}. */
    private static boolean isDue(long completedCount, long operationCount, long eventCount) {
        return completedCount * eventCount / operationCount > (completedCount - 1) * eventCount / operationCount;
    }
}
