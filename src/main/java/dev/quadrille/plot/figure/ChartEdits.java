package dev.quadrille.plot.figure;

import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.layout.Panel;
import dev.quadrille.plot.layout.PlotAxis;
import dev.quadrille.plot.style.Theme;
import java.awt.Paint;
import java.awt.Stroke;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.annotations.XYAnnotation;
import org.jfree.chart.plot.Marker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYItemRenderer;
import org.jfree.data.xy.XYDataset;
import org.jspecify.annotations.Nullable;

/** Transfers the changes that a user made through {@code chart()} to the specification, so that derived plots keep them. */
public final class ChartEdits {
    private ChartEdits() {}

    /** Returns {@code spec} with the title, axis ranges and labels, grid lines, markers, annotations and datasets of {@code chart}. */
    public static PlotSpec capture(PlotSpec spec, JFreeChart chart) {
        PlotSpec titled =
                spec.withTitle(chart.getTitle() == null ? "" : chart.getTitle().getText());
        if (!(chart.getPlot() instanceof Panel plot)) {
            return titled;
        }
        return titled.mapPanels(panel -> panel.withSettings("chart", settings -> {
            captureAxis((PlotAxis) plot.getDomainAxis(), settings.x);
            captureAxis((PlotAxis) plot.getRangeAxis(), settings.y);
            if (plot.getRangeAxis(1) instanceof PlotAxis rightAxis) {
                captureAxis(rightAxis, settings.rightY);
            }
            if (plot.isDomainGridlinesVisible() != ChartBuilder.showsGridLines(panel, true)) {
                settings.x.showsGridLines = plot.isDomainGridlinesVisible();
            }
            if (plot.isRangeGridlinesVisible() != ChartBuilder.showsGridLines(panel, false)) {
                settings.y.showsGridLines = plot.isRangeGridlinesVisible();
            }
            settings.chartEdits = captureAdditions(plot, spec.page().createTheme());
        }));
    }

    private static void captureAxis(PlotAxis axis, AxisSettings settings) {
        Extent range = new Extent(axis.getLowerBound(), axis.getUpperBound());
        if (!range.equals(axis.spec().range())
                || axis.isInverted() != axis.spec().isReversed()) {
            settings.range = range;
            settings.isReversed = axis.isInverted();
        }
        String label = Objects.requireNonNullElse(axis.getLabel(), "");
        if (!label.equals(axis.spec().label())) {
            settings.label = label;
        }
    }

    private static List<Consumer<XYPlot>> captureAdditions(XYPlot plot, Theme theme) {
        List<Consumer<XYPlot>> edits = new ArrayList<>();
        for (XYAnnotation annotation : plot.getAnnotations()) {
            edits.add(target -> target.addAnnotation(annotation));
        }
        plot.getDatasets().forEach((index, dataset) -> {
            if (dataset != null) {
                XYItemRenderer renderer = plot.getRendererForDataset(dataset);
                boolean usesRightAxis = plot.getRangeAxisIndex(plot.getRangeAxisForDataset(index)) == 1;
                edits.add(target -> addDataset(target, dataset, renderer, usesRightAxis));
            }
        });
        for (org.jfree.chart.ui.Layer layer : org.jfree.chart.ui.Layer.values()) {
            for (Marker marker : listMarkers(plot.getDomainMarkers(layer))) {
                edits.add(target -> target.addDomainMarker(marker, layer));
            }
            for (Marker marker : listMarkers(plot.getRangeMarkers(layer))) {
                edits.add(target -> target.addRangeMarker(marker, layer));
            }
        }
        Paint domainPaint = plot.getDomainGridlinePaint();
        Paint rangePaint = plot.getRangeGridlinePaint();
        Stroke domainStroke = plot.getDomainGridlineStroke();
        Stroke rangeStroke = plot.getRangeGridlineStroke();
        if (!List.of(domainPaint, rangePaint, domainStroke, rangeStroke)
                .equals(List.of(theme.gridColor(), theme.gridColor(), Theme.HAIRLINE, Theme.HAIRLINE))) {
            edits.add(target -> {
                target.setDomainGridlinePaint(domainPaint);
                target.setRangeGridlinePaint(rangePaint);
                target.setDomainGridlineStroke(domainStroke);
                target.setRangeGridlineStroke(rangeStroke);
            });
        }
        return edits;
    }

    private static void addDataset(XYPlot target, XYDataset dataset, XYItemRenderer renderer, boolean usesRightAxis) {
        int index = 0;
        while (target.getDataset(index) != null) {
            index++;
        }
        target.setDataset(index, dataset);
        target.setRenderer(index, renderer);
        target.mapDatasetToRangeAxis(index, usesRightAxis ? 1 : 0);
    }

    private static List<Marker> listMarkers(@Nullable Collection<?> markers) {
        return markers == null
                ? List.of()
                : markers.stream().map(Marker.class::cast).toList();
    }
}
