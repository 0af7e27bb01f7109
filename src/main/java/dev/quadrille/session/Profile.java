package dev.quadrille.session;

import dev.quadrille.compiler.KernelSummary;
import dev.quadrille.runtime.Profiler;
import java.util.List;
import java.util.Locale;

/**
 * The device time of each kernel that a profiled action ran, slowest first.
 *
 * @param seconds the wall-clock time of the whole action
 */
public record Profile(List<Row> rows, double seconds) {
    private static final int BAR_WIDTH = 12;

    static Profile of(Profiler.Result result) {
        List<Row> rows = result.slowestFirst().stream()
                .map(time -> new Row(time.device(), time.kernel(), time.calls(), time.seconds()))
                .toList();
        return new Profile(rows, result.seconds());
    }

    /** One kernel, with its device time over all its calls. */
    public record Row(String device, KernelSummary kernel, long calls, double seconds) {
        /** GFLOP/s for a kernel with a matrix product, else GB/s. */
        public String rate() {
            boolean isMatmul = kernel.productFlops() > 0;
            double perCall = isMatmul ? kernel.productFlops() : (double) kernel.bytes();
            return String.format(
                    Locale.ROOT, "%.1f %s", perCall * (double) calls / seconds / 1e9, isMatmul ? "GFLOP/s" : "GB/s");
        }
    }

    /**
     * The total time in kernels. The remainder is planning, compilation, transfers, LAPACK and the caller's Java code.
     */
    public double deviceSeconds() {
        return rows.stream().mapToDouble(Row::seconds).sum();
    }

    /** The time of {@code row} as a fraction of the slowest row's. */
    public double share(Row row) {
        return row.seconds / rows.getFirst().seconds;
    }

    /** The first line of {@link #toString}. */
    public String title() {
        return Timing.format(seconds) + " in all, " + Timing.format(deviceSeconds()) + " in kernels";
    }

    @Override
    public String toString() {
        String rowFormat = "\n%7s %10s %15s %-" + BAR_WIDTH + "s %-7s %s";
        StringBuilder text =
                new StringBuilder(title()).append(rowFormat.formatted("calls", "time", "rate", "", "device", "kernel"));
        for (Row row : rows) {
            String bar = "#".repeat((int) Math.round(BAR_WIDTH * share(row)));
            List<String> stages = row.kernel.stages();
            text.append(rowFormat.formatted(
                    row.calls, Timing.format(row.seconds), row.rate(), bar, row.device, stages.getFirst()));
            stages.stream().skip(1).forEach(stage -> text.append(rowFormat.formatted("", "", "", "", "", stage)));
        }
        return text.toString();
    }
}
