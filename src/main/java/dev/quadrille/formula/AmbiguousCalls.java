package dev.quadrille.formula;

import dev.quadrille.matrix.Matrix;
import java.util.List;

/** Rejects the calls of free functions that are valid both here and in NumPy, with different results. */
final class AmbiguousCalls {
    private AmbiguousCalls() {}

    static void checkCall(String function, List<Object> positional) {
        if (positional.isEmpty() || !(positional.getFirst() instanceof FormulaArray array)) {
            return;
        }
        Matrix matrix = array.getMatrix();
        int positionalCount = positional.size();
        switch (function) {
            // The diagonal of a vector has one element, which would broadcast without an error.
            case "diag" ->
                rejectIf(
                        matrix.size() > 1 && Math.min(matrix.rows(), matrix.cols()) == 1,
                        "diag takes a matrix's diagonal; to make a matrix from a vector, use diagMatrix");
            case "norm" ->
                rejectIf(
                        positionalCount == 2 && positional.getLast() instanceof Number,
                        "the second argument of norm is ambiguous, since NumPy takes it as the order; write axis=0 or"
                                + " axis=1 for the Euclidean norms along an axis, or Norm.ONE, Norm.TWO or Norm.INF");
            case "roll" ->
                rejectIf(
                        positionalCount == 3 && positional.getLast() instanceof Long axis && Math.abs(axis) == 1,
                        "the third argument of roll is ambiguous, since NumPy takes it as the axis; name both"
                                + " distances, as in roll(x, down=0, right=1)");
            case "diff" ->
                rejectIf(
                        positionalCount == 2 && positional.getLast().equals(1L) && matrix.cols() == 1,
                        "the second argument of diff is ambiguous for a column, since NumPy takes it as the order;"
                                + " write diff(x) or diff(x, axis=1)");
            default -> {}
        }
    }

    private static void rejectIf(boolean isAmbiguous, String detail) {
        if (isAmbiguous) {
            throw new FormulaException(detail);
        }
    }
}
