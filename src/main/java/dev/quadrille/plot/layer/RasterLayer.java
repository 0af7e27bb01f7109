package dev.quadrille.plot.layer;

import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.data.RasterGrid;

/** A layer that draws the elements of a matrix as a raster that covers the data area. */
public interface RasterLayer extends Layer2D {
    /** Maximum aspect ratio at which the elements are drawn square by default. */
    double MAX_ASPECT_RATIO = 8;

    RasterGrid grid();

    default boolean prefersEqualAxes() {
        return grid().hasAspectRatioWithin(MAX_ASPECT_RATIO);
    }

    @Override
    default DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        return new DataBounds(grid().x().extent(xScale, 0.5), grid().y().extent(yScale, 0.5));
    }

    @Override
    default AxisHints xHints() {
        return grid().x().hints();
    }

    @Override
    default AxisHints yHints() {
        return grid().y().hints();
    }
}
