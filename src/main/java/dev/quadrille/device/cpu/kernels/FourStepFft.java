package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.cpu.codegen.FftSpec;
import dev.quadrille.device.cpu.kernels.LaneFft.Operand;
import dev.quadrille.device.cpu.math.UnitRoot;
import dev.quadrille.device.cpu.runtime.Worker;
import dev.quadrille.graph.DType;
import java.lang.foreign.MemorySegment;

/**
 * The forward transform of one contiguous sequence, viewed as a matrix so that its columns fill the vector lanes. The
 * first step transforms the columns, applies twiddles and writes the transpose; the second transforms the columns of
 * that in place.
 */
final class FourStepFft {
    private final DType type;
    private final int lanes;
    private final LaneFft first;
    private final LaneFft second;
    private final KernelFunction twiddle;
    private final KernelFunction writeRows;
    private final int lowBitCount;
    private final MemorySegment laneFactors;
    private final MemorySegment highFactors;
    private final MemorySegment lowFactors;

    /** {@code length} must not be prime. */
    FourStepFft(DType type, long length, KernelContext context) {
        this.type = type;
        this.lanes = context.getRegisterLanes(type);
        long rowCount = (long) Math.sqrt((double) length);
        while (length % rowCount != 0) {
            rowCount--;
        }
        this.first = new LaneFft(type, rowCount, context);
        this.second = new LaneFft(type, length / rowCount, context);
        this.twiddle = context.addFunction(new FftSpec.Twiddle(type, lanes));
        this.writeRows = context.addFunction(new FftSpec.Transpose(type, lanes, true, 2, true));
        this.lowBitCount = (Long.SIZE - Long.numberOfLeadingZeros(length)) / 2;
        this.laneFactors = LaneFft.createTable(
                type, rowCount * lanes, lanes, index -> UnitRoot.of(index / lanes * (index % lanes), length));
        this.highFactors = LaneFft.createTable(
                type, (length >> lowBitCount) + 1, 1, index -> UnitRoot.of(index << lowBitCount, length));
        this.lowFactors = LaneFft.createTable(type, 1L << lowBitCount, 1, index -> UnitRoot.of(index, length));
    }

    /** The number of independent vectors of columns in the first step, or else in the second. */
    long countBlocks(boolean isFirstStep) {
        return Math.ceilDiv((isFirstStep ? second : first).getLength(), lanes);
    }

    /** Runs the first step for one {@code block} of columns. */
    void runFirstStep(Worker worker, long[] arguments, Operand source, Operand target, long block) {
        long column = block * lanes;
        long laneCount = Math.min(lanes, second.getLength() - column);
        Operand scratch = first.getScratchTarget(worker);
        Operand columns = source.advance(column * type.bytes()).scaleStrides(second.getLength());
        first.run(worker, arguments, columns, scratch, laneCount, 1);
        arguments[FftSpec.Twiddle.ELEMENTS] = scratch.real();
        arguments[FftSpec.Twiddle.LENGTH] = first.getLength();
        arguments[FftSpec.Twiddle.FIRST_COLUMN] = column;
        arguments[FftSpec.Twiddle.LANE_FACTORS] = laneFactors.address();
        arguments[FftSpec.Twiddle.HIGH_FACTORS] = highFactors.address();
        arguments[FftSpec.Twiddle.LOW_FACTORS] = lowFactors.address();
        arguments[FftSpec.Twiddle.LOW_BIT_COUNT] = lowBitCount;
        twiddle.call(arguments);
        Operand rows = target.advance(column * first.getLength() * type.bytes());
        CpuFft.transpose(writeRows, arguments, rows, scratch, laneCount, first.getLength());
    }

    /** Runs the second step for one {@code block} of columns, once the first has ended. */
    void runSecondStep(Worker worker, long[] arguments, Operand target, long block, double scale) {
        long column = block * lanes;
        Operand columns = target.advance(column * type.bytes()).scaleStrides(first.getLength());
        second.run(worker, arguments, columns, columns, Math.min(lanes, first.getLength() - column), scale);
    }
}
