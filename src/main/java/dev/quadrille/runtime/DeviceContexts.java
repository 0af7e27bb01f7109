package dev.quadrille.runtime;

import dev.quadrille.compiler.Counters;
import dev.quadrille.device.Device;
import dev.quadrille.graph.DeviceHandle;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The context of each started device, and the lock that must be held to use any of them. */
public final class DeviceContexts {
    private final ReentrantLock lock = new ReentrantLock();
    private final IdentityHashMap<DeviceHandle, DeviceContext> contexts = new IdentityHashMap<>();
    private final GraphRetention retention = new GraphRetention();
    private final Profiler profiler = new Profiler();
    private final DeviceRegistry registry;
    private final Counters counters;
    private @Nullable DeviceContext latestContext;
    private volatile long smallestBudget = Long.MAX_VALUE;

    public DeviceContexts(DeviceRegistry registry, Counters counters) {
        this.registry = registry;
        this.counters = counters;
    }

    /** For code that runs in every evaluation, where a lambda would be too slow; other code uses {@link #callLocked}. */
    void lock() {
        lock.lock();
    }

    void unlock() {
        lock.unlock();
    }

    public <T> T callLocked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    public void runLocked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    public DeviceContext getContext(DeviceHandle device) {
        DeviceContext latest = latestContext;
        return latest != null && latest.device() == device ? latest : findOrCreateContext(device);
    }

    private DeviceContext findOrCreateContext(DeviceHandle device) {
        DeviceContext context = contexts.get(device);
        if (context == null) {
            context = new DeviceContext((Device) device, counters, profiler, retention::releaseAll);
            if (context.device().sharesHostMemory()) {
                context.pool().shareBudgetWith(getHostContext().pool());
            }
            contexts.put(device, context);
            smallestBudget = Math.min(smallestBudget, context.pool().budget());
        }
        latestContext = context;
        return context;
    }

    public void setBudget(DeviceHandle device, long bytes) {
        getContext(device).pool().setBudget(bytes);
        smallestBudget = getAll().stream()
                .mapToLong(context -> context.pool().budget())
                .min()
                .orElseThrow();
    }

    /** The smallest memory budget of any device. It does not need the lock. */
    long smallestBudget() {
        return smallestBudget;
    }

    DeviceContext getHostContext() {
        return getContext(registry.getOrStart(DeviceRegistry.HOST));
    }

    /** The bytes in use on all devices, including buffers that are unreachable but not yet collected. */
    public long countLiveBytes() {
        long total = 0;
        for (DeviceContext context : contexts.values()) {
            total += context.pool().liveBytes();
        }
        return total;
    }

    /** As {@link #countLiveBytes}, without looking for buffers that were collected since the last allocation. */
    long countAcquiredBytes(DeviceContext current) {
        return contexts.size() == 1 ? current.pool().getAcquiredBytes() : countLiveBytes();
    }

    public Collection<DeviceContext> getAll() {
        return contexts.values();
    }

    /** Clears the caches of plans and kernels, the counters, and the graph that is retained for gradients. */
    public void reset() {
        runLocked(() -> {
            contexts.values().forEach(DeviceContext::clearCache);
            retention.releaseAll();
            counters.reset();
        });
    }

    public Profiler profiler() {
        return profiler;
    }

    GraphRetention retention() {
        return retention;
    }
}
