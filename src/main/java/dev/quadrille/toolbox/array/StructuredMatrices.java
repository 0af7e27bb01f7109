package dev.quadrille.toolbox.array;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.ops.ComposedMath.choose;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import java.util.ArrayList;
import java.util.List;

/** Grids, sequences and patterned matrices, and small vector formulas, as lazy expressions. */
public final class StructuredMatrices {
    private StructuredMatrices() {}

    /** The grid with the vector {@code x} along each row and {@code y} down each column. */
    public static CoordinateGrid createGrid(Matrix x, Matrix y) {
        Matrix across = toColumn("meshgrid", "x", x).t();
        Matrix down = toColumn("meshgrid", "y", y);
        return new CoordinateGrid(across.tile(down.rows(), 1), down.tile(1, across.cols()));
    }

    /** {@code count} powers of 10 with exponents from {@code start} to {@code stop}. */
    public static Matrix createPowersOfTen(double start, double stop, long count) {
        Matrix exponents = MatrixFactory.linspace(start, stop, count);
        return MatrixCombinations.createScalarOperand(exponents, 10.0).pow(exponents);
    }

    /** {@code count} values with a constant ratio, with exactly {@code start} and {@code stop} at the ends. */
    public static Matrix createGeometricSequence(double start, double stop, long count) {
        if (!(Math.signum(start) * Math.signum(stop) > 0 && Double.isFinite(start) && Double.isFinite(stop))) {
            throw ArgumentChecks.createError(
                    "geomspace",
                    "start and stop must be finite, non-zero and of one sign, got " + start + " and " + stop);
        }
        Matrix values = createPowersOfTen(Math.log10(Math.abs(start)), Math.log10(Math.abs(stop)), count)
                .mul(Math.signum(start));
        Matrix indices = createIndices(values, count, 1);
        return choose(indices.eq(0), start, choose(indices.eq(count - 1), stop, values));
    }

    /** The Toeplitz matrix with the given first {@code column} and, after its first element, first {@code row}. */
    public static Matrix createToeplitz(Matrix column, Matrix row) {
        Matrix down = toColumn("toeplitz", "c", column);
        Matrix across = toColumn("toeplitz", "r", row);
        Matrix diagonals = MatrixCombinations.vstack(List.of(across.slice(":0:-1"), down));
        Matrix indices = createIndices(down, down.rows(), 1)
                .sub(createIndices(down, 1, across.rows()))
                .add(across.rows() - 1);
        return SortedSearch.lookUp(diagonals, indices);
    }

    /** The powers of the vector {@code x} from {@code count - 1} down to 0. */
    public static Matrix createVandermonde(Matrix x, int count) {
        ArgumentChecks.requireInRange("vander", "n", count, 0, Integer.MAX_VALUE);
        Matrix values = HostValues.toFloating(toColumn("vander", "x", x));
        return values.pow(createIndices(values, 1, count).flip(1).to(values.dtype()));
    }

    /** The block diagonal matrix of {@code blocks}. */
    public static Matrix createBlockDiagonal(List<Matrix> blocks) {
        ArgumentChecks.requireInRange("blockDiag", "the number of blocks", blocks.size(), 1, Integer.MAX_VALUE);
        long width = blocks.stream().mapToLong(Matrix::cols).sum();
        List<Matrix> bands = new ArrayList<>();
        long left = 0;
        for (Matrix block : blocks) {
            bands.add(block.withColumnNames().withRowNames().pad(0, 0, left, width - left - block.cols()));
            left += block.cols();
        }
        return MatrixCombinations.vstack(bands);
    }

    /** {@code matrix} after {@code turns} counterclockwise quarter turns. */
    public static Matrix rotate(Matrix matrix, int turns) {
        return switch (Math.floorMod(turns, 4)) {
            case 1 -> matrix.t().flip(-2);
            case 2 -> matrix.flip(-2).flip(-1);
            case 3 -> matrix.t().flip(-1);
            default -> matrix.copy();
        };
    }

    /** The cross product of each row; a column of 3 elements counts as one row, and gives a column. */
    public static Matrix computeCrossProduct(Matrix a, Matrix b) {
        Matrix left = toTriples("a", a);
        Matrix right = toTriples("b", b);
        Matrix product =
                left.roll(0, -1).mul(right.roll(0, 1)).sub(left.roll(0, 1).mul(right.roll(0, -1)));
        return a.cols() == 1 && product.rows() == 1 ? product.t() : product;
    }

    /** The column of the coefficients of the derivative. */
    public static Matrix differentiatePolynomial(Matrix coefficients) {
        Matrix column = HostValues.toFloating(toColumn("polyder", "p", coefficients));
        Matrix scaled =
                column.mul(createIndices(column, column.rows(), 1).flip(0).to(column.dtype()));
        return scaled.head(Math.max(1, column.rows() - 1));
    }

    /** The column of the coefficients of the antiderivative. */
    public static Matrix integratePolynomial(Matrix coefficients) {
        Matrix column = HostValues.toFloating(toColumn("polyint", "p", coefficients));
        return column.div(createIndices(column, column.rows(), 1).flip(0).add(1).to(column.dtype()))
                .pad(0, 1, 0, 0);
    }

    private static Matrix toTriples(String name, Matrix vectors) {
        Matrix rows = vectors.cols() == 1 ? vectors.t() : vectors;
        if (rows.cols() != 3) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "cross",
                    name + " must have 3 columns or be 3 x 1, got " + formatShape(vectors));
        }
        return rows.withColumnNames();
    }

    private static Matrix createIndices(Matrix peer, long rows, long cols) {
        return Matrix.of(Leaves.iota(getDevice(peer), rows, cols));
    }

    private static Matrix toColumn(String operation, String name, Matrix vector) {
        return ArgumentChecks.requireVector(operation, name, vector)
                .withColumnNames()
                .withRowNames();
    }
}
