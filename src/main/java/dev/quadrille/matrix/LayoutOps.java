package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.findComposite;
import static dev.quadrille.matrix.MatrixInternals.isComposite;
import static dev.quadrille.matrix.MatrixInternals.mapPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.indexing.IndexNodes;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.ops.Diagonals;
import dev.quadrille.matrix.ops.LayoutTransforms;
import dev.quadrille.matrix.ops.PaddedWindow;
import dev.quadrille.matrix.ops.RowGroups;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.matrix.tensor.TensorAxisOps;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import dev.quadrille.matrix.tensor.TensorWindow;
import java.util.function.BiFunction;
import java.util.stream.LongStream;

/** Operations that change the shape or the order of the elements. Rows and columns are the last two axes. */
public sealed interface LayoutOps extends MatrixMetadata permits Matrix {
    /**
     * The elements in row-major order as {@code rows} x {@code cols}; one size may be -1, and is then inferred.
     * {@snippet :
     * arange(6).reshape(2, -1)
     * }
     */
    default Matrix reshape(long rows, long cols) {
        if (isComposite(this)) {
            return mapParts(
                    this,
                    part -> part.ndim() == 2
                            ? part.reshape(rows, cols)
                            : TensorLayoutOps.reshape(part, new long[] {rows, cols}));
        }

        return Matrix.of(LayoutTransforms.reshape(captureNode(this), rows, cols), AxisNames.of(this));
    }

    /**
     * All elements in row-major order, as a column.
     * {@snippet :
     * matrix("1 2; 3 4").flatten()
     * }
     */
    default Matrix flatten() {
        return reshape(size(), 1);
    }

    /**
     * An equal matrix that can be modified independently.
     * {@snippet :
     * matrix("1 2; 3 4").copy()
     * }
     */
    default Matrix copy() {
        if (isComposite(this)) {
            return mapPlanes(this, Matrix::copy);
        }

        Matrix copy = Matrix.of(Views.snapshot(captureNode(this)), AxisNames.of(this));
        // Another process can modify a mapped file at any time.
        return peekNode(copy).readsMappedFile() ? copy.eval() : copy;
    }

    /**
     * The main diagonal, as a column.
     * {@snippet :
     * matrix("1 2; 3 4").diag()
     * }
     */
    default Matrix diag() {
        return diag(0);
    }

    /** The diagonal at offset {@code k} above the main one, or below it if {@code k} is negative, as a column. */
    default Matrix diag(long k) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.diag(k));
        }

        return ndim() > 2
                ? TensorAxisOps.extractDiagonals((Matrix) this, k)
                : Matrix.of(Diagonals.extract(captureNode(this), k));
    }

    /**
     * The upper triangle, with zeros below the main diagonal.
     * {@snippet :
     * matrix("1 2; 3 4").triu()
     * }
     */
    default Matrix triu() {
        return triu(0);
    }

    /** The upper triangle, with zeros below diagonal {@code k}. */
    default Matrix triu(long k) {
        if (isComposite(this)) {
            return mapParts(this, part -> part.ndim() == 2 ? part.triu(k) : TensorWindow.maskTriangle(Op.GE, part, k));
        }

        return Matrix.of(Diagonals.maskTriangle(Op.GE, captureNode(this), k), AxisNames.of(this));
    }

    /**
     * The lower triangle, with zeros above the main diagonal.
     * {@snippet :
     * matrix("1 2; 3 4").tril()
     * }
     */
    default Matrix tril() {
        return tril(0);
    }

    /** The lower triangle, with zeros above diagonal {@code k}. */
    default Matrix tril(long k) {
        if (isComposite(this)) {
            return mapParts(this, part -> part.ndim() == 2 ? part.tril(k) : TensorWindow.maskTriangle(Op.LE, part, k));
        }

        return Matrix.of(Diagonals.maskTriangle(Op.LE, captureNode(this), k), AxisNames.of(this));
    }

    /**
     * Reverses {@code axis}: the order of the rows (axis 0) or of the columns (axis 1).
     * {@snippet :
     * matrix("1 2; 3 4").flip(0)
     * }
     *
     * @param axis 0 reverses the order of the rows, 1 that of the columns
     */
    default Matrix flip(int axis) {
        if (isComposite(this)) {
            return mapParts(this, part -> part.ndim() == 2 ? part.flip(axis) : TensorLayoutOps.flip(part, axis));
        }

        Axis resolvedAxis = Axis.fromNumber("flip", axis);
        return BlockSelection.alongAxis(
                        peekNode(this),
                        resolvedAxis,
                        AxisSlice.reversed(IndexNodes.getAxisSize(peekNode(this), resolvedAxis)))
                .select(this);
    }

    /**
     * Shifts circularly by {@code down} rows and {@code right} columns.
     * {@snippet :
     * arange(9).reshape(3, 3).roll(0, 1)
     * }
     */
    default Matrix roll(long down, long right) {
        if (isComposite(this)) {
            return mapParts(
                    this,
                    part -> part.ndim() == 2
                            ? part.roll(down, right)
                            : TensorWindow.forShift(part, down, right).extend(Edge.WRAP));
        }

        return PaddedWindow.forShift(captureNode(this), down, right).toRolledMatrix(this);
    }

    /**
     * Shifts by {@code down} rows and {@code right} columns, and fills with zeros.
     * {@snippet :
     * arange(9).reshape(3, 3).shift(1, 0, Edge.REFLECT)
     * }
     */
    default Matrix shift(long down, long right) {
        return shift(down, right, Edge.ZERO);
    }

    /** Shifts by {@code down} rows and {@code right} columns, and fills with {@code fill}. */
    default Matrix shift(long down, long right, double fill) {
        if (isComposite(this)) {
            return fillParts((part, isImag) -> part.ndim() == 2
                    ? part.shift(down, right, isImag ? 0 : fill)
                    : TensorWindow.forShift(part, down, right).fillOutside(isImag ? 0 : fill));
        }

        return PaddedWindow.forShift(captureNode(this), down, right).toMatrix(this, fill);
    }

    /** Shifts by {@code down} rows and {@code right} columns, and fills with {@code fill}. */
    default Matrix shift(long down, long right, long fill) {
        if (isComposite(this)) {
            return isComplex(this)
                    ? shift(down, right, (double) fill)
                    : TensorWindow.forShift((Matrix) this, down, right).fillOutside("shift", fill);
        }

        return PaddedWindow.forShift(captureNode(this), down, right).toMatrix("shift", this, fill);
    }

    /** Shifts by {@code down} rows and {@code right} columns, and fills by the boundary condition {@code edge}. */
    default Matrix shift(long down, long right, Edge edge) {
        if (isComposite(this)) {
            return mapParts(
                    this,
                    part -> part.ndim() == 2
                            ? part.shift(down, right, edge)
                            : TensorWindow.forShift(part, down, right).extend(edge));
        }

        return PaddedWindow.forShift(captureNode(this), down, right).toMatrix(this, edge);
    }

    /**
     * Pads both ends of every axis with {@code width} zeros.
     * {@snippet :
     * matrix("1 2; 3 4").pad(1)
     * }
     */
    default Matrix pad(long width) {
        return pad(width, Edge.ZERO);
    }

    /** Pads both ends of every axis with {@code width} elements, by the boundary condition {@code edge}. */
    default Matrix pad(long width, Edge edge) {
        if (ndim() > 2) {
            return mapParts(
                    this,
                    part -> TensorWindow.forPadding(
                                    part,
                                    LongStream.generate(() -> width)
                                            .limit(2L * ndim())
                                            .toArray())
                            .extend(edge));
        }

        return pad(width, width, width, width, edge);
    }

    /** Pads with {@code rows} rows of zeros above and below, and {@code cols} columns of zeros left and right. */
    default Matrix pad(long rows, long cols) {
        return pad(rows, rows, cols, cols);
    }

    /**
     * Pads with zeros, with a width for each side.
     *
     * @param top the number of rows added above
     * @param bottom the number of rows added below
     * @param left the number of columns added on the left
     * @param right the number of columns added on the right
     */
    default Matrix pad(long top, long bottom, long left, long right) {
        return pad(top, bottom, left, right, Edge.ZERO);
    }

    /** Pads with {@code fill}, with a width for each side. */
    default Matrix pad(long top, long bottom, long left, long right, double fill) {
        if (isComposite(this)) {
            return fillParts((part, isImag) -> part.ndim() == 2
                    ? part.pad(top, bottom, left, right, isImag ? 0 : fill)
                    : TensorWindow.forPadding(part, top, bottom, left, right).fillOutside(isImag ? 0 : fill));
        }

        return PaddedWindow.forPadding(captureNode(this), top, bottom, left, right)
                .toMatrix(this, fill);
    }

    /** Pads with {@code fill}, with a width for each side. */
    default Matrix pad(long top, long bottom, long left, long right, long fill) {
        if (isComposite(this)) {
            return isComplex(this)
                    ? pad(top, bottom, left, right, (double) fill)
                    : TensorWindow.forPadding((Matrix) this, top, bottom, left, right)
                            .fillOutside("pad", fill);
        }

        return PaddedWindow.forPadding(captureNode(this), top, bottom, left, right)
                .toMatrix("pad", this, fill);
    }

    /** Pads by the boundary condition {@code edge}, with a width for each side. */
    default Matrix pad(long top, long bottom, long left, long right, Edge edge) {
        if (isComposite(this)) {
            return mapParts(
                    this,
                    part -> part.ndim() == 2
                            ? part.pad(top, bottom, left, right, edge)
                            : TensorWindow.forPadding(part, top, bottom, left, right)
                                    .extend(edge));
        }

        return PaddedWindow.forPadding(captureNode(this), top, bottom, left, right)
                .toMatrix(this, edge);
    }

    /**
     * Repeats the matrix {@code down} times along axis 0 and {@code across} times along axis 1.
     * {@snippet :
     * matrix("1 2; 3 4").tile(2, 3)
     * }
     */
    default Matrix tile(long down, long across) {
        if (isComposite(this)) {
            return mapParts(
                    this,
                    part -> part.ndim() == 2
                            ? part.tile(down, across)
                            : TensorWindow.forTiling(part, down, across).extend(Edge.WRAP));
        }

        return Matrix.of(LayoutTransforms.tile("tile", captureNode(this), down, across), AxisNames.of(this));
    }

    /**
     * For each label in this vector, an {@code F64} row that is 1 in the label's column and 0 in the others.
     * {@snippet :
     * column(0, 2, 1).oneHot(3)
     * }
     *
     * @param classes the number of distinct labels, which run from 0 to {@code classes - 1}
     */
    default Matrix oneHot(long classes) {
        return Matrix.of(RowGroups.of("oneHot", captureNode(this), classes).oneHot());
    }

    /**
     * Row i becomes rows {@code i - context} to {@code i + context} side by side, with the edge rows repeated.
     * {@snippet :
     * arange(9).reshape(3, 3).expandFrames(1)
     * }
     */
    default Matrix expandFrames(long context) {
        return Matrix.of(LayoutTransforms.expandFrames(captureNode(this), context), AxisNames.of(this));
    }

    /**
     * {@code out[i, j] = in[i, j / frames + (j % frames) * (cols / frames)]}.
     * {@snippet :
     * row(1, 2, 3, 4).interleaveFrames(2)
     * }
     */
    default Matrix interleaveFrames(long frames) {
        return LayoutTransforms.interleaveFrames(this, frames);
    }

    /**
     * The elements in row-major order with three to eight sizes; one size may be -1, and is then inferred.
     * {@snippet :
     * arange(24).reshape(2, 3, -1)
     * }
     */
    default Matrix reshape(long size0, long size1, long size2, long... moreSizes) {
        return reshape(Shapes.append(new long[] {size0, size1, size2}, moreSizes));
    }

    /** The elements in row-major order in {@code shape}, such as that of another matrix; one size may be -1. */
    default Matrix reshape(long[] shape) {
        return shape.length == 2
                ? reshape(shape[0], shape[1])
                : mapParts(this, part -> TensorLayoutOps.reshape(part, shape));
    }

    /**
     * Reorders the axes without copying: axis k of the result is axis {@code axes[k]} of this matrix.
     * {@snippet :
     * arange(24).reshape(2, 3, 4).permute(2, 0, 1)
     * }
     */
    default Matrix permute(int... axes) {
        return mapParts(this, part -> TensorLayoutOps.permute(part, axes));
    }

    /** Removes {@code axis}, which must have size 1. At least two dimensions must remain. */
    default Matrix squeeze(int axis) {
        return mapParts(this, part -> TensorLayoutOps.squeeze(part, axis));
    }

    /** Inserts an axis of size 1, which is number {@code axis} of the result; -1 appends it. */
    default Matrix expandDims(int axis) {
        return mapParts(this, part -> TensorLayoutOps.expandDims("expandDims", part, axis));
    }

    /** Shifts circularly along three or more axes, with one distance for each of the last axes. */
    default Matrix roll(long shift0, long shift1, long shift2, long... moreShifts) {
        long[] shifts = Shapes.append(new long[] {shift0, shift1, shift2}, moreShifts);
        return mapParts(this, part -> TensorWindow.forShift(part, shifts).extend(Edge.WRAP));
    }

    /** Repeats the matrix along three or more axes. Axes of size 1 are first prepended if it has fewer. */
    default Matrix tile(long count0, long count1, long count2, long... moreCounts) {
        long[] counts = Shapes.append(new long[] {count0, count1, count2}, moreCounts);
        Matrix source = reshape(Shapes.prependOnes(shape(), Math.max(ndim(), counts.length)));
        return mapParts(source, part -> TensorWindow.forTiling(part, counts).extend(Edge.WRAP));
    }

    /** Applies {@code function} to each part, with whether it is the imaginary one, which a real fill value leaves 0. */
    private Matrix fillParts(BiFunction<Matrix, Boolean, Matrix> function) {
        return findComposite(this) instanceof ComplexParts parts
                ? ComplexParts.wrap(function.apply(parts.real(), false), function.apply(parts.imag(), true))
                : function.apply((Matrix) this, false);
    }
}
