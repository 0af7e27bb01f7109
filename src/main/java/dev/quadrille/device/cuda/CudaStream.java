package dev.quadrille.device.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.quadrille.device.SlabAllocator;
import java.lang.invoke.MethodHandle;

/** A GPU's primary context and the single stream that runs all its work. */
final class CudaStream implements SlabAllocator.BackingAllocator {
    private static final int NON_BLOCKING = 1;
    private static final String SET_CURRENT = "cuCtxSetCurrent";
    private static final String LAUNCH = "cuLaunchKernel";
    private static final String SYNCHRONIZE = "cuStreamSynchronize";

    private final NativeLibrary library;
    private final long context;
    private final long handle;

    // Bound in advance, because every evaluation calls these three functions.
    private final MethodHandle setCurrent;
    private final MethodHandle launch;
    private final MethodHandle synchronize;

    CudaStream(NativeLibrary library, int device) {
        this.library = library;
        setCurrent = library.bind(SET_CURRENT, JAVA_INT, JAVA_LONG);
        launch = library.bind(
                LAUNCH, JAVA_INT, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT,
                JAVA_LONG, JAVA_LONG, JAVA_LONG);
        synchronize = library.bind(SYNCHRONIZE, JAVA_INT, JAVA_LONG);
        context = library.getLong("cuDevicePrimaryCtxRetain", device);
        handle = cuda().getLong("cuStreamCreate", NON_BLOCKING);
    }

    long handle() {
        return handle;
    }

    /** The current context is per native thread, and callers may be on any thread. */
    void makeCurrent() {
        call(SET_CURRENT, setCurrent, context);
    }

    /** Makes the context current and returns the driver library, for one call. */
    NativeLibrary cuda() {
        makeCurrent();
        return library;
    }

    /** Enqueues a kernel. {@code parameters} is the address of an array of pointers to its arguments. */
    void launch(long function, int groupSize, int groupsX, int groupsY, long parameters) {
        makeCurrent();
        try {
            library.check(LAUNCH, (int)
                    launch.invokeExact(function, groupsX, groupsY, 1, groupSize, 1, 1, 0, handle, parameters, 0L));
        } catch (Throwable thrown) {
            throw NativeLibrary.toUnchecked(thrown);
        }
    }

    @Override
    public long allocate(long bytes) {
        return cuda().getLong("cuMemAlloc_v2", bytes);
    }

    @Override
    public void free(long address) {
        finish();
        cuda().call("cuMemFree_v2", address);
    }

    void finish() {
        makeCurrent();
        call(SYNCHRONIZE, synchronize, handle);
    }

    private void call(String name, MethodHandle function, long argument) {
        try {
            library.check(name, (int) function.invokeExact(argument));
        } catch (Throwable thrown) {
            throw NativeLibrary.toUnchecked(thrown);
        }
    }
}
