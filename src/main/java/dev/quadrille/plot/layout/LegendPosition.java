package dev.quadrille.plot.layout;

import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.session.TerminalSanitizer;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The position of a legend: outside the data area on one side, or inside it in a corner. */
public enum LegendPosition {
    TOP,
    BOTTOM,
    RIGHT,
    UPPER_LEFT,
    UPPER_RIGHT,
    LOWER_LEFT,
    LOWER_RIGHT;

    /** Parses a name such as "upper left". In a corner, "top" and "bottom" are synonyms of "upper" and "lower". */
    public static LegendPosition parse(String text) {
        String normalized = text.strip()
                .toLowerCase(Locale.ROOT)
                .replaceAll("[-_ ]+", " ")
                .replace("top ", "upper ")
                .replace("bottom ", "lower ");
        return Stream.of(values())
                .filter(position -> position.toUserName().equals(normalized))
                .findFirst()
                .orElseThrow(() -> PlotArguments.badArgument(
                        "legendAt",
                        "unknown position \"" + TerminalSanitizer.sanitize(text) + "\"; expected one of "
                                + Stream.of(values())
                                        .map(LegendPosition::toUserName)
                                        .collect(Collectors.joining(", "))));
    }

    boolean isInside() {
        return this != TOP && this != BOTTOM && this != RIGHT;
    }

    private String toUserName() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
