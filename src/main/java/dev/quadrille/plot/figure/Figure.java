package dev.quadrille.plot.figure;

import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.layer.Layer;
import dev.quadrille.plot.layer.Layer3D;
import dev.quadrille.plot.layer.RasterLayer;
import dev.quadrille.plot.layout.PageSize;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The content of a plot: layers on one set of axes, or a grid of plots. */
public sealed interface Figure {
    PageSize defaultSize();

    String description();

    /** One panel. */
    record Single(List<StyledLayer> layers, PanelSettings settings) implements Figure {
        private static final int WIDTH = 720;
        private static final int HEIGHT = 450;
        private static final int WIDTH_3D = 640;
        private static final int HEIGHT_3D = 500;

        /** Typical space for ticks, a title and a color bar around a raster with equal axes, in logical pixels. */
        private static final int DECORATION_SIZE = 130;

        Layer baseLayer() {
            return layers.getFirst().layer();
        }

        public boolean is3D() {
            return baseLayer() instanceof Layer3D;
        }

        boolean hasRightAxis() {
            return layers.stream().anyMatch(StyledLayer::usesRightAxis);
        }

        boolean hasEqualAxes() {
            return Objects.requireNonNullElse(
                    settings.equalAxes, baseLayer() instanceof RasterLayer raster && raster.prefersEqualAxes());
        }

        public Single withLayers(List<StyledLayer> newLayers) {
            return new Single(newLayers, settings);
        }

        /** Returns a copy with the settings that {@code change} produces. Errors are reported for {@code operation}. */
        public Single withSettings(String operation, Consumer<PanelSettings> change) {
            PanelSettings copy = settings.copy();
            change.accept(copy);
            copy.validate(operation);
            return new Single(layers, copy);
        }

        /** Returns a copy with the layers of {@code top} above its own, optionally on a y axis at the right. */
        Single overlay(String operation, Single top, boolean toRightAxis) {
            if (is3D() != top.is3D() || (toRightAxis && is3D())) {
                throw PlotArguments.badArgument(
                        operation,
                        "cannot draw " + top.description() + " over " + description() + "; both plots must be 2-D"
                                + (toRightAxis ? "" : ", or both 3-D"));
            }
            if (toRightAxis && top.hasRightAxis()) {
                throw PlotArguments.badArgument(
                        operation, "other already has a right axis, and a panel has at most two y axes");
            }
            List<StyledLayer> combined = Stream.concat(
                            layers.stream(),
                            top.layers.stream().map(layer -> toRightAxis ? layer.onRightAxis() : layer))
                    .toList();
            StyledLayers.checkCategoriesMatch(operation, combined);
            return withSettings(operation, merged -> merged.fillFrom(top.settings, toRightAxis))
                    .withLayers(combined);
        }

        @Override
        public PageSize defaultSize() {
            if (is3D()) {
                return new PageSize(WIDTH_3D, HEIGHT_3D);
            }
            if (!(baseLayer() instanceof RasterLayer raster && hasEqualAxes())) {
                return new PageSize(WIDTH, HEIGHT);
            }
            double aspectRatio = raster.grid().aspectRatio();
            double height = Math.min(HEIGHT, (WIDTH - DECORATION_SIZE) / aspectRatio);
            return new PageSize(
                    Math.floor(Math.max(WIDTH / 2.0, height * aspectRatio + DECORATION_SIZE)),
                    Math.floor(Math.max(HEIGHT / 2.0, height + DECORATION_SIZE / 2.0)));
        }

        @Override
        public String description() {
            return layers.stream()
                    .map(styled -> styled.layer().kind())
                    .distinct()
                    .collect(Collectors.joining(" + "));
        }
    }

    /** Plots in row-major order. */
    record Grid(List<PlotSpec> plots, GridSettings settings) implements Figure {
        private static final int MAX_PANEL_WIDTH = 420;
        private static final int MIN_PANEL_WIDTH = 200;
        private static final int DEFAULT_WIDTH = 1140;

        int rows() {
            return settings.rowRatios.size();
        }

        int cols() {
            return settings.columnRatios.size();
        }

        @Override
        public PageSize defaultSize() {
            int panelWidth = Math.clamp(DEFAULT_WIDTH / cols(), MIN_PANEL_WIDTH, MAX_PANEL_WIDTH);
            int panelHeight = panelWidth * 2 / 3 + 50;
            return new PageSize(
                    Math.min(cols() * panelWidth, PageSize.MAX_SIDE),
                    Math.min(rows() * panelHeight, PageSize.MAX_SIDE));
        }

        @Override
        public String description() {
            return rows() + " x " + cols() + " grid";
        }
    }
}
