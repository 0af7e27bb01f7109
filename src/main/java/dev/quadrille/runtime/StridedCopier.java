package dev.quadrille.runtime;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.LruCache;
import dev.quadrille.compiler.ir.CopyKernel;
import dev.quadrille.compiler.trace.StridedView;
import dev.quadrille.device.Buffer;
import dev.quadrille.device.BufferPool;
import dev.quadrille.device.Device;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Memory;
import dev.quadrille.device.ScratchAllocator;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.StridedRegion;
import java.lang.ref.Reference;

/**
 * Copies strided regions between two buffers of one device. A copy is atomic with respect to interrupts and failures:
 * the host checks for neither once it has begun, and on any other device it is a single launch.
 */
final class StridedCopier {
    private static final int EXECUTABLE_CAPACITY = 64;

    private record CopyFrame(Memory source, Memory target, ScratchAllocator temporaries) implements ExecutionFrame {
        @Override
        public Memory getBuffer(int bufferIndex) {
            return bufferIndex == CopyKernel.SOURCE ? source : target;
        }

        @Override
        public long getScalarBits(int slot) {
            throw new IllegalStateException("a copy kernel has no scalar in slot " + slot);
        }

        @Override
        public Memory allocateScratch(long bytes) {
            return temporaries.allocate(bytes);
        }
    }

    private final Device device;
    private final BufferPool pool;
    private final Counters counters;
    private final LruCache<CopyKernel, Executable> executables = new LruCache<>(EXECUTABLE_CAPACITY);

    StridedCopier(Device device, BufferPool pool, Counters counters) {
        this.device = device;
        this.pool = pool;
        this.counters = counters;
    }

    /** Runs {@code copy} from {@code source} to {@code target}, which must be different buffers. */
    void run(CopyKernel copy, Buffer source, Buffer target) {
        if (!device.tryCopyDirectly(copy, source.memory(), target.memory())) {
            launch(copy, source.memory(), target.memory());
        }
        counters.countCopiedElements(copy.rows() * copy.cols());
        Reference.reachabilityFence(source);
        Reference.reachabilityFence(target);
    }

    /** The offsets become those of the buffers, so that copies which differ only in position share an executable. */
    private void launch(CopyKernel copy, Memory source, Memory target) {
        DType type = copy.type();
        StridedRegion from = removeAlignedOffset(copy.from(), type);
        StridedRegion to = removeAlignedOffset(copy.to(), type);
        ScratchAllocator temporaries = new ScratchAllocator(pool);
        try {
            executables
                    .get(new CopyKernel(type, copy.rows(), copy.cols(), from, to), key -> device.prepare(key.build()))
                    .run(new CopyFrame(
                            source.slice((copy.from().offset() - from.offset()) * type.bytes()),
                            target.slice((copy.to().offset() - to.offset()) * type.bytes()),
                            temporaries));
        } finally {
            temporaries.releaseAll();
        }
    }

    private static StridedRegion removeAlignedOffset(StridedRegion region, DType type) {
        return new StridedRegion(
                StridedView.getMisalignment(region.offset(), type), region.rowStride(), region.columnStride());
    }

    void clearCache() {
        executables.clear();
    }
}
