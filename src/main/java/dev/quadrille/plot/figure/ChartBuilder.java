package dev.quadrille.plot.figure;

import dev.quadrille.plot.axis.AxisSpec;
import dev.quadrille.plot.axis.ColorScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.layer.BarLayer;
import dev.quadrille.plot.layer.BoxLayer;
import dev.quadrille.plot.layer.ContourLayer;
import dev.quadrille.plot.layer.Layer;
import dev.quadrille.plot.layer.Layer2D;
import dev.quadrille.plot.layer.Layer3D;
import dev.quadrille.plot.layer.LayerPalette;
import dev.quadrille.plot.layer.RasterLayer;
import dev.quadrille.plot.layout.ColorBar;
import dev.quadrille.plot.layout.Decorations;
import dev.quadrille.plot.layout.FigureChart;
import dev.quadrille.plot.layout.GridGeometry;
import dev.quadrille.plot.layout.GridItem;
import dev.quadrille.plot.layout.Legend;
import dev.quadrille.plot.layout.LegendPosition;
import dev.quadrille.plot.layout.Panel;
import dev.quadrille.plot.layout.Panel3D;
import dev.quadrille.plot.layout.PanelGrid;
import dev.quadrille.plot.layout.PlotAxis;
import dev.quadrille.plot.scene.Camera;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.PlotFont;
import java.awt.Color;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.RectangleEdge;
import org.jspecify.annotations.Nullable;

/** Builds the chart of a plot: derives axes, colors, legend and color bar from its layers and settings. */
public final class ChartBuilder {
    private static final double PANEL_GAP = 16;
    private static final double SHARED_AXIS_GAP = 2;

    private final Theme theme;
    private final PaletteAllocator allocator;

    /** These collect the entries and color bars of the panels of a grid that shares them, and are otherwise null. */
    private final @Nullable List<Legend.Entry> sharedEntries;

    private final @Nullable List<ColorBar> sharedColorBars;

    private ChartBuilder(
            Theme theme,
            PaletteAllocator allocator,
            @Nullable List<Legend.Entry> sharedEntries,
            @Nullable List<ColorBar> sharedColorBars) {
        this.theme = theme;
        this.allocator = allocator;
        this.sharedEntries = sharedEntries;
        this.sharedColorBars = sharedColorBars;
    }

    public static FigureChart buildChart(PlotSpec spec) {
        Theme theme = spec.page().createTheme();
        TextTitle title = createTitle(spec);
        GridItem root = new ChartBuilder(theme, new PaletteAllocator(false), null, null).buildItem(spec, title, "");
        return new FigureChart((org.jfree.chart.plot.Plot) root, title, theme, spec.size());
    }

    /** Returns the extent of the values that {@code panel} maps to colors. Contour lines over another layer map none. */
    static Optional<Extent> computeColorExtent(Figure.Single panel) {
        return Stream.concat(
                        panel.layers().stream().limit(1),
                        panel.layers().stream().skip(1).filter(styled -> !(styled.layer() instanceof ContourLayer)))
                .flatMap(styled -> styled.colorExtent().stream())
                .reduce(Extent::union);
    }

    static boolean showsGridLines(Figure.Single panel, boolean alongX) {
        Layer base = panel.baseLayer();
        boolean byDefault = !panel.settings().hidesAxes
                && !(base instanceof RasterLayer)
                && !(alongX && (base instanceof BarLayer || base instanceof BoxLayer));
        return Objects.requireNonNullElse((alongX ? panel.settings().x : panel.settings().y).showsGridLines, byDefault);
    }

    private static TextTitle createTitle(PlotSpec spec) {
        TextTitle title = new TextTitle(
                spec.title(),
                PlotFont.getBundledFont()
                        .deriveFont(spec.figure() instanceof Figure.Grid ? Theme.GRID_TITLE_SIZE : Theme.TITLE_SIZE));
        // Decorations draws the title, so that it is centered over the data area.
        title.setVisible(false);
        return title;
    }

    private GridItem buildItem(PlotSpec spec, TextTitle title, String letter) {
        return switch (spec.figure()) {
            case Figure.Single panel -> buildPanel(panel, title, letter);
            case Figure.Grid grid -> buildGrid(spec, grid.settings(), title, letter);
        };
    }

    private GridItem buildGrid(PlotSpec spec, GridSettings settings, TextTitle title, String letter) {
        Set<SharedRanges.AxisId> sharedAxes = EnumSet.noneOf(SharedRanges.AxisId.class);
        if (settings.sharesX) {
            sharedAxes.add(SharedRanges.AxisId.X);
        }
        if (settings.sharesY) {
            sharedAxes.add(SharedRanges.AxisId.Y);
        }
        List<Figure.Single> panels = SharedRanges.shareAxes(spec.listPanels(), sharedAxes);
        Figure.Grid grid =
                (Figure.Grid) spec.withPanels(settings.sharesColorBar ? SharedRanges.shareColorScale(panels) : panels)
                        .figure();
        List<Legend.Entry> entries = new ArrayList<>();
        List<ColorBar> colorBars = new ArrayList<>();
        ChartBuilder builder = new ChartBuilder(
                theme,
                settings.sharesLegend ? new PaletteAllocator(true) : allocator,
                settings.sharesLegend ? entries : sharedEntries,
                settings.sharesColorBar ? colorBars : sharedColorBars);
        List<GridItem> items = new ArrayList<>();
        for (int index = 0; index < grid.plots().size(); index++) {
            PlotSpec plot = hideInnerLabels(grid, index);
            items.add(builder.buildItem(plot, createTitle(plot), settings.formatLetter(index)));
        }
        Set<List<Object>> listed = new HashSet<>();
        entries.removeIf(entry -> !listed.add(List.of(
                entry.label().source(),
                entry.style().color(),
                entry.style().getLineStyle(),
                entry.style().getMarker())));
        LegendPosition position = panels.stream()
                .map(panel -> panel.settings().legendPosition)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        ColorBar colorBar = colorBars.stream()
                .min(Comparator.comparing(bar -> bar.label().isEmpty()))
                .orElse(null);
        GridGeometry geometry = new GridGeometry(
                settings.rowRatios,
                settings.columnRatios,
                settings.sharesX ? SHARED_AXIS_GAP : PANEL_GAP - Theme.GAP,
                settings.sharesY ? SHARED_AXIS_GAP + Theme.GAP : PANEL_GAP);
        return new PanelGrid(
                geometry, items, new Decorations(theme, title, letter, new Legend(entries, position), colorBar));
    }

    /** A shared x axis is labeled only below the last panel of a column, and a shared y axis only left of the first. */
    private static PlotSpec hideInnerLabels(Figure.Grid grid, int index) {
        PlotSpec plot = grid.plots().get(index);
        if (!(plot.figure() instanceof Figure.Single single) || single.is3D()) {
            return plot;
        }
        return plot.mapPanels(panel -> panel.withSettings("grid", settings -> {
            settings.x.hidesLabels = grid.settings().sharesX
                    && index + grid.cols() < grid.plots().size();
            settings.y.hidesLabels = grid.settings().sharesY && index % grid.cols() > 0;
        }));
    }

    private GridItem buildPanel(Figure.Single panel, TextTitle title, String letter) {
        PanelSettings settings = panel.settings();
        PanelAxes axes = PanelAxes.compute(panel);
        ColorBar colorBar = buildColorBar(panel);
        List<LayerPalette> palettes = allocator.allocate(
                panel,
                theme,
                colorBar == null ? ColorScale.fromData(Extent.EMPTY, settings.colorMap) : colorBar.scale());
        List<Legend.Entry> entries = PaletteAllocator.listLegendEntries(panel, palettes, sharedEntries != null);
        if (sharedEntries != null) {
            sharedEntries.addAll(entries);
        }
        if (sharedColorBars != null && colorBar != null) {
            sharedColorBars.add(colorBar);
        }
        Decorations decorations = new Decorations(
                theme,
                title,
                letter,
                sharedEntries == null ? new Legend(entries, settings.legendPosition) : Legend.EMPTY,
                sharedColorBars == null ? colorBar : null);
        AxisSpec z = axes.z();
        if (z == null) {
            return buildPanel2D(panel, axes, palettes, decorations);
        }
        Panel3D.Options options = new Panel3D.Options(
                Objects.requireNonNullElse(settings.camera, Camera.DEFAULT),
                panel.hasEqualAxes(),
                !settings.hidesAxes,
                showsGridLines(panel, true));
        return new Panel3D(List.of(axes.x(), axes.y(), z), options, decorations, scene -> {
            for (int index = 0; index < palettes.size(); index++) {
                ((Layer3D) panel.layers().get(index).layer()).addTo(scene, palettes.get(index));
            }
        });
    }

    private Panel buildPanel2D(
            Figure.Single panel, PanelAxes axes, List<LayerPalette> palettes, Decorations decorations) {
        PanelSettings settings = panel.settings();
        PlotAxis xAxis = createAxis(RectangleEdge.BOTTOM, axes.x(), settings.x, settings);
        PlotAxis yAxis = createAxis(RectangleEdge.LEFT, axes.y(), settings.y, settings);
        AxisSpec rightY = axes.rightY();
        PlotAxis rightAxis = rightY == null ? null : createAxis(RectangleEdge.RIGHT, rightY, settings.rightY, settings);
        if (rightAxis != null) {
            colorAxisLabels(yAxis, panel, palettes, false);
            colorAxisLabels(rightAxis, panel, palettes, true);
        }
        Panel result = new Panel(xAxis, yAxis, rightAxis, decorations, panel.hasEqualAxes());
        result.setOutlineVisible(!settings.hidesAxes);
        result.setDomainGridlinesVisible(showsGridLines(panel, true));
        result.setRangeGridlinesVisible(showsGridLines(panel, false));
        for (int index = 0; index < palettes.size(); index++) {
            StyledLayer styled = panel.layers().get(index);
            LayerPalette palette = palettes.get(index);
            result.addPainter(styled.usesRightAxis(), canvas -> ((Layer2D) styled.layer()).draw(canvas, palette));
        }
        settings.chartEdits.forEach(edit -> edit.accept(result));
        return result;
    }

    private PlotAxis createAxis(RectangleEdge side, AxisSpec spec, AxisSettings settings, PanelSettings panelSettings) {
        PlotAxis axis = new PlotAxis(side, spec, theme);
        axis.setVisible(!panelSettings.hidesAxes);
        axis.setTickLabelsVisible(!settings.hidesLabels);
        return axis;
    }

    /** Gives the label of one of two y axes the color of its series, if there is only one and it is legible. */
    private static void colorAxisLabels(
            PlotAxis axis, Figure.Single panel, List<LayerPalette> palettes, boolean isRight) {
        List<Color> colors = new ArrayList<>();
        for (int index = 0; index < palettes.size(); index++) {
            StyledLayer styled = panel.layers().get(index);
            if (styled.usesRightAxis() == isRight && styled.layer().paletteUse() == Layer.PaletteUse.OWN) {
                IntStream.range(0, styled.legendNames().size())
                        .mapToObj(palettes.get(index)::getStyle)
                        .forEach(style -> colors.add(new Color(style.color().getRGB())));
            }
        }
        if (colors.stream().distinct().count() == 1
                && palettes.getFirst().theme().isLegible(colors.getFirst())) {
            axis.setLabelPaint(colors.getFirst());
            axis.setTickLabelPaint(colors.getFirst());
        }
    }

    /** Creates one color bar for all layers of the panel, or returns null if no layer maps values to colors. */
    private static @Nullable ColorBar buildColorBar(Figure.Single panel) {
        Optional<Extent> data = computeColorExtent(panel);
        if (data.isEmpty()) {
            return null;
        }
        PanelSettings settings = panel.settings();
        ColorScale scale = settings.colorRange == null
                ? ColorScale.fromData(data.get(), settings.colorMap)
                : new ColorScale(settings.colorRange, 0, settings.colorMap);
        String label = panel.layers().stream()
                .map(StyledLayer::colorLabel)
                .filter(text -> !text.isEmpty())
                .findFirst()
                .orElse("");
        return new ColorBar(
                panel.baseLayer() instanceof ContourLayer
                        ? scale.withBands(ContourLayer.computeLevelStep(scale.range()))
                        : scale,
                label);
    }
}
