package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.ArgReductions;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;

/** A grouping of rows by {@code labels}, a validated {@code I64} column with values from 0 to {@code count - 1}. */
public record RowGroups(String operation, Node labels, long count) {
    /** Smaller inputs stay lazy, since an evaluation costs more than the copy that it would save. */
    private static final long MIN_EAGER_ELEMENTS = 1 << 14;

    /** Up to this many groups, comparing each label with each group is cheaper than sorting the labels. */
    private static final long MAX_COMPARED_GROUPS = 64;

    /** Infers the group count from the largest label, which is read from the device. */
    public static RowGroups of(String operation, Node labels) {
        Node checked = IndexChecks.guardLabels(operation, labels, Node.MAX_ELEMENTS);
        long count = checked.size() == 0
                ? 0
                : Session.current().hostAccess().readElement(ExtremumReductions.max(checked, ReductionAxes.ALL), 0) + 1;
        return new RowGroups(operation, checked, count);
    }

    public static RowGroups of(String operation, Node labels, long count) {
        IndexChecks.requireCount(operation, "the number of classes", count);
        return new RowGroups(operation, IndexChecks.guardLabels(operation, labels, count), count);
    }

    public Node countRows() {
        return computeSums(Leaves.constant(labels.device(), DType.I64, labels.rows(), 1, 1));
    }

    public Node computeSums(Node input) {
        if (input.rows() != labels.rows()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "a " + input.formatShape() + " matrix needs one label for each row, not " + labels.rows());
        }
        return Aggregates.scatterSum(labels, input, count);
    }

    public Node computeMeans(Node input) {
        Node values = Statistics.toComputeType(input);
        Node totals = computeSums(values);
        Node sizes = countRows();
        Node counts = cast(Elementwise.transfer(sizes, totals.device()), totals.dtype());
        if (totals.size() == 0 || input.size() == 0 || Statistics.hasExactSum(input.dtype(), input.rows())) {
            return Statistics.toResultType(apply(Op.DIV, totals, counts), input);
        }
        // On the host a check of the totals costs no synchronization, and saves a copy and a second scatter.
        HostAccess access = Session.current().hostAccess();
        boolean onHost = values.size() >= MIN_EAGER_ELEMENTS && access.isOnHost(values) && access.isOnHost(labels);
        Node scaledTotals = onHost && areAllFinite(totals, sizes)
                ? apply(Op.SCALE_SUMMAND, totals)
                : computeSums(apply(Op.SCALE_SUMMAND, values));
        Node firstRows = onHost ? findFirstRowsOnHost() : findFirstRowsLazily(sizes);
        Node magnitudes = apply(Op.ABS, GatherOps.gatherAlong(operation, values, firstRows, Axis.AXIS_0));
        return Statistics.toResultType(Elementwise.applyAll(Op.MEAN, totals, scaledTotals, magnitudes, counts), input);
    }

    /** Evaluates the labels and {@code sizes} in the same plan, so that the labels are computed once. */
    private boolean areAllFinite(Node totals, Node sizes) {
        Session.current().evaluator().evaluate(List.of(totals, sizes, labels));
        return Session.current().hostAccess().read(totals, elements -> {
            DType type = totals.dtype();
            return LongStream.range(0, totals.size())
                    .allMatch(index -> Double.isFinite(type.toDouble(type.read(elements, index))));
        });
    }

    /** The index of each group's first row, or any index for an empty group. */
    private Node findFirstRowsOnHost() {
        HostAccess access = Session.current().hostAccess();
        HostBuffer firstRows = access.allocate(DType.I64, count, 1);
        MemorySegment indices = firstRows.segment().fill((byte) -1);
        return access.read(labels, elements -> {
            long remaining = count;
            for (long row = 0; row < labels.rows() && remaining > 0; row++) {
                long label = DType.I64.read(elements, row);
                if (DType.I64.read(indices, label) < 0) {
                    DType.I64.write(indices, label, row);
                    remaining--;
                }
            }
            return firstRows.toNode(labels.device());
        });
    }

    /** As {@link #findFirstRowsOnHost}, without reading from the device. */
    private Node findFirstRowsLazily(Node sizes) {
        if (count <= MAX_COMPARED_GROUPS) {
            return Views.transpose(ArgReductions.findFirstTrue(compareWithGroups(), ReductionAxes.EACH_COLUMN));
        }
        Node starts = apply(Op.SUB, Aggregates.scan(Reduction.SUM, Axis.AXIS_0, sizes), sizes);
        return GatherOps.gatherAlong(operation, Sorting.argsort(labels, Axis.AXIS_0), starts, Axis.AXIS_0);
    }

    public Node oneHot() {
        return cast(compareWithGroups(), DType.F64);
    }

    private Node compareWithGroups() {
        return apply(Op.EQ, labels, Leaves.iota(labels.device(), 1, count));
    }
}
