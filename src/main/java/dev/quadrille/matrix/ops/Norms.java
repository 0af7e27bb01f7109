package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;

import dev.quadrille.device.cpu.blas.SpectralNorm;
import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.matrix.Norm;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.util.List;

/** Vector and matrix norms. */
public final class Norms {
    private Norms() {}

    public static Node computeEuclidean(Node input, ReductionAxes axes) {
        Node widenedInput = Statistics.toComputeType(input);
        Node sum = Statistics.sum(apply(Op.SQUARE, widenedInput), axes);
        if (Statistics.hasNarrowRange(input.dtype())) {
            return Statistics.toResultType(apply(Op.SQRT, sum), input);
        }
        // Three sums share one pass over memory; scaling by the largest magnitude would take two passes.
        // The two that are used only near the ends of the range are uncompensated, to keep them cheap.
        return Elementwise.applyAll(
                Op.NORM,
                sum,
                Aggregates.reduce("norm", Reduction.DOT, axes, apply(Op.SMALL_SQUARE, widenedInput)),
                Aggregates.reduce("norm", Reduction.DOT, axes, apply(Op.LARGE_SQUARE, widenedInput)));
    }

    public static Node computeInduced(Node input, Norm kind) {
        if (input.size() == 0) {
            return computeEuclidean(input, ReductionAxes.ALL);
        }
        // The induced norms of a column equal its vector norms.
        Node widenedInput = Statistics.toComputeType(Vectors.isVector(input) ? Vectors.asColumn(input) : input);
        Node norm = switch (kind) {
            case ONE -> computeMaxAbsSum(widenedInput, ReductionAxes.EACH_COLUMN);
            case TWO ->
                widenedInput.cols() == 1
                        ? computeEuclidean(widenedInput, ReductionAxes.ALL)
                        : computeSpectral(widenedInput);
            case INF -> computeMaxAbsSum(widenedInput, ReductionAxes.EACH_ROW);
        };
        return Statistics.toResultType(norm, input);
    }

    private static Node computeMaxAbsSum(Node widenedInput, ReductionAxes axes) {
        return ExtremumReductions.max(Statistics.sum(apply(Op.ABS, widenedInput), axes), ReductionAxes.ALL);
    }

    private static Node computeSpectral(Node widenedInput) {
        HostAccess access = Session.current().hostAccess();
        HostBuffer buffer = access.copyToHost(widenedInput);
        double largest =
                SpectralNorm.compute(widenedInput.dtype(), widenedInput.rows(), widenedInput.cols(), buffer::segment);
        // Not closed after a failure: an interrupted LAPACK call may still be using the buffer.
        buffer.close();
        HostBuffer result = access.allocate(widenedInput.dtype(), 1, 1);
        widenedInput.dtype().write(result.segment(), 0, widenedInput.dtype().bitsOf(largest));
        return result.toNode(widenedInput.device(), new Operation.LibraryCall("norm(Norm.TWO)"), List.of(widenedInput));
    }
}
