package dev.quadrille.signal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.quadrille.device.FftLibrary;
import dev.quadrille.device.Memory;
import dev.quadrille.matrix.Matrix;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;

/** A library with cuFFT's conventions for {@code F64} rows in host memory, so that tests need no GPU. */
final class InterleavedDft implements FftLibrary {
    /** Transforms {@code input} along its last axis with this library. */
    static Matrix transform(Matrix input, Kind kind) {
        return LibraryFft.tryTransform(new InterleavedDft(), input, input.ndim() - 1, 1, kind)
                .orElseThrow();
    }

    @Override
    public Layout getLayout() {
        return Layout.INTERLEAVED;
    }

    @Override
    public boolean supports(Problem problem) {
        return true;
    }

    @Override
    public void transform(Problem problem, List<Memory> input, List<Memory> result, LongFunction<Memory> scratch) {
        MemorySegment source = Objects.requireNonNull(input.getFirst().onHost());
        MemorySegment target = Objects.requireNonNull(result.getFirst().onHost());
        long length = problem.getLength();
        boolean isRealInput = problem.kind() == Kind.HALF_SPECTRUM;
        boolean isRealResult = problem.kind() == Kind.REAL_INVERSE;
        long inputLength = isRealResult ? length / 2 + 1 : length;
        double step = (problem.kind() == Kind.INVERSE || isRealResult ? Math.TAU : -Math.TAU) / length;
        for (long index = 0; index < problem.outerCount() * problem.getResultLength(); index++) {
            double realSum = 0;
            double imagSum = 0;
            for (long term = 0; term < length; term++) {
                boolean isMirrored = term >= inputLength;
                long element = index / problem.getResultLength() * inputLength + (isMirrored ? length - term : term);
                double real = source.getAtIndex(JAVA_DOUBLE, isRealInput ? element : 2 * element);
                double imag = isRealInput ? 0 : source.getAtIndex(JAVA_DOUBLE, 2 * element + 1) * (isMirrored ? -1 : 1);
                double angle = step * term * (index % problem.getResultLength());
                realSum += real * Math.cos(angle) - imag * Math.sin(angle);
                imagSum += real * Math.sin(angle) + imag * Math.cos(angle);
            }
            if (isRealResult) {
                // imagSum is 0 only if the spectrum is Hermitian, as the library requires.
                target.setAtIndex(JAVA_DOUBLE, index, realSum + imagSum);
            } else {
                target.setAtIndex(JAVA_DOUBLE, 2 * index, realSum);
                target.setAtIndex(JAVA_DOUBLE, 2 * index + 1, imagSum);
            }
        }
        if (isRealResult) {
            source.fill((byte) -1);
        }
    }
}
