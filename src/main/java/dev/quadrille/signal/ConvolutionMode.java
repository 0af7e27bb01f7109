package dev.quadrille.signal;

/** The part of a convolution that {@code fftConvolve} returns, as in SciPy. */
public enum ConvolutionMode {
    /** Every index at which the operands overlap. */
    FULL,
    /** The size of the first operand, centred in the full result. */
    SAME,
    /** Only the indices at which one operand lies wholly inside the other. */
    VALID
}
