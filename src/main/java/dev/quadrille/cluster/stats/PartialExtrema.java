package dev.quadrille.cluster.stats;

import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.state.ReturnedMatrices;
import java.util.List;

/** The smallest or largest element of each column, as a row. NaN propagates. */
public record PartialExtrema(PackedBlock values, boolean isMaximum) implements MergeableSummary<PartialExtrema> {
    public static PartialExtrema of(Matrix block, boolean isMaximum) {
        return new PartialExtrema(PackedBlock.pack(isMaximum ? block.max(0) : block.min(0)), isMaximum);
    }

    @Override
    public PartialExtrema merge(PartialExtrema next) {
        return ReturnedMatrices.runInScope(
                () -> of(MatrixCombinations.vstack(List.of(values.read(), next.values.read())), isMaximum));
    }
}
