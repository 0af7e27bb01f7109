package dev.quadrille.device.gpu.emitter;

/** Identifies the memory bound to a pointer parameter of a launch. */
public sealed interface BufferRef {
    /** A buffer of the plan. */
    record PlanBuffer(int index) implements BufferRef {}

    /** Temporary memory that is shared by the launches of one run of a kernel. */
    record Scratch(int index, long bytes) implements BufferRef {}
}
