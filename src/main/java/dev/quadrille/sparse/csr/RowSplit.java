package dev.quadrille.sparse.csr;

import java.util.stream.IntStream;

/**
 * A matrix with very long rows as the product of two with short ones, so that many threads share each long row.
 *
 * @param segments the same entries, with each long row divided into several
 * @param sums adds up the segments of each row; all its values are 1
 */
record RowSplit(CsrPattern segments, CsrPattern sums) {
    private static final int SEGMENT_LENGTH = 4096;

    static RowSplit of(CsrPattern pattern) {
        int[] pointers = pattern.rowPointers();
        int[] sumPointers = SparseArrays.allocateInts(pointers.length);
        IntStream.Builder segmentPointers = IntStream.builder();
        int segmentCount = 0;
        for (int row = 0; row < pattern.rows(); row++) {
            for (long entry = pointers[row]; entry < pointers[row + 1]; entry += SEGMENT_LENGTH) {
                segmentPointers.add((int) entry);
                segmentCount++;
            }
            sumPointers[row + 1] = segmentCount;
        }
        return new RowSplit(
                new CsrPattern(
                        pattern.cols(),
                        segmentPointers.add(pattern.entryCount()).build().toArray(),
                        pattern.columnIndices()),
                new CsrPattern(segmentCount, sumPointers, SparseArrays.createIdentity(segmentCount)));
    }
}
