package dev.quadrille.device.cpu.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.quadrille.device.cpu.runtime.BundledLibrary;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads the OpenBLAS library and finds its functions. */
final class OpenBlas {
    /** The most arguments of any routine in use, including the lengths that Fortran appends for its strings. */
    static final int MAX_ARGUMENTS = 16;

    /**
     * Linking a signature takes milliseconds, so this one serves every function of pointers and integers. In the C
     * calling conventions the caller removes the arguments, so a function ignores those that it does not declare.
     */
    private static final MethodHandle DOWNCALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_DOUBLE, Collections.nCopies(MAX_ARGUMENTS, JAVA_LONG).toArray(new MemoryLayout[0])));

    /** Idle threads spin for 2^SPIN_EXPONENT cycles. The default of 26 would compete with the following kernels. */
    private static final String SPIN_EXPONENT = "20";

    private static final String SPIN_VARIABLE = "OPENBLAS_THREAD_TIMEOUT";

    /**
     * {@code libgfortran} has no search path of its own, so {@code libquadmath} is loaded before it. On Linux the jar's
     * {@code libgcc_s} is left out: it is older than the system's, which {@code libstdc++} needs.
     */
    private static final BundledLibrary LIBRARY = new BundledLibrary(
            "OpenBLAS",
            ErrorCode.BLAS_FAILURE,
            "openblas",
            List.of(
                    "libquadmath.so.0",
                    "libgfortran.so.5",
                    "libgcc_s.1.1.dylib",
                    "libquadmath.0.dylib",
                    "libgfortran.5.dylib",
                    "libgfortran.dylib"),
            List.of("libopenblas.so.0", "libopenblas.0.dylib", "libopenblas.dll"));

    private static volatile @Nullable SymbolLookup library;

    private OpenBlas() {}

    /** Returns the library's symbols. A load failure is thrown to the caller, and the next call retries. */
    static SymbolLookup load() {
        SymbolLookup loaded = library;
        return loaded == null ? loadOnce() : loaded;
    }

    static MethodHandle linkFunction(String name, FunctionDescriptor signature) {
        return Linker.nativeLinker().downcallHandle(load().findOrThrow(name), signature);
    }

    /**
     * Calls a function of addresses and integers. Only the first eight arguments may be narrower than 64 bits, because
     * macOS on ARM packs those on the stack.
     *
     * @return the floating-point result register, which is undefined unless the function returns a real number
     */
    static double invoke(MemorySegment function, long... arguments) {
        long[] a = arguments.length == MAX_ARGUMENTS ? arguments : Arrays.copyOf(arguments, MAX_ARGUMENTS);
        try {
            return (double) DOWNCALL.invokeExact(
                    function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
                    a[14], a[15]);
        } catch (Throwable cause) {
            throw wrapFailure(cause);
        }
    }

    /** As the other {@code invoke}, without the cost of an array. */
    static double invoke(MemorySegment function, long first, long second, long third) {
        try {
            return (double) DOWNCALL.invokeExact(
                    function, first, second, third, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L);
        } catch (Throwable cause) {
            throw wrapFailure(cause);
        }
    }

    static QuadrilleException wrapFailure(Throwable cause) {
        return cause instanceof QuadrilleException quadrilleException
                ? quadrilleException
                : new QuadrilleException(ErrorCode.BLAS_FAILURE, "OpenBLAS", "a call failed with " + cause, cause);
    }

    private static synchronized SymbolLookup loadOnce() {
        SymbolLookup loaded = library;
        if (loaded == null) {
            loaded = loadWithShortSpin();
            library = loaded;
        }
        return loaded;
    }

    // OpenBLAS reads the variable as it loads. It is removed again so that child processes do not inherit it.
    private static SymbolLookup loadWithShortSpin() {
        SymbolLookup system = Linker.nativeLinker().defaultLookup();
        if (System.getenv(SPIN_VARIABLE) != null || system.find("setenv").isEmpty()) {
            return LIBRARY.load();
        }
        long variable = Arena.global().allocateFrom(SPIN_VARIABLE).address();
        invoke(
                system.findOrThrow("setenv"),
                variable,
                Arena.global().allocateFrom(SPIN_EXPONENT).address(),
                1);
        try {
            return LIBRARY.load();
        } finally {
            invoke(system.findOrThrow("unsetenv"), variable);
        }
    }
}
