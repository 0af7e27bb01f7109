package dev.quadrille.formula;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A matrix with NumPy's number of dimensions and reference semantics.
 *
 * <p>An array of rank 0 is stored as 1 x 1, and one of rank 1 as a row or a column. A write is visible through every
 * name of the array and through its views, but never changes a {@code Matrix} that the caller passed in.
 */
final class FormulaArray {
    private final int rank;
    private final boolean isFromJava;
    private final @Nullable View view;

    /** The array that is not a view, at the end of the chain of bases. */
    private final FormulaArray root;

    private Matrix matrix;

    /** Whether {@code matrix} was copied by this array, so that writing to it changes no other value. */
    private boolean ownsMatrix;

    /** Of a root, the number of writes; of a view, the root's count when {@code matrix} was selected. */
    private long writeCount;

    /** Selects elements of a base array. */
    interface View {
        FormulaArray base();

        /** Computes the view's elements from the base. */
        FormulaArray select();

        /** Stores new elements of the view in the base. */
        void write(FormulaArray elements);
    }

    private record FunctionView(FormulaArray base, Supplier<FormulaArray> selector, Consumer<FormulaArray> writer)
            implements View {
        @Override
        public FormulaArray select() {
            return selector.get();
        }

        @Override
        public void write(FormulaArray elements) {
            writer.accept(elements);
        }
    }

    private FormulaArray(Matrix matrix, int rank, boolean isFromJava, @Nullable View view) {
        this.matrix = matrix;
        this.rank = rank;
        this.isFromJava = isFromJava;
        this.view = view;
        this.root = view == null ? this : view.base().root;
        this.writeCount = root.writeCount;
    }

    /** A {@code rank} of 2 or more stands for the matrix's own number of dimensions. */
    static FormulaArray of(Matrix matrix, int rank) {
        return new FormulaArray(matrix, rank < 2 ? rank : matrix.ndim(), false, null);
    }

    /** Returns an array of this rank, for the result of an element-wise operation on this array's matrix. */
    FormulaArray withMatrix(Matrix result) {
        return new FormulaArray(result, rank, false, null);
    }

    static FormulaArray of(Matrix matrix) {
        return of(matrix, 2);
    }

    /** Wraps a caller's variable, for which it is unknown whether a column is meant as a vector. */
    static FormulaArray fromJava(Matrix matrix) {
        return new FormulaArray(matrix, matrix.ndim(), true, null);
    }

    /** Returns the elements of {@code matrix} in {@code shape}, in which one size may be -1. */
    static FormulaArray ofShape(Matrix matrix, long... shape) {
        if (shape.length >= 2) {
            return of(matrix.reshape(shape));
        }
        long size = shape.length == 0 ? 1 : shape[0];
        boolean keepsOrientation = isVector(matrix) && (size == -1 || size == matrix.size());
        return of(keepsOrientation ? matrix.copy() : matrix.reshape(size, 1), shape.length);
    }

    /** {@code matrix} holds the current elements of {@code view}. */
    static FormulaArray createView(View view, Matrix matrix, int rank) {
        return new FormulaArray(matrix, rank, false, view);
    }

    /** Returns the {@link View} of this array with the given implementations of its methods. */
    FormulaArray createView(Supplier<FormulaArray> selector, Consumer<FormulaArray> writer) {
        FormulaArray selected = selector.get();
        return createView(new FunctionView(this, selector, writer), selected.matrix, selected.rank);
    }

    static boolean isVector(Matrix matrix) {
        return (matrix.rows() == 1 || matrix.cols() == 1) && matrix.ndim() == 2;
    }

    Matrix getMatrix() {
        if (view != null && writeCount != root.writeCount) {
            matrix = view.select().matrix;
            ownsMatrix = false;
            writeCount = root.writeCount;
        }
        return matrix;
    }

    int getRank() {
        return rank;
    }

    /** Returns 0 for a 1 x 1 matrix from Java, which has no other form for a scalar matrix, and otherwise the rank. */
    int getBroadcastRank() {
        return isFromJava && matrix.size() == 1 ? 0 : rank;
    }

    /** Whether values of {@code source} type can be stored by NumPy's casting rule {@code same_kind}. */
    boolean canStore(DType source) {
        DType type = getType();
        return type == source
                || source == DType.BOOL
                || type.isComplex()
                || (type.isFloating() && !source.isComplex())
                || (type.isInteger() && source.isInteger());
    }

    long getSize() {
        return matrix.size();
    }

    DType getType() {
        return matrix.dtype();
    }

    long[] getShape() {
        return switch (rank) {
            case 0 -> new long[0];
            case 1 -> new long[] {matrix.size()};
            default -> matrix.shape();
        };
    }

    boolean isFromJava() {
        return isFromJava;
    }

    /** Whether an array of rank 1 is stored as a row. */
    boolean isRow() {
        return matrix.cols() != 1;
    }

    /** Returns the matrix, with an array of rank 1 as a row. */
    Matrix toRow() {
        return rank == 1 && matrix.rows() != 1 ? getMatrix().t() : getMatrix();
    }

    /** Returns the matrix, with an array of rank 1 as a column. */
    Matrix toColumn() {
        return rank == 1 && isRow() ? getMatrix().t() : getMatrix();
    }

    /** Returns all elements as one column without names. */
    Matrix flatten() {
        return getMatrix().flatten().withColumnNames().withRowNames();
    }

    FormulaArray copy() {
        return of(getMatrix().copy(), rank);
    }

    /** Returns a view with {@code shape}. */
    FormulaArray reshape(long... shape) {
        return createView(() -> ofShape(getMatrix(), shape), this::replaceElements);
    }

    /** Returns a view with the axes in reverse order. */
    FormulaArray transpose() {
        if (rank == 2) {
            return createView(
                    () -> of(getMatrix().t()),
                    written -> replaceElements(of(written.getMatrix().t())));
        }
        return rank < 2
                ? this
                : permute(IntStream.range(0, rank).map(axis -> rank - 1 - axis).toArray());
    }

    /** Returns a view whose axis {@code i} is this array's axis {@code axes[i]}. */
    FormulaArray permute(int[] axes) {
        if (rank < 2) {
            return this;
        }
        int[] inverse = new int[axes.length];
        for (int axis = 0; axis < axes.length; axis++) {
            inverse[axes[axis]] = axis;
        }
        return createView(
                () -> of(getMatrix().permute(axes)),
                written -> replaceElements(of(written.getMatrix().permute(inverse))));
    }

    /** Lets {@code writer} change the matrix in place. */
    void write(Consumer<Matrix> writer) {
        Matrix target = getWritableMatrix();
        writer.accept(target);
        commitWrite(target, true);
    }

    /** As {@link #write}, for a block of the matrix. */
    void writeBlock(Range rows, Range columns, Matrix source) {
        Matrix target = getWritableMatrix();
        target.set(rows, columns, source);
        commitWrite(target, true);
    }

    private Matrix getWritableMatrix() {
        Matrix current = getMatrix();
        return ownsMatrix ? current : current.copy();
    }

    /** Replaces all elements by those of {@code source}, which has the same size and type. */
    void replaceElements(FormulaArray source) {
        Matrix elements = source.getMatrix();
        commitWrite(hasStoredShape(elements) ? elements.copy() : elements.reshape(matrix.shape()), false);
    }

    /** As {@link #replaceElements}, for a {@code temporary} that no other value references. */
    void takeElements(FormulaArray temporary) {
        Matrix elements = temporary.getMatrix();
        commitWrite(hasStoredShape(elements) ? elements : elements.reshape(matrix.shape()), false);
    }

    private boolean hasStoredShape(Matrix elements) {
        return Arrays.equals(elements.shape(), matrix.shape());
    }

    private void commitWrite(Matrix written, boolean isOwned) {
        if (view == null) {
            writeCount++;
        } else {
            view.write(of(written, rank));
            writeCount = root.writeCount;
        }
        matrix = written;
        ownsMatrix = isOwned;
    }

    /** Returns the shape as NumPy prints it, such as {@code (3,)}. */
    String formatShape() {
        return ArrayShapes.formatShape(getShape());
    }
}
