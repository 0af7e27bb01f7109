package dev.quadrille.plot;

import dev.quadrille.plot.figure.GridSettings;
import dev.quadrille.plot.figure.PageSettings;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.layout.LegendPosition;
import dev.quadrille.plot.layout.PageSize;
import dev.quadrille.plot.text.LabelMarkup;
import java.util.function.Consumer;

/** The methods of {@link Plot} that set its title, legend and size, and arrange the panels of a grid. */
public abstract sealed class PlotLayoutOps extends PlotStyleOps permits Plot {
    PlotLayoutOps() {}

    /**
     * Returns a copy with the title {@code text}, which may contain {@code $math$} and wraps to at most three lines.
     * {@snippet :
     * plot(column(1, 4, 9)).title("Squares")
     * }
     */
    public Plot title(String text) {
        return derive(spec -> spec.withTitle(LabelMarkup.validate("title", text)));
    }

    /**
     * Returns a copy with a legend. Any {@code names} are passed to {@link #label}.
     * {@snippet :
     * plot(matrix("1 2; 3 4")).legend("first", "second")
     * }
     */
    public Plot legend(String... names) {
        return (names.length == 0 ? this : label(names)).legend(true);
    }

    /**
     * Returns a copy with or without a legend. By default there is one if the series have names.
     *
     * @param shown whether to draw the legend
     */
    public Plot legend(boolean shown) {
        return withSettings("legend", settings -> settings.showsLegend = shown);
    }

    /**
     * Returns a copy with its legend at {@code position}: "top", "bottom" or "right" outside the axes, or "upper left",
     * "upper right", "lower left" or "lower right" inside them.
     * {@snippet :
     * plot(matrix("1 2; 3 4")).legend("first", "second").legendAt("upper left")
     * }
     */
    public Plot legendAt(String position) {
        LegendPosition parsed = LegendPosition.parse(position);
        return withSettings("legendAt", settings -> settings.legendPosition = parsed);
    }

    /**
     * Returns a copy with this size in logical pixels, 96 per inch. By default a PNG has twice as many on each side.
     * {@snippet :
     * plot(column(1, 4, 9)).size(400, 300)
     * }
     *
     * @param width the width in pixels
     * @param height the height in pixels
     */
    public Plot size(int width, int height) {
        if (Math.min(width, height) < PageSize.MIN_SIDE || Math.max(width, height) > PageSize.MAX_SIDE) {
            throw PlotArguments.badArgument(
                    "size",
                    "width and height must be from " + PageSize.MIN_SIDE + " to " + PageSize.MAX_SIDE
                            + " pixels, but are " + width + " and " + height);
        }
        return withPage(page -> page.size = new PageSize(width, height));
    }

    /**
     * Returns a copy of {@code width} by {@code height} millimeters, for print. Its default resolution is 300 dpi.
     * {@snippet :
     * plot(column(1, 4, 9)).sizeMm(85, 60).fontSize(8)
     * }
     */
    public Plot sizeMm(double width, double height) {
        PageSize size = new PageSize(
                PlotArguments.checkRange("sizeMm", "width", width, 20, 1000) * PageSize.PIXELS_PER_MILLIMETER,
                PlotArguments.checkRange("sizeMm", "height", height, 20, 1000) * PageSize.PIXELS_PER_MILLIMETER,
                true);
        return withPage(page -> page.size = size);
    }

    /**
     * Returns a copy whose labels, ticks and legends have a size of {@code points}; the default is 9. Titles, gaps and
     * default line widths scale with it.
     * {@snippet :
     * plot(column(1, 4, 9)).fontSize(12)
     * }
     */
    public Plot fontSize(double points) {
        return withPage(page -> page.fontPoints = PlotArguments.checkRange("fontSize", "points", points, 3, 72));
    }

    /**
     * Returns a copy whose PNG, and whose images in an SVG or a PDF, have a resolution of {@code dotsPerInch}.
     * {@snippet :
     * plot(column(1, 4, 9)).sizeMm(85, 60).dpi(600)
     * }
     */
    public Plot dpi(double dotsPerInch) {
        return withPage(page -> page.dpi = PlotArguments.checkRange("dpi", "dotsPerInch", dotsPerInch, 24, 2400));
    }

    /**
     * Returns a copy with light text and colors on the background of JupyterLab's dark theme.
     * {@snippet :
     * plot(column(1, 4, 9)).darkTheme()
     * }
     */
    public Plot darkTheme() {
        return withPage(page -> page.isDark = true);
    }

    /**
     * Returns a copy of a grid whose panels have one x range and scale, labeled only below the last panel of a column.
     * {@snippet :
     * grid(2, 1, plot(column(1, 4, 9)), plot(column(3, 2))).shareX()
     * }
     */
    public Plot shareX() {
        return withGridSettings("shareX", grid -> grid.sharesX = true);
    }

    /**
     * Returns a copy of a grid whose panels have one y range and scale, labeled only left of the first column.
     * {@snippet :
     * grid(1, 2, plot(column(1, 4, 9)), plot(column(3, 2))).shareY()
     * }
     */
    public Plot shareY() {
        return withGridSettings("shareY", grid -> grid.sharesY = true);
    }

    /**
     * Returns a copy of a grid with one legend for all panels. Series with the same name get the same color.
     * {@snippet :
     * grid(1, 2, plot(rand(5, 2)), plot(rand(5, 2))).label("first", "second").shareLegend()
     * }
     */
    public Plot shareLegend() {
        return withGridSettings("shareLegend", grid -> grid.sharesLegend = true);
    }

    /**
     * Returns a copy of a grid with one color scale and one color bar for all panels.
     * {@snippet :
     * grid(1, 2, heatmap(eye(3)), heatmap(rand(3, 3))).shareColorBar()
     * }
     */
    public Plot shareColorBar() {
        return withGridSettings("shareColorBar", grid -> grid.sharesColorBar = true);
    }

    /**
     * Returns a copy of a grid whose panels are marked (a), (b) and so on.
     * {@snippet :
     * grid(1, 2, plot(column(1, 4, 9)), heatmap(eye(3))).panelLetters()
     * }
     */
    public Plot panelLetters() {
        return panelLetters("(a)");
    }

    /** Returns a copy of a grid whose panels are marked with letters that start from {@code first}, such as "A" or "c)". */
    public Plot panelLetters(String first) {
        return withGridSettings("panelLetters", grid -> grid.setFirstLetter(first));
    }

    /**
     * Returns a copy of a grid in which the heights of the data areas have the {@code ratios}, one for each row.
     * {@snippet :
     * grid(2, 1, plot(column(1, 4, 9)), plot(column(3, 2))).heightRatios(3, 1)
     * }
     */
    public Plot heightRatios(double... ratios) {
        return withGridSettings("heightRatios", grid -> grid.setRowRatios(ratios));
    }

    /**
     * Returns a copy of a grid in which the widths of the data areas have the {@code ratios}, one for each column.
     * {@snippet :
     * grid(1, 2, plot(column(1, 4, 9)), plot(column(3, 2))).widthRatios(2, 1)
     * }
     */
    public Plot widthRatios(double... ratios) {
        return withGridSettings("widthRatios", grid -> grid.setColumnRatios(ratios));
    }

    private Plot withPage(Consumer<PageSettings> change) {
        return derive(spec -> spec.withPage(change));
    }

    private Plot withGridSettings(String operation, Consumer<GridSettings> change) {
        return derive(spec -> spec.withGridSettings(operation, change));
    }
}
