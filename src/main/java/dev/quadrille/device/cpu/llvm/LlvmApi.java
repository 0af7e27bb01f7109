package dev.quadrille.device.cpu.llvm;

import dev.quadrille.device.cpu.runtime.BundledLibrary;
import dev.quadrille.device.cpu.runtime.NativeCall;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls LLVM's C API, all of whose arguments are integers or pointers. */
@SuppressWarnings("restricted")
final class LlvmApi {
    private static final BundledLibrary LIBRARY = new BundledLibrary(
            "LLVM", ErrorCode.COMPILER_FAILURE, "llvm", List.of(), List.of("libLLVM.so", "libLLVM.dylib"));

    private final SymbolLookup library = BundledLibrary.PLATFORM.startsWith("windows") ? loadDll() : LIBRARY.load();
    private final Map<String, MemorySegment> functions = new ConcurrentHashMap<>();

    /** The Windows jar does not export the C API, so that platform uses the DLL of LLVM's installer. */
    private static SymbolLookup loadDll() {
        try {
            return SymbolLookup.libraryLookup("LLVM-C.dll", Arena.global());
        } catch (IllegalArgumentException failure) {
            throw new QuadrilleException(
                    ErrorCode.COMPILER_FAILURE,
                    "LLVM",
                    "cannot be loaded: LLVM-C.dll is not on PATH; install LLVM 20 or newer from llvm.org",
                    failure);
        }
    }

    long call(String function, long... arguments) {
        return NativeCall.invoke(functions.computeIfAbsent(function, library::findOrThrow), arguments);
    }

    /** Calls a function that returns an {@code LLVMErrorRef}, and throws that error. */
    void callChecked(String function, long... arguments) {
        long error = call(function, arguments);
        if (error != 0) {
            long message = call("LLVMGetErrorMessage", error);
            String text = NativeMemory.getString(message);
            call("LLVMDisposeErrorMessage", message);
            throw createError(function, text);
        }
    }

    /** Calls a function that returns true on failure and then stores a message at the address {@code message}. */
    void callWithMessage(String function, long message, long... arguments) {
        NativeMemory.putLong(message, 0);
        boolean failed = (int) call(function, arguments) != 0;
        long pointer = NativeMemory.getLong(message);
        String text = pointer == 0 ? "" : readAndFreeString(pointer);
        if (failed) {
            throw createError(function, text);
        }
    }

    /** Reads and frees a string that LLVM allocated. */
    String readAndFreeString(long address) {
        String text = NativeMemory.getString(address);
        call("LLVMDisposeMessage", address);
        return text;
    }

    /** Returns an {@code LLVMMemoryBufferRef} with a copy of {@code bytes}. */
    long createBuffer(byte[] bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment contents = arena.allocate(bytes.length).copyFrom(MemorySegment.ofArray(bytes));
            return call(
                    "LLVMCreateMemoryBufferWithMemoryRangeCopy",
                    contents.address(),
                    bytes.length,
                    arena.allocateFrom("kernel").address());
        }
    }

    private static QuadrilleException createError(String function, String message) {
        return new QuadrilleException(ErrorCode.COMPILER_FAILURE, "LLVM", function + " failed: " + message);
    }
}
