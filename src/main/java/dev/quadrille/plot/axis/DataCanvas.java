package dev.quadrille.plot.axis;

import java.awt.Graphics2D;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.function.IntBinaryOperator;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYItemRenderer;
import org.jfree.chart.renderer.xy.XYItemRendererState;
import org.jfree.data.xy.XYDataset;

/** The drawing target of a layer: the graphics context, the data area, and its axes with their transforms. */
public record DataCanvas(
        Graphics2D graphics,
        Rectangle2D area,
        AxisTransform x,
        AxisTransform y,
        XYPlot plot,
        ValueAxis xAxis,
        ValueAxis yAxis) {

    /** Fills {@code area} with an image. {@code colorAt} returns the ARGB color of the pixel at (row, column). */
    public static void paintImage(
            Graphics2D graphics, Rectangle2D area, int width, int height, IntBinaryOperator colorAt) {
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        int[] scanline = new int[width];
        for (int row = 0; row < height; row++) {
            for (int column = 0; column < width; column++) {
                scanline[column] = colorAt.applyAsInt(row, column);
            }
            image.getRaster().setDataElements(0, row, width, 1, scanline);
        }
        AffineTransform transform = AffineTransform.getTranslateInstance(area.getX(), area.getY());
        transform.scale(area.getWidth() / width, area.getHeight() / height);
        graphics.drawImage(image, transform, null);
    }

    /** Fills the data area with an image that has the pixels of {@link AxisTransform#samplePixelCenters}. */
    public void paintPixels(IntBinaryOperator colorAt) {
        paintImage(graphics, area, x.samplePixelCenters().length, y.samplePixelCenters().length, colorAt);
    }

    /** Draws {@code dataset} with a JFreeChart renderer. Neither is added to the plot, so layers keep their order. */
    public void render(XYItemRenderer renderer, XYDataset dataset) {
        XYItemRendererState state = renderer.initialise(graphics, area, plot, dataset, null);
        for (int pass = 0; pass < renderer.getPassCount(); pass++) {
            for (int series = 0; series < dataset.getSeriesCount(); series++) {
                for (int item = 0; item < dataset.getItemCount(series); item++) {
                    renderer.drawItem(
                            graphics, state, area, null, plot, xAxis, yAxis, dataset, series, item, null, pass);
                }
            }
        }
    }

    /** Returns the pixel rectangle between two corners in data coordinates, clipped to the data area. */
    public Rectangle2D toClippedRectangle(double firstX, double firstY, double secondX, double secondY) {
        Rectangle2D box = new Rectangle2D.Double();
        box.setFrameFromDiagonal(
                x.toClampedPixel(firstX),
                y.toClampedPixel(firstY),
                x.toClampedPixel(secondX),
                y.toClampedPixel(secondY));
        // The margin of 2 pixels keeps the stroke of a clipped side outside the visible area.
        return box.createIntersection(
                new Rectangle2D.Double(area.getX() - 2, area.getY() - 2, area.getWidth() + 4, area.getHeight() + 4));
    }

    /** Returns whether a mark of {@code radius} at the given pixel intersects the data area; false for NaN. */
    public boolean isVisible(double pixelX, double pixelY, double radius) {
        return area.intersects(pixelX - radius, pixelY - radius, 2 * radius, 2 * radius);
    }
}
