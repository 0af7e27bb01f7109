package dev.quadrille.sparse.csr;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.Vectors;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Validates the arguments of the functions that create sparse matrices, and builds them. */
public final class CsrFactory {
    private static final String SPARSE = "sparse";
    private static final String DIAGS = "sparseDiags";

    private CsrFactory() {}

    /** The nonzero elements of {@code dense}. NaN is nonzero. */
    public static CsrMatrix fromDense(Matrix dense) {
        int rows = SparseArrays.checkSize(SPARSE, "rows", dense.rows());
        int cols = SparseArrays.checkSize(SPARSE, "columns", dense.cols());
        Node source = captureNode(dense);
        Node isNonzero = captureNode(Matrix.of(source).ne(0));
        CsrPattern pattern = Session.current().hostAccess().read(isNonzero, mask -> findNonzeros(mask, rows, cols));
        Node values = Views.gather(
                SPARSE,
                source,
                SparseArrays.toNode(pattern.computeRowIndices(), source.device()),
                SparseArrays.toNode(pattern.columnIndices(), source.device()));
        return new CsrMatrix(pattern, toValueType(values));
    }

    /** {@code values} is a vector, or 1 x 1 for one value at every position. */
    public static CsrMatrix fromTriplets(Matrix rowIndices, Matrix columnIndices, Matrix values, long rows, long cols) {
        int rowCount = SparseArrays.checkSize(SPARSE, "rows", rows);
        int columnCount = SparseArrays.checkSize(SPARSE, "columns", cols);
        long count = SparseArrays.checkSize(SPARSE, "entries", rowIndices.size());
        if (columnIndices.size() != count
                || (values.size() != count && values.size() != 1)
                || Math.min(values.rows(), values.cols()) > 1) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    SPARSE,
                    "rowIndices, columnIndices and values must be vectors of one length, but are "
                            + formatShape(rowIndices) + ", " + formatShape(columnIndices) + " and "
                            + formatShape(values));
        }
        TripletAssembly assembly = new TripletAssembly(
                rowCount,
                columnCount,
                CsrSelection.readIndices(SPARSE, "rowIndices", rowIndices, 0, rowCount),
                CsrSelection.readIndices(SPARSE, "columnIndices", columnIndices, 0, columnCount));
        Node column = toValueType(Views.reshape(captureNode(values), values.size(), 1));
        return assembly.assemble(Views.broadcast(SPARSE, column, count, 1));
    }

    /** The {@code size x size} matrix with element k of {@code values} all along the diagonal {@code offsets[k]}. */
    public static CsrMatrix fromConstantDiagonals(long size, double[] offsets, Matrix values) {
        int rows = SparseArrays.checkSize(DIAGS, "rows", size);
        if (offsets.length != values.size()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    DIAGS,
                    "there are " + offsets.length + " offsets but " + values.size()
                            + " values; give one value for each diagonal");
        }
        long entryCount = Arrays.stream(offsets)
                .mapToLong(offset -> getDiagonalLength(rows, offset))
                .sum();
        int[] rowIndices = SparseArrays.allocateInts(SparseArrays.checkSize(DIAGS, "entries", entryCount));
        int[] columnIndices = SparseArrays.allocateInts(rowIndices.length);
        int[] diagonals = SparseArrays.allocateInts(rowIndices.length);
        int count = 0;
        for (int diagonal = 0; diagonal < offsets.length; diagonal++) {
            int offset = (int) offsets[diagonal];
            int length = getDiagonalLength(rows, offsets[diagonal]);
            for (int index = 0; index < length; index++) {
                rowIndices[count] = index + Math.max(0, -offset);
                columnIndices[count] = index + Math.max(0, offset);
                diagonals[count++] = diagonal;
            }
        }
        Node column = toValueType(Views.reshape(captureNode(values), values.size(), 1));
        return new TripletAssembly(rows, rows, rowIndices, columnIndices)
                .assemble(CsrMatrix.gatherValues(column, diagonals));
    }

    /** The square matrix with the vector {@code diagonal} along the diagonal {@code offset}. */
    public static CsrMatrix fromDiagonal(Matrix diagonal, long offset) {
        Node values =
                toValueType(Vectors.requireVectorAsColumn(DIAGS, ErrorCode.COLUMN_EXPECTED, captureNode(diagonal)));
        long distance = Math.abs(Math.clamp(offset, -Node.MAX_ELEMENTS, Node.MAX_ELEMENTS));
        int size = SparseArrays.checkSize(DIAGS, "rows", values.size() + distance);
        int[] pointers = SparseArrays.allocateInts(size + 1);
        int[] columns = SparseArrays.allocateInts((int) values.size());
        Arrays.setAll(pointers, row -> Math.clamp(row + Math.min(0, offset), 0, columns.length));
        Arrays.setAll(columns, index -> (int) (index + Math.max(0, offset)));
        return new CsrMatrix(new CsrPattern(size, pointers, columns), values);
    }

    /** Copies {@code matrix} to the current device. */
    public static CsrMatrix fromHost(HostCsr matrix, DType type) {
        DeviceHandle device = Session.current().device();
        return new CsrMatrix(matrix.pattern(), SparseArrays.toNode(matrix.values(), type, device));
    }

    private static Node toValueType(Node values) {
        return Elementwise.cast(values, CsrMatrix.getValueType(values.dtype()));
    }

    private static int getDiagonalLength(int size, double offset) {
        if (offset != Math.rint(offset)) {
            throw new QuadrilleException(ErrorCode.BAD_INDEX, DIAGS, "the offset " + offset + " is not a whole number");
        }
        return (int) Math.max(0, size - Math.abs(offset));
    }

    private static CsrPattern findNonzeros(MemorySegment mask, int rows, int cols) {
        int[] pointers = SparseArrays.allocateInts(rows + 1);
        IntStream.Builder columns = IntStream.builder();
        long count = 0;
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < cols; column++) {
                if (mask.get(ValueLayout.JAVA_BYTE, (long) row * cols + column) != 0) {
                    columns.add(column);
                    count++;
                }
            }
            pointers[row + 1] = SparseArrays.checkSize(SPARSE, "entries", count);
        }
        return new CsrPattern(cols, pointers, columns.build().toArray());
    }
}
