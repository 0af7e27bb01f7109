package dev.quadrille.matrix.state;

import dev.quadrille.graph.Node;
import dev.quadrille.graph.StridedRegion;

/** The latest blocks of one matrix whose writes could be lazy. A stencil repeats a few blocks; a factorization does not. */
final class BlockHistory {
    private static final int CAPACITY = 8;

    /** A stencil may begin with this many different blocks. */
    private static final int MAX_NEW_BLOCKS = 4;

    private final int[] hashes = new int[CAPACITY];
    private int nextIndex;

    /** The recent writes of new blocks minus the repetitions. */
    private int newBlockCount;

    /** Records a write of {@code slice} to {@code region}, and returns whether few of the latest were repetitions. */
    boolean recordWrite(StridedRegion region, Node slice) {
        int hash = Long.hashCode(8191 * (8191 * region.offset() + slice.rows()) + slice.cols());
        for (int earlier : hashes) {
            if (earlier == hash) {
                newBlockCount = Math.max(0, newBlockCount - 1);
                return newBlockCount > MAX_NEW_BLOCKS;
            }
        }
        hashes[nextIndex] = hash;
        nextIndex = (nextIndex + 1) % CAPACITY;
        newBlockCount = Math.min(newBlockCount + 1, CAPACITY);
        return newBlockCount > MAX_NEW_BLOCKS;
    }
}
