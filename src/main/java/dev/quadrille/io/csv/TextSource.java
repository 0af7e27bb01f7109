package dev.quadrille.io.csv;

import java.io.IOException;
import java.io.InputStream;

/** Supplies the bytes of delimited text, from a file or converted from a worksheet. */
@FunctionalInterface
public interface TextSource {
    /** Opens the text at its start. It is read several times. */
    InputStream open() throws IOException;

    /** Formats the position of a field for a message. {@code line} counts from 1, and {@code column} from 0. */
    default String describeLocation(long line, int column) {
        return "line " + line + ", column " + (column + 1);
    }
}
