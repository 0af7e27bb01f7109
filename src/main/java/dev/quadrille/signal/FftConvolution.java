package dev.quadrille.signal;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;

import dev.quadrille.device.FftLengths;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.tensor.Shapes;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Linear convolution as a product of zero-padded transforms. */
public final class FftConvolution {
    private static final String OPERATION = "fftConvolve";

    private FftConvolution() {}

    /** Convolves {@code first} with {@code second} along every axis. Two vectors take the orientation of the first. */
    public static Matrix convolve(Matrix first, Matrix second, ConvolutionMode mode) {
        if (first.size() == 0 || second.size() == 0) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    OPERATION,
                    "the shapes are " + formatShape(first) + " and " + formatShape(second) + "; neither may be empty");
        }
        int axisCount = Math.max(first.ndim(), second.ndim());
        boolean isCrossed = axisCount == 2
                && ((first.cols() == 1 && second.rows() == 1) || (first.rows() == 1 && second.cols() == 1))
                && first.size() > 1;
        long[] firstShape = Shapes.prependOnes(first.shape(), axisCount);
        long[] secondShape = Shapes.prependOnes((isCrossed ? second.t() : second).shape(), axisCount);
        DType type = ComplexParts.getComplexType(first.dtype().promote(second.dtype()));
        Matrix left = first.reshape(firstShape).to(isComplex(first) ? type : type.partType());
        Matrix right = second.reshape(secondShape).to(isComplex(second) ? type : type.partType());
        // Along an axis where one operand has size 1, the convolution is a broadcast product.
        int[] axes = IntStream.range(0, axisCount)
                .filter(axis -> firstShape[axis] > 1 && secondShape[axis] > 1)
                .toArray();
        for (int axis : axes) {
            long length = FftLengths.findFastLength(firstShape[axis] + secondShape[axis] - 1);
            left = transformPadded(left, axis, length);
            right = transformPadded(right, axis, length);
        }
        Matrix result = left.mul(right);
        for (int axis : axes) {
            result = FourierTransforms.transform(OPERATION, result, axis, true);
        }
        result = result.slice(createSelection(firstShape, secondShape, mode));
        return isComplex(first) || isComplex(second) ? result : result.real();
    }

    private static Matrix transformPadded(Matrix input, int axis, long length) {
        return FourierTransforms.transform(
                OPERATION, FourierTransforms.resize(OPERATION, input, axis, length), axis, false);
    }

    private static String createSelection(long[] first, long[] second, ConvolutionMode mode) {
        StringJoiner selection = new StringJoiner(",");
        for (int axis = 0; axis < first.length; axis++) {
            long fullSize = first[axis] + second[axis] - 1;
            long size = switch (mode) {
                case FULL -> fullSize;
                case SAME -> first[axis];
                case VALID -> Math.abs(first[axis] - second[axis]) + 1;
            };
            long start = (fullSize - size) / 2;
            selection.add(start + ":" + (start + size));
        }
        return selection.toString();
    }
}
