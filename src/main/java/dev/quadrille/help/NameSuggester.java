package dev.quadrille.help;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the name that an unknown one stands for: a name of NumPy, SciPy or MATLAB, or a misspelling. */
public final class NameSuggester {
    /** A shorter name is within one edit of too many others. */
    private static final int MIN_LENGTH_FOR_ONE_EDIT = 4;

    private static final int MIN_LENGTH_FOR_TWO_EDITS = 10;

    /** The edit distance needs time and memory proportional to the product of the two lengths. */
    private static final int MAX_LENGTH = 100;

    /** The value is empty for a function of another library that has no equivalent. */
    private static final Map<String, String> EQUIVALENTS = readEquivalents();

    private NameSuggester() {}

    private static Map<String, String> readEquivalents() {
        Map<String, String> equivalents = new HashMap<>();
        try (InputStream input = Objects.requireNonNull(NameSuggester.class.getResourceAsStream("equivalents.txt"))) {
            new String(input.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.split(":", 2))
                    .forEach(fields ->
                            Stream.of(fields[0].split(" ")).forEach(name -> equivalents.put(name, fields[1].strip())));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return equivalents;
    }

    /** Returns the Quadrille call that corresponds to the NumPy, SciPy or MATLAB function {@code name}. */
    public static Optional<String> findEquivalent(String name) {
        return Optional.ofNullable(EQUIVALENTS.get(name)).filter(call -> !call.isEmpty());
    }

    /** Returns a clause that starts with a semicolon, to append to an error about the function {@code unknownName}. */
    public static Optional<String> suggestFunction(String unknownName, Stream<String> names) {
        return findEquivalent(unknownName)
                .map(call -> "; write " + call)
                .or(() -> findMisspelling(unknownName, names).map(name -> "; did you mean " + name + "?"));
    }

    /**
     * Returns the first of the closest {@code names}, if it differs from {@code unknownName} only by a typing error. A
     * function of another library is never taken for a misspelling, so {@code sind} does not lead to {@code sin}.
     */
    public static Optional<String> findMisspelling(String unknownName, Stream<String> names) {
        int length = unknownName.length();
        if (length > MAX_LENGTH) {
            return Optional.empty();
        }
        int maxDistance = EQUIVALENTS.containsKey(unknownName) || length < MIN_LENGTH_FOR_ONE_EDIT
                ? 0
                : length < MIN_LENGTH_FOR_TWO_EDITS ? 1 : 2;
        String normalized = normalizeName(unknownName);
        return names.filter(name -> !name.equals(unknownName))
                .filter(name -> Math.abs(normalizeName(name).length() - normalized.length()) <= maxDistance)
                .filter(name -> computeEditDistance(normalized, normalizeName(name)) <= maxDistance)
                .min(Comparator.comparingInt(name -> computeEditDistance(normalized, normalizeName(name))));
    }

    /** Ignores case and underscores, since NumPy has {@code isnan} and {@code one_hot} for our camel-case names. */
    static String normalizeName(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "");
    }

    /** Returns the Damerau-Levenshtein distance, in its optimal string alignment form. */
    private static int computeEditDistance(String from, String to) {
        int[][] edits = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replaced = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[from.length()][to.length()];
    }
}
