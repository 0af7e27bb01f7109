package dev.quadrille.io.format;

import java.nio.file.Path;
import java.util.Locale;

/** Parses file name extensions, ignoring letter case. */
public final class FileExtension {
    private static final String GZIP = ".gz";

    private FileExtension() {}

    /** The extension in lower case, without the dot or a final {@code .gz}; empty if there is none. */
    public static String of(Path path) {
        String name = getLowerCaseName(path);
        return getTextAfterLastDot(isGzip(path) ? name.substring(0, name.length() - GZIP.length()) : name);
    }

    /** Like {@link #of}, for formats that are never gzipped, so that {@code .gz} counts as the extension. */
    public static String getLastExtension(Path path) {
        return getTextAfterLastDot(getLowerCaseName(path));
    }

    /** The file's name without its extension. */
    public static String getStem(Path path) {
        return String.valueOf(path.getFileName()).replaceFirst("(?i)(?<=.)\\.[^.]*(\\.gz)?$", "");
    }

    public static boolean isGzip(Path path) {
        return getLowerCaseName(path).endsWith(GZIP);
    }

    private static String getLowerCaseName(Path path) {
        return String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    }

    private static String getTextAfterLastDot(String name) {
        int dot = name.lastIndexOf('.');
        return dot < 0 ? "" : name.substring(dot + 1);
    }
}
