package dev.quadrille.formula;

import org.jspecify.annotations.Nullable;

/** Counts the iterations of one loop over all runs of its formula, and compiles it once it is hot. Races are benign. */
final class LoopProfile {
    /** Interpreting this many iterations takes about as long as compiling the loop. */
    static final long COMPILE_THRESHOLD = 10_000;

    /** A variable may get its final type late, so the compilation is tried again after this many times the iterations. */
    private static final int RETRY_FACTOR = 8;

    private long iterationCount;
    private long nextAttempt = COMPILE_THRESHOLD;
    private volatile @Nullable NumberLoop compiled;

    /**
     * Counts an iteration, and returns code for the remaining ones or null.
     *
     * @param isFirstIteration whether the iteration was the first since the loop was entered
     */
    @Nullable
    NumberLoop recordIteration(FormulaStatement loop, StatementExecutor executor, boolean isFirstIteration) {
        if (++iterationCount >= nextAttempt) {
            nextAttempt *= RETRY_FACTOR;
            NumberLoop result = NumberLoopCompiler.tryCompile(loop, executor);
            compiled = result;
            return result;
        }
        NumberLoop cached = isFirstIteration ? compiled : null;
        return cached != null && cached.appliesTo(executor) ? cached : null;
    }

    boolean isCompiled() {
        return compiled != null;
    }
}
