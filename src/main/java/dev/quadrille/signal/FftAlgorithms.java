package dev.quadrille.signal;

import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.device.FftLengths;
import dev.quadrille.device.FftLibrary;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Leaves;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.tensor.Shapes;
import java.util.List;
import java.util.Optional;

/** Reduces a transform of any length to the device's FFT library or to products with small DFT matrices. */
final class FftAlgorithms {
    /** The largest DFT matrix. A length with a larger prime factor uses Bluestein's algorithm. */
    private static final long MAX_DIRECT_LENGTH = 64;

    /** The most axes of one library call. Its gradient needs two more, within the limit on dimensions. */
    private static final int MAX_JOINT_AXES = 3;

    private FftAlgorithms() {}

    /** Transforms {@code input}, which is complex, {@code F32} or {@code F64}, along the valid {@code axis}. */
    static Matrix transform(Matrix input, int axis, boolean isInverse) {
        return transformAxes(input, axis, 1, isInverse);
    }

    /** As {@link #transform}, along {@code axisCount} axes from {@code firstAxis}. */
    static Matrix transformAxes(Matrix input, int firstAxis, int axisCount, boolean isInverse) {
        FftLibrary.Kind kind = isInverse ? FftLibrary.Kind.INVERSE : FftLibrary.Kind.FORWARD;
        Optional<Matrix> libraryResult = axisCount <= MAX_JOINT_AXES
                ? LibraryFft.tryTransform(input, firstAxis, axisCount, kind)
                : Optional.empty();
        return libraryResult.orElseGet(() -> axisCount == 1
                ? decompose(input, firstAxis, isInverse)
                : transform(transformAxes(input, firstAxis + 1, axisCount - 1, isInverse), firstAxis, isInverse));
    }

    /** The non-negative frequencies of the {@code F32} or {@code F64} matrix {@code input} along {@code axis}. */
    static Matrix transformReal(Matrix input, int axis) {
        return LibraryFft.tryTransform(input, axis, 1, FftLibrary.Kind.HALF_SPECTRUM)
                .orElseGet(() -> FourierTransforms.slice(
                        transform(input, axis, false), axis, ":" + (input.shape()[axis] / 2 + 1)));
    }

    /** The real sequences of {@code length} whose {@code length / 2 + 1} frequencies along {@code axis} are {@code half}. */
    static Matrix invertReal(Matrix half, int axis, long length) {
        Optional<Matrix> libraryResult = length % 2 == 0
                ? LibraryFft.tryTransform(half, axis, 1, FftLibrary.Kind.REAL_INVERSE)
                : Optional.empty();
        return libraryResult.orElseGet(() -> {
            Matrix mirrored = FourierTransforms.slice(half, axis, (length - 1) / 2 + ":0:-1")
                    .conj();
            return transform(MatrixCombinations.concat(axis, List.of(half, mirrored)), axis, true)
                    .real();
        });
    }

    /** Expresses a transform that no library accepts by others: along the last axis, or of other lengths. */
    private static Matrix decompose(Matrix input, int axis, boolean isInverse) {
        long[] shape = input.shape();
        long length = shape[axis];
        if (length == 1 || input.size() == 0) {
            return ComplexParts.createAlias(input.to(ComplexParts.getComplexType(input.dtype())));
        }
        int last = shape.length - 1;
        if (axis != last) {
            Matrix moved = input.permute(Shapes.moveAxis(shape.length, axis, last));
            return transform(moved, last, isInverse).permute(Shapes.moveAxis(shape.length, last, axis));
        }
        Matrix rows = input.reshape(-1, length);
        Matrix result = FftLengths.isSmooth(length, MAX_DIRECT_LENGTH)
                ? transformBySplitting(rows, findLargestDivisor(length), isInverse)
                : transformByConvolution(rows, isInverse);
        return result.reshape(shape);
    }

    /** One Cooley-Tukey step: DFTs of {@code radix} points as a matrix product, twiddles, and the remaining factor. */
    private static Matrix transformBySplitting(Matrix rows, long radix, boolean isInverse) {
        long length = rows.cols();
        long remainder = length / radix;
        Matrix dft =
                computeRoots(createIndices(rows, radix).t().mul(createIndices(rows, radix)), radix, rows, isInverse);
        Matrix weights = isInverse ? mapParts(dft, part -> part.div((double) radix)) : dft;
        if (remainder == 1) {
            return rows.matmul(weights);
        }
        Matrix powers = createIndices(rows, remainder).t().mul(createIndices(rows, radix));
        Matrix twiddled = rows.reshape(-1, radix, remainder)
                .t()
                .matmul(weights)
                .mul(computeRoots(powers, length, rows, isInverse));
        return transform(twiddled, 1, isInverse).reshape(-1, length);
    }

    /** Bluestein's algorithm: since 2jk = j^2 + k^2 - (k - j)^2, the transform is a convolution with a chirp. */
    private static Matrix transformByConvolution(Matrix rows, boolean isInverse) {
        long length = rows.cols();
        long paddedLength = FftLengths.findFastLength(2 * length - 1);
        Matrix chirp = computeRoots(createIndices(rows, length).square(), 2 * length, rows, isInverse)
                .eval();
        Matrix kernel = chirp.conj();
        Matrix wrapped = MatrixCombinations.hstack(
                List.of(kernel.pad(0, 0, 0, paddedLength - (2 * length - 1)), kernel.slice(":, :0:-1")));
        Matrix spectrum = transform(rows.mul(chirp).pad(0, 0, 0, paddedLength - length), 1, false);
        Matrix result = transform(spectrum.mul(transform(wrapped, 1, false)), 1, true)
                .slice(":, :" + length)
                .mul(chirp);
        return isInverse ? mapParts(result, part -> part.div((double) length)) : result;
    }

    /** {@code exp(-2 pi i * powers / order)} or its conjugate, in the precision of {@code peer}. */
    private static Matrix computeRoots(Matrix powers, long order, Matrix peer, boolean isConjugate) {
        DType type = getDevice(peer).supportsF64() ? DType.F64 : DType.F32;
        // The reduction in integers keeps the angle within pi, and so its rounding error small.
        Matrix centered = powers.add(order / 2).mod(order).sub(order / 2);
        Matrix angle = centered.to(type).mul((isConjugate ? Math.TAU : -Math.TAU) / order);
        return ComplexParts.wrap(angle.cos(), angle.sin()).to(ComplexParts.getComplexType(peer.dtype()));
    }

    private static Matrix createIndices(Matrix peer, long count) {
        return Matrix.of(Leaves.iota(getDevice(peer), 1, count));
    }

    private static long findLargestDivisor(long length) {
        long divisor = Math.min(length, MAX_DIRECT_LENGTH);
        while (length % divisor != 0) {
            divisor--;
        }
        return divisor;
    }
}
