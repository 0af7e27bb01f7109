package dev.quadrille.sparse.direct;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.session.Session;
import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** LAPACK's Cholesky or LU factorization of a narrow band, which takes less time than finding a fill-reducing order. */
final class BandFactorization extends ScaledFactorization {
    /** The limit on the size times the squared bandwidth, which measures the arithmetic, for each entry of the matrix. */
    private static final double MAX_WORK_PER_ENTRY = 1500;

    /** A larger band is left to the multifrontal method, which stores less. */
    private static final double MAX_BUDGET_FRACTION = 0.125;

    private final Lapack lapack;
    private final int size;
    private final int width;
    private final int bandRows;
    private final NativeDoubles band;

    /** Two {@code I32} row indices in each element. */
    private final NativeDoubles pivots;

    private BandFactorization(
            String operation, HostCsr scaled, DiagonalScaling scaling, int width, boolean isCholesky) {
        super(scaled, scaling, isCholesky);
        CsrPattern pattern = scaled.pattern();
        this.lapack = new Lapack(operation, DType.F64);
        this.size = pattern.rows();
        this.width = width;
        // LU has rows above the band for the fill of its row exchanges.
        int diagonalRow = isCholesky ? 0 : 2 * width;
        this.bandRows = diagonalRow + width + 1;
        this.band = new NativeDoubles((long) bandRows * size);
        this.pivots = new NativeDoubles(isCholesky ? 0 : Math.ceilDiv(size, 2));
        band.fillWithZeros((long) bandRows * size);
        int[] columns = pattern.columnIndices();
        for (int row = 0; row < size; row++) {
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                int bandRow = diagonalRow + row - columns[entry];
                if (bandRow >= 0) {
                    band.set((long) columns[entry] * bandRows + bandRow, scaled.values()[entry]);
                }
            }
        }
    }

    /** Factors the square {@code matrix}, or returns null if its band is too wide. Throws if a pivot is exactly zero. */
    static @Nullable BandFactorization tryCompute(String operation, HostCsr matrix, boolean isSymmetric) {
        CsrPattern pattern = matrix.pattern();
        int width = computeBandwidth(pattern);
        double elementCount = (3.0 * width + 1) * pattern.rows();
        double maxElements =
                MAX_BUDGET_FRACTION * Session.current().hostAccess().getHostBudget() / Double.BYTES;
        if (pattern.entryCount() == 0
                || (double) width * width * pattern.rows() > MAX_WORK_PER_ENTRY * pattern.entryCount()
                || elementCount > Math.min(maxElements, Integer.MAX_VALUE)) {
            return null;
        }
        DiagonalScaling symmetric = isSymmetric ? DiagonalScaling.tryCreateSymmetric(matrix) : null;
        if (symmetric != null) {
            BandFactorization cholesky =
                    new BandFactorization(operation, symmetric.scale(matrix), symmetric, width, true);
            if (cholesky.factor()) {
                return cholesky;
            }
            cholesky.band.release();
        }
        DiagonalScaling general = DiagonalScaling.createGeneral(matrix);
        BandFactorization lu = new BandFactorization(operation, general.scale(matrix), general, width, false);
        if (!lu.factor()) {
            throw createSingularError(operation, "");
        }
        return lu;
    }

    @Override
    double[] substitute(double[] rightHandSide, boolean isTransposed) {
        double[] solution = SparseArrays.allocateDoubles(size);
        // This may run on a pool thread while its caller holds the devices' lock, so it cannot use their memory.
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment vector = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, rightHandSide);
            Lapack.ArrayArgument target = () -> vector;
            if (isCholesky) {
                lapack.callWithoutLock("pbtrs", 'L', size, width, 1, getBand(), bandRows, target, size);
            } else {
                char form = isTransposed ? 'T' : 'N';
                lapack.callWithoutLock(
                        "gbtrs", form, size, width, width, 1, getBand(), bandRows, getPivots(), target, size);
            }
            MemorySegment.ofArray(solution).copyFrom(vector);
        }
        return solution;
    }

    /** Returns whether every pivot is usable. */
    private boolean factor() {
        int status = isCholesky
                ? lapack.call("pbtrf", 'L', size, width, getBand(), bandRows)
                : lapack.call("gbtrf", size, size, width, width, getBand(), bandRows, getPivots());
        return status == 0;
    }

    private Lapack.ArrayArgument getBand() {
        return band.slice(0, (long) bandRows * size);
    }

    private Lapack.ArrayArgument getPivots() {
        return pivots.slice(0, Math.ceilDiv(size, 2));
    }

    /** The largest distance of an entry from the diagonal. */
    private static int computeBandwidth(CsrPattern pattern) {
        int[] pointers = pattern.rowPointers();
        int[] columns = pattern.columnIndices();
        int width = 0;
        for (int row = 0; row < pattern.rows(); row++) {
            if (pointers[row] < pointers[row + 1]) {
                width = Math.max(width, Math.max(row - columns[pointers[row]], columns[pointers[row + 1] - 1] - row));
            }
        }
        return width;
    }
}
