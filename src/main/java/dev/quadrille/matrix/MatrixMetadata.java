package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.findComposite;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.state.CompositeValue;
import dev.quadrille.matrix.tensor.Shapes;
import java.util.List;

/** The properties of a matrix that are available without evaluating it. */
public sealed interface MatrixMetadata
        permits ArithmeticOps,
                ComparisonOps,
                MathOps,
                SpecialOps,
                SeriesOps,
                ReductionOps,
                NanReductionOps,
                AxisOps,
                ProductOps,
                SelectionOps,
                GroupingOps,
                LayoutOps,
                ElementAccessOps,
                InPlaceOps {
    /**
     * The name of each column, or an empty list.
     * {@snippet :
     * matrix("1 2; 3 4").withColumnNames("age", "area").columnNames()
     * }
     */
    default List<String> columnNames() {
        return getAxisNames(this).columns();
    }

    /**
     * The name of each row, as {@code corr} and {@code describe} set them, or an empty list.
     * {@snippet :
     * matrix("1 2; 3 4").withRowNames("north", "south").rowNames()
     * }
     */
    default List<String> rowNames() {
        return getAxisNames(this).rows();
    }

    /** The size of each axis, in a new array. */
    default long[] shape() {
        CompositeValue composite = findComposite(this);
        return composite == null
                ? new long[] {rows(), cols()}
                : composite.getShape().clone();
    }

    /** The number of dimensions, from 2 to 8. */
    default int ndim() {
        CompositeValue composite = findComposite(this);
        return composite == null ? 2 : composite.getShape().length;
    }

    /**
     * The number of rows, which is the size of the second-to-last axis.
     * {@snippet :
     * matrix("1 2; 3 4").rows()
     * }
     */
    default long rows() {
        CompositeValue composite = findComposite(this);
        return composite == null ? peekNode(this).rows() : composite.getShape()[ndim() - 2];
    }

    /**
     * The number of columns, which is the size of the last axis.
     * {@snippet :
     * matrix("1 2; 3 4").cols()
     * }
     */
    default long cols() {
        CompositeValue composite = findComposite(this);
        return composite == null ? peekNode(this).cols() : composite.getShape()[ndim() - 1];
    }

    /**
     * The number of elements.
     * {@snippet :
     * matrix("1 2; 3 4").size()
     * }
     */
    default long size() {
        CompositeValue composite = findComposite(this);
        return composite == null ? peekNode(this).size() : Shapes.countElements(composite.getShape());
    }

    /**
     * The type of the elements.
     * {@snippet :
     * matrix("1 2; 3 4").dtype()
     * }
     */
    default DType dtype() {
        CompositeValue composite = findComposite(this);
        return composite == null ? peekNode(this).dtype() : composite.getType();
    }

    /**
     * The name of the device that computes and stores the elements.
     * {@snippet :
     * matrix("1 2; 3 4").device()
     * }
     */
    default String device() {
        return getDevice(this).name();
    }
}
