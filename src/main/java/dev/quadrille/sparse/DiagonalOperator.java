package dev.quadrille.sparse;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Edge;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.ComposedMath;
import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The product with a square matrix that has a few nearly full diagonals, as a stencil on finite columns. It reads no
 * indices and is vectorized, which repays the conversion in an iterative solver.
 */
final class DiagonalOperator implements UnaryOperator<Matrix> {
    private static final int MAX_DIAGONAL_COUNT = 9;

    /** The limit on the elements of the diagonals, for each entry of the matrix. */
    private static final double MAX_FILL = 1.25;

    /** A smaller matrix stays in the cache, where its product is too short to justify other kernels. */
    private static final int MIN_ENTRY_COUNT = 1 << 15;

    /** Each gives the terms of one diagonal. */
    private final List<UnaryOperator<Matrix>> diagonals = new ArrayList<>();

    private DiagonalOperator() {}

    /** Returns the product with {@code scaled}, which is {@code scale} times {@code host}, in its fastest form. */
    static UnaryOperator<Matrix> select(HostCsr host, double scale, SparseMatrix scaled) {
        CsrPattern pattern = host.pattern();
        int[] offsets = scaled.csr().values().device().isHost() ? findOffsets(pattern) : null;
        if (offsets == null || (double) offsets.length * pattern.rows() > MAX_FILL * pattern.entryCount()) {
            return scaled::matmul;
        }
        DiagonalOperator operator = new DiagonalOperator();
        int[] cursors = pattern.rowPointers().clone();
        int[] columns = pattern.columnIndices();
        double[] weights = SparseArrays.allocateDoubles(pattern.rows());
        for (int offset : offsets) {
            for (int row = 0; row < weights.length; row++) {
                boolean isStored =
                        cursors[row] < pattern.rowPointers()[row + 1] && columns[cursors[row]] - row == offset;
                weights[row] = isStored ? scale * host.values()[cursors[row]++] : 0;
            }
            operator.addDiagonal(offset, weights, scaled.csr().values().device());
        }
        return operator;
    }

    @Override
    public Matrix apply(Matrix vector) {
        return diagonals.stream()
                .map(diagonal -> diagonal.apply(vector))
                .reduce(Matrix::add)
                .orElseThrow();
    }

    /** {@code weights} has the element at column {@code row + offset} of each row, and 0 where that is out of range. */
    private void addDiagonal(int offset, double[] weights, DeviceHandle device) {
        Matrix column = Matrix.of(SparseArrays.toNode(weights, DType.F64, device));
        double constant = findOnlyNonzero(weights);
        if (Double.isNaN(constant)) {
            diagonals.add(vector -> vector.shift(-offset, 0, Edge.NEAREST).mul(column));
        } else {
            // A mask takes an eighth of the memory traffic.
            Matrix isZero = column.eq(0).eval();
            diagonals.add(vector -> ComposedMath.choose(
                    isZero, 0, vector.shift(-offset, 0, Edge.NEAREST).mul(constant)));
        }
    }

    /** The value of every nonzero element of {@code weights}, or NaN if they differ. */
    private static double findOnlyNonzero(double[] weights) {
        double found = 0;
        for (double weight : weights) {
            if (weight != 0 && weight != found) {
                if (found != 0) {
                    return Double.NaN;
                }
                found = weight;
            }
        }
        return found;
    }

    /** The ascending offsets of the diagonals that have entries, or null if the pattern is small or has too many. */
    private static int @Nullable [] findOffsets(CsrPattern pattern) {
        if (pattern.entryCount() < MIN_ENTRY_COUNT) {
            return null;
        }
        int[] columns = pattern.columnIndices();
        int[] offsets = new int[MAX_DIAGONAL_COUNT];
        int count = 0;
        for (int row = 0; row < pattern.rows(); row++) {
            int index = 0;
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                int offset = columns[entry] - row;
                while (index < count && offsets[index] < offset) {
                    index++;
                }
                if (index == count || offsets[index] != offset) {
                    if (count == MAX_DIAGONAL_COUNT) {
                        return null;
                    }
                    System.arraycopy(offsets, index, offsets, index + 1, count++ - index);
                    offsets[index] = offset;
                }
            }
        }
        return Arrays.copyOf(offsets, count);
    }
}
