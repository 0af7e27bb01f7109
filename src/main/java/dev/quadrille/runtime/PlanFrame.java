package dev.quadrille.runtime;

import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.compiler.trace.TraceInputs;
import dev.quadrille.device.Buffer;
import dev.quadrille.device.BufferPool;
import dev.quadrille.device.CallSequence;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Memory;
import dev.quadrille.device.ScratchAllocator;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.StridedRegion;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a plan, and its buffers. A temporary returns to the pool after its last use, or when the run ends. */
final class PlanFrame implements ExecutionFrame {
    private final DeviceContext context;
    private final BufferPool pool;
    private final PlanTemplate template;
    private final GraphTrace trace;

    private final TraceInputs inputs;

    /** Inputs and results; these references prevent their collection during the run. */
    private final @Nullable Buffer[] retained;

    /** The blocks that were acquired for temporaries, and for results that are not yet detached. */
    private final @Nullable Memory[] acquired;

    private int acquiredCount;
    private long destinationOffset;
    private @Nullable ScratchAllocator scratch;
    private boolean hasFailedInput;

    PlanFrame(DeviceContext context, PlanTemplate template, GraphTrace trace) {
        this.context = context;
        this.pool = context.pool();
        this.template = template;
        this.trace = trace;
        this.retained = new Buffer[trace.size()];
        this.acquired = new Memory[trace.size()];
        this.inputs = trace.getInputs();
        for (int index = 0; index < inputs.getCount(); index++) {
            BufferStorage storage = OverwrittenReads.getInputStorage(trace, index);
            hasFailedInput |= storage.hasFailure();
            retained[inputs.getNodeIndex(index)] = storage.buffer();
        }
    }

    /** Makes the plan write its first output into the existing {@code buffer}, from {@code byteOffset} on. */
    void bindOutput(Buffer buffer, long byteOffset) {
        retained[template.getOutputBuffer(0)] = buffer;
        destinationOffset = byteOffset;
    }

    /**
     * Runs the plan and materializes its outputs. If it throws, none is materialized.
     *
     * @return the nodes that were materialized, by output; null for an output that already was
     */
    @Nullable
    Node[] run() {
        try {
            GuardFailures failures = launch();
            Buffer[] buffers = new Buffer[trace.getOutputCount()];
            for (int index = 0; index < buffers.length; index++) {
                buffers[index] = detachResult(index);
            }
            @Nullable Node[] results = new Node[buffers.length];
            for (int index = 0; index < buffers.length; index++) {
                Node result = trace.getNode(trace.getOutput(index));
                if (result.isUnevaluated()) {
                    BufferStorage.attach(
                            result,
                            context,
                            buffers[index],
                            template.isColumnMajor(index),
                            failures == null ? null : failures.getFailure(trace.getOutput(index)));
                    results[index] = result;
                }
            }
            return results;
        } finally {
            releaseAll();
        }
    }

    /** Runs the plan, and copies each output to its segment of {@code targets}. Throws the error of a failed guard. */
    void runAndCopy(List<MemorySegment> targets) {
        try {
            GuardFailures failures = launch();
            for (int index = 0; index < targets.size(); index++) {
                if (failures != null
                        && failures.getFailure(trace.getOutput(index)) instanceof Operation.Guard failure) {
                    throw new QuadrilleException(failure.code(), failure.operation(), failure.detail());
                }
                context.read(getBuffer(template.getOutputBuffer(index)), 0, targets.get(index));
            }
        } finally {
            releaseAll();
        }
    }

    /** Runs {@code calls} on the inputs, and on new memory for the outputs. */
    void replay(CallSequence calls) {
        long[] values = inputs.copyArguments(trace.size() + 1 + trace.getOutputCount());
        for (int index = 0; index < inputs.getCount(); index++) {
            values[inputs.getNodeIndex(index)] +=
                    getWholeMemory(inputs.getNodeIndex(index)).getHostAddress();
        }
        for (int index = 0; index < trace.getOutputCount(); index++) {
            int bufferIndex = template.getOutputBuffer(index);
            values[trace.size() + 1 + index] =
                    getWholeMemory(bufferIndex).getHostAddress() + getByteOffset(bufferIndex);
        }
        long scratchBytes = calls.getScratchBytes();
        Memory temporaries = scratchBytes == 0 ? null : pool.acquireBlock(scratchBytes);
        try {
            values[trace.size()] = temporaries == null ? 0 : temporaries.getHostAddress();
            calls.run(values, trace.getKey().getSizes());
        } finally {
            if (temporaries != null) {
                pool.releaseBlock(temporaries);
            }
        }
    }

    @Override
    public Memory getBuffer(int bufferIndex) {
        Memory whole = getWholeMemory(bufferIndex);
        long byteOffset = getByteOffset(bufferIndex);
        return byteOffset == 0 ? whole : whole.slice(byteOffset);
    }

    @Override
    public long getScalarBits(int slot) {
        return inputs.getArgument(slot);
    }

    @Override
    public Memory allocateScratch(long bytes) {
        if (scratch == null) {
            scratch = new ScratchAllocator(pool);
        }
        return scratch.allocate(bytes);
    }

    /** Releases the scratch memory of the kernel that was just launched, and the temporaries in {@code bufferIndices}. */
    void releaseDeadBuffers(List<Integer> bufferIndices) {
        releaseScratch();
        for (int index = 0; index < bufferIndices.size(); index++) {
            release(bufferIndices.get(index));
        }
    }

    /** Returns null if nothing has failed. */
    private @Nullable GuardFailures launch() {
        template.launch(trace, this);
        boolean hasFailure = hasFailedInput;
        for (int outputIndex : template.getFlagOutputs()) {
            hasFailure = hasFailure || readFlag(outputIndex);
        }
        return hasFailure ? new GuardFailures(template, trace, this::readFlag) : null;
    }

    private void releaseAll() {
        releaseScratch();
        for (int bufferIndex = 0; acquiredCount > 0; bufferIndex++) {
            release(bufferIndex);
        }
    }

    private long getByteOffset(int bufferIndex) {
        if (trace.isSliceData(bufferIndex)) {
            return inputs.getArgument(bufferIndex);
        }
        return bufferIndex == template.getOutputBuffer(0) ? destinationOffset : 0;
    }

    private Memory getWholeMemory(int bufferIndex) {
        Buffer buffer = retained[bufferIndex];
        return buffer != null ? buffer.memory() : getOrAcquire(bufferIndex);
    }

    private Memory getOrAcquire(int bufferIndex) {
        Memory memory = acquired[bufferIndex];
        if (memory == null) {
            memory = pool.acquireBlock(trace.getNode(bufferIndex).bytes());
            acquired[bufferIndex] = memory;
            acquiredCount++;
        }
        return memory;
    }

    private boolean readFlag(int outputIndex) {
        return context.readFlag(getBuffer(template.getOutputBuffer(outputIndex)));
    }

    /**
     * Returns the buffer of an output, which the caller then owns. A result never aliases part of a buffer, which would
     * retain all of it, or a mapped file, which can change.
     */
    private Buffer detachResult(int outputIndex) {
        int bufferIndex = template.getOutputBuffer(outputIndex);
        Buffer buffer = retained[bufferIndex];
        if (buffer == null) {
            buffer = pool.wrapInBuffer(getOrAcquire(bufferIndex));
            acquired[bufferIndex] = null;
            acquiredCount--;
            retained[bufferIndex] = buffer;
        } else if (trace.isSliceData(bufferIndex) || buffer.memory() instanceof ExternalMemory) {
            Node result = trace.getNode(trace.getOutput(outputIndex));
            long offset = getByteOffset(bufferIndex) / result.dtype().bytes();
            return context.copyOut(
                    result.dtype(), 1, result.size(), StridedRegion.ofBlock(0, offset, result.size()), buffer);
        }
        return buffer;
    }

    private void releaseScratch() {
        if (scratch != null) {
            scratch.releaseAll();
        }
    }

    private void release(int bufferIndex) {
        Memory memory = acquired[bufferIndex];
        if (memory != null) {
            acquired[bufferIndex] = null;
            acquiredCount--;
            pool.releaseBlock(memory);
        }
    }
}
