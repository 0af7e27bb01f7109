package dev.quadrille.matrix.ops;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import org.jspecify.annotations.Nullable;

/** Cumulative extrema, and the gap filling and repetition that are built on scans and gathers. */
public final class SeriesScans {
    private SeriesScans() {}

    /** The cumulative {@code MIN} or {@code MAX}. Its gradient goes to the latest element that attains it. */
    public static Node scanExtremum(Reduction reduction, Node input, Axis axis) {
        Node extrema = Aggregates.scan(reduction, axis, Elementwise.apply(Op.DETACH, input));
        if (!input.dtype().isFloating() || input.size() == 0) {
            return extrema;
        }
        Node attains =
                Elementwise.apply(Op.OR, Elementwise.apply(Op.EQ, input, extrema), Elementwise.apply(Op.IS_NAN, input));
        Node sources = GatherOps.gatherAlong("cummax", input, findNearest(attains, axis, true), axis);
        return Elementwise.apply(Op.STRAIGHT_THROUGH, extrema, sources);
    }

    /** Each slice along {@code axis}, {@code repeats} times. */
    public static Node repeatSlices(Node input, long repeats, Axis axis) {
        long length = axis == Axis.AXIS_0 ? input.rows() : input.cols();
        if (repeats < 0 || repeats > Node.MAX_ELEMENTS / Math.max(1, length)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "repeat",
                    "repeats must be 0 or more, and give at most 2^56 elements, got " + repeats);
        }
        Node indices = Views.broadcast("repeat", Leaves.iota(input.device(), length, 1), length, repeats);
        return GatherOps.gatherAlong(
                "repeat", input, axis == Axis.AXIS_0 ? Vectors.asColumn(indices) : Vectors.asRow(indices), axis);
    }

    /** Replaces each NaN with the previous value if {@code isForward}, otherwise with the next. */
    public static Matrix fillGaps(Matrix data, boolean isForward) {
        Axis axis = getSeriesAxis(data);
        return gather(data, findNearest(captureNode(data.isNaN().not()), axis, isForward), axis);
    }

    /** Replaces each interior NaN by linear interpolation in {@code times}, or in the index if that is null. */
    public static Matrix interpolateGaps(Matrix data, @Nullable Matrix times) {
        Axis axis = getSeriesAxis(data);
        Node input = captureNode(data);
        Matrix coordinates = Matrix.of(times == null ? createIndices(input, axis) : checkTimes(times, input, axis));
        if (!data.dtype().isFloating()) {
            return data.copy();
        }
        Node isPresent = captureNode(data.isNaN().not());
        Node previous = findNearest(isPresent, axis, true);
        Node next = findNearest(isPresent, axis, false);
        Matrix start = gather(coordinates, previous, axis);
        Matrix offset = coordinates.sub(start).to(data.dtype().arithmetic());
        Matrix fraction = offset.div(gather(coordinates, next, axis).sub(start).to(offset.dtype()));
        Matrix before = gather(data, previous, axis);
        return where(
                data.isNaN(),
                before.add(gather(data, next, axis).sub(before).mul(fraction)).to(data.dtype()),
                data);
    }

    /** A series runs down the columns, unless it is a row vector. */
    static Axis getSeriesAxis(Matrix data) {
        return data.rows() == 1 ? Axis.AXIS_1 : Axis.AXIS_0;
    }

    private static Node checkTimes(Matrix times, Node input, Axis axis) {
        Node column = Vectors.requireVectorAsColumn("interpolateNaN", ErrorCode.COLUMN_EXPECTED, captureNode(times));
        long length = axis == Axis.AXIS_0 ? input.rows() : input.cols();
        if (column.rows() != length) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "interpolateNaN",
                    "times must have " + length + " elements, got " + column.rows());
        }
        Matrix values = Matrix.of(column);
        Node isUnordered =
                captureNode(values.slice("1:").gt(values.slice(":-1")).not());
        Node checked = Elementwise.guard(
                Elementwise.transfer(column, input.device()),
                isUnordered,
                new Operation.Guard(
                        ErrorCode.BAD_ARGUMENT, "interpolateNaN", "times must be strictly increasing, without NaN"));
        Node wide = Elementwise.cast(checked, column.dtype().isFloating() ? column.dtype() : DType.I64);
        return axis == Axis.AXIS_0 ? wide : Views.transpose(wide);
    }

    /** The index of the nearest true element at or before each one, or at or after it; else the end of the axis. */
    private static Node findNearest(Node mask, Axis axis, boolean isBefore) {
        long length = axis == Axis.AXIS_0 ? mask.rows() : mask.cols();
        Node end = Leaves.scalar(mask.device(), DType.I64, 1, 1, isBefore ? 0 : length - 1);
        Node candidates = Elementwise.select(mask, createIndices(mask, axis), end);
        if (isBefore) {
            return Aggregates.scan(Reduction.MAX, axis, candidates);
        }
        Node reversed = Aggregates.scan(
                Reduction.MIN, axis, captureNode(Matrix.of(candidates).flip(axis.ordinal())));
        return captureNode(Matrix.of(reversed).flip(axis.ordinal()));
    }

    private static Node createIndices(Node input, Axis axis) {
        return axis == Axis.AXIS_0
                ? Leaves.iota(input.device(), input.rows(), 1)
                : Leaves.iota(input.device(), 1, input.cols());
    }

    private static Matrix gather(Matrix source, Node indices, Axis axis) {
        return Matrix.of(
                GatherOps.gatherAlong("interpolateNaN", captureNode(source), indices, axis), getAxisNames(source));
    }
}
