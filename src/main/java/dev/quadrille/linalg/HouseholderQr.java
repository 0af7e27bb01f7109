package dev.quadrille.linalg;

/** An in-place Householder QR factorization: R is the upper triangle, and the reflectors of Q are stored below it. */
final class HouseholderQr {
    /** Up to this many reflectors, the unblocked routines are faster. */
    private static final int MAX_UNBLOCKED = 16;

    /** Up to this element count the matrix fits in cache, and recursive panels only add call overhead. */
    private static final int MAX_CACHED_SIZE = 1 << 16;

    /** Reflectors per block, for a matrix that fits in cache and for one that does not. */
    private static final int SMALL_BLOCK_SIZE = 16;

    private static final int LARGE_BLOCK_SIZE = 32;

    private final LapackMatrix packed;
    private final int reflectorCount;
    private final int blockSize;

    /** The triangular factor of each block, side by side. With a block size of 1 these are the scalar factors. */
    private final LapackMatrix blockFactors;

    /** Overwrites {@code matrix} with its factors. */
    HouseholderQr(LapackMatrix matrix) {
        packed = matrix;
        reflectorCount = Math.min(matrix.rows(), matrix.cols());
        boolean fitsInCache = matrix.size() <= MAX_CACHED_SIZE;
        blockSize = reflectorCount <= MAX_UNBLOCKED
                ? 1
                : Math.min(fitsInCache ? SMALL_BLOCK_SIZE : LARGE_BLOCK_SIZE, reflectorCount);
        blockFactors = matrix.allocate(blockSize, reflectorCount);
        LapackMatrix work = matrix.allocate(blockSize, matrix.cols());
        if (blockSize == 1) {
            matrix.lapack()
                    .callChecked(
                            "geqr2",
                            matrix.rows(),
                            matrix.cols(),
                            matrix,
                            matrix.leadingDimension(),
                            blockFactors,
                            work);
        } else if (fitsInCache) {
            factorByPanels(work);
        } else {
            matrix.lapack()
                    .callChecked(
                            "geqrt",
                            matrix.rows(),
                            matrix.cols(),
                            blockSize,
                            matrix,
                            matrix.leadingDimension(),
                            blockFactors,
                            blockSize,
                            work);
        }
        work.release();
    }

    /** Replaces {@code target} with its product by Q ({@code transposition} 'N') or by Q' ('T'). */
    void multiply(char transposition, LapackMatrix target) {
        LapackMatrix work = target.allocate(blockSize, target.cols());
        if (blockSize == 1) {
            int rows = packed.rows();
            packed.lapack()
                    .callChecked(
                            "orm2r",
                            'L',
                            transposition,
                            rows,
                            target.cols(),
                            reflectorCount,
                            packed,
                            rows,
                            blockFactors,
                            target,
                            rows,
                            work);
        } else {
            applyBlocks(transposition, 0, reflectorCount, target, 0, work);
        }
        work.release();
    }

    /** The thin Q. It overwrites or releases the factored matrix. */
    LapackMatrix generateQ() {
        int rows = packed.rows();
        LapackMatrix work = packed.allocate(blockSize, reflectorCount);
        if (blockSize == 1) {
            packed.lapack()
                    .callChecked(
                            "org2r",
                            rows,
                            reflectorCount,
                            reflectorCount,
                            packed,
                            packed.leadingDimension(),
                            blockFactors,
                            work);
            return reflectorCount == packed.cols() ? packed : packed.generate(rows, reflectorCount, packed::get);
        }
        LapackMatrix q = packed.allocateZeros(rows, reflectorCount);
        for (int i = 0; i < reflectorCount; i++) {
            q.set(i, i, 1);
        }
        // In reverse order, each block changes only the rows and columns from its own on.
        for (int first = (reflectorCount - 1) / blockSize * blockSize; first >= 0; first -= blockSize) {
            applyBlocks('N', first, Math.min(blockSize, reflectorCount - first), q, first, work);
        }
        packed.release();
        return q;
    }

    /** As {@code geqrt}, with unblocked panels in place of recursive ones. */
    private void factorByPanels(LapackMatrix work) {
        int rows = packed.rows();
        for (int first = 0; first < reflectorCount; first += blockSize) {
            int length = Math.min(blockSize, reflectorCount - first);
            packed.lapack()
                    .callChecked(
                            "geqrt2",
                            rows - first,
                            length,
                            packed.sliceFrom(first, first),
                            rows,
                            blockFactors.sliceFrom(0, first),
                            blockSize);
            if (first + length < packed.cols()) {
                applyBlocks('T', first, length, packed, first + length, work);
            }
        }
    }

    /** Applies {@code length} reflectors from index {@code first} on to {@code target}'s columns from {@code firstCol} on. */
    private void applyBlocks(
            char transposition, int first, int length, LapackMatrix target, int firstCol, LapackMatrix work) {
        int rows = packed.rows();
        packed.lapack()
                .callChecked(
                        "gemqrt",
                        'L',
                        transposition,
                        rows - first,
                        target.cols() - firstCol,
                        length,
                        Math.min(blockSize, length),
                        packed.sliceFrom(first, first),
                        rows,
                        blockFactors.sliceFrom(0, first),
                        blockSize,
                        target.sliceFrom(first, firstCol),
                        rows,
                        work);
    }
}
