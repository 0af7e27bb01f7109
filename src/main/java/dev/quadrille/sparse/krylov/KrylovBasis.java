package dev.quadrille.sparse.krylov;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;

/** An orthonormal basis that grows by one vector at a time. The vectors are the rows of one matrix. */
final class KrylovBasis {
    private final Matrix rows;
    private int count;

    /** The vectors have the shape, type and device of the column {@code template}. */
    KrylovBasis(Matrix template, int capacity) {
        rows = KrylovVectors.createZeros(template, capacity, template.rows()).eval();
    }

    int count() {
        return count;
    }

    void truncate(int newCount) {
        count = newCount;
    }

    /** Appends each row of {@code newRows}. */
    void appendRows(Matrix newRows) {
        rows.set(Range.of(count, count + newRows.rows(), 1), Range.ALL, newRows);
        count += (int) newRows.rows();
        rows.eval();
    }

    /** The lazy column of the inner products of each basis vector with the column {@code vector}. */
    Matrix project(Matrix vector) {
        return rows.head(count).matmul(vector);
    }

    /** The lazy combinations, as rows, of the vectors from {@code first} on with each row of {@code coefficients}. */
    Matrix combine(Matrix coefficients, int first) {
        return coefficients.matmul(getRows(first, first + (int) coefficients.cols()));
    }

    /** The column {@code vector} minus the combination of the basis with the column {@code coefficients}. */
    Matrix subtract(Matrix vector, Matrix coefficients) {
        return vector.sub(combine(coefficients.t(), 0).t());
    }

    Matrix getRows(int begin, int end) {
        return rows.slice(Range.of(begin, end, 1), Range.ALL);
    }
}
