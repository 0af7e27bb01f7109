package dev.quadrille.device;

import java.util.Locale;

/** Formats byte counts with binary prefixes. */
public final class ByteSizes {
    private static final String PREFIXES = "KMGTPE";

    private ByteSizes() {}

    /** Formats {@code bytes}, such as {@code 512 B} or {@code 1.5 GiB}. */
    public static String format(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(
                Locale.ROOT, "%.1f %ciB", Math.scalb((double) bytes, -10 * power), PREFIXES.charAt(power - 1));
    }
}
