package dev.quadrille.plot.layer;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.LineDecimator;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.scene.ProjectedPoint;
import dev.quadrille.plot.scene.Scene;
import dev.quadrille.plot.style.LineStyle;
import dev.quadrille.plot.style.MarkerShape;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.StyleProperty;
import dev.quadrille.plot.style.Theme;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Draws series of points in three dimensions, as lines or as markers.
 *
 * @param xy x and y, where y has a column for each series
 * @param z a matrix with the shape of y
 */
public record PointLayer3D(PointSeries xy, Matrix z, boolean isLine) implements Layer3D {
    /** Of many markers, only the nearest in each square of this side, in layout units, is drawn. */
    private static final double OCCLUSION_BIN_SIZE = 2;

    @Override
    public String kind() {
        return isLine ? "3-D line" : "3-D scatter";
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        return xy.bounds(xScale, yScale);
    }

    @Override
    public Extent computeZExtent(AxisScale zScale) {
        return Extent.of(z.eval(), zScale);
    }

    @Override
    public AxisHints xHints() {
        return AxisHints.numeric(PlotMatrices.getVectorName(xy.xValues()));
    }

    @Override
    public AxisHints yHints() {
        return AxisHints.numeric(PlotMatrices.getVectorName(xy.y()));
    }

    @Override
    public AxisHints zHints() {
        return AxisHints.numeric(PlotMatrices.getVectorName(z));
    }

    @Override
    public List<String> seriesNames() {
        return z.cols() == 1 ? List.of("") : PlotMatrices.getColumnNames(z);
    }

    @Override
    public List<StyleProperty<?>> styleProperties() {
        return isLine ? StyleProperty.ALL : StyleProperty.OF_MARKERS;
    }

    @Override
    public LegendSymbol legendSymbol() {
        return isLine ? LegendSymbol.LINE : LegendSymbol.MARKER;
    }

    @Override
    public Optional<Long> colorableMarkCount() {
        return z.cols() == 1 ? Optional.of(z.rows()) : Optional.empty();
    }

    @Override
    public void addTo(Scene scene, LayerPalette palette) {
        Rectangle2D area = scene.area();
        for (int series = 0; series < z.cols() && z.rows() > 0; series++) {
            PointSeries planar = xy.series(series);
            List<Matrix> projected = scene.projection().project(planar.xValues(), planar.y(), z.col(series));
            SeriesStyle style = palette.coloring() == null ? palette.getStyle(series) : palette.getMissingStyle();
            if (isLine && style.getLineStyle() != LineStyle.NONE) {
                AxisTransform horizontal = createIdentity(area.getMinX(), area.getMaxX(), palette.theme());
                AxisTransform vertical = createIdentity(area.getMinY(), area.getMaxY(), palette.theme());
                Matrix rows = LineDecimator.selectRows(
                        List.of(new PointSeries(projected.get(0), projected.get(1))), horizontal, vertical);
                scene.addLine(
                        readPoints(projected, rows), palette.getMarkStyles(series, values -> values.takeRows(rows)));
            }
            if (!isLine || style.getLineMarker() != MarkerShape.NONE) {
                Matrix rows = z.size() > ScatterLayer.MAX_MARKERS
                        ? selectNearestPerBin(projected, area)
                        : PlotMatrices.indexColumn(z.rows()).to(DType.I64);
                List<ProjectedPoint> points = readPoints(projected, rows);
                IntFunction<SeriesStyle> styles = palette.getMarkStyles(series, values -> values.takeRows(rows));
                MarkerPainter painter = new MarkerPainter(z.size(), palette);
                for (int index = 0; index < points.size(); index++) {
                    ProjectedPoint point = points.get(index);
                    SeriesStyle markStyle = styles.apply(index);
                    scene.addMarker(point, graphics -> painter.paint(graphics, markStyle, point.x(), point.y()));
                }
            }
        }
    }

    /** Sorts the points by bin and depth on their device, and returns the row of the last in each bin. */
    private static Matrix selectNearestPerBin(List<Matrix> projected, Rectangle2D area) {
        double binsPerRow = Math.ceil(area.getMaxX() / OCCLUSION_BIN_SIZE) + 1;
        Matrix bins = projected
                .get(1)
                .div(OCCLUSION_BIN_SIZE)
                .floor()
                .mul(binsPerRow)
                .add(projected.get(0).div(OCCLUSION_BIN_SIZE).floor());
        // Depths are in (-1, 1), so the order of the keys is by bin first.
        Matrix order = bins.mul(2.0).add(projected.get(2)).argsort(0).eval();
        Matrix sortedBins = bins.takeRows(order);
        Matrix isLastOfBin = sortedBins
                .ne(sortedBins.roll(-1, 0))
                .or(PlotMatrices.indexColumn(order.rows()).eq(order.rows() - 1.0));
        return order.filterRows(isLastOfBin.and(sortedBins.isFinite()));
    }

    private static List<ProjectedPoint> readPoints(List<Matrix> projected, Matrix rows) {
        List<double[]> values = projected.stream()
                .map(column -> column.takeRows(rows).toVector())
                .toList();
        return IntStream.range(0, (int) rows.size())
                .mapToObj(index -> new ProjectedPoint(values.get(0)[index], values.get(1)[index], values.get(2)[index]))
                .toList();
    }

    private static AxisTransform createIdentity(double start, double end, Theme theme) {
        return new AxisTransform(AxisScale.LINEAR, new Extent(start, end), start, end, theme.pixelRatio());
    }
}
