package dev.quadrille.device;

import dev.quadrille.graph.DType;
import java.util.List;
import java.util.function.LongFunction;

/** A device's own discrete Fourier transform, on arrays in the device's memory. */
public interface FftLibrary {
    /**
     * Transforms along the middle axes of a row-major {@code outerCount x lengths x innerCount} array.
     *
     * @param type {@code F32} or {@code F64}
     */
    record Problem(DType type, long outerCount, List<Long> lengths, long innerCount, Kind kind) {
        /** The number of elements of one transform: the product of {@code lengths}. */
        public long getLength() {
            long product = 1;
            for (int axis = 0; axis < lengths.size(); axis++) {
                product *= lengths.get(axis);
            }
            return product;
        }

        /** The number of elements of one result. */
        public long getResultLength() {
            return kind == Kind.HALF_SPECTRUM ? getLength() / 2 + 1 : getLength();
        }
    }

    /** The direction of a transform, and the frequencies that it returns. */
    enum Kind {
        FORWARD,
        /** The exponent is positive. A {@link Layout#PLANAR} library also divides the result by the length. */
        INVERSE,
        /** The non-negative frequencies of real sequences, along one axis. The input is one real array. */
        HALF_SPECTRUM,
        /**
         * The inverse of {@link #HALF_SPECTRUM}. The length is that of the result, which is one real array. An {@link
         * Layout#INTERLEAVED} library may overwrite the input, and needs its first and last frequency to be real.
         */
        REAL_INVERSE
    }

    /** How a library stores a complex array. */
    enum Layout {
        /** The real parts and the imaginary parts are two arrays. An input may omit the second, which is then 0. */
        PLANAR,
        /** One array holds each real part before its imaginary part. */
        INTERLEAVED
    }

    Layout getLayout();

    /** Whether {@link #transform} accepts {@code problem}. Any thread may ask. */
    boolean supports(Problem problem);

    /**
     * Enqueues the transform of {@code input} to {@code result}. Only {@link Kind#REAL_INVERSE} may modify {@code input}.
     *
     * @param scratch allocates a given number of bytes, which stay valid for the work that this call enqueues
     */
    void transform(Problem problem, List<Memory> input, List<Memory> result, LongFunction<Memory> scratch);
}
