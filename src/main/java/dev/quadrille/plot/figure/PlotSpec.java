package dev.quadrille.plot.figure;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.layer.Layer;
import dev.quadrille.plot.layout.PageSize;
import dev.quadrille.plot.style.StyleProperty;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Everything that defines a plot. Its methods return modified copies. */
public record PlotSpec(Figure figure, String title, PageSettings page) {
    public static PlotSpec of(StyledLayer layer) {
        return new PlotSpec(new Figure.Single(List.of(layer), new PanelSettings()), "", new PageSettings());
    }

    /** Creates a grid, which inherits the font size, resolution and theme of {@code plots}, but not their sizes. */
    public static PlotSpec ofGrid(int rows, int cols, List<PlotSpec> plots) {
        PageSettings page = plots.stream().map(PlotSpec::page).reduce(new PageSettings(), PageSettings::withDefaults);
        page.size = null;
        return new PlotSpec(new Figure.Grid(plots, new GridSettings(rows, cols)), "", page);
    }

    public PageSize size() {
        return Objects.requireNonNullElseGet(page.size, figure::defaultSize);
    }

    public PlotSpec withTitle(String newTitle) {
        return new PlotSpec(figure, newTitle, page);
    }

    public PlotSpec withPage(Consumer<PageSettings> change) {
        PageSettings copy = page.withDefaults(page);
        change.accept(copy);
        return new PlotSpec(figure, title, copy);
    }

    public PlotSpec withGridSettings(String operation, Consumer<GridSettings> change) {
        if (!(figure instanceof Figure.Grid grid)) {
            throw PlotArguments.badArgument(
                    operation,
                    "the plot must be a grid, but is " + figure.description()
                            + "; call grid(rows, cols, plots...) first");
        }
        GridSettings copy = grid.settings().copy();
        change.accept(copy);
        return new PlotSpec(new Figure.Grid(grid.plots(), copy), title, page);
    }

    /** Returns the panels, including those of nested grids, in row-major order. */
    public List<Figure.Single> listPanels() {
        return switch (figure) {
            case Figure.Single single -> List.of(single);
            case Figure.Grid grid ->
                grid.plots().stream()
                        .flatMap(plot -> plot.listPanels().stream())
                        .toList();
        };
    }

    /** Applies {@code change} to each panel, in the order of {@link #listPanels}. */
    public PlotSpec mapPanels(UnaryOperator<Figure.Single> change) {
        Figure changed = switch (figure) {
            case Figure.Single single -> change.apply(single);
            case Figure.Grid grid ->
                new Figure.Grid(
                        grid.plots().stream()
                                .map(plot -> plot.mapPanels(change))
                                .toList(),
                        grid.settings());
        };
        return new PlotSpec(changed, title, page);
    }

    /** Replaces the panels with {@code panels}, which are in the order of {@link #listPanels}. */
    PlotSpec withPanels(List<Figure.Single> panels) {
        Iterator<Figure.Single> remaining = panels.iterator();
        return mapPanels(_ -> remaining.next());
    }

    /** Sets {@code property} of the last layer of each panel that supports it. At least one must. */
    public <T> PlotSpec withStyle(StyleProperty<T> property, List<T> values) {
        Predicate<Figure.Single> isSupported =
                panel -> panel.layers().getLast().layer().styleProperties().contains(property);
        if (!listPanels().isEmpty() && listPanels().stream().noneMatch(isSupported)) {
            Layer last = listPanels().getLast().layers().getLast().layer();
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    property.name(),
                    "the last layer is " + last.kind() + ", whose style methods are "
                            + last.styleProperties().stream()
                                    .map(StyleProperty::name)
                                    .collect(Collectors.joining(", ")));
        }
        return mapPanels(panel -> isSupported.test(panel)
                ? panel.withLayers(StyledLayers.applyStyle(panel.layers(), property, values))
                : panel);
    }

    /** Draws {@code other} over each panel. This plot's settings take precedence. */
    public PlotSpec overlay(String operation, PlotSpec other, boolean toRightAxis) {
        if (!(other.figure instanceof Figure.Single top)) {
            throw PlotArguments.badArgument(
                    operation, "other must not be a grid; call " + operation + " first, then grid");
        }
        Figure combined = mapPanels(panel -> panel.overlay(operation, top, toRightAxis)).figure;
        return new PlotSpec(combined, title.isEmpty() ? other.title : title, page.withDefaults(other.page));
    }
}
