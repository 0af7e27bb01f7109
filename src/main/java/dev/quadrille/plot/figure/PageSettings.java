package dev.quadrille.plot.figure;

import dev.quadrille.plot.layout.PageSize;
import dev.quadrille.plot.style.Theme;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The user's settings for a whole figure; null selects the default. Only a new copy is ever mutated. */
public final class PageSettings {
    private static final double PRINT_DPI = 300;

    public @Nullable PageSize size;
    public @Nullable Double fontPoints;
    public @Nullable Double dpi;
    public boolean isDark;

    /** Returns a copy in which each unset field has the value from {@code other}. */
    PageSettings withDefaults(PageSettings other) {
        PageSettings merged = new PageSettings();
        merged.size = size != null ? size : other.size;
        merged.fontPoints = fontPoints != null ? fontPoints : other.fontPoints;
        merged.dpi = dpi != null ? dpi : other.dpi;
        merged.isDark = isDark || other.isDark;
        return merged;
    }

    Theme createTheme() {
        double defaultDpi = size != null && size.isMetric() ? PRINT_DPI : Theme.DEFAULT.dpi();
        return new Theme(
                isDark,
                Objects.requireNonNullElse(fontPoints, Theme.DEFAULT.fontPoints()),
                Objects.requireNonNullElse(dpi, defaultDpi));
    }
}
