package dev.quadrille.plot.layout;

import dev.quadrille.plot.layer.LegendSymbol;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.TextLine;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The legend of a panel or a grid.
 *
 * @param position null to put it above the data area, or to its right if it needs several rows and is narrow
 */
public record Legend(List<Entry> entries, @Nullable LegendPosition position) {
    public static final Legend EMPTY = new Legend(List.of(), null);

    private static final double COLUMN_GAP = 12;
    private static final double SYMBOL_GAP = 5;
    private static final double MIN_ROW_HEIGHT = 16;

    /** Limits of a legend outside the data area, as fractions of the panel's size. */
    private static final double MAX_WIDTH_FRACTION = 0.28;

    private static final double MAX_HEIGHT_FRACTION = 0.3;

    /** A labeled symbol. An entry without a symbol reports the number of omitted entries. */
    public record Entry(TextLine label, @Nullable LegendSymbol symbol, SeriesStyle style) {
        double measureWidth() {
            return (symbol == null ? 0 : LegendSymbol.WIDTH + SYMBOL_GAP) + label.width();
        }
    }

    /** The visible entries in row-major order, in aligned columns. */
    record Arrangement(LegendPosition position, List<Entry> entries, int columnCount) {
        double measureWidth() {
            return IntStream.range(0, columnCount)
                            .mapToDouble(column -> measureColumnWidth(column) + COLUMN_GAP)
                            .sum()
                    - COLUMN_GAP;
        }

        double measureHeight() {
            return Math.ceilDiv(entries.size(), columnCount) * measureRowHeight(entries);
        }

        void draw(Graphics2D graphics, double left, double top) {
            double rowHeight = measureRowHeight(entries);
            double x = left;
            for (int index = 0; index < entries.size(); index++) {
                Entry entry = entries.get(index);
                int row = index / columnCount;
                double y = top + (row + 0.5) * rowHeight;
                x = index % columnCount == 0 ? left : x + measureColumnWidth((index - 1) % columnCount) + COLUMN_GAP;
                if (entry.symbol != null) {
                    entry.symbol.draw(graphics, entry.style, x, y);
                }
                graphics.setColor(entry.style.theme().textColor());
                entry.label.draw(graphics, x + entry.measureWidth() - entry.label.width(), y, 0);
            }
        }

        private double measureColumnWidth(int column) {
            return IntStream.iterate(column, index -> index < entries.size(), index -> index + columnCount)
                    .mapToDouble(index -> entries.get(index).measureWidth())
                    .max()
                    .orElse(0);
        }
    }

    /** Arranges the entries for a panel with the bounds {@code cell}, in which rows may be {@code rowWidth} wide. */
    Optional<Arrangement> arrange(Rectangle2D cell, Rectangle2D area, double rowWidth) {
        if (entries.isEmpty()) {
            return Optional.empty();
        }
        double maxColumnWidth = MAX_WIDTH_FRACTION * cell.getWidth();
        if (position == LegendPosition.RIGHT) {
            return Optional.of(arrangeColumn(position, 1.5 * maxColumnWidth, area.getHeight()));
        }
        if (position != null && position.isInside()) {
            return Optional.of(
                    arrangeColumn(position, area.getWidth() - 4 * Theme.GAP, area.getHeight() - 3 * Theme.GAP));
        }
        Arrangement rows = arrangeRows(
                Objects.requireNonNullElse(position, LegendPosition.TOP),
                rowWidth,
                MAX_HEIGHT_FRACTION * cell.getHeight());
        boolean isNarrow = entries.stream().allMatch(entry -> entry.measureWidth() + 2 * Theme.GAP <= maxColumnWidth);
        boolean prefersColumn = position == null
                && rows.columnCount < entries.size()
                && isNarrow
                && cell.getWidth() > cell.getHeight()
                && cell.getWidth() > 30 * Theme.FONT_SIZE;
        return Optional.of(
                prefersColumn ? arrangeColumn(LegendPosition.RIGHT, maxColumnWidth, area.getHeight()) : rows);
    }

    private Arrangement arrangeColumn(LegendPosition at, double maxWidth, double maxHeight) {
        return new Arrangement(at, selectEntries(countRows(maxHeight), maxWidth), 1);
    }

    private Arrangement arrangeRows(LegendPosition at, double maxWidth, double maxHeight) {
        int maxRows = countRows(maxHeight);
        for (int columnCount = (int) Math.min(entries.size(), maxWidth / (LegendSymbol.WIDTH + COLUMN_GAP));
                columnCount > 1;
                columnCount--) {
            List<Entry> visible = selectEntries(maxRows * columnCount, maxWidth);
            // The fewest columns that give the same number of rows balance the rows.
            int balancedCount = Math.ceilDiv(visible.size(), Math.ceilDiv(visible.size(), columnCount));
            Arrangement arrangement = new Arrangement(at, visible, balancedCount);
            if (arrangement.measureWidth() <= maxWidth) {
                return arrangement;
            }
        }
        return arrangeColumn(at, maxWidth, maxHeight);
    }

    private int countRows(double height) {
        return (int) Math.max(2, height / measureRowHeight(entries));
    }

    /** Returns at most {@code maxCount} entries of at most {@code maxWidth}. If some are omitted, the last counts them. */
    private List<Entry> selectEntries(int maxCount, double maxWidth) {
        int visibleCount = entries.size() <= maxCount ? entries.size() : maxCount - 1;
        List<Entry> visible = new ArrayList<>();
        for (Entry entry : entries.subList(0, visibleCount)) {
            visible.add(new Entry(
                    entry.label.fitToWidth(maxWidth - LegendSymbol.WIDTH - SYMBOL_GAP), entry.symbol, entry.style));
        }
        if (visibleCount < entries.size()) {
            visible.add(new Entry(
                    TextLine.of("and " + (entries.size() - visibleCount) + " more", Theme.FONT_SIZE),
                    null,
                    entries.getFirst().style));
        }
        return visible;
    }

    private static double measureRowHeight(List<Entry> entries) {
        return entries.stream()
                .mapToDouble(entry ->
                        entry.label.height() + Math.abs(entry.label.extraAscent() - entry.label.extraDescent()))
                .reduce(MIN_ROW_HEIGHT, Math::max);
    }
}
