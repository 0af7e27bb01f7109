package dev.quadrille.linalg;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Updates and computes upper triangular factors in column-major Java arrays, for a QR factorization by blocks of rows. */
public final class TriangularFactors {
    /** The number of columns that LAPACK reflects at a time. */
    private static final int PANEL_COLUMNS = 16;

    /** Rows are appended in slices of about this many elements, which stay in the L2 cache. */
    private static final int SLICE_ELEMENTS = 1 << 15;

    private static final int MIN_SLICE_ROWS = 128;

    private TriangularFactors() {}

    /** The R factor of the {@code cols} x {@code cols} {@code triangle} stacked on {@code rows}. */
    public static double[] append(String operation, double[] triangle, int cols, double[] rows) {
        int rowCount = rows.length / cols;
        int sliceRows = Math.min(rowCount, Math.max(MIN_SLICE_ROWS, SLICE_ELEMENTS / cols));
        int panel = Math.min(cols, PANEL_COLUMNS);
        Lapack lapack = new Lapack(operation, DType.F64);
        return LapackArrays.run(arrays -> {
            Lapack.ArrayArgument factor = arrays.copyOf(triangle);
            Lapack.ArrayArgument slice = arrays.allocate((long) sliceRows * cols);
            Lapack.ArrayArgument reflectors = arrays.allocate((long) panel * cols);
            Lapack.ArrayArgument work = arrays.allocate((long) panel * cols);
            for (int first = 0; first < rowCount; first += sliceRows) {
                int count = Math.min(sliceRows, rowCount - first);
                for (int col = 0; col < cols; col++) {
                    MemorySegment.copy(
                            rows,
                            col * rowCount + first,
                            slice.segment(),
                            ValueLayout.JAVA_DOUBLE,
                            (long) col * count * Double.BYTES,
                            count);
                }
                lapack.callChecked("tpqrt", count, cols, 0, panel, factor, cols, slice, count, reflectors, panel, work);
            }
            return factor.segment().toArray(ValueLayout.JAVA_DOUBLE);
        });
    }

    /** The U of {@code correlations} = U'U, or null unless its estimated condition number is below {@code maxCondition}. */
    public static double @Nullable [] tryCholesky(
            String operation, double[] correlations, int size, double maxCondition) {
        double norm = 0;
        for (int col = 0; col < size; col++) {
            double sum = 0;
            for (int row = 0; row < size; row++) {
                sum += Math.abs(correlations[col * size + row]);
            }
            norm = Math.max(norm, sum);
        }
        double oneNorm = norm;
        Lapack lapack = new Lapack(operation, DType.F64);
        return LapackArrays.run(arrays -> {
            Lapack.ArrayArgument factor = arrays.copyOf(correlations);
            Lapack.ArrayArgument reciprocal = arrays.allocate(1);
            if (lapack.call("potrf", 'U', size, factor, size) != 0) {
                return null;
            }
            lapack.callChecked(
                    "pocon",
                    'U',
                    size,
                    factor,
                    size,
                    oneNorm,
                    reciprocal,
                    arrays.allocate(3L * size),
                    arrays.allocate(size));
            double[] triangle = factor.segment().toArray(ValueLayout.JAVA_DOUBLE);
            for (int col = 0; col < size; col++) {
                Arrays.fill(triangle, col * size + col + 1, (col + 1) * size, 0);
            }
            return reciprocal.segment().get(ValueLayout.JAVA_DOUBLE, 0) * maxCondition > 1 ? triangle : null;
        });
    }

    /** Arrays that count against the memory budget, and are released as soon as their action returns. */
    private static final class LapackArrays {
        private final List<HostBuffer> buffers = new ArrayList<>();

        /** After a failure the garbage collector releases them, since an interrupted LAPACK call may still be running. */
        static <T extends @Nullable Object> T run(Function<LapackArrays, T> action) {
            LapackArrays arrays = new LapackArrays();
            T result = action.apply(arrays);
            arrays.buffers.forEach(HostBuffer::close);
            return result;
        }

        Lapack.ArrayArgument allocate(long count) {
            HostBuffer buffer = Session.current().hostAccess().allocate(DType.F64, 1, count);
            buffers.add(buffer);
            return buffer::segment;
        }

        Lapack.ArrayArgument copyOf(double[] values) {
            Lapack.ArrayArgument buffer = allocate(values.length);
            buffer.segment().copyFrom(MemorySegment.ofArray(values));
            return buffer;
        }
    }
}
