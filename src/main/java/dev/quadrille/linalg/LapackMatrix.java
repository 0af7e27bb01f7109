package dev.quadrille.linalg;

import dev.quadrille.device.cpu.blas.ArrayRoutines;
import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.runtime.HostBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column-major matrix in a workspace's host memory, in the layout that LAPACK expects. */
final class LapackMatrix implements Lapack.ArrayArgument {
    /** The tile size of a transpose. Two tiles fit in the L1 cache. */
    private static final int TILE_SIZE = 32;

    /** Below this element count, a Java loop is faster than an OpenBLAS call, even before the JIT compiler optimizes it. */
    private static final int MIN_NATIVE_SIZE = 8;

    /** A call for each column would cost more than the sums. */
    private static final int NORM_STRIP_COLUMNS = 8;

    private final LapackWorkspace workspace;
    private final @Nullable HostBuffer owner;
    private final MemorySegment elements;

    private final DType type;
    private final int rows;
    private final int cols;

    /** Computes the element at a row and column. */
    @FunctionalInterface
    interface ElementGenerator {
        double computeElement(int row, int col);
    }

    /** {@code owner} is null if {@code elements} is a slice of the workspace's scratch block. */
    LapackMatrix(
            LapackWorkspace workspace,
            @Nullable HostBuffer owner,
            MemorySegment elements,
            DType type,
            int rows,
            int cols) {
        this.workspace = workspace;
        this.owner = owner;
        this.elements = elements;

        this.type = type;
        this.rows = rows;
        this.cols = cols;
    }

    @Override
    public MemorySegment segment() {
        return elements;
    }

    @Nullable
    HostBuffer owner() {
        return owner;
    }

    DType type() {
        return type;
    }

    int rows() {
        return rows;
    }

    int cols() {
        return cols;
    }

    int size() {
        return rows * cols;
    }

    /** The leading dimension, which LAPACK requires to be positive even for zero rows. */
    int leadingDimension() {
        return Math.max(1, rows);
    }

    Lapack lapack() {
        return new Lapack(workspace.problem().name(), type);
    }

    /** The routines for which each pair of rows holds the real and the imaginary parts of one complex row. */
    Lapack complexLapack() {
        return new Lapack(workspace.problem().name(), type == DType.F32 ? DType.C64 : DType.C128);
    }

    /** The elements from ({@code row}, {@code col}) on, as an array with this matrix's leading dimension. */
    Lapack.ArrayArgument sliceFrom(int row, int col) {
        return () -> segment().asSlice(getOffset(col) + (long) row * type.bytes());
    }

    /** Runs {@link Lapack#callWithWorkspace} with a work array from the memory budget. */
    void completeWithWork(String routine, Object... arguments) {
        List<LapackMatrix> arrays = new ArrayList<>();
        lapack().callWithWorkspace(
                        routine,
                        size -> {
                            arrays.add(allocate(size, 1));
                            return arrays.getLast();
                        },
                        arguments);
        for (LapackMatrix array : arrays) {
            array.release();
        }
    }

    double get(int row, int col) {
        return get(col * rows + row);
    }

    double get(int index) {
        return readElement(type, elements, index);
    }

    void set(int row, int col, double value) {
        set(col * rows + row, value);
    }

    void set(int index, double value) {
        if (type == DType.F64) {
            elements.setAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, index, value);
        } else if (type == DType.F32) {
            elements.setAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, index, (float) value);
        } else {
            type.write(elements, index, type.bitsOf(value));
        }
    }

    /** Allocates an uninitialized matrix of the same type. */
    LapackMatrix allocate(int newRows, int newCols) {
        return workspace.allocate(type, newRows, newCols);
    }

    LapackMatrix allocateZeros(int newRows, int newCols) {
        LapackMatrix result = allocate(newRows, newCols);
        result.elements.fill((byte) 0);
        return result;
    }

    /** Allocates a zeroed {@code I32} vector, for pivots or integer work arrays. */
    LapackMatrix allocateIntegers(int count) {
        LapackMatrix result = workspace.allocate(DType.I32, count, 1);
        result.elements.fill((byte) 0);
        return result;
    }

    LapackMatrix generate(int newRows, int newCols, ElementGenerator generator) {
        return allocate(newRows, newCols).fill(generator);
    }

    LapackMatrix fill(ElementGenerator generator) {
        for (int col = 0; col < cols; col++) {
            for (int row = 0; row < rows; row++) {
                set(row, col, generator.computeElement(row, col));
            }
        }
        return this;
    }

    LapackMatrix copy() {
        return allocate(rows, cols).copyFrom(type, elements);
    }

    LapackMatrix transpose() {
        return allocate(cols, rows).transposeFrom(type, elements);
    }

    /** Copies the first {@code newRows} rows, with zeros below the given {@code diagonal}, which is 0 or negative. */
    LapackMatrix copyUpperTriangle(int newRows, int diagonal) {
        LapackMatrix result = allocate(newRows, cols);
        lapack().callWithoutLock(
                        "lacpy", 'A', newRows, cols, this, leadingDimension(), result, result.leadingDimension());
        return result.clearBelow(diagonal);
    }

    /** As {@link #copyUpperTriangle} for the main diagonal, but it may overwrite this matrix. */
    LapackMatrix toUpperTriangle(int newRows) {
        return newRows == rows ? clearBelow(0) : copyUpperTriangle(newRows, 0);
    }

    private LapackMatrix clearBelow(int diagonal) {
        int firstRow = 1 - diagonal;
        if (firstRow < rows) {
            lapack().callWithoutLock("laset", 'L', rows - firstRow, cols, 0.0, 0.0, sliceFrom(firstRow, 0), rows);
        }
        return this;
    }

    /** Copies the first {@code newCols} columns, with ones on the diagonal and zeros above it. */
    LapackMatrix copyUnitLowerTriangle(int newCols) {
        LapackMatrix result = allocate(rows, newCols).copyFrom(type, elements);
        lapack().callWithoutLock("laset", 'U', rows, newCols, 0.0, 1.0, result, leadingDimension());
        return result;
    }

    /** Sets the elements above the diagonal to zero. */
    void clearStrictUpperTriangle() {
        if (cols > 1) {
            lapack().callWithoutLock("laset", 'U', rows, cols - 1, 0.0, 0.0, sliceFrom(0, 1), leadingDimension());
        }
    }

    /** The column-major elements. */
    double[] toArray() {
        double[] values = new double[size()];
        readElements(0, values);
        return values;
    }

    /** Sets the column-major elements to the first of {@code values}. */
    LapackMatrix copyFrom(double[] values) {
        return copyFrom(DType.F64, MemorySegment.ofArray(values));
    }

    double[] getDiagonal() {
        LapackMatrix diagonal = allocate(Math.min(rows, cols), 1);
        lapack().callWithoutLock("lacpy", 'A', 1, diagonal.rows, this, rows + 1, diagonal, 1);
        return diagonal.toArray();
    }

    /** Multiplies column j by {@code factors[j]}, which the type must represent. */
    void scaleColumns(double[] factors) {
        // The routine scales the columns alone if their ratio is 0 and that of the rows is 1.
        LapackMatrix columnFactors = allocate(cols, 1).copyFrom(factors);
        lapack().callWithoutLock(
                        "laqge",
                        rows,
                        cols,
                        this,
                        leadingDimension(),
                        Lapack.UNUSED,
                        columnFactors,
                        1.0,
                        0.0,
                        1.0,
                        'N');
    }

    /** Multiplies element (i, j) of a square matrix by {@code factors[i] * factors[j]}. */
    void scaleSymmetrically(double[] factors) {
        LapackMatrix scales = allocate(cols, 1).copyFrom(factors);
        lapack().callWithoutLock("laqge", rows, cols, this, leadingDimension(), scales, scales, 0.0, 0.0, 1.0, 'N');
    }

    /** Sets column {@code col} to column {@code sourceCol} of {@code source}, which has the same type and rows. */
    void copyColumn(int col, LapackMatrix source, int sourceCol) {
        MemorySegment.copy(source.elements, getOffset(sourceCol), elements, getOffset(col), getOffset(1));
    }

    void swapColumns(int first, int second) {
        for (int row = 0; row < rows; row++) {
            double value = get(row, first);
            set(row, first, get(row, second));
            set(row, second, value);
        }
    }

    /** Copies column-major elements from {@code source}, converting their type. */
    LapackMatrix copyFrom(DType sourceType, MemorySegment source) {
        if (sourceType == type) {
            MemorySegment.copy(source, 0, elements, 0, (long) size() * type.bytes());
        } else {
            for (int i = 0; i < size(); i++) {
                set(i, readElement(sourceType, source, i));
            }
        }
        return this;
    }

    /** Copies row-major elements from {@code source}, converting their type. */
    LapackMatrix transposeFrom(DType sourceType, MemorySegment source) {
        if (rows == 1 || cols == 1) {
            return copyFrom(sourceType, source);
        }
        if (sourceType == type && size() >= 2 * MIN_NATIVE_SIZE) {
            ArrayRoutines.transpose(type, rows, cols, source.address(), cols, elements.address(), rows);
            return this;
        }
        for (long firstRow = 0; firstRow < rows; firstRow += TILE_SIZE) {
            int endRow = (int) Math.min(rows, firstRow + TILE_SIZE);
            for (int col = 0; col < cols; col++) {
                for (int row = (int) firstRow; row < endRow; row++) {
                    set(row, col, readElement(sourceType, source, row * cols + col));
                }
            }
        }
        return this;
    }

    /** Whether no element is NaN or infinite. */
    boolean isFinite() {
        return Double.isFinite(sumMagnitudes(0, size())) || Double.isFinite(findMaxAbs());
    }

    /** The largest absolute value, or NaN if any element is NaN. */
    double findMaxAbs() {
        return findMaxAbsInRange(0, size());
    }

    double findColumnMaxAbs(int col) {
        return findMaxAbsInRange(col * rows, (col + 1) * rows);
    }

    /** As {@link #findColumnMaxAbs}, but faster; the result is unspecified if the column has a NaN. */
    double findFiniteColumnMaxAbs(int col) {
        return rows < MIN_NATIVE_SIZE
                ? findColumnMaxAbs(col)
                : ArrayRoutines.findMaxMagnitude(type, elements.address() + getOffset(col), rows);
    }

    /** The Euclidean norm of the first {@code count} elements of column {@code col}. */
    double computeColumnNorm(int col, int count) {
        return ArrayRoutines.computeNorm(type, elements.address() + getOffset(col), count);
    }

    double sumColumnMagnitudes(int col) {
        return sumMagnitudes(col * rows, rows);
    }

    /** The sum of absolute values of each row, with column j multiplied by {@code weights[j]}. */
    double[] sumRowMagnitudes(double[] weights) {
        double[] sums = new double[rows];
        double[] column = new double[rows];
        for (int col = 0; col < cols; col++) {
            readElements(col * rows, column);
            addMagnitudes(column, weights[col], sums);
        }
        return sums;
    }

    double computeOneNorm() {
        double norm = 0;
        for (int col = 0; col < cols; col++) {
            norm = Math.max(norm, sumColumnMagnitudes(col));
        }
        return norm;
    }

    /**
     * An upper bound on the 1-norm of a square matrix, within a factor of {@link #NORM_STRIP_COLUMNS}. It is NaN unless the
     * matrix is zero outside {@code triangle} and has no NaN.
     */
    double boundTriangleNorm(Triangle triangle) {
        double norm = 0;
        for (int first = 0; first < cols && !Double.isNaN(norm); first += NORM_STRIP_COLUMNS) {
            int end = Math.min(cols, first + NORM_STRIP_COLUMNS);
            norm = Math.max(norm, sumMagnitudes(first * rows, (end - first) * rows));
            norm = isTriangular(triangle, first, end) ? norm : Double.NaN;
        }
        return norm;
    }

    /** Whether every element of a square matrix outside {@code triangle} is zero. A complex one has twice the rows. */
    boolean isTriangular(Triangle triangle) {
        return isTriangular(triangle, 0, cols);
    }

    private boolean isTriangular(Triangle triangle, int firstCol, int endCol) {
        for (int col = firstCol; col < endCol; col++) {
            int start = triangle == Triangle.UPPER ? (col + 1) * (rows / cols) : 0;
            int end = triangle == Triangle.UPPER ? rows : col * (rows / cols);
            if (sumMagnitudes(col * rows + start, end - start) != 0) {
                return false;
            }
        }
        return true;
    }

    /** Adds {@code factor} times {@code other}, which has this size and type. */
    void addScaled(double factor, LapackMatrix other) {
        if (size() >= MIN_NATIVE_SIZE) {
            ArrayRoutines.addScaled(type, other.elements.address(), elements.address(), size(), factor);
            return;
        }
        for (int i = 0; i < size(); i++) {
            set(i, get(i) + factor * other.get(i));
        }
    }

    /** Multiplies {@code count} elements from index {@code start} on by {@code factor}, which the type must represent. */
    void scale(int start, int count, double factor) {
        if (count >= MIN_NATIVE_SIZE) {
            ArrayRoutines.scale(type, elements.address() + (long) start * type.bytes(), count, factor);
            return;
        }
        for (int i = start; i < start + count; i++) {
            set(i, get(i) * factor);
        }
    }

    /** Releases the memory before the workspace is closed. */
    void release() {
        workspace.release(this);
    }

    // The JIT compiler vectorizes this loop on arrays, but not on a segment.
    private static void addMagnitudes(double[] values, double weight, double[] sums) {
        for (int i = 0; i < sums.length; i++) {
            sums[i] += weight * Math.abs(values[i]);
        }
    }

    private void readElements(int start, double[] target) {
        if (type == DType.F64) {
            MemorySegment.copy(
                    elements, ValueLayout.JAVA_DOUBLE_UNALIGNED, (long) start * Double.BYTES, target, 0, target.length);
            return;
        }
        for (int index = 0; index < target.length; index++) {
            target[index] = get(start + index);
        }
    }

    private long getOffset(int col) {
        return (long) col * rows * type.bytes();
    }

    private double sumMagnitudes(int start, int count) {
        if (count >= MIN_NATIVE_SIZE) {
            return ArrayRoutines.sumMagnitudes(type, elements.address() + (long) start * type.bytes(), count);
        }
        double sum = 0;
        for (int i = start; i < start + count; i++) {
            sum += Math.abs(get(i));
        }
        return sum;
    }

    // Absolute values have the same order as their bits, with NaN last, and an integer maximum is several times faster.
    private double findMaxAbsInRange(int start, int end) {
        if (end - start >= MIN_NATIVE_SIZE) {
            // The library's maximum may skip a NaN, which its sum cannot.
            return Double.isNaN(sumMagnitudes(start, end - start))
                    ? Double.NaN
                    : ArrayRoutines.findMaxMagnitude(
                            type, elements.address() + (long) start * type.bytes(), end - start);
        }
        long bits = 0;
        for (int i = start; i < end; i++) {
            bits = Math.max(bits, Double.doubleToRawLongBits(get(i)) & Long.MAX_VALUE);
        }
        return Double.longBitsToDouble(bits);
    }

    private static double readElement(DType type, MemorySegment elements, int index) {
        if (type == DType.F64) {
            return elements.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, index);
        }
        return type == DType.F32
                ? elements.getAtIndex(ValueLayout.JAVA_FLOAT_UNALIGNED, index)
                : type.toDouble(type.read(elements, index));
    }
}
