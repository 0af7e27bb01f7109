package dev.quadrille.runtime;

import dev.quadrille.compiler.Counters;
import dev.quadrille.device.Backend;
import dev.quadrille.device.Device;
import dev.quadrille.device.cpu.CpuBackend;
import dev.quadrille.device.cuda.CudaBackend;
import dev.quadrille.device.opencl.OpenClBackend;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds devices by name, and starts each at most once. */
public final class DeviceRegistry {
    static final String HOST = "cpu";

    private static final Pattern NAME = Pattern.compile("\\s*([a-zA-Z]+)(?::(\\d{1,4}))?\\s*");

    /** In the order of preference for the default. */
    private final List<Backend> backends = List.of(new CudaBackend(), new OpenClBackend(), new CpuBackend());

    private final Map<String, Device> started = new HashMap<>();
    private final Counters counters;

    public DeviceRegistry(Counters counters) {
        this.counters = counters;
    }

    /** Returns the device called {@code name}, such as {@code cpu} or {@code cuda:1}, starting it on first use. */
    public Device getOrStart(String name) {
        Device existing = started.get(name);
        if (existing != null) {
            return existing;
        }
        Backend backend = getBackend(name);
        int index = parseIndex(name);
        int count = backend.candidates().size();
        if (index >= count) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "device",
                    "there is no " + name + "; the last of that kind is " + formatName(backend, count - 1));
        }
        return start(backend, index);
    }

    @Nullable
    public Device findStarted(String name) {
        return started.get(formatName(getBackend(name), parseIndex(name)));
    }

    public Backend getBackend(String name) {
        Matcher parts = NAME.matcher(name);
        String kind = parts.matches() ? parts.group(1).toLowerCase(Locale.ROOT) : name;
        for (Backend backend : backends) {
            if (backend.kind().equals(kind)) {
                return backend;
            }
        }
        throw new QuadrilleException(
                ErrorCode.BAD_ARGUMENT,
                "device",
                "there is no device \"" + kind + "\"; use cpu, opencl or cuda, with :N to choose among several");
    }

    /** Returns the first device that is eligible as the default and starts successfully. */
    public Device startDefault() {
        for (Backend backend : backends) {
            try {
                List<Backend.Candidate> candidates = backend.mayHaveDefaultDevice() ? backend.candidates() : List.of();
                for (int index = 0; index < candidates.size(); index++) {
                    if (candidates.get(index).isDefaultEligible()) {
                        return start(backend, index);
                    }
                }
            } catch (QuadrilleException unavailable) {
                // This back end was not requested explicitly; the device list reports why it is unavailable.
                continue;
            }
        }
        return getOrStart(HOST);
    }

    /** The back ends, in order of preference for the default device. */
    public List<Backend> getBackends() {
        return backends;
    }

    private Device start(Backend backend, int index) {
        return started.computeIfAbsent(formatName(backend, index), name -> backend.start(index, name, counters));
    }

    private static int parseIndex(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches() && parts.group(2) != null ? Integer.parseInt(parts.group(2)) : 0;
    }

    public static String formatName(Backend backend, int index) {
        return index == 0 ? backend.kind() : backend.kind() + ":" + index;
    }
}
