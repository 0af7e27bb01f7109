package dev.quadrille.toolbox.stats;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import java.util.List;

/**
 * The result of {@code pca}, with the components in descending order of variance.
 *
 * @param components the principal directions as orthonormal columns, each with its largest element positive
 * @param explainedVariance the sample variance along each component, as a column
 * @param explainedVarianceRatio the same as a fraction of the total variance
 * @param scores the centered data in the coordinates of the components
 * @param mean the row of column means that was subtracted
 */
public record Pca(
        Matrix components, Matrix explainedVariance, Matrix explainedVarianceRatio, Matrix scores, Matrix mean) {
    /** The scores of the rows of {@code x}, which has the columns of the fitted data. */
    public Matrix transform(Matrix x) {
        return InferenceTables.alignColumns("transform", x, mean.columnNames(), mean.cols())
                .sub(mean)
                .matmul(components);
    }

    /** The points in the original columns that have the given {@code scores}. */
    public Matrix inverseTransform(Matrix scores) {
        return scores.matmul(components.t()).add(mean);
    }

    @Override
    public String toString() {
        Matrix table = MatrixCombinations.hstack(
                        List.of(explainedVariance, explainedVarianceRatio, explainedVarianceRatio.cumsum(0)))
                .withColumnNames("variance", "ratio", "cumulative");
        return InferenceTables.format(table, "PCA of %d x %d", scores.rows(), mean.cols()) + "\ncomponents(): "
                + components;
    }
}
