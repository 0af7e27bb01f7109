package dev.quadrille.device.gpu;

import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.GpuCommand;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A launch with compiled code and constant arguments already set. A run only binds buffers and scalars. */
final class PreparedLaunch {
    private final GpuCommand.Launch launch;
    private final ProgramCache.Handle code;
    private final GpuDriver driver;
    private final long[] scalarArguments;
    private final int[] variableFields;

    PreparedLaunch(GpuCommand.Launch launch, ProgramCache.Handle code, GpuDriver driver) {
        this.launch = launch;
        this.code = code;
        this.driver = driver;
        scalarArguments = launch.scalarArguments().stream()
                .mapToLong(field -> field instanceof GpuCommand.Field.Fixed fixed ? fixed.bits() : 0)
                .toArray();
        variableFields = IntStream.range(0, scalarArguments.length)
                .filter(field -> !(launch.scalarArguments().get(field) instanceof GpuCommand.Field.Fixed))
                .toArray();
    }

    /**
     * Enqueues the launch. {@code scratchBuffers} holds the scratch memory that the kernel's earlier launches allocated
     * from {@code frame}.
     */
    void run(ExecutionFrame frame, @Nullable Memory[] scratchBuffers) {
        List<BufferRef> targets = launch.buffers();
        Memory[] buffers = new Memory[targets.size() + (launch.scalarsInBuffer() ? 1 : 0)];
        for (int index = 0; index < targets.size(); index++) {
            buffers[index] = switch (targets.get(index)) {
                case BufferRef.PlanBuffer buffer -> frame.getBuffer(buffer.index());
                case BufferRef.Scratch scratch -> getOrAllocateScratch(scratch, frame, scratchBuffers);
            };
        }
        for (int field : variableFields) {
            GpuCommand.Field argument = launch.scalarArguments().get(field);
            scalarArguments[field] = argument instanceof GpuCommand.Field.Scalar scalar
                    ? frame.getScalarBits(scalar.slot())
                    : GpuHeap.getSlabOffset(buffers[((GpuCommand.Field.SlabOffset) argument).buffer()]);
        }
        if (launch.scalarsInBuffer()) {
            buffers[targets.size()] = frame.allocateScratch((long) scalarArguments.length * Long.BYTES);
            driver.write(buffers[targets.size()], 0, MemorySegment.ofArray(scalarArguments));
        }
        code.launch(
                launch.groupSize(),
                launch.groupsX(),
                launch.groupsY(),
                buffers,
                launch.scalarsInBuffer()
                        ? new long[] {GpuHeap.getSlabOffset(buffers[targets.size()])}
                        : scalarArguments);
    }

    private static Memory getOrAllocateScratch(
            BufferRef.Scratch scratch, ExecutionFrame frame, @Nullable Memory[] scratchBuffers) {
        Memory memory = scratchBuffers[scratch.index()];
        if (memory == null) {
            memory = frame.allocateScratch(scratch.bytes());
            scratchBuffers[scratch.index()] = memory;
        }
        return memory;
    }
}
