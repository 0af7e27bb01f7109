package dev.quadrille.plot.data;

import java.awt.geom.Path2D;

/** Computes isolines with the marching squares algorithm. */
public final class MarchingSquares {
    /** Side of a lattice square, in device pixels. */
    private static final int LATTICE_STEP = 4;

    private MarchingSquares() {}

    /** Appends the isoline of {@code field} at {@code level} to {@code path}, in the pixel coordinates of the field. */
    public static void appendIsoline(double[][] field, double level, Path2D path) {
        int[] rows = new int[4];
        int[] columns = new int[4];
        for (int top = 0; top < field.length - 1; top += LATTICE_STEP) {
            rows[0] = rows[1] = top;
            rows[2] = rows[3] = Math.min(top + LATTICE_STEP, field.length - 1);
            for (int left = 0; left < field[0].length - 1; left += LATTICE_STEP) {
                columns[0] = columns[3] = left;
                columns[1] = columns[2] = Math.min(left + LATTICE_STEP, field[0].length - 1);
                traceSquare(field, level, rows, columns, path);
            }
        }
    }

    /** Interpolates linearly. The result is exact if {@code from == to}, so a plateau yields no spurious isolines. */
    public static double lerp(double from, double to, double fraction) {
        return from + fraction * (to - from);
    }

    private static void traceSquare(double[][] field, double level, int[] rows, int[] columns, Path2D path) {
        boolean startsSegment = true;
        for (int corner = 0; corner < 4; corner++) {
            int next = (corner + 1) % 4;
            double from = field[rows[corner]][columns[corner]];
            double to = field[rows[next]][columns[next]];
            if ((from < level && to >= level) || (from >= level && to < level)) {
                double fraction = (level - from) / (to - from);
                double x = 0.5 + lerp(columns[corner], columns[next], fraction);
                double y = 0.5 + lerp(rows[corner], rows[next], fraction);
                if (startsSegment) {
                    path.moveTo(x, y);
                } else {
                    path.lineTo(x, y);
                }
                startsSegment = !startsSegment;
            }
        }
    }
}
