package dev.quadrille.device.cpu.blas;

import dev.quadrille.graph.DType;
import java.lang.foreign.MemorySegment;

/**
 * Vectorized OpenBLAS routines over {@code F32} or {@code F64} memory, which need no JIT warm-up. They are
 * single-threaded, so they take no lock. The caller keeps the memory reachable.
 */
public final class ArrayRoutines {
    /** OpenBLAS starts threads for vectors of over 10,000 elements on some processors. */
    private static final int MAX_CALL_LENGTH = 8192;

    /** The number of source rows in one call, small enough that the target's cache lines are reused. */
    private static final int TRANSPOSE_STRIP_ROWS = 32;

    /**
     * A lazy holder, initialized after the library has loaded, so that a load failure is not a class initialization
     * error.
     */
    private static final class Functions {
        static final MemorySegment SASUM = OpenBlas.load().findOrThrow("cblas_sasum");
        static final MemorySegment DASUM = OpenBlas.load().findOrThrow("cblas_dasum");
        static final MemorySegment SNRM2 = OpenBlas.load().findOrThrow("cblas_snrm2");
        static final MemorySegment DNRM2 = OpenBlas.load().findOrThrow("cblas_dnrm2");
        static final MemorySegment SAMAX = OpenBlas.load().findOrThrow("cblas_samax");
        static final MemorySegment DAMAX = OpenBlas.load().findOrThrow("cblas_damax");
    }

    private ArrayRoutines() {}

    /**
     * Returns the sum of the absolute values of {@code count} elements. It is not finite if an element is not, or on
     * overflow.
     */
    public static double sumMagnitudes(DType type, long address, long count) {
        OpenBlas.load();
        MemorySegment function = type == DType.F32 ? Functions.SASUM : Functions.DASUM;
        double sum = 0;
        for (long start = 0; start < count; start += MAX_CALL_LENGTH) {
            sum += reduce(function, type, address + start * type.bytes(), Math.min(MAX_CALL_LENGTH, count - start));
        }
        return sum;
    }

    /** Returns the largest absolute value of {@code count} elements. It may skip a NaN. */
    public static double findMaxMagnitude(DType type, long address, int count) {
        OpenBlas.load();
        return reduce(type == DType.F32 ? Functions.SAMAX : Functions.DAMAX, type, address, count);
    }

    /** Returns the Euclidean norm of {@code count} elements, without overflow in the squares. */
    public static double computeNorm(DType type, long address, int count) {
        OpenBlas.load();
        return reduce(type == DType.F32 ? Functions.SNRM2 : Functions.DNRM2, type, address, count);
    }

    /** Multiplies {@code count} elements by {@code factor}, which the type must represent. */
    public static void scale(DType type, long address, int count, double factor) {
        Lapack lapack = new Lapack("scale", type);
        for (long start = 0; start < count; start += MAX_CALL_LENGTH) {
            int length = (int) Math.min(MAX_CALL_LENGTH, count - start);
            lapack.callWithoutLock("scal", length, factor, wrapAddress(address + start * type.bytes()), 1);
        }
    }

    /** Adds {@code factor} times each of {@code count} elements at {@code source} to those at {@code target}. */
    public static void addScaled(DType type, long source, long target, int count, double factor) {
        Lapack lapack = new Lapack("add", type);
        for (long start = 0; start < count; start += MAX_CALL_LENGTH) {
            int length = (int) Math.min(MAX_CALL_LENGTH, count - start);
            long offset = start * type.bytes();
            lapack.callWithoutLock(
                    "axpy", length, factor, wrapAddress(source + offset), 1, wrapAddress(target + offset), 1);
        }
    }

    /** Writes the transpose of a row-major {@code rows x cols} block. Strides are in elements, between rows. */
    public static void transpose(
            DType type, int rows, int cols, long source, int sourceStride, long target, int targetStride) {
        if (GeneratedTranspose.tryRun(type, rows, cols, source, sourceStride, target, targetStride)) {
            return;
        }
        Lapack lapack = new Lapack("transpose", type);
        for (long row = 0; row < rows && cols > 0; row += TRANSPOSE_STRIP_ROWS) {
            lapack.callWithoutLock(
                    "omatcopy",
                    'R',
                    'T',
                    (int) Math.min(TRANSPOSE_STRIP_ROWS, rows - row),
                    cols,
                    1.0,
                    wrapAddress(source + row * sourceStride * type.bytes()),
                    sourceStride,
                    wrapAddress(target + row * type.bytes()),
                    targetStride);
        }
    }

    private static Lapack.ArrayArgument wrapAddress(long address) {
        return () -> MemorySegment.ofAddress(address);
    }

    private static double reduce(MemorySegment function, DType type, long address, long count) {
        double register = OpenBlas.invoke(function, count, address, 1L);
        // A float is returned in the low half of the register.
        return type == DType.F32 ? Float.intBitsToFloat((int) Double.doubleToRawLongBits(register)) : register;
    }
}
