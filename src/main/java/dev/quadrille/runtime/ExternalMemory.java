package dev.quadrille.runtime;

import dev.quadrille.device.Buffer;
import dev.quadrille.device.Memory;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Subscript;
import dev.quadrille.graph.Views;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Host memory that no pool owns. {@link #wrap} ensures that vector loads past the last element stay in readable memory.
 */
record ExternalMemory(MemorySegment onHost) implements Memory {
    /** The smallest page size of any platform; memory is readable up to the end of its last page. */
    private static final long PAGE_BYTES = 4096;

    static Node wrap(DeviceContexts contexts, DType dtype, long rows, long cols, MemorySegment elements) {
        DeviceContext host = contexts.getHostContext();
        long bytes = rows * cols * dtype.bytes();
        if (bytes > PAGE_BYTES && Math.floorMod(-(elements.address() + bytes), PAGE_BYTES) >= PADDING) {
            return wrapWithoutCopy(host, dtype, rows, cols, elements);
        }
        if (bytes <= PAGE_BYTES) {
            return copyToNode(contexts, dtype, rows, cols, elements.asSlice(0, bytes));
        }
        // The last elements are read from a copy, so that the others are followed by readable memory.
        long size = rows * cols;
        long headSize = size - PADDING;
        Node head = wrapWithoutCopy(host, dtype, 1, headSize, elements);
        Node tail = copyToNode(
                contexts,
                dtype,
                1,
                PADDING,
                elements.asSlice(headSize * dtype.bytes(), (long) PADDING * dtype.bytes()));
        Node indices = Leaves.iota(host.device(), 1, size);
        Node inHead = Elementwise.apply(Op.LT, indices, Leaves.constant(host.device(), DType.I64, 1, 1, headSize));
        return Views.reshape(
                Elementwise.select(inHead, padToOffset(head, 0, size), padToOffset(tail, headSize, size)), rows, cols);
    }

    @Override
    public long bytes() {
        return onHost.byteSize();
    }

    /** Does nothing: the segment's arena unmaps it when it becomes unreachable. */
    @Override
    public void free() {}

    private static Node padToOffset(Node part, long start, long size) {
        BoundaryMap boundaryMap = new BoundaryMap(Edge.NEAREST, -start, 1, part.cols());
        return Views.view(part, 1, size, Subscript.fixed(0), Subscript.bounded(Axis.AXIS_1, boundaryMap));
    }

    private static Node wrapWithoutCopy(DeviceContext host, DType dtype, long rows, long cols, MemorySegment elements) {
        Node node = new Node(host.device(), dtype, rows, cols, new Operation.Data(), List.of());
        BufferStorage.attach(node, host, new Buffer(new ExternalMemory(elements)), null);
        return node;
    }

    private static Node copyToNode(DeviceContexts contexts, DType dtype, long rows, long cols, MemorySegment elements) {
        HostBuffer copy = new HostBuffer(contexts, dtype, rows, cols);
        copy.segment().copyFrom(elements);
        return copy.toNode(contexts.getHostContext().device());
    }
}
