package dev.quadrille.cluster.engine;

import dev.quadrille.graph.MemoryScope;
import dev.quadrille.session.Output;
import dev.quadrille.session.Session;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/** The state of an executor's JVM: its memory budget, and the number of blocks that it computes at once. */
final class ExecutorRuntime {
    private static final long MIB = 1 << 20;

    /** The part of Spark's memory overhead that the JVM's own native memory, LLVM and OpenBLAS take. */
    private static final long RESERVED_BYTES = 256 * MIB;

    /** The native memory for one block and the values that are computed from it. */
    private static final long BYTES_PER_PERMIT = 32 * MIB;

    private static final Semaphore PERMITS = initialize();

    private ExecutorRuntime() {}

    /** Runs the static initializer, which must precede the first allocation. */
    static void ensureInitialized() {}

    /** Runs {@code action}, and releases the matrices that it created. It must not call this method again. */
    static <T extends @Nullable Object> T callScoped(Supplier<T> action) {
        // A notice would be repeated for each block, or go to a log that nobody reads.
        return callScoped(_ -> {}, action);
    }

    /** As {@link #callScoped(Supplier)}, with {@code output} as the destination of notices. */
    static <T extends @Nullable Object> T callScoped(Output output, Supplier<T> action) {
        TaskContext.get().killTaskIfInterrupted();
        PERMITS.acquireUninterruptibly();
        MemoryScope scope = MemoryScope.begin();
        try {
            return Output.callWith(output, action);
        } finally {
            PERMITS.release();
            scope.end();
            Session.current().hostAccess().release(scope);
        }
    }

    /** The bytes that matrices may take in an executor with {@code configuration}. */
    static long computeBudget(SparkConf configuration) {
        double proportional = configuration.getDouble("spark.executor.memoryOverheadFactor", 0.1)
                * readBytes(configuration, "spark.executor.memory", "1g");
        long overhead = configuration.contains("spark.executor.memoryOverhead")
                ? readBytes(configuration, "spark.executor.memoryOverhead", "0")
                : Math.max((long) proportional, readBytes(configuration, "spark.executor.minMemoryOverhead", "384m"));
        return Math.max(overhead - RESERVED_BYTES, Math.max(overhead / 4, BYTES_PER_PERMIT));
    }

    private static long readBytes(SparkConf configuration, String key, String defaultValue) {
        return configuration.getSizeAsMb(key, defaultValue) * MIB;
    }

    private static Semaphore initialize() {
        SparkEnv environment = SparkEnv.get();
        // With a local master the executor is the user's process, whose device and budget stay as they are.
        if (!environment.executorId().equals("driver")) {
            System.setProperty(Session.DEVICE_PROPERTY, "cpu");
            Session.current().memoryBudget(computeBudget(environment.conf()));
        }
        return new Semaphore(Math.clamp(Session.current().memoryBudget() / BYTES_PER_PERMIT, 1, Integer.MAX_VALUE));
    }
}
