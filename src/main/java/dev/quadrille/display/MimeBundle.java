package dev.quadrille.display;

import java.util.Map;
import java.util.Objects;

/**
 * The representations of a value in a notebook.
 *
 * @param data the content by MIME type; it always includes plain text, and images are Base64-encoded
 * @param metadata the metadata by MIME type, such as the display size of an image
 */
public record MimeBundle(Map<String, String> data, Map<String, Map<String, Integer>> metadata) {
    /** Returns the {@code text/plain} representation. */
    public String getPlainText() {
        return Objects.requireNonNull(data.get(RichDisplay.TEXT));
    }
}
