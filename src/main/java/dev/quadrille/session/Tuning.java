package dev.quadrille.session;

import dev.quadrille.device.Device;
import dev.quadrille.device.TuningTask;
import dev.quadrille.runtime.DeviceContext;
import dev.quadrille.runtime.DeviceContexts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The results of tuning a device. It prints as a table. */
public record Tuning(String device, List<TuningTask.Outcome> outcomes) {
    private static final String ROW_FORMAT = "%10s %10s %6s  %-50s %s";

    /** Releases the lock between tasks, so that other threads can use the devices. */
    static Tuning of(DeviceContexts contexts, Device device) {
        List<TuningTask> tasks = contexts.callLocked(device::tuningTasks);
        List<TuningTask.Outcome> outcomes = new ArrayList<>();
        for (TuningTask task : Progress.trackIterable("tuning " + device.name(), tasks, tasks.size())) {
            contexts.runLocked(() -> {
                DeviceContext context = contexts.getContext(device);
                outcomes.add(task.run(context.pool()));
                context.clearPlanCache();
            });
        }
        return new Tuning(device.name(), List.copyOf(outcomes));
    }

    @Override
    public String toString() {
        if (outcomes.isEmpty()) {
            return device + " has nothing to tune; only opencl and cuda do";
        }
        return outcomes.stream()
                .map(Tuning::formatRow)
                .collect(Collectors.joining(
                        "\n",
                        ROW_FORMAT.formatted("default", "tuned", "tried", "kernels on " + device, "parameters") + "\n",
                        ""));
    }

    private static String formatRow(TuningTask.Outcome outcome) {
        return ROW_FORMAT.formatted(
                Timing.format(outcome.defaultSeconds()),
                Timing.format(outcome.seconds()),
                outcome.candidates(),
                outcome.kernels(),
                outcome.parameters() + (outcome.wrong() == 0 ? "" : "; " + outcome.wrong() + " gave wrong results"));
    }
}
