package dev.quadrille.device.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** C functions that are implemented in Java and return the status 0. */
final class StubLibrary implements SymbolLookup {
    private final Map<String, MemorySegment> functions = new HashMap<>();

    /** @param signature one letter for each parameter: p for a pointer, i for an int */
    StubLibrary define(String name, String signature, Consumer<Object[]> body) {
        MemoryLayout[] parameters = signature
                .chars()
                .mapToObj(letter -> letter == 'i'
                        ? ValueLayout.JAVA_INT
                        : ValueLayout.ADDRESS.withTargetLayout(MemoryLayout.sequenceLayout(256, ValueLayout.JAVA_BYTE)))
                .toArray(MemoryLayout[]::new);
        FunctionDescriptor descriptor = FunctionDescriptor.of(ValueLayout.JAVA_INT, parameters);
        try {
            MethodHandle handle = MethodHandles.lookup()
                    .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class))
                    .bindTo(body)
                    .asCollector(Object[].class, parameters.length);
            MethodHandle withStatus = MethodHandles.filterReturnValue(handle, MethodHandles.constant(int.class, 0));
            functions.put(
                    name,
                    Linker.nativeLinker()
                            .upcallStub(withStatus.asType(descriptor.toMethodType()), descriptor, Arena.global()));
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError(name, failure);
        }
        return this;
    }

    /** Writes ints through a pointer argument. */
    static void writeInts(Object pointer, int... values) {
        ((MemorySegment) pointer).copyFrom(MemorySegment.ofArray(values));
    }

    @Override
    public Optional<MemorySegment> find(String name) {
        return Optional.ofNullable(functions.get(name));
    }
}
