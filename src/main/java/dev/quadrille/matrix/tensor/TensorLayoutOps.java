package dev.quadrille.matrix.tensor;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.SliceParser;
import dev.quadrille.matrix.ops.LayoutTransforms;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Reshapes, permutes, slices and concatenates real matrices with any number of dimensions. */
public final class TensorLayoutOps {
    /** A longer list is concatenated in groups, so that each plan has a bounded size. */
    private static final int MAX_CONCATENATED_PIECES = 64;

    private TensorLayoutOps() {}

    /** The row-major elements of {@code matrix} in {@code sizes}, of which one may be -1. */
    public static Matrix reshape(Matrix matrix, long[] sizes) {
        long[] shape = sizes.clone();
        int inferredAxis = IntStream.range(0, shape.length)
                .filter(axis -> shape[axis] == -1)
                .findFirst()
                .orElse(-1);
        if (inferredAxis >= 0) {
            shape[inferredAxis] = 1;
            long knownCount = Shapes.countElements(Shapes.validate("reshape", shape));
            shape[inferredAxis] = knownCount == 0 ? -1 : matrix.size() / knownCount;
        }
        if ((inferredAxis >= 0 && shape[inferredAxis] < 0)
                || Shapes.countElements(Shapes.validate("reshape", shape)) != matrix.size()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "reshape",
                    "cannot reshape " + formatShape(matrix) + " (" + matrix.size() + " elements) to "
                            + formatShape(sizes));
        }
        Node elements = StridedTensor.of(matrix).readAll();
        return StridedTensor.wrapDense(Views.reshape(elements, elements.rows(), elements.cols()), shape);
    }

    /** The view whose axis k is axis {@code axes[k]} of {@code matrix}. */
    public static Matrix permute(Matrix matrix, int... axes) {
        int axisCount = matrix.ndim();
        int[] order = Arrays.stream(axes)
                .map(axis -> Shapes.resolveAxis("permute", axis, axisCount))
                .toArray();
        if (order.length != axisCount || Arrays.stream(order).distinct().count() != axisCount) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "permute",
                    "axes " + Arrays.toString(axes) + " must list each of the " + axisCount + " axes of a "
                            + formatShape(matrix) + " matrix once");
        }
        if (axisCount == 2) {
            return order[0] == 0 ? matrix.copy() : matrix.t();
        }
        return createView(matrix, layout -> layout.permute(order));
    }

    /** Removes {@code axisNumber}, which must have size 1. */
    public static Matrix squeeze(Matrix matrix, int axisNumber) {
        int axis = Shapes.resolveAxis("squeeze", axisNumber, matrix.ndim());
        if (matrix.shape()[axis] != 1 || matrix.ndim() == 2) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "squeeze",
                    "cannot remove axis " + axisNumber + " of a " + formatShape(matrix)
                            + " matrix; its size must be 1, and at least 2 dimensions must remain");
        }
        return createView(matrix, layout -> layout.removeAxis(axis));
    }

    /** Inserts an axis of size 1, which has the number {@code axisNumber} in the result. */
    public static Matrix expandDims(String operation, Matrix matrix, int axisNumber) {
        Shapes.validate(operation, Shapes.append(matrix.shape(), 1));
        int axis = Shapes.resolveAxis(operation, axisNumber, matrix.ndim() + 1);
        return createView(matrix, layout -> layout.insertAxis(axis));
    }

    /** Selects {@code slices[k]} along each axis k, and keeps every axis. */
    public static Matrix slice(Matrix matrix, AxisSlice... slices) {
        return createView(matrix, layout -> {
            StridedLayout result = layout;
            for (int axis = 0; axis < slices.length; axis++) {
                result = result.slice(axis, slices[axis]);
            }
            return result;
        });
    }

    /** Selects {@code slice} along {@code axis}. */
    public static Matrix sliceAxis(Matrix matrix, int axis, AxisSlice slice) {
        return createView(matrix, layout -> layout.slice(axis, slice));
    }

    /** Selects by Python's slice syntax. */
    public static Matrix slice(Matrix matrix, String selection) {
        return createView(matrix, layout -> select("slice", layout, selection));
    }

    /** The elements whose indices along {@code axis} and {@code otherAxis} are equal. Removes {@code otherAxis}. */
    public static Matrix takeDiagonal(Matrix matrix, int axis, int otherAxis) {
        StridedTensor tensor = StridedTensor.of(matrix);
        StridedLayout layout = tensor.layout();
        long stride = layout.strides()[axis] + layout.strides()[otherAxis];
        long size = Math.min(layout.shape()[axis], layout.shape()[otherAxis]);
        StridedLayout diagonal = new StridedLayout(
                        Shapes.withSize(layout.shape(), axis, size),
                        Shapes.withSize(layout.strides(), axis, stride),
                        layout.offset())
                .removeAxis(otherAxis);
        diagonal = diagonal.ndim() == 1 ? diagonal.insertAxis(1) : diagonal;
        return StridedTensor.wrapDense(tensor.read(diagonal, diagonal.ndim() - 1), diagonal.shape());
    }

    /** A matrix of {@code shape} that repeats {@code matrix} along its sizes of 1. */
    public static Matrix broadcastTo(String operation, Matrix matrix, long[] shape) {
        StridedTensor tensor = StridedTensor.of(matrix);
        StridedLayout layout = tensor.layout().broadcastTo(operation, Shapes.validate(operation, shape.clone()));
        Node elements = new StridedTensor(tensor.plane(), layout).readAll();
        return StridedTensor.wrap(
                Views.reshape(elements, elements.rows(), elements.cols()), StridedLayout.createDense(layout.shape()));
    }

    /** The two-dimensional slice at the leading {@code coordinates}; sizes of 1 broadcast. */
    public static Matrix selectPage(Matrix matrix, long[] coordinates) {
        return createView(matrix, layout -> locatePage(layout, coordinates));
    }

    /** Concatenates real {@code pieces}, whose shapes are equal except along {@code axisNumber}. */
    public static Matrix concatenate(String operation, List<Matrix> pieces, int axisNumber) {
        long[] shape = pieces.getFirst().shape();
        int axis = Shapes.resolveAxis(operation, axisNumber, shape.length);
        long length = 0;
        for (Matrix piece : pieces) {
            long[] other = piece.shape();
            if (other.length != shape.length || !Arrays.equals(Shapes.withSize(other, axis, shape[axis]), shape)) {
                throw new QuadrilleException(
                        ErrorCode.SHAPE_MISMATCH,
                        operation,
                        "shapes " + formatShape(shape) + " and " + formatShape(other)
                                + " do not match; they may differ only along axis " + axis);
            }
            length = IndexChecks.requireCount(operation, "the concatenated size", length + other[axis]);
        }
        if (pieces.size() > MAX_CONCATENATED_PIECES) {
            List<Matrix> groups = pieces.stream()
                    .gather(Gatherers.windowFixed(MAX_CONCATENATED_PIECES))
                    .map(group -> concatenate(operation, group, axis))
                    .toList();
            return concatenate(operation, groups, axis);
        }
        List<Node> nodes = new ArrayList<>(pieces.size());
        for (Matrix piece : pieces) {
            StridedTensor tensor = StridedTensor.of(piece);
            nodes.add(tensor.read(tensor.layout(), axis == 0 ? shape.length - 1 : axis));
        }
        Node joined = LayoutTransforms.concatenate(operation, nodes, axis == 0 ? Axis.AXIS_0 : Axis.AXIS_1);
        return StridedTensor.wrapDense(joined, Shapes.validate(operation, Shapes.withSize(shape, axis, length)));
    }

    /** The index in the plane of {@code matrix} of the element at {@code indices}, which count from the end if negative. */
    public static long locateElement(String operation, Matrix matrix, long... indices) {
        StridedLayout layout = StridedTensor.of(matrix).layout();
        if (indices.length == 1) {
            long index = IndexChecks.resolveFlat(operation, indices[0], layout.shape());
            return layout.locate(Shapes.unravelIndex(index, layout.shape()));
        }
        if (indices.length != layout.ndim()) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INDEX,
                    operation,
                    "got " + indices.length + " indices for a " + formatShape(matrix) + " matrix; pass " + layout.ndim()
                            + ", or one row-major index");
        }
        long index = layout.offset();
        for (int axis = 0; axis < indices.length; axis++) {
            index += layout.strides()[axis] * IndexChecks.resolveAlong(operation, indices[axis], axis, layout.shape());
        }
        return index;
    }

    /** Applies the slice text {@code selection}. An integer removes its axis while more than two axes remain. */
    static StridedLayout select(String operation, StridedLayout layout, String selection) {
        List<SliceParser.Selector> selectors = SliceParser.parseAxes(operation, selection, layout.shape());
        StridedLayout result = layout;
        int axis = 0;
        for (SliceParser.Selector selector : selectors) {
            result = result.slice(axis, selector.slice());
            if (selector.isIndex() && result.ndim() > 2) {
                result = result.removeAxis(axis);
            } else {
                axis++;
            }
        }
        return result;
    }

    /** The last two axes of {@code layout} at the leading {@code coordinates}, aligned as in broadcasting. */
    static StridedLayout locatePage(StridedLayout layout, long[] coordinates) {
        int batchAxisCount = layout.ndim() - 2;
        long offset = layout.offset();
        for (int axis = 0; axis < batchAxisCount; axis++) {
            long coordinate = coordinates[coordinates.length - batchAxisCount + axis];
            offset += layout.shape()[axis] == 1 ? 0 : coordinate * layout.strides()[axis];
        }
        return layout.permute(batchAxisCount, batchAxisCount + 1).divideStrides(1, offset);
    }

    private static Matrix createView(Matrix matrix, UnaryOperator<StridedLayout> transform) {
        StridedTensor tensor = StridedTensor.of(matrix);
        return tensor.createView(transform.apply(tensor.layout()));
    }

    /** Reverses {@code axisNumber}. */
    public static Matrix flip(Matrix matrix, int axisNumber) {
        int axis = Shapes.resolveAxis("flip", axisNumber, matrix.ndim());
        return sliceAxis(matrix, axis, AxisSlice.reversed(matrix.shape()[axis]));
    }

    /** Exchanges the last two axes. */
    public static Matrix transpose(Matrix matrix) {
        return permute(matrix, Shapes.moveAxis(matrix.ndim(), matrix.ndim() - 1, matrix.ndim() - 2));
    }

    /** The channels of a height x width x channels {@code image}, or the image itself if it has two dimensions. */
    public static List<Matrix> splitChannels(String operation, Matrix image) {
        if (image.ndim() == 2) {
            return List.of(image);
        }
        if (image.ndim() != 3 || (image.cols() != 1 && image.cols() != 3)) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "the image is " + formatShape(image)
                            + " but must be height x width, or height x width x channels with 1 or 3 channels; reorder the axes with permute, or select channels with slice");
        }
        return LongStream.range(0, image.cols())
                .mapToObj(channel -> image.slice("..., " + channel))
                .toList();
    }
}
