package dev.quadrille.device.cpu.blas;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.quadrille.graph.Interrupts;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Controls OpenBLAS's thread count, which is global to the process. It is 1, which allows concurrent callers, except
 * while a multithreaded call holds the write lock.
 *
 * <p>A native call cannot be cancelled. If its caller is interrupted, the call is abandoned: it runs to completion
 * concurrently with later calls, and the thread count does not change until it ends.
 */
final class BlasThreads {
    /** OpenBLAS's threaded LU overflows a stack of 4 MB at n = 2048. Untouched pages use no physical memory. */
    private static final long STACK_BYTES = 64L << 20;

    private static final ReadWriteLock LIBRARY_LOCK = new ReentrantReadWriteLock();
    private static final Executor LARGE_STACK_EXECUTOR = Executors.newCachedThreadPool(Thread.ofPlatform()
            .name("quadrille-lapack")
            .daemon()
            .stackSize(STACK_BYTES)
            .factory());

    /**
     * A lazy holder, initialized after the library has loaded, so that a load failure is not a class initialization
     * error.
     */
    private static final class ThreadCount {
        static final MemorySegment SET_NUM_THREADS = OpenBlas.load().findOrThrow("openblas_set_num_threads");

        /** OpenBLAS's count reflects {@code OPENBLAS_NUM_THREADS}, and the JVM's reflects a container's CPU quota. */
        static final int MAX = Math.min(Runtime.getRuntime().availableProcessors(), getLibraryThreadCount());

        /** Changed only under the write lock. */
        static volatile int current;

        /**
         * The number of calls running on {@code LARGE_STACK_EXECUTOR}. While the lock is held, all are abandoned calls.
         */
        static final AtomicInteger RUNNING_CALLS = new AtomicInteger();

        static boolean needsChangeTo(int threadCount) {
            return current != threadCount && RUNNING_CALLS.get() == 0;
        }

        static void set(int threadCount) {
            if (needsChangeTo(threadCount)) {
                OpenBlas.invoke(SET_NUM_THREADS, threadCount);
                current = threadCount;
            }
        }
    }

    private BlasThreads() {}

    /** Runs BLAS {@code calls} on the calling thread, concurrently with other single-threaded callers. */
    static void runOnCallingThread(String operation, Runnable calls) {
        Lock readLock = acquireShared(operation);
        try {
            calls.run();
        } finally {
            readLock.unlock();
        }
    }

    /**
     * Runs short LAPACK {@code calls} on the calling thread. If an abandoned call keeps the thread count above 1, they
     * run on a large-stack thread instead, because the threaded routines need that stack.
     */
    static int runSingleThreaded(String operation, IntSupplier calls) {
        Interrupts.throwIfInterrupted(operation);
        Lock readLock = acquireShared(operation);
        try {
            if (ThreadCount.current == 1) {
                return calls.getAsInt();
            }
        } finally {
            readLock.unlock();
        }
        return runOnLargeStack(operation, false, calls);
    }

    /** As {@link #runSingleThreaded}, but returns false instead of moving to another thread. */
    static boolean tryRunSingleThreaded(String operation, BooleanSupplier calls) {
        Lock readLock = acquireShared(operation);
        try {
            return ThreadCount.current == 1 && calls.getAsBoolean();
        } finally {
            readLock.unlock();
        }
    }

    /**
     * Runs {@code calls} on a large-stack thread, and on all cores if {@code threaded}. An interrupt ends the wait but
     * not a call that has started, so {@code calls} must keep its own memory reachable.
     */
    static int runOnLargeStack(String operation, boolean threaded, IntSupplier calls) {
        acquireExclusive(operation);
        try {
            return submitCalls(threaded, calls).get();
        } catch (InterruptedException interrupt) {
            throw Interrupts.createError(operation);
        } catch (ExecutionException failure) {
            throw OpenBlas.wrapFailure(failure.getCause() == null ? failure : failure.getCause());
        } finally {
            LIBRARY_LOCK.writeLock().unlock();
        }
    }

    /**
     * Runs short BLAS {@code calls} on all cores, and returns only when they have finished. Threaded products keep
     * their job tables on the heap, so they need no large stack.
     */
    static void runMultithreaded(String operation, Runnable calls) {
        acquireExclusive(operation);
        try {
            ThreadCount.set(ThreadCount.MAX);
            calls.run();
        } finally {
            LIBRARY_LOCK.writeLock().unlock();
        }
    }

    /** Returns the read lock, held, after setting the thread count to 1 if no abandoned call prevents it. */
    private static Lock acquireShared(String operation) {
        OpenBlas.load();
        Lock readLock = LIBRARY_LOCK.readLock();
        acquire(operation, readLock);
        if (ThreadCount.needsChangeTo(1)) {
            readLock.unlock();
            acquire(operation, LIBRARY_LOCK.writeLock());
            ThreadCount.set(1);
            readLock.lock();
            LIBRARY_LOCK.writeLock().unlock();
        }
        return readLock;
    }

    private static int getLibraryThreadCount() {
        try {
            return (int) OpenBlas.linkFunction("openblas_get_num_threads", FunctionDescriptor.of(JAVA_INT))
                    .invokeExact();
        } catch (Throwable cause) {
            throw OpenBlas.wrapFailure(cause);
        }
    }

    private static void acquireExclusive(String operation) {
        Interrupts.throwIfInterrupted(operation);
        OpenBlas.load();
        acquire(operation, LIBRARY_LOCK.writeLock());
    }

    /** The caller holds the write lock. */
    private static CompletableFuture<Integer> submitCalls(boolean threaded, IntSupplier calls) {
        ThreadCount.set(threaded ? ThreadCount.MAX : 1);
        ThreadCount.RUNNING_CALLS.incrementAndGet();
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return calls.getAsInt();
                    } finally {
                        ThreadCount.RUNNING_CALLS.decrementAndGet();
                    }
                },
                LARGE_STACK_EXECUTOR);
    }

    private static void acquire(String operation, Lock lock) {
        try {
            if (!lock.tryLock()) {
                lock.lockInterruptibly();
            }
        } catch (InterruptedException interrupt) {
            throw Interrupts.createError(operation);
        }
    }
}
