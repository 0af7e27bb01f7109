package dev.quadrille.io.numpy;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.RawElements;
import dev.quadrille.io.format.TripletBuffer;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.SparseMatrix;
import dev.quadrille.sparse.csr.CsrFactory;
import dev.quadrille.sparse.csr.CsrMatrix;
import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.SparseArrays;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The {@code .npz} archives of SciPy's {@code save_npz}. It reads the formats CSR, CSC, COO, DIA and BSR, and writes CSR. */
public final class SparseNpzFile {
    private static final String FORMAT = "format";

    /** More than the member {@code format} takes, with its header. */
    private static final int MAX_FORMAT_BYTES = 1024;

    private final InputFile file;
    private final ZipFile archive;
    private final Map<String, ZipEntry> entries;

    private SparseNpzFile(InputFile file, ZipFile archive) {
        this.file = file;
        this.archive = archive;
        this.entries = NpzFile.listEntries(file, archive);
    }

    /** Whether an archive with the members {@code names} is a sparse matrix. */
    static boolean isSparse(Set<String> names) {
        return names.containsAll(List.of(FORMAT, "shape", "data"));
    }

    public static SparseMatrix read(InputFile file) throws IOException {
        try (ZipFile archive = new ZipFile(file.path().toFile())) {
            SparseNpzFile reader = new SparseNpzFile(file, archive);
            return isSparse(reader.entries.keySet())
                    ? reader.readMatrix()
                    : new SparseMatrix(CsrFactory.fromDense(NpzFile.read(file, null)));
        }
    }

    public static void write(SparseMatrix matrix, OutputStream out) throws IOException {
        CsrPattern pattern = matrix.csr().pattern();
        try (ZipOutputStream archive = new ZipOutputStream(out)) {
            archive.setLevel(Deflater.NO_COMPRESSION);
            writeVector(archive, "indices", DType.I32, MemorySegment.ofArray(pattern.columnIndices()));
            writeVector(archive, "indptr", DType.I32, MemorySegment.ofArray(pattern.rowPointers()));
            archive.putNextEntry(new ZipEntry(FORMAT + ".npy"));
            archive.write(NpyHeader.encode("|S3", ""));
            archive.write("csr".getBytes(StandardCharsets.US_ASCII));
            writeVector(archive, "shape", DType.I64, MemorySegment.ofArray(new long[] {matrix.rows(), matrix.cols()}));
            ElementIo.read(matrix.values(), values -> writeVector(archive, "data", matrix.dtype(), values));
            // Makes SciPy return a sparse array, and not its older matrix class.
            archive.putNextEntry(new ZipEntry("_is_array.npy"));
            archive.write(NpyHeader.encode("|b1", ""));
            archive.write(1);
        }
    }

    private static void writeVector(ZipOutputStream archive, String name, DType type, MemorySegment elements)
            throws IOException {
        archive.putNextEntry(new ZipEntry(name + ".npy"));
        archive.write(NpyHeader.encode(NpyHeader.describeType(type), elements.byteSize() / type.bytes() + ","));
        for (int index = 0; index < RawElements.countBlocks(elements); index++) {
            archive.write(RawElements.sliceBlock(elements, index).toArray(ValueLayout.JAVA_BYTE));
        }
    }

    private SparseMatrix readMatrix() throws IOException {
        long[] shape = readIntegers("shape");
        require(shape.length == 2 && shape[0] >= 0 && shape[1] >= 0, "its shape is not two sizes");
        Matrix data = readMember("data");
        if (data.dtype().isComplex()) {
            throw TripletBuffer.createComplexError(file);
        }
        TripletBuffer triplets = new TripletBuffer(file, shape[0], shape[1]);
        double[] values =
                SparseArrays.allocateDoubles(SparseArrays.checkSize(file.operation(), "entries", data.size()));
        ElementIo.read(
                data.reshape(data.size(), 1),
                elements -> Arrays.setAll(
                        values,
                        index -> triplets.toExactDouble(
                                data.dtype(), data.dtype().read(elements, index))));
        String format = readFormat();
        switch (format) {
            case "csr" -> addCompressed(triplets, values, shape[0], 1, 1, false);
            case "csc" -> addCompressed(triplets, values, shape[1], 1, 1, true);
            case "bsr" -> {
                require(data.ndim() == 3 && data.rows() * data.cols() > 0, "its data is not an array of blocks");
                addCompressed(triplets, values, shape[0] / data.rows(), (int) data.rows(), (int) data.cols(), false);
            }
            case "coo" -> addCoordinates(triplets, values);
            case "dia" -> addDiagonals(triplets, values, data.cols(), shape);
            default ->
                throw file.createError(
                        ErrorCode.UNSUPPORTED,
                        "the sparse format " + Excerpt.of(format) + " is not csr, csc, coo, dia or bsr");
        }
        return new SparseMatrix(CsrFactory.fromHost(triplets.build(), CsrMatrix.getValueType(data.dtype())));
    }

    /** Adds {@code outerCount} compressed rows of blocks, or compressed columns if {@code isTransposed}. */
    private void addCompressed(
            TripletBuffer triplets,
            double[] values,
            long outerCount,
            int blockRows,
            int blockCols,
            boolean isTransposed)
            throws IOException {
        long[] pointers = readIntegers("indptr");
        long[] indices = readIntegers("indices");
        require(pointers.length == outerCount + 1 && pointers[0] == 0, "indptr does not match its shape");
        require((long) indices.length * blockRows * blockCols == values.length, "indices and data differ in length");
        int next = 0;
        for (int outer = 0; outer < outerCount; outer++) {
            require(
                    pointers[outer] <= pointers[outer + 1] && pointers[outer + 1] <= indices.length,
                    "indptr does not ascend within the length of indices");
            for (int block = (int) pointers[outer]; block < pointers[outer + 1]; block++) {
                require(indices[block] == (int) indices[block], "an index exceeds 32 bits");
                for (int element = 0; element < blockRows * blockCols; element++) {
                    long row = (long) outer * blockRows + element / blockCols;
                    long column = indices[block] * blockCols + element % blockCols;
                    triplets.add(isTransposed ? column : row, isTransposed ? row : column, values[next++]);
                }
            }
        }
    }

    private void addCoordinates(TripletBuffer triplets, double[] values) throws IOException {
        long[] rows = readIntegers("row");
        long[] columns = readIntegers("col");
        require(rows.length == values.length && columns.length == values.length, "row, col and data differ in length");
        for (int index = 0; index < values.length; index++) {
            triplets.add(rows[index], columns[index], values[index]);
        }
    }

    /** Element j of each row of {@code values} is in column j. Zeros are padding. */
    private void addDiagonals(TripletBuffer triplets, double[] values, long width, long[] shape) throws IOException {
        long[] offsets = readIntegers("offsets");
        require(offsets.length * width == values.length, "offsets and data differ in length");
        for (int index = 0; index < values.length; index++) {
            long column = index % width;
            long row = column - offsets[(int) (index / width)];
            if (values[index] != 0 && row >= 0 && row < shape[0] && column < shape[1]) {
                triplets.add(row, column, values[index]);
            }
        }
    }

    /** The member is a scalar string, in ASCII or UTF-32, after a header that ends with a line feed. */
    private String readFormat() throws IOException {
        try (InputStream in = archive.getInputStream(getEntry(FORMAT))) {
            String text = new String(in.readNBytes(MAX_FORMAT_BYTES), StandardCharsets.ISO_8859_1);
            return text.substring(text.lastIndexOf('\n') + 1).replace("\0", "");
        }
    }

    private long[] readIntegers(String name) throws IOException {
        Matrix member = readMember(name);
        require(member.dtype().isInteger(), name + " is " + member.dtype() + ", not an integer array");
        long[] integers = new long[SparseArrays.checkSize(file.operation(), "entries", member.size())];
        ElementIo.read(
                member,
                elements -> Arrays.setAll(integers, index -> member.dtype().read(elements, index)));
        return integers;
    }

    private Matrix readMember(String name) throws IOException {
        return NpzFile.read(file.member(name), archive, getEntry(name));
    }

    private ZipEntry getEntry(String name) {
        ZipEntry entry = entries.get(name);
        if (entry == null) {
            throw file.createFormatError("the sparse matrix lacks the member " + name);
        }
        return entry;
    }

    private void require(boolean condition, String problem) {
        if (!condition) {
            throw file.createFormatError("it is not a valid sparse matrix: " + problem);
        }
    }
}
