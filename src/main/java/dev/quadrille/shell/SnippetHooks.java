package dev.quadrille.shell;

import dev.quadrille.Workbench;
import dev.quadrille.functions.TopLevelVariables;
import dev.quadrille.matrix.Matrix;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The methods that {@link SnippetInstrumenter} makes snippets call. It is public only so that their classes can access it.
 */
public final class SnippetHooks {
    private static volatile boolean isStopRequested;
    private static volatile boolean isExitDisabled;
    private static volatile @Nullable Thread uninterruptibleThread;

    private static volatile Set<Thread> abandonedThreads = Set.of();

    /** Whether a stop is requested or a thread is abandoned; the only field that a stop check normally reads. */
    private static volatile boolean mayStop;

    private SnippetHooks() {}

    /** Throws if a stop was requested. It throws on every call, so a catch block in a loop cannot suppress the stop. */
    public static void checkForStop() {
        if (mayStop && (isStopRequested ? !isUninterruptible() : abandonedThreads.contains(Thread.currentThread()))) {
            throw new CancellationException("interrupted");
        }
    }

    /** Replaces {@link System#exit} in snippets. */
    public static void exit(int status) {
        if (isExitDisabled) {
            throw new UnsupportedOperationException("System.exit(" + status
                    + ") would end the kernel and lose every variable; use Jupyter's Restart or Shut Down for that");
        }
        System.exit(status);
    }

    /** Replaces {@code calc(formula)} in snippets; {@link LocalVariableCapture} supplies the other arguments. */
    public static Matrix calc(String formula, String localNames, @Nullable Object[] localValues) {
        return Workbench.calc(
                formula,
                LocalVariableCapture.createScope(localNames, localValues, TopLevelVariables.getCurrentValues()));
    }

    /** Bootstrap method that links a call of a top-level method to its latest definition. */
    public static CallSite link(MethodHandles.Lookup caller, String name, MethodType type) {
        return MethodTable.getCallSite(caller.lookupClass(), name, type);
    }

    /** Runs a task whose snippets complete even if a stop is requested. */
    static void runUninterruptibly(Runnable task) {
        Thread previous = uninterruptibleThread;
        uninterruptibleThread = Thread.currentThread();
        try {
            task.run();
        } finally {
            uninterruptibleThread = previous;
        }
    }

    static boolean isUninterruptible() {
        return Thread.currentThread().equals(uninterruptibleThread);
    }

    static synchronized void setStopRequested(boolean value) {
        abandonedThreads = abandonedThreads.stream().filter(Thread::isAlive).collect(Collectors.toUnmodifiableSet());
        isStopRequested = value;
        mayStop = value || !abandonedThreads.isEmpty();
    }

    /** Makes every later stop check on {@code thread} throw. */
    static synchronized void abandonThread(Thread thread) {
        abandonedThreads =
                Stream.concat(abandonedThreads.stream(), Stream.of(thread)).collect(Collectors.toUnmodifiableSet());
        mayStop = true;
    }

    static boolean isStopRequested() {
        return isStopRequested;
    }

    static void disableExit() {
        isExitDisabled = true;
    }
}
