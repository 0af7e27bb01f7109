package dev.quadrille.plot;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.figure.Figure;
import dev.quadrille.plot.figure.PanelSettings;
import dev.quadrille.plot.figure.PlotSpec;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.scene.Camera;
import dev.quadrille.plot.text.LabelMarkup;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The methods of {@link Plot} that adjust axes. On a grid, they apply to every panel. */
public abstract sealed class PlotAxisOps permits PlotStyleOps {
    PlotAxisOps() {}

    /** Returns a plot with the specification that {@code change} derives from this plot's. */
    abstract Plot derive(UnaryOperator<PlotSpec> change);

    /**
     * Returns a copy with the x axis label {@code text}, which may contain {@code $math$}; the empty string removes it.
     * {@snippet :
     * plot(column(1, 4, 9)).xLabel("Time (s)")
     * }
     */
    public Plot xLabel(String text) {
        return withSettings("xLabel", settings -> settings.x.setLabel("xLabel", text));
    }

    /**
     * Returns a copy with the y axis label {@code text}, which may contain {@code $math$}; the empty string removes it.
     * {@snippet :
     * plot(column(1, 4, 9)).yLabel("Area (m$^2$)")
     * }
     */
    public Plot yLabel(String text) {
        return withSettings("yLabel", settings -> settings.y.setLabel("yLabel", text));
    }

    /**
     * Returns a copy of a 3-D plot with the z axis label {@code text}.
     * {@snippet :
     * surface(eye(5)).zLabel("height")
     * }
     */
    public Plot zLabel(String text) {
        return with3DSettings("zLabel", settings -> settings.z.setLabel("zLabel", text));
    }

    /**
     * Returns a copy with a logarithmic x axis, which omits values of zero or less.
     * {@snippet :
     * plot(column(1, 10, 100), column(1, 2, 3)).logX()
     * }
     */
    public Plot logX() {
        return withSettings("logX", settings -> settings.x.setLogScale());
    }

    /**
     * Returns a copy with a logarithmic y axis, which omits values of zero or less.
     * {@snippet :
     * plot(column(1, 4, 9)).logY()
     * }
     */
    public Plot logY() {
        return withSettings("logY", settings -> settings.y.setLogScale());
    }

    /**
     * Returns a copy of a 3-D plot with a logarithmic z axis, which omits values of zero or less.
     * {@snippet :
     * surface(matrix("1 10; 100 1000")).logZ()
     * }
     */
    public Plot logZ() {
        return with3DSettings("logZ", settings -> settings.z.setLogScale());
    }

    /**
     * Returns a copy whose x axis shows calendar dates. The x values are days since 1970, and a fraction is a time.
     * {@snippet :
     * plot(arange(365).add(19723), randn(365, 1).cumsum(0)).xDates()
     * }
     */
    public Plot xDates() {
        return withSettings("xDates", settings -> settings.x.setDates());
    }

    /**
     * Returns a copy whose x axis runs from {@code left} to {@code right}; either may be the greater. An automatic y
     * range then covers the visible data.
     * {@snippet :
     * plot(column(1, 4, 9)).xRange(0, 5)
     * }
     */
    public Plot xRange(double left, double right) {
        return withSettings("xRange", settings -> settings.x.setRange("xRange", left, right));
    }

    /** Returns a copy with a date axis from {@code left} to {@code right}, as "2024-03-31" or "2024-03-31T14:30". */
    public Plot xRange(String left, String right) {
        return xRange(PlotArguments.parseDate("xRange", left), PlotArguments.parseDate("xRange", right))
                .xDates();
    }

    /**
     * Returns a copy whose y axis runs from {@code bottom} to {@code top}; either may be the greater. The rows of
     * {@code heatmap(m)}, {@code image} and {@code spy} always run downwards.
     * {@snippet :
     * plot(column(1, 4, 9)).yRange(0, 10)
     * }
     */
    public Plot yRange(double bottom, double top) {
        return withSettings("yRange", settings -> settings.y.setRange("yRange", bottom, top));
    }

    /**
     * Returns a copy of a 3-D plot whose z axis runs from {@code bottom} to {@code top}.
     * {@snippet :
     * surface(eye(5)).zRange(0, 2)
     * }
     */
    public Plot zRange(double bottom, double top) {
        return with3DSettings("zRange", settings -> settings.z.setRange("zRange", bottom, top));
    }

    /**
     * Returns a copy with x ticks at {@code values}; no values remove the ticks.
     * {@snippet :
     * plot(column(1, 4, 9)).xTicks(0, 0.5, 2)
     * }
     */
    public Plot xTicks(double... values) {
        return withSettings("xTicks", settings -> settings.x.setTicks("xTicks", values, List.of()));
    }

    /** Returns a copy with x ticks at {@code values}. {@code labels} has one label for each value, or none. */
    public Plot xTicks(Matrix values, String... labels) {
        return withSettings(
                "xTicks",
                settings -> settings.x.setTicks("xTicks", values.toVector(), LabelMarkup.validate("xTicks", labels)));
    }

    /** Returns a copy with the label {@code first} at x = 0, and the labels {@code rest} at 1, 2 and so on. */
    public Plot xTicks(String first, String... rest) {
        return withSettings(
                "xTicks", settings -> settings.x.setCategories("xTicks", joinLabels("xTicks", first, rest)));
    }

    /** Returns a copy with {@code labels} at x = 0, 1, 2 and so on. */
    public Plot xTicks(String[] labels) {
        return withSettings(
                "xTicks", settings -> settings.x.setCategories("xTicks", LabelMarkup.validate("xTicks", labels)));
    }

    /** Returns a copy with {@code labels} at x = 0, 1, 2 and so on. They are data, and never contain math. */
    public Plot xTicks(List<String> labels) {
        return withSettings(
                "xTicks", settings -> settings.x.setCategories("xTicks", PlotArguments.escapeLabels(labels)));
    }

    /**
     * Returns a copy with y ticks at {@code values}; no values remove the ticks.
     * {@snippet :
     * plot(column(1, 4, 9)).yTicks(1, 4, 9)
     * }
     */
    public Plot yTicks(double... values) {
        return withSettings("yTicks", settings -> settings.y.setTicks("yTicks", values, List.of()));
    }

    /** Returns a copy with y ticks at {@code values}. {@code labels} has one label for each value, or none. */
    public Plot yTicks(Matrix values, String... labels) {
        return withSettings(
                "yTicks",
                settings -> settings.y.setTicks("yTicks", values.toVector(), LabelMarkup.validate("yTicks", labels)));
    }

    /** Returns a copy with the label {@code first} at y = 0, and the labels {@code rest} at 1, 2 and so on. */
    public Plot yTicks(String first, String... rest) {
        return withSettings(
                "yTicks", settings -> settings.y.setCategories("yTicks", joinLabels("yTicks", first, rest)));
    }

    /** Returns a copy with {@code labels} at y = 0, 1, 2 and so on. */
    public Plot yTicks(String[] labels) {
        return withSettings(
                "yTicks", settings -> settings.y.setCategories("yTicks", LabelMarkup.validate("yTicks", labels)));
    }

    /** Returns a copy with {@code labels} at y = 0, 1, 2 and so on. They are data, and never contain math. */
    public Plot yTicks(List<String> labels) {
        return withSettings(
                "yTicks", settings -> settings.y.setCategories("yTicks", PlotArguments.escapeLabels(labels)));
    }

    /**
     * Returns a copy of a 3-D plot with z ticks at {@code values}; no values remove the ticks.
     * {@snippet :
     * surface(eye(5)).zTicks(0, 1)
     * }
     */
    public Plot zTicks(double... values) {
        return with3DSettings("zTicks", settings -> settings.z.setTicks("zTicks", values, List.of()));
    }

    /**
     * Returns a copy in which one data unit has the same length on all axes.
     * {@snippet :
     * scatter(randn(50, 1), randn(50, 1)).equalAxes()
     * }
     */
    public Plot equalAxes() {
        return equalAxes(true);
    }

    /**
     * Returns a copy with or without equal axes. With {@code false}, an image or a heat map fills the data area.
     *
     * @param equal whether all axes have the same scale
     */
    public Plot equalAxes(boolean equal) {
        return withSettings("equalAxes", settings -> settings.equalAxes = equal);
    }

    /**
     * Returns a copy without frame, ticks, axis labels and grid lines.
     * {@snippet :
     * image(rand(16, 16)).hideAxes()
     * }
     */
    public Plot hideAxes() {
        return withSettings("hideAxes", settings -> settings.hidesAxes = true);
    }

    /**
     * Returns a copy that has grid lines if {@code shown} is true, and none otherwise.
     * {@snippet :
     * plot(column(1, 4, 9)).gridLines(false)
     * }
     */
    public Plot gridLines(boolean shown) {
        return withSettings("gridLines", settings -> settings.setGridLines(shown));
    }

    /**
     * Returns a copy of a 3-D plot that is seen from another direction. The default is {@code view(-60, 30)}.
     * {@snippet :
     * surface(eye(5)).view(45, 20)
     * }
     *
     * @param azimuth the angle of the viewer in the xy plane, in degrees counterclockwise from the positive x axis
     * @param elevation the angle of the viewer above the xy plane, from -90 to 90 degrees
     */
    public Plot view(double azimuth, double elevation) {
        Camera camera = new Camera(
                PlotArguments.checkFinite("view", "azimuth", azimuth),
                PlotArguments.checkRange("view", "elevation", elevation, -90, 90));
        return with3DSettings("view", settings -> settings.camera = camera);
    }

    Plot withSettings(String operation, Consumer<PanelSettings> change) {
        return derive(spec -> spec.mapPanels(panel -> panel.withSettings(operation, change)));
    }

    private Plot with3DSettings(String operation, Consumer<PanelSettings> change) {
        return derive(spec -> {
            if (spec.listPanels().stream().noneMatch(Figure.Single::is3D)) {
                throw new QuadrilleException(
                        ErrorCode.UNSUPPORTED,
                        operation,
                        "the plot must be from surface, plot3 or scatter3, but is "
                                + spec.figure().description());
            }
            return spec.mapPanels(panel -> panel.withSettings(operation, change));
        });
    }

    private static List<String> joinLabels(String operation, String first, String... rest) {
        return Stream.concat(Stream.of(first), Stream.of(rest))
                .map(label -> LabelMarkup.validate(operation, label))
                .toList();
    }
}
