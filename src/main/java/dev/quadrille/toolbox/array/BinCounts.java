package dev.quadrille.toolbox.array;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import java.util.List;

/**
 * The result of {@code histogram}.
 *
 * @param counts the {@code I64} column of the number of elements in each bin
 * @param edges the column of bin edges, one more than the bins
 */
public record BinCounts(Matrix counts, Matrix edges) {
    /** The midpoint of each bin. */
    public Matrix centers() {
        return edges.slice(":-1").add(edges.diff(0).div(2));
    }

    /** The counts scaled to a probability density, whose integral over the bins is 1. */
    public Matrix density() {
        return counts.div(counts.sum()).div(edges.diff(0));
    }

    @Override
    public String toString() {
        return "Histogram: "
                + MatrixCombinations.hstack(List.of(edges.slice(":-1"), edges.slice("1:"), counts))
                        .withColumnNames("from", "to", "count");
    }
}
