package dev.quadrille.io.blocks;

import dev.quadrille.io.format.InputFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Consecutive rows of a file, which any process that sees the file at the same path can read. */
public interface FileSplit extends Serializable {
    /** The row count of a split that has to be read to count its rows. */
    long UNKNOWN_ROWS = -1;

    /** An open split. */
    interface BlockCursor extends Closeable {
        /** The next block, which may be empty, or null after the last. */
        @Nullable
        RowBlock next() throws IOException;

        @Override
        default void close() throws IOException {}
    }

    /** The file's absolute path. */
    String path();

    /** The number of rows, or {@link #UNKNOWN_ROWS}. */
    long rowCount();

    /** The approximate size of the data. */
    long byteCount();

    /** Opens the split, which is a part of {@code file}, for blocks of about {@code blockBytes}. */
    BlockCursor open(InputFile file, long blockBytes) throws IOException;
}
