package dev.quadrille.cluster;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.stats.Pca;

/** The result of {@code pca} for a distributed matrix. It is a {@link Pca} but for its scores, which are distributed. */
public final class DistributedPca {
    private final Pca model;
    private final DistributedMatrix scores;

    DistributedPca(Pca model, DistributedMatrix scores) {
        this.model = model;
        this.scores = scores;
    }

    /** The principal directions as orthonormal columns, each with its largest element positive. */
    public Matrix components() {
        return model.components();
    }

    /** The sample variance along each component, as a column. */
    public Matrix explainedVariance() {
        return model.explainedVariance();
    }

    /** The same as a fraction of the total variance. */
    public Matrix explainedVarianceRatio() {
        return model.explainedVarianceRatio();
    }

    /** The row of column means that was subtracted. */
    public Matrix mean() {
        return model.mean();
    }

    /** The scores of the rows of {@code x}, which may be the block of a {@code map}. */
    public Matrix transform(Matrix x) {
        return model.transform(x);
    }

    /** The points in the original columns that have the given {@code scores}. */
    public Matrix inverseTransform(Matrix scores) {
        return model.inverseTransform(scores);
    }

    /** The centered data in the coordinates of the components, computed on demand. */
    public DistributedMatrix scores() {
        return scores;
    }

    @Override
    public String toString() {
        return model.toString();
    }
}
