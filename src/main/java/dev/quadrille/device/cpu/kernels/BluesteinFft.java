package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.FftLengths;
import dev.quadrille.device.Memory;
import dev.quadrille.device.cpu.codegen.FftSpec;
import dev.quadrille.device.cpu.kernels.LaneFft.Operand;
import dev.quadrille.device.cpu.math.UnitRoot;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.graph.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.LongFunction;

/**
 * The forward transform of rows of any length. Since 2jk = j^2 + k^2 - (k - j)^2, it is a convolution with a chirp, which
 * takes two transforms of a padded length that has small prime factors.
 */
final class BluesteinFft {
    private final DType type;
    private final long length;
    private final long paddedLength;
    private final PlanarRows.RowTransform paddedFft;
    private final ThreadPool pool;
    private final KernelFunction multiply;

    /** {@code exp(-pi i k^2 / length)}: the real parts, then the imaginary parts. */
    private final MemorySegment chirp;

    /** The transform of the conjugate chirp, extended to negative indices. */
    private final MemorySegment chirpSpectrum;

    BluesteinFft(
            DType type,
            long length,
            PlanarRows.RowTransform paddedFft,
            KernelContext context,
            LongFunction<Memory> scratch) {
        this.type = type;
        this.length = length;
        this.paddedLength = FftLengths.findFastLength(2 * length - 1);
        this.paddedFft = paddedFft;
        this.pool = context.getPool();
        this.multiply = context.addFunction(new FftSpec.Multiply(type, context.getRegisterLanes(type)));
        this.chirp = allocatePlanes(Arena.ofAuto(), length);
        this.chirpSpectrum = allocatePlanes(Arena.ofAuto(), paddedLength);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment kernel = allocatePlanes(arena, paddedLength);
            for (long index = 0; index < length; index++) {
                UnitRoot root = UnitRoot.of(index * index, 2 * length);
                writeElement(chirp, length, index, root.real(), root.imag());
                writeElement(kernel, paddedLength, index, root.real(), -root.imag());
                writeElement(kernel, paddedLength, (paddedLength - index) % paddedLength, root.real(), -root.imag());
            }
            paddedFft.run(
                    1,
                    paddedLength,
                    locatePlanes(kernel.address(), paddedLength),
                    locatePlanes(chirpSpectrum.address(), paddedLength),
                    1.0 / paddedLength,
                    scratch);
        }
    }

    /** Transforms {@code rowCount} contiguous rows from {@code source} to {@code target}, times {@code scale}. */
    void run(long rowCount, Operand source, Operand target, double scale, LongFunction<Memory> scratch) {
        long batchRows = PlanarRows.countBatchRows(rowCount, paddedLength);
        PlanarRows padded = PlanarRows.allocate(type, batchRows, paddedLength, scratch);
        PlanarRows spectra = PlanarRows.allocate(type, batchRows, paddedLength, scratch);
        Operand chirpPlanes = locatePlanes(chirp.address(), length);
        for (long firstRow = 0; firstRow < rowCount; firstRow += batchRows) {
            long count = Math.min(batchRows, rowCount - firstRow);
            multiplyRows(count, length, new PlanarRows(type, source, length).skipRows(firstRow), chirpPlanes, padded);
            paddedFft.run(count, paddedLength, padded.first(), spectra.first(), 1, scratch);
            multiplyRows(count, paddedLength, spectra, locatePlanes(chirpSpectrum.address(), paddedLength), spectra);
            paddedFft.run(
                    count,
                    paddedLength,
                    spectra.first().swapParts(),
                    padded.first().swapParts(),
                    scale,
                    scratch);
            multiplyRows(count, length, padded, chirpPlanes, new PlanarRows(type, target, length).skipRows(firstRow));
        }
    }

    /** Multiplies the first {@code productCount} elements of each row by {@code factors}, and zeroes the rest of its target. */
    private void multiplyRows(long rowCount, long productCount, PlanarRows source, Operand factors, PlanarRows target) {
        PlanarRows.forEachPiece(pool, rowCount, target.rowLength(), (arguments, row, start, count) -> {
            arguments[FftSpec.Multiply.PRODUCT_COUNT] = Math.clamp(productCount - start, 0, count);
            arguments[FftSpec.Multiply.TARGET_COUNT] = count;
            factors.advance(start * type.bytes()).putInto(arguments, FftSpec.Multiply.FACTORS);
            source.locateElement(row, start).putInto(arguments, FftSpec.Multiply.SOURCE);
            target.locateElement(row, start).putInto(arguments, FftSpec.Multiply.TARGET);
            multiply.call(arguments);
        });
    }

    private MemorySegment allocatePlanes(Arena arena, long count) {
        return arena.allocate(2 * count * type.bytes() + Memory.PADDING, NativeMemory.CACHE_LINE_BYTES);
    }

    private Operand locatePlanes(long address, long count) {
        return PlanarRows.locate(type, address, 1, count).first();
    }

    private void writeElement(MemorySegment planes, long count, long index, double real, double imag) {
        type.write(planes, index, type.bitsOf(real));
        type.write(planes, count + index, type.bitsOf(imag));
    }
}
