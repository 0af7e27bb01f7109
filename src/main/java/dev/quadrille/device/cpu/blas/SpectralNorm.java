package dev.quadrille.device.cpu.blas;

import dev.quadrille.graph.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The 2-norm of a matrix, which is its largest singular value. */
public final class SpectralNorm {
    private SpectralNorm() {}

    /**
     * Computes the norm of a dense {@code F32} or {@code F64} matrix, and overwrites {@code elements}. The result is 0
     * for an empty matrix, NaN if an element is NaN, and otherwise infinite if an element is infinite.
     *
     * @param elements for example {@code hostBuffer::segment}, which keeps the owner reachable after an interrupt
     */
    public static double compute(DType type, long rows, long cols, Lapack.ArrayArgument elements) {
        Lapack.checkSize("norm", rows, cols);
        MemorySegment memory = elements.segment();
        double maxMagnitude = 0;
        for (long i = 0; i < rows * cols; i++) {
            maxMagnitude = Math.max(maxMagnitude, Math.abs(type.toDouble(type.read(memory, i))));
        }
        if (maxMagnitude == 0 || !Double.isFinite(maxMagnitude)) {
            return maxMagnitude;
        }
        long count = Math.min(rows, cols);
        Lapack.ArrayArgument singularValues = allocate(type, count);
        // LAPACK is column-major, so it reads the transpose, which has the same singular values.
        new Lapack("norm", type)
                .callWithWorkspace(
                        "gesdd",
                        size -> allocate(type, size),
                        'N',
                        (int) cols,
                        (int) rows,
                        elements,
                        (int) cols,
                        singularValues,
                        Lapack.UNUSED,
                        1,
                        Lapack.UNUSED,
                        1,
                        Lapack.WORKSPACE,
                        allocate(DType.I32, 8 * count));
        return type.toDouble(type.read(singularValues.segment(), 0));
    }

    private static Lapack.ArrayArgument allocate(DType type, long count) {
        MemorySegment memory = Arena.ofAuto().allocate(count * type.bytes(), type.bytes());
        return () -> memory;
    }
}
