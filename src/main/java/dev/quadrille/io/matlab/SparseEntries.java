package dev.quadrille.io.matlab;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.MemberSet;
import dev.quadrille.io.format.StoredArray;
import dev.quadrille.io.format.TripletBuffer;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.sparse.SparseMatrix;
import dev.quadrille.sparse.csr.CsrFactory;
import java.io.IOException;
import java.util.PrimitiveIterator;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Collects the entries of a sparse MATLAB matrix. */
final class SparseEntries {
    private final InputFile file;
    private final long rows;
    private final long cols;
    private final boolean isLogical;
    private final boolean isComplex;
    private final LongStream.Builder rowIndices = LongStream.builder();
    private final LongStream.Builder columnIndices = LongStream.builder();
    private final DoubleStream.Builder realParts = DoubleStream.builder();
    private final DoubleStream.Builder imaginaryParts = DoubleStream.builder();

    SparseEntries(InputFile file, long rows, long cols, boolean isLogical, boolean isComplex) {
        this.file = file;
        this.rows = rows;
        this.cols = cols;
        this.isLogical = isLogical;
        this.isComplex = isComplex;
    }

    void add(long row, long column, double real, double imaginary) {
        if (row < 0 || row >= rows || column < 0 || column >= cols) {
            throw file.createFormatError("the entry (" + (row + 1) + ", " + (column + 1) + ") is outside the " + rows
                    + " x " + cols + " matrix");
        }
        rowIndices.add(row);
        columnIndices.add(column);
        realParts.add(isLogical ? 1 : real);
        if (isComplex) {
            imaginaryParts.add(imaginary);
        }
    }

    /** Adds a sparse member whose entries {@code reader} collects on demand. */
    static void addMember(MemberSet members, String name, InputFile.ReadAction<SparseEntries> reader) {
        members.addSparse(name, () -> reader.run().toDense(), () -> reader.run().toSparse());
    }

    private SparseMatrix toSparse() {
        if (isComplex) {
            throw TripletBuffer.createComplexError(file);
        }
        TripletBuffer triplets = new TripletBuffer(file, rows, cols);
        PrimitiveIterator.OfLong entryRows = rowIndices.build().iterator();
        PrimitiveIterator.OfLong entryColumns = columnIndices.build().iterator();
        realParts.build().forEachOrdered(value -> triplets.add(entryRows.nextLong(), entryColumns.nextLong(), value));
        return new SparseMatrix(CsrFactory.fromHost(triplets.build(), DType.F64));
    }

    private Matrix toDense() throws IOException {
        StoredArray array = StoredArray.of(file, new long[] {rows, cols}, false);
        long[] entryRows = rowIndices.build().toArray();
        long[] entryColumns = columnIndices.build().toArray();
        Matrix real = scatter(array, entryRows, entryColumns, realParts.build().toArray());
        file.printNotice("converted a sparse matrix to a dense one; loadSparse(path, name) keeps it sparse");
        return isComplex
                ? StoredArray.combineComplex(
                        real,
                        scatter(
                                array,
                                entryRows,
                                entryColumns,
                                imaginaryParts.build().toArray()))
                : real;
    }

    private Matrix scatter(StoredArray array, long[] entryRows, long[] entryColumns, double[] values)
            throws IOException {
        DType type = isLogical ? DType.BOOL : DType.F64;
        HostBuffer buffer;
        try {
            buffer = array.allocate(type);
        } catch (QuadrilleException tooLarge) {
            throw file.createError(
                    ErrorCode.UNSUPPORTED,
                    "a sparse " + rows + " x " + cols
                            + " matrix that is too large to be dense; loadSparse(path, name) reads it");
        }
        return array.fill(buffer, elements -> {
            elements.fill((byte) 0);
            for (int entry = 0; entry < values.length; entry++) {
                type.write(elements, entryRows[entry] * cols + entryColumns[entry], type.bitsOf(values[entry]));
            }
        });
    }
}
