package dev.quadrille.device;

import dev.quadrille.compiler.trace.SizeTable;

/** A whole plan of small kernels on the host, as recorded calls that run on the calling thread and allocate nothing. */
public interface CallSequence {
    /** Whether {@link #run} may be given {@code sizes}, which belong to a key that equals the recorded plan's. */
    boolean supportsSizes(SizeTable sizes);

    /** The memory that the plan's temporaries need. */
    long getScratchBytes();

    /**
     * Runs the plan.
     *
     * @param values by IR node, the address of each input and the bits of each scalar; then the address of the scratch
     *     memory, and that of each output
     */
    void run(long[] values, SizeTable sizes);
}
