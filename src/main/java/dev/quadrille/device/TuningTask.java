package dev.quadrille.device;

/** The search for the fastest parameters of one kind of kernel. */
@FunctionalInterface
public interface TuningTask {
    /**
     * The result of a search.
     *
     * @param kernels the kernel family and shape class
     * @param parameters the parameters that were selected
     * @param wrong the number of candidates that were rejected because their results differ from those of the defaults
     */
    record Outcome(
            String kernels, String parameters, double defaultSeconds, double seconds, int candidates, int wrong) {}

    /**
     * Searches using memory from {@code pool}, and saves the fastest parameters. Kernels that were already prepared do
     * not change.
     */
    Outcome run(BufferPool pool);
}
