package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.Plan;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Memory;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The frame of a run that only records calls. Value k of {@link dev.quadrille.device.CallSequence#run} is
 * {@code step * (k + 1)}. The plan's temporaries are laid out in one block of scratch memory.
 */
final class ProbeFrame implements ExecutionFrame {
    private record Address(long address, long bytes) implements Memory {
        @Override
        public long getHostAddress() {
            return address;
        }

        @Override
        public @Nullable MemorySegment onHost() {
            return null;
        }

        @Override
        public void free() {}
    }

    private final Plan plan;
    private final long[] bufferBytes;
    private final int growthFactor;
    private final int step;
    private final boolean[] isTemporary;
    private final @Nullable Address[] temporaries;
    private final List<Address> kernelScratch = new ArrayList<>();
    private final List<Address> freeBlocks = new ArrayList<>();
    private long scratchBytes;

    /** @param growthFactor the capacity of each temporary, as a multiple of its size in {@code bufferBytes} */
    ProbeFrame(Plan plan, long[] bufferBytes, int growthFactor, int step) {
        this.plan = plan;
        this.bufferBytes = bufferBytes;
        this.growthFactor = growthFactor;
        this.step = step;
        this.isTemporary = new boolean[bufferBytes.length];
        this.temporaries = new Address[bufferBytes.length];
        for (List<Integer> deadBuffers : plan.lastUses()) {
            for (int buffer : deadBuffers) {
                isTemporary[buffer] = true;
            }
        }
    }

    @Override
    public Memory getBuffer(int bufferIndex) {
        if (!isTemporary[bufferIndex]) {
            int outputIndex = plan.outputBuffers().indexOf(bufferIndex);
            int slot = outputIndex < 0 ? bufferIndex : bufferBytes.length + 1 + outputIndex;
            return new Address(getScalarBits(slot), bufferBytes[bufferIndex]);
        }
        Address temporary = temporaries[bufferIndex];
        if (temporary == null) {
            temporary = allocate(growthFactor * bufferBytes[bufferIndex]);
            temporaries[bufferIndex] = temporary;
        }
        return temporary;
    }

    @Override
    public long getScalarBits(int slot) {
        return step * (slot + 1L);
    }

    @Override
    public Memory allocateScratch(long bytes) {
        kernelScratch.add(allocate(bytes));
        return kernelScratch.getLast();
    }

    /** Lets later kernels reuse the memory that the plan's kernel {@code kernelIndex} is the last to access. */
    void endKernel(int kernelIndex) {
        freeBlocks.addAll(kernelScratch);
        kernelScratch.clear();
        for (int buffer : plan.lastUses().get(kernelIndex)) {
            if (temporaries[buffer] instanceof Address temporary) {
                freeBlocks.add(temporary);
            }
        }
    }

    long getScratchBytes() {
        return scratchBytes;
    }

    private Address allocate(long bytes) {
        long paddedBytes = NativeMemory.alignToCacheLine(bytes) + Memory.PADDING;
        for (int index = freeBlocks.size() - 1; index >= 0; index--) {
            if (freeBlocks.get(index).bytes >= paddedBytes) {
                return freeBlocks.remove(index);
            }
        }
        scratchBytes += paddedBytes;
        return new Address(getScalarBits(bufferBytes.length) + scratchBytes - paddedBytes, paddedBytes);
    }
}
