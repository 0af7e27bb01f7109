package dev.quadrille.testing;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.session.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The devices that tests run on. */
public final class Devices {
    private static final Map<String, Boolean> AVAILABILITY = new HashMap<>();

    private Devices() {}

    /** {@code cpu}, {@code opencl}, and {@code cuda} if it is available. */
    public static List<String> listNames() {
        return isAvailable("cuda") ? List.of("cpu", "opencl", "cuda") : List.of("cpu", "opencl");
    }

    /** Skips the test if the device is unavailable. Under .ci/run that is a failure, except for a GPU. */
    public static void requireDevice(String name) {
        if (name.startsWith("cuda")) {
            Prerequisites.requireHardware(isAvailable(name), "CUDA device");
        } else {
            Prerequisites.require(isAvailable(name), "The driver for the device " + name);
        }
    }

    /** Runs {@code body} with {@code name} as the default device, then restores the previous one. */
    public static void runOn(String name, Runnable body) {
        String previousName = switchTo(name);
        try {
            body.run();
        } finally {
            Session.current().use(previousName);
        }
    }

    /** Makes {@code name} the default device, and returns the name of the previous one. */
    static String switchTo(String name) {
        requireDevice(name);
        String previousName = Session.current().device().name();
        Session.current().use(name);
        return previousName;
    }

    private static synchronized boolean isAvailable(String name) {
        return AVAILABILITY.computeIfAbsent(name, Devices::tryToStart);
    }

    private static boolean tryToStart(String name) {
        try {
            Session.current().device(name);
            return true;
        } catch (QuadrilleException unavailable) {
            return false;
        }
    }
}
