package dev.quadrille.io.matlab;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.RawElements;
import dev.quadrille.io.format.StoredArray;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.Interleaving;
import dev.quadrille.session.Session;
import dev.quadrille.sparse.SparseMatrix;
import dev.quadrille.sparse.csr.CsrPattern;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.format.Mat5Serializable;
import us.hebi.matlab.mat.format.Mat5Type;
import us.hebi.matlab.mat.format.Mat5WriteUtil;
import us.hebi.matlab.mat.types.AbstractArray;
import us.hebi.matlab.mat.types.MatlabType;
import us.hebi.matlab.mat.types.Sink;

/** Presents a matrix to the MAT File Library, which then writes it from the matrix's own memory. */
final class MatrixArray extends AbstractArray implements Mat5Serializable, Mat5Serializable.Mat5Attributes {
    private final String operation;

    /** The data elements of the format, in order. Each is written in row-major order. */
    private final List<Matrix> parts;

    private final DType type;
    private final boolean isSparse;

    MatrixArray(String operation, Matrix matrix) {
        super(getSizes(operation, matrix.shape()));
        // MATLAB has no 16-bit floating class.
        Matrix reversed = StoredArray.reverseAxes(matrix.dtype() == DType.F16 ? matrix.to(DType.F32) : matrix);
        this.operation = operation;
        this.type = reversed.dtype();
        this.isSparse = false;
        this.parts = (type.isComplex() ? Stream.of(reversed.real(), reversed.imag()) : Stream.of(reversed))
                .map(Interleaving::interleave)
                .toList();
    }

    /** The format is compressed sparse column, which is the compressed sparse row form of the transpose. */
    MatrixArray(String operation, SparseMatrix matrix) throws IOException {
        super(getSizes(operation, new long[] {matrix.rows(), matrix.cols()}));
        SparseMatrix transposed = matrix.t();
        CsrPattern pattern = transposed.csr().pattern();
        this.operation = operation;
        this.type = DType.F64;
        this.isSparse = true;
        this.parts = List.of(
                toMatrix(pattern.columnIndices()),
                toMatrix(pattern.rowPointers()),
                transposed.values().to(type));
    }

    private static Matrix toMatrix(int[] values) throws IOException {
        return ElementIo.fill(
                Session.current().hostAccess().allocate(DType.I32, values.length, 1),
                elements -> elements.copyFrom(MemorySegment.ofArray(values)));
    }

    long getDataBytes() {
        return parts.stream()
                .mapToLong(part -> part.size() * part.dtype().bytes())
                .sum();
    }

    @Override
    public MatlabType getType() {
        return isSparse ? MatlabType.Sparse : MatlabTypes.getMatlabType(type.partType());
    }

    @Override
    public boolean isLogical() {
        return type == DType.BOOL;
    }

    @Override
    public boolean isComplex() {
        return type.isComplex();
    }

    @Override
    public int getNzMax() {
        return isSparse ? (int) Math.max(1, parts.getFirst().size()) : 0;
    }

    @Override
    public int getMat5Size(String name) {
        return Mat5.MATRIX_TAG_SIZE
                + Mat5WriteUtil.computeArrayHeaderSize(name, this)
                + parts.stream()
                        .mapToInt(part -> getStorageType(part).computeSerializedSize((int) part.size()))
                        .sum();
    }

    @Override
    public void writeMat5(String name, boolean isGlobal, Sink sink) throws IOException {
        Mat5WriteUtil.writeMatrixTag(name, this, sink);
        Mat5WriteUtil.writeArrayHeader(name, isGlobal, this, sink);
        for (Matrix part : parts) {
            getStorageType(part).writeTag((int) part.size(), sink);
            ElementIo.read(part, elements -> {
                for (int index = 0; index < RawElements.countBlocks(elements); index++) {
                    Interrupts.throwIfInterrupted(operation);
                    sink.writeByteBuffer(RawElements.sliceBlock(elements, index).asByteBuffer());
                }
            });
            getStorageType(part).writePadding((int) part.size(), sink);
        }
    }

    @Override
    public void close() {}

    @Override
    protected int subHashCode() {
        return System.identityHashCode(this);
    }

    @Override
    protected boolean subEqualsGuaranteedSameClass(Object other) {
        return this == other;
    }

    private static Mat5Type getStorageType(Matrix part) {
        return Mat5Type.fromNumericalType(MatlabTypes.getMatlabType(part.dtype()));
    }

    private static int[] getSizes(String operation, long[] shape) {
        if (LongStream.of(shape).anyMatch(size -> size > Integer.MAX_VALUE)) {
            throw new QuadrilleException(
                    ErrorCode.SECTION_TOO_LARGE,
                    operation,
                    "the shape " + Arrays.toString(shape) + " exceeds the limits of a .mat file; use .h5 or .npy");
        }
        return LongStream.of(shape).mapToInt(size -> (int) size).toArray();
    }
}
