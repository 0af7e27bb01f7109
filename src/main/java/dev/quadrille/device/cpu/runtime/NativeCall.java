package dev.quadrille.device.cpu.runtime;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls C functions whose arguments are all integers or pointers. The supported ABIs ignore surplus arguments, so one
 * method handle serves every function. A handle for each signature would add 10 ms or more to the start.
 */
public final class NativeCall {
    private static final int MAX_ARGUMENTS = 7;

    @SuppressWarnings("restricted")
    private static final MethodHandle DOWNCALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private NativeCall() {}

    /** Returns the contents of the result register, of which only the declared bits are meaningful. */
    public static long invoke(MemorySegment function, long... arguments) {
        long[] padded = Arrays.copyOf(arguments, MAX_ARGUMENTS);
        try {
            return (long) DOWNCALL.invokeExact(
                    function, padded[0], padded[1], padded[2], padded[3], padded[4], padded[5], padded[6]);
        } catch (RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable failure) {
            throw new IllegalStateException("a downcall threw a checked exception", failure);
        }
    }
}
