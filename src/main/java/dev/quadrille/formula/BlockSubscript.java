package dev.quadrille.formula;

import dev.quadrille.formula.FormulaArray.View;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Integers and slices applied to an array of rank 1 or 2, which select a block of its matrix. This is the common case in
 * loops; {@link ArraySelection} handles every other subscript, and reports the errors.
 *
 * @param rank the number of axes that no integer removes
 */
record BlockSubscript(FormulaArray base, Range rows, Range columns, int rank) implements View {
    /** Returns null unless each of {@code selectors} is a slice or a valid index. */
    static @Nullable BlockSubscript tryResolve(FormulaArray array, List<Object> selectors) {
        int rank = array.getRank();
        int count = selectors.size();
        if (count == 0 || count > rank || rank > 2) {
            return null;
        }
        Matrix matrix = array.getMatrix();
        boolean isRowVector = rank == 1 && array.isRow();
        Object rowSelector = isRowVector ? SliceValue.ALL : selectors.get(0);
        Object columnSelector = isRowVector || count == 2 ? selectors.get(count - 1) : SliceValue.ALL;
        Range rows = resolveAxis(rowSelector, matrix.rows());
        Range columns = resolveAxis(columnSelector, matrix.cols());
        int indexCount = (rowSelector instanceof Long ? 1 : 0) + (columnSelector instanceof Long ? 1 : 0);
        return rows == null || columns == null ? null : new BlockSubscript(array, rows, columns, rank - indexCount);
    }

    private static @Nullable Range resolveAxis(Object selector, long length) {
        if (selector == SliceValue.ALL) {
            // This instance is shared by all arrays, so its cached range would keep changing.
            return Range.of(0, length, 1);
        }
        if (selector instanceof SliceValue slice) {
            return slice.toRange(length);
        }
        if (selector instanceof Long index && index >= -length && index < length) {
            long start = index < 0 ? index + length : index;
            return Range.of(start, start + 1, 1);
        }
        return null;
    }

    /** Returns an element as a value, and any other block as a view. */
    FormulaArray read() {
        return rank == 0
                ? select()
                : FormulaArray.createView(this, base.getMatrix().slice(rows, columns), rank);
    }

    @Override
    public FormulaArray select() {
        return FormulaArray.of(base.getMatrix().slice(rows, columns), rank);
    }

    /** Returns false, and writes nothing, if {@code value} needs conversion or broadcasting. */
    boolean tryWrite(Object value) {
        if (value instanceof FormulaArray values) {
            Matrix source = values.getMatrix();
            boolean fits = values.getRank() <= 2
                    && (source.size() == 1 || (source.rows() == rows.size() && source.cols() == columns.size()));
            boolean fitsTransposed = values.getRank() == 1
                    && rank == 1
                    && source.cols() == rows.size()
                    && source.rows() == columns.size();
            if (fits || fitsTransposed) {
                write(fits ? values : FormulaArray.of(source.t()));
            }
            return fits || fitsTransposed;
        }
        if (value instanceof Double number) {
            base.write(matrix -> matrix.set(rows, columns, number.doubleValue()));
        } else if (value instanceof Long integer) {
            base.write(matrix -> matrix.set(rows, columns, integer.longValue()));
        }
        return value instanceof Number;
    }

    @Override
    public void write(FormulaArray values) {
        base.writeBlock(rows, columns, values.getMatrix());
    }
}
