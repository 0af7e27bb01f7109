package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Op;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.matrix.ops.ElementwiseDispatch;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.state.MatrixEvaluation;
import dev.quadrille.matrix.tensor.BatchedMatmul;
import dev.quadrille.matrix.tensor.Shapes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gaussian elimination with partial pivoting of many small real matrices at once. It is unrolled into element-wise
 * operations whose columns run over the batch, so it is differentiable and needs no transfer from a GPU.
 */
final class BatchedElimination {
    /** The graph grows with the cube of the size. */
    private static final long MAX_SIZE = 6;

    /** A shorter batch takes less time in LAPACK than in planning the graph. */
    private static final long MIN_PAGE_COUNT = 32;

    /** A page whose scaled determinant is below this many epsilon may be singular, which LAPACK then decides. */
    private static final double SUSPECT_DETERMINANT = 4096;

    private final Batches batches;
    private final long size;

    /** Row k of the triangular system from its diagonal on, followed by its right-hand sides. */
    private final List<Matrix> pivotRows = new ArrayList<>();

    private final List<Matrix> rowScales = new ArrayList<>();
    private Matrix scaledDeterminant;

    /** Factors the square {@code a}, and applies the same row operations to {@code b} unless that is null. */
    BatchedElimination(Batches batches, Matrix a, @Nullable Matrix b) {
        this.batches = batches;
        this.size = a.rows();
        DType type = b == null ? LinalgProblem.getResultType(a) : LinalgProblem.getResultType(a, b);
        Matrix coefficients = BatchedMatmul.toBatchLast(a.to(type), batches.getShape());
        Matrix sides = b == null ? coefficients.head(0) : BatchedMatmul.toBatchLast(b.to(type), batches.getShape());
        long sideCount = sides.rows() / size;
        List<Matrix> rows = new ArrayList<>();
        for (long index = 0; index < size; index++) {
            Matrix row = selectRows(coefficients, index * size, size);
            // A power of two brings the row's largest magnitude near 1 without rounding.
            Matrix scale = ElementwiseDispatch.map(
                    Op.SCALE, ElementwiseDispatch.map(Op.MAGNITUDE_BITS, row).max(0));
            rowScales.add(scale);
            rows.add(MatrixCombinations.vstack(List.of(
                    row.mul(scale),
                    selectRows(sides, index * sideCount, sideCount).mul(scale))));
        }
        this.scaledDeterminant = MatrixCombinations.createScalarOperand(coefficients, 1.0);
        while (!rows.isEmpty()) {
            eliminateColumn(rows);
        }
    }

    /** Whether the pages of {@code a} are on a GPU, small and many enough, and every operand is real. */
    static boolean isProfitable(Batches batches, Matrix a, Matrix b) {
        return !getDevice(a).isHost()
                && batches.countPages() >= MIN_PAGE_COUNT
                && a.rows() == a.cols()
                && a.rows() == b.rows()
                && a.rows() <= MAX_SIZE
                && Math.min(a.rows(), b.cols()) > 0
                && !isComplex(a)
                && !isComplex(b)
                && (getDevice(a).supportsF64() || LinalgProblem.getResultType(a, b) == DType.F32);
    }

    /** The solutions. Pages that may be singular, or have no finite solution, go through {@code reference}. */
    Matrix solve(Function<List<Matrix>, Matrix> reference) {
        Matrix[] solution = new Matrix[(int) size];
        for (int k = solution.length - 1; k >= 0; k--) {
            Matrix row = pivotRows.get(k);
            Matrix remainder = selectRows(row, size - k, row.rows() - (size - k));
            for (int j = k + 1; j < size; j++) {
                remainder = remainder.sub(row.row(j - k).mul(solution[j]));
            }
            solution[k] = remainder.div(row.row(0));
        }
        Matrix plane = MatrixCombinations.vstack(List.of(solution));
        double threshold = SUSPECT_DETERMINANT * Conditioning.getEpsilon(plane.dtype());
        Matrix isRegular = scaledDeterminant.abs().gt(threshold);
        Matrix isFinite =
                plane.isFinite().all().and(scaledDeterminant.isFinite().all());
        Matrix areAllRegular = isRegular.all();
        MatrixEvaluation.eval(List.of(plane, isFinite, areAllRegular));
        if (isFinite.getLong(0) == 0) {
            return batches.map(reference);
        }
        if (areAllRegular.getLong(0) == 0) {
            for (double index : isRegular.not().find().col(1).toVector()) {
                batches.applyToPage((long) index, reference);
            }
        }
        return BatchedMatmul.fromBatchLast(plane, Shapes.append(batches.getShape(), size, plane.rows() / size));
    }

    /** The sign and the logarithm of the magnitude of each determinant; null unless all of those are finite. */
    @Nullable
    Slogdet tryComputeSlogdet() {
        Matrix logarithm = scaledDeterminant.abs().log();
        for (Matrix scale : rowScales) {
            logarithm = logarithm.sub(scale.log());
        }
        Matrix sign = scaledDeterminant.sign();
        MatrixEvaluation.eval(List.of(sign, logarithm));
        return logarithm.isFinite().all().getLong(0) == 0 ? null : new Slogdet(toPages(sign), toPages(logarithm));
    }

    /** The determinants; null if the input is not finite, or an intermediate product is out of range. */
    @Nullable
    Matrix tryComputeDeterminant() {
        Matrix scale = rowScales.stream().reduce(Matrix::mul).orElseThrow();
        Matrix determinant = scaledDeterminant.div(scale).eval();
        Matrix isInRange = determinant.isFinite().and(scale.isFinite());
        return isInRange.all().getLong(0) == 0 ? null : toPages(determinant);
    }

    private Matrix toPages(Matrix values) {
        return values.reshape(Shapes.append(batches.getShape(), 1, 1));
    }

    /** Moves the row with the largest first element to {@link #pivotRows}, and removes the first column of the rest. */
    private void eliminateColumn(List<Matrix> rows) {
        Matrix pivotRow = rows.removeFirst();
        for (int index = 0; index < rows.size(); index++) {
            Matrix row = rows.get(index);
            Matrix isLarger = row.row(0).abs().gt(pivotRow.row(0).abs());
            rows.set(index, where(isLarger, pivotRow, row));
            pivotRow = where(isLarger, row, pivotRow);
            scaledDeterminant = where(isLarger, scaledDeterminant.neg(), scaledDeterminant);
        }
        Matrix pivot = pivotRow.row(0);
        // Below a zero pivot the column is zero too, and stays so.
        Matrix divisor = where(pivot.eq(0), MatrixCombinations.createScalarOperand(pivot, 1.0), pivot);
        Matrix tail = selectRows(pivotRow, 1, pivotRow.rows() - 1);
        rows.replaceAll(row ->
                selectRows(row, 1, tail.rows()).sub(row.row(0).div(divisor).mul(tail)));
        scaledDeterminant = scaledDeterminant.mul(pivot);
        pivotRows.add(pivotRow);
    }

    private static Matrix selectRows(Matrix source, long start, long count) {
        return source.slice(Range.of(start, start + count, 1), Range.ALL);
    }
}
