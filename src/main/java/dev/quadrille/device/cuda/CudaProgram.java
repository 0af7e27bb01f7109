package dev.quadrille.device.cuda;

import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.GpuDriver;
import dev.quadrille.device.gpu.GpuHeap;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A loaded CUDA module and its single kernel. */
final class CudaProgram implements GpuDriver.Program {
    private static final int MAX_WORDS = GpuCapabilities.MAX_ARGUMENT_BYTES / Long.BYTES;

    private final CudaStream stream;
    private final CudaEventTimer timer;
    private final long module;
    private final long function;
    private final MemorySegment words;

    /**
     * Entry k points to word k. Each buffer takes one word, so the entry after the buffers points to the scalar
     * structure.
     */
    private final MemorySegment parameters;

    CudaProgram(CudaStream stream, CudaEventTimer timer, byte[] binary) {
        this.stream = stream;
        this.timer = timer;
        try (Arena arena = Arena.ofConfined()) {
            module = stream.cuda().getLong("cuModuleLoadData", arena.allocateFrom(ValueLayout.JAVA_BYTE, binary));
            function = stream.cuda().getLong("cuModuleGetFunction", module, arena.allocateFrom(GpuDriver.ENTRY_POINT));
        }
        Arena arena = Arena.ofAuto();
        words = arena.allocate(ValueLayout.JAVA_LONG, MAX_WORDS);
        parameters = arena.allocate(ValueLayout.JAVA_LONG, MAX_WORDS);
        for (long index = 0; index < MAX_WORDS; index++) {
            parameters.setAtIndex(ValueLayout.JAVA_LONG, index, words.address() + index * Long.BYTES);
        }
    }

    @Override
    public void launch(int groupSize, long groupsX, long groupsY, Memory[] buffers, long[] scalarArguments) {
        for (int index = 0; index < buffers.length; index++) {
            words.setAtIndex(ValueLayout.JAVA_LONG, index, GpuHeap.getAddress(buffers[index]));
        }
        MemorySegment.copy(
                scalarArguments,
                0,
                words,
                ValueLayout.JAVA_LONG,
                (long) buffers.length * Long.BYTES,
                scalarArguments.length);
        timer.recordEvent();
        stream.launch(function, groupSize, Math.toIntExact(groupsX), Math.toIntExact(groupsY), parameters.address());
        timer.recordEvent();
    }

    @Override
    public void release() {
        stream.cuda().call("cuModuleUnload", module);
    }
}
