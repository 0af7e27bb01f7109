package dev.quadrille.sparse.direct;

import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import java.lang.ref.Reference;
import java.util.Arrays;

/**
 * A lower triangular factor, as one dense column-major panel for each front. A panel has a row for each of the front's
 * labels, which are positions in the fill-reducing order, and a column for each pivot. The pivots are its first labels.
 */
final class SupernodalTriangle {
    private static final int WINDOW_ELEMENTS = 1 << 11;

    private final NativeDoubles elements;
    private final long[] panelOffsets;
    private final int[] labelOffsets;
    private final int[] pivotCounts;
    private int[] labels;
    private int panelCount;
    private int maxPanelRows;

    SupernodalTriangle(String operation, SupernodeAnalysis analysis) {
        elements = new NativeDoubles(analysis.panelElements);
        panelOffsets = new long[analysis.starts.length];
        labelOffsets = SparseArrays.allocateInts(analysis.starts.length);
        pivotCounts = SparseArrays.allocateInts(analysis.starts.length);
        labels = SparseArrays.allocateInts(
                SparseArrays.checkSize(operation, "indices of the factor", analysis.indexCount));
    }

    /** Appends the first {@code pivotCount} columns of {@code front}; with {@code hasUnitDiagonal}, its diagonal belongs to U. */
    void appendColumns(FrontalMatrix front, int pivotCount, int[] frontLabels, boolean hasUnitDiagonal) {
        long offset = appendPanel(front.size, pivotCount, frontLabels);
        front.elements.copyTo(0, elements, offset, (long) front.size * pivotCount);
        for (int pivot = 0; hasUnitDiagonal && pivot < pivotCount; pivot++) {
            elements.set(offset + front.indexOf(pivot, pivot), 1);
        }
    }

    /** Appends the transpose of the first {@code pivotCount} rows of {@code front}. */
    void appendRows(FrontalMatrix front, int pivotCount, int[] frontLabels) {
        long offset = appendPanel(front.size, pivotCount, frontLabels);
        for (int column = 0; column < front.size; column++) {
            for (int pivot = 0; pivot < Math.min(pivotCount, column + 1); pivot++) {
                elements.set(offset + front.indexOf(column, pivot), front.elements.get(front.indexOf(pivot, column)));
            }
        }
    }

    /** The number of labels of {@code panel} that are not pivots. */
    int getUpdateSize(int panel) {
        return labelOffsets[panel + 1] - labelOffsets[panel] - pivotCounts[panel];
    }

    /** The label of {@code panel} at {@code index} after its pivots. */
    int getUpdateLabel(int panel, int index) {
        return labels[labelOffsets[panel] + pivotCounts[panel] + index];
    }

    /** Returns the labels of all pivots in elimination order; {@code size} is their number. */
    int[] listPivots(int size) {
        int[] pivots = SparseArrays.allocateInts(size);
        int count = 0;
        for (int panel = 0; panel < panelCount; panel++) {
            System.arraycopy(labels, labelOffsets[panel], pivots, count, pivotCounts[panel]);
            count += pivotCounts[panel];
        }
        return pivots;
    }

    /** Solves Ly = {@code vector}, which is indexed by label and is overwritten. Returns y, indexed by elimination step. */
    double[] solveForward(double[] vector) {
        double[] solution = SparseArrays.allocateDoubles(vector.length);
        ElementWindow window = new ElementWindow();
        double[] panelVector = new double[maxPanelRows];
        int step = 0;
        for (int panel = 0; panel < panelCount; panel++) {
            int size = gather(panel, vector, panelVector);
            for (int pivot = 0; pivot < pivotCounts[panel]; pivot++) {
                int offset = window.locate(panelOffsets[panel] + (long) pivot * size, size);
                double[] column = window.values;
                double value = panelVector[pivot] / column[offset + pivot];
                solution[step++] = value;
                for (int row = pivot + 1; row < size; row++) {
                    panelVector[row] -= value * column[offset + row];
                }
            }
            for (int row = pivotCounts[panel]; row < size; row++) {
                vector[labels[labelOffsets[panel] + row]] = panelVector[row];
            }
        }
        Reference.reachabilityFence(this);
        return solution;
    }

    /** Solves L'x = {@code vector}, which is indexed by elimination step, into {@code solution}, which is indexed by label. */
    void solveBackward(double[] vector, double[] solution) {
        ElementWindow window = new ElementWindow();
        double[] panelVector = new double[maxPanelRows];
        int step = vector.length;
        for (int panel = panelCount - 1; panel >= 0; panel--) {
            int size = gather(panel, solution, panelVector);
            for (int pivot = pivotCounts[panel] - 1; pivot >= 0; pivot--) {
                int offset = window.locate(panelOffsets[panel] + (long) pivot * size, size);
                double sum = computeDot(window.values, offset, panelVector, pivot + 1, size);
                panelVector[pivot] = (vector[--step] - sum) / window.values[offset + pivot];
                solution[labels[labelOffsets[panel] + pivot]] = panelVector[pivot];
            }
        }
        Reference.reachabilityFence(this);
    }

    /** Copies the elements of {@code vector} at the labels of {@code panel} to {@code target}, and returns their number. */
    private int gather(int panel, double[] vector, double[] target) {
        int first = labelOffsets[panel];
        int size = labelOffsets[panel + 1] - first;
        for (int row = 0; row < size; row++) {
            target[row] = vector[labels[first + row]];
        }
        return size;
    }

    /** A copy of consecutive elements, so that a sweep over short columns makes few accesses to native memory. */
    private final class ElementWindow {
        final double[] values = new double[Math.max(WINDOW_ELEMENTS, maxPanelRows)];
        private long begin;
        private long end;

        /** Loads the {@code count} elements from {@code index} on, and returns their offset in {@link #values}. */
        int locate(long index, int count) {
            if (index < begin || index + count > end) {
                begin = index < begin ? Math.max(0, index + count - values.length) : index;
                end = Math.min(begin + values.length, panelOffsets[panelCount]);
                elements.read(begin, 0, (int) (end - begin), values);
            }
            return (int) (index - begin);
        }
    }

    /** The indices from {@code begin} to {@code end} are relative to {@code offset} in {@code first}. */
    private static double computeDot(double[] first, int offset, double[] second, int begin, int end) {
        // Two sums halve the chain of dependent additions.
        double sum = 0;
        double otherSum = 0;
        int index = begin;
        for (; index + 1 < end; index += 2) {
            sum += first[offset + index] * second[index];
            otherSum += first[offset + index + 1] * second[index + 1];
        }
        return sum + (index < end ? otherSum + first[offset + index] * second[index] : otherSum);
    }

    /** Returns the nonzero elements of this {@code size x size} triangle, with rows and columns in elimination order. */
    HostCsr toHostCsr(String operation, int size) {
        int[] steps = SparseArrays.invertPermutation(listPivots(size));
        long[] counts = new long[size + 1];
        visitNonzeros((label, _, _) -> counts[steps[label] + 1]++);
        int[] pointers = SparseArrays.allocateInts(size + 1);
        for (int row = 0; row < size; row++) {
            pointers[row + 1] = SparseArrays.checkSize(operation, "entries", pointers[row] + counts[row + 1]);
        }
        int[] columns = SparseArrays.allocateInts(pointers[size]);
        double[] values = SparseArrays.allocateDoubles(columns.length);
        int[] cursors = pointers.clone();
        visitNonzeros((label, step, value) -> {
            int entry = cursors[steps[label]]++;
            columns[entry] = step;
            values[entry] = value;
        });
        return new HostCsr(new CsrPattern(size, pointers, columns), values);
    }

    private interface ElementVisitor {
        void visit(int label, int step, double value);
    }

    private void visitNonzeros(ElementVisitor visitor) {
        int step = 0;
        for (int panel = 0; panel < panelCount; panel++) {
            int size = labelOffsets[panel + 1] - labelOffsets[panel];
            for (int pivot = 0; pivot < pivotCounts[panel]; pivot++) {
                for (int row = pivot; row < size; row++) {
                    double value = elements.get(panelOffsets[panel] + (long) pivot * size + row);
                    if (value != 0) {
                        visitor.visit(labels[labelOffsets[panel] + row], step, value);
                    }
                }
                step++;
            }
        }
        Reference.reachabilityFence(this);
    }

    /** Reserves a panel, and returns the offset of its elements. Delayed pivots can make it exceed the analysed size. */
    private long appendPanel(int size, int pivotCount, int[] frontLabels) {
        long offset = panelOffsets[panelCount];
        int labelOffset = labelOffsets[panelCount];
        if (labels.length - labelOffset < size) {
            labels = Arrays.copyOf(
                    labels,
                    SparseArrays.checkSize("lu", "indices of the factor", labelOffset + labelOffset / 4L + size));
        }
        System.arraycopy(frontLabels, 0, labels, labelOffset, size);
        maxPanelRows = Math.max(maxPanelRows, size);
        pivotCounts[panelCount++] = pivotCount;
        labelOffsets[panelCount] = labelOffset + size;
        panelOffsets[panelCount] = offset + (long) size * pivotCount;
        elements.ensureCapacity(panelOffsets[panelCount], offset);
        return offset;
    }
}
