package dev.quadrille.plot.text;

import java.awt.Font;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Combines typeset boxes into scripts, fractions, radicals and accents. Constants are fractions of the font size. */
final class MathLayout {
    static final List<String> ACCENTS = List.of("hat", "widehat", "bar", "overline", "dot", "ddot", "vec", "tilde");

    /** The height of fraction bars and of the minus sign above the baseline. */
    private static final double AXIS_HEIGHT = 0.32;

    private static final double RULE_THICKNESS = 0.06;
    private static final double RULE_GAP = 0.1;

    private MathLayout() {}

    static TextBox attachScripts(TextBox base, @Nullable TextBox subscript, @Nullable TextBox superscript, float size) {
        TextBox result = base;
        if (subscript != null) {
            double drop = Math.max(superscript == null ? 0.2 * size : 0.3 * size, base.descent() - 0.1 * size);
            result = result.add(subscript, base.width(), drop);
        }
        if (superscript != null) {
            double rise = Math.max(base.ascent() - 0.36 * size, superscript.descent() + 0.24 * size);
            result = result.add(superscript, base.width() + 0.05 * size, -rise);
        }
        return result;
    }

    static TextBox buildFraction(TextBox numerator, TextBox denominator, float size) {
        double width = Math.max(numerator.width(), denominator.width()) + 0.3 * size;
        double barY = -AXIS_HEIGHT * size;
        return TextBox.space(width)
                .add(numerator, (width - numerator.width()) / 2, barY - RULE_GAP * size / 2 - numerator.descent())
                .add(denominator, (width - denominator.width()) / 2, barY + RULE_GAP * size + denominator.ascent())
                .addStroke(new Line2D.Double(0.1 * size, barY, width - 0.1 * size, barY), RULE_THICKNESS * size);
    }

    static TextBox buildRadical(TextBox degree, TextBox radicand, float size) {
        double top = -radicand.ascent() - RULE_GAP * size;
        double bottom = radicand.descent() - RULE_GAP * size;
        double middle = bottom + 0.45 * (top - bottom);
        double left = Math.max(0, degree.width() - 0.25 * size);
        double radicandX = left + 0.62 * size;
        Path2D sign = new Path2D.Double();
        sign.moveTo(left + 0.04 * size, middle + 0.06 * size);
        sign.lineTo(left + 0.16 * size, middle);
        sign.lineTo(left + 0.32 * size, bottom);
        sign.lineTo(left + 0.56 * size, top);
        sign.lineTo(radicandX + radicand.width() + 0.08 * size, top);
        return TextBox.EMPTY
                .add(degree, 0, middle - RULE_GAP * size)
                .add(radicand, radicandX, 0)
                .addStroke(sign, RULE_THICKNESS * size)
                .append(TextBox.space(0.14 * size));
    }

    /** Draws the accent {@code name}, one of {@code ACCENTS}, above {@code base}. */
    static TextBox attachAccent(String name, TextBox base, float size) {
        boolean hasOnlyXHeight = base.shapes().isEmpty()
                && base.runs().size() == 1
                && base.runs().getFirst().text().matches("[acegm-su-zαγεηικμνπρστυφχω]+");
        double y = -(hasOnlyXHeight ? 0.55 * size : base.ascent()) - 0.12 * size;
        double centerX = base.width() / 2 + 0.1 * size;
        double halfWidth = Math.max(0.17 * size, base.width() / 2 - 0.1 * size);
        double left = centerX - halfWidth;
        double right = centerX + halfWidth;
        double height = 0.13 * size;
        Path2D accent = new Path2D.Double();
        switch (name) {
            case "dot", "ddot" -> {
                double offset = name.equals("dot") ? 0 : 0.11 * size;
                accent.append(new Line2D.Double(centerX - offset, y, centerX - offset, y), false);
                accent.append(new Line2D.Double(centerX + offset, y, centerX + offset, y), false);
                return base.addStroke(accent, 2 * RULE_THICKNESS * size);
            }
            case "hat", "widehat" -> {
                accent.moveTo(left, y);
                accent.lineTo(centerX, y - height);
                accent.lineTo(right, y);
            }
            case "tilde" -> {
                accent.moveTo(left, y);
                accent.curveTo(centerX, y - 2 * height, centerX, y + height, right, y - height);
            }
            case "vec" -> {
                accent.append(new Line2D.Double(left, y - height / 2, right + height / 2, y - height / 2), false);
                accent.moveTo(right - height / 2, y - 1.2 * height);
                accent.lineTo(right + height / 2, y - height / 2);
                accent.lineTo(right - height / 2, y + 0.2 * height);
            }
            default -> accent.append(new Line2D.Double(left, y, right, y), false);
        }
        return base.addStroke(accent, RULE_THICKNESS * size);
    }

    /** Encloses {@code content} in the delimiters {@code left} and {@code right}, scaled to its height. */
    static TextBox enclose(String left, TextBox content, String right, float size) {
        float delimiterSize = (float) Math.max(size, content.ascent() + content.descent());
        double baseline = content.descent() - TextBox.DESCENT * delimiterSize;
        TextBox opened = TextBox.EMPTY
                .add(TextBox.of(left, delimiterSize, Font.PLAIN), 0, baseline)
                .append(content);
        return opened.add(TextBox.of(right, delimiterSize, Font.PLAIN), opened.width(), baseline);
    }
}
