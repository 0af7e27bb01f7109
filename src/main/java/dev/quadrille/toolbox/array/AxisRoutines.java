package dev.quadrille.toolbox.array;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.matrix.tensor.TensorLayoutOps;
import dev.quadrille.toolbox.ArgumentChecks;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Routines that move, split, shorten, extend or contract the axes of a matrix of any shape and type. */
public final class AxisRoutines {
    private static final long MAX_SECTIONS = 1_000_000;

    private AxisRoutines() {}

    /** {@code matrix} with axis {@code source} at index {@code destination}. */
    public static Matrix moveAxis(Matrix matrix, int source, int destination) {
        int axisCount = matrix.ndim();
        int[] order = Shapes.moveAxis(
                axisCount,
                Shapes.resolveAxis("moveAxis", source, axisCount),
                Shapes.resolveAxis("moveAxis", destination, axisCount));
        // Unlike permute, t() also exchanges the names.
        return axisCount == 2 && order[0] == 1 ? matrix.t() : matrix.permute(order);
    }

    /** {@code matrix}, repeated along its sizes of 1 to {@code shape}. */
    public static Matrix broadcastTo(Matrix matrix, long[] shape) {
        long[] validated = Shapes.validate("broadcastTo", shape.clone());
        return mapParts(matrix, part -> TensorLayoutOps.broadcastTo("broadcastTo", part, validated));
    }

    /** {@code sections} consecutive parts along {@code axisNumber}, of which the first ones may be longer by 1. */
    public static List<Matrix> split(Matrix matrix, long sections, int axisNumber) {
        int axis = Shapes.resolveAxis("split", axisNumber, matrix.ndim());
        ArgumentChecks.requireInRange("split", "sections", sections, 1, MAX_SECTIONS);
        long shortSize = matrix.shape()[axis] / sections;
        long longCount = matrix.shape()[axis] % sections;
        return LongStream.range(0, sections)
                .mapToObj(index -> slice(
                        matrix,
                        axis,
                        index * shortSize + Math.min(index, longCount),
                        shortSize + (index < longCount ? 1 : 0)))
                .toList();
    }

    /** {@code matrix} without the slices at the vector {@code indices} along {@code axisNumber}. */
    public static Matrix delete(Matrix matrix, Matrix indices, int axisNumber) {
        int axis = Shapes.resolveAxis("delete", axisNumber, matrix.ndim());
        if (indices.dtype() == DType.BOOL) {
            throw ArgumentChecks.createError("delete", "indices is BOOL; for a mask, use filterRows or filterCols");
        }
        Matrix all = Matrix.of(Leaves.iota(getDevice(matrix), matrix.shape()[axis], 1));
        String subject = "an index is out of range for axis " + axis + " of a " + formatShape(matrix) + " matrix";
        Node resolved = IndexChecks.resolveAll("delete", captureNode(indices), getDevice(matrix), all.rows(), subject);
        Matrix isDeleted = SortedSearch.testMembership(all, Matrix.of(resolved));
        if (matrix.ndim() == 2 && !matrix.dtype().isComplex()) {
            return axis == 0
                    ? matrix.filterRows(isDeleted.not())
                    : matrix.filterCols(isDeleted.not().t());
        }
        return matrix.take(all.filterRows(isDeleted.not()), axis);
    }

    /** {@code matrix} with the slices of {@code values} before {@code index} along {@code axisNumber}. */
    public static Matrix insert(Matrix matrix, long index, Matrix values, int axisNumber) {
        int axis = Shapes.resolveAxis("insert", axisNumber, matrix.ndim());
        long size = matrix.shape()[axis];
        ArgumentChecks.requireInRange("insert", "index", index, -size, size);
        long start = index < 0 ? index + size : index;
        long count = values.ndim() == matrix.ndim() ? values.shape()[axis] : 1;
        long[] shape = Shapes.withSize(matrix.shape(), axis, count);
        Matrix inserted = Arrays.equals(values.shape(), shape)
                ? values
                : mapParts(values, part -> TensorLayoutOps.broadcastTo("insert", part, shape));
        return MatrixCombinations.concat(
                axis, List.of(slice(matrix, axis, 0, start), inserted, slice(matrix, axis, start, size - start)));
    }

    /** The sum of products over the last {@code axisCount} axes of {@code left} and the first of {@code right}. */
    public static Matrix contract(Matrix left, Matrix right, int axisCount) {
        ArgumentChecks.requireInRange("tensordot", "axes", axisCount, 0, Math.min(left.ndim(), right.ndim()));
        long[] leading = Arrays.copyOf(left.shape(), left.ndim() - axisCount);
        long[] shared = Arrays.copyOf(right.shape(), axisCount);
        long[] trailing = Arrays.copyOfRange(right.shape(), axisCount, right.ndim());
        if (!Arrays.equals(Shapes.append(leading, shared), left.shape())) {
            throw new QuadrilleException(
                    ErrorCode.INNER_SIZE_MISMATCH,
                    "tensordot",
                    "the last " + axisCount + " sizes of " + formatShape(left) + " must equal the first of "
                            + formatShape(right));
        }
        long innerSize = Shapes.countElements(shared);
        Matrix product = left.reshape(Shapes.countElements(leading), innerSize)
                .matmul(right.reshape(innerSize, Shapes.countElements(trailing)));
        long[] shape = Shapes.append(leading, trailing);
        return shape.length < 2 ? product.flatten() : product.reshape(shape);
    }

    private static Matrix slice(Matrix matrix, int axis, long start, long count) {
        return matrix.slice(":,".repeat(axis) + start + ":" + (start + count));
    }
}
