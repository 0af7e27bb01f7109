package dev.quadrille.compiler.ir;

/** One part of a {@link Kernel.Fused} kernel. */
public sealed interface Stage permits LoopNest, ProductStage {
    long rows();
}
