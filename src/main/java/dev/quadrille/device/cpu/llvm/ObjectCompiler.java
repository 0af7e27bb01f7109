package dev.quadrille.device.cpu.llvm;

import dev.quadrille.device.cpu.runtime.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Compiles the text of a module to an object file. Any number of threads may use it at once. */
final class ObjectCompiler {
    /**
     * These passes take a quarter of the compile time, and find little in code that is emitted with explicit vectors,
     * hoisted invariants and simple addressing.
     */
    private static final List<String> OPTIONS = List.of(
            "-enable-misched=false",
            "-disable-cgp",
            "-disable-lsr",
            "-disable-early-taildup",
            "-disable-tail-duplicate",
            "-disable-machine-sink",
            "-disable-postra-machine-sink",
            "-disable-postra-machine-licm",
            "-disable-copyprop",
            "-disable-constant-hoisting",
            "-x86-cmov-converter=false",
            "-disable-x86-domain-reassignment",
            "-disable-machine-cse",
            "-disable-ssc",
            "-disable-mergeicmps",
            "-disable-replace-with-vec-lib",
            "-disable-partial-libcall-inlining");

    private static final int RELOCATION_PIC = 2;
    private static final int CODE_MODEL_SMALL = 3;
    private static final int VERIFIER_RETURNS_STATUS = 2;
    private static final int OBJECT_FILE = 1;

    private final LlvmApi api;

    /** A target machine serves one thread at a time, and creating one costs as much as a small compilation. */
    private final Map<String, Queue<Long>> idleMachines = new ConcurrentHashMap<>();

    ObjectCompiler(LlvmApi api) {
        this.api = api;
        setOptions();
        for (String architecture : List.of("X86", "AArch64")) {
            for (String component : List.of("TargetInfo", "Target", "TargetMC", "AsmPrinter")) {
                api.call("LLVMInitialize" + architecture + component);
            }
        }
    }

    byte[] compile(String source, Target target, boolean optimizes) {
        Queue<Long> idle = idleMachines.computeIfAbsent(optimizes + " " + target, _ -> new ConcurrentLinkedQueue<>());
        Long reused = idle.poll();
        long machine = reused != null ? reused : createMachine(target, optimizes);
        long context = api.call("LLVMContextCreate");
        try (Arena arena = Arena.ofConfined()) {
            long result = arena.allocate(ValueLayout.JAVA_LONG).address();
            long message = arena.allocate(ValueLayout.JAVA_LONG).address();
            long text = api.createBuffer(source.getBytes(StandardCharsets.US_ASCII));
            api.callWithMessage("LLVMParseIRInContext", message, context, text, result, message);
            long module = NativeMemory.getLong(result);
            api.call(
                    "LLVMSetTarget",
                    module,
                    arena.allocateFrom(target.getTriple()).address());
            // The code generator aborts the process on an invalid module.
            api.callWithMessage("LLVMVerifyModule", message, module, VERIFIER_RETURNS_STATUS, message);
            api.callWithMessage(
                    "LLVMTargetMachineEmitToMemoryBuffer", message, machine, module, OBJECT_FILE, message, result);
            long buffer = NativeMemory.getLong(result);
            byte[] object = NativeMemory.slice(
                            api.call("LLVMGetBufferStart", buffer), api.call("LLVMGetBufferSize", buffer))
                    .toArray(ValueLayout.JAVA_BYTE);
            api.call("LLVMDisposeMemoryBuffer", buffer);
            return object;
        } finally {
            // The context owns the module.
            api.call("LLVMContextDispose", context);
            idle.add(machine);
        }
    }

    private void setOptions() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment arguments = arena.allocate(ValueLayout.ADDRESS, 1 + OPTIONS.size());
            arguments.setAtIndex(ValueLayout.ADDRESS, 0, arena.allocateFrom("quadrille"));
            for (int index = 0; index < OPTIONS.size(); index++) {
                arguments.setAtIndex(ValueLayout.ADDRESS, 1 + index, arena.allocateFrom(OPTIONS.get(index)));
            }
            api.call("LLVMParseCommandLineOptions", 1 + OPTIONS.size(), arguments.address(), 0);
        }
    }

    /** Levels above 1 compile more slowly and do not improve the emitted loops. */
    private long createMachine(Target target, boolean optimizes) {
        try (Arena arena = Arena.ofConfined()) {
            long result = arena.allocate(ValueLayout.JAVA_LONG).address();
            long message = arena.allocate(ValueLayout.JAVA_LONG).address();
            long triple = arena.allocateFrom(target.getTriple()).address();
            api.callWithMessage("LLVMGetTargetFromTriple", message, triple, result, message);
            return api.call(
                    "LLVMCreateTargetMachine",
                    NativeMemory.getLong(result),
                    triple,
                    arena.allocateFrom(target.getProcessor()).address(),
                    arena.allocateFrom(target.getFeatures()).address(),
                    optimizes ? 1 : 0,
                    RELOCATION_PIC,
                    CODE_MODEL_SMALL);
        }
    }
}
