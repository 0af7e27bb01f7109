package dev.quadrille.io.matlab;

import dev.quadrille.graph.DType;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.MemberSet;
import dev.quadrille.io.format.StoredArray;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.runtime.HostBuffer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import us.hebi.matlab.mat.format.BufferAllocator;
import us.hebi.matlab.mat.format.Mat5File;
import us.hebi.matlab.mat.format.Mat5Reader;
import us.hebi.matlab.mat.types.Array;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.MatlabType;
import us.hebi.matlab.mat.types.Source;
import us.hebi.matlab.mat.types.Sources;
import us.hebi.matlab.mat.types.Sparse;
import us.hebi.matlab.mat.types.Struct;

/**
 * Reads the variables of a version 5 to 7 file with the MAT File Library. Its buffers come from the memory budget, and
 * that of a large real variable becomes the matrix without a copy.
 */
final class Mat5Variables implements BufferAllocator, AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;

    private final InputFile file;
    private final @Nullable String requestedVariable;
    private final MemberSet members;
    private final List<HostBuffer> buffers = new ArrayList<>();

    /** The buffers that have the shape and the type of their variable, by its name. */
    private final Map<String, HostBuffer> variableBuffers = new HashMap<>();

    /** The variable whose elements the library allocates next. */
    private Mat5Reader.@Nullable EntryHeader pendingHeader;

    private Mat5Variables(InputFile file, @Nullable String name) {
        this.file = file;
        this.requestedVariable = name == null ? null : name.replaceFirst("(?s)[.(].*", "");
        this.members = new MemberSet(file);
    }

    static <T> T open(InputFile file, @Nullable String name, MemberSet.Query<T> query) throws IOException {
        try (Mat5Variables variables = new Mat5Variables(file, name);
                Source source =
                        Sources.wrapInputStream(new BufferedInputStream(file.open(), BUFFER_BYTES), BUFFER_BYTES)) {
            Mat5File contents = new LenientMat5Reader(source)
                    .setEntryFilter(variables::accept)
                    .setBufferAllocator(variables)
                    .setMaxInflateBufferSize(BUFFER_BYTES)
                    .disableSubsystemProcessing()
                    .readMat();
            if (source.getPosition() != file.getMaxByteCount()) {
                throw new EOFException();
            }
            if (!contents.getByteOrder().equals(ByteOrder.nativeOrder())) {
                variables.variableBuffers.clear();
            }
            for (MatFile.Entry entry : contents.getEntries()) {
                variables.addArray(entry.getName(), entry.getValue());
            }
            return query.apply(variables.members);
        }
    }

    /** Skips the variables that are not requested, or cannot contain a matrix. */
    private boolean accept(Mat5Reader.EntryHeader header) {
        file.checkInterrupt(Thread.currentThread());
        MatlabType type = header.getType();
        boolean isDense = MatlabTypes.findElementType(type) != null;
        pendingHeader = null;
        if (!isDense && type != MatlabType.Sparse && type != MatlabType.Structure) {
            members.addOmitted(header.getName(), type.toString());
            return false;
        }
        if (requestedVariable != null && !requestedVariable.equals(header.getName())) {
            // The name is only listed in the error for an unknown one.
            members.add(header.getName(), () -> {
                throw new IllegalStateException(header.getName() + " was not requested");
            });
            return false;
        }
        pendingHeader = isDense && !header.isComplex() && !header.isLogical() ? header : null;
        return true;
    }

    @Override
    public ByteBuffer allocate(int byteCount) {
        Mat5Reader.EntryHeader header = pendingHeader;
        pendingHeader = null;
        if (byteCount < 0
                || byteCount / InputFile.MAX_DEFLATE_RATIO
                        > file.path().toFile().length()) {
            throw file.createTruncationError("an array declares " + Integer.toUnsignedLong(byteCount)
                    + " bytes, more than the file can contain");
        }
        if (byteCount < BUFFER_BYTES) {
            return ByteBuffer.allocate(byteCount);
        }
        HostBuffer buffer;
        DType type = header == null ? null : MatlabTypes.findElementType(header.getType());
        if (header != null
                && type != null
                && header.getDimensions().length <= Shapes.MAX_DIMENSIONS
                && (long) header.getNumElements() * type.bytes() == byteCount) {
            buffer = describeArray(header.getName(), header.getDimensions()).allocate(type);
            variableBuffers.put(header.getName(), buffer);
        } else {
            buffer = file.allocate(DType.U8, 1, byteCount);
        }
        buffers.add(buffer);
        return buffer.segment().asByteBuffer();
    }

    @Override
    public void release(ByteBuffer buffer) {}

    @Override
    public void close() {
        buffers.forEach(HostBuffer::close);
    }

    private void addArray(String name, Array array) {
        switch (array) {
            case Sparse sparse -> SparseEntries.addMember(members, name, () -> readSparse(name, sparse));
            case us.hebi.matlab.mat.types.Matrix dense -> members.add(name, () -> readDense(name, dense));
            case Struct struct
            when struct.getType() == MatlabType.Structure
                    && struct.getNumElements() > 0
                    && !struct.getFieldNames().isEmpty() -> {
                for (int index = 0; index < struct.getNumElements(); index++) {
                    String prefix = name + (struct.getNumElements() == 1 ? "." : "(" + (index + 1) + ").");
                    for (String field : struct.getFieldNames()) {
                        addArray(prefix + field, struct.get(field, index));
                    }
                }
            }
            default -> members.addOmitted(name, array.getType().toString());
        }
    }

    private StoredArray describeArray(String name, int[] sizes) {
        long[] storageShape = IntStream.range(0, sizes.length)
                .mapToLong(axis -> sizes[sizes.length - 1 - axis])
                .toArray();
        return StoredArray.of(file.member(name), storageShape, true);
    }

    private Matrix readDense(String name, us.hebi.matlab.mat.types.Matrix source) throws IOException {
        StoredArray array = describeArray(name, source.getDimensions());
        DType type =
                source.isLogical() ? DType.BOOL : Objects.requireNonNull(MatlabTypes.findElementType(source.getType()));
        int elementCount = Math.toIntExact(array.countElements());
        IntToLongFunction realBits =
                index -> type.isInteger() ? source.getLong(index) : type.bitsOf(source.getDouble(index));
        HostBuffer buffer = variableBuffers.get(name);
        Matrix real = array.fill(buffer == null ? array.allocate(type) : buffer, elements -> {
            if (buffer == null || !isAlreadyStored(elements, type, elementCount, realBits)) {
                writeElements(elements, type, elementCount, realBits);
            }
        });
        if (!source.isComplex()) {
            return real;
        }
        return StoredArray.combineComplex(
                real,
                array.read(
                        type,
                        elements -> writeElements(
                                elements,
                                type,
                                elementCount,
                                index -> type.isInteger()
                                        ? source.getImaginaryLong(index)
                                        : type.bitsOf(source.getImaginaryDouble(index)))));
    }

    /** A file may store floating values as integers of the same size, which the first nonzero element reveals. */
    private static boolean isAlreadyStored(
            MemorySegment elements, DType type, int elementCount, IntToLongFunction bits) {
        int index = 0;
        while (index < elementCount && type.read(elements, index) == 0) {
            index++;
        }
        return index == elementCount || type.read(elements, index) == bits.applyAsLong(index);
    }

    private static void writeElements(MemorySegment elements, DType type, int elementCount, IntToLongFunction bits) {
        for (int index = 0; index < elementCount; index++) {
            type.write(elements, index, bits.applyAsLong(index));
        }
    }

    private SparseEntries readSparse(String name, Sparse sparse) {
        SparseEntries entries = new SparseEntries(
                file.member(name), sparse.getNumRows(), sparse.getNumCols(), sparse.isLogical(), sparse.isComplex());
        sparse.forEach(entries::add);
        return entries;
    }
}
