package dev.quadrille.functions;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import dev.quadrille.plot.Animation;
import dev.quadrille.plot.Plot;
import dev.quadrille.plot.PlotFactory;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.text.LabelMarkup;
import java.util.List;
import java.util.function.IntFunction;

/** The free functions that draw plots. */
public class PlotFunctions extends DisplayFunctions {
    PlotFunctions() {}

    /**
     * A line for each column against the row number. A row vector is one line, and NaN or infinity leaves a gap.
     * {@snippet :
     * var x = linspace(0, 6, 50);
     * plot(x, sin(x))
     * }
     */
    public static Plot plot(Matrix y) {
        return PlotFactory.plot(y);
    }

    /** A line for each column of {@code y} against {@code x}, which has one column or as many as {@code y}. */
    public static Plot plot(Matrix x, Matrix y) {
        return PlotFactory.plot(x, y);
    }

    /**
     * A marker for each point, with a series for each column of {@code y}; very many points show as their density.
     * {@snippet :
     * scatter(randn(50, 1), randn(50, 1))
     * }
     *
     * @param x the horizontal coordinates
     */
    public static Plot scatter(Matrix x, Matrix y) {
        return PlotFactory.scatter(x, y);
    }

    /**
     * A step line for each column of {@code y} against the row number. Each value is held until the next row.
     * {@snippet :
     * stairs(column(1, 3, 2, 5))
     * }
     */
    public static Plot stairs(Matrix y) {
        return PlotFactory.stairs(y);
    }

    /** A step line for each column of {@code y} against {@code x}. Each value is held until the next x. */
    public static Plot stairs(Matrix x, Matrix y) {
        return PlotFactory.stairs(x, y);
    }

    /**
     * A marker on a vertical line from zero for each element of {@code y}, against the row number.
     * {@snippet :
     * stem(column(1, -3, 2, 5))
     * }
     */
    public static Plot stem(Matrix y) {
        return PlotFactory.stem(y);
    }

    /** A marker on a vertical line from zero for each element of {@code y}, against {@code x}. */
    public static Plot stem(Matrix x, Matrix y) {
        return PlotFactory.stem(x, y);
    }

    /**
     * The area between {@code low} and {@code high} against {@code x}, such as a confidence band. Overlaid with a line,
     * it takes the line's color.
     * {@snippet :
     * var x = linspace(0, 6, 50);
     * band(x, sin(x).sub(0.2), sin(x).add(0.2)).overlay(plot(x, sin(x)))
     * }
     */
    public static Plot band(Matrix x, Matrix low, Matrix high) {
        return PlotFactory.band(x, low, high);
    }

    /**
     * A marker at each ({@code x}, {@code y}), with a bar that extends {@code error} above and below it.
     * {@snippet :
     * errorBars(column(1, 2, 3), column(2, 5, 4), column(0.5, 0.3, 0.8))
     * }
     */
    public static Plot errorBars(Matrix x, Matrix y, Matrix error) {
        return PlotFactory.errorBars(x, y, error, error);
    }

    /** A marker at each ({@code x}, {@code y}), with a bar from {@code y - below} to {@code y + above}. */
    public static Plot errorBars(Matrix x, Matrix y, Matrix below, Matrix above) {
        return PlotFactory.errorBars(x, y, below, above);
    }

    /**
     * A histogram of each column over shared bins, or of all elements if there are over ten columns without names.
     * {@snippet :
     * hist(randn(500, 1), 20)
     * }
     *
     * @param values the observations; each column is a series
     */
    public static Plot hist(Matrix values) {
        return PlotFactory.hist(values);
    }

    /** A histogram with {@code bins} equal bins from the minimum to the maximum. */
    public static Plot hist(Matrix values, int bins) {
        return PlotFactory.hist(values, bins);
    }

    /**
     * A bar for each element of a vector, or a group of bars for each row of a matrix, with optional names under them.
     * {@snippet :
     * bar(column(3, 5, 2), "north", "south", "west")
     * }
     *
     * @param heights the height of each bar
     * @param names the label of each bar
     */
    public static Plot bar(Matrix heights, String... names) {
        return PlotFactory.bar(heights, LabelMarkup.validate("bar", names));
    }

    /** Bars with a name under each bar or group. The {@code names} are data, and never contain math. */
    public static Plot bar(Matrix heights, List<String> names) {
        return PlotFactory.bar(heights, PlotArguments.escapeLabels(names));
    }

    /**
     * The quartiles, whiskers and outliers of each column.
     * {@snippet :
     * boxplot(randn(50, 3))
     * }
     *
     * @param values the observations; each column is a box
     */
    public static Plot boxplot(Matrix values) {
        return PlotFactory.boxplot(values);
    }

    /**
     * The elements as colours with a colour bar, and row 0 at the top.
     * {@snippet :
     * heatmap(arange(9).reshape(3, 3))
     * }
     *
     * @param values the matrix whose elements are colored
     */
    public static Plot heatmap(Matrix values) {
        return PlotFactory.heatmap(values);
    }

    /** A heat map whose columns lie at {@code x} and rows at {@code y}, both evenly spaced. */
    public static Plot heatmap(Matrix x, Matrix y, Matrix values) {
        return PlotFactory.heatmap(x, y, values);
    }

    /**
     * A grey picture from 0 to 1, from 0 to 255 for {@code U8}, or over the elements' own range if that is far wider.
     * {@snippet :
     * image(rand(16, 16))
     * }
     *
     * @param gray intensities from 0 to 1
     */
    public static Plot image(Matrix gray) {
        return PlotFactory.image(TensorLayoutOps.splitChannels("image", gray));
    }

    /**
     * A colour picture from three channels of one shape.
     *
     * @param red the red channel, from 0 to 1
     * @param green the green channel, from 0 to 1
     * @param blue the blue channel, from 0 to 1
     */
    public static Plot image(Matrix red, Matrix green, Matrix blue) {
        return PlotFactory.image(List.of(red, green, blue));
    }

    /**
     * Filled bands between lines of equal value, with row 0 at the bottom. Over another plot, only the lines.
     * {@snippet :
     * contour(generate(20, 20, (i, j) -> i * j))
     * }
     *
     * @param values the height at each grid point
     */
    public static Plot contour(Matrix values) {
        return PlotFactory.contour(values);
    }

    /** Contours of elements whose columns lie at {@code x} and rows at {@code y}, both evenly spaced. */
    public static Plot contour(Matrix x, Matrix y, Matrix values) {
        return PlotFactory.contour(x, y, values);
    }

    /**
     * The pattern of the elements that are nonzero.
     * {@snippet :
     * spy(eye(10))
     * }
     *
     * @param values the matrix whose nonzero elements are marked
     */
    public static Plot spy(Matrix values) {
        return PlotFactory.spy(values);
    }

    /**
     * An arrow from each (x, y) to (x + dx, y + dy); sizes of 1 broadcast.
     * {@snippet :
     * arrows(column(0, 1), column(0, 0), column(1, 0), column(1, 1))
     * }
     *
     * @param x the horizontal coordinates of the tails
     * @param y the vertical coordinates of the tails
     * @param dx the horizontal components
     * @param dy the vertical components
     */
    public static Plot arrows(Matrix x, Matrix y, Matrix dx, Matrix dy) {
        return PlotFactory.arrows(x, y, dx, dy);
    }

    /**
     * A label beside each point.
     * {@snippet :
     * text(column(0, 1), column(0, 1), "start", "end")
     * }
     *
     * @param x the horizontal coordinates
     * @param y the vertical coordinates
     * @param labels the text for each point
     */
    public static Plot text(Matrix x, Matrix y, String... labels) {
        return PlotFactory.text(x, y, LabelMarkup.validate("text", labels));
    }

    /** A label beside each point. The {@code labels} are data, and never contain math. */
    public static Plot text(Matrix x, Matrix y, List<String> labels) {
        return PlotFactory.text(x, y, PlotArguments.escapeLabels(labels));
    }

    /**
     * A shaded 3-D surface with the heights {@code z}, against the column and row numbers.
     * {@snippet :
     * surface(generate(20, 20, (i, j) -> i * j))
     * }
     */
    public static Plot surface(Matrix z) {
        return PlotFactory.surface(z);
    }

    /**
     * A shaded 3-D surface with the heights {@code z}.
     *
     * @param x a vector with an element for each column of {@code z}, or a matrix with the shape of {@code z}
     * @param y a vector with an element for each row of {@code z}, or a matrix with the shape of {@code z}
     */
    public static Plot surface(Matrix x, Matrix y, Matrix z) {
        return PlotFactory.surface(x, y, z);
    }

    /**
     * A 3-D line through the points ({@code x}, {@code y}, {@code z}), with a line for each column of {@code z}.
     * {@snippet :
     * var t = linspace(0, 20, 200);
     * plot3(cos(t), sin(t), t)
     * }
     */
    public static Plot plot3(Matrix x, Matrix y, Matrix z) {
        return PlotFactory.plot3(x, y, z);
    }

    /**
     * A marker at each 3-D point ({@code x}, {@code y}, {@code z}), with a series for each column of {@code z}.
     * {@snippet :
     * scatter3(randn(50, 1), randn(50, 1), randn(50, 1))
     * }
     */
    public static Plot scatter3(Matrix x, Matrix y, Matrix z) {
        return PlotFactory.scatter3(x, y, z);
    }

    /**
     * An animation of {@code frameCount} plots, which plays in a notebook and saves as a GIF.
     * {@snippet :
     * var x = linspace(0, 6, 50);
     * animate(10, i -> plot(x, sin(x.sub(0.6 * i))))
     * }
     *
     * @param plotAt returns the plot for a frame index; it is called at once for each index, in order
     */
    public static Animation animate(int frameCount, IntFunction<Plot> plotAt) {
        return PlotFactory.animate(frameCount, plotAt);
    }

    /**
     * Arranges {@code plots} in a grid of {@code rows} x {@code cols}, in row-major order.
     * {@snippet :
     * grid(1, 2, plot(column(1, 4, 9)), heatmap(eye(3)))
     * }
     */
    public static Plot grid(int rows, int cols, Plot... plots) {
        return PlotFactory.grid(rows, cols, List.of(plots));
    }

    /** Arranges {@code plots} in a grid of {@code rows} x {@code cols}, in row-major order. */
    public static Plot grid(int rows, int cols, List<Plot> plots) {
        return PlotFactory.grid(rows, cols, plots);
    }
}
