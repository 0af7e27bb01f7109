package dev.quadrille.plot.layer;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.scene.Scene;
import dev.quadrille.plot.scene.SurfaceMesh;
import dev.quadrille.plot.style.StyleProperty;
import java.awt.Color;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Draws the surface through the points ({@code x}, {@code y}, {@code z}), which broadcast to the shape of {@code z}. */
public record SurfaceLayer(Matrix x, Matrix y, Matrix z, AxisHints xHints, AxisHints yHints) implements Layer3D {
    /** A larger surface is sampled at this many evenly spaced rows and columns, including the first and the last. */
    private static final int MAX_VERTICES_PER_SIDE = 400;

    @Override
    public String kind() {
        return "surface";
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        return new DataBounds(Extent.of(x, xScale), Extent.of(y, yScale));
    }

    @Override
    public Extent computeZExtent(AxisScale zScale) {
        return Extent.of(z, zScale);
    }

    @Override
    public AxisHints zHints() {
        return AxisHints.numeric("");
    }

    @Override
    public Optional<Extent> colorExtent() {
        return Optional.of(computeZExtent(AxisScale.LINEAR));
    }

    @Override
    public void addTo(Scene scene, LayerPalette palette) {
        if (z.size() == 0) {
            return;
        }
        Matrix rows = sampleIndices(z.rows());
        Matrix columns = sampleIndices(z.cols());
        List<double[]> coordinates = Stream.of(x, y, z)
                .map(values -> values.takeRows(rows.minimum(values.rows() - 1))
                        .takeCols(columns.minimum(values.cols() - 1))
                        .toVector())
                .toList();
        Color color = palette.getStyle(0).getPaint(1);
        boolean isUniform = palette.style().get(StyleProperty.COLOR, 0).isPresent();
        int alphaMask = color.getAlpha() << 24 | 0xFFFFFF;
        scene.addSurface(new SurfaceMesh(
                scene.projection(),
                (int) columns.size(),
                coordinates,
                height -> isUniform ? color.getRGB() : palette.scale().argb(height) & alphaMask));
    }

    private static Matrix sampleIndices(long size) {
        long count = Math.min(size, MAX_VERTICES_PER_SIDE);
        return PlotMatrices.indexColumn(count)
                .mul((size - 1.0) / Math.max(1, count - 1))
                .round()
                .to(DType.I64);
    }
}
