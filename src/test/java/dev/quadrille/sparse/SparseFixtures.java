package dev.quadrille.sparse;

import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.kron;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.sparse;
import static dev.quadrille.Workbench.sparseDiags;
import static dev.quadrille.Workbench.sparseEye;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Matrices and comparisons for the sparse tests. The expected values come from dense matrices. */
final class SparseFixtures {
    private SparseFixtures() {}

    /** Random triplets, with the dense sum that they stand for. */
    record Sample(SparseMatrix sparse, Matrix dense) {}

    /** A matrix of small integers with empty rows, duplicates, explicit zeros and one dense row. */
    static Sample createIrregular(long seed, int rows, int cols) {
        SplittableRandom random = new SplittableRandom(seed);
        int count = 4 * rows + cols;
        long[] rowIndices = new long[count];
        long[] columnIndices = new long[count];
        double[] values = new double[count];
        double[][] dense = new double[rows][cols];
        for (int index = 0; index < count; index++) {
            int row = index < cols ? rows / 2 : random.nextInt(rows) / 3 * 3;
            int column = index < cols ? index : random.nextInt(cols);
            rowIndices[index] = row;
            columnIndices[index] = column;
            values[index] = random.nextInt(-3, 4);
            dense[row][column] += values[index];
        }
        return new Sample(sparse(rowIndices, columnIndices, values, rows, cols), matrix(dense));
    }

    /** A nonsingular matrix with random entries, whose diagonal is mostly zero. */
    static SparseMatrix createUnsymmetric(long seed, int size) {
        SplittableRandom random = new SplittableRandom(seed);
        long[] rows = LongStream.range(0, 4L * size).map(index -> index % size).toArray();
        long[] columns = LongStream.range(0, 4L * size)
                .map(index -> index < size ? (index + 7) % size : random.nextInt(size))
                .toArray();
        return sparse(rows, columns, random.doubles(4L * size, -1, 1).toArray(), size, size);
    }

    /** The five-point Laplacian of a {@code side x side} grid, plus {@code convection} times a central difference. */
    static SparseMatrix createGrid(int side, double convection) {
        SparseMatrix path = sparseDiags(side, new long[] {-1, 0, 1}, -1 - convection, 2, -1 + convection);
        return kron(path, sparseEye(side)).add(kron(sparseEye(side), path));
    }

    static Matrix createDense(long seed, int rows, int cols) {
        return column(new SplittableRandom(seed)
                        .ints((long) rows * cols, -4, 5)
                        .asDoubleStream()
                        .toArray())
                .reshape(rows, cols);
    }

    /** Compares the elements with a {@code tolerance} relative to the largest expected one. */
    static void assertClose(Matrix actual, Matrix expected, double tolerance) {
        assertThat(List.of(actual.rows(), actual.cols())).containsExactly(expected.rows(), expected.cols());
        double[] expectedElements = expected.toVector();
        double[] differences = actual.toVector();
        Arrays.setAll(differences, index -> differences[index] - expectedElements[index]);
        assertThat(SparseArrays.findMaxAbs(differences))
                .isLessThanOrEqualTo(tolerance * SparseArrays.findMaxAbs(expectedElements));
    }

    static void assertSame(SparseMatrix actual, Matrix expected) {
        assertClose(actual.toDense(), expected, 0);
        assertThat(actual.rowIndices()
                        .mul(actual.cols())
                        .add(actual.columnIndices())
                        .toVector())
                .isSorted()
                .doesNotHaveDuplicates();
    }
}
