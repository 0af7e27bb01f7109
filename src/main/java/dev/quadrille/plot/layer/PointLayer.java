package dev.quadrille.plot.layer;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.style.StyleProperty;
import java.util.List;
import java.util.Optional;

/** A layer whose bounds and axis hints are derived from its points. */
interface PointLayer extends Layer2D {
    PointSeries points();

    @Override
    default DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        return points().bounds(xScale, yScale);
    }

    @Override
    default Optional<Extent> computeYExtentWithin(Extent xRange, AxisScale xScale, AxisScale yScale) {
        return Optional.of(points().computeYExtentWithin(xRange, yScale));
    }

    @Override
    default AxisHints xHints() {
        Matrix x = points().x();
        return x == null
                ? AxisHints.of("", AxisHints.ValueType.INTEGER)
                : AxisHints.numeric(PlotMatrices.getVectorName(x));
    }

    @Override
    default AxisHints yHints() {
        return AxisHints.numeric(PlotMatrices.getVectorName(points().y()));
    }

    @Override
    default List<String> seriesNames() {
        return PlotMatrices.getColumnNames(points().y());
    }

    @Override
    default List<StyleProperty<?>> styleProperties() {
        return StyleProperty.ALL;
    }
}
