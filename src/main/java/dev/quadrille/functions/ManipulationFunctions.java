package dev.quadrille.functions;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.ops.ToleranceCheck;
import dev.quadrille.signal.VectorConvolution;
import dev.quadrille.toolbox.array.AxisRoutines;
import dev.quadrille.toolbox.array.VectorRoutines;
import java.util.List;

/** NumPy's routines for shapes, sets and orderings. */
public class ManipulationFunctions extends SeriesFunctions {
    ManipulationFunctions() {}

    /**
     * A matrix of zeros with the shape, type and device of {@code template}.
     *
     * {@snippet :
     * zerosLike(row(1, 2))
     * }
     */
    public static Matrix zerosLike(Matrix template) {
        return fullLike(template, 0);
    }

    /** A matrix of ones with the shape, type and device of {@code template}. */
    public static Matrix onesLike(Matrix template) {
        return fullLike(template, 1);
    }

    /** A matrix with the shape, type and device of {@code template}, in which every element is {@code value}. */
    public static Matrix fullLike(Matrix template, double value) {
        return MatrixFactory.createShaped(
                        "fullLike",
                        template.shape(),
                        (rows, cols) -> MatrixFactory.full(rows, cols, value, template.dtype()))
                .on(template.device());
    }

    /**
     * True where {@code a} is within {@code 1e-8 + 1e-5 * abs(b)} of {@code b}.
     *
     * {@snippet :
     * isClose(row(1, 2), row(1.000001, 3))
     * }
     */
    public static Matrix isClose(Matrix a, Matrix b) {
        return isClose(a, b, ToleranceCheck.DEFAULT_RELATIVE_TOLERANCE, ToleranceCheck.DEFAULT_ABSOLUTE_TOLERANCE);
    }

    /** True where {@code a} is within {@code atol + rtol * abs(b)} of {@code b}. NaN is close to nothing. */
    public static Matrix isClose(Matrix a, Matrix b, double rtol, double atol) {
        return ToleranceCheck.testCloseness(a, b, rtol, atol);
    }

    /**
     * {@code m}, repeated along its sizes of 1 to {@code shape}. It copies nothing.
     *
     * {@snippet :
     * broadcastTo(row(1, 2), 3, 2)
     * }
     */
    public static Matrix broadcastTo(Matrix m, long... shape) {
        return AxisRoutines.broadcastTo(m, shape);
    }

    /**
     * {@code m} with the axis {@code source} moved to {@code destination}; the others keep their order.
     *
     * {@snippet :
     * moveAxis(zeros(2, 3, 4), 0, -1)
     * }
     */
    public static Matrix moveAxis(Matrix m, int source, int destination) {
        return AxisRoutines.moveAxis(m, source, destination);
    }

    /**
     * {@code m} as {@code sections} consecutive parts along {@code axis}. If its size is not a multiple, the first
     * parts are longer by 1.
     *
     * {@snippet :
     * split(arange(5), 2, 0)
     * }
     */
    public static List<Matrix> split(Matrix m, long sections, int axis) {
        return AxisRoutines.split(m, sections, axis);
    }

    /**
     * {@code m} without the slices at the vector {@code indices} along {@code axis}: rows for axis 0, columns for axis
     * 1.
     *
     * {@snippet :
     * delete(eye(3), row(0, -1), 0)
     * }
     */
    public static Matrix delete(Matrix m, Matrix indices, int axis) {
        return AxisRoutines.delete(m, indices, axis);
    }

    /**
     * {@code m} with {@code values} before {@code index} along {@code axis}. They broadcast along the other axes.
     *
     * {@snippet :
     * insert(eye(2), 1, row(7, 8), 0)
     * }
     */
    public static Matrix insert(Matrix m, long index, Matrix values, int axis) {
        return AxisRoutines.insert(m, index, values, axis);
    }

    /**
     * The sum of products over the last {@code axes} axes of {@code a} and the first of {@code b}. For other axes, use
     * {@code einsum}.
     *
     * {@snippet :
     * tensordot(ones(2, 3, 4), ones(3, 4, 5), 2)
     * }
     */
    public static Matrix tensordot(Matrix a, Matrix b, int axes) {
        return AxisRoutines.contract(a, b, axes);
    }

    /**
     * The values that occur in {@code a} or {@code b}, as an ascending column.
     *
     * {@snippet :
     * union1d(row(3, 1), row(1, 2))
     * }
     */
    public static Matrix union1d(Matrix a, Matrix b) {
        return VectorRoutines.unite(a, b);
    }

    /** The values that occur in both {@code a} and {@code b}, as an ascending column. */
    public static Matrix intersect1d(Matrix a, Matrix b) {
        return VectorRoutines.selectByMembership(a, b, true);
    }

    /** The values that occur in {@code a} but not in {@code b}, as an ascending column. */
    public static Matrix setdiff1d(Matrix a, Matrix b) {
        return VectorRoutines.selectByMembership(a, b, false);
    }

    /**
     * The indices that sort the rows of {@code keys} by their first column, with ties broken by the next. NumPy's
     * {@code lexsort} takes the keys in the opposite order.
     *
     * {@snippet :
     * argsortRows(matrix("2 1; 1 5; 1 3"))
     * }
     */
    public static Matrix argsortRows(Matrix keys) {
        return VectorRoutines.argsortRows(keys);
    }

    /**
     * A row of coordinates in {@code shape} for each row-major index in the vector {@code indices}, such as the result
     * of {@code argmax}.
     *
     * {@snippet :
     * unravelIndex(row(5), 2, 3)
     * }
     */
    public static Matrix unravelIndex(Matrix indices, long... shape) {
        return VectorRoutines.unravelIndices(indices, shape);
    }

    /**
     * The product of the polynomials {@code p} and {@code q}, as a column of coefficients with the highest power
     * first. It is the full convolution of the two vectors.
     *
     * {@snippet :
     * polymul(row(1, 1), row(1, -1))
     * }
     */
    public static Matrix polymul(Matrix p, Matrix q) {
        return VectorConvolution.convolveFully("polymul", p, q);
    }

    /**
     * The cross-correlation of the vectors {@code a} and {@code v} at every lag from {@code 1 - v.size()} to
     * {@code a.size() - 1}, as a column. This is SciPy's default.
     *
     * {@snippet :
     * correlate(row(1, 2, 3), row(0, 1))
     * }
     */
    public static Matrix correlate(Matrix a, Matrix v) {
        return VectorConvolution.convolveFully("correlate", a, v.conj().flip(0).flip(1));
    }
}
