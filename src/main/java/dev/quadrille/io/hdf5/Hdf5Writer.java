package dev.quadrille.io.hdf5;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.Interleaving;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.DatasetCreationOptions;
import io.jhdf.api.WritableGroup;
import io.jhdf.exceptions.HdfException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Writes matrices as contiguous datasets with jHDF. A name with slashes is a path through groups. */
public final class Hdf5Writer {
    /** The heap size of a row's array header and of the reference to it. */
    private static final int ROW_OVERHEAD_BYTES = 24;

    private Hdf5Writer() {}

    public static void write(String operation, Map<String, Matrix> matrices, Path path) throws IOException {
        checkMatrices(operation, matrices);
        try (WritableHdfFile root = HdfFile.write(path)) {
            Map<String, WritableGroup> groups = new HashMap<>();
            matrices.forEach((name, matrix) -> {
                Interrupts.throwIfInterrupted(operation);
                List<String> parts = splitPath(name);
                WritableGroup group = root;
                for (int depth = 1; depth < parts.size(); depth++) {
                    WritableGroup parent = group;
                    String groupName = parts.get(depth - 1);
                    group = groups.computeIfAbsent(
                            String.join("/", parts.subList(0, depth)), _ -> parent.putGroup(groupName));
                }
                DatasetCreationOptions.Builder options = DatasetCreationOptions.builder();
                group.putDataset(
                        parts.getLast(),
                        toNestedArray(matrix),
                        (matrix.dtype().isUnsigned() ? options.unsigned() : options).build());
            });
        } catch (HdfException failure) {
            throw failure.getCause() instanceof IOException cause
                    ? cause
                    : new IOException(failure.getMessage(), failure);
        }
    }

    private static List<String> splitPath(String name) {
        return List.of(name.replaceFirst("^/", "").split("/", -1));
    }

    private static void checkMatrices(String operation, Map<String, Matrix> matrices) {
        Set<List<String>> paths = new HashSet<>();
        Set<List<String>> groups = new HashSet<>();
        double heapBytes = 0;
        for (Map.Entry<String, Matrix> entry : matrices.entrySet()) {
            List<String> parts = splitPath(entry.getKey());
            IntStream.range(1, parts.size()).forEach(depth -> groups.add(parts.subList(0, depth)));
            if (!paths.add(parts)
                    || parts.contains("")
                    || parts.contains(".")
                    || entry.getKey().contains("\0")) {
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        operation,
                        Excerpt.of(entry.getKey()) + " is not a valid, unique dataset path");
            }
            Matrix matrix = entry.getValue();
            if (matrix.size() == 0 || matrix.dtype().isComplex()) {
                throw new QuadrilleException(
                        ErrorCode.UNSUPPORTED,
                        operation,
                        "cannot write the " + (matrix.size() == 0 ? "empty" : "complex") + " matrix "
                                + Excerpt.of(entry.getKey()) + " as HDF5; use .npz or .mat");
            }
            heapBytes += (double) matrix.size()
                    / matrix.cols()
                    * (ROW_OVERHEAD_BYTES + matrix.cols() * matrix.dtype().bytes());
        }
        groups.retainAll(paths);
        if (!groups.isEmpty()) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    Excerpt.of(String.join("/", groups.iterator().next())) + " names both a dataset and a group");
        }
        if (heapBytes > Runtime.getRuntime().maxMemory() / 2.0) {
            throw new QuadrilleException(
                    ErrorCode.SECTION_TOO_LARGE,
                    operation,
                    "writing HDF5 needs " + (long) heapBytes
                            + " bytes, more than half the Java heap; use .npy or .npz");
        }
    }

    /** jHDF takes Java arrays, and has no 16-bit floating type. */
    private static Object toNestedArray(Matrix matrix) {
        Matrix source = matrix.dtype() == DType.F16 ? matrix.to(DType.F32) : matrix;
        ValueLayout layout = switch (source.dtype()) {
            case BOOL -> ValueLayout.JAVA_BOOLEAN;
            case I8, U8 -> ValueLayout.JAVA_BYTE;
            case I16, U16 -> ValueLayout.JAVA_SHORT_UNALIGNED;
            case I32, U32 -> ValueLayout.JAVA_INT_UNALIGNED;
            case I64, U64 -> ValueLayout.JAVA_LONG_UNALIGNED;
            case F32 -> ValueLayout.JAVA_FLOAT_UNALIGNED;
            default -> ValueLayout.JAVA_DOUBLE_UNALIGNED;
        };
        Object array = Array.newInstance(
                layout.carrier(),
                LongStream.of(matrix.shape()).mapToInt(Math::toIntExact).toArray());
        ElementIo.read(Interleaving.interleave(source), elements -> copyElements(elements, layout, 0, array));
        return array;
    }

    /** Fills {@code array} from the byte {@code offset} on, and returns the offset after its last element. */
    private static long copyElements(MemorySegment elements, ValueLayout layout, long offset, Object array) {
        long nextOffset = offset;
        switch (array) {
            case Object[] rows -> {
                for (Object row : rows) {
                    nextOffset = copyElements(elements, layout, nextOffset, row);
                }
            }
            case boolean[] flags -> {
                for (int index = 0; index < flags.length; index++) {
                    flags[index] = elements.get(ValueLayout.JAVA_BOOLEAN, nextOffset++);
                }
            }
            default -> {
                MemorySegment.copy(elements, layout, offset, array, 0, Array.getLength(array));
                nextOffset += Array.getLength(array) * layout.byteSize();
            }
        }
        return nextOffset;
    }
}
