package dev.quadrille.cluster.stats;

import dev.quadrille.graph.DType;
import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.state.MatrixEvaluation;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;

/** The element-wise sums of some matrices: exact for integers, and compensated in {@code F64} for floating types. */
public final class PartialSums implements MergeableSummary<PartialSums> {
    private static final long serialVersionUID = 1L;

    private final DType[] types;

    /** For each matrix, the integer sums, or the bits of the {@code F64} sums. */
    private final long[][] sums;

    private final double[][] errors;

    public PartialSums(List<Matrix> terms) {
        List<Matrix> widened =
                terms.stream().map(term -> term.to(getSumType(term.dtype()))).toList();
        MatrixEvaluation.eval(widened);
        types = terms.stream().map(Matrix::dtype).toArray(DType[]::new);
        sums = widened.stream()
                .map(term -> Session.current()
                        .hostAccess()
                        .read(
                                MatrixInternals.peekNode(term),
                                elements -> elements.toArray(ValueLayout.JAVA_LONG_UNALIGNED)))
                .toArray(long[][]::new);
        errors = new double[sums.length][0];
    }

    @Override
    public PartialSums merge(PartialSums next) {
        for (int term = 0; term < sums.length; term++) {
            long[] left = sums[term];
            long[] right = next.sums[term];
            if (types[term].isFloating()) {
                errors[term] = addCompensated(
                        left,
                        errors[term].length > 0 ? errors[term] : new double[left.length],
                        right,
                        next.errors[term]);
            } else {
                Arrays.setAll(left, index -> left[index] + right[index]);
            }
        }
        return this;
    }

    /** Sum number {@code term} as an unevaluated matrix of its original type, on {@code cpu}. */
    public Matrix toMatrix(int term, long rows, long cols) {
        PackedBlock block = new PackedBlock(getSumType(types[term]), rows, cols);
        long[] bits = sums[term].clone();
        for (int index = 0; index < errors[term].length; index++) {
            double sum = Double.longBitsToDouble(bits[index]);
            bits[index] = Double.doubleToRawLongBits(Double.isFinite(sum) ? sum + errors[term][index] : sum);
        }
        block.getElements().copyFrom(MemorySegment.ofArray(bits));
        return block.read().to(types[term]);
    }

    private static DType getSumType(DType type) {
        return type.isFloating() ? DType.F64 : DType.I64;
    }

    /** Knuth's two-sum. */
    private static double[] addCompensated(long[] left, double[] leftErrors, long[] right, double[] rightErrors) {
        for (int index = 0; index < left.length; index++) {
            double first = Double.longBitsToDouble(left[index]);
            double second = Double.longBitsToDouble(right[index]);
            double sum = first + second;
            double effectiveSecond = sum - first;
            leftErrors[index] += (first - (sum - effectiveSecond))
                    + (second - effectiveSecond)
                    + (rightErrors.length > 0 ? rightErrors[index] : 0);
            left[index] = Double.doubleToRawLongBits(sum);
        }
        return leftErrors;
    }
}
