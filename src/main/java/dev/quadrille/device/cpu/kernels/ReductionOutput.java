package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.cpu.codegen.LoopArguments;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.graph.ReductionAxes;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one reduction of a {@link LoopStage}. A group that lies in one chunk is finished by the loop nest, with
 * its states in the worker's scratch memory. Otherwise each chunk leaves a part, and the parts are merged in order.
 */
final class ReductionOutput {
    private final ReductionAxes axes;
    private final int block;
    private final Partition partition;
    private final int stateBytes;
    private final long planeBytes;
    private final long scratchOffset;
    private final int result;
    private final @Nullable PartialStates parts;
    private final int partsBinding;

    /** The states between the parts of consecutive chunks. */
    private final long chunkPitch;

    /** @param packedRows the number of rows that the loop nest joins into one; each has states of its own */
    ReductionOutput(
            Sink.Reduce reduce,
            int block,
            LoopNest nest,
            int packedRows,
            Partition partition,
            KernelBindings bindings,
            KernelContext context) {
        Accumulator accumulator = LoopNestPlan.getAccumulator(nest, reduce);
        this.axes = reduce.axes();
        this.block = block;
        this.partition = partition;
        this.stateBytes = accumulator.stateType().bytes();
        this.result = bindings.addBuffer(reduce.buffer());
        long groupCount = axes.resultRows(nest.rows()) * axes.resultCols(nest.cols());
        long chunkCount = switch (axes) {
            case ALL -> partition.getChunkCount();
            case EACH_ROW -> partition.getColumnParts();
            case EACH_COLUMN -> partition.getRowParts();
        };
        if (chunkCount == 1 && packedRows == 1) {
            long capacity = axes == ReductionAxes.EACH_ROW ? partition.blockRows() : partition.chunkColumns();
            // The planes hold any count in the same class of SizeArguments.
            long planeStates = 2 * Long.highestOneBit(Math.min(groupCount, capacity));
            this.planeBytes = (Partition.roundUp(planeStates, Partition.ALIGNMENT) + Partition.ALIGNMENT) * stateBytes;
            this.scratchOffset = bindings.reserveScratch(accumulator.stateSize() * planeBytes);
            this.parts = null;
            this.partsBinding = -1;
            this.chunkPitch = 0;
            return;
        }
        long partsPerChunk = axes == ReductionAxes.EACH_COLUMN ? packedRows : 1;
        boolean isPadded = partsPerChunk == 1 && groupCount > 1;
        long partPitch = isPadded ? Partition.roundUp(groupCount, Partition.ALIGNMENT) : groupCount;
        long lastChunkRows = nest.rows() - (partition.getRowParts() - 1) * partition.chunkRows();
        long partCount = (chunkCount - 1) * partsPerChunk + Math.min(partsPerChunk, lastChunkRows);
        this.chunkPitch = partsPerChunk * partPitch;
        this.planeBytes = NativeMemory.alignToCacheLine(chunkCount * chunkPitch * stateBytes);
        this.scratchOffset = 0;
        this.parts = new PartialStates(accumulator, planeBytes, partCount, partPitch, groupCount, context);
        this.partsBinding = bindings.addBuffer(bindings.createTemporary(accumulator.stateSize() * planeBytes));
    }

    /** Fills the reduction's entries of {@code arguments} for one region of a chunk. */
    void bind(long[] arguments, long scratch, long[] values, Region chunk, Region region) {
        boolean spansRows = axes != ReductionAxes.EACH_ROW;
        boolean isFirst =
                region.columnBegin() == chunk.columnBegin() && (!spansRows || region.rowBegin() == chunk.rowBegin());
        boolean isLast = region.columnEnd() == chunk.columnEnd() && (!spansRows || region.rowEnd() == chunk.rowEnd());
        int flags = isFirst ? 0 : LoopArguments.RESUME;
        if (parts == null) {
            flags |= isLast ? LoopArguments.FINISH : 0;
            arguments[block + LoopArguments.STATES] = scratch + scratchOffset;
        } else {
            arguments[block + LoopArguments.STATES] =
                    values[partsBinding] + getFirstState(chunk, region.rowBegin()) * stateBytes;
        }
        arguments[block + LoopArguments.PLANE_BYTES] = planeBytes;
        arguments[block + LoopArguments.FLAGS] = flags;
    }

    /** Makes the next call continue from the states of the previous one. */
    void resume(long[] arguments) {
        arguments[block + LoopArguments.FLAGS] |= LoopArguments.RESUME;
    }

    void mergeParts(long[] values) {
        if (parts != null) {
            parts.merge(values[partsBinding], values[result]);
        }
    }

    private long getFirstState(Region chunk, long rowBegin) {
        long rowPart = chunk.rowBegin() / partition.chunkRows();
        long columnPart = chunk.columnBegin() / partition.chunkColumns();
        return switch (axes) {
            case ALL -> rowPart * partition.getColumnParts() + columnPart;
            case EACH_ROW -> columnPart * chunkPitch + rowBegin;
            case EACH_COLUMN -> rowPart * chunkPitch + chunk.columnBegin();
        };
    }
}
