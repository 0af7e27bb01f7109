package dev.quadrille.device.cpu.llvm;

import dev.quadrille.device.cpu.runtime.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.Map;

/** Links object files into the process with ORC, and unloads each when its reference count reaches zero. */
final class JitLinker {
    private static final class LinkedObject {
        final long tracker;
        final long address;
        int referenceCount;

        LinkedObject(long tracker, long address) {
            this.tracker = tracker;
            this.address = address;
        }
    }

    private final LlvmApi api;
    private final long result = Arena.global().allocate(ValueLayout.JAVA_LONG).address();
    private final long jit;
    private final Map<String, LinkedObject> objects = new HashMap<>();

    JitLinker(LlvmApi api) {
        this.api = api;
        api.callChecked("LLVMOrcCreateLLJIT", result, 0);
        jit = NativeMemory.getLong(result);
    }

    /** The target triple of this process. */
    String getTriple() {
        return NativeMemory.getString(api.call("LLVMOrcLLJITGetTripleString", jit));
    }

    /** Links {@code object} unless {@code symbol} is still linked, adds a reference, and returns the symbol's address. */
    synchronized long acquire(String symbol, byte[] object) {
        LinkedObject linked = objects.computeIfAbsent(symbol, _ -> link(symbol, object));
        linked.referenceCount++;
        return linked.address;
    }

    synchronized void release(String symbol) {
        LinkedObject linked = objects.get(symbol);
        if (linked != null && --linked.referenceCount == 0) {
            objects.remove(symbol);
            unload(linked.tracker);
        }
    }

    synchronized int getObjectCount() {
        return objects.size();
    }

    private LinkedObject link(String symbol, byte[] object) {
        long tracker = api.call("LLVMOrcJITDylibCreateResourceTracker", api.call("LLVMOrcLLJITGetMainJITDylib", jit));
        try (Arena arena = Arena.ofConfined()) {
            api.callChecked("LLVMOrcLLJITAddObjectFileWithRT", jit, tracker, api.createBuffer(object));
            api.callChecked(
                    "LLVMOrcLLJITLookup",
                    jit,
                    result,
                    arena.allocateFrom(symbol).address());
            return new LinkedObject(tracker, NativeMemory.getLong(result));
        } catch (RuntimeException failure) {
            unload(tracker);
            throw failure;
        }
    }

    private void unload(long tracker) {
        api.callChecked("LLVMOrcResourceTrackerRemove", tracker);
        api.call("LLVMOrcReleaseResourceTracker", tracker);
        long session = api.call("LLVMOrcLLJITGetExecutionSession", jit);
        api.call(
                "LLVMOrcSymbolStringPoolClearDeadEntries",
                api.call("LLVMOrcExecutionSessionGetSymbolStringPool", session));
    }
}
