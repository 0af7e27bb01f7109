package dev.quadrille.signal;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.mapPlanes;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.tensor.Shapes;
import java.util.List;
import java.util.function.BiFunction;

/** The transforms of {@code numpy.fft}: argument checks, real input and output, and the order of frequencies. */
public final class FourierTransforms {
    private FourierTransforms() {}

    /** The complex transform along {@code axisNumber}. */
    public static Matrix transform(String operation, Matrix input, int axisNumber, boolean isInverse) {
        return applyAlong(
                operation, input, axisNumber, (values, axis) -> FftAlgorithms.transform(values, axis, isInverse));
    }

    /** Validates the axis, and keeps the names of the other axis. */
    private static Matrix applyAlong(
            String operation, Matrix input, int axisNumber, BiFunction<Matrix, Integer, Matrix> transform) {
        int axis = Shapes.resolveAxis(operation, axisNumber, input.ndim());
        Matrix result = transform.apply(prepareInput(operation, input, axis, 1), axis);
        if (input.rowNames().isEmpty() && input.columnNames().isEmpty()) {
            return result;
        }
        AxisNames names = getAxisNames(input).withoutNames(Axis.values()[axis]);
        return mapPlanes(result, plane -> Matrix.of(captureNode(plane), names));
    }

    /** Rejects an empty axis among {@code axisCount} from {@code firstAxis}, and converts to a floating type. */
    private static Matrix prepareInput(String operation, Matrix input, int firstAxis, int axisCount) {
        for (int axis = firstAxis; axis < firstAxis + axisCount && input.size() == 0; axis++) {
            requirePositive(operation, "the size of axis " + axis, input.shape()[axis]);
        }
        DType partType = ComplexParts.getComplexType(input.dtype()).partType();
        return isComplex(input) || input.dtype() == partType ? input : input.to(partType);
    }

    /** The complex transform along each of the last {@code axisCount} axes. */
    public static Matrix transformLastAxes(String operation, Matrix input, int axisCount, boolean isInverse) {
        int firstAxis = input.ndim() - axisCount;
        Matrix result = FftAlgorithms.transformAxes(
                prepareInput(operation, input, firstAxis, axisCount), firstAxis, axisCount, isInverse);
        return getAxisNames(result).equals(AxisNames.NONE)
                ? result
                : mapPlanes(result, plane -> Matrix.of(captureNode(plane)));
    }

    /** The non-negative frequencies of the transform of real {@code input}. */
    public static Matrix transformReal(Matrix input, int axisNumber) {
        if (isComplex(input)) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED, "rfft", "needs real elements, but got " + input.dtype() + "; use fft");
        }
        return applyAlong("rfft", input, axisNumber, FftAlgorithms::transformReal);
    }

    /** The real sequences of {@code length} whose non-negative frequencies are {@code spectrum}. */
    public static Matrix invertReal(Matrix spectrum, int axisNumber, long length) {
        int axis = Shapes.resolveAxis("irfft", axisNumber, spectrum.ndim());
        Matrix half = resize("irfft", spectrum, axis, requirePositive("irfft", "n", length) / 2 + 1);
        return applyAlong("irfft", half, axis, (values, _) -> FftAlgorithms.invertReal(values, axis, length));
    }

    /** {@code input}, truncated or padded with zeros to {@code length} along {@code axisNumber}. */
    public static Matrix resize(String operation, Matrix input, int axisNumber, long length) {
        int axis = Shapes.resolveAxis(operation, axisNumber, input.ndim());
        long missingCount = requirePositive(operation, "n", length) - input.shape()[axis];
        if (missingCount <= 0) {
            return missingCount == 0 ? input : slice(input, axis, ":" + length);
        }
        Matrix zeros = MatrixFactory.createShaped(
                operation,
                Shapes.withSize(input.shape(), axis, missingCount),
                (rows, cols) -> Matrix.of(
                        Leaves.constant(getDevice(input), input.dtype().partType(), rows, cols, 0)));
        return MatrixCombinations.concat(axis, List.of(input, zeros));
    }

    /** Moves frequency 0 to the centre of {@code axisNumber}, or back to index 0 if {@code isInverse}. */
    public static Matrix shift(Matrix input, int axisNumber, boolean isInverse) {
        int axis = Shapes.resolveAxis(isInverse ? "ifftshift" : "fftshift", axisNumber, input.ndim());
        long start = (input.shape()[axis] + (isInverse ? 0 : 1)) / 2;
        return MatrixCombinations.concat(
                axis, List.of(slice(input, axis, start + ":"), slice(input, axis, ":" + start)));
    }

    /** As {@link #shift}, along every axis. */
    public static Matrix shiftAllAxes(Matrix input, boolean isInverse) {
        Matrix result = input;
        for (int axis = 0; axis < input.ndim(); axis++) {
            result = shift(result, axis, isInverse);
        }
        return result;
    }

    /** The column of frequencies of a transform of {@code length} samples that are {@code spacing} apart. */
    public static Matrix listFrequencies(String operation, long length, double spacing, boolean isOneSided) {
        requirePositive(operation, "n", length);
        if (spacing == 0 || !Double.isFinite(spacing)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT, operation, "d is " + spacing + " but must be finite and nonzero");
        }
        Matrix indices = MatrixFactory.arange(0, (double) (isOneSided ? length / 2 + 1 : length), 1);
        return (isOneSided ? indices : shift(indices.sub(length / 2), 0, true)).div(length * spacing);
    }

    /** Applies the slice text {@code range} to {@code axis}. */
    static Matrix slice(Matrix input, int axis, String range) {
        return input.slice(":,".repeat(axis) + range);
    }

    static long requirePositive(String operation, String parameterName, long value) {
        if (value < 1 || value > Node.MAX_ELEMENTS) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT, operation, parameterName + " is " + value + " but must be from 1 to 2^56");
        }
        return value;
    }
}
