package dev.quadrille.sparse.direct;

import dev.quadrille.graph.Interrupts;
import dev.quadrille.session.Progress;
import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.Arrays;

/**
 * The numeric phase of the multifrontal method. For each supernode, in postorder, it adds the matrix's entries and the
 * children's update matrices into a frontal matrix, eliminates the pivots, and pushes the Schur complement on a stack as
 * the parent's update. In LU, rows and columns without a stable pivot are delayed to the parent.
 */
final class Multifrontal {
    final SupernodalTriangle lower;

    /** The transpose of U; for a Cholesky factorization, {@code lower} itself. */
    final SupernodalTriangle upper;

    private final String operation;
    private final SupernodeAnalysis analysis;
    private final boolean isCholesky;
    private final HostCsr byRows;
    private final HostCsr byColumns;
    private final int[] positions;
    private final FrontalMatrix front;

    // The labels of the front's rows and columns, and the index in the front of each label.
    private final int[] rowLabels;
    private final int[] columnLabels;
    private final int[] rowIndices;
    private final int[] columnIndices;

    /** For each label, the last supernode whose front had it. */
    private final int[] lastSupernodes;

    private final int[] updateRows;
    private final int[] updateColumns;
    private final NativeDoubles updateStack;
    private long updateStackSize;

    /** The supernodes whose update matrices are on the stack. */
    private final int[] pendingSupernodes;

    private int pendingCount;

    /** Allocates all the memory, so that a factor that does not fit is rejected before any arithmetic. */
    Multifrontal(String operation, HostCsr matrix, SupernodeAnalysis analysis, boolean isCholesky) {
        this.operation = operation;
        this.analysis = analysis;
        this.isCholesky = isCholesky;
        lower = new SupernodalTriangle(operation, analysis);
        upper = isCholesky ? lower : new SupernodalTriangle(operation, analysis);
        front = new FrontalMatrix(operation, analysis.maxFrontElements);
        updateStack = new NativeDoubles(analysis.maxStackElements);
        int size = analysis.order.length;
        byRows = matrix;
        byColumns = isCholesky ? matrix : matrix.transpose();
        positions = SparseArrays.invertPermutation(analysis.order);
        rowLabels = SparseArrays.allocateInts(size);
        columnLabels = SparseArrays.allocateInts(size);
        rowIndices = SparseArrays.allocateInts(size);
        columnIndices = SparseArrays.allocateInts(size);
        lastSupernodes = SparseArrays.createFilled(size, -1);
        updateColumns = SparseArrays.allocateInts(size);
        updateRows = SparseArrays.allocateInts(size);
        pendingSupernodes = SparseArrays.allocateInts(analysis.childCounts.length);
    }

    /** Returns false if the matrix is not positive definite, for Cholesky, or is singular, for LU. */
    boolean factor() {
        boolean succeeded = true;
        try (Progress progress = Progress.start(operation, analysis.childCounts.length)) {
            for (int supernode = 0; succeeded && supernode < analysis.childCounts.length; supernode++) {
                Interrupts.throwIfInterrupted(operation);
                succeeded = eliminate(supernode);
                progress.advance();
            }
        }
        // Not after an exception: an interrupted BLAS call may still be using the front.
        front.elements.release();
        updateStack.release();
        return succeeded;
    }

    private boolean eliminate(int supernode) {
        int firstChild = pendingCount - analysis.childCounts[supernode];
        int summedCount = collectSummedLabels(supernode, firstChild);
        front.reset(collectBoundaryLabels(supernode, firstChild, summedCount));
        for (int index = 0; index < front.size; index++) {
            rowIndices[rowLabels[index]] = index;
            columnIndices[columnLabels[index]] = index;
        }
        for (int label = analysis.starts[supernode]; label < analysis.starts[supernode + 1]; label++) {
            addEntries(byColumns, label, label, front.indexOf(0, columnIndices[label]), rowIndices, 1);
            if (!isCholesky) {
                addEntries(byRows, label, label + 1, rowIndices[label], columnIndices, front.size);
            }
        }
        while (pendingCount > firstChild) {
            popUpdate(pendingSupernodes[--pendingCount]);
        }
        int pivotCount;
        if (isCholesky) {
            pivotCount = summedCount;
            if (!front.factorCholesky(pivotCount)) {
                return false;
            }
        } else {
            pivotCount = front.factorLu(summedCount, rowLabels, columnLabels);
            upper.appendRows(front, pivotCount, columnLabels);
        }
        lower.appendColumns(front, pivotCount, rowLabels, !isCholesky);
        if (summedCount == front.size) {
            // A root has no parent to delay a pivot to.
            return pivotCount == summedCount;
        }
        pushUpdate(supernode, pivotCount);
        return true;
    }

    /** Lists the supernode's own labels and those that its children delayed, and returns their number. */
    private int collectSummedLabels(int supernode, int firstChild) {
        int start = analysis.starts[supernode];
        int count = 0;
        for (int label = start; label < analysis.starts[supernode + 1]; label++) {
            rowLabels[count] = label;
            columnLabels[count++] = label;
        }
        for (int pending = firstChild; pending < pendingCount; pending++) {
            int child = pendingSupernodes[pending];
            for (int index = 0; lower.getUpdateLabel(child, index) < start; index++) {
                rowLabels[count] = lower.getUpdateLabel(child, index);
                columnLabels[count++] = upper.getUpdateLabel(child, index);
            }
        }
        return count;
    }

    /** Appends the later labels that the front updates, in ascending order, and returns the front's size. */
    private int collectBoundaryLabels(int supernode, int firstChild, int summedCount) {
        int count = summedCount;
        for (int label = analysis.starts[supernode]; label < analysis.starts[supernode + 1]; label++) {
            count = appendNeighbours(byRows.pattern(), label, supernode, count);
            if (!byColumns.pattern().equals(byRows.pattern())) {
                count = appendNeighbours(byColumns.pattern(), label, supernode, count);
            }
        }
        for (int pending = firstChild; pending < pendingCount; pending++) {
            int child = pendingSupernodes[pending];
            for (int index = 0; index < lower.getUpdateSize(child); index++) {
                count = appendIfNew(lower.getUpdateLabel(child, index), supernode, count);
            }
        }
        Arrays.sort(rowLabels, summedCount, count);
        System.arraycopy(rowLabels, summedCount, columnLabels, summedCount, count - summedCount);
        return count;
    }

    private int appendNeighbours(CsrPattern pattern, int label, int supernode, int count) {
        int vertex = analysis.order[label];
        int newCount = count;
        for (int entry = pattern.rowPointers()[vertex]; entry < pattern.rowPointers()[vertex + 1]; entry++) {
            newCount = appendIfNew(positions[pattern.columnIndices()[entry]], supernode, newCount);
        }
        return newCount;
    }

    private int appendIfNew(int label, int supernode, int count) {
        if (label < analysis.starts[supernode + 1] || lastSupernodes[label] == supernode) {
            return count;
        }
        lastSupernodes[label] = supernode;
        rowLabels[count] = label;
        return count + 1;
    }

    /** Stores the entries of row {@code label} of {@code matrix} whose labels are at least {@code minLabel} in the front. */
    private void addEntries(HostCsr matrix, int label, int minLabel, long offset, int[] frontIndices, long stride) {
        CsrPattern pattern = matrix.pattern();
        int vertex = analysis.order[label];
        for (int entry = pattern.rowPointers()[vertex]; entry < pattern.rowPointers()[vertex + 1]; entry++) {
            int other = positions[pattern.columnIndices()[entry]];
            if (other >= minLabel) {
                front.setEntry(offset + frontIndices[other] * stride, matrix.values()[entry]);
            }
        }
    }

    /** Adds the update matrix of {@code child}, which is on top of the stack, to the front. */
    private void popUpdate(int child) {
        int size = lower.getUpdateSize(child);
        updateStackSize -= (long) size * size;
        for (int index = 0; index < size; index++) {
            updateRows[index] = rowIndices[lower.getUpdateLabel(child, index)];
            updateColumns[index] = columnIndices[upper.getUpdateLabel(child, index)];
        }
        front.addUpdate(updateStack, updateStackSize, size, updateRows, updateColumns, isCholesky);
    }

    private void pushUpdate(int supernode, int pivotCount) {
        int size = front.size - pivotCount;
        updateStack.ensureCapacity(updateStackSize + (long) size * size, updateStackSize);
        for (int column = 0; column < size; column++) {
            int firstRow = isCholesky ? column : 0;
            front.elements.copyTo(
                    front.indexOf(pivotCount + firstRow, pivotCount + column),
                    updateStack,
                    updateStackSize + firstRow,
                    size - firstRow);
            updateStackSize += size;
        }
        pendingSupernodes[pendingCount++] = supernode;
    }
}
