package dev.quadrille.device;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.ir.Kernel;
import java.util.List;

/** A kind of device. Constructing one loads no native library. */
public interface Backend {
    /**
     * A device that could be started.
     *
     * @param isDefaultEligible whether it may be selected automatically: the CPU, or a GPU with double precision
     * @param available whether it can be started; if not, {@code description} gives the reason
     */
    record Candidate(String description, boolean isDefaultEligible, boolean available) {
        public Candidate(String description, boolean isDefaultEligible) {
            this(description, isDefaultEligible, true);
        }
    }

    /** {@code cpu}, {@code opencl} or {@code cuda}. */
    String kind();

    /**
     * The devices of this kind, in order of preference.
     *
     * @throws dev.quadrille.graph.QuadrilleException if there is none, with the reason and what to install
     */
    List<Candidate> candidates();

    /** Returns false if no candidate can be eligible as the default. It loads no native library. */
    default boolean mayHaveDefaultDevice() {
        return true;
    }

    /** Starts candidate number {@code index} as the device called {@code name}. */
    Device start(int index, String name, Counters counters);

    /** Returns the source code that this back end generates for {@code kernel}. It needs no device. */
    String generateSource(Kernel kernel);
}
