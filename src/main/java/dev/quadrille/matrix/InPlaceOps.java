package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.isComposite;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.SliceParser;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.names.NameOrderCheck;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.state.CompositeWriter;
import dev.quadrille.matrix.state.MatrixWriter;

/**
 * The methods that modify this matrix, and no other. Each reads all its inputs first and returns this matrix, whose
 * shape, type, device and names are unchanged: new values are broadcast, and converted as by {@code to}.
 */
public sealed interface InPlaceOps extends MatrixMetadata permits Matrix {
    /**
     * Sets the element at ({@code row}, {@code column}); negative indices count from the end.
     * {@snippet :
     * var m = zeros(3, 3);
     * m.set("1:, 0", 7)
     * }
     *
     * @param value the value of each element
     */
    default Matrix set(long row, long column, double value) {
        if (isComposite(this)) {
            return CompositeWriter.writeElement(self(), createScalar(value), row, column);
        }

        return set(IndexChecks.resolveElement("set", row, column, peekNode(this)), value);
    }

    /**
     * Sets the element at ({@code row}, {@code column}) to an integer, which must fit the type; negative indices count
     * from the end.
     */
    default Matrix set(long row, long column, long value) {
        if (isComposite(this)) {
            return CompositeWriter.writeElement(self(), createScalar("set", value), row, column);
        }

        return set(IndexChecks.resolveElement("set", row, column, peekNode(this)), value);
    }

    /** Sets the element at the row-major {@code index}. */
    default Matrix set(long index, double value) {
        if (isComposite(this)) {
            return CompositeWriter.writeElement(self(), createScalar(value), index);
        }

        return MatrixWriter.writeElement(self(), index, dtype().bitsOf(value));
    }

    /** Sets the element at the row-major {@code index} to an integer, which must fit the type. */
    default Matrix set(long index, long value) {
        if (isComposite(this)) {
            return CompositeWriter.writeElement(self(), createScalar("set", value), index);
        }

        return MatrixWriter.writeElement(self(), index, Elementwise.toBitsChecked("set", dtype(), value));
    }

    /** Sets the element at ({@code row}, {@code column}) from a 1 x 1 matrix, such as the result of a reduction. */
    default Matrix set(long row, long column, Matrix value) {
        if (isComplex(this)) {
            return CompositeWriter.writeParts(self(), value, (part, source) -> part.set(row, column, source));
        }

        AxisSlice rowSlice = AxisSlice.single(IndexChecks.resolve("set", row, peekNode(this), Axis.AXIS_0));
        AxisSlice columnSlice = AxisSlice.single(IndexChecks.resolve("set", column, peekNode(this), Axis.AXIS_1));
        return MatrixWriter.writeBlock(self(), new BlockSelection(rowSlice, columnSlice), captureNode(value));
    }

    /**
     * Sets the listed rows and columns.
     *
     * @param rows the rows to write
     * @param columns the columns to write
     * @param values the new elements, which are broadcast to the selection
     */
    default Matrix set(Range rows, Range columns, Matrix values) {
        if (isComplex(this)) {
            return CompositeWriter.writeParts(self(), values, (part, source) -> part.set(rows, columns, source));
        }

        return setBlock(BlockSelection.resolve("set", peekNode(this), rows, columns), values);
    }

    /** Sets the listed rows and columns to a number. */
    default Matrix set(Range rows, Range columns, double value) {
        if (isComplex(this)) {
            return set(rows, columns, Matrix.of(createScalar(value)));
        }

        return MatrixWriter.writeBlock(
                self(), BlockSelection.resolve("set", peekNode(this), rows, columns), createScalar(value));
    }

    /** Sets the listed rows and columns to a number. */
    default Matrix set(Range rows, Range columns, long value) {
        if (isComplex(this)) {
            return set(rows, columns, (double) value);
        }

        return MatrixWriter.writeBlock(
                self(), BlockSelection.resolve("set", peekNode(this), rows, columns), createScalar("set", value));
    }

    /**
     * Sets the elements selected by Python's rules, as in {@code "1:-1, 0"}.
     *
     * @param selection slices in Python's syntax, such as {@code "1:, ::2"}
     */
    default Matrix set(String selection, Matrix values) {
        if (isComposite(this)) {
            return CompositeWriter.writeSelection("set", self(), selection, values);
        }

        return setBlock(SliceParser.parse("set", selection, peekNode(this)), values);
    }

    /** Sets the elements selected by Python's rules to a number. */
    default Matrix set(String selection, double value) {
        if (isComposite(this)) {
            return set(selection, Matrix.of(createScalar(value)));
        }

        return MatrixWriter.writeBlock(
                self(), SliceParser.parse("set", selection, peekNode(this)), createScalar(value));
    }

    /** Sets the elements selected by Python's rules to a number. */
    default Matrix set(String selection, long value) {
        if (isComposite(this)) {
            return set(selection, Matrix.of(createScalar("set", value)));
        }

        return MatrixWriter.writeBlock(
                self(), SliceParser.parse("set", selection, peekNode(this)), createScalar("set", value));
    }

    /**
     * Copies {@code values} where {@code mask} is true.
     * {@snippet :
     * var m = row(-1, 2, -3);
     * m.setWhere(m.lt(0), 0)
     * }
     */
    default Matrix setWhere(Matrix mask, Matrix values) {
        if (isComposite(this)) {
            return CompositeWriter.writeWhere(self(), mask, values);
        }

        return MatrixWriter.writeWhere(self(), checkNames("setWhere", mask), checkNames("setWhere", values));
    }

    /** Sets the elements where {@code mask} is true to {@code value}. */
    default Matrix setWhere(Matrix mask, double value) {
        if (isComposite(this)) {
            return setWhere(mask, Matrix.of(createScalar(value)));
        }

        return MatrixWriter.writeWhere(self(), checkNames("setWhere", mask), createScalar(value));
    }

    /** Sets the elements where {@code mask} is true to {@code value}. */
    default Matrix setWhere(Matrix mask, long value) {
        if (isComposite(this)) {
            return setWhere(mask, Matrix.of(createScalar("setWhere", value)));
        }

        return MatrixWriter.writeWhere(self(), checkNames("setWhere", mask), createScalar("setWhere", value));
    }

    /**
     * Sets every element from another matrix.
     * {@snippet :
     * zeros(2, 2).assign(matrix("1 2; 3 4"))
     * }
     *
     * @param values the new elements, which are broadcast to this matrix
     */
    default Matrix assign(Matrix values) {
        if (isComposite(this)) {
            return CompositeWriter.writeSelection("assign", self(), "...", values);
        }

        return MatrixWriter.writeAll("assign", self(), checkNames("assign", values));
    }

    /**
     * Sets every element to a number.
     * {@snippet :
     * zeros(2, 2).fill(7)
     * }
     *
     * @param value the value of each element
     */
    default Matrix fill(double value) {
        if (isComposite(this)) {
            return assign(Matrix.of(createScalar(value)));
        }

        return MatrixWriter.writeAll("fill", self(), createScalar(value));
    }

    /** Sets every element to a number. */
    default Matrix fill(long value) {
        if (isComposite(this)) {
            return assign(Matrix.of(createScalar("fill", value)));
        }

        return MatrixWriter.writeAll("fill", self(), createScalar("fill", value));
    }

    /**
     * {@code this += other}.
     * {@snippet :
     * var total = zeros(1, 2);
     * total.addInPlace(row(1, 2))
     * }
     */
    default Matrix addInPlace(Matrix other) {
        if (isComposite(this)) {
            return CompositeWriter.updateInPlace("addInPlace", Op.ADD, self(), other);
        }

        return MatrixWriter.updateInPlace("addInPlace", Op.ADD, self(), checkNames("addInPlace", other));
    }

    /** {@code this += number}. */
    default Matrix addInPlace(double number) {
        if (isComposite(this)) {
            return addInPlace(MatrixCombinations.createScalarOperand(self(), number));
        }

        return MatrixWriter.updateInPlace(
                "addInPlace", Op.ADD, self(), Elementwise.createScalarOperand(peekNode(this), number));
    }

    /** {@code this += number}. */
    default Matrix addInPlace(long number) {
        if (isComposite(this)) {
            return addInPlace(Matrix.of(createScalar("addInPlace", number)));
        }

        return MatrixWriter.updateInPlace(
                "addInPlace", Op.ADD, self(), Elementwise.createScalarOperand(Op.ADD, peekNode(this), number));
    }

    /**
     * {@code this -= other}.
     * {@snippet :
     * var weights = ones(1, 2);
     * weights.subInPlace(row(0.1, 0.2))
     * }
     */
    default Matrix subInPlace(Matrix other) {
        if (isComposite(this)) {
            return CompositeWriter.updateInPlace("subInPlace", Op.SUB, self(), other);
        }

        return MatrixWriter.updateInPlace("subInPlace", Op.SUB, self(), checkNames("subInPlace", other));
    }

    /** {@code this -= number}. */
    default Matrix subInPlace(double number) {
        if (isComposite(this)) {
            return subInPlace(MatrixCombinations.createScalarOperand(self(), number));
        }

        return MatrixWriter.updateInPlace(
                "subInPlace", Op.SUB, self(), Elementwise.createScalarOperand(peekNode(this), number));
    }

    /** {@code this -= number}. */
    default Matrix subInPlace(long number) {
        if (isComposite(this)) {
            return subInPlace(Matrix.of(createScalar("subInPlace", number)));
        }

        return MatrixWriter.updateInPlace(
                "subInPlace", Op.SUB, self(), Elementwise.createScalarOperand(Op.SUB, peekNode(this), number));
    }

    /** Sets the element at three indices; negative indices count from the end. */
    default Matrix set(long index0, long index1, long index2, double value) {
        return set(new long[] {index0, index1, index2}, value);
    }

    /** Sets the element at three indices to an integer, which must fit the type. */
    default Matrix set(long index0, long index1, long index2, long value) {
        return set(new long[] {index0, index1, index2}, value);
    }

    /** Sets the element at {@code indices}, which has one index per axis. */
    default Matrix set(long[] indices, double value) {
        return CompositeWriter.writeElement(self(), createScalar(value), indices);
    }

    /** Sets the element at {@code indices}, which has one index per axis, to an integer, which must fit the type. */
    default Matrix set(long[] indices, long value) {
        return CompositeWriter.writeElement(self(), createScalar("set", value), indices);
    }

    private Matrix self() {
        return (Matrix) this;
    }

    private Matrix setBlock(BlockSelection block, Matrix values) {
        if (!getAxisNames(values).isNone()) {
            NameOrderCheck.checkOperands("set", block.selectLabels(AxisNames.of(this)), getAxisNames(values));
        }
        return MatrixWriter.writeBlock(self(), block, captureNode(values));
    }

    /** Returns the node of {@code operand}. Throws if it has this matrix's names in another order. */
    private Node checkNames(String operation, Matrix operand) {
        NameOrderCheck.checkOperands(operation, AxisNames.of(this), getAxisNames(operand));
        return captureNode(operand);
    }

    private Node createScalar(double value) {
        DType type = dtype().partType();
        return Leaves.scalar(getDevice(this), type, 1, 1, type.bitsOf(value));
    }

    private Node createScalar(String operation, long value) {
        return Elementwise.createIntegerScalar(operation, getDevice(this), dtype().partType(), value);
    }
}
