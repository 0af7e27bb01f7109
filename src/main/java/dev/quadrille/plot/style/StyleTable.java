package dev.quadrille.plot.style;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;

/** Reads the tables of named colors and color maps, which are resources of this package. */
final class StyleTable {
    private StyleTable() {}

    /** Returns the entries of the properties file {@code resource}, with case-insensitive keys in sorted order. */
    static Map<String, String> load(String resource) {
        Properties properties = new Properties();
        try (InputStream input = Objects.requireNonNull(StyleTable.class.getResourceAsStream(resource), resource)) {
            properties.load(input);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Map<String, String> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.forEach((key, value) -> entries.put(key.toString(), value.toString()));
        return entries;
    }
}
