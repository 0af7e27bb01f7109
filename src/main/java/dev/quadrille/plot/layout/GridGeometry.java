package dev.quadrille.plot.layout;

import dev.quadrille.plot.axis.Extent;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jspecify.annotations.Nullable;

/**
 * Positions items in rows and columns. Items in a row share their top and bottom margins, and items in a column their
 * side margins. The remaining space is divided among the data areas in the given ratios.
 */
public record GridGeometry(List<Double> rowRatios, List<Double> columnRatios, double rowGap, double columnGap) {
    static final GridGeometry SINGLE = new GridGeometry(List.of(1.0), List.of(1.0), 0, 0);

    /** Minimum width and height of a data area, regardless of the label sizes. */
    private static final double MIN_SLOT_SIZE = 16;

    /** Ticks and margins depend on each other. After this many iterations margins only grow, so that they converge. */
    private static final int FREE_ITERATIONS = 2;

    private static final int MAX_ITERATIONS = 8;

    /** The margins of the rows, or of the columns. */
    private record TrackMargins(List<Double> before, List<Double> after) {
        static TrackMargins createZero(int count) {
            return new TrackMargins(
                    new ArrayList<>(Collections.nCopies(count, 0.0)), new ArrayList<>(Collections.nCopies(count, 0.0)));
        }

        TrackMargins copy() {
            return new TrackMargins(new ArrayList<>(before), new ArrayList<>(after));
        }

        void grow(int track, double minBefore, double minAfter) {
            before.set(track, Math.max(before.get(track), Math.ceil(minBefore)));
            after.set(track, Math.max(after.get(track), Math.ceil(minAfter)));
        }

        /** Returns the extent of each track's slot, at integer coordinates so that frames and images are sharp. */
        List<Extent> computeSlots(double start, double length, List<Double> ratios, double gap) {
            double available = length - gap * (ratios.size() - 1) - sum(before) - sum(after);
            List<Extent> slots = new ArrayList<>();
            double position = Math.ceil(start);
            for (int track = 0; track < ratios.size(); track++) {
                double size = Math.max(MIN_SLOT_SIZE, Math.floor(available * ratios.get(track) / sum(ratios)));
                slots.add(new Extent(position + before.get(track), position + before.get(track) + size));
                position = slots.getLast().high() + after.get(track) + gap;
            }
            return slots;
        }

        private static double sum(List<Double> values) {
            return values.stream().mapToDouble(Double::doubleValue).sum();
        }
    }

    /** Draws {@code items} row by row inside {@code bounds}, and returns the union of their data areas. */
    Rectangle2D draw(
            Graphics2D graphics, Rectangle2D bounds, List<? extends GridItem> items, @Nullable PlotRenderingInfo info) {
        List<GridItem.Placement> placements = arrange(bounds, items);
        return IntStream.range(0, items.size())
                .mapToObj(index -> items.get(index).drawItem(graphics, placements.get(index), info))
                .reduce(Rectangle2D::createUnion)
                .orElse(bounds);
    }

    Rectangle2D computeSlotUnion(Rectangle2D bounds, List<? extends GridItem> items) {
        return arrange(bounds, items).stream()
                .map(GridItem.Placement::slot)
                .reduce(Rectangle2D::createUnion)
                .orElse(bounds);
    }

    private List<GridItem.Placement> arrange(Rectangle2D bounds, List<? extends GridItem> items) {
        TrackMargins rows = TrackMargins.createZero(rowRatios.size());
        TrackMargins columns = TrackMargins.createZero(columnRatios.size());
        for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
            List<GridItem.Placement> placements = computePlacements(bounds, rows, columns, items.size());
            TrackMargins nextRows =
                    iteration < FREE_ITERATIONS ? TrackMargins.createZero(rowRatios.size()) : rows.copy();
            TrackMargins nextColumns =
                    iteration < FREE_ITERATIONS ? TrackMargins.createZero(columnRatios.size()) : columns.copy();
            for (int index = 0; index < items.size(); index++) {
                Margins margins = items.get(index).measureMargins(placements.get(index));
                nextRows.grow(index / columnRatios.size(), margins.top(), margins.bottom());
                nextColumns.grow(index % columnRatios.size(), margins.left(), margins.right());
            }
            if (nextRows.equals(rows) && nextColumns.equals(columns)) {
                break;
            }
            rows = nextRows;
            columns = nextColumns;
        }
        return computePlacements(bounds, rows, columns, items.size());
    }

    private List<GridItem.Placement> computePlacements(
            Rectangle2D bounds, TrackMargins rows, TrackMargins columns, int itemCount) {
        List<Extent> rowSlots = rows.computeSlots(bounds.getY(), bounds.getHeight(), rowRatios, rowGap);
        List<Extent> columnSlots = columns.computeSlots(bounds.getX(), bounds.getWidth(), columnRatios, columnGap);
        return IntStream.range(0, itemCount)
                .mapToObj(index -> {
                    int row = index / columnRatios.size();
                    int column = index % columnRatios.size();
                    Extent x = columnSlots.get(column);
                    Extent y = rowSlots.get(row);
                    Rectangle2D slot = new Rectangle2D.Double(x.low(), y.low(), x.length(), y.length());
                    Margins outset = new Margins(
                            -rows.before.get(row),
                            -columns.before.get(column),
                            -rows.after.get(row),
                            -columns.after.get(column));
                    return new GridItem.Placement(outset.shrink(slot), slot);
                })
                .toList();
    }
}
