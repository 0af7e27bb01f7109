package dev.quadrille.graph;

/** One of the two axes of a node. */
public enum Axis {
    /** The row index varies along this axis. */
    AXIS_0,
    /** The column index varies along this axis. */
    AXIS_1;

    /** Converts an axis number: 0 or 1, or -2 or -1 counted from the end. */
    public static Axis fromNumber(String operation, int number) {
        if (number < -2 || number > 1) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "axis " + number + " is out of range for 2 dimensions; use 0 (down columns) or 1 (along rows)");
        }
        return number % 2 == 0 ? AXIS_0 : AXIS_1;
    }
}
