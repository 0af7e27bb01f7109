package dev.quadrille.sparse.csr;

import dev.quadrille.graph.Node;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Sorts (row, column, value) triplets into CSR order. Triplets with one position are added, in their given order. */
public final class TripletAssembly {
    private final CsrPattern pattern;

    /** Row k lists the triplets of entry k. */
    private final CsrPattern tripletsOfEntries;

    /** Sorts the positions, which must be within {@code rows x cols}. */
    public TripletAssembly(int rows, int cols, int[] rowIndices, int[] columnIndices) {
        int[] pointers = SparseArrays.allocateInts(rows + 1);
        int[] order = sortByKey(rowIndices, pointers);
        int[] columns = SparseArrays.allocateInts(order.length);
        int[] firstTriplets = SparseArrays.allocateInts(order.length + 1);
        long[] keys = new long[0];
        int entryCount = 0;
        int begin = 0;
        for (int row = 0; row < rows; row++) {
            int length = pointers[row + 1] - begin;
            keys = keys.length < length ? new long[length] : keys;
            for (int index = 0; index < length; index++) {
                keys[index] = (long) columnIndices[order[begin + index]] << Integer.SIZE | order[begin + index];
            }
            Arrays.sort(keys, 0, length);
            for (int index = 0; index < length; index++) {
                int column = (int) (keys[index] >> Integer.SIZE);
                order[begin + index] = (int) keys[index];
                if (index == 0 || column != columns[entryCount - 1]) {
                    firstTriplets[entryCount] = begin + index;
                    columns[entryCount++] = column;
                }
            }
            begin += length;
            pointers[row + 1] = entryCount;
        }
        firstTriplets[entryCount] = order.length;
        this.pattern = new CsrPattern(cols, pointers, truncate(columns, entryCount));
        this.tripletsOfEntries = new CsrPattern(order.length, truncate(firstTriplets, entryCount + 1), order);
    }

    /**
     * A stable counting sort. Returns the indices of {@code keys} in ascending order of key.
     *
     * @param pointers zeros, one more than there are key values; receives the start of each key's range in the result
     */
    public static int[] sortByKey(int[] keys, int[] pointers) {
        for (int key : keys) {
            pointers[key]++;
        }
        SparseArrays.accumulate(pointers);
        int[] order = SparseArrays.allocateInts(keys.length);
        for (int index = keys.length - 1; index >= 0; index--) {
            order[--pointers[keys[index]]] = index;
        }
        return order;
    }

    public boolean hasDuplicates() {
        return tripletsOfEntries.entryCount() > pattern.entryCount();
    }

    /** Returns the matrix for the column {@code values}, which has one element for each triplet. */
    public CsrMatrix assemble(Node values) {
        if (hasDuplicates()) {
            return new CsrMatrix(
                    pattern, CsrMatrix.createOnes(tripletsOfEntries, values).multiply(values));
        }
        int[] order = tripletsOfEntries.columnIndices();
        boolean isOrdered = IntStream.range(0, order.length).allMatch(index -> order[index] == index);
        return new CsrMatrix(pattern, isOrdered ? values : CsrMatrix.gatherValues(values, order));
    }

    /** As {@link #assemble(Node)}, for values on the host. */
    public HostCsr assemble(double[] values) {
        int[] pointers = tripletsOfEntries.rowPointers();
        int[] order = tripletsOfEntries.columnIndices();
        double[] sums = SparseArrays.allocateDoubles(pattern.entryCount());
        for (int entry = 0; entry < sums.length; entry++) {
            sums[entry] = values[order[pointers[entry]]];
            for (int index = pointers[entry] + 1; index < pointers[entry + 1]; index++) {
                sums[entry] += values[order[index]];
            }
        }
        return new HostCsr(pattern, sums);
    }

    private static int[] truncate(int[] array, int length) {
        return array.length == length ? array : Arrays.copyOf(array, length);
    }
}
