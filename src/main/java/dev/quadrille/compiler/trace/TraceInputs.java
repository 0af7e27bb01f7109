package dev.quadrille.compiler.trace;

import dev.quadrille.graph.Node;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The buffers and scalars that a traced graph reads. */
public final class TraceInputs {
    private static final int INITIAL_COUNT = 8;
    private static final int GROWTH_FACTOR = 4;

    private @Nullable Node[] sources = new Node[INITIAL_COUNT];
    private int[] nodeIndices = new int[INITIAL_COUNT];
    private int count;

    /** By IR node: the bits of a scalar, or the byte offset of a slice. */
    private long[] arguments;

    private long[] argumentsCopy = {};

    TraceInputs(int nodeCapacity) {
        arguments = new long[nodeCapacity];
    }

    /** The number of IR nodes that read a buffer. */
    public int getCount() {
        return count;
    }

    /** The node whose buffer input {@code inputIndex} reads. It is materialized, or is a transfer. */
    public Node getSource(int inputIndex) {
        return Objects.requireNonNull(sources[inputIndex]);
    }

    /** The index of the IR node of input {@code inputIndex}. */
    public int getNodeIndex(int inputIndex) {
        return nodeIndices[inputIndex];
    }

    /** The sources, followed by nulls. The caller must not modify the array. */
    public @Nullable Node[] getSourceArray() {
        return sources;
    }

    public List<Node> getSources() {
        return IntStream.range(0, count).mapToObj(this::getSource).toList();
    }

    /**
     * Returns an array of at least {@code length} values, which the next call reuses. By IR node, it has the bits of a
     * scalar and the byte offset of an input's first element in its source. The other values are undefined.
     */
    public long[] copyArguments(int length) {
        if (argumentsCopy.length < length) {
            argumentsCopy = new long[length];
        }
        System.arraycopy(arguments, 0, argumentsCopy, 0, Math.min(length, arguments.length));
        return argumentsCopy;
    }

    /** The argument of an IR node that is a scalar or an input. */
    public long getArgument(int nodeIndex) {
        return arguments[nodeIndex];
    }

    void setArgument(int nodeIndex, long value) {
        if (nodeIndex >= arguments.length) {
            arguments = Arrays.copyOf(arguments, GROWTH_FACTOR * nodeIndex);
        }
        arguments[nodeIndex] = value;
    }

    void clear() {
        for (; count > 0; count--) {
            sources[count - 1] = null;
        }
    }

    void add(int nodeIndex, Node source, long byteOffset) {
        setArgument(nodeIndex, byteOffset);
        if (count == sources.length) {
            Node[] larger = new Node[GROWTH_FACTOR * count];
            System.arraycopy(sources, 0, larger, 0, count);
            sources = larger;
            nodeIndices = Arrays.copyOf(nodeIndices, larger.length);
        }
        sources[count] = source;
        nodeIndices[count++] = nodeIndex;
    }
}
