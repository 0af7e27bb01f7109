package dev.quadrille.device.cpu.runtime;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs indexed tasks on the calling thread and on daemon threads. It serves one caller at a time.
 *
 * <p>Each thread starts on its own range of tasks, so that it accesses memory sequentially and finds the same elements
 * in its cache on the next call. Then it steals the remaining tasks of the other ranges.
 */
public final class ThreadPool {
    /** Keeps task indices within an {@code int}. */
    private static final long MAX_TASKS = 1 << 30;

    /** With less work than this, in additions, waking a thread costs more than it saves. */
    private static final long MIN_PARALLEL_WORK = 1 << 18;

    /** How long a waiting thread spins before it starts to yield its core, as to the JIT's threads. */
    private static final long SPIN_NANOS = 30_000;

    /** How long it stays awake. This covers the gap between the kernels of a loop; waking it can take 100 us. */
    private static final long AWAKE_NANOS = 1_000_000;

    /** Keeps the threads' counters in different cache lines. */
    private static final int COUNTER_SPACING = 2 * NativeMemory.CACHE_LINE_BYTES / Integer.BYTES;

    /** A unit of work. Tasks may run concurrently and in any order. */
    @FunctionalInterface
    public interface Task {
        void run(Worker worker, int index);
    }

    private final int threadCount;
    private final Worker callerWorker = new Worker(0);
    private final List<BackgroundThread> backgroundThreads = new ArrayList<>();
    private volatile @Nullable Job currentJob;

    public ThreadPool(int threadCount) {
        this.threadCount = threadCount;
    }

    /** Whether {@code taskCount} tasks that cost {@code work} additions in all are worth more than one thread. */
    public static boolean isParallel(long taskCount, double work) {
        return taskCount > 1 && work >= MIN_PARALLEL_WORK;
    }

    public int getThreadCount() {
        return threadCount;
    }

    /** The caller's worker, for work between two calls of {@link #run}. */
    public Worker getCallerWorker() {
        return callerWorker;
    }

    /**
     * Runs tasks 0 to {@code taskCount - 1}. When it returns or throws, none of them is running.
     *
     * @param work the estimated total cost, in additions
     */
    public void run(long taskCount, double work, Task task) {
        if (taskCount > MAX_TASKS) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    "cpu",
                    "a kernel of " + taskCount + " chunks exceeds the limit of " + MAX_TASKS
                            + "; evaluate it in slices");
        }
        int count = (int) taskCount;
        if (threadCount == 1 || !isParallel(count, work)) {
            for (int index = 0; index < count; index++) {
                checkInterrupt();
                task.run(callerWorker, index);
            }
            return;
        }
        int workerCount = (int) Math.min(Math.min(threadCount, count), 2 * work / MIN_PARALLEL_WORK);
        while (backgroundThreads.size() < workerCount - 1) {
            backgroundThreads.add(new BackgroundThread(backgroundThreads.size() + 1));
            backgroundThreads.getLast().thread.start();
        }
        Job job = new Job(count, workerCount, task);
        currentJob = job;
        for (int index = 0; index < workerCount - 1; index++) {
            backgroundThreads.get(index).unparkIfParked();
        }
        job.runTasks(callerWorker, 0);
        job.awaitWorkers();
        currentJob = null;
        job.rethrowFailure();
    }

    /** Throws if the caller was interrupted. A long-running task calls it periodically. */
    public void checkInterrupt() {
        Job job = currentJob;
        if (job == null ? Thread.interrupted() : job.caller.isInterrupted()) {
            throw Interrupts.createError("cpu");
        }
    }

    /** Spins or yields once. Returns false instead if a wait that began at {@code startNanos} should park. */
    private static boolean waitAwake(long startNanos) {
        long elapsed = System.nanoTime() - startNanos;
        if (elapsed < SPIN_NANOS) {
            Thread.onSpinWait();
        } else if (elapsed < AWAKE_NANOS) {
            Thread.yield();
        }
        return elapsed < AWAKE_NANOS;
    }

    private final class BackgroundThread implements Runnable {
        private final Thread thread;
        private final Worker worker;

        /** Set before the last look for a job, so that either this thread sees the job or the caller sees the flag. */
        private volatile boolean isParking;

        BackgroundThread(int workerIndex) {
            worker = new Worker(workerIndex);
            thread = Thread.ofPlatform()
                    .name("quadrille-cpu-" + workerIndex)
                    .daemon()
                    .unstarted(this);
        }

        /** Unparking a thread that is awake would cost the caller a call into the JVM. */
        void unparkIfParked() {
            if (isParking) {
                LockSupport.unpark(thread);
            }
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public void run() {
            Job lastJob = null;
            long idleSince = System.nanoTime();
            while (true) {
                Job job = currentJob;
                if (job != null && job != lastJob) {
                    lastJob = job;
                    isParking = false;
                    job.runTasks(worker, worker.getIndex());
                    idleSince = System.nanoTime();
                } else if (isParking) {
                    // Stopping a snippet may interrupt every thread that it started, and park() returns at once if the
                    // flag is set.
                    Thread.interrupted();
                    LockSupport.park();
                    // A short job may have ended already, and the next is likely to follow soon.
                    isParking = false;
                    idleSince = System.nanoTime();
                } else if (!waitAwake(idleSince)) {
                    isParking = true;
                }
            }
        }
    }

    private final class Job {
        private final Thread caller = Thread.currentThread();
        private final int taskCount;
        private final int rangeCount;
        private final Task task;
        private final AtomicIntegerArray claimedCounts;
        private final AtomicInteger activeWorkerCount = new AtomicInteger();
        private volatile @Nullable Throwable failure;
        private volatile boolean isCallerParking;

        Job(int taskCount, int rangeCount, Task task) {
            this.taskCount = taskCount;
            this.rangeCount = rangeCount;
            this.task = task;
            this.claimedCounts = new AtomicIntegerArray(rangeCount * COUNTER_SPACING);
        }

        // A thread that joins after the job has ended finds a failure or no unclaimed task, so it accesses no caller
        // memory.
        void runTasks(Worker worker, int workerIndex) {
            activeWorkerCount.incrementAndGet();
            try {
                for (int offset = 0; offset < rangeCount; offset++) {
                    runRange(worker, (workerIndex + offset) % rangeCount);
                }
            } catch (Throwable thrown) {
                failure = thrown;
            } finally {
                if (activeWorkerCount.decrementAndGet() == 0 && isCallerParking) {
                    LockSupport.unpark(caller);
                }
            }
        }

        private void runRange(Worker worker, int range) {
            int start = (int) ((long) taskCount * range / rangeCount);
            int end = (int) ((long) taskCount * (range + 1) / rangeCount);
            // Reading first leaves the counter of a finished range shared between the threads' caches.
            while (failure == null && start + claimedCounts.get(range * COUNTER_SPACING) < end) {
                int index = start + claimedCounts.getAndIncrement(range * COUNTER_SPACING);
                if (index >= end) {
                    return;
                }
                checkInterrupt();
                task.run(worker, index);
            }
        }

        void awaitWorkers() {
            long start = System.nanoTime();
            while (activeWorkerCount.get() > 0) {
                if (isCallerParking) {
                    LockSupport.park();
                } else if (!waitAwake(start)) {
                    isCallerParking = true;
                }
            }
        }

        void rethrowFailure() {
            switch (failure) {
                case null -> {}
                case QuadrilleException exception -> throw Interrupts.clearFlagIfInterrupt(exception);
                case RuntimeException exception -> throw exception;
                case Error error -> throw error;
                case Throwable other -> throw new IllegalStateException(other);
            }
        }
    }
}
