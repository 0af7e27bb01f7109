package dev.quadrille.io.format;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The layout of an array of any rank in a binary file.
 *
 * @param storageShape the sizes in storage order, where the last varies fastest
 * @param isColumnMajor whether the array's own axes are those of {@code storageShape} reversed
 */
public record StoredArray(InputFile file, List<Long> storageShape, boolean isColumnMajor) {
    public static StoredArray of(InputFile file, long[] storageShape, boolean isColumnMajor) {
        double elementCount = 1;
        for (long size : storageShape) {
            elementCount *= Math.max(1, size);
            if (size < 0 || elementCount > Node.MAX_ELEMENTS) {
                throw file.createError(
                        ErrorCode.SECTION_TOO_LARGE,
                        "the shape " + Arrays.toString(storageShape) + " exceeds the limit of 2^56 elements");
            }
        }
        if (storageShape.length > Shapes.MAX_DIMENSIONS) {
            throw file.createError(ErrorCode.UNSUPPORTED, "an array of " + storageShape.length + " dimensions");
        }
        return new StoredArray(file, LongStream.of(storageShape).boxed().toList(), isColumnMajor);
    }

    public long countElements() {
        return storageShape.stream().reduce(1L, (product, size) -> product * size);
    }

    /** Allocates a buffer for the elements in storage order. */
    public HostBuffer allocate(DType type) {
        int rowAxisCount = storageShape.size() > 1 ? storageShape.size() - 1 : storageShape.size();
        long rows = storageShape.stream().limit(rowAxisCount).reduce(1L, (product, size) -> product * size);
        return file.allocate(type, rows, storageShape.size() > 1 ? storageShape.getLast() : 1);
    }

    /** Creates the array from the elements that {@code filler} writes in storage order. */
    public Matrix read(DType type, ElementIo.SegmentConsumer filler) throws IOException {
        return fill(allocate(type), filler);
    }

    /** Like {@link #read}, with a {@code buffer} from {@link #allocate}. */
    public Matrix fill(HostBuffer buffer, ElementIo.SegmentConsumer filler) throws IOException {
        if (isColumnMajor
                && storageShape.size() == 2
                && buffer.isHost(Session.current().device())) {
            try (buffer) {
                filler.accept(buffer.segment());
                return Matrix.of(buffer.toTransposedHostNode());
            }
        }
        Matrix stored = ElementIo.fill(buffer, filler);
        Matrix shaped = storageShape.size() > 2
                ? stored.reshape(
                        storageShape.stream().mapToLong(Long::longValue).toArray())
                : stored;
        return isColumnMajor ? reverseAxes(shaped) : shaped;
    }

    /** Converts between row-major and column-major order. */
    public static Matrix reverseAxes(Matrix matrix) {
        int axisCount = matrix.ndim();
        return matrix.permute(
                IntStream.range(0, axisCount).map(axis -> axisCount - 1 - axis).toArray());
    }

    /** Returns {@code C64} for {@code F32} parts, and otherwise {@code C128}. */
    public static Matrix combineComplex(Matrix real, Matrix imaginary) {
        DType type = real.dtype() == DType.F32 && imaginary.dtype() == DType.F32 ? DType.F32 : DType.F64;
        return ComplexParts.combine(real.to(type), imaginary.to(type));
    }
}
