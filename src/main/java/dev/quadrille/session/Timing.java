package dev.quadrille.session;

import java.time.Duration;
import java.util.Locale;
import java.util.stream.LongStream;

/** The median and minimum time of one run in seconds, over {@code runs} runs. */
public record Timing(double median, double best, long runs) {
    private static final long WARM_UP_NANOS = Duration.ofMillis(500).toNanos();
    private static final long MEASURING_NANOS = Duration.ofSeconds(1).toNanos();

    /**
     * Fast actions are timed in batches of about this duration, so that the overhead of reading the clock is
     * negligible.
     */
    private static final long BATCH_NANOS = Duration.ofMillis(10).toNanos();

    private static final int MIN_BATCHES = 3;

    /** An action that may throw a checked exception. */
    @FunctionalInterface
    public interface TimedAction<E extends Exception> {
        void run() throws E;
    }

    /** Warms {@code action} up for half a second, then times it for one second and at least three batches. */
    public static <E extends Exception> Timing of(TimedAction<E> action) throws E {
        long warmupRuns = 0;
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; warmupRuns++) {
            action.run();
        }
        long runsInBatch = Math.max(1, warmupRuns * BATCH_NANOS / WARM_UP_NANOS);
        LongStream.Builder batches = LongStream.builder();
        long totalNanos = 0;
        for (int batchCount = 0; batchCount < MIN_BATCHES || totalNanos < MEASURING_NANOS; batchCount++) {
            long start = System.nanoTime();
            for (long run = 0; run < runsInBatch; run++) {
                action.run();
            }
            long nanos = System.nanoTime() - start;
            batches.add(nanos);
            totalNanos += nanos;
        }
        double[] perRun = batches.build()
                .sorted()
                .mapToDouble(nanos -> nanos / 1e9 / (double) runsInBatch)
                .toArray();
        return new Timing(perRun[perRun.length / 2], perRun[0], perRun.length * runsInBatch);
    }

    /** Formats {@code seconds} with a unit, such as {@code 12.50 ms}. */
    public static String format(double seconds) {
        String[] units = {"ns", "us", "ms", "s"};
        int unit = Math.clamp((long) (Math.log10(seconds * 1e9) / 3), 0, units.length - 1);
        return String.format(Locale.ROOT, "%.2f %s", seconds * 1e9 / Math.pow(1000, unit), units[unit]);
    }

    @Override
    public String toString() {
        return format(median) + " per run (median; best " + format(best) + "; " + runs + " runs)";
    }
}
