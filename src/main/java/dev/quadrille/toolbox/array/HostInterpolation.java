package dev.quadrille.toolbox.array;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.isComposite;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import dev.quadrille.autodiff.DifferentiableFunction;
import dev.quadrille.autodiff.Gradients;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.ReadMonitor;
import dev.quadrille.graph.Storage;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Linear interpolation of a few evaluated points in Java, which is faster than building the expression of
 * {@link SortedSearch#composeInterpolation}. It gives the same bits, and takes its gradient from that expression.
 */
enum HostInterpolation implements DifferentiableFunction {
    INSTANCE;

    /** With more points than this, the vectorized kernel is faster. */
    private static final long MAX_POINT_COUNT = 2048;

    private static final long MAX_KNOT_COUNT = 1 << 20;

    /** Returns null unless the operands are valid, unnamed and evaluated {@code F64} matrices on the host, with few points. */
    static @Nullable Matrix tryInterpolate(Matrix x, Matrix xp, Matrix fp) {
        if (!isReadable(x, MAX_POINT_COUNT)
                || !isReadableTable(xp, fp)
                || !getAxisNames(x).equals(AxisNames.NONE)
                || !getAxisNames(fp).equals(AxisNames.NONE)) {
            return null;
        }
        List<Node> operands = List.of(captureNode(x), captureNode(xp), captureNode(fp));
        double[] points = IndexedVector.readElements(operands.getFirst());
        if (!tryInterpolateInPlace(points, operands.get(1), operands.get(2))) {
            return null;
        }
        HostBuffer result = Session.current().hostAccess().allocate(DType.F64, x.rows(), x.cols());
        MemorySegment.copy(points, 0, result.segment(), JAVA_DOUBLE_UNALIGNED, 0, points.length);
        return Matrix.of(result.toNode(operands.getFirst().device(), new Operation.LibraryCall(INSTANCE), operands));
    }

    /** As {@link #tryInterpolate(Matrix, Matrix, Matrix)}, for one number. */
    static OptionalDouble tryInterpolate(double x, Matrix xp, Matrix fp) {
        double[] points = {x};
        return isReadableTable(xp, fp) && tryInterpolateInPlace(points, captureNode(xp), captureNode(fp))
                ? OptionalDouble.of(points[0])
                : OptionalDouble.empty();
    }

    @Override
    public String label() {
        return "interp";
    }

    @Override
    public Matrix computeVjp(int index, List<Matrix> operands, Matrix result, Matrix gradient) {
        List<Matrix> variables = Lists.map(operands, Matrix::copy);
        Matrix lazy = SortedSearch.composeInterpolation(variables.get(0), variables.get(1), variables.get(2));
        return Gradients.computeGradients(lazy.mul(gradient).sum(), List.of(variables.get(index)))
                .getFirst();
    }

    /** Replaces each of {@code points} with its value. Returns false instead if the knots are invalid. */
    private static boolean tryInterpolateInPlace(double[] points, Node knotNode, Node valueNode) {
        IndexedVector knots = IndexedVector.getOrCreate(knotNode);
        if (!knots.isFiniteAndSorted()) {
            return false;
        }
        double[] values = IndexedVector.getOrCreate(valueNode).elements;
        for (int index = 0; index < points.length; index++) {
            points[index] = interpolate(points[index], knots.findInterval(points[index]), knots.elements, values);
        }
        return true;
    }

    private static boolean isReadableTable(Matrix xp, Matrix fp) {
        return isReadable(xp, MAX_KNOT_COUNT)
                && isReadable(fp, MAX_KNOT_COUNT)
                && xp.size() >= 2
                && fp.size() == xp.size()
                && Math.min(xp.rows(), xp.cols()) == 1
                && Math.min(fp.rows(), fp.cols()) == 1
                && !ReadMonitor.isAnyActive();
    }

    private static boolean isReadable(Matrix operand, long maxSize) {
        if (isComposite(operand)) {
            return false;
        }
        Node node = peekNode(operand);
        return node.dtype() == DType.F64
                && node.size() <= maxSize
                && node.device().isHost()
                && node.storage() instanceof Storage storage
                && !storage.hasFailure();
    }

    private static double interpolate(double point, int interval, double[] knots, double[] values) {
        if (Double.isNaN(point)) {
            return Double.NaN;
        }
        double left = knots[interval];
        double right = knots[interval + 1];
        double fraction = point < left ? 0 : point >= right ? 1 : (point - left) / (right - left);
        return fraction == 0 || fraction == 1
                ? values[interval + (int) fraction] + 0.0
                : values[interval] + fraction * (values[interval + 1] - values[interval]);
    }
}
