package dev.quadrille.matrix.names;

import static dev.quadrille.matrix.MatrixInternals.getAxisNames;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.TerminalSanitizer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Operands are paired by index, never by name, so this rejects operands whose names are in a different order. */
public final class NameOrderCheck {
    private static final int MAX_LISTED_NAMES = 12;

    private NameOrderCheck() {}

    /** Checks element-wise operands. Shifted names are accepted, as in a difference of adjacent columns. */
    public static void checkOperands(String operation, AxisNames first, AxisNames second) {
        if (!first.isNone()) {
            checkNotPermuted(operation, "rows", first.rows(), second.rows());
            checkNotPermuted(operation, "columns", first.columns(), second.columns());
        }
    }

    /** Rejects the same names in two orders, unless from a roll or a flip; {@code subject} says what they name. */
    public static void checkNotPermuted(String operation, String subject, List<String> first, List<String> second) {
        if (!first.isEmpty()
                && first.size() == second.size()
                && !NameList.isRearranged(first)
                && !NameList.isRearranged(second)
                && !first.equals(second)
                && new HashSet<>(first).equals(new HashSet<>(second))) {
            throw createError(operation, subject, first, second);
        }
    }

    /** Checks the operands of a concatenation that share {@code axis}: no name may occur at two indices of it. */
    public static void checkConcatenation(String operation, List<Matrix> pieces, Axis axis) {
        List<String> first = List.of();
        Set<String> firstNames = Set.of();
        for (Matrix piece : pieces) {
            List<String> names = getAxisNames(piece).getNames(axis);
            if (first.isEmpty()) {
                first = names;
                firstNames = new HashSet<>(names);
            }
            for (int index = 0; names.size() == first.size() && index < names.size(); index++) {
                if (!names.get(index).equals(first.get(index)) && firstNames.contains(names.get(index))) {
                    throw createError(operation, axis == Axis.AXIS_0 ? "rows" : "columns", first, names);
                }
            }
        }
    }

    private static QuadrilleException createError(
            String operation, String subject, List<String> first, List<String> second) {
        int mismatch = 0;
        while (first.get(mismatch).equals(second.get(mismatch))) {
            mismatch++;
        }
        int start = first.size() <= MAX_LISTED_NAMES ? 0 : mismatch;
        return new QuadrilleException(
                ErrorCode.SHAPE_MISMATCH,
                operation,
                "the " + subject + " are named " + formatNames(first, start) + " in one operand but "
                        + formatNames(second, start) + " in another; reorder them with cols(names) or takeRows, or"
                        + " remove the names with withColumnNames() or withRowNames() to pair them by index");
    }

    private static String formatNames(List<String> names, int start) {
        int end = Math.min(names.size(), start + MAX_LISTED_NAMES);
        return TerminalSanitizer.sanitize("[" + (start > 0 ? "..., " : "")
                + String.join(", ", names.subList(start, end)) + (end < names.size() ? ", ...]" : "]"));
    }
}
