package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.isComposite;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.graph.Axis;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.SliceParser;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.ops.AxisDispatch;
import dev.quadrille.matrix.ops.GatherOps;
import dev.quadrille.matrix.ops.MaskSelection;
import dev.quadrille.matrix.tensor.TensorAxisOps;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import java.util.Arrays;

/** Selects parts of a matrix. Each result is an independent value: writing to it never modifies its source. */
public sealed interface SelectionOps extends MatrixMetadata permits Matrix {
    /**
     * The listed rows and columns; {@code ALL} is a whole axis.
     * {@snippet :
     * arange(9).reshape(3, 3).slice("1:, ::2")
     * }
     *
     * @param rows the rows to select
     * @param columns the columns to select
     */
    default Matrix slice(Range rows, Range columns) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.slice(rows, columns));
        }

        return BlockSelection.resolve("slice", peekNode(this), rows, columns).select(this);
    }

    /**
     * Rows and columns by Python's rules, as in {@code "1:-1, ::2"}.
     *
     * @param selection slices in Python's syntax, such as {@code "1:, ::2"}
     */
    default Matrix slice(String selection) {
        if (isComposite(this)) {
            return mapParts(
                    this, part -> part.ndim() == 2 ? part.slice(selection) : TensorLayoutOps.slice(part, selection));
        }

        return SliceParser.parse("slice", selection, peekNode(this)).select(this);
    }

    /**
     * One row; a negative index counts from the end.
     * {@snippet :
     * matrix("1 2; 3 4").row(-1)
     * }
     *
     * @param index the 0-based index; a negative one counts from the end
     */
    default Matrix row(long index) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.row(index));
        }

        return BlockSelection.alongAxis(
                        peekNode(this),
                        Axis.AXIS_0,
                        AxisSlice.single(IndexChecks.resolve("row", index, peekNode(this), Axis.AXIS_0)))
                .select(this);
    }

    /**
     * One column; a negative index counts from the end.
     * {@snippet :
     * matrix("1 2; 3 4").col(0)
     * }
     *
     * @param index the 0-based index; a negative one counts from the end
     */
    default Matrix col(long index) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.col(index));
        }

        return BlockSelection.alongAxis(
                        peekNode(this),
                        Axis.AXIS_1,
                        AxisSlice.single(IndexChecks.resolve("col", index, peekNode(this), Axis.AXIS_1)))
                .select(this);
    }

    /** The row at {@code index}, a 1 x 1 matrix such as the index of {@code forLoop}; a negative index counts from the end. */
    default Matrix row(Matrix index) {
        return GatherOps.takeOne("row", this, index, Axis.AXIS_0);
    }

    /** The column at {@code index}, a 1 x 1 matrix such as the index of {@code forLoop}; a negative index counts from the end. */
    default Matrix col(Matrix index) {
        return GatherOps.takeOne("col", this, index, Axis.AXIS_1);
    }

    /**
     * The column with this name, which must be unique.
     *
     * @param name the name of the column
     */
    default Matrix col(String name) {
        return col(AxisNames.of(this).findColumnIndex("col", name));
    }

    /**
     * The columns with these names, in this order.
     * {@snippet :
     * matrix("1 2; 3 4").withColumnNames("age", "area").cols("area", "age")
     * }
     *
     * @param names the names of the columns, in the order of the result
     */
    default Matrix cols(String... names) {
        return takeCols(Arrays.stream(names)
                .mapToLong(name -> AxisNames.of(this).findColumnIndex("cols", name))
                .toArray());
    }

    /**
     * The first {@code count} rows, or all rows if there are fewer.
     * {@snippet :
     * arange(10).head(3)
     * }
     */
    default Matrix head(long count) {
        return slice(Range.of(0, IndexChecks.clampCount("head", count, rows()), 1), Range.ALL);
    }

    /**
     * The last {@code count} rows, or all rows if there are fewer.
     * {@snippet :
     * arange(10).tail(3)
     * }
     */
    default Matrix tail(long count) {
        return slice(Range.of(rows() - IndexChecks.clampCount("tail", count, rows()), rows(), 1), Range.ALL);
    }

    /**
     * The rows at the vector {@code indices}; negative indices count from the end.
     * {@snippet :
     * arange(9).reshape(3, 3).takeRows(2, 0)
     * }
     */
    default Matrix takeRows(Matrix indices) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.takeRows(indices));
        }

        return GatherOps.take("takeRows", this, indices, Axis.AXIS_0);
    }

    /** The listed rows; negative indices count from the end. */
    default Matrix takeRows(long... indices) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.takeRows(indices));
        }

        return GatherOps.take("takeRows", this, indices, Axis.AXIS_0);
    }

    /**
     * The columns at the vector {@code indices}; negative indices count from the end.
     * {@snippet :
     * arange(9).reshape(3, 3).takeCols(2, 0)
     * }
     */
    default Matrix takeCols(Matrix indices) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.takeCols(indices));
        }

        return GatherOps.take("takeCols", this, indices, Axis.AXIS_1);
    }

    /** The listed columns; negative indices count from the end. */
    default Matrix takeCols(long... indices) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.takeCols(indices));
        }

        return GatherOps.take("takeCols", this, indices, Axis.AXIS_1);
    }

    /**
     * From each column (axis 0) or row (axis 1), the elements at the corresponding {@code indices}, such as those from
     * {@code argsort}.
     * {@snippet :
     * var m = matrix("3 1 2; 6 5 4");
     * m.takeAlong(m.argsort(1), 1)
     * }
     *
     * @param axis the axis that {@code indices} index
     */
    default Matrix takeAlong(Matrix indices, int axis) {
        if (isComposite(this)) {
            return mapParts(
                    this,
                    part -> part.ndim() == 2
                            ? part.takeAlong(indices, axis)
                            : TensorAxisOps.takeAlong(part, indices, axis));
        }

        return AxisDispatch.applyDroppingNames(
                "takeAlong",
                this,
                axis,
                (input, resolvedAxis) -> GatherOps.gatherAlongChecked(input, captureNode(indices), resolvedAxis));
    }

    /**
     * The rows for which the vector {@code mask} is true.
     * {@snippet :
     * var m = matrix("1 2; 3 4");
     * m.filterRows(m.col(0).gt(1))
     * }
     */
    default Matrix filterRows(Matrix mask) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.filterRows(mask));
        }

        return MaskSelection.filterAlongAxis("filterRows", this, captureNode(mask), Axis.AXIS_0);
    }

    /**
     * The columns for which the vector {@code mask} is true.
     * {@snippet :
     * var m = matrix("1 2; 3 4");
     * m.filterCols(m.row(0).gt(1))
     * }
     */
    default Matrix filterCols(Matrix mask) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.filterCols(mask));
        }

        return MaskSelection.filterAlongAxis("filterCols", this, captureNode(mask), Axis.AXIS_1);
    }

    /**
     * The slices along {@code axis} at the vector {@code indices}; negative indices count from the end.
     * {@snippet :
     * arange(24).reshape(2, 3, 4).take(row(2, 0), 1)
     * }
     */
    default Matrix take(Matrix indices, int axis) {
        if (ndim() > 2) {
            return mapParts(this, part -> TensorAxisOps.take(part, indices, axis));
        }
        return Axis.fromNumber("take", axis) == Axis.AXIS_0 ? takeRows(indices) : takeCols(indices);
    }
}
