package dev.quadrille.session;

import java.util.regex.Pattern;

/**
 * Removes control characters from text that comes from files, so that it cannot move a terminal's cursor or change its
 * state.
 */
public final class TerminalSanitizer {
    private static final Pattern CONTROL_CHARACTERS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private TerminalSanitizer() {}

    /** Returns {@code text} with each control character and line separator replaced by a space. */
    public static String sanitize(String text) {
        return CONTROL_CHARACTERS.matcher(text).replaceAll(" ");
    }
}
