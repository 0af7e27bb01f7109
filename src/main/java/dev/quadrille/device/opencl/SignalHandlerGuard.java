package dev.quadrille.device.opencl;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Restores the JVM's signal handlers. PoCL and its LLVM install their own at start-up, but the JVM relies on faults for
 * safepoints, null checks and division by zero, and crashes if another handler receives one.
 */
final class SignalHandlerGuard {
    /** Linux's SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV, SIGUSR2, SIGPIPE, SIGTERM, SIGXFSZ. */
    private static final List<Integer> SIGNALS = List.of(1, 2, 3, 4, 5, 7, 8, 11, 12, 13, 15, 25);

    /** An upper bound on {@code sizeof(struct sigaction)}. */
    private static final long ACTION_BYTES = 256;

    private SignalHandlerGuard() {}

    static synchronized <T> T callPreservingHandlers(Supplier<T> initializer) {
        if (!"Linux".equals(System.getProperty("os.name"))) {
            return initializer.get();
        }
        Linker linker = Linker.nativeLinker();
        MethodHandle sigaction = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("sigaction"),
                FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS));
        try (Arena arena = Arena.ofConfined()) {
            Map<Integer, MemorySegment> saved = new HashMap<>();
            SIGNALS.forEach(signal -> saved.put(signal, arena.allocate(ACTION_BYTES, Long.BYTES)));
            saved.forEach((signal, action) -> call(sigaction, signal, MemorySegment.NULL, action));
            try {
                return initializer.get();
            } finally {
                saved.forEach((signal, action) -> call(sigaction, signal, action, MemorySegment.NULL));
            }
        }
    }

    private static void call(MethodHandle sigaction, int signal, MemorySegment next, MemorySegment previous) {
        try {
            sigaction.invokeExact(signal, next, previous);
        } catch (Throwable failure) {
            throw new IllegalStateException("sigaction could not be called", failure);
        }
    }
}
