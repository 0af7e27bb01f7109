package dev.quadrille.shell;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs snippets on a worker thread, so that an interrupt returns to the prompt even from library code that ignores it.
 * Such a worker is abandoned, and ends when it next enters snippet code.
 */
final class InterruptibleInvoker implements SnippetInvoker {
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(2);
    private static final long STACK_BYTES = 8L << 20;

    private ExecutorService executor = createExecutor();
    private volatile @Nullable Thread worker;

    private ExecutorService createExecutor() {
        return Executors.newSingleThreadExecutor(task -> {
            Thread thread = Thread.ofPlatform()
                    .name("main")
                    .stackSize(STACK_BYTES)
                    .daemon()
                    .unstarted(task);
            worker = thread;
            return thread;
        });
    }

    @Override
    public @Nullable Object invokeSnippet(Method snippet) throws ReflectiveOperationException {

        Future<@Nullable Object> result = executor.submit(() -> {
            Thread.currentThread()
                    .setContextClassLoader(snippet.getDeclaringClass().getClassLoader());
            return snippet.invoke(null);
        });
        try {
            try {
                return result.get();
            } catch (InterruptedException stopRequest) {
                Objects.requireNonNull(worker).interrupt();
                return result.get(STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof ReflectiveOperationException thrown
                    ? thrown
                    : new InvocationTargetException(failure.getCause());
        } catch (InterruptedException | TimeoutException stillRunning) {
            SnippetHooks.abandonThread(Objects.requireNonNull(worker));
            executor.shutdown();
            executor = createExecutor();
            var abandoned = new CancellationException(
                    "interrupted; a library call did not stop, and runs in the background until it returns");
            abandoned.setStackTrace(new StackTraceElement[0]);
            throw new InvocationTargetException(abandoned);
        }
    }
}
