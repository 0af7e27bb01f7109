import static dev.quadrille.Workbench.session;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The process's resource usage after a garbage collection, with sizes in MiB. It reads Linux's /proc. */
record ProcessUsage(
        double offHeapMib, double heapMib, double matrixMib, int classCount, long threadCount, long compileCount) {
    static final String HEADINGS = "| Resident outside the heap | Heap | Matrices | Classes | Threads | Compiles |";

    private static final double MEBIBYTE = 1 << 20;
    private static final double TOLERANCE = 1.1;

    /** It does not call {@code reclaim()}, which would hide growth of the buffer pool and of the retained graph. */
    static ProcessUsage measure() throws IOException {
        System.gc();
        List<String> status = Files.readAllLines(Path.of("/proc/self/status"));
        var heapUsage = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        return new ProcessUsage(
                (1024 * parseStatusField(status, "VmRSS") - heapUsage.getCommitted()) / MEBIBYTE,
                heapUsage.getUsed() / MEBIBYTE,
                session().stats().liveBytes() / MEBIBYTE,
                ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(),
                parseStatusField(status, "Threads"),
                session().stats().compiles());
    }

    /** The maximum of each metric. A single sample depends on its timing relative to the pool's garbage collections. */
    static ProcessUsage computePeak(List<ProcessUsage> samples) {
        return samples.stream().reduce(ProcessUsage::max).orElseThrow();
    }

    private ProcessUsage max(ProcessUsage other) {
        return new ProcessUsage(
                Math.max(offHeapMib, other.offHeapMib),
                Math.max(heapMib, other.heapMib),
                Math.max(matrixMib, other.matrixMib),
                Math.max(classCount, other.classCount),
                Math.max(threadCount, other.threadCount),
                Math.max(compileCount, other.compileCount));
    }

    /** Ignores {@code matrixMib}, which depends on the latest random shapes, and allows for transient JIT threads. */
    boolean isWithinToleranceOf(ProcessUsage baseline) {
        return offHeapMib <= TOLERANCE * baseline.offHeapMib
                && heapMib <= TOLERANCE * baseline.heapMib
                && classCount <= TOLERANCE * baseline.classCount
                && threadCount <= baseline.threadCount + 2;
    }

    @Override
    public String toString() {
        return "| %.0f | %.1f | %.0f | %,d | %d | %,d |"
                .formatted(offHeapMib, heapMib, matrixMib, classCount, threadCount, compileCount);
    }

    private static long parseStatusField(List<String> status, String name) {
        String line = status.stream()
                .filter(candidate -> candidate.startsWith(name + ":"))
                .findAny()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }
}
