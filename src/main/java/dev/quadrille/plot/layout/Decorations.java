package dev.quadrille.plot.layout;

import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.TextLine;
import dev.quadrille.plot.text.WrappedLabel;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.Optional;
import org.jfree.chart.title.TextTitle;
import org.jspecify.annotations.Nullable;

/**
 * The title, letter, legend and color bar around a data area and its axes.
 *
 * @param title is read at each drawing, since users can change it through {@code chart()}
 * @param letter the panel's letter in a grid; empty for none
 */
public record Decorations(
        Theme theme,
        TextTitle title,
        String letter,
        Legend legend,
        @Nullable ColorBar colorBar) {
    private static final double LEGEND_OFFSET = 12;
    private static final double MAX_LETTER_DISTANCE = 60;

    /** Returns the margins that the decorations and the axes, which need {@code axes}, occupy together. */
    Margins measureMargins(Rectangle2D cell, Rectangle2D area, Margins axes) {
        Optional<Legend.Arrangement> arrangement = arrangeLegend(cell, area);
        double right = axes.right()
                + measureColorBarWidth(area)
                + arrangement
                        .filter(each -> each.position() == LegendPosition.RIGHT)
                        .map(each -> LEGEND_OFFSET + each.measureWidth())
                        .orElse(0.0);
        double top = axes.top() + measureHeaderHeight(cell, arrangement);
        return new Margins(
                top, axes.left(), axes.bottom() + measureLegendHeight(arrangement, LegendPosition.BOTTOM), right);
    }

    void draw(Graphics2D graphics, Rectangle2D cell, Rectangle2D area, Margins axes) {
        if (colorBar != null) {
            colorBar.draw(graphics, area, area.getMaxX() + axes.right(), theme);
        }
        Optional<Legend.Arrangement> arrangement = arrangeLegend(cell, area);
        arrangement.ifPresent(each -> drawLegend(graphics, each, cell, area, axes));
        double top = area.getMinY() - axes.top() - measureHeaderHeight(cell, arrangement);
        WrappedLabel titleText = wrapTitle(cell);
        graphics.setColor(theme.textColor());
        titleText.draw(
                graphics,
                centerWithin(cell, area, titleText.width(), measureLetterWidth()),
                top + titleText.height() / 2,
                0);
        TextLine letterText = typesetLetter();
        double letterRowHeight = titleText.lines().isEmpty()
                ? letterText.height()
                : titleText.lines().getFirst().height();
        // Letters are aligned at the corners of the cells, unless equal axes leave the data area far from the corner.
        double left = area.getMinX() - axes.left();
        letterText.draw(
                graphics,
                left - cell.getMinX() > MAX_LETTER_DISTANCE ? left : cell.getMinX(),
                (top - cell.getMinY() > MAX_LETTER_DISTANCE ? top : cell.getMinY()) + letterRowHeight / 2,
                0);
    }

    private void drawLegend(
            Graphics2D graphics, Legend.Arrangement arrangement, Rectangle2D cell, Rectangle2D area, Margins axes) {
        double width = arrangement.measureWidth();
        double height = arrangement.measureHeight();
        double left = switch (arrangement.position()) {
            case TOP, BOTTOM -> centerWithin(cell, area, width, measureLegendIndent()) - width / 2;
            case RIGHT -> area.getMaxX() + axes.right() + measureColorBarWidth(area) + LEGEND_OFFSET;
            case UPPER_LEFT, LOWER_LEFT -> area.getMinX() + 1.5 * Theme.GAP;
            case UPPER_RIGHT, LOWER_RIGHT -> area.getMaxX() - 1.5 * Theme.GAP - width;
        };
        double top = switch (arrangement.position()) {
            case TOP -> area.getMinY() - axes.top() - height;
            case BOTTOM -> area.getMaxY() + axes.bottom() + Theme.GAP / 2;
            case RIGHT -> area.getMinY();
            case UPPER_LEFT, UPPER_RIGHT -> area.getMinY() + Theme.GAP;
            case LOWER_LEFT, LOWER_RIGHT -> area.getMaxY() - Theme.GAP - height;
        };
        if (arrangement.position().isInside()) {
            graphics.setColor(theme.haloColor());
            graphics.fill(new Rectangle2D.Double(left - Theme.GAP / 2, top - 2, width + Theme.GAP, height + 4));
        }
        arrangement.draw(graphics, left, top);
    }

    /** Returns the center for an element of {@code width}: that of {@code area}, shifted to stay inside {@code cell}. */
    private static double centerWithin(Rectangle2D cell, Rectangle2D area, double width, double indent) {
        return Math.max(cell.getMinX() + indent + width / 2, Math.min(area.getCenterX(), cell.getMaxX() - width / 2));
    }

    private double measureHeaderHeight(Rectangle2D cell, Optional<Legend.Arrangement> arrangement) {
        double legendHeight = arrangement
                .filter(each -> each.position() == LegendPosition.TOP)
                .map(Legend.Arrangement::measureHeight)
                .orElse(0.0);
        double titleHeight = wrapTitle(cell).height();
        return Math.max(
                legendHeight + titleHeight + (titleHeight > 0 && legendHeight > 0 ? 2 : 0),
                letter.isEmpty() ? 0 : typesetLetter().height());
    }

    private static double measureLegendHeight(Optional<Legend.Arrangement> arrangement, LegendPosition position) {
        return arrangement
                .filter(each -> each.position() == position)
                .map(each -> each.measureHeight() + Theme.GAP / 2)
                .orElse(0.0);
    }

    private Optional<Legend.Arrangement> arrangeLegend(Rectangle2D cell, Rectangle2D area) {
        return legend.arrange(cell, area, cell.getWidth() - measureLegendIndent());
    }

    /** Without a title, the letter is in the same row as a legend at the top. */
    private double measureLegendIndent() {
        return title.getText().isEmpty() ? measureLetterWidth() : 0;
    }

    private double measureLetterWidth() {
        return letter.isEmpty() ? 0 : typesetLetter().width() + Theme.GAP;
    }

    private double measureColorBarWidth(Rectangle2D area) {
        return colorBar == null ? 0 : colorBar.measureWidth(area);
    }

    private TextLine typesetLetter() {
        return TextLine.of(letter, Theme.FONT_SIZE);
    }

    private WrappedLabel wrapTitle(Rectangle2D cell) {
        return WrappedLabel.wrap(title.getText(), title.getFont().getSize2D(), cell.getWidth() - measureLetterWidth());
    }
}
