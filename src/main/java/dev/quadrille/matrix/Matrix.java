package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.mapPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.ops.ElementwiseDispatch;
import dev.quadrille.matrix.ops.F64Fallback;
import dev.quadrille.matrix.state.CompositeValue;
import dev.quadrille.matrix.state.LazyResultTracker;
import dev.quadrille.matrix.state.MatrixEvaluation;
import dev.quadrille.matrix.state.MatrixState;
import dev.quadrille.matrix.text.MatrixPrinter;
import dev.quadrille.session.Session;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A lazily computed array of 2 to 8 dimensions. Each group of its methods is in one of the interfaces that it implements.
 *
 * <p>Only the methods of {@link InPlaceOps} change a matrix, and they never change another. Threads may share one.
 */
public final class Matrix
        implements ArithmeticOps,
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
    /** Exactly one of {@code state} and {@code composite} is null. */
    private final @Nullable MatrixState state;

    final @Nullable CompositeValue composite;
    final AxisNames axisNames;

    Matrix(CompositeValue composite, AxisNames axisNames) {
        this.state = null;
        this.composite = composite;
        this.axisNames = axisNames;
    }

    private Matrix(Node node, AxisNames axisNames) {
        this.state = new MatrixState(node);
        this.composite = null;
        this.axisNames = axisNames;
        LazyResultTracker.track(this, false);
    }

    /** Wraps {@code node} in a matrix without names. */
    public static Matrix of(Node node) {
        return of(node, AxisNames.NONE);
    }

    /** Wraps {@code node}, keeping the names of each axis whose size is unchanged. */
    public static Matrix of(Node node, AxisNames axisNames) {
        Session.current().evaluator().limitPendingGraph(node);
        return new Matrix(node, axisNames.dropMismatched(node));
    }

    /**
     * The same elements with a name for each column; a call without arguments removes the names.
     * {@snippet :
     * matrix("1 2; 3 4").withColumnNames("age", "area")
     * }
     *
     * @param names one name for each column
     */
    public Matrix withColumnNames(String... names) {
        return withColumnNames(List.of(names));
    }

    /** The same elements with a name for each column; an empty list removes them. */
    public Matrix withColumnNames(List<String> names) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.withColumnNames(names));
        }

        return new Matrix(
                captureNode(this),
                new AxisNames(axisNames.rows(), AxisNames.validateCount("withColumnNames", names, cols())));
    }

    /**
     * The same elements with a name for each row; a call without arguments removes the names.
     * {@snippet :
     * matrix("1 2; 3 4").withRowNames("north", "south")
     * }
     *
     * @param names one name for each row
     */
    public Matrix withRowNames(String... names) {
        return withRowNames(List.of(names));
    }

    /** The same elements with a name for each row; an empty list removes them. */
    public Matrix withRowNames(List<String> names) {
        if (isComplex(this)) {
            return mapParts(this, part -> part.withRowNames(names));
        }

        return new Matrix(
                captureNode(this),
                new AxisNames(AxisNames.validateCount("withRowNames", names, rows()), axisNames.columns()));
    }

    /**
     * Evaluates this matrix, waits for the result and returns this matrix.
     * {@snippet :
     * matrix("1 2; 3 4").eval()
     * }
     */
    public Matrix eval() {
        Session.current()
                .evaluator()
                .evaluate(composite == null ? List.of(peekNode(this)) : MatrixEvaluation.listNodes(List.of(this)));
        return this;
    }

    /**
     * Converts to {@code type}. Floating values become integers by truncating and saturating; NaN becomes 0.
     * {@snippet :
     * matrix("1 2; 3 4").to(DType.F32)
     * }
     */
    public Matrix to(DType type) {
        if (type.isComplex() || isComplex(this)) {
            return ComplexParts.convert(this, type);
        }
        if (composite != null) {
            return mapPlanes(this, plane -> plane.to(type));
        }

        return of(F64Fallback.cast(captureNode(this), type), axisNames);
    }

    /**
     * The same elements, treated as constants by gradients.
     * {@snippet :
     * matrix("1 2; 3 4").detach()
     * }
     */
    public Matrix detach() {
        return ElementwiseDispatch.map(Op.DETACH, this);
    }

    /**
     * A copy on {@code device}, such as {@code "opencl"}.
     * {@snippet :
     * matrix("1 2; 3 4").on("cpu")
     * }
     */
    public Matrix on(String device) {
        if (composite != null) {
            return mapPlanes(this, plane -> plane.on(device));
        }

        return of(Elementwise.transfer(captureNode(this), Session.current().device(device)), axisNames);
    }

    /** The shape, type and device, and the elements unless they are expensive to evaluate. */
    @Override
    public String toString() {
        return MatrixPrinter.formatPreview(this);
    }

    MatrixState requireState() {
        if (state == null) {
            throw Objects.requireNonNull(composite).createUnsupportedError();
        }
        return state;
    }
}
