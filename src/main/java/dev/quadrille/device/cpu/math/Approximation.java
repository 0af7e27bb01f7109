package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.Term;
import org.jspecify.annotations.Nullable;

/**
 * A math function as a formula over argument 0 and, for a binary function, argument 1.
 *
 * @param value the result, valid in the lanes where {@code fallbackMask} is false
 * @param fallbackMask a {@code BOOL} that marks the lanes which need the scalar fallback; null if none do
 */
public record Approximation(Term value, @Nullable Term fallbackMask) {
    /** Returns an approximation that is valid for every input. */
    static Approximation withoutFallback(Term value) {
        return new Approximation(value, null);
    }
}
