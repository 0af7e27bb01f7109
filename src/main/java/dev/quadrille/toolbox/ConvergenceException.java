package dev.quadrille.toolbox;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** Thrown by an iterative solver that did not reach its tolerance. The message gives the reason and the last iterate. */
public final class ConvergenceException extends QuadrilleException {
    private static final long serialVersionUID = 1L;
    private static final int MAX_FORMATTED_ELEMENTS = 10;

    private final double[] iterate;
    private final long cols;

    /** {@code iterate} holds the row-major elements of a matrix with {@code cols} columns. */
    public ConvergenceException(String operation, String reason, double[] iterate, long cols) {
        super(ErrorCode.NOT_CONVERGED, operation, reason + "; the last iterate is " + formatElements(iterate));
        this.iterate = iterate.clone();
        this.cols = cols;
    }

    /** The solver's last accepted point, in the shape of the starting point. */
    public Matrix lastIterate() {
        return MatrixFactory.column(iterate).reshape(iterate.length / cols, cols);
    }

    private static String formatElements(double[] values) {
        return Arrays.stream(values)
                .limit(MAX_FORMATTED_ELEMENTS)
                .mapToObj(value -> String.format(Locale.ROOT, "%.8g", value))
                .collect(Collectors.joining(", ", "[", values.length > MAX_FORMATTED_ELEMENTS ? ", ...]" : "]"));
    }
}
