package dev.quadrille.sparse.direct;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import java.util.Arrays;

/** The dense, column-major, square matrix in which one supernode is eliminated. */
final class FrontalMatrix {
    /** A pivot must be at least this fraction of the largest magnitude in its column, which bounds the growth of errors. */
    private static final double PIVOT_THRESHOLD = 0.1;

    private static final int PANEL_WIDTH = 16;

    /** Below about this many multiplications, a Java loop is faster than the calls to BLAS. */
    private static final long MIN_BLAS_WORK = 2000;

    /** A front up to this size is assembled in a Java array, since each access to native memory has a fixed cost. */
    private static final int MAX_STAGED_SIZE = 192;

    final NativeDoubles elements;
    int size;

    private final Lapack lapack;

    /** Copies of the columns that Java loops work on, at their indices minus {@link #panelBegin}. */
    private double[][] panel = {};

    /** The elements of a small front during its assembly; for a larger one, one of its columns. */
    private double[] staged = {};

    /** The same for an update matrix. */
    private double[] update = {};

    private int panelBegin;
    private int panelEnd;

    FrontalMatrix(String operation, long capacity) {
        elements = new NativeDoubles(capacity);
        lapack = new Lapack(operation, DType.F64);
    }

    /** Starts a matrix of zeros with {@code newSize} rows and columns. */
    void reset(int newSize) {
        size = newSize;
        elements.ensureCapacity((long) size * size, 0);
        int capacity = isStaged() ? size * size : size;
        if (staged.length < capacity) {
            staged = new double[2 * capacity];
            update = new double[2 * capacity];
        }
        if (isStaged()) {
            Arrays.fill(staged, 0, capacity, 0);
        } else {
            elements.fillWithZeros((long) size * size);
        }
    }

    /** Sets the element at {@code index} to an entry of the matrix, before any update is added. */
    void setEntry(long index, double value) {
        if (isStaged()) {
            staged[(int) index] = value;
        } else {
            elements.set(index, value);
        }
    }

    /**
     * Adds the column-major square matrix of {@code count} rows at {@code offset} in {@code source}.
     *
     * @param rows the index in the front of each of its rows; ascending if {@code isLowerOnly}
     * @param columns the same for its columns
     */
    void addUpdate(NativeDoubles source, long offset, int count, int[] rows, int[] columns, boolean isLowerOnly) {
        if (isStaged()) {
            source.read(offset, 0, count * count, update);
        }
        for (int column = 0; column < count; column++) {
            int firstRow = isLowerOnly ? column : 0;
            long target = indexOf(0, columns[column]);
            if (isStaged()) {
                addColumn(column * count, (int) target, rows, firstRow, count);
            } else {
                int begin = isLowerOnly ? rows[firstRow] : 0;
                int end = isLowerOnly ? rows[count - 1] + 1 : size;
                source.read(offset + (long) column * count, firstRow, count, update);
                elements.read(target, begin, end, staged);
                addColumn(0, 0, rows, firstRow, count);
                elements.write(target, begin, end, staged);
            }
        }
    }

    long indexOf(int row, int column) {
        return (long) column * size + row;
    }

    /**
     * Replaces the first {@code pivotCount} columns of the lower triangle with their Cholesky factor, and the rest with
     * the Schur complement. Returns false if a pivot is not positive.
     */
    boolean factorCholesky(int pivotCount) {
        if ((long) size * size * pivotCount < 2 * MIN_BLAS_WORK) {
            boolean isPositive = factorCholeskyUnblocked(pivotCount);
            endAssembly();
            return isPositive;
        }
        endAssembly();
        if (lapack.call("potrf", 'L', pivotCount, getBlock(0, 0, pivotCount, pivotCount), size) != 0) {
            return false;
        }
        int rest = size - pivotCount;
        if (rest > 0) {
            Lapack.ArrayArgument below = getBlock(pivotCount, 0, rest, pivotCount);
            lapack.call(
                    "trsm",
                    'R',
                    'L',
                    'T',
                    'N',
                    rest,
                    pivotCount,
                    1.0,
                    getBlock(0, 0, pivotCount, pivotCount),
                    size,
                    below,
                    size);
            lapack.call(
                    "syrk",
                    'L',
                    'N',
                    rest,
                    pivotCount,
                    -1.0,
                    below,
                    size,
                    1.0,
                    getBlock(pivotCount, pivotCount, rest, rest),
                    size);
        }
        return true;
    }

    /**
     * Eliminates as many as possible of the first {@code summedCount} rows and columns, which are fully summed, by LU with
     * threshold pivoting, and returns their number. The others follow the pivots, as part of the Schur complement.
     *
     * @param rowLabels is permuted with the rows
     * @param columnLabels is permuted with the columns
     */
    int factorLu(int summedCount, int[] rowLabels, int[] columnLabels) {
        endAssembly();
        boolean usesBlas = summedCount > PANEL_WIDTH || (long) size * size * summedCount >= MIN_BLAS_WORK;
        int pivotCount = 0;
        int candidatesEnd = summedCount;
        while (pivotCount < candidatesEnd) {
            int testedEnd = Math.min(pivotCount + PANEL_WIDTH, candidatesEnd);
            loadPanel(pivotCount, usesBlas ? testedEnd : size);
            int untestedEnd = testedEnd;
            while (pivotCount < untestedEnd) {
                int row = findPivotRow(pivotCount, summedCount);
                if (row < 0) {
                    swapPanelColumns(pivotCount, --untestedEnd, columnLabels);
                } else {
                    swapRows(pivotCount, row, rowLabels);
                    eliminate(pivotCount++);
                }
            }
            storePanel();
            if (usesBlas) {
                updateColumns(panelBegin, pivotCount, testedEnd, summedCount);
            }
            for (int rejected = testedEnd - 1; rejected >= pivotCount; rejected--) {
                swapColumns(rejected, --candidatesEnd, columnLabels);
            }
        }
        if (usesBlas) {
            updateColumns(0, pivotCount, summedCount, size);
        }
        return pivotCount;
    }

    private boolean isStaged() {
        return size <= MAX_STAGED_SIZE;
    }

    private void endAssembly() {
        if (isStaged()) {
            elements.write(0, 0, size * size, staged);
        }
    }

    private void addColumn(int source, int target, int[] rows, int begin, int end) {
        for (int row = begin; row < end; row++) {
            staged[target + rows[row]] += update[source + row];
        }
    }

    /** Factors {@link #staged}, which holds every front with so little work. */
    private boolean factorCholeskyUnblocked(int pivotCount) {
        for (int pivot = 0; pivot < pivotCount; pivot++) {
            int source = pivot * size;
            if (!(staged[source + pivot] > 0)) {
                return false;
            }
            double root = Math.sqrt(staged[source + pivot]);
            for (int row = pivot; row < size; row++) {
                staged[source + row] /= root;
            }
            for (int column = pivot + 1; column < size; column++) {
                double factor = staged[source + column];
                for (int row = factor == 0 ? size : column; row < size; row++) {
                    staged[column * size + row] -= factor * staged[source + row];
                }
            }
        }
        return true;
    }

    private void loadPanel(int begin, int end) {
        panelBegin = begin;
        panelEnd = end;
        if (panel.length < end - begin || panel[0].length < size) {
            int rowCapacity = panel.length > 0 && panel[0].length >= size ? panel[0].length : size + size / 2;
            panel = new double[Math.max(panel.length, end - begin)][rowCapacity];
        }
        for (int column = begin; column < end; column++) {
            elements.read(indexOf(0, column), 0, size, panel[column - begin]);
        }
    }

    private void storePanel() {
        for (int column = panelBegin; column < panelEnd; column++) {
            elements.write(indexOf(0, column), 0, size, panel[column - panelBegin]);
        }
    }

    /** The fully summed row with the largest magnitude in {@code column}, or -1 if that is too small for a pivot. */
    private int findPivotRow(int column, int summedCount) {
        double[] values = panel[column - panelBegin];
        int bestRow = -1;
        double best = 0;
        for (int row = column; row < size; row++) {
            double magnitude = Math.abs(values[row]);
            if (row < summedCount && magnitude > best) {
                best = magnitude;
                bestRow = row;
            } else if (PIVOT_THRESHOLD * magnitude > best) {
                return -1;
            }
        }
        return bestRow;
    }

    private void eliminate(int pivot) {
        double[] source = panel[pivot - panelBegin];
        divideColumn(source, pivot + 1, source[pivot]);
        for (int column = pivot + 1; column < panelEnd; column++) {
            double[] target = panel[column - panelBegin];
            subtractColumn(source, target[pivot], target, pivot + 1);
        }
    }

    /** Applies the pivots from {@code pivotsBegin} to {@code pivotsEnd} to the columns from {@code begin} to {@code end}. */
    private void updateColumns(int pivotsBegin, int pivotsEnd, int begin, int end) {
        int pivotCount = pivotsEnd - pivotsBegin;
        int columnCount = end - begin;
        int rowCount = size - pivotsEnd;
        if (pivotCount == 0 || columnCount == 0) {
            return;
        }
        Lapack.ArrayArgument upper = getBlock(pivotsBegin, begin, pivotCount, columnCount);
        lapack.call(
                "trsm",
                'L',
                'L',
                'N',
                'U',
                pivotCount,
                columnCount,
                1.0,
                getBlock(pivotsBegin, pivotsBegin, pivotCount, pivotCount),
                size,
                upper,
                size);
        lapack.call(
                "gemm",
                'N',
                'N',
                rowCount,
                columnCount,
                pivotCount,
                -1.0,
                getBlock(pivotsEnd, pivotsBegin, rowCount, pivotCount),
                size,
                upper,
                size,
                1.0,
                getBlock(pivotsEnd, begin, rowCount, columnCount),
                size);
    }

    private void divideColumn(double[] column, int firstRow, double divisor) {
        for (int row = firstRow; row < size; row++) {
            column[row] /= divisor;
        }
    }

    /** Subtracts {@code factor} times {@code source} from {@code target}, from {@code firstRow} down. */
    private void subtractColumn(double[] source, double factor, double[] target, int firstRow) {
        if (factor == 0) {
            return;
        }
        for (int row = firstRow; row < size; row++) {
            target[row] -= factor * source[row];
        }
    }

    private void swapRows(int first, int second, int[] labels) {
        if (first == second) {
            return;
        }
        swapLabels(first, second, labels);
        for (int column = 0; column < size; column++) {
            if (column >= panelBegin && column < panelEnd) {
                double[] values = panel[column - panelBegin];
                double value = values[first];
                values[first] = values[second];
                values[second] = value;
            } else {
                swapElements(indexOf(first, column), indexOf(second, column));
            }
        }
    }

    private void swapPanelColumns(int first, int second, int[] labels) {
        swapLabels(first, second, labels);
        double[] values = panel[first - panelBegin];
        panel[first - panelBegin] = panel[second - panelBegin];
        panel[second - panelBegin] = values;
    }

    /** Swaps two columns after {@link #storePanel}. */
    private void swapColumns(int first, int second, int[] labels) {
        swapLabels(first, second, labels);
        for (int row = 0; row < size; row++) {
            swapElements(indexOf(row, first), indexOf(row, second));
        }
    }

    private void swapElements(long first, long second) {
        double value = elements.get(first);
        elements.set(first, elements.get(second));
        elements.set(second, value);
    }

    private static void swapLabels(int first, int second, int[] labels) {
        int label = labels[first];
        labels[first] = labels[second];
        labels[second] = label;
    }

    /** The argument for a block. Its length is the block's element count, from which the thread count is chosen. */
    private Lapack.ArrayArgument getBlock(int row, int column, int rowCount, int columnCount) {
        return elements.slice(indexOf(row, column), (long) rowCount * columnCount);
    }
}
