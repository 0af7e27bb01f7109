package dev.quadrille.functions;

import dev.quadrille.display.Latex;
import dev.quadrille.display.ShadedMatrix;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.session.Progress;
import java.util.Collection;

/** The free functions for LaTeX, shaded tables and progress bars. */
public class DisplayFunctions extends SparseFileFunctions {
    DisplayFunctions() {}

    /**
     * The matrix in LaTeX: a notebook typesets it, and its {@code toString()} is the source.
     * {@snippet :
     * latex(matrix("1 2; 3 4"))
     * }
     *
     * @param matrix the matrix to typeset
     */
    public static Latex latex(Matrix matrix) {
        return Latex.of(matrix);
    }

    /**
     * The matrix as a table that a notebook colours by value, on one scale.
     * {@snippet :
     * shade(arange(9).reshape(3, 3))
     * }
     *
     * @param matrix the matrix to display
     */
    public static ShadedMatrix shade(Matrix matrix) {
        return ShadedMatrix.of(matrix);
    }

    /**
     * A shaded table with a colour scale for each column (axis 0) or for each row (axis 1).
     *
     * @param axis 0 for one color scale per column, 1 for one per row
     */
    public static ShadedMatrix shade(Matrix matrix, int axis) {
        return ShadedMatrix.alongAxis(matrix, axis);
    }

    /**
     * For {@code for (long i : progress(range(n)))}: the loop shows a bar once it has run for 0.1 s.
     * {@snippet :
     * for (long epoch : progress("training", range(3))) { print(epoch); }
     * }
     */
    public static Iterable<Long> progress(Range range) {
        return progress("", range);
    }

    /**
     * A range to loop over, with a label on its progress bar.
     *
     * @param label the text before the bar
     */
    public static Iterable<Long> progress(String label, Range range) {
        return Progress.trackIterable(label, range, range.size());
    }

    /**
     * Items to loop over; the loop shows a bar once it has run for 0.1 s.
     *
     * @param items the items to iterate over
     */
    public static <T> Iterable<T> progress(Collection<T> items) {
        return progress("", items);
    }

    /** Items to loop over, with a label on their progress bar. */
    public static <T> Iterable<T> progress(String label, Collection<T> items) {
        return Progress.trackIterable(label, items, items.size());
    }
}
