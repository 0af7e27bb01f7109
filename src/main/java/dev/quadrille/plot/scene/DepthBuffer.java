package dev.quadrille.plot.scene;

import dev.quadrille.plot.axis.DataCanvas;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.Arrays;

/** Rasterizes triangles into an image, and keeps the color and depth of the nearest at each sample. */
final class DepthBuffer {
    /** Keeps a line that lies on a surface visible. In box coordinates. */
    private static final double DEPTH_BIAS = 0.012;

    /** Keeps rounding errors from opening gaps between adjacent triangles. */
    private static final double TOLERANCE = 1e-9;

    /** Above this many device pixels, edges are not antialiased by supersampling. */
    private static final double MAX_SUPERSAMPLED_PIXELS = 3e6;

    private final Rectangle2D area;
    private final int supersampling;
    private final int width;
    private final int height;
    private final int[] colors;
    private final float[] depths;

    interface Shader {
        /** Returns the ARGB color at the box coordinates ({@code x}, {@code y}, {@code z}), or 0 to discard it. */
        int shade(double x, double y, double z, double brightness);
    }

    DepthBuffer(Rectangle2D area, double pixelRatio) {
        this.area = area;
        supersampling = area.getWidth() * area.getHeight() * pixelRatio * pixelRatio <= MAX_SUPERSAMPLED_PIXELS ? 2 : 1;
        width = supersampling * (int) Math.max(1, Math.round(area.getWidth() * pixelRatio));
        height = supersampling * (int) Math.max(1, Math.round(area.getHeight() * pixelRatio));
        colors = new int[width * height];
        depths = new float[width * height];
        Arrays.fill(depths, Float.NEGATIVE_INFINITY);
    }

    void fillTriangle(SurfaceMesh.Vertex first, SurfaceMesh.Vertex second, SurfaceMesh.Vertex third, Shader shader) {
        double originX = toColumn(first.point().x());
        double originY = toRow(first.point().y());
        double secondX = toColumn(second.point().x()) - originX;
        double secondY = toRow(second.point().y()) - originY;
        double thirdX = toColumn(third.point().x()) - originX;
        double thirdY = toRow(third.point().y()) - originY;
        double inverseArea = 1 / (secondX * thirdY - secondY * thirdX);
        if (!Double.isFinite(inverseArea)) {
            return;
        }
        int top = (int) Math.max(0, Math.ceil(originY + Math.min(0, Math.min(secondY, thirdY))));
        int bottom = (int) Math.min(height - 1, Math.floor(originY + Math.max(0, Math.max(secondY, thirdY))));
        for (int row = top; row <= bottom; row++) {
            double y = row - originY;
            double[] crossings = {
                findCrossing(0, 0, secondX, secondY, y),
                findCrossing(0, 0, thirdX, thirdY, y),
                findCrossing(secondX, secondY, thirdX, thirdY, y)
            };
            double left = Double.POSITIVE_INFINITY;
            double right = Double.NEGATIVE_INFINITY;
            for (double crossing : crossings) {
                left = crossing < left ? crossing : left;
                right = crossing > right ? crossing : right;
            }
            int lastColumn = (int) Math.min(width - 1, Math.floor(originX + right + TOLERANCE));
            for (int column = (int) Math.max(0, Math.ceil(originX + left - TOLERANCE));
                    column <= lastColumn;
                    column++) {
                // Barycentric weights of the three vertices.
                double v = ((column - originX) * thirdY - y * thirdX) * inverseArea;
                double w = (y * secondX - (column - originX) * secondY) * inverseArea;
                double u = 1 - v - w;

                float depth = (float) (u * first.point().depth()
                        + v * second.point().depth()
                        + w * third.point().depth());
                if (depth > depths[row * width + column]) {
                    int argb = shader.shade(
                            u * first.position().x()
                                    + v * second.position().x()
                                    + w * third.position().x(),
                            u * first.position().y()
                                    + v * second.position().y()
                                    + w * third.position().y(),
                            u * first.position().z()
                                    + v * second.position().z()
                                    + w * third.position().z(),
                            Math.clamp(
                                    u * first.brightness() + v * second.brightness() + w * third.brightness(), 0, 1));
                    if (argb != 0) {
                        depths[row * width + column] = depth;
                        colors[row * width + column] = argb;
                    }
                }
            }
        }
    }

    /** Returns the x at which the edge between two vertices crosses {@code y}, or NaN if it does not. */
    private static double findCrossing(double fromX, double fromY, double toX, double toY, double y) {
        double fraction = (y - fromY) / (toY - fromY);
        return fraction >= -TOLERANCE && fraction <= 1 + TOLERANCE ? fromX + fraction * (toX - fromX) : Double.NaN;
    }

    /** Returns whether a surface is in front of {@code point}. */
    boolean occludes(ProjectedPoint point) {
        int column = Math.clamp(Math.round(toColumn(point.x())), 0, width - 1);
        int row = Math.clamp(Math.round(toRow(point.y())), 0, height - 1);
        return depths[row * width + column] > point.depth() + DEPTH_BIAS;
    }

    void draw(Graphics2D graphics) {
        DataCanvas.paintImage(graphics, area, width / supersampling, height / supersampling, this::averageSamples);
    }

    /** Returns the alpha-weighted mean of the samples of a device pixel. */
    private int averageSamples(int row, int column) {
        int alpha = 0;
        int red = 0;
        int green = 0;
        int blue = 0;
        for (int rowOffset = 0; rowOffset < supersampling; rowOffset++) {
            for (int columnOffset = 0; columnOffset < supersampling; columnOffset++) {
                int argb = colors[(row * supersampling + rowOffset) * width + column * supersampling + columnOffset];
                int weight = argb >>> 24;
                alpha += weight;
                red += weight * (argb >> 16 & 0xFF);
                green += weight * (argb >> 8 & 0xFF);
                blue += weight * (argb & 0xFF);
            }
        }
        return alpha == 0
                ? 0
                : (alpha / (supersampling * supersampling)) << 24
                        | (red / alpha) << 16
                        | (green / alpha) << 8
                        | (blue / alpha);
    }

    private double toColumn(double x) {
        return (x - area.getX()) / area.getWidth() * width - 0.5;
    }

    private double toRow(double y) {
        return (y - area.getY()) / area.getHeight() * height - 0.5;
    }
}
