package dev.quadrille.shell;

import java.util.List;

/** The candidates that could replace the text from {@code start} to the cursor. Offsets count UTF-16 units. */
public record Completions(int start, List<String> candidates) {}
