package dev.quadrille.io.format;

import dev.quadrille.session.TerminalSanitizer;
import java.util.Collection;
import java.util.stream.Collectors;

/** Formats text from a file for a message: truncated, on one line, and without terminal control characters. */
public final class Excerpt {
    private static final int MAX_CHARACTERS = 60;
    private static final int MAX_ITEMS = 20;

    private Excerpt() {}

    /** Returns {@code text} in quotes. */
    public static String of(String text) {
        String truncated = text.length() > MAX_CHARACTERS ? text.substring(0, MAX_CHARACTERS) + "..." : text;
        return '"' + TerminalSanitizer.sanitize(truncated) + '"';
    }

    /** Returns a list of {@code texts}, each in quotes. */
    public static String ofAll(Collection<String> texts) {
        return formatList(texts.stream().map(Excerpt::of).toList());
    }

    /** A count with its noun, such as "1 row" or "2 rows". */
    public static String formatCount(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Joins the first {@code MAX_ITEMS} items with commas. */
    public static String formatList(Collection<String> items) {
        String truncated = items.stream().limit(MAX_ITEMS).collect(Collectors.joining(", "));
        return items.size() > MAX_ITEMS ? truncated + " and " + (items.size() - MAX_ITEMS) + " more" : truncated;
    }
}
