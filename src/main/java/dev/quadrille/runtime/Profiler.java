package dev.quadrille.runtime;

import dev.quadrille.compiler.KernelSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Accumulates the device time of each kernel for every active recording. The caller holds the lock. */
public final class Profiler {
    /** The device time of one kernel, summed over its {@code calls}. */
    public record KernelTime(String device, KernelSummary kernel, long calls, double seconds) {}

    /** A finished recording, which took {@code seconds} of wall-clock time. */
    public record Result(List<KernelTime> slowestFirst, double seconds) {}

    private record Key(String device, KernelSummary kernel) {}

    /** A profile that is being recorded. */
    public static final class Recording {
        private final Map<Key, KernelTime> rows = new HashMap<>();
        private final long start = System.nanoTime();
    }

    private final List<Recording> recordings = new ArrayList<>();

    boolean isRecording() {
        return !recordings.isEmpty();
    }

    public Recording start() {
        recordings.add(new Recording());
        return recordings.getLast();
    }

    void add(String device, KernelSummary kernel, double seconds) {
        add(device, kernel, 1, seconds);
    }

    void add(String device, KernelSummary kernel, long calls, double seconds) {
        for (Recording recording : recordings) {
            recording.rows.merge(
                    new Key(device, kernel),
                    new KernelTime(device, kernel, calls, seconds),
                    (before, _) -> new KernelTime(device, kernel, before.calls() + calls, before.seconds() + seconds));
        }
    }

    public Result stop(Recording recording) {
        recordings.remove(recording);
        List<KernelTime> slowestFirst = recording.rows.values().stream()
                .sorted(Comparator.comparingDouble(KernelTime::seconds).reversed())
                .toList();
        return new Result(slowestFirst, (System.nanoTime() - recording.start) / 1e9);
    }
}
