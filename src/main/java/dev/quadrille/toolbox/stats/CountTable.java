package dev.quadrille.toolbox.stats;

import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Leaves;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.array.SortedSearch;

/** One tail of a discrete distribution at every count for which it is neither 0 nor 1, as a lazy column. */
final class CountTable {
    private final double firstCount;
    private final boolean isUpper;
    private final Matrix tails;

    /** The table is on the device of {@code peer}. */
    CountTable(DiscreteDistribution distribution, boolean isUpper, Matrix peer) {
        this.firstCount = distribution.getFirstLikelyCount();
        this.isUpper = isUpper;
        long size = (long) (distribution.getLastLikelyCount() - firstCount) + 1;
        Matrix counts = Matrix.of(Leaves.iota(getDevice(peer), size, 1)).to(peer.dtype());
        Matrix masses = distribution.pdf(counts.add(firstCount));
        Matrix lower = masses.cumsum(0);
        Matrix upper = masses.shift(-1, 0).flip(0).cumsum(0).flip(0);
        Matrix direct = isUpper ? upper : lower;
        tails = where(direct.le(0.5), direct, (isUpper ? lower : upper).rsub(1.0));
    }

    /** The tail at each element of {@code x}, which is not negative. */
    Matrix lookUp(Matrix x) {
        return SortedSearch.lookUp(tails, x.sub(firstCount).to(DType.I64));
    }

    /** The first count whose tail has reached each element of {@code probability}. */
    Matrix search(Matrix probability) {
        Matrix index = isUpper
                ? SortedSearch.search(tails.neg(), probability.neg(), false)
                : SortedSearch.search(tails, probability, false);
        return index.to(probability.dtype()).add(firstCount);
    }
}
