package dev.quadrille.device.cuda;

import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls C functions by name. A function's signature is taken from the arguments of its first call: {@code Integer} for
 * an int or enum, {@code Long} for a size, handle or device address, and {@link MemorySegment} for a host pointer.
 */
final class NativeLibrary {
    /** Creates the exception for a nonzero status. */
    interface ExceptionFactory {
        QuadrilleException create(NativeLibrary library, String function, int status);
    }

    private final SymbolLookup symbols;
    private final ExceptionFactory exceptionFactory;
    private final Map<String, MethodHandle> handles = new ConcurrentHashMap<>();

    NativeLibrary(SymbolLookup symbols, ExceptionFactory exceptionFactory) {
        this.symbols = symbols;
        this.exceptionFactory = exceptionFactory;
    }

    /** Calls a function that returns a status, and throws if the status is nonzero. */
    void call(String function, Object... arguments) {
        check(function, callForStatus(function, arguments));
    }

    void check(String function, int status) {
        if (status != 0) {
            throw exceptionFactory.create(this, function, status);
        }
    }

    /** Like {@link #call}, for a function that returns a size, handle or address through an extra first argument. */
    long getLong(String function, Object... arguments) {
        return callWithOutput(function, arguments).getLong();
    }

    /** Like {@link #getLong}, for an int. */
    int getInt(String function, Object... arguments) {
        return callWithOutput(function, arguments).getInt();
    }

    int callForStatus(String function, Object... arguments) {
        return (Integer) invoke(function, ValueLayout.JAVA_INT, arguments);
    }

    /** Calls a function that returns a static C string. */
    String callForString(String function, Object... arguments) {
        return readString((Long) invoke(function, ValueLayout.JAVA_LONG, arguments));
    }

    static String readString(long address) {
        return address == 0
                ? "an unknown error"
                : MemorySegment.ofAddress(address)
                        .reinterpret(Integer.MAX_VALUE)
                        .getString(0);
    }

    private ByteBuffer callWithOutput(String function, Object... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(ValueLayout.JAVA_LONG);
            Object[] allArguments = new Object[arguments.length + 1];
            allArguments[0] = result;
            System.arraycopy(arguments, 0, allArguments, 1, arguments.length);
            call(function, allArguments);
            return ByteBuffer.wrap(result.toArray(ValueLayout.JAVA_BYTE)).order(ByteOrder.nativeOrder());
        }
    }

    private Object invoke(String function, MemoryLayout result, Object[] arguments) {
        MethodHandle handle = handles.get(function);
        if (handle == null) {
            handle = link(function, result, arguments);
            handles.put(function, handle);
        }
        try {
            return (Object) handle.invokeExact(arguments);
        } catch (Throwable thrown) {
            throw toUnchecked(thrown);
        }
    }

    /** Converts a throwable from a method handle to an unchecked exception. */
    static RuntimeException toUnchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked
                ? unchecked
                : new IllegalStateException("unexpected checked exception from a native call", thrown);
    }

    /** Returns a handle for {@code invokeExact}, which avoids the boxing of {@link #call}. */
    MethodHandle bind(String function, MemoryLayout result, MemoryLayout... parameters) {
        MemorySegment address = symbols.find(function)
                .orElseThrow(() ->
                        CudaBackend.createFailure("the CUDA libraries lack " + function + "; install CUDA 12 or 13"));
        return Linker.nativeLinker().downcallHandle(address, FunctionDescriptor.of(result, parameters));
    }

    private MethodHandle link(String function, MemoryLayout result, Object[] arguments) {
        MemoryLayout[] parameters = Arrays.stream(arguments)
                .map(argument -> argument instanceof Integer
                        ? ValueLayout.JAVA_INT
                        : argument instanceof Long ? ValueLayout.JAVA_LONG : ValueLayout.ADDRESS)
                .toArray(MemoryLayout[]::new);
        return bind(function, result, parameters)
                .asSpreader(Object[].class, arguments.length)
                .asType(MethodType.methodType(Object.class, Object[].class));
    }
}
