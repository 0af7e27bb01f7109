package dev.quadrille.shell;

import dev.quadrille.matrix.state.LazyResultTracker;
import dev.quadrille.session.Output;
import dev.quadrille.session.Timing;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Times snippets for {@code %time} and {@code %timeit}, excluding javac and including lazy evaluation. */
final class SnippetTimer implements SnippetInvoker {
    private long elapsedNanos;

    @Override
    public @Nullable Object invokeSnippet(Method snippet) throws ReflectiveOperationException {
        long start = System.nanoTime();
        Object value = invokeAndEvaluate(snippet);
        elapsedNanos += System.nanoTime() - start;
        return value;
    }

    /** Prints the total time of the snippets that this timer has invoked. */
    void printElapsedTime() {
        Output.current().print("Wall time: " + Timing.format(elapsedNanos / 1e9));
    }

    /** A {@link SnippetInvoker} that invokes {@code snippet} repeatedly, and prints the time per run. */
    static @Nullable Object timeRepeatedly(Method snippet) throws ReflectiveOperationException {
        Output.current().print(Timing.of(() -> invokeAndEvaluate(snippet)).toString());
        return null;
    }

    private static @Nullable Object invokeAndEvaluate(Method snippet) throws ReflectiveOperationException {
        try {
            return LazyResultTracker.runToCompletion(() -> snippet.invoke(null));
        } catch (RuntimeException | Error failure) {
            // JShell treats any other exception as an engine failure, and does not report it.
            throw new InvocationTargetException(failure);
        }
    }
}
