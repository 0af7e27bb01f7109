package dev.quadrille.sparse.direct;

import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.SparseArrays;

/** The elimination tree of a symmetric pattern, and the number of entries in each column of its Cholesky factor. */
final class EliminationTree {
    static final int NONE = -1;

    /** The vertex at each position: a postorder of the tree, which causes the same fill as the given order. */
    final int[] order;

    /** The parent of each position, or {@code NONE} for a root. */
    final int[] parents;

    /** The entries in the column at each position, including the diagonal. */
    final int[] columnCounts;

    /** {@code graph} is symmetric and has no diagonal. */
    EliminationTree(CsrPattern graph, int[] eliminationOrder) {
        int[] givenParents = computeParents(graph, eliminationOrder);
        int[] postorderPositions = computePostorderPositions(givenParents);
        order = SparseArrays.allocateInts(givenParents.length);
        parents = SparseArrays.allocateInts(order.length);
        for (int index = 0; index < order.length; index++) {
            order[postorderPositions[index]] = eliminationOrder[index];
            parents[postorderPositions[index]] =
                    givenParents[index] == NONE ? NONE : postorderPositions[givenParents[index]];
        }
        columnCounts = countColumns(graph);
    }

    /** Liu's algorithm, with path compression. */
    private static int[] computeParents(CsrPattern graph, int[] order) {
        int[] positions = SparseArrays.invertPermutation(order);
        int[] parents = SparseArrays.createFilled(order.length, NONE);
        int[] ancestors = SparseArrays.createFilled(order.length, NONE);
        for (int position = 0; position < order.length; position++) {
            int vertex = order[position];
            for (int entry = graph.rowPointers()[vertex]; entry < graph.rowPointers()[vertex + 1]; entry++) {
                int descendant = positions[graph.columnIndices()[entry]];
                while (descendant != NONE && descendant < position) {
                    int ancestor = ancestors[descendant];
                    ancestors[descendant] = position;
                    if (ancestor == NONE) {
                        parents[descendant] = position;
                    }
                    descendant = ancestor;
                }
            }
        }
        return parents;
    }

    /** Parents follow their children, so subtree sizes and then positions take one pass each. Siblings keep their order. */
    private static int[] computePostorderPositions(int[] parents) {
        int[] sizes = SparseArrays.createFilled(parents.length, 1);
        for (int index = 0; index < parents.length; index++) {
            if (parents[index] != NONE) {
                sizes[parents[index]] += sizes[index];
            }
        }
        int[] positions = SparseArrays.allocateInts(parents.length);
        int[] childrenEnds = SparseArrays.allocateInts(parents.length);
        int rootsEnd = parents.length;
        for (int index = parents.length - 1; index >= 0; index--) {
            if (parents[index] == NONE) {
                positions[index] = rootsEnd - 1;
                rootsEnd -= sizes[index];
            } else {
                positions[index] = childrenEnds[parents[index]] - 1;
                childrenEnds[parents[index]] -= sizes[index];
            }
            childrenEnds[index] = positions[index];
        }
        return positions;
    }

    /**
     * The method of Gilbert, Ng and Peyton, whose time is near linear in the graph and not in the factor. Row i of the
     * factor is a subtree rooted at i. Adding 1 at each of its generating vertices, and subtracting 1 at the common
     * ancestor of consecutive ones and at the parent of i, makes the sum over the descendants of j equal to 1 exactly
     * if j is in the row.
     */
    private int[] countColumns(CsrPattern graph) {
        int[] positions = SparseArrays.invertPermutation(order);
        int[] counts = SparseArrays.allocateInts(order.length);
        int[] lastColumns = SparseArrays.createFilled(order.length, NONE);
        int[] sets = SparseArrays.createIdentity(order.length);
        for (int column = 0; column < order.length; column++) {
            counts[column] += lastColumns[column] == NONE ? 1 : 0;
            int vertex = order[column];
            for (int entry = graph.rowPointers()[vertex]; entry < graph.rowPointers()[vertex + 1]; entry++) {
                int row = positions[graph.columnIndices()[entry]];
                if (row > column) {
                    counts[column]++;
                    if (lastColumns[row] != NONE) {
                        counts[findSet(sets, lastColumns[row])]--;
                    }
                    lastColumns[row] = column;
                }
            }
            if (parents[column] != NONE) {
                sets[column] = parents[column];
                counts[parents[column]] += counts[column] - 1;
            }
        }
        return counts;
    }

    private static int findSet(int[] sets, int member) {
        int current = member;
        while (sets[current] != current) {
            sets[current] = sets[sets[current]];
            current = sets[current];
        }
        return current;
    }
}
