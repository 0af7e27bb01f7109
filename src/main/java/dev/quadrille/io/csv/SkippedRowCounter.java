package dev.quadrille.io.csv;

import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;

/** Counts the skipped rows of one kind during a pass over a file. Thread-safe. */
final class SkippedRowCounter {
    private long rowCount;
    private long firstLine = Long.MAX_VALUE;

    synchronized void add(long line) {
        rowCount++;
        firstLine = Math.min(firstLine, line);
    }

    /** Prints a notice, unless the count is 0. */
    synchronized void report(InputFile file, String noun, String advice) {
        if (rowCount > 0) {
            file.printNotice(
                    "skipped " + Excerpt.formatCount(rowCount, noun) + ", starting at line " + firstLine + advice);
        }
    }
}
