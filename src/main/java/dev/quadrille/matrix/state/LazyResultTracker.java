package dev.quadrille.matrix.state;

import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.LoopTrace;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Completes the lazy work of code that is being timed, also if the code returns no matrix.
 *
 * <p>It tracks the matrices that the thread creates or writes to, until another operation takes them as operands. The
 * remaining ones are the code's results, so evaluating only those leaves intermediates fused.
 */
public final class LazyResultTracker {
    /** Above this count the oldest result is evaluated, so that a long loop does not retain every one. */
    private static final int MAX_TRACKED_COUNT = 1024;

    /** How many of the latest entries each addition checks, to release the matrices that are already materialized. */
    private static final int PRUNE_WINDOW = 16;

    private static final AtomicInteger ACTIVE_COUNT = new AtomicInteger();
    private static final ThreadLocal<@Nullable LazyResultTracker> CURRENT = new ThreadLocal<>();

    /** Code that returns a value and may throw. */
    @FunctionalInterface
    public interface Body<T extends @Nullable Object, E extends Exception> {
        T run() throws E;
    }

    private record Entry(Matrix matrix, boolean isWritten) {}

    private final List<Entry> entries = new ArrayList<>();

    private LazyResultTracker() {}

    /**
     * Runs the body, then evaluates the matrices that it returned or wrote to. If it returned none, this also evaluates
     * those that it created and did not use.
     */
    public static <T extends @Nullable Object, E extends Exception> T runToCompletion(Body<T, E> body) throws E {
        LazyResultTracker enclosing = CURRENT.get();
        var tracker = new LazyResultTracker();
        ACTIVE_COUNT.incrementAndGet();
        CURRENT.set(tracker);
        T result;
        try {
            result = body.run();
        } finally {
            CURRENT.set(enclosing);
            ACTIVE_COUNT.decrementAndGet();
        }
        List<Matrix> returned = ReturnedMatrices.findMatrices(result);
        MatrixEvaluation.eval(returned);
        while (!tracker.entries.isEmpty()) {
            Entry entry = tracker.entries.removeFirst();
            if (returned.isEmpty() || entry.isWritten()) {
                entry.matrix().eval();
            }
        }
        return result;
    }

    static boolean isTracking() {
        return getCurrent() != null;
    }

    /** Tracks a matrix that was just created, or is about to be written to. */
    public static void track(Matrix matrix, boolean isWritten) {
        LazyResultTracker tracker = getCurrent();
        if (tracker != null && LoopTrace.findCurrent() == null) {
            tracker.add(new Entry(matrix, isWritten));
        }
    }

    /** Stops tracking a matrix that has become an operand. */
    public static void untrack(Matrix matrix) {
        LazyResultTracker tracker = getCurrent();
        if (tracker != null) {
            tracker.remove(matrix);
        }
    }

    private static @Nullable LazyResultTracker getCurrent() {
        return ACTIVE_COUNT.get() == 0 ? null : CURRENT.get();
    }

    private void add(Entry entry) {
        entries.subList(Math.max(0, entries.size() - PRUNE_WINDOW), entries.size())
                .removeIf(each -> !peekNode(each.matrix()).isUnevaluated());
        if (entry.isWritten()) {
            remove(entry.matrix());
        }
        entries.add(entry);
        if (entries.size() > MAX_TRACKED_COUNT) {
            entries.removeFirst().matrix().eval();
        }
    }

    private void remove(Matrix matrix) {
        for (int index = entries.size() - 1; index >= 0; index--) {
            if (entries.get(index).matrix().equals(matrix)) {
                entries.remove(index);
                return;
            }
        }
    }
}
