package dev.quadrille.io.format;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import dev.quadrille.sparse.csr.TripletAssembly;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Collects the entries of a sparse matrix from a file. It grows with what is read, not with what the file declares. */
public final class TripletBuffer {
    private final InputFile file;
    private final int rows;
    private final int cols;
    private final IntStream.Builder rowIndices = IntStream.builder();
    private final IntStream.Builder columnIndices = IntStream.builder();
    private final DoubleStream.Builder values = DoubleStream.builder();
    private int count;

    public TripletBuffer(InputFile file, long rows, long cols) {
        if (Math.max(rows, cols) > SparseArrays.MAX_SIZE) {
            throw file.createError(
                    ErrorCode.SECTION_TOO_LARGE,
                    rows + " x " + cols + " exceeds a sparse matrix's limit of " + SparseArrays.MAX_SIZE
                            + " rows or columns");
        }
        this.file = file;
        this.rows = (int) rows;
        this.cols = (int) cols;
    }

    /** Adds an entry, and throws unless its position is within the matrix. */
    public void add(long row, long column, double value) {
        if (row < 0 || row >= rows || column < 0 || column >= cols) {
            throw file.createFormatError(
                    "row " + row + ", column " + column + " is outside the " + rows + " x " + cols + " matrix");
        }
        count = SparseArrays.checkSize(file.operation(), "entries", count + 1L);
        rowIndices.add((int) row);
        columnIndices.add((int) column);
        values.add(value);
    }

    /** Converts the element {@code bits} of {@code type}, and throws if that would round an integer. */
    public double toExactDouble(DType type, long bits) {
        double value = type.toDouble(bits);
        if (type.isInteger() && Math.abs(value) >= NumberText.EXACT_INTEGER_LIMIT) {
            throw file.createError(
                    ErrorCode.UNSUPPORTED,
                    "it has an integer of magnitude 2^53 or more, which the F64 values of a sparse matrix may not hold exactly");
        }
        return value;
    }

    /** Sorts the entries, and adds those with one position. It may be called once. */
    public HostCsr build() {
        return new TripletAssembly(
                        rows,
                        cols,
                        rowIndices.build().toArray(),
                        columnIndices.build().toArray())
                .assemble(values.build().toArray());
    }

    public static QuadrilleException createComplexError(InputFile file) {
        return file.createError(
                ErrorCode.UNSUPPORTED,
                "it is complex, but a sparse matrix is real; store its real and imaginary parts in two files");
    }
}
