package dev.quadrille.shell;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.runtime.ProcessRuntime;
import dev.quadrille.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link SampleLoops} until the user's first code runs, so that this code finds the runtime compiled by the JIT.
 * It leaves no cached plan, count or retained graph. It never resumes, since it would displace the user's.
 */
public final class RuntimeWarmup {
    /** Enough for C2 to compile the methods that every evaluation calls. */
    private static final int ROUNDS = 16;

    /** In these first rounds, plans and kernels are generated again. */
    private static final int PLANNING_ROUNDS = 4;

    private static volatile boolean isStopped;
    private static @Nullable Thread thread;

    private RuntimeWarmup() {}

    /** Starts the background thread, unless it was started or stopped before. */
    public static synchronized void start() {
        if (thread == null && !isStopped) {
            thread = Thread.ofPlatform().name("runtime warm-up").daemon().start(RuntimeWarmup::runRounds);
        }
    }

    /** Ends the warm-up, and waits for the evaluation that it has in progress. */
    static synchronized void stop() throws InterruptedException {
        isStopped = true;
        if (thread != null) {
            thread.join();
        }
    }

    private static void runRounds() {
        try {
            var loops = new SampleLoops(() -> isStopped);
            for (int round = 0;
                    round < ROUNDS && !isStopped && Session.current().device().isHost();
                    round++) {
                if (round < PLANNING_ROUNDS) {
                    Session.current().clearCache();
                }
                loops.runAll();
            }
        } catch (QuadrilleException unavailable) {
            // The user's first matrix fails in the same way, and reports the error.
            return;
        } finally {
            ProcessRuntime.CONTEXTS.reset();
        }
    }
}
