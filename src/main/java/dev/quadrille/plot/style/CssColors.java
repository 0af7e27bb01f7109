package dev.quadrille.plot.style;

import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.session.TerminalSanitizer;
import java.awt.Color;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses CSS colors, palette references and matplotlib's one-letter colors. */
public final class CssColors {
    private static final Map<String, String> NAMED = StyleTable.load("css-colors.properties");
    private static final Map<String, String> LETTERS = Map.of(
            "r", "red", "g", "green", "b", "blue", "c", "cyan", "m", "magenta", "y", "yellow", "k", "black", "w",
            "white");
    private static final Pattern HEX = Pattern.compile("#(\\p{XDigit}{3,4}|\\p{XDigit}{6}|\\p{XDigit}{8})");
    private static final String NUMBER = "(\\d*\\.?\\d+%?)";
    private static final Pattern FUNCTION = Pattern.compile("(rgb|hsl)a?\\(\\s*" + NUMBER + "(?:deg)?[\\s,]+" + NUMBER
            + "[\\s,]+" + NUMBER + "(?:[\\s,/]+" + NUMBER + ")?\\s*\\)");

    private CssColors() {}

    /** Parses {@code text}. The result depends on the theme only for the palette references "C0" to "C9". */
    public static Function<Theme, Color> parse(String text) {
        String normalized = text.strip().toLowerCase(Locale.ROOT);
        if (normalized.matches("c[0-9]")) {
            return theme -> theme.getPaletteColor(normalized.charAt(1) - '0');
        }
        Color color = parseFixed(LETTERS.getOrDefault(normalized, normalized));
        if (color == null) {
            throw PlotArguments.badArgument(
                    "color",
                    "unknown color \"" + TerminalSanitizer.sanitize(text)
                            + "\"; expected #rgb, #rrggbb, #rrggbbaa, rgb(r, g, b) from 0 to 255, rgba(r, g, b, a), hsl(h, s%, l%), C0 to C9 for the palette, one of the letters rgbcmykw, or one of "
                            + String.join(", ", NAMED.keySet()));
        }
        return _ -> color;
    }

    private static @Nullable Color parseFixed(String text) {
        Matcher hex = HEX.matcher(NAMED.containsKey(text) ? "#" + NAMED.get(text) : text);
        if (hex.matches()) {
            String digits = hex.group(1).length() <= 4 ? hex.group(1).replaceAll(".", "$0$0") : hex.group(1);
            return new Color(
                    Integer.rotateRight(Integer.parseUnsignedInt((digits + "ff").substring(0, 8), 16), 8), true);
        }
        Matcher function = FUNCTION.matcher(text);
        if (!function.matches()) {
            return null;
        }
        boolean isRgb = function.group(1).equals("rgb");
        float first = parseFraction(function.group(2), isRgb ? 255 : 360);
        float second = parseFraction(function.group(3), isRgb ? 255 : 100);
        float third = parseFraction(function.group(4), isRgb ? 255 : 100);
        float alpha = function.group(5) == null ? 1 : parseFraction(function.group(5), 1);
        if (Math.max(Math.max(first, second), Math.max(third, alpha)) > 1) {
            return null;
        }
        return Theme.withOpacity(isRgb ? new Color(first, second, third) : fromHsl(first, second, third), alpha);
    }

    private static Color fromHsl(float hue, float saturation, float lightness) {
        float brightness = lightness + saturation * Math.min(lightness, 1 - lightness);
        return Color.getHSBColor(hue, brightness == 0 ? 0 : 2 * (1 - lightness / brightness), brightness);
    }

    private static float parseFraction(String number, float maximum) {
        return Float.parseFloat(number.replace("%", "")) / (number.endsWith("%") ? 100 : maximum);
    }
}
