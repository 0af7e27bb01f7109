package dev.quadrille.graph;

/** The device that computes and stores a node. The graph compares handles by identity. */
public interface DeviceHandle {
    /** The user-facing name, such as {@code cpu} or {@code cuda:1}. */
    String name();

    /** Whether this is the {@code cpu} device, whose buffers Java reads in place. */
    default boolean isHost() {
        return false;
    }

    /** Whether the device implements {@link Reduction#ARGMIN} and {@link Reduction#ARGMAX}. */
    default boolean supportsArgReductions() {
        return false;
    }

    /** Whether the device supports {@code F64} arithmetic. */
    default boolean supportsF64() {
        return true;
    }
}
