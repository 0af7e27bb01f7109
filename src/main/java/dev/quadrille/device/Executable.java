package dev.quadrille.device;

/** A kernel that is ready to run, any number of times, on one device. */
@FunctionalInterface
public interface Executable {
    /**
     * Launches the kernel on the buffers of {@code frame}, and counts each launch.
     *
     * <p>If it throws, as on an interrupt, no other host thread may still be using {@code frame}.
     */
    void run(ExecutionFrame frame);
}
