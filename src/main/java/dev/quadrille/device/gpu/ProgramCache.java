package dev.quadrille.device.gpu;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.KernelCache;
import dev.quadrille.device.Memory;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A device's compiled kernels, keyed on source. A kernel is released when neither the cache nor an executable
 * references it.
 */
final class ProgramCache {
    private static final Cleaner CLEANER = Cleaner.create();

    /** The compilers recurse deeply, so their threads get the stack size of a native main thread. */
    private static final long BUILD_STACK_BYTES = 8 << 20;

    private static final ExecutorService BUILD_THREADS = Executors.newFixedThreadPool(
            Math.clamp(Runtime.getRuntime().availableProcessors(), 2, 8),
            Thread.ofPlatform()
                    .name("quadrille-gpu-build-", 0)
                    .daemon()
                    .stackSize(BUILD_STACK_BYTES)
                    .factory());

    /** A reference that keeps a program from being released. */
    static final class Handle {
        private final GpuDriver.Program program;

        private Handle(GpuDriver.Program program) {
            this.program = program;
        }

        void launch(int groupSize, long groupsX, long groupsY, Memory[] buffers, long[] scalarArguments) {
            try {
                program.launch(groupSize, groupsX, groupsY, buffers, scalarArguments);
            } finally {
                Reference.reachabilityFence(this);
            }
        }
    }

    private final GpuDriver driver;
    private final KernelCache<String, Handle> cache;
    private final Queue<GpuDriver.Program> unreferenced = new ConcurrentLinkedQueue<>();

    ProgramCache(GpuDriver driver, Counters counters) {
        this.driver = driver;
        cache = new KernelCache<>(counters);
    }

    /**
     * Returns the program of each of {@code sources}, building the missing ones in parallel. It waits for every build, and
     * caches those that succeed even if it throws the error of another.
     */
    Map<String, Handle> getAll(List<String> sources) {
        List<String> missing = sources.stream()
                .distinct()
                .filter(source -> !cache.contains(source))
                .toList();
        Map<String, CompletableFuture<Handle>> builds = new HashMap<>();
        if (!missing.isEmpty()) {
            releaseUnreferenced();
        }
        for (String source : missing.size() > 1 ? missing : List.<String>of()) {
            builds.put(source, CompletableFuture.supplyAsync(() -> build(source), BUILD_THREADS));
        }
        Map<String, Handle> handles = new HashMap<>();
        builds.forEach((source, build) -> {
            if (build.exceptionally(_ -> null).join() != null) {
                handles.put(source, cache.get(source, _ -> build.join()));
            }
        });
        for (String source : sources) {
            if (!handles.containsKey(source)) {
                // A build that failed is repeated here, so that its error has the caller's stack trace.
                handles.put(source, cache.get(source, this::build));
            }
        }
        return handles;
    }

    boolean contains(String source) {
        return cache.contains(source);
    }

    void clear() {
        cache.clear();
        releaseUnreferenced();
    }

    private Handle build(String source) {
        GpuDriver.Program program = driver.build(source);
        Handle handle = new Handle(program);
        Queue<GpuDriver.Program> queue = unreferenced;
        CLEANER.register(handle, () -> queue.add(program));
        return handle;
    }

    // Not done on the cleaner's thread: the driver is single-threaded, and enqueued launches may still use the code.
    private void releaseUnreferenced() {
        for (GpuDriver.Program program = unreferenced.poll(); program != null; program = unreferenced.poll()) {
            driver.finish();
            program.release();
        }
    }
}
