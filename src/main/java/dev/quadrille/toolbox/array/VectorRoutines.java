package dev.quadrille.toolbox.array;

import static dev.quadrille.matrix.MatrixInternals.getDevice;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Leaves;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.toolbox.ArgumentChecks;
import java.util.ArrayList;
import java.util.List;

/** Set operations, orderings and index conversions. Each result has a row for each of its elements. */
public final class VectorRoutines {
    private VectorRoutines() {}

    /** The distinct values of {@code first} and {@code second} together. */
    public static Matrix unite(Matrix first, Matrix second) {
        return MatrixCombinations.vstack(List.of(first.unique(), second.unique()))
                .unique();
    }

    /** The distinct values of {@code first} whose membership in {@code second} is {@code isMember}. */
    public static Matrix selectByMembership(Matrix first, Matrix second, boolean isMember) {
        Matrix distinct = first.unique();
        Matrix isFound = SortedSearch.testMembership(distinct, second);
        return distinct.filterRows(isMember ? isFound : isFound.not());
    }

    /** The indices that sort the rows of {@code keys} by their first column, then by their second, and so on. */
    public static Matrix argsortRows(Matrix keys) {
        Matrix unnamed = keys.withColumnNames().withRowNames();
        Matrix order = Matrix.of(Leaves.iota(getDevice(keys), keys.rows(), 1));
        for (long col = keys.cols() - 1; col >= 0; col--) {
            order = order.takeRows(unnamed.col(col).takeRows(order).argsort(0));
        }
        return order;
    }

    /** A row of coordinates in {@code shape} for each row-major index in the vector {@code indices}. */
    public static Matrix unravelIndices(Matrix indices, long[] shape) {
        long size = Shapes.countElements(Shapes.validate("unravelIndex", shape));
        Matrix column =
                ArgumentChecks.requireVector("unravelIndex", "indices", indices).withColumnNames();
        Matrix remaining = ArgumentChecks.rejectWhere(
                column.to(DType.I64),
                column.lt(0).or(column.ge(size)).or(column.ne(column.to(DType.I64))),
                "unravelIndex",
                "indices must be whole numbers from 0 to below " + size);
        List<Matrix> coordinates = new ArrayList<>();
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            coordinates.addFirst(remaining.mod(Math.max(1, shape[axis])));
            remaining = remaining.floorDiv(Math.max(1, shape[axis]));
        }
        return MatrixCombinations.hstack(coordinates);
    }
}
