package dev.quadrille.device.gpu.tuning;

import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Node;
import java.util.List;

/**
 * Kernels of one family whose shapes are similar enough to share tuning parameters. A setting has one value for each
 * parameter; the search only doubles or halves values.
 */
public interface ShapeClass {
    /** The name, which is the same for all members and is the key in the tuning cache. */
    String name();

    /** The parameter names, in search order. */
    List<String> parameters();

    /** The setting used without tuning. */
    List<Integer> defaults();

    /** The setting from which the search starts. */
    default List<Integer> initialSetting() {
        return defaults();
    }

    boolean isValidSetting(List<Integer> setting);

    /**
     * Creates a member to benchmark on {@code deviceHandle}. With inputs of 0 and 1, its result does not depend on the
     * summation order.
     */
    Node createSample(DeviceHandle deviceHandle);
}
