package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.names.AxisNames;
import java.util.List;

/** Builds the result of {@code describe}, with the same rows as in pandas. */
public final class SummaryStatistics {
    private static final List<String> ROW_NAMES = List.of("count", "mean", "std", "min", "25%", "50%", "75%", "max");
    private static final int QUARTERS = 4;

    private SummaryStatistics() {}

    public static Matrix describe(MatrixMetadata matrix) {
        Node input = F64Fallback.widen(captureNode(matrix));
        if (input.rows() == 0) {
            input = Leaves.constant(input.device(), DType.F64, 1, input.cols(), DType.F64.bitsOf(Double.NaN));
        }
        Node count = cast(NanStatistics.countNonNaN(input, ReductionAxes.EACH_COLUMN), DType.F64);
        Node quarters = cast(Leaves.iota(input.device(), QUARTERS + 1, 1), DType.F64);
        Node fractions = apply(Op.DIV, quarters, Leaves.constantLike(input, QUARTERS));
        Node ranks = apply(Op.MUL, fractions, apply(Op.SUB, count, Leaves.constantLike(input, 1)));
        List<Node> parts = List.of(
                count,
                NanStatistics.nanMean(input, ReductionAxes.EACH_COLUMN),
                NanStatistics.nanStd(input, ReductionAxes.EACH_COLUMN, 1),
                Sorting.interpolateAtRank(Sorting.sort(input, Axis.AXIS_0), Axis.AXIS_0, ranks));
        return Matrix.of(
                LayoutTransforms.concatenate("describe", parts, Axis.AXIS_0),
                new AxisNames(ROW_NAMES, matrix.columnNames()));
    }
}
