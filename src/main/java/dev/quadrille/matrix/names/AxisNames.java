package dev.quadrille.matrix.names;

import static dev.quadrille.matrix.MatrixInternals.getAxisNames;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.session.TerminalSanitizer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** The row and column names of a matrix. Each list is empty, or has one name per index of its axis. */
public record AxisNames(List<String> rows, List<String> columns) {
    public static final AxisNames NONE = new AxisNames(List.of(), List.of());

    public AxisNames {
        rows = rows.isEmpty() ? List.of() : NameList.of(rows);
        columns = columns.isEmpty() ? List.of() : NameList.of(columns);
    }

    public static AxisNames of(MatrixMetadata matrix) {
        return getAxisNames(((Matrix) matrix));
    }

    public static List<String> validateCount(String operation, List<String> names, long count) {
        if (!names.isEmpty() && names.size() != count) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "got " + names.size() + " names, but the axis has size " + count);
        }
        return NameList.of(names);
    }

    /** Drops the names of each axis whose size differs from that of {@code node}. */
    public AxisNames dropMismatched(Node node) {
        return isNone() ? this : dropMismatchedAxes(node);
    }

    /** Whether this is {@link #NONE}, as it is for every matrix without names. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isNone() {
        return this == NONE;
    }

    private AxisNames dropMismatchedAxes(Node node) {
        boolean rowsFit = rows.isEmpty() || rows.size() == node.rows();
        boolean columnsFit = columns.isEmpty() || columns.size() == node.cols();
        if ((rows.isEmpty() || !rowsFit) && (columns.isEmpty() || !columnsFit)) {
            return NONE;
        }
        return rowsFit && columnsFit
                ? this
                : new AxisNames(rowsFit ? rows : List.of(), columnsFit ? columns : List.of());
    }

    /**
     * For each axis, keeps these names if their count matches {@code result}, and otherwise takes those of
     * {@code others}.
     */
    public AxisNames orElse(AxisNames others, Node result) {
        if (others.rows.isEmpty() && others.columns.isEmpty()) {
            return this;
        }
        return new AxisNames(
                rows.size() == result.rows() ? rows : others.rows,
                columns.size() == result.cols() ? columns : others.columns);
    }

    public List<String> getNames(Axis axis) {
        return axis == Axis.AXIS_0 ? rows : columns;
    }

    public AxisNames withNames(Axis axis, List<String> names) {
        return axis == Axis.AXIS_0 ? new AxisNames(names, columns) : new AxisNames(rows, names);
    }

    /** Drops the names of {@code axis}, for a result whose indices along it have a new meaning. */
    public AxisNames withoutNames(Axis axis) {
        return isNone() || getNames(axis).isEmpty() ? this : withNames(axis, List.of());
    }

    /**
     * The names of a result with {@code count} indices along {@code axis}, where index k was index {@code source(k)}.
     */
    public AxisNames select(Axis axis, long count, LongUnaryOperator source) {
        List<String> names = getNames(axis);
        if (names.isEmpty()) {
            return this;
        }
        List<String> selected = new ArrayList<>();
        for (long index = 0; index < count; index++) {
            selected.add(names.get((int) source.applyAsLong(index)));
        }
        return withNames(axis, NameList.isRearranged(names) ? NameList.markRearranged(selected) : selected);
    }

    /** The names of a result that selects {@code slice} along {@code axis}. A full slice shares the list of names. */
    public AxisNames select(Axis axis, AxisSlice slice) {
        if (getNames(axis).isEmpty()
                || slice.equals(AxisSlice.full(getNames(axis).size()))) {
            return this;
        }
        AxisNames selected = select(axis, slice.count(), slice::mapIndex);
        return slice.step() < 0 ? selected.markRearranged(axis) : selected;
    }

    /** Marks the names of a result that was rolled or reversed along {@code axis}. */
    public AxisNames markRearranged(Axis axis) {
        return getNames(axis).isEmpty() ? this : withNames(axis, NameList.markRearranged(getNames(axis)));
    }

    public AxisNames transposed() {
        return isNone() ? this : new AxisNames(columns, rows);
    }

    public long findColumnIndex(String operation, String name) {
        List<Integer> indices = NameList.of(columns).findIndices(name);
        if (indices.size() > 1) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INDEX,
                    operation,
                    "columns " + indices.getFirst() + " and " + indices.getLast() + " are both named \""
                            + TerminalSanitizer.sanitize(name) + "\"; select by index, or rename with withColumnNames");
        }
        if (indices.isEmpty()) {
            String hint = columns.isEmpty()
                    ? "this matrix has no column names; withColumnNames gives it some"
                    : "the columns are " + TerminalSanitizer.sanitize(columns.toString());
            throw new QuadrilleException(
                    ErrorCode.BAD_INDEX, operation, "there is no column \"" + name + "\"; " + hint);
        }
        return indices.getFirst();
    }
}
