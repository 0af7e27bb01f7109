package dev.quadrille.device.gpu.emitter;

import dev.quadrille.device.Executable;
import java.util.List;

/** One unit of work to enqueue on a device. */
public sealed interface GpuCommand {
    /** A call to the vendor's library. */
    record LibraryCall(Executable call) implements GpuCommand {}

    /**
     * A launch of generated code on a grid of work-groups.
     *
     * @param scalarsInBuffer whether the scalars exceed the kernel argument limit and are passed in an extra buffer.
     * That buffer's offset in its slab is then the only scalar argument
     */
    record Launch(
            String source,
            int groupSize,
            long groupsX,
            long groupsY,
            List<BufferRef> buffers,
            List<Field> scalarArguments,
            boolean scalarsInBuffer)
            implements GpuCommand {}

    /** One 64-bit field of a kernel's scalar argument structure. */
    sealed interface Field {
        record Fixed(long bits) implements Field {}

        record Scalar(int slot) implements Field {}

        /** The byte offset, within its slab, of the launch's buffer with index {@code buffer}. */
        record SlabOffset(int buffer) implements Field {}
    }
}
