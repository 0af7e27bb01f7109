package dev.quadrille.io.hdf5;

import dev.quadrille.graph.DType;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.RawElements;
import dev.quadrille.io.format.StoredArray;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.object.datatype.ArrayDataType;
import io.jhdf.object.datatype.BitField;
import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.CompoundDataType.CompoundDataMember;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.OrderedDataType;
import io.jhdf.object.message.FillValueMessage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a dataset into a matrix's memory, without the Java arrays of jHDF and their limit of 2 GiB.
 *
 * @param isColumnMajor whether to reverse the axes, as for MATLAB
 */
public record DatasetElements(InputFile file, HdfFile root, Dataset dataset, boolean isColumnMajor) {
    /** The names of the parts of a complex number, in h5py and in MATLAB. */
    private static final Set<List<String>> COMPLEX_FIELDS = Set.of(List.of("r", "i"), List.of("real", "imag"));

    /** Throws if the file is shorter than its superblock declares. */
    public static void checkFileLength(InputFile file, HdfFile root) throws IOException {
        long declaredLength = root.getHdfBackingStorage().getSuperblock().getEndOfFileAddress();
        if (declaredLength > file.getMaxByteCount()) {
            throw file.createTruncationError(
                    "the header declares " + declaredLength + " bytes, but the file has " + file.getMaxByteCount());
        }
    }

    /** Whether the elements are real or complex numbers, or booleans. */
    public boolean isNumeric() {
        if (dataset.getDataType() instanceof CompoundDataType compound) {
            return COMPLEX_FIELDS.contains(compound.getMembers().stream()
                            .map(CompoundDataMember::getName)
                            .toList())
                    && compound.getMembers().stream().allMatch(DatasetElements::isNumeric);
        }
        return findElementType(dataset.getDataType()) != null;
    }

    static boolean isNumeric(CompoundDataMember field) {
        int[] sizes = field.getDimensionSize();
        return findElementType(field.getDataType()) != null
                && (sizes == null || IntStream.of(sizes).allMatch(size -> size <= 1));
    }

    public Matrix read() throws IOException {
        if (dataset.getDataType() instanceof CompoundDataType compound) {
            return StoredArray.combineComplex(
                    readField(compound.getMembers().getFirst()),
                    readField(compound.getMembers().getLast()));
        }
        DType type = Objects.requireNonNull(findElementType(dataset.getDataType()));
        return describeArray(dataset.getDataType()).read(type, elements -> {
            readBytes(elements);
            RawElements.normalize(elements, type, getByteOrder(dataset.getDataType()));
        });
    }

    /** Reads one numeric field of a compound dataset. */
    Matrix readField(CompoundDataMember field) throws IOException {
        DType type = Objects.requireNonNull(findElementType(field.getDataType()));
        StoredArray array = describeArray(field.getDataType());
        long recordCount = describeArray(dataset.getDataType()).countElements();
        int fieldBytes = field.getDataType().getSize();
        int recordBytes = dataset.getDataType().getSize();
        try (HostBuffer records = file.allocate(DType.U8, recordCount, recordBytes)) {
            readBytes(records.segment());
            return array.read(type, elements -> {
                for (long index = 0; index < recordCount; index++) {
                    MemorySegment.copy(
                            records.segment(),
                            index * recordBytes + field.getOffset(),
                            elements,
                            index * fieldBytes,
                            fieldBytes);
                }
                RawElements.normalize(elements, type, getByteOrder(field.getDataType()));
            });
        }
    }

    /** The axes of an array {@code type} follow those of the dataset. */
    private StoredArray describeArray(DataType type) {
        long[] shape = dataset.getDimensionsAsLong();
        // A null dataspace has no dimensions, like a scalar, but no element.
        boolean isNull = shape.length == 0 && dataset.getSize() == 0;
        if (type instanceof ArrayDataType array) {
            shape = LongStream.concat(
                            LongStream.of(shape),
                            IntStream.of(array.getArrayTypeDimensions()).asLongStream())
                    .toArray();
        }
        return StoredArray.of(file, isNull ? new long[] {0, 0} : shape, isColumnMajor);
    }

    private void readBytes(MemorySegment target) throws IOException {
        if (target.byteSize() == 0) {
            return;
        }
        if (dataset instanceof ChunkedDataset chunked) {
            new ChunkReader(file, root.getHdfBackingStorage(), chunked, this::fill).readInto(target);
        } else if (dataset.isEmpty()) {
            fill(target);
        } else if (dataset instanceof ContiguousDataset contiguous) {
            try (FileChannel channel = FileChannel.open(file.path())) {
                RawElements.read(file, channel, contiguous.getDataAddress() + root.getUserBlockSize(), target);
            }
        } else {
            MemorySegment.copy(
                    MemorySegment.ofBuffer(((DatasetBase) dataset).getDataBuffer()), 0, target, 0, target.byteSize());
        }
    }

    /** Writes the dataset's fill value, which is the value of elements that were never written. */
    private void fill(MemorySegment target) {
        target.fill((byte) 0);
        ByteBuffer fillValue = findFillValue();
        if (fillValue != null && fillValue.remaining() == dataset.getDataType().getSize()) {
            MemorySegment element = MemorySegment.ofBuffer(fillValue);
            for (long offset = 0; offset < target.byteSize(); offset += element.byteSize()) {
                MemorySegment.copy(element, 0, target, offset, element.byteSize());
            }
        }
    }

    private @Nullable ByteBuffer findFillValue() {
        return ((DatasetBase) dataset)
                .getHeader().getMessagesOfType(FillValueMessage.class).stream()
                        .filter(FillValueMessage::isFillValueDefined)
                        .map(FillValueMessage::getFillValue)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    private static ByteOrder getByteOrder(DataType type) {
        return switch (type) {
            case EnumDataType enumeration -> getByteOrder(enumeration.getBaseType());
            case ArrayDataType array -> getByteOrder(array.getBaseType());
            case OrderedDataType ordered -> ordered.getByteOrder();
            default -> ByteOrder.LITTLE_ENDIAN;
        };
    }

    /** Returns null for text, references, and numbers with padding or of a nonstandard size. */
    private static @Nullable DType findElementType(DataType type) {
        int bytes = type.getSize();
        return switch (type) {
            case FixedPoint integer
            when integer.getBitPrecision() == Byte.SIZE * bytes ->
                Stream.of(DType.values())
                        .filter(each ->
                                each.isInteger() && each.bytes() == bytes && each.isSigned() == integer.isSigned())
                        .findFirst()
                        .orElse(null);
            case FloatingPoint floating when bytes == 2 && floating.getExponentSize() == 5 -> DType.F16;
            case FloatingPoint floating when bytes == 4 && floating.getMantissaSize() == 23 -> DType.F32;
            case FloatingPoint floating when bytes == 8 && floating.getMantissaSize() == 52 -> DType.F64;
            // jHDF misreads the sizes of several axes in version 2.
            case ArrayDataType array
            when !(array.getBaseType() instanceof ArrayDataType)
                    && (array.getArrayTypeDimensions().length == 1 || array.getVersion() != 2) ->
                findElementType(array.getBaseType());
            case BitField _ when bytes == 1 -> DType.BOOL;
            case EnumDataType enumeration ->
                bytes == 1 && enumeration.getEnumMapping().equals(Map.of(0, "FALSE", 1, "TRUE"))
                        ? DType.BOOL
                        : findElementType(enumeration.getBaseType());
            default -> null;
        };
    }
}
