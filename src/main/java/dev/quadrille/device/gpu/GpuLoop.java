package dev.quadrille.device.gpu;

import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.LoopExecutable;
import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.templates.SequentialLoopTemplate;

/** Runs batches of a loop's iterations with {@code kernel}, which {@link SequentialLoopTemplate} emitted. */
record GpuLoop(Executable kernel, long batchSize) implements LoopExecutable {
    /** A frame that also supplies the range of iterations. */
    private record BatchFrame(ExecutionFrame frame, long begin, long end) implements ExecutionFrame {
        @Override
        public Memory getBuffer(int bufferIndex) {
            return frame.getBuffer(bufferIndex);
        }

        @Override
        public long getScalarBits(int slot) {
            return switch (slot) {
                case SequentialLoopTemplate.BEGIN_SLOT -> begin;
                case SequentialLoopTemplate.END_SLOT -> end;
                default -> frame.getScalarBits(slot);
            };
        }

        @Override
        public Memory allocateScratch(long bytes) {
            return frame.allocateScratch(bytes);
        }
    }

    @Override
    public long getBatchSize() {
        return batchSize;
    }

    @Override
    public void run(ExecutionFrame frame, long begin, long end) {
        kernel.run(new BatchFrame(frame, begin, end));
    }
}
