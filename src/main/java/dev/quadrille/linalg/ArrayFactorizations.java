package dev.quadrille.linalg;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.quadrille.device.cpu.blas.ArrayRoutines;
import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** LAPACK on column-major Java arrays, without input checks, for the inner loops of iterative solvers. */
public final class ArrayFactorizations {
    /** The element count of one block of {@link #computeR}, which stays in the L2 cache. */
    private static final int BLOCK_ELEMENTS = 1 << 14;

    /** With more columns, updating them by matrix products with panels of {@link #PANEL_COLS} reflectors is faster. */
    private static final int MAX_UNBLOCKED_COLS = 24;

    private static final int PANEL_COLS = 8;
    private static final int WORK_PER_COLUMN = 64;

    private ArrayFactorizations() {}

    /** The column-major factors of a square A = U diag(s) V'. */
    @SuppressWarnings("ArrayRecordComponent")
    public record ArraySvd(double[] u, double[] s, double[] vt) {}

    /** Copies {@code rowCount} rows from {@code firstRow} on to the column-major {@code block}. */
    @FunctionalInterface
    public interface RowLoader {
        void loadRows(int firstRow, int rowCount, MemorySegment block, int leadingDimension);
    }

    /** The LU factors of square matrices of one size, in memory that each factorization reuses. */
    public static final class ArrayLu {
        private final Lapack lapack;
        private final int size;
        private final Lapack.ArrayArgument factors;
        private final Lapack.ArrayArgument pivots;
        private final Lapack.ArrayArgument vector;

        /**
         * Allocates for {@code size} x {@code size} matrices; errors start with {@code operation}.
         *
         * @param type {@code F64}, or {@code C128} for arrays in which each real part precedes its imaginary part
         */
        public ArrayLu(String operation, DType type, int size) {
            long partCount = type.isComplex() ? 2 : 1;
            this.lapack = new Lapack(operation, type);
            this.size = size;
            this.factors = allocate(partCount * size * size);
            this.pivots = allocate(size);
            this.vector = allocate(partCount * size);
        }

        /** Factors {@code matrix}. If it is singular, the solutions are not finite. */
        public void factor(double[] matrix) {
            MemorySegment.copy(matrix, 0, factors.segment(), JAVA_DOUBLE, 0, matrix.length);
            int _ = lapack.call("getrf", size, size, factors, size, pivots);
        }

        /** Replaces {@code rightHandSide} with the solution. */
        public void solve(double[] rightHandSide) {
            MemorySegment.copy(rightHandSide, 0, vector.segment(), JAVA_DOUBLE, 0, rightHandSide.length);
            lapack.callChecked("getrs", 'N', size, 1, factors, size, pivots, vector, size);
            MemorySegment.copy(vector.segment(), JAVA_DOUBLE, 0, rightHandSide, 0, rightHandSide.length);
        }
    }

    /** The {@code cols} x {@code cols} triangle R of {@code matrix} = QR. */
    public static double[] computeR(String operation, double[] matrix, int rows, int cols) {
        return computeR(operation, rows, cols, (firstRow, rowCount, block, leading) -> {
            for (int col = 0; col < cols; col++) {
                long offset = (long) col * leading * Double.BYTES;
                MemorySegment.copy(matrix, col * rows + firstRow, block, JAVA_DOUBLE, offset, rowCount);
            }
        });
    }

    /**
     * As {@link #computeR(String, double[], int, int)}, for the matrix that {@code loader} supplies. Each block of rows is
     * factored below the R of the previous ones, so the matrix is read once.
     */
    public static double[] computeR(String operation, int rows, int cols, RowLoader loader) {
        Lapack lapack = new Lapack(operation, DType.F64);
        int leading = Math.min(rows, Math.max(8 * cols, BLOCK_ELEMENTS / cols));
        int panelCols = Math.min(leading, PANEL_COLS);
        long blockSize = (long) leading * cols;
        ScratchBlock scratch = ScratchBlock.acquire();
        Lapack.ArrayArgument block = allocate(scratch, blockSize + 2L * PANEL_COLS * cols);
        Lapack.ArrayArgument scales = slice(block, blockSize, (long) PANEL_COLS * cols);
        Lapack.ArrayArgument work = slice(block, blockSize + (long) PANEL_COLS * cols, (long) PANEL_COLS * cols);
        MemorySegment memory = block.segment();
        for (int first = 0; first < rows; ) {
            int triangleRows = first == 0 ? 0 : cols;
            int count = Math.min(leading - triangleRows, rows - first);
            for (int col = 0; col < triangleRows; col++) {
                memory.asSlice(((long) col * leading + col + 1) * Double.BYTES, (cols - col - 1L) * Double.BYTES)
                        .fill((byte) 0);
            }
            loader.loadRows(first, count, memory.asSlice((long) triangleRows * Double.BYTES), leading);
            if (cols <= MAX_UNBLOCKED_COLS) {
                lapack.callChecked("geqr2", triangleRows + count, cols, block, leading, scales, work);
            } else {
                lapack.callChecked(
                        "geqrt", triangleRows + count, cols, panelCols, block, leading, scales, panelCols, work);
            }
            first += count;
        }
        double[] triangle = new double[cols * cols];
        for (int col = 0; col < cols; col++) {
            long offset = (long) col * leading * Double.BYTES;
            MemorySegment.copy(memory, JAVA_DOUBLE, offset, triangle, col * cols, Math.min(col + 1, rows));
        }
        scratch.release();
        return triangle;
    }

    /** The singular value decomposition of a finite {@code size} x {@code size} matrix. */
    public static ArraySvd computeSvd(String operation, double[] matrix, int size) {
        long count = (long) size * size;
        int workSize = 4 * size * size + WORK_PER_COLUMN * size;
        ScratchBlock scratch = ScratchBlock.acquire();
        Lapack.ArrayArgument memory = allocate(scratch, 3 * count + 5L * size + workSize);
        Lapack.ArrayArgument u = slice(memory, count, count);
        Lapack.ArrayArgument vt = slice(memory, 2 * count, count);
        Lapack.ArrayArgument values = slice(memory, 3 * count, size);
        Lapack.ArrayArgument integerWork = slice(memory, 3 * count + size, 4L * size);
        Lapack.ArrayArgument work = slice(memory, 3 * count + 5L * size, workSize);
        MemorySegment.copy(matrix, 0, memory.segment(), JAVA_DOUBLE, 0, size * size);
        new Lapack(operation, DType.F64)
                .callChecked(
                        "gesdd", 'S', size, size, memory, size, values, u, size, vt, size, work, workSize, integerWork);
        ArraySvd result = new ArraySvd(
                u.segment().toArray(JAVA_DOUBLE),
                values.segment().toArray(JAVA_DOUBLE),
                vt.segment().toArray(JAVA_DOUBLE));
        scratch.release();
        return result;
    }

    /** Copies the row-major {@code rows} x {@code cols} {@code source} to the column-major, native {@code target}. */
    public static void transposeInto(
            MemorySegment source, int rows, int cols, MemorySegment target, int leadingDimension) {
        ArrayRoutines.transpose(DType.F64, rows, cols, source.address(), cols, target.address(), leadingDimension);
    }

    private static Lapack.ArrayArgument allocate(ScratchBlock scratch, long count) {
        MemorySegment memory = scratch.tryAllocate(count * Double.BYTES);
        return memory == null ? allocate(count) : () -> memory;
    }

    private static Lapack.ArrayArgument allocate(long count) {
        MemorySegment memory = Arena.ofAuto().allocate(count * Double.BYTES, ScratchBlock.ALIGNMENT);
        return () -> memory;
    }

    private static Lapack.ArrayArgument slice(Lapack.ArrayArgument buffer, long start, long count) {
        MemorySegment memory = buffer.segment().asSlice(start * Double.BYTES, count * Double.BYTES);
        return () -> memory;
    }
}
