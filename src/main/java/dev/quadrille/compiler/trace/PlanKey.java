package dev.quadrille.compiler.trace;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The key of the plan cache: the structure of a traced graph, without data or scalar values. If the graph is resizable,
 * the key holds only which of its sizes are equal, so a loop over growing or shrinking slices has one plan.
 */
public final class PlanKey {
    /** Graphs whose largest node has fewer bits than this share their fusion decisions. */
    private static final int MIN_SIZE_BITS = 12;

    /** Larger ones share them within a factor of two to this power. */
    private static final int BITS_PER_MAGNITUDE = 3;

    final GraphCode code;
    final int[] outputs;
    final boolean allowsColumnMajor;
    private final SizeTable sizes;
    private final boolean isResizable;
    private final int magnitude;

    PlanKey(
            GraphCode code,
            SizeTable sizes,
            int[] outputs,
            boolean allowsColumnMajor,
            boolean isResizable,
            int magnitude) {
        this.code = code;
        this.sizes = sizes;
        this.outputs = outputs;
        this.allowsColumnMajor = allowsColumnMajor;
        this.isResizable = isResizable;
        this.magnitude = magnitude;
    }

    /** The order of magnitude of a graph whose largest node has {@code elementCount} elements. */
    static int getMagnitude(long elementCount) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(elementCount >>> MIN_SIZE_BITS);
        return (bits + BITS_PER_MAGNITUDE - 1) / BITS_PER_MAGNITUDE;
    }

    public SizeTable getSizes() {
        return sizes;
    }

    /** Whether the plan is valid for any equal key, once its sizes are replaced by those with the same numbers. */
    public boolean isResizable() {
        return isResizable;
    }

    /** A hash of the graph's operations and their connections, without sizes and the positions of views. */
    public int hashStructure() {
        return code.hashStructure();
    }

    /** An equal key that stays valid after {@link Tracer#clear}. */
    public PlanKey copy() {
        return new PlanKey(code.copy(), sizes.copy(), outputs, allowsColumnMajor, isResizable, magnitude);
    }

    PlanKey withExtraOutputs(int[] nodeIndices) {
        int[] allOutputs = Arrays.copyOf(outputs, outputs.length + nodeIndices.length);
        System.arraycopy(nodeIndices, 0, allOutputs, outputs.length, nodeIndices.length);
        return new PlanKey(code, sizes, allOutputs, allowsColumnMajor, isResizable, magnitude);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PlanKey that
                && isResizable == that.isResizable
                && magnitude == that.magnitude
                && allowsColumnMajor == that.allowsColumnMajor
                && outputs.length == that.outputs.length
                && GraphCode.haveSamePrefix(outputs, that.outputs, outputs.length)
                && code.hasSameNodes(that.code)
                && (isResizable || sizes.hasSameSizes(that.sizes));
    }

    @Override
    public int hashCode() {
        return code.getHash() + outputs.length + (isResizable ? 0 : sizes.computeHash());
    }
}
