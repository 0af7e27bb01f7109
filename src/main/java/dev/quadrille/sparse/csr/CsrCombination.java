package dev.quadrille.sparse.csr;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.ComposedMath;
import dev.quadrille.matrix.ops.MatrixCombinations;
import java.util.Arrays;
import java.util.List;

/** Sums, element-wise and Kronecker products, and concatenations of sparse matrices. A result is on the device of the first operand. */
public final class CsrCombination {
    private CsrCombination() {}

    /** The sum, which has an entry wherever either operand has one. */
    public static CsrMatrix add(String operation, CsrMatrix left, CsrMatrix right) {
        requireSameShape(operation, left.pattern(), right.pattern());
        if (left.pattern().hasSamePositions(right.pattern())) {
            return left.withValues(Elementwise.apply(Op.ADD, left.values(), right.values()));
        }
        CsrPattern first = left.pattern();
        CsrPattern second = right.pattern();
        int[] firstColumns = first.columnIndices();
        int[] secondColumns = second.columnIndices();
        int capacity = SparseArrays.checkSize(operation, "entries", (long) firstColumns.length + secondColumns.length);
        int[] pointers = SparseArrays.allocateInts(first.rows() + 1);
        int[] columns = SparseArrays.allocateInts(capacity);
        // For each entry of the sum, the entry of each operand, or -1.
        int[] firstEntries = SparseArrays.allocateInts(capacity);
        int[] secondEntries = SparseArrays.allocateInts(capacity);
        int count = 0;
        int firstEntry = 0;
        int secondEntry = 0;
        for (int row = 1; row < pointers.length; row++) {
            int firstEnd = first.rowPointers()[row];
            int secondEnd = second.rowPointers()[row];
            while (firstEntry < firstEnd || secondEntry < secondEnd) {
                int firstColumn = firstEntry < firstEnd ? firstColumns[firstEntry] : Integer.MAX_VALUE;
                int secondColumn = secondEntry < secondEnd ? secondColumns[secondEntry] : Integer.MAX_VALUE;
                // -1 if the operand has no entry in this column, and otherwise 0. A branch would be unpredictable.
                int firstMask = (secondColumn - firstColumn) >> (Integer.SIZE - 1);
                int secondMask = (firstColumn - secondColumn) >> (Integer.SIZE - 1);
                columns[count] = Math.min(firstColumn, secondColumn);
                firstEntries[count] = firstEntry | firstMask;
                secondEntries[count++] = secondEntry | secondMask;
                firstEntry += 1 + firstMask;
                secondEntry += 1 + secondMask;
            }
            pointers[row] = count;
        }
        return new CsrMatrix(
                new CsrPattern(first.cols(), pointers, count == capacity ? columns : Arrays.copyOf(columns, count)),
                Elementwise.apply(
                        Op.ADD,
                        gatherOrZero(left.values(), firstEntries, count),
                        gatherOrZero(right.values(), secondEntries, count)));
    }

    /** The elements of the column {@code values} at the first {@code count} of {@code entries}, with 0 for a negative one. */
    private static Node gatherOrZero(Node values, int[] entries, int count) {
        if (values.size() == 0) {
            return Leaves.constant(values.device(), values.dtype(), count, 1, 0);
        }
        Matrix indices =
                Matrix.of(SparseArrays.toNode(entries, values.device())).head(count);
        Node gathered =
                Views.gather("add", values, captureNode(indices), Leaves.constant(values.device(), DType.I64, 1, 1, 0));
        return captureNode(ComposedMath.choose(indices.lt(0), 0, Matrix.of(gathered)));
    }

    /** The element-wise product, which has an entry wherever both operands have one. */
    public static CsrMatrix multiplyElements(CsrMatrix left, CsrMatrix right) {
        requireSameShape("mul", left.pattern(), right.pattern());
        CsrMatrix first =
                CsrSelection.filter(left, (row, column, _) -> right.pattern().findEntry(row, column) >= 0);
        CsrMatrix second =
                CsrSelection.filter(right, (row, column, _) -> left.pattern().findEntry(row, column) >= 0);
        return first.withValues(Elementwise.apply(Op.MUL, first.values(), second.values()));
    }

    /** Joins {@code pieces} along {@code axis}. */
    public static CsrMatrix concatenate(String operation, List<CsrMatrix> pieces, Axis axis) {
        CsrPattern first = pieces.getFirst().pattern();
        boolean isVertical = axis == Axis.AXIS_0;
        long length = 0;
        for (CsrMatrix piece : pieces) {
            CsrPattern pattern = piece.pattern();
            if (isVertical ? pattern.cols() != first.cols() : pattern.rows() != first.rows()) {
                throw new QuadrilleException(
                        ErrorCode.SHAPE_MISMATCH,
                        operation,
                        "cannot join " + first.formatShape() + " and " + pattern.formatShape()
                                + "; they need the same number of " + (isVertical ? "columns" : "rows"));
            }
            length += isVertical ? pattern.rows() : pattern.cols();
        }
        int size = SparseArrays.checkSize(operation, isVertical ? "rows" : "columns", length);
        return overlay(operation, pieces, isVertical ? size : first.rows(), isVertical ? first.cols() : size, axis);
    }

    /** The Kronecker product. */
    public static CsrMatrix kron(CsrMatrix left, CsrMatrix right) {
        CsrPattern outer = left.pattern();
        CsrPattern inner = right.pattern();
        int rows = SparseArrays.checkSize("kron", "rows", (long) outer.rows() * inner.rows());
        int cols = SparseArrays.checkSize("kron", "columns", (long) outer.cols() * inner.cols());
        int entryCount = SparseArrays.checkSize("kron", "entries", (long) outer.entryCount() * inner.entryCount());
        int[] pointers = SparseArrays.allocateInts(rows + 1);
        int[] columns = SparseArrays.allocateInts(entryCount);
        int[] outerEntries = SparseArrays.allocateInts(entryCount);
        int[] innerEntries = SparseArrays.allocateInts(entryCount);
        int count = 0;
        for (int row = 0; row < rows; row++) {
            int outerRow = row / inner.rows();
            int innerRow = row % inner.rows();
            for (int first = outer.rowPointers()[outerRow]; first < outer.rowPointers()[outerRow + 1]; first++) {
                for (int second = inner.rowPointers()[innerRow]; second < inner.rowPointers()[innerRow + 1]; second++) {
                    columns[count] = outer.columnIndices()[first] * inner.cols() + inner.columnIndices()[second];
                    outerEntries[count] = first;
                    innerEntries[count++] = second;
                }
            }
            pointers[row + 1] = count;
        }
        return new CsrMatrix(
                new CsrPattern(cols, pointers, columns),
                Elementwise.apply(
                        Op.MUL,
                        CsrMatrix.gatherValues(left.values(), outerEntries),
                        CsrMatrix.gatherValues(right.values(), innerEntries)));
    }

    /** Assembles the entries of all {@code pieces}, each offset past its predecessors along {@code axis}. */
    private static CsrMatrix overlay(String operation, List<CsrMatrix> pieces, int rows, int cols, Axis axis) {
        long entryCount =
                pieces.stream().mapToLong(piece -> piece.pattern().entryCount()).sum();
        int[] rowIndices = SparseArrays.allocateInts(SparseArrays.checkSize(operation, "entries", entryCount));
        int[] columnIndices = SparseArrays.allocateInts(rowIndices.length);
        int count = 0;
        int rowOffset = 0;
        int columnOffset = 0;
        for (CsrMatrix piece : pieces) {
            CsrPattern pattern = piece.pattern();
            for (int row = 0; row < pattern.rows(); row++) {
                for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                    rowIndices[count] = rowOffset + row;
                    columnIndices[count++] = columnOffset + pattern.columnIndices()[entry];
                }
            }
            rowOffset += axis == Axis.AXIS_0 ? pattern.rows() : 0;
            columnOffset += axis == Axis.AXIS_1 ? pattern.cols() : 0;
        }
        Matrix values = MatrixCombinations.vstack(
                pieces.stream().map(piece -> Matrix.of(piece.values())).toList());
        return new TripletAssembly(rows, cols, rowIndices, columnIndices).assemble(captureNode(values));
    }

    private static void requireSameShape(String operation, CsrPattern left, CsrPattern right) {
        if (left.rows() != right.rows() || left.cols() != right.cols()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "cannot combine " + left.formatShape() + " and " + right.formatShape()
                            + "; sparse matrices must have the same shape");
        }
    }
}
