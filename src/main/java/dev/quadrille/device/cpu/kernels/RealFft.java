package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.Memory;
import dev.quadrille.device.cpu.codegen.FftSpec;
import dev.quadrille.device.cpu.kernels.LaneFft.Operand;
import dev.quadrille.device.cpu.math.UnitRoot;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.graph.DType;
import java.lang.foreign.MemorySegment;
import java.util.function.LongFunction;

/**
 * The transform between real rows of even length and their non-negative frequencies, in either direction. Consecutive real
 * values form the parts of a complex row of half the length, whose transform {@link FftSpec.UnpackRow} converts.
 */
final class RealFft {
    /** The frequencies strictly between 0 and the highest one must fill the widest vector. */
    static final long MIN_LENGTH = 2 * (16 + 1);

    private final DType type;
    private final long half;
    private final boolean isInverse;
    private final PlanarRows.RowTransform complexFft;
    private final ThreadPool pool;
    private final KernelFunction pair;
    private final KernelFunction unpack;

    /** The factor of the first frequency of each piece. */
    private final MemorySegment pieceFactors;

    /** The ratio of each factor in a piece to the first. */
    private final MemorySegment offsetFactors;

    private final int offsetCount;

    RealFft(DType type, long length, boolean isInverse, PlanarRows.RowTransform complexFft, KernelContext context) {
        this.type = type;
        this.half = length / 2;
        this.isInverse = isInverse;
        this.complexFft = complexFft;
        this.pool = context.getPool();
        int lanes = context.getRegisterLanes(type);
        this.pair = context.addFunction(new FftSpec.Pair(type, lanes, isInverse));
        this.unpack = context.addFunction(new FftSpec.UnpackRow(type, lanes));
        double sign = isInverse ? -1 : 1;
        this.pieceFactors =
                createFactors(type, length, isInverse, PlanarRows.countPieces(half - 1), 1, PlanarRows.PIECE_LENGTH);
        this.offsetCount = (int) Math.min(half, 2 * PlanarRows.PIECE_LENGTH);
        this.offsetFactors = LaneFft.createTable(type, offsetCount, offsetCount, offset -> {
            UnitRoot root = UnitRoot.of(offset, length);
            return new UnitRoot(root.real(), sign * root.imag());
        });
    }

    /** The factors of {@link FftSpec.Unpack} for {@code count} frequencies from {@code first} on, {@code step} apart. */
    static MemorySegment createFactors(DType type, long length, boolean isInverse, long count, long first, long step) {
        return LaneFft.createTable(type, count, 1, index -> {
            UnitRoot root = UnitRoot.of(first + index * step, length);
            return new UnitRoot(root.imag() / 2, (isInverse ? root.real() : -root.real()) / 2);
        });
    }

    /** Transforms {@code rowCount} rows between {@code realAddress} and {@code spectrum}, in this plan's direction. */
    void run(long rowCount, long realAddress, Operand spectrum, LongFunction<Memory> scratch) {
        long batchRows = PlanarRows.countBatchRows(rowCount, half);
        PlanarRows pairs = PlanarRows.allocate(type, batchRows, half, scratch);
        PlanarRows packed = PlanarRows.allocate(type, batchRows, half, scratch);
        for (long firstRow = 0; firstRow < rowCount; firstRow += batchRows) {
            long count = Math.min(batchRows, rowCount - firstRow);
            long address = realAddress + 2 * firstRow * half * type.bytes();
            PlanarRows frequencies = new PlanarRows(type, spectrum, half + 1).skipRows(firstRow);
            if (isInverse) {
                convertSpectra(count, frequencies, packed);
                complexFft.run(
                        count, half, packed.first().swapParts(), pairs.first().swapParts(), 1.0 / half, scratch);
                copyPairs(count, address, pairs);
            } else {
                copyPairs(count, address, pairs);
                complexFft.run(count, half, pairs.first(), packed.first(), 1, scratch);
                convertSpectra(count, packed, frequencies);
            }
        }
    }

    private void copyPairs(long rowCount, long realAddress, PlanarRows pairs) {
        PlanarRows.forEachPiece(pool, 1, rowCount * half, (arguments, _, start, count) -> {
            pairs.locateElement(0, start).putInto(arguments, FftSpec.Pair.PARTS);
            arguments[FftSpec.Pair.VALUES] = realAddress + 2 * start * type.bytes();
            arguments[FftSpec.Pair.COUNT] = count;
            pair.call(arguments);
        });
    }

    private void convertSpectra(long rowCount, PlanarRows source, PlanarRows target) {
        PlanarRows.forEachPiece(pool, rowCount, half - 1, (arguments, row, start, count) -> {
            source.locateElement(row, 1 + start).putInto(arguments, FftSpec.UnpackRow.SOURCE);
            target.locateElement(row, 1 + start).putInto(arguments, FftSpec.UnpackRow.TARGET);
            arguments[FftSpec.UnpackRow.COUNT] = count;
            arguments[FftSpec.UnpackRow.FIRST_MIRROR] = half - 2 * (1 + start);
            arguments[FftSpec.UnpackRow.FIRST_FACTOR] =
                    pieceFactors.address() + start / PlanarRows.PIECE_LENGTH * 2 * type.bytes();
            arguments[FftSpec.UnpackRow.REAL_RATIOS] = offsetFactors.address();
            arguments[FftSpec.UnpackRow.IMAG_RATIOS] = offsetFactors.address() + (long) offsetCount * type.bytes();
            unpack.call(arguments);
            if (start == 0) {
                convertRealFrequencies(source, target, row);
            }
        });
    }

    /** The lowest and the highest frequency are real: the sum and the difference of the parts of packed element 0. */
    private void convertRealFrequencies(PlanarRows source, PlanarRows target, long row) {
        Operand lowest = source.locateElement(row, 0);
        double first = read(lowest.real());
        double second = read(isInverse ? source.locateElement(row, half).real() : lowest.imag());
        if (isInverse) {
            write(target.locateElement(row, 0), (first + second) / 2, (first - second) / 2);
        } else {
            write(target.locateElement(row, 0), first + second, 0);
            write(target.locateElement(row, half), first - second, 0);
        }
    }

    private double read(long address) {
        return type.toDouble(type.read(NativeMemory.slice(address, type.bytes()), 0));
    }

    private void write(Operand element, double real, double imag) {
        type.write(NativeMemory.slice(element.real(), type.bytes()), 0, type.bitsOf(real));
        type.write(NativeMemory.slice(element.imag(), type.bytes()), 0, type.bitsOf(imag));
    }
}
