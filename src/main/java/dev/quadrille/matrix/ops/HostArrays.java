package dev.quadrille.matrix.ops;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.ReadMonitor;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.util.List;

/** Copies between Java arrays and nodes. */
public final class HostArrays {
    /** The maximum array length that every JVM supports. */
    private static final long MAX_LENGTH = Integer.MAX_VALUE - 8;

    /** The overhead of one array: its header and the reference to it. */
    private static final long BYTES_PER_ARRAY = 20;

    private HostArrays() {}

    /** Copies {@code rows}, which are primitive arrays whose element size is that of {@code type}. */
    static Node toNode(Object[] rows, DType type, DeviceHandle device) {
        int cols = rows.length == 0 ? 0 : Array.getLength(rows[0]);
        for (int row = 1; row < rows.length; row++) {
            int length = Array.getLength(rows[row]);
            if (length != cols) {
                throw new QuadrilleException(
                        ErrorCode.SHAPE_MISMATCH,
                        "matrix",
                        "row " + row + " has " + length + " elements but row 0 has " + cols
                                + "; all rows need the same number");
            }
        }
        return toNode(rows, type, device, rows.length, cols);
    }

    /** Concatenates {@code arrays} into a node of {@code rows} x {@code cols}, which must equal their total length. */
    public static Node toNode(Object[] arrays, DType type, DeviceHandle device, long rows, long cols) {
        HostBuffer buffer = Session.current().hostAccess().allocate(type, rows, cols);
        long offset = 0;
        for (Object array : arrays) {
            MemorySegment source = toSegment(array);
            MemorySegment.copy(source, 0, buffer.segment(), offset, source.byteSize());
            offset += source.byteSize();
        }
        return buffer.toNode(device);
    }

    /** Copies the elements in row-major order into {@code count} arrays of size {@code length}. */
    public static double[][] toRows(String operation, Node input, long count, long length) {
        ReadMonitor.recordEscape(input);
        double bytes = (double) count * ((double) length * Double.BYTES + BYTES_PER_ARRAY);
        if (Math.max(count, length) > MAX_LENGTH || bytes > Runtime.getRuntime().maxMemory()) {
            throw new QuadrilleException(
                    ErrorCode.OUT_OF_MEMORY,
                    operation,
                    "a " + input.formatShape() + " matrix is too large for Java arrays; take a slice first");
        }
        // Otherwise only the cast would be materialized, and the matrix itself would stay unevaluated.
        Session.current().evaluator().evaluate(List.of(input));
        return Session.current().hostAccess().read(F64Fallback.widen(input), segment -> {
            double[][] rows = new double[(int) count][(int) length];
            for (int row = 0; row < count; row++) {
                long start = row * length * Double.BYTES;
                MemorySegment.copy(segment, ValueLayout.JAVA_DOUBLE_UNALIGNED, start, rows[row], 0, (int) length);
            }
            return rows;
        });
    }

    private static MemorySegment toSegment(Object array) {
        return switch (array) {
            case double[] values -> MemorySegment.ofArray(values);
            case float[] values -> MemorySegment.ofArray(values);
            case long[] values -> MemorySegment.ofArray(values);
            case int[] values -> MemorySegment.ofArray(values);
            case boolean[] values -> {
                byte[] bytes = new byte[values.length];
                for (int index = 0; index < values.length; index++) {
                    bytes[index] = (byte) (values[index] ? 1 : 0);
                }
                yield MemorySegment.ofArray(bytes);
            }
            default -> throw new IllegalArgumentException("unsupported array type: " + array.getClass());
        };
    }
}
