package dev.quadrille.io.blocks;

import dev.quadrille.matrix.Matrix;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Consecutive rows of a matrix, which are read or computed on demand. */
public interface RowBlock {
    long rows();

    /** Returns {@code rowCount} rows from {@code firstRow} on, on {@code cpu} and without names. */
    Matrix read(long firstRow, long rowCount);

    default Matrix read() {
        return read(0, rows());
    }

    /** Splits this block into blocks of at most {@code maxRows} rows. An empty block gives none. */
    default Stream<RowBlock> split(long maxRows) {
        return LongStream.iterate(0, firstRow -> firstRow < rows(), firstRow -> firstRow + maxRows)
                .mapToObj(firstRow -> slice(firstRow, Math.min(maxRows, rows() - firstRow)));
    }

    default RowBlock slice(long offset, long rowCount) {
        return of(rowCount, (firstRow, count) -> read(offset + firstRow, count));
    }

    /** The block that applies the row-wise {@code function} to whatever is read from this one. */
    default RowBlock map(UnaryOperator<Matrix> function) {
        return of(rows(), (firstRow, count) -> function.apply(read(firstRow, count)));
    }

    /** The block of {@code rowCount} rows whose {@link #read(long, long)} is {@code reader}. */
    static RowBlock of(long rowCount, BiFunction<Long, Long, Matrix> reader) {
        return new RowBlock() {
            @Override
            public long rows() {
                return rowCount;
            }

            @Override
            public Matrix read(long firstRow, long count) {
                return reader.apply(firstRow, count);
            }
        };
    }
}
