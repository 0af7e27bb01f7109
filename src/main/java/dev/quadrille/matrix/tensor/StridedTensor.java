package dev.quadrille.matrix.tensor;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.findComposite;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.MatrixInternals.wrapComposite;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.state.CompositeValue;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A real matrix with more than two dimensions: the elements of {@code plane} at {@code layout}. Each axis of the layout
 * either selects rows of the plane or stays within one row.
 */
record StridedTensor(Matrix plane, StridedLayout layout) implements CompositeValue {
    /** A view of less than {@code 1 / MAX_PLANE_RATIO} of a plane gets a plane of its own, to bound its memory. */
    private static final long MAX_PLANE_RATIO = 4;

    /** The representation of any real {@code matrix}; one with two dimensions is its own plane. */
    static StridedTensor of(Matrix matrix) {
        if (findComposite(matrix) instanceof StridedTensor tensor) {
            return tensor;
        }
        Node node = peekNode(matrix);
        return new StridedTensor(matrix, StridedLayout.createDense(node.rows(), node.cols()));
    }

    /** Creates the matrix of the elements of {@code plane} at {@code layout}. */
    static Matrix wrap(Node plane, StridedLayout layout) {
        if (layout.ndim() == 2) {
            return Matrix.of(PlaneReader.read(plane, layout, 1));
        }
        if (layout.size() == 0 || MAX_PLANE_RATIO * layout.size() < plane.size()) {
            Node compacted = PlaneReader.read(plane, layout, layout.ndim() - 1);
            return wrapComposite(
                    new StridedTensor(Matrix.of(compacted), StridedLayout.createDense(layout.shape())), AxisNames.NONE);
        }
        return wrapComposite(new StridedTensor(Matrix.of(plane), layout), AxisNames.NONE);
    }

    /** Creates the matrix of {@code shape} whose row-major elements are those of {@code elements}. */
    static Matrix wrapDense(Node elements, long[] shape) {
        int last = shape.length - 1;
        return wrap(
                PlaneReader.reshape(elements, Shapes.multiply(shape, 0, last), shape[last]),
                StridedLayout.createDense(shape));
    }

    /** Creates the matrix that is row-major in {@code plane} when its axes are in {@code order}. */
    static Matrix wrapPermuted(Node plane, long[] permutedShape, int[] order) {
        return wrap(plane, StridedLayout.createDense(permutedShape).permute(Shapes.invert(order)));
    }

    /** A new matrix of the elements at {@code newLayout}. Gradients treat it as a separate variable. */
    Matrix createView(StridedLayout newLayout) {
        Node node = captureNode(plane);
        boolean mayKeepPlane = MAX_PLANE_RATIO * newLayout.size() >= node.size();
        return wrap(mayKeepPlane ? Views.reshape(node, node.rows(), node.cols()) : node, newLayout);
    }

    /** The elements at {@code newLayout} as a node, with the axes before {@code split} as its rows. */
    Node read(StridedLayout newLayout, int split) {
        return PlaneReader.read(captureNode(plane), newLayout, split);
    }

    /** All elements in row-major order, in the two-dimensional shape that is cheapest to read. */
    Node readAll() {
        return read(layout, TensorElementwise.chooseSplit(List.of(this)));
    }

    @Override
    public long[] getShape() {
        return layout.shape();
    }

    @Override
    public DType getType() {
        return plane.dtype();
    }

    @Override
    public List<Matrix> getPlanes() {
        return List.of(plane);
    }

    @Override
    public Matrix transformPlanes(UnaryOperator<Matrix> function) {
        return wrapComposite(new StridedTensor(function.apply(plane), layout), AxisNames.NONE);
    }
}
