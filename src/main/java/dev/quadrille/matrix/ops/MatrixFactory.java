package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.graph.Elementwise.select;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.ElementFunction;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.IndexNodes;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.matrix.text.MatrixLiteralParser;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.BiFunction;

/** Creates matrices on the current device. */
public final class MatrixFactory {
    /** A bound on the error of {@code start + k * step - stop}, in ulps of the larger end. */
    private static final double ROUNDING_ULPS = 4;

    private MatrixFactory() {}

    public static Matrix fromRows(double[][] rows) {
        return Matrix.of(HostArrays.toNode(rows, DType.F64, getCurrentDevice()));
    }

    public static Matrix fromRows(float[][] rows) {
        return Matrix.of(HostArrays.toNode(rows, DType.F32, getCurrentDevice()));
    }

    public static Matrix fromRows(int[][] rows) {
        return Matrix.of(HostArrays.toNode(rows, DType.I32, getCurrentDevice()));
    }

    public static Matrix fromRows(long[][] rows) {
        return Matrix.of(HostArrays.toNode(rows, DType.I64, getCurrentDevice()));
    }

    public static Matrix fromRows(boolean[][] rows) {
        return Matrix.of(HostArrays.toNode(rows, DType.BOOL, getCurrentDevice()));
    }

    public static Matrix fromText(String text) {
        return fromRows(MatrixLiteralParser.parse(text));
    }

    public static Matrix column(double... values) {
        return Matrix.of(HostArrays.toNode(new double[][] {values}, DType.F64, getCurrentDevice(), values.length, 1));
    }

    public static Matrix row(double... values) {
        return fromRows(new double[][] {values});
    }

    public static Matrix full(long rows, long cols, double value, DType type) {
        if (type.isComplex()) {
            return full(rows, cols, value, type.partType()).to(type);
        }

        return Matrix.of(Leaves.scalar(getCurrentDevice(), type, rows, cols, type.bitsOf(value)));
    }

    public static Matrix full(long rows, long cols, long value, DType type) {
        if (type.isComplex()) {
            return full(rows, cols, (double) value, type);
        }

        return Matrix.of(
                Leaves.scalar(getCurrentDevice(), type, rows, cols, Elementwise.toBitsChecked("full", type, value)));
    }

    public static Matrix eye(long rows, long cols, DType type) {
        if (type.isComplex()) {
            return eye(rows, cols, type.partType()).to(type);
        }

        return Matrix.of(cast(Diagonals.compareOffsets(Op.EQ, Leaves.iota(getCurrentDevice(), rows, cols), 0), type));
    }

    public static Matrix arange(double start, double stop, double step) {
        double count = Math.ceil(divideSpan(start, stop, step));
        if (!Double.isFinite(count) || !Double.isFinite(step) || count > Node.MAX_ELEMENTS) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INTERVAL,
                    "arange",
                    "invalid range: start=" + start + ", stop=" + stop + ", step=" + step
                            + "; use finite numbers and a step that is not 0");
        }
        if (count > 1 && reachesStop(start, stop, step, count - 1)) {
            count--;
        }
        return Matrix.of(createProgression(start, step, (long) Math.max(0, count)));
    }

    public static Matrix linspace(double start, double stop, long count) {
        IndexChecks.requireCount("linspace", "count", count);
        if (count <= 1) {
            return full(count, 1, start, DType.F64);
        }
        Node values = createProgression(start, count == 2 ? 0 : divideSpan(start, stop, (double) (count - 1)), count);
        Node isLast = apply(Op.EQ, IndexNodes.iotaAlong(values, Axis.AXIS_0), IndexNodes.constant(values, count - 1));
        return Matrix.of(select(isLast, Elementwise.createScalarOperand(values, stop), values));
    }

    /** Calls {@code function} once per element, in row-major order, on this thread. */
    public static Matrix generate(long rows, long cols, ElementFunction function) {
        Node shape = Leaves.iota(getCurrentDevice(), rows, cols);
        HostBuffer buffer = Session.current().hostAccess().allocate(DType.F64, rows, cols);
        MemorySegment segment = buffer.segment();
        for (long index = 0; index < shape.size(); index += cols) {
            long row = index / cols;
            for (long column = 0; column < cols; column++) {
                segment.setAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, index + column, function.at(row, column));
            }
        }
        return Matrix.of(buffer.toNode(shape.device()));
    }

    static DeviceHandle getCurrentDevice() {
        return Session.current().device();
    }

    /** {@code (stop - start) / divisor}, also where the difference overflows. */
    private static double divideSpan(double start, double stop, double divisor) {
        return Double.isInfinite(stop - start) ? (stop / 2 - start / 2) / divisor * 2 : (stop - start) / divisor;
    }

    /** Whether element {@code index} is {@code stop}, apart from the rounding of the three arguments to doubles. */
    private static boolean reachesStop(double start, double stop, double step, double index) {
        boolean allIntegers = start == Math.rint(start) && stop == Math.rint(stop) && step == Math.rint(step);
        double roundingError = ROUNDING_ULPS * Math.ulp(Math.max(Math.abs(start), Math.abs(stop)));
        double tolerance =
                allIntegers && roundingError <= ROUNDING_ULPS ? 0 : Math.min(roundingError, Math.abs(step) / 4);
        return (stop - Math.fma(index, step, start)) * Math.signum(step) <= tolerance;
    }

    private static Node createProgression(double start, double step, long count) {
        Node steps = cast(Leaves.iota(getCurrentDevice(), count, 1), DType.F64);
        if (Double.isFinite(step) && Double.isInfinite(step * (double) (count - 1))) {
            Node halves = createProgression(start / 2, step / 2, count);
            return apply(Op.ADD, halves, halves);
        }
        return apply(
                Op.ADD,
                apply(Op.MUL, steps, Elementwise.createScalarOperand(steps, step)),
                Elementwise.createScalarOperand(steps, start));
    }

    /** Creates a matrix of {@code shape} from {@code factory}, which receives the row and column counts of its plane. */
    public static Matrix createShaped(String operation, long[] shape, BiFunction<Long, Long, Matrix> factory) {
        int last = Shapes.validate(operation, shape).length - 1;
        return factory.apply(Shapes.multiply(shape, 0, last), shape[last]).reshape(shape);
    }
}
