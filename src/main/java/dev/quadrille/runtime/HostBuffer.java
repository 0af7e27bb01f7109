package dev.quadrille.runtime;

import dev.quadrille.device.Buffer;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A dense row-major matrix in host memory. The caller owns it until {@link #toNode} transfers it to a node.
 *
 * <p>The memory is recycled when this object becomes unreachable, so keep it reachable while its segment is in use.
 */
public final class HostBuffer implements AutoCloseable {
    private final DeviceContexts contexts;
    private final DType dtype;
    private final long rows;
    private final long cols;
    private final MemorySegment segment;
    private @Nullable Buffer buffer;

    /** The caller holds the lock. */
    HostBuffer(DeviceContexts contexts, DType dtype, long rows, long cols) {
        this.contexts = contexts;
        this.dtype = dtype;
        this.rows = rows;
        this.cols = cols;
        DeviceContext host = contexts.getHostContext();
        long bytes = createNode(host.device(), new Operation.Data(), List.of()).bytes();
        Buffer allocated = host.allocate(bytes);
        this.buffer = allocated;
        this.segment = Objects.requireNonNull(allocated.memory().onHost()).asSlice(0, bytes);
    }

    public DType dtype() {
        return dtype;
    }

    public long rows() {
        return rows;
    }

    public long cols() {
        return cols;
    }

    /** The elements, without padding. */
    public MemorySegment segment() {
        return segment;
    }

    /** Transfers ownership to a new node on {@code device}; the segment must not be used afterwards. */
    public Node toNode(DeviceHandle device) {
        return toNode(device, new Operation.Data(), List.of());
    }

    /** As {@link #toNode(DeviceHandle)}, but the node records {@code origin} and {@code operands} for differentiation. */
    public Node toNode(DeviceHandle device, Operation origin, List<Node> operands) {
        Node node = createNode(device, origin, List.copyOf(operands));
        contexts.runLocked(() -> {
            Buffer nodeBuffer =
                    Objects.requireNonNull(buffer, "the host buffer was already transferred to a node or closed");
            DeviceContext context = contexts.getContext(device);
            if (context == contexts.getHostContext()) {
                buffer = null;
            } else {
                nodeBuffer = ProcessRuntime.EVALUATOR.runAllocating(
                        device, node.bytes(), () -> context.allocate(node.bytes()));
                context.write(nodeBuffer.memory(), 0, segment);
                close();
            }
            BufferStorage.attach(node, context, nodeBuffer, null);
            if (!operands.isEmpty()) {
                contexts.retention().recordEvaluation(List.of(node), 1, operands);
            }
        });
        return node;
    }

    /**
     * Transfers ownership to a column-major node on the host that is the transpose of this buffer, without a copy. The
     * segment must not be used afterwards.
     */
    public Node toTransposedHostNode() {
        DeviceContext host = contexts.getHostContext();
        Node node = new Node(host.device(), dtype, cols, rows, new Operation.Data(), List.of());
        contexts.runLocked(() -> {
            BufferStorage.attach(node, host, Objects.requireNonNull(buffer), rows > 1 && cols > 1, null);
            buffer = null;
        });
        return node;
    }

    /** Whether {@code device} is the host, so that a node on it uses this memory itself. */
    public boolean isHost(DeviceHandle device) {
        return contexts.getContext(device) == contexts.getHostContext();
    }

    /** Releases the memory now, unless a node owns it. */
    @Override
    public void close() {
        contexts.runLocked(() -> {
            if (buffer != null) {
                buffer.release();
                buffer = null;
            }
        });
    }

    private Node createNode(DeviceHandle device, Operation origin, List<Node> operands) {
        return new Node(device, dtype, rows, cols, origin, operands);
    }
}
