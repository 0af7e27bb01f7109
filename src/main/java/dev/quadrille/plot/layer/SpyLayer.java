package dev.quadrille.plot.layer;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.data.BlockDownsampler;
import dev.quadrille.plot.data.RasterGrid;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.sparse.SparseMatrix;
import dev.quadrille.sparse.csr.CsrPattern;
import java.awt.Color;
import java.util.List;
import java.util.function.Function;

/**
 * Draws the sparsity pattern. A block with any nonzero element is colored, with an opacity that grows with their
 * fraction.
 *
 * @param computeFractions returns the fraction of nonzero elements in each block
 */
public record SpyLayer(Function<BlockDownsampler, double[]> computeFractions, RasterGrid grid) implements RasterLayer {
    private static final double MIN_OPACITY = 0.6;

    public static SpyLayer of(Matrix matrix) {
        return new SpyLayer(
                blocks -> blocks.computeMeans(matrix.ne(0.0).to(DType.F64)), RasterGrid.ofIndices(matrix, true));
    }

    public static SpyLayer of(SparseMatrix matrix) {
        CsrPattern nonzeros = matrix.eliminateZeros().csr().pattern();
        return new SpyLayer(
                blocks -> blocks.computeDensities(nonzeros), RasterGrid.ofShape(matrix.rows(), matrix.cols()));
    }

    @Override
    public String kind() {
        return "spy";
    }

    @Override
    public List<String> seriesNames() {
        return List.of("");
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        BlockDownsampler blocks = BlockDownsampler.forVisibleRange(grid, canvas);
        double[] nonzeroFractions = computeFractions.apply(blocks);
        Color color = palette.getStyle(0).getPaint(1);
        blocks.paint(
                grid,
                canvas,
                block -> nonzeroFractions[block] == 0
                        ? 0
                        : Theme.withOpacity(color, MIN_OPACITY + (1 - MIN_OPACITY) * nonzeroFractions[block])
                                .getRGB());
    }
}
