package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.cpu.codegen.FftSpec;
import dev.quadrille.device.cpu.math.UnitRoot;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.Worker;
import dev.quadrille.graph.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** The forward transform of one length, of as many sequences at once as a vector has lanes. */
final class LaneFft {
    /** Butterflies of up to 2^3 points keep their operands in registers. */
    private static final int MAX_RADIX_BITS = 3;

    /** Separates the two scratch buffers, so that equal indices in them fall into different cache sets. */
    private static final long SCRATCH_GAP_ELEMENTS = 5;

    private static final Operand NO_OPERAND = new Operand(0, 0, 0, 0);

    /** The address of the first real and the first imaginary part of a complex array, each with its byte stride. */
    record Operand(long real, long realStride, long imag, long imagStride) {
        /** The array that starts {@code bytes} later. A part with stride 0 is a constant, and stays. */
        Operand advance(long bytes) {
            return new Operand(
                    real + (realStride == 0 ? 0 : bytes), realStride, imag + (imagStride == 0 ? 0 : bytes), imagStride);
        }

        Operand scaleStrides(long factor) {
            return new Operand(real, realStride * factor, imag, imagStride * factor);
        }

        /** Exchanging the parts before and after a forward transform gives the inverse one. */
        Operand swapParts() {
            return new Operand(imag, imagStride, real, realStride);
        }

        /** The array whose parts are the first {@code bytes} of this real part, and the bytes after those. */
        Operand splitReal(long bytes) {
            return new Operand(real, realStride, real + bytes, realStride);
        }

        void putInto(long[] arguments, int index) {
            arguments[index] = real;
            arguments[index + 1] = realStride;
            arguments[index + 2] = imag;
            arguments[index + 3] = imagStride;
        }
    }

    private record ButterflyPass(KernelFunction function, long groupCount, long groupSize, MemorySegment twiddles) {}

    private final DType type;
    private final long length;
    private final long vectorBytes;
    private final long bufferBytes;
    private final List<ButterflyPass> stages = new ArrayList<>();

    LaneFft(DType type, long length, KernelContext context) {
        this.type = type;
        int lanes = context.getRegisterLanes(type);
        this.length = length;
        this.vectorBytes = (long) lanes * type.bytes();
        this.bufferBytes = (Math.ceilDiv(length + 1, lanes) * lanes + SCRATCH_GAP_ELEMENTS) * 2 * vectorBytes;
        long groupSize = 1;
        for (int radix : chooseRadices(length)) {
            long order = length / groupSize;
            boolean isLast = order == radix;
            MemorySegment twiddles = createTable(
                    type,
                    order / radix * (radix - 1),
                    1,
                    index -> UnitRoot.of(index / (radix - 1) * (index % (radix - 1) + 1), order));
            KernelFunction function = context.addFunction(new FftSpec.Pass(type, lanes, radix, isLast));
            stages.add(new ButterflyPass(function, order / radix, groupSize, twiddles));
            groupSize *= radix;
        }
    }

    /** Tabulates {@code count} roots in blocks of {@code blockSize} real parts, each followed by its imaginary parts. */
    static MemorySegment createTable(DType type, long count, int blockSize, LongFunction<UnitRoot> roots) {
        MemorySegment table = Arena.ofAuto().allocate(2 * count * type.bytes(), NativeMemory.CACHE_LINE_BYTES);
        for (long index = 0; index < count; index++) {
            UnitRoot root = roots.apply(index);
            long realIndex = 2 * index - index % blockSize;
            type.write(table, realIndex, type.bitsOf(root.real()));
            type.write(table, realIndex + blockSize, type.bitsOf(root.imag()));
        }
        return table;
    }

    long getLength() {
        return length;
    }

    /** Reserves two buffers of {@code length + 1} elements for {@code worker}, and returns buffer {@code index}. */
    Operand getScratch(Worker worker, int index) {
        long address = worker.reserveScratch(2 * bufferBytes) + index * bufferBytes;
        return new Operand(address, 2 * vectorBytes, address + vectorBytes, 2 * vectorBytes);
    }

    /** The scratch buffer that may be the target of {@link #run}. Buffer 0 may be its source. */
    Operand getScratchTarget(Worker worker) {
        return getScratch(worker, stages.size() % 2);
    }

    /** The scratch buffer that is free after {@link #run} has written to {@link #getScratchTarget}. */
    Operand getSpareScratch(Worker worker) {
        return getScratch(worker, 1 - stages.size() % 2);
    }

    /** Transforms {@code laneCount} adjacent sequences from {@code source} to {@code target}, which may be equal. */
    void run(Worker worker, long[] arguments, Operand source, Operand target, long laneCount, double scale) {
        run(worker, arguments, source, target, laneCount, scale, NO_OPERAND, NO_OPERAND);
    }

    /**
     * As the other {@code run}, and prefetches {@code length} vectors of each part of two arrays: {@code nextInput} in
     * the first pass and {@code output} in the last.
     */
    void run(
            Worker worker,
            long[] arguments,
            Operand source,
            Operand target,
            long laneCount,
            double scale,
            Operand nextInput,
            Operand output) {
        Operand current = source;
        arguments[FftSpec.Pass.LANE_COUNT] = laneCount;
        for (int index = 0; index < stages.size(); index++) {
            ButterflyPass stage = stages.get(index);
            boolean isLast = index == stages.size() - 1;
            current.putInto(arguments, FftSpec.Pass.SOURCE);
            current = isLast ? target : getScratch(worker, (index + 1) % 2);
            current.putInto(arguments, FftSpec.Pass.TARGET);
            arguments[FftSpec.Pass.GROUP_COUNT] = stage.groupCount();
            arguments[FftSpec.Pass.GROUP_SIZE] = stage.groupSize();
            arguments[FftSpec.Pass.FACTORS] =
                    isLast ? type.bitsOf(scale) : stage.twiddles().address();
            Operand prefetched = index == 0 ? nextInput : isLast ? output : NO_OPERAND;
            arguments[FftSpec.Pass.PREFETCHED] = prefetched.realStride() == 0 ? prefetched.imag() : prefetched.real();
            arguments[FftSpec.Pass.PREFETCHED + 1] =
                    prefetched.imagStride() == 0 ? prefetched.real() : prefetched.imag();
            stage.function().call(arguments);
        }
    }

    /** The powers of two in as few, equal radices as possible, then the odd primes. */
    private static List<Integer> chooseRadices(long length) {
        List<Integer> radices = new ArrayList<>();
        int bitCount = Long.numberOfTrailingZeros(length);
        long remaining = length >> bitCount;
        for (int passCount = Math.ceilDiv(bitCount, MAX_RADIX_BITS); passCount > 0; passCount--) {
            int bits = Math.ceilDiv(bitCount, passCount);
            radices.add(1 << bits);
            bitCount -= bits;
        }
        for (int radix = 3; remaining > 1; radix += 2) {
            for (; remaining % radix == 0; remaining /= radix) {
                radices.add(radix);
            }
        }
        return radices;
    }
}
