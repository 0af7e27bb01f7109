package dev.quadrille.sparse;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.SliceParser;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.state.MatrixContainer;
import dev.quadrille.sparse.csr.CsrCombination;
import dev.quadrille.sparse.csr.CsrMatrix;
import dev.quadrille.sparse.csr.CsrProduct;
import dev.quadrille.sparse.csr.CsrSelection;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.List;

/**
 * An immutable {@code F32} or {@code F64} matrix that stores only its entries, in compressed sparse row order. Every other
 * element is an exact zero, even in a product with infinity or NaN.
 *
 * <p>Arithmetic on the values is lazy and differentiable. It never changes which entries are stored, so an entry may be 0.
 */
public final class SparseMatrix implements MatrixContainer {
    private static final int PRINTED_ENTRIES = 10;

    private final CsrMatrix csr;
    private final Matrix values;

    /** Internal: wraps {@code csr}. */
    public SparseMatrix(CsrMatrix csr) {
        this.csr = csr;
        this.values = Matrix.of(csr.values());
    }

    /** Internal: the storage. */
    public CsrMatrix csr() {
        // Throws if the scope that created this matrix has ended.
        Node _ = captureNode(values);
        return csr;
    }

    @Override
    public List<Matrix> listMatrices() {
        return List.of(values);
    }

    /** The number of rows. */
    public long rows() {
        return csr.pattern().rows();
    }

    /** The number of columns. */
    public long cols() {
        return csr.pattern().cols();
    }

    /** The number of stored entries, including those whose value is 0. */
    public long nnz() {
        return csr.pattern().entryCount();
    }

    /** The type of the values. */
    public DType dtype() {
        return values.dtype();
    }

    /** The name of the device that stores the values and computes products. */
    public String device() {
        return values.device();
    }

    /** The values of the entries as a column, ordered by row and then by column. */
    public Matrix values() {
        return Matrix.of(csr().values());
    }

    /** The row of each entry, as an {@code I64} column in the order of {@link #values}. */
    public Matrix rowIndices() {
        return Matrix.of(csr.getRowIndices()).to(DType.I64);
    }

    /** The column of each entry, as an {@code I64} column in the order of {@link #values}. */
    public Matrix columnIndices() {
        return Matrix.of(csr.getColumnIndices()).to(DType.I64);
    }

    /** A matrix with the same entries and the given {@code values}: a column with one element for each entry, on whose device the result is. */
    public SparseMatrix withValues(Matrix values) {
        if (values.rows() != nnz() || values.cols() != 1) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "withValues",
                    "values must be " + nnz() + " x 1, with one element for each entry, but is " + formatShape(values));
        }
        return new SparseMatrix(
                csr.withValues(Elementwise.cast(captureNode(values), CsrMatrix.getValueType(values.dtype()))));
    }

    /** The element at {@code row} and {@code column}. A negative index counts from the end. */
    public double get(long row, long column) {
        Node shape = createShapeNode();
        int entry = csr.pattern().findEntry((int) IndexChecks.resolve("get", row, shape, Axis.AXIS_0), (int)
                IndexChecks.resolve("get", column, shape, Axis.AXIS_1));
        return entry < 0 ? 0 : values.get(entry);
    }

    /** The dense matrix with the same elements. */
    public Matrix toDense() {
        long size = IndexChecks.multiplySizes("toDense", rows(), cols());
        Node flatIndices = captureNode(rowIndices().mul(cols()).add(columnIndices()));
        return Matrix.of(Views.reshape(Aggregates.scatterDistinct(flatIndices, csr().values(), size), rows(), cols()));
    }

    /** Converts the values to {@code type}, which is {@code F32} or {@code F64}. */
    public SparseMatrix to(DType type) {
        if (type != DType.F32 && type != DType.F64) {
            throw new QuadrilleException(ErrorCode.UNSUPPORTED, "to", "a sparse matrix is F32 or F64, not " + type);
        }
        return withValues(values.to(type));
    }

    /** A copy on {@code device}, such as {@code "cuda"}. */
    public SparseMatrix on(String device) {
        return withValues(values.on(device));
    }

    /** Evaluates the values, waits for them and returns this matrix. */
    public SparseMatrix eval() {
        values.eval();
        return this;
    }

    /** The same elements, treated as constants by gradients. */
    public SparseMatrix detach() {
        return withValues(values.detach());
    }

    /** The transpose. */
    public SparseMatrix t() {
        return new SparseMatrix(csr().transpose());
    }

    /** The sum with {@code other}, which has the same shape. */
    public SparseMatrix add(SparseMatrix other) {
        return new SparseMatrix(CsrCombination.add("add", csr(), other.csr()));
    }

    /** This matrix minus {@code other}, which has the same shape. */
    public SparseMatrix sub(SparseMatrix other) {
        return new SparseMatrix(CsrCombination.add("sub", csr(), other.neg().csr()));
    }

    /** The negation. */
    public SparseMatrix neg() {
        return withValues(values.neg());
    }

    /** The absolute value of each element. */
    public SparseMatrix abs() {
        return withValues(values.abs());
    }

    /** Multiplies each entry by {@code number}. */
    public SparseMatrix mul(double number) {
        return withValues(values.mul(number));
    }

    /** Multiplies each entry by the element of {@code other} at its position. A column scales the rows, and a row the columns. */
    public SparseMatrix mul(Matrix other) {
        return withValues(values.mul(sampleAtEntries("mul", other)));
    }

    /** The element-wise product with {@code other}, which has the same shape. */
    public SparseMatrix mul(SparseMatrix other) {
        return new SparseMatrix(CsrCombination.multiplyElements(csr(), other.csr()));
    }

    /** Divides each entry by {@code number}. */
    public SparseMatrix div(double number) {
        return withValues(values.div(number));
    }

    /** Divides each entry by the element of {@code other} at its position. A column scales the rows, and a row the columns. */
    public SparseMatrix div(Matrix other) {
        return withValues(values.div(sampleAtEntries("div", other)));
    }

    /** The matrix product with the dense matrix {@code other}. It is lazy, and element-wise operations on it are fused. */
    public Matrix matmul(Matrix other) {
        requireInnerSize(other.rows(), other.cols());
        return Matrix.of(csr().multiply(captureNode(other)), new AxisNames(List.of(), other.columnNames()));
    }

    /** The matrix product with {@code other}, computed on the host. */
    public SparseMatrix matmul(SparseMatrix other) {
        requireInnerSize(other.rows(), other.cols());
        return new SparseMatrix(CsrProduct.multiply(csr(), other.csr()));
    }

    /** The sum of all elements, as 1 x 1. */
    public Matrix sum() {
        return values.sum();
    }

    /** The dense sums of the columns ({@code axis} 0) as a row, or of the rows ({@code axis} 1) as a column. */
    public Matrix sum(int axis) {
        if (Axis.fromNumber("sum", axis) == Axis.AXIS_0) {
            return t().sum(1).t();
        }
        // Accumulating in F64 gives a long F32 row the accuracy of a dense sum.
        DeviceHandle device = csr.values().device();
        DType type = device.supportsF64() ? DType.F64 : dtype();
        return matmul(Matrix.of(Leaves.constant(device, type, cols(), 1, type.bitsOf(1.0))))
                .to(dtype());
    }

    /** The dense means of the columns ({@code axis} 0) as a row, or of the rows ({@code axis} 1) as a column. Zeros count. */
    public Matrix mean(int axis) {
        return sum(axis).div(Axis.fromNumber("mean", axis) == Axis.AXIS_0 ? rows() : cols());
    }

    /** The Frobenius norm, as 1 x 1. */
    public Matrix norm() {
        return values.norm();
    }

    /** The sum of the main diagonal, as 1 x 1. */
    public Matrix trace() {
        return diag().sum();
    }

    /** The main diagonal, as a dense column. */
    public Matrix diag() {
        CsrMatrix diagonal = CsrSelection.filter(csr(), (row, column, _) -> row == column);
        Node indices = SparseArrays.toNode(
                diagonal.pattern().columnIndices(), csr.values().device());
        return Matrix.of(Aggregates.scatterDistinct(indices, diagonal.values(), Math.min(rows(), cols())));
    }

    /** The entries on and above the main diagonal. */
    public SparseMatrix triu() {
        return triu(0);
    }

    /** The entries on and above diagonal {@code k}, which is positive above the main one. */
    public SparseMatrix triu(long k) {
        return new SparseMatrix(CsrSelection.filter(csr(), (row, column, _) -> column - row >= k));
    }

    /** The entries on and below the main diagonal. */
    public SparseMatrix tril() {
        return tril(0);
    }

    /** The entries on and below diagonal {@code k}, which is positive above the main one. */
    public SparseMatrix tril(long k) {
        return new SparseMatrix(CsrSelection.filter(csr(), (row, column, _) -> column - row <= k));
    }

    /** The same elements without the entries whose value is 0. */
    public SparseMatrix eliminateZeros() {
        double[] hostValues = values.toVector();
        return new SparseMatrix(CsrSelection.filter(csr(), (_, _, entry) -> hostValues[entry] != 0));
    }

    /** The block at the given {@code rows} and {@code columns}. */
    public SparseMatrix slice(Range rows, Range columns) {
        return new SparseMatrix(
                CsrSelection.slice(csr(), BlockSelection.resolve("slice", createShapeNode(), rows, columns)));
    }

    /** The block that {@code selection} gives in Python's syntax, such as {@code "1:-1, ::2"}. */
    public SparseMatrix slice(String selection) {
        return new SparseMatrix(CsrSelection.slice(csr(), SliceParser.parse("slice", selection, createShapeNode())));
    }

    /** The rows at the vector {@code indices}, which may repeat. A negative index counts from the end. */
    public SparseMatrix takeRows(Matrix indices) {
        return takeRows("takeRows", indices);
    }

    /** The rows at {@code indices}, which may repeat. A negative index counts from the end. */
    public SparseMatrix takeRows(long... indices) {
        return takeRows(MatrixFactory.fromRows(new long[][] {indices}));
    }

    /** The columns at the vector {@code indices}, which may repeat. A negative index counts from the end. */
    public SparseMatrix takeCols(Matrix indices) {
        return t().takeRows("takeCols", indices).t();
    }

    /** The columns at {@code indices}, which may repeat. A negative index counts from the end. */
    public SparseMatrix takeCols(long... indices) {
        return takeCols(MatrixFactory.fromRows(new long[][] {indices}));
    }

    /** The shape, type, device and entry count, followed by the first entries. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(csr.pattern().formatShape() + " " + dtype() + " sparse on " + device()
                + ", " + nnz() + (nnz() == 1 ? " entry" : " entries"));
        int[] pointers = csr.pattern().rowPointers();
        int row = 0;
        for (int entry = 0; entry < Math.min(nnz(), PRINTED_ENTRIES); entry++) {
            while (pointers[row + 1] <= entry) {
                row++;
            }
            double value = values.get(entry);
            text.append("\n  (" + row + ", " + csr.pattern().columnIndices()[entry] + ")  ")
                    .append(dtype() == DType.F32 ? Float.toString((float) value) : Double.toString(value));
        }
        return text + (nnz() > PRINTED_ENTRIES ? "\n  ..." : "");
    }

    private SparseMatrix takeRows(String operation, Matrix indices) {
        int rows = csr.pattern().rows();
        return new SparseMatrix(CsrSelection.takeRows(
                operation, csr(), CsrSelection.readIndices(operation, "indices", indices, -rows, rows)));
    }

    /** The elements of {@code dense} at the entries' positions. A gather clamps its indices, which broadcasts a size of 1. */
    private Matrix sampleAtEntries(String operation, Matrix dense) {
        if ((dense.rows() != rows() && dense.rows() != 1) || (dense.cols() != cols() && dense.cols() != 1)) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "cannot broadcast " + formatShape(dense) + " to the sparse "
                            + csr.pattern().formatShape()
                            + " matrix; each size must be equal or 1, and matmul is the matrix product");
        }
        if (dense.size() == 1) {
            return dense;
        }
        Node source = Elementwise.transfer(captureNode(dense), csr.values().device());
        return Matrix.of(Views.gather(operation, source, csr.getRowIndices(), csr.getColumnIndices()));
    }

    /** A node that is never evaluated, for the index checks that dense matrices use. */
    private Node createShapeNode() {
        return Leaves.constant(csr.values().device(), dtype(), rows(), cols(), 0);
    }

    private void requireInnerSize(long otherRows, long otherCols) {
        if (otherRows != cols()) {
            throw new QuadrilleException(
                    ErrorCode.INNER_SIZE_MISMATCH,
                    "matmul",
                    "cannot multiply " + csr.pattern().formatShape() + " by " + otherRows + " x " + otherCols
                            + "; the left needs as many columns as the right has rows (t() transposes)");
        }
    }
}
