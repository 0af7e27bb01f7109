package dev.quadrille.runtime;

import dev.quadrille.device.Buffer;
import dev.quadrille.graph.Node;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/** Copies a materialized node from one device to another, through the host. */
final class DeviceTransfer {
    private DeviceTransfer() {}

    /** Materializes {@code transfer} from {@code source}, a row-major node with the elements of its operand. */
    static void materialize(DeviceContexts contexts, Node source, Node transfer) {
        DeviceContext target = contexts.getContext(transfer.device());
        BufferStorage from = BufferStorage.of(source);
        Buffer buffer = target.allocate(source.bytes());
        MemorySegment sourceOnHost = from.onHost();
        MemorySegment targetOnHost = buffer.memory().onHost();
        if (sourceOnHost != null) {
            target.write(buffer.memory(), 0, sourceOnHost.asSlice(0, source.bytes()));
        } else if (targetOnHost != null) {
            from.copyTo(targetOnHost.asSlice(0, source.bytes()));
        } else {
            try (HostBuffer staging = new HostBuffer(contexts, source.dtype(), source.rows(), source.cols())) {
                from.copyTo(staging.segment());
                target.write(buffer.memory(), 0, staging.segment());
            }
        }
        Reference.reachabilityFence(from);
        BufferStorage.attach(transfer, target, buffer, from.failure());
    }
}
