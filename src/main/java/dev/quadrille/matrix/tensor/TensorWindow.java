package dev.quadrille.matrix.tensor;

import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.ops.Diagonals;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.PaddedWindow;
import java.util.Arrays;

/**
 * A window of a real {@code matrix} that has {@code counts[k]} indices from {@code starts[k]} along each axis k, and may
 * extend past its edges. Shifts, padding, tiling and convolution are such windows, applied one axis at a time.
 */
public record TensorWindow(Matrix matrix, long[] starts, long[] counts) {
    /** The window that shifts the last axes of {@code matrix} by {@code shifts}. */
    public static TensorWindow forShift(Matrix matrix, long... shifts) {
        long[] shape = matrix.shape();
        if (shifts.length > shape.length) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "roll",
                    "got " + shifts.length + " distances for a " + formatShape(matrix)
                            + " matrix; pass at most one per axis");
        }
        long[] starts = new long[shape.length];
        for (int index = 0; index < shifts.length; index++) {
            int axis = shape.length - shifts.length + index;
            starts[axis] = -PaddedWindow.reduceShift(shifts[index], shape[axis]);
        }
        return new TensorWindow(matrix, starts, shape);
    }

    /** The window that pads the last axes of {@code matrix}; {@code widths} has a leading and a trailing one for each. */
    public static TensorWindow forPadding(Matrix matrix, long... widths) {
        long[] counts = matrix.shape();
        long[] starts = new long[counts.length];
        for (int index = 0; index < widths.length; index++) {
            int axis = counts.length - widths.length / 2 + index / 2;
            counts[axis] += IndexChecks.requireCount("pad", "width", widths[index]);
            starts[axis] -= index % 2 == 0 ? widths[index] : 0;
        }
        return new TensorWindow(matrix, starts, counts);
    }

    /** The window that, with {@link Edge#WRAP}, repeats the last axes of {@code matrix} by {@code repeats}. */
    public static TensorWindow forTiling(Matrix matrix, long... repeats) {
        long[] counts = Shapes.prependOnes(repeats, matrix.ndim());
        Arrays.setAll(
                counts,
                axis -> IndexChecks.multiplySizes(
                        "tile", matrix.shape()[axis], IndexChecks.requireCount("tile", "count", counts[axis])));
        return new TensorWindow(matrix, new long[counts.length], counts);
    }

    /** Zeroes the elements of each page for which {@code comparison(column - row, diagonal)} is false. */
    public static Matrix maskTriangle(Op comparison, Matrix matrix, long diagonal) {
        Node page = Leaves.constant(getDevice(matrix), matrix.dtype(), matrix.rows(), matrix.cols(), 0);
        return where(
                Matrix.of(Diagonals.compareOffsets(comparison, page, diagonal)),
                matrix,
                Matrix.of(Leaves.constantLike(page, 0)));
    }

    /** The window's elements, with {@code fill} outside the matrix. */
    public Matrix fillOutside(double fill) {
        return fillOutside(
                Elementwise.createScalarOperand(peekNode(getPlanes(matrix).getFirst()), fill));
    }

    /** The window's elements, with the integer {@code fill}, which must fit the type, outside the matrix. */
    public Matrix fillOutside(String operation, long fill) {
        return fillOutside(Elementwise.createIntegerScalar(operation, getDevice(matrix), matrix.dtype(), fill));
    }

    /** The window's elements, with the matrix extended by the boundary condition {@code edge}. */
    public Matrix extend(Edge edge) {
        if (edge == Edge.ZERO) {
            return fillOutside(Leaves.constant(getDevice(matrix), matrix.dtype(), 1, 1, 0));
        }
        Shapes.validate("pad", counts);
        Matrix result = ComplexParts.createAlias(matrix);
        int last = counts.length - 1;
        for (int axis = last; axis >= 0; axis--) {
            long[] shape = result.shape();
            if (starts[axis] == 0 && counts[axis] == shape[axis]) {
                continue;
            }
            if (axis == last) {
                StridedTensor tensor = StridedTensor.of(result);
                Node source = tensor.read(tensor.layout(), last);
                Node window = new PaddedWindow(source, 0, starts[axis], source.rows(), counts[axis]).extend(edge);
                result = StridedTensor.wrapDense(window, Shapes.withSize(shape, axis, counts[axis]));
            } else {
                Node indices = Leaves.iota(getDevice(matrix), shape[axis], 1);
                Node window = new PaddedWindow(indices, starts[axis], 0, counts[axis], 1).extend(edge);
                result = TensorAxisOps.takeUnchecked(result, window, axis);
            }
        }
        return result;
    }

    private Matrix fillOutside(Node fill) {
        long[] shape = matrix.shape();
        Node value = cast(fill, matrix.dtype().promote(fill.dtype()));
        long elementCount = Shapes.countElements(Shapes.validate("pad", counts));
        if (matrix.size() == 0 || elementCount == 0) {
            return StridedTensor.wrapDense(Views.broadcast("pad", value, elementCount, 1), counts);
        }
        Matrix result = extend(Edge.NEAREST).to(value.dtype());
        for (int axis = 0; axis < shape.length; axis++) {
            if (starts[axis] < 0 || starts[axis] + counts[axis] > shape[axis]) {
                Matrix indices =
                        Matrix.of(Leaves.iota(value.device(), counts[axis], 1)).add(starts[axis]);
                long[] maskShape = Shapes.withSize(Shapes.prependOnes(new long[0], shape.length), axis, counts[axis]);
                Matrix isInside = indices.ge(0).and(indices.lt(shape[axis])).reshape(maskShape);
                result = MatrixCombinations.where(isInside, result, Matrix.of(value));
            }
        }
        return result;
    }

    /** The convolution of {@code matrix} with {@code kernel}, whose axes are aligned with its last axes. */
    public static Matrix convolve(Matrix matrix, Matrix kernel, Edge edge) {
        if (kernel.size() == 0 || kernel.ndim() > matrix.ndim()) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "convolve",
                    "kernel is " + formatShape(kernel) + ", but must not be empty or have more dimensions than the "
                            + formatShape(matrix) + " matrix");
        }
        DType type = matrix.dtype().promote(kernel.dtype());
        if (matrix.size() == 0) {
            return matrix.to(type);
        }
        DType computeType = type == DType.F16 ? DType.F32 : type;
        long[] shape = matrix.shape();
        long[] kernelShape = Shapes.prependOnes(kernel.shape(), shape.length);
        long[] starts = new long[shape.length];
        long[] counts = new long[shape.length];
        Arrays.setAll(starts, axis -> -((kernelShape[axis] - 1) / 2));
        Arrays.setAll(counts, axis -> shape[axis] + kernelShape[axis] - 1);
        StridedTensor extended =
                StridedTensor.of(new TensorWindow(matrix.to(computeType), starts, counts).extend(edge));
        Matrix padded = StridedTensor.wrap(PlaneReader.materialize(captureNode(extended.plane())), extended.layout());
        Matrix weights = kernel.to(computeType).flatten();
        Matrix total = computeTerm(padded, weights, shape, kernelShape, 0);
        for (long index = 1; index < weights.size(); index++) {
            Interrupts.throwIfInterrupted("convolve");
            total = total.add(computeTerm(padded, weights, shape, kernelShape, index));
        }
        return total.to(type);
    }

    private static Matrix computeTerm(Matrix padded, Matrix weights, long[] shape, long[] kernelShape, long index) {
        long[] coordinates = Shapes.unravelIndex(index, kernelShape);
        AxisSlice[] slices = new AxisSlice[shape.length];
        Arrays.setAll(slices, axis -> new AxisSlice(kernelShape[axis] - 1 - coordinates[axis], 1, shape[axis]));
        return TensorLayoutOps.slice(padded, slices).mul(weights.row(index));
    }
}
