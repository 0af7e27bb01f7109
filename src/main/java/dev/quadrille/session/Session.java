package dev.quadrille.session;

import dev.quadrille.compiler.Counters;
import dev.quadrille.device.Device;
import dev.quadrille.device.Factorizer;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.runtime.DeviceContext;
import dev.quadrille.runtime.DeviceContexts;
import dev.quadrille.runtime.DeviceRegistry;
import dev.quadrille.runtime.DeviceRoutines;
import dev.quadrille.runtime.GraphEvaluator;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.runtime.InPlaceWriter;
import dev.quadrille.runtime.ProcessRuntime;
import dev.quadrille.runtime.Profiler;
import dev.quadrille.runtime.WriteValidator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The process-wide state: devices, memory budgets and compiled code. It is thread-safe. */
public final class Session {
    /**
     * The system property that names the initial device. It overrides the environment variable
     * {@code QUADRILLE_DEVICE}.
     */
    public static final String DEVICE_PROPERTY = "quadrille.device";

    private static final Session CURRENT = new Session();

    private final Counters counters = ProcessRuntime.COUNTERS;
    private final DeviceRegistry registry = ProcessRuntime.REGISTRY;
    private final DeviceContexts contexts = ProcessRuntime.CONTEXTS;
    private final GraphEvaluator evaluator = ProcessRuntime.EVALUATOR;
    private final HostAccess hostAccess = new HostAccess(contexts, evaluator);
    private final InPlaceWriter writer = new InPlaceWriter(contexts, evaluator);
    private final WriteValidator validator = new WriteValidator(contexts, evaluator);
    private final RandomState random = new RandomState();
    private volatile @Nullable Device device;

    private Session() {}

    public static Session current() {
        return CURRENT;
    }

    /** The device on which new matrices are created. */
    public Device device() {
        Device selected = device;
        return selected != null ? selected : contexts.callLocked(this::selectInitialDevice);
    }

    /**
     * Returns the device called {@code name}, such as {@code cpu}, {@code opencl} or {@code cuda:1}, starting it on
     * first use.
     */
    public Device device(String name) {
        return contexts.callLocked(() -> registry.getOrStart(name));
    }

    /** Creates new matrices on the device called {@code name} from now on. Existing matrices are not moved. */
    public void use(String name) {
        Device selected = device(name);
        selected.preload();
        device = selected;
    }

    /** The devices of this machine, with the reason for each unavailable back end. */
    public DeviceList devices() {
        return contexts.callLocked(() -> DeviceList.of(registry, device().name()));
    }

    /**
     * Counts of compiles, launches and transfers, and the bytes in use.
     * {@snippet :
     * session().stats()
     * }
     */
    public Stats stats() {
        long liveBytes = contexts.callLocked(contexts::countLiveBytes);
        return new Stats(
                counters.compiles(), counters.cacheHits(), counters.launches(), counters.transfers(), liveBytes);
    }

    /**
     * Clears the in-memory plan and kernel caches.
     * {@snippet :
     * session().clearCache();
     * }
     */
    public void clearCache() {
        contexts.runLocked(() -> contexts.getAll().forEach(DeviceContext::clearCache));
    }

    /**
     * The maximum bytes that matrices may occupy on the current device.
     * {@snippet :
     * session().memoryBudget()
     * }
     */
    public long memoryBudget() {
        return contexts.callLocked(() -> contexts.getContext(device()).pool().budget());
    }

    /**
     * Sets the maximum bytes that matrices may occupy on the current device.
     *
     * @param bytes the new limit, in bytes
     */
    public void memoryBudget(long bytes) {
        if (bytes <= 0) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT, "memoryBudget", "bytes must be positive, but is " + bytes);
        }
        contexts.runLocked(() -> contexts.setBudget(device(), bytes));
    }

    /**
     * Frees the memory of unreachable matrices on the current device now, and releases the graph that is retained for
     * gradients. It is never required; use it to return memory to other programs.
     * {@snippet :
     * session().reclaim()
     * }
     *
     * @return the bytes still in use on that device
     */
    public long reclaim() {
        return contexts.callLocked(() -> contexts.getContext(device()).pool().shrink());
    }

    /**
     * Describes the evaluation of {@code node} on {@code deviceName}. It computes nothing, and the device need not be
     * present.
     */
    public Explanation explain(Node node, String deviceName) {
        return explain(List.of(node), node.formatShape() + " " + node.dtype(), deviceName);
    }

    /** As {@link #explain(Node, String)}, for {@code nodes} of one device, which the title calls {@code subject}. */
    public Explanation explain(List<Node> nodes, String subject, String deviceName) {
        return contexts.callLocked(() -> new Explainer(contexts, registry).explain(nodes, subject, deviceName));
    }

    /** Times the kernels that any thread launches while {@code action} runs. */
    public Profile profile(Runnable action) {
        Profiler.Recording recording = contexts.callLocked(contexts.profiler()::start);
        try {
            action.run();
        } catch (RuntimeException | Error failure) {
            contexts.callLocked(() -> contexts.profiler().stop(recording));
            throw failure;
        }
        return Profile.of(contexts.callLocked(() -> contexts.profiler().stop(recording)));
    }

    /** Searches for the fastest kernel parameters on the current device, and saves them on disk. */
    public Tuning tune() {
        return Tuning.of(contexts, device());
    }

    /** Internal: evaluates nodes. */
    public GraphEvaluator evaluator() {
        return evaluator;
    }

    /** Internal: transfers elements between Java code and nodes. */
    public HostAccess hostAccess() {
        return hostAccess;
    }

    /** Internal: performs in-place writes. */
    public InPlaceWriter writer() {
        return writer;
    }

    /** Internal: validates lazy writes. */
    public WriteValidator validator() {
        return validator;
    }

    /** Internal: the routines of the solver library that {@code library} returns for {@code device}, if any. */
    public Optional<DeviceRoutines> routines(DeviceHandle device, Function<Device, Optional<Factorizer>> library) {
        return contexts.callLocked(() -> {
            DeviceContext context = contexts.getContext(device);
            return library.apply(context.device()).map(found -> new DeviceRoutines(contexts, context, found));
        });
    }

    /** Internal: the key generator for random matrices. */
    public RandomState random() {
        return random;
    }

    /** Internal: the counters that {@link #stats} reports. */
    public Counters counters() {
        return counters;
    }

    @Override
    public String toString() {
        return "Session on " + device().name() + " (" + device().description() + "): " + stats();
    }

    private Device selectInitialDevice() {
        Device selected = device;
        if (selected == null) {
            String name = System.getProperty(DEVICE_PROPERTY, System.getenv("QUADRILLE_DEVICE"));
            selected = name == null || name.isBlank() ? registry.startDefault() : registry.getOrStart(name);
            selected.preload();
            device = selected;
        }
        return selected;
    }
}
