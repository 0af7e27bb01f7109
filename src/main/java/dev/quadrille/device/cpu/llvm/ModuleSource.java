package dev.quadrille.device.cpu.llvm;

/** The source of a module whose entry point is {@link NativeFunction#ENTRY_POINT}. */
@FunctionalInterface
public interface ModuleSource {
    /** Returns the LLVM IR for {@code target}. */
    String emit(Target target);

    /** Without optimization, a module compiles in half the time. Its results are the same. */
    default boolean isOptimized() {
        return true;
    }
}
