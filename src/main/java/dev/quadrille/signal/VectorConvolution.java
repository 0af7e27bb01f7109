package dev.quadrille.signal;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.toolbox.ArgumentChecks;

/** The convolution of two vectors: direct, and so exact on integers, unless both are long. */
public final class VectorConvolution {
    /** If both vectors are longer than this, floating-point ones are convolved by FFT. */
    private static final long MAX_DIRECT_LENGTH = 1024;

    private VectorConvolution() {}

    /** The full linear convolution of two vectors, as a column. */
    public static Matrix convolveFully(String operation, Matrix first, Matrix second) {
        boolean isFirstLonger = first.size() >= second.size();
        Matrix longer = toColumn(operation, isFirstLonger ? first : second);
        Matrix shorter = toColumn(operation, isFirstLonger ? second : first);
        DType type = first.dtype().promote(second.dtype());
        if (shorter.size() > MAX_DIRECT_LENGTH && (type.isFloating() || type.isComplex())) {
            return FftConvolution.convolve(longer, shorter, ConvolutionMode.FULL);
        }
        long overhang = shorter.size() - 1;
        return longer.pad(shorter.size() / 2, overhang / 2, 0, 0).convolve(shorter, Edge.ZERO);
    }

    private static Matrix toColumn(String operation, Matrix vector) {
        if (vector.size() == 0 || vector.size() != Math.max(vector.rows(), vector.cols())) {
            throw ArgumentChecks.createError(
                    operation, "needs two vectors that are not empty, got " + MatrixInternals.formatShape(vector));
        }
        return vector.flatten();
    }
}
