package dev.quadrille.device.cpu.llvm;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;

/** A linked function {@code void (ptr arguments)}. Its code is unloaded when this object becomes unreachable. */
public final class NativeFunction {
    /** The name of the entry point in the source of a module. */
    public static final String ENTRY_POINT = "kernel";

    /** A critical call reads the Java array in place, but blocks garbage collection until it returns. */
    @SuppressWarnings("restricted")
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.ofVoid(ValueLayout.ADDRESS), Linker.Option.critical(true));

    private final MemorySegment address;

    NativeFunction(long address) {
        this.address = MemorySegment.ofAddress(address);
    }

    /** The entry point, for generated code that calls it. It is valid while this object is reachable. */
    public long getAddress() {
        return address.address();
    }

    /** Initializes this class. */
    static void linkDowncall() {}

    /** Runs the function. The caller bounds the work of one call to a few milliseconds. */
    public void call(long[] arguments) {
        call(MemorySegment.ofArray(arguments));
    }

    /** As {@link #call(long[])}, for a caller that reuses the segment of its array. */
    public void call(MemorySegment arguments) {
        try {
            CALL.invokeExact(address, arguments);
        } catch (Error error) {
            throw error;
        } catch (Throwable failure) {
            throw new QuadrilleException(ErrorCode.DEVICE_FAILURE, "cpu", "a kernel call failed", failure);
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
