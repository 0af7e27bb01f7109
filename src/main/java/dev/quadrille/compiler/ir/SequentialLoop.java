package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * A loop whose iterations run in order. Each runs {@code kernels}, then copies each of {@code stacks} to the row of its
 * target that has the iteration's number, and then copies each of {@code carries}.
 *
 * <p>The kernels read the carries' targets, which are the states, and never write them. The carries' sources are distinct
 * buffers that the kernels write, so a carry may be done by exchanging its two buffers.
 *
 * @param buffers the type and size of each buffer, by index; a stack's target has the size of one row
 * @param condition the {@code BOOL} state that ends the loop when it is false after an iteration, or {@link #NO_CONDITION}
 */
public record SequentialLoop(
        List<Kernel> kernels, List<BufferType> buffers, List<Copy> carries, List<Copy> stacks, int condition) {
    public static final int NO_CONDITION = -1;

    /** The element type and element count of a buffer. */
    public record BufferType(DType type, long size) {
        public long bytes() {
            return size * type.bytes();
        }
    }

    /** A copy of the whole buffer {@code source} to the buffer {@code target}. */
    public record Copy(int source, int target) {}

    public boolean hasCondition() {
        return condition != NO_CONDITION;
    }

    /** The buffers that the kernels write. */
    public Set<Integer> findTemporaries() {
        Set<Integer> temporaries = new TreeSet<>();
        kernels.forEach(kernel -> temporaries.addAll(BufferAccess.getWriteSet(kernel)));
        return temporaries;
    }
}
