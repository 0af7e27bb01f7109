package dev.quadrille.sparse.direct;

import dev.quadrille.graph.Interrupts;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Matches rows to columns so that the product of the matched magnitudes is largest, by shortest augmenting paths with
 * dual variables. With those entries on the diagonal, few pivots have to be delayed.
 */
final class DiagonalMatching {
    private static final int NONE = -1;

    private record Candidate(double distance, int column) {}

    private final int[] pointers;
    private final int[] columns;

    /** Minus the logarithm of each magnitude. */
    private final double[] costs;

    private final double[] rowDuals;
    private final double[] columnDuals;
    private final int[] columnOfRow;
    private final int[] rowOfColumn;
    private final double[] distances;
    private final int[] predecessorRows;
    private final int[] reachedColumns;
    private int reachedCount;

    /** Among equal distances an unmatched column comes first, because it ends the search. */
    private final PriorityQueue<Candidate> queue;

    private DiagonalMatching(HostCsr matrix) {
        int size = matrix.pattern().rows();
        pointers = matrix.pattern().rowPointers();
        columns = matrix.pattern().columnIndices();
        costs = Arrays.stream(matrix.values())
                .map(value -> -Math.log(Math.abs(value)))
                .toArray();
        rowDuals = SparseArrays.allocateDoubles(size);
        columnDuals = SparseArrays.allocateDoubles(size);
        columnOfRow = SparseArrays.createFilled(size, NONE);
        rowOfColumn = SparseArrays.createFilled(size, NONE);
        distances = SparseArrays.allocateDoubles(size);
        Arrays.fill(distances, Double.POSITIVE_INFINITY);
        predecessorRows = SparseArrays.allocateInts(size);
        reachedColumns = SparseArrays.allocateInts(size);
        queue = new PriorityQueue<>(Comparator.comparingDouble(Candidate::distance)
                .thenComparing(candidate -> rowOfColumn[candidate.column()] != NONE));
    }

    /** Returns the row matched to each column of the square {@code matrix}, or null if it is structurally singular. */
    static int @Nullable [] matchRows(String operation, HostCsr matrix) {
        DiagonalMatching matching = new DiagonalMatching(matrix);
        int size = matrix.pattern().rows();
        for (int row = 0; row < size; row++) {
            matching.matchGreedily(row);
        }
        for (int row = 0; row < size; row++) {
            Interrupts.throwIfInterrupted(operation);
            if (matching.columnOfRow[row] == NONE && !matching.augment(row)) {
                return null;
            }
        }
        return matching.rowOfColumn;
    }

    /** Sets the dual of {@code row} to its least cost, and matches it to a free column with that cost, preferably the diagonal. */
    private void matchGreedily(int row) {
        double minCost = Double.MAX_VALUE;
        for (int entry = pointers[row]; entry < pointers[row + 1]; entry++) {
            minCost = Math.min(minCost, costs[entry]);
        }
        rowDuals[row] = minCost;
        for (int entry = pointers[row]; entry < pointers[row + 1]; entry++) {
            if (costs[entry] == minCost
                    && rowOfColumn[columns[entry]] == NONE
                    && (columnOfRow[row] == NONE || columns[entry] == row)) {
                columnOfRow[row] = columns[entry];
            }
        }
        if (columnOfRow[row] != NONE) {
            rowOfColumn[columnOfRow[row]] = row;
        }
    }

    /** Runs Dijkstra's algorithm on the reduced costs from {@code root} to an unmatched column, if one is reachable. */
    private boolean augment(int root) {
        relaxRow(root, 0);
        for (Candidate nearest = queue.poll(); nearest != null; nearest = queue.poll()) {
            int row = rowOfColumn[nearest.column()];
            if (row == NONE) {
                queue.clear();
                updateDuals(root, nearest.distance());
                flipPath(nearest.column());
                return true;
            }
            if (nearest.distance() == distances[nearest.column()]) {
                relaxRow(row, nearest.distance());
            }
        }
        return false;
    }

    private void relaxRow(int row, double rowDistance) {
        for (int entry = pointers[row]; entry < pointers[row + 1]; entry++) {
            int column = columns[entry];
            double distance = rowDistance + Math.max(0, costs[entry] - rowDuals[row] - columnDuals[column]);
            if (distance < distances[column]) {
                if (distances[column] == Double.POSITIVE_INFINITY) {
                    reachedColumns[reachedCount++] = column;
                }
                distances[column] = distance;
                predecessorRows[column] = row;
                queue.add(new Candidate(distance, column));
            }
        }
    }

    /** Keeps every reduced cost nonnegative, and makes those along the shortest path zero. */
    private void updateDuals(int root, double pathLength) {
        rowDuals[root] += pathLength;
        for (int index = 0; index < reachedCount; index++) {
            int column = reachedColumns[index];
            if (distances[column] < pathLength) {
                columnDuals[column] -= pathLength - distances[column];
                rowDuals[rowOfColumn[column]] += pathLength - distances[column];
            }
            distances[column] = Double.POSITIVE_INFINITY;
        }
        reachedCount = 0;
    }

    private void flipPath(int lastColumn) {
        int column = lastColumn;
        while (column != NONE) {
            int row = predecessorRows[column];
            int previousColumn = columnOfRow[row];
            columnOfRow[row] = column;
            rowOfColumn[column] = row;
            column = previousColumn;
        }
    }
}
