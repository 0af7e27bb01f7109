package dev.quadrille.graph;

/** The axes that a reduction reduces. The elements that are combined into one result form a group. */
public enum ReductionAxes {
    /** Both axes; the result is 1 x 1. */
    ALL,
    /** Axis 1; the result is r x 1. */
    EACH_ROW,
    /** Axis 0; the result is 1 x c. */
    EACH_COLUMN;

    public static ReductionAxes along(Axis axis) {
        return axis == Axis.AXIS_0 ? EACH_COLUMN : EACH_ROW;
    }

    public long resultRows(long rows) {
        return this == EACH_ROW ? rows : 1;
    }

    public long resultCols(long cols) {
        return this == EACH_COLUMN ? cols : 1;
    }

    /** The number of elements that are combined into each result. */
    public long groupSize(long rows, long cols) {
        return switch (this) {
            case ALL -> rows * cols;
            case EACH_ROW -> cols;
            case EACH_COLUMN -> rows;
        };
    }

    /** The equivalent reduction axes for the transposed operand. */
    public ReductionAxes transposed() {
        return switch (this) {
            case ALL -> ALL;
            case EACH_ROW -> EACH_COLUMN;
            case EACH_COLUMN -> EACH_ROW;
        };
    }
}
