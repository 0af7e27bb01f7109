package dev.quadrille.device.cpu.blas;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * Calls LAPACK and BLAS on column-major memory. Small problems run on the caller's thread, and large ones on every core.
 *
 * <p>Routines are named without their precision's letter. Arguments are those of the Fortran interface without {@code
 * info}: a {@code Character} for an option, an {@code Integer} for a size, a {@code Double} for a real number of either
 * precision, and an {@link ArrayArgument} for an array.
 *
 * @param operation the name that errors start with
 * @param type {@code F32}, {@code F64}, or a complex type, whose arrays are interleaved
 */
public record Lapack(String operation, DType type) {
    /** A null pointer, for an array argument that the routine does not access with the given options. */
    public static final ArrayArgument UNUSED = () -> MemorySegment.NULL;

    /** A placeholder for the two arguments {@code work} and {@code lwork} in {@link #callWithWorkspace}. */
    public static final Object WORKSPACE = new Object();

    private static final int QUERY_WORK_SIZE = -1;

    /** The workspace of the divide-and-conquer routines has over 4 n^2 elements, and its size must fit in 32 bits. */
    private static final long MAX_SPECTRAL_SIZE = 23_000;

    /** If the arrays total fewer bytes than this, waking other threads costs more than they save. */
    private static final long MIN_THREADED_BYTES = 1 << 20;

    /** The routines that have been looked up, by the ordinal of their type. */
    private static final List<Map<String, MemorySegment>> FUNCTIONS = Stream.<Map<String, MemorySegment>>generate(
                    ConcurrentHashMap::new)
            .limit(DType.values().length)
            .toList();

    /** Each thread's slots for the scalar arguments of a call. */
    private static final ThreadLocal<MemorySegment> SCALARS =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(JAVA_LONG, OpenBlas.MAX_ARGUMENTS));

    /** Memory that stays valid while this object is reachable. A call holds it even after its caller is interrupted. */
    @FunctionalInterface
    public interface ArrayArgument {
        MemorySegment segment();
    }

    /** An array whose size does not count towards {@link #MIN_THREADED_BYTES}. */
    private record WorkspaceBuffer(ArrayArgument buffer) implements ArrayArgument {
        @Override
        public MemorySegment segment() {
            return buffer.segment();
        }
    }

    /** A call that can be repeated on the same arrays at no cost for its arguments, inside {@link #tryRunPreparedCalls}. */
    public static final class PreparedCall {
        private final MemorySegment function;
        private final long[] addresses;
        private final long infoAddress;

        private PreparedCall(MemorySegment function, long[] addresses, long infoAddress) {
            this.function = function;
            this.addresses = addresses;
            this.infoAddress = infoAddress;
        }

        /** Runs the routine and returns its {@code info}, which is 0 on success. */
        public int run() {
            NativeMemory.putInt(infoAddress, 0);
            OpenBlas.invoke(function, addresses);
            return NativeMemory.getInt(infoAddress);
        }
    }

    /** Prepares a call, which is valid while {@code arena} and the arrays among {@code arguments} are. */
    public PreparedCall prepareCall(Arena arena, String routine, Object... arguments) {
        long scalars = arena.allocate(JAVA_LONG, OpenBlas.MAX_ARGUMENTS).address();
        long[] addresses = encodeArguments(arguments, scalars);
        return new PreparedCall(findFunction(routine), addresses, addresses[arguments.length]);
    }

    /**
     * Runs {@code calls}, which may be short {@link PreparedCall}s, with OpenBLAS restricted to one thread. It returns
     * only when they have finished, and does not run them if an interrupted call still uses OpenBLAS's threads.
     */
    public static boolean tryRunPreparedCalls(String operation, BooleanSupplier calls) {
        return BlasThreads.tryRunSingleThreaded(operation, calls);
    }

    /** Runs {@code routine} and returns its {@code info}: 0, or a positive, routine-specific status. */
    public int call(String routine, Object... arguments) {
        MemorySegment function = findFunction(routine);
        IntSupplier call = () -> invoke(function, arguments);
        int info = isThreaded(arguments)
                ? BlasThreads.runOnLargeStack(operation, true, call)
                : BlasThreads.runSingleThreaded(operation, call);
        if (info < 0) {
            throw new QuadrilleException(
                    ErrorCode.BLAS_FAILURE, operation, "argument " + -info + " of LAPACK's " + routine + " is invalid");
        }
        return info;
    }

    /** Runs a routine that fails only if an iteration does not converge. */
    public void callChecked(String routine, Object... arguments) {
        int info = call(routine, arguments);
        if (info != 0) {
            throw new QuadrilleException(
                    ErrorCode.BLAS_FAILURE,
                    operation,
                    "LAPACK's " + routine + " did not converge (info " + info + "); try F64, or rescale the matrix");
        }
    }

    /**
     * As {@link #callChecked}, for a routine that reports its optimal workspace size.
     *
     * @param allocator returns an array of the given element count, in this precision
     * @param arguments with {@link #WORKSPACE} for {@code work} and {@code lwork}
     */
    public void callWithWorkspace(String routine, IntFunction<ArrayArgument> allocator, Object... arguments) {
        int index = Arrays.asList(arguments).indexOf(WORKSPACE);
        Object[] expanded = Arrays.copyOf(arguments, arguments.length + 1);
        System.arraycopy(arguments, index + 1, expanded, index + 2, arguments.length - index - 1);
        ArrayArgument optimalSize = allocator.apply(1);
        expanded[index] = optimalSize;
        expanded[index + 1] = QUERY_WORK_SIZE;
        callWithoutLock(routine, expanded);
        // In F32 the size may have been rounded down.
        int size = (int) Math.ceil(Math.nextUp(
                (float) type.partType().toDouble(type.partType().read(optimalSize.segment(), 0))));
        expanded[index] = new WorkspaceBuffer(allocator.apply(size));
        expanded[index + 1] = size;
        callChecked(routine, expanded);
    }

    /** Runs a routine that starts no threads, or a workspace query, on this thread. */
    public void callWithoutLock(String routine, Object... arguments) {
        int _ = invoke(findFunction(routine), arguments);
    }

    /** Rejects a shape that LAPACK's 32-bit integers cannot index. */
    public static void checkSize(String operation, long rows, long cols) {
        if (Math.max(rows, cols) > Integer.MAX_VALUE || rows * cols > Integer.MAX_VALUE) {
            throw createSizeError(operation, rows, cols, "2^31 - 1 elements");
        }
    }

    /** Rejects a shape whose singular vectors or eigenvectors need more workspace than LAPACK can index. */
    public static void checkSpectralSize(String operation, long rows, long cols) {
        if (Math.min(rows, cols) > MAX_SPECTRAL_SIZE) {
            throw createSizeError(operation, rows, cols, MAX_SPECTRAL_SIZE + " for min(rows, cols)");
        }
    }

    private static QuadrilleException createSizeError(String operation, long rows, long cols, String limit) {
        return new QuadrilleException(
                ErrorCode.UNSUPPORTED,
                operation,
                rows + " x " + cols + " exceeds LAPACK's limit of " + limit + "; use a submatrix");
    }

    private static boolean isThreaded(Object[] arguments) {
        long bytes = 0;
        for (Object argument : arguments) {
            // The tests for final classes are much faster than a failing test for an interface.
            boolean isCounted = !(argument instanceof Integer
                    || argument instanceof Character
                    || argument instanceof WorkspaceBuffer);
            if (isCounted && argument instanceof ArrayArgument array) {
                bytes += array.segment().byteSize();
            }
        }
        return bytes >= MIN_THREADED_BYTES;
    }

    private MemorySegment findFunction(String routine) {
        Map<String, MemorySegment> functions = FUNCTIONS.get(type.ordinal());
        MemorySegment function = functions.get(routine);
        if (function == null) {
            String name = (type == DType.F32 ? "s" : type == DType.F64 ? "d" : type == DType.C64 ? "c" : "z") + routine;
            function = OpenBlas.load().findOrThrow(name + "_");
            functions.put(routine, function);
        }
        return function;
    }

    /**
     * Fortran takes every argument by reference, then {@code info}, then the length of each option, which is 1. BLAS
     * routines have no {@code info} and read no lengths, so theirs stays 0.
     */
    private int invoke(MemorySegment function, Object[] arguments) {
        long[] addresses = encodeArguments(arguments, SCALARS.get().address());
        int info = new PreparedCall(function, addresses, addresses[arguments.length]).run();
        Reference.reachabilityFence(arguments);
        return info;
    }

    /** Stores the scalars in the slots at {@code scalars}, and returns the arguments of the native call. */
    private long[] encodeArguments(Object[] arguments, long scalars) {
        long[] addresses = new long[OpenBlas.MAX_ARGUMENTS];
        Arrays.fill(addresses, 1);
        for (int i = 0; i < arguments.length; i++) {
            addresses[i] = toAddress(arguments[i], scalars + (long) i * Long.BYTES);
        }
        addresses[arguments.length] = scalars + (long) arguments.length * Long.BYTES;
        return addresses;
    }

    /** The address of an array, or else {@code slot}, after storing the scalar there in little-endian order. */
    private long toAddress(Object argument, long slot) {
        if (argument instanceof Integer size) {
            NativeMemory.putInt(slot, size);
        } else if (argument instanceof Character option) {
            NativeMemory.putInt(slot, option);
        } else if (!(argument instanceof Double number)) {
            return ((ArrayArgument) argument).segment().address();
        } else if (type.partType() == DType.F32) {
            NativeMemory.putInt(slot, Float.floatToRawIntBits(number.floatValue()));
        } else {
            NativeMemory.putLong(slot, Double.doubleToRawLongBits(number));
        }
        return slot;
    }
}
