package dev.quadrille.matrix.complex;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.mapPlanes;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.Axis;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.Norm;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import java.util.List;
import java.util.function.UnaryOperator;

/** The reductions and scans of complex matrices that are not linear in the parts. */
public final class ComplexReductions {
    private ComplexReductions() {}

    /** The variance, as the sum of {@code variance} of each part. */
    public static Matrix addParts(MatrixMetadata matrix, UnaryOperator<Matrix> variance) {
        ComplexParts parts = ComplexParts.of((Matrix) matrix);
        return variance.apply(parts.real()).add(variance.apply(parts.imag()));
    }

    /** The norm {@code kind} of a complex vector or matrix. */
    public static Matrix computeNorm(Matrix matrix, Norm kind) {
        boolean isSpectral = kind == Norm.TWO && matrix.rows() != 1 && matrix.cols() != 1;
        return (isSpectral ? embed(matrix) : matrix.abs()).norm(kind);
    }

    /** The real matrix [X -Y; Y X], which acts on stacked parts as {@code X + iY} acts on complex vectors. */
    public static Matrix embed(Matrix matrix) {
        ComplexParts parts = ComplexParts.of(withNames(matrix, AxisNames.NONE));
        return MatrixCombinations.vstack(List.of(
                MatrixCombinations.hstack(List.of(parts.real(), parts.imag().neg())),
                MatrixCombinations.hstack(List.of(parts.imag(), parts.real()))));
    }

    /** {@code matrix} with NaN in both parts where either is NaN, so that real reductions skip the same elements. */
    public static Matrix spreadNaN(MatrixMetadata matrix) {
        Matrix isMissing = ((Matrix) matrix).isNaN();
        return mapParts(
                matrix, part -> where(isMissing, MatrixCombinations.createScalarOperand(part, Double.NaN), part));
    }

    /** The product along {@code axisNumber}, by multiplying the two halves until one element remains. */
    public static Matrix multiplyAlong(Matrix matrix, int axisNumber) {
        int axis = Shapes.resolveAxis("prod", axisNumber, matrix.ndim());
        long size = matrix.shape()[axis];
        if (size <= 1) {
            return size == 0 ? matrix.sum(axis).add(1) : ComplexParts.createAlias(matrix);
        }
        long half = size / 2;
        Matrix product = multiplyAlong(slice(matrix, axis, 0, half).mul(slice(matrix, axis, half, half)), axis);
        return keepOtherNames(matrix, axis, size % 2 == 0 ? product : product.mul(slice(matrix, axis, size - 1, 1)));
    }

    /** The cumulative product along {@code axisNumber}, in steps that double the length of each product. */
    public static Matrix multiplyCumulatively(Matrix matrix, int axisNumber) {
        int axis = Shapes.resolveAxis("cumprod", axisNumber, matrix.ndim());
        long size = matrix.shape()[axis];
        Matrix result = ComplexParts.createAlias(matrix);
        for (long distance = 1; distance < size; distance *= 2) {
            Matrix tail = slice(result, axis, distance, size - distance).mul(slice(result, axis, 0, size - distance));
            result = MatrixCombinations.concat(axis, List.of(slice(result, axis, 0, distance), tail));
        }
        return withNames(result, getAxisNames(matrix));
    }

    private static Matrix keepOtherNames(Matrix source, int axis, Matrix result) {
        return withNames(result, getAxisNames(source).withoutNames(axis == 0 ? Axis.AXIS_0 : Axis.AXIS_1));
    }

    private static Matrix withNames(Matrix matrix, AxisNames names) {
        return mapPlanes(matrix, plane -> Matrix.of(captureNode(plane), names));
    }

    private static Matrix slice(Matrix matrix, int axis, long start, long count) {
        return mapParts(matrix, part -> TensorLayoutOps.sliceAxis(part, axis, new AxisSlice(start, 1, count)));
    }
}
