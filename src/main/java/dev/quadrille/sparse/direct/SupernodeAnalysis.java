package dev.quadrille.sparse.direct;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The symbolic phase: a fill-reducing order, its division into supernodes, and the memory that factoring needs. A
 * supernode is a range of columns that are eliminated together in one dense frontal matrix.
 */
final class SupernodeAnalysis {
    /** The row and column of the matrix at each position. */
    final int[] order;

    /** The first position of each supernode, in postorder, followed by the matrix's size. */
    final int[] starts;

    final int[] childCounts;

    // Element counts, which hold if no pivot is delayed.
    long panelElements;
    long indexCount;
    long maxFrontElements;
    long maxStackElements;

    /** Analyses the pattern of {@code pattern} plus its transpose. */
    SupernodeAnalysis(String operation, CsrPattern pattern) {
        CsrPattern graph = createGraph(operation, pattern);
        EliminationTree tree = new EliminationTree(graph, MinimumDegree.computeOrder(operation, graph));
        order = tree.order;
        starts = findSupernodes(tree);
        childCounts = SparseArrays.allocateInts(starts.length - 1);
        long[] childElements = new long[childCounts.length];
        long stackElements = 0;
        for (int supernode = 0; supernode < childCounts.length; supernode++) {
            int last = starts[supernode + 1] - 1;
            long pivotCount = last + 1L - starts[supernode];
            long updateSize = tree.columnCounts[last] - 1L;
            long frontSize = pivotCount + updateSize;
            panelElements += frontSize * pivotCount;
            indexCount += frontSize;
            maxFrontElements = Math.max(maxFrontElements, frontSize * frontSize);
            stackElements += updateSize * updateSize - childElements[supernode];
            maxStackElements = Math.max(maxStackElements, stackElements);
            if (tree.parents[last] != EliminationTree.NONE) {
                int found = Arrays.binarySearch(starts, tree.parents[last]);
                int parent = found >= 0 ? found : -found - 2;
                childCounts[parent]++;
                childElements[parent] += updateSize * updateSize;
            }
        }
    }

    /** The error for factors that need {@code elementCount} elements; {@code qualifier} precedes their size. */
    static QuadrilleException createMemoryError(
            String operation, CsrPattern pattern, String qualifier, long elementCount) {
        return new QuadrilleException(
                ErrorCode.OUT_OF_MEMORY,
                operation,
                "factoring this " + pattern.formatShape() + " matrix needs " + qualifier
                        + (elementCount / ((1 << 20) / Double.BYTES))
                        + " MiB, which exceeds the free memory budget of cpu; cg and gmres need no factor");
    }

    /** The off-diagonal positions of {@code pattern} and of its transpose. */
    private static CsrPattern createGraph(String operation, CsrPattern pattern) {
        CsrPattern transposed = pattern.getTransposition().pattern();
        long capacity = pattern.entryCount() * (transposed.equals(pattern) ? 1L : 2L);
        int[] neighbours = SparseArrays.allocateInts(SparseArrays.checkSize(operation, "entries", capacity));
        int[] pointers = SparseArrays.allocateInts(pattern.rows() + 1);
        int count = 0;
        for (int row = 0; row < pattern.rows(); row++) {
            int first = pattern.rowPointers()[row];
            int second = transposed.rowPointers()[row];
            int firstEnd = pattern.rowPointers()[row + 1];
            int secondEnd = transposed.rowPointers()[row + 1];
            while (first < firstEnd || second < secondEnd) {
                int firstColumn = first < firstEnd ? pattern.columnIndices()[first] : Integer.MAX_VALUE;
                int secondColumn = second < secondEnd ? transposed.columnIndices()[second] : Integer.MAX_VALUE;
                int column = Math.min(firstColumn, secondColumn);
                first += firstColumn == column ? 1 : 0;
                second += secondColumn == column ? 1 : 0;
                if (column != row) {
                    neighbours[count++] = column;
                }
            }
            pointers[row + 1] = count;
        }
        return new CsrPattern(pattern.cols(), pointers, Arrays.copyOf(neighbours, count));
    }

    /** Extends each supernode along the tree while few of its stored elements are zeros. */
    private static int[] findSupernodes(EliminationTree tree) {
        IntStream.Builder starts = IntStream.builder();
        int size = tree.order.length;
        int start = 0;
        long nonzeroCount = 0;
        int column = 0;
        while (column < size) {
            // The columns from here to end have one pattern below their diagonal block, so they are never separated.
            int end = column + 1;
            long addedCount = tree.columnCounts[column];
            while (end < size
                    && tree.parents[end - 1] == end
                    && tree.columnCounts[end] == tree.columnCounts[end - 1] - 1) {
                addedCount += tree.columnCounts[end++];
            }
            long width = (long) end - start;
            double storedCount = width * (tree.columnCounts[end - 1] + (width - 1) / 2.0);
            if (column == 0
                    || tree.parents[column - 1] != column
                    || nonzeroCount + addedCount < (1 - getMaxZeroFraction(width)) * storedCount) {
                starts.add(column);
                start = column;
                nonzeroCount = 0;
            }
            nonzeroCount += addedCount;
            column = end;
        }
        return starts.add(size).build().toArray();
    }

    /** A narrow supernode may store more zeros, because its fixed cost outweighs its arithmetic. */
    private static double getMaxZeroFraction(long width) {
        return width <= 8 ? 0.6 : width <= 16 ? 0.3 : width <= 48 ? 0.1 : 0.05;
    }
}
