package dev.quadrille.matrix.tensor;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Evaluates Einstein summation as permutations, sums and batched products, in a greedy order of least cost. */
public final class Einsum {
    private static final Pattern SUBSCRIPTS = Pattern.compile("[a-zA-Z]*+(\\.\\.\\.)?+[a-zA-Z]*+");
    private static final String ELLIPSIS = "...";

    /** Internal labels for the axes that an ellipsis stands for, aligned at the end. */
    private static final String ELLIPSIS_LABELS = "01234567";

    /** An operand with one label per axis. With fewer than two labels, the remaining axes have size 1. */
    private record Labeled(Matrix matrix, String labels) {}

    private final String subscripts;
    private final Map<Integer, Long> sizes = new HashMap<>();

    private Einsum(String subscripts) {
        this.subscripts = subscripts;
    }

    /** Evaluates NumPy's {@code subscripts}, such as {@code "bij,bjk->bik"}, on {@code operands}. */
    public static Matrix evaluate(String subscripts, List<Matrix> operands) {
        return new Einsum(subscripts).contractAll(operands);
    }

    private Matrix contractAll(List<Matrix> operands) {
        String[] sides = subscripts.replace(" ", "").split("->", -1);
        String[] inputs = sides[0].split(",", -1);
        if (sides.length > 2 || inputs.length != operands.size()) {
            throw createError(
                    ErrorCode.BAD_ARGUMENT,
                    "expected one comma-separated term for each of the " + operands.size()
                            + " operands, and at most one \"->\"");
        }
        List<Labeled> terms = new ArrayList<>();
        for (int index = 0; index < inputs.length; index++) {
            terms.add(label(inputs[index], operands.get(index)));
        }
        String output = resolveOutput(sides, terms);
        terms.replaceAll(term -> removeBroadcastAxes(takeDiagonals(term)));
        for (int index = 0; index < terms.size(); index++) {
            terms.set(index, sumUnneeded(terms.get(index), listNeeded(terms, output, index, index)));
        }
        while (terms.size() > 1) {
            contractCheapestPair(terms, output);
        }
        return arrange(terms.getFirst(), output, getShape(output));
    }

    private Labeled label(String term, Matrix operand) {
        requireValidTerm(term);
        int explicitCount = term.replace(ELLIPSIS, "").length();
        boolean isVector = operand.ndim() == 2 && (operand.rows() == 1 || operand.cols() == 1);
        Matrix matrix = term.length() == 1 && isVector ? operand.reshape(operand.size(), 1) : operand;
        String labels = term.replace(
                ELLIPSIS,
                ELLIPSIS_LABELS.substring(ELLIPSIS_LABELS.length() - Math.max(0, operand.ndim() - explicitCount)));
        long[] shape = matrix.shape();
        if (labels.length() != shape.length
                && !(labels.length() == 1 && isVector)
                && !(labels.isEmpty() && operand.size() == 1)) {
            throw createError(
                    ErrorCode.SHAPE_MISMATCH,
                    "the term \"" + term + "\" does not have one subscript per axis of its " + formatShape(operand)
                            + " operand");
        }
        for (int axis = 0; axis < labels.length(); axis++) {
            int label = labels.charAt(axis);
            long known = sizes.getOrDefault(label, 1L);
            if (shape[labels.indexOf(label)] != shape[axis]
                    || (known != 1 && shape[axis] != 1 && known != shape[axis])) {
                throw createError(
                        ErrorCode.SHAPE_MISMATCH,
                        "subscript " + (Character.isDigit(label) ? ELLIPSIS : Character.toString(label))
                                + " has both size " + known + " and size " + shape[axis]);
            }
            sizes.put(label, known == 1 ? shape[axis] : known);
        }
        return new Labeled(matrix, labels);
    }

    /** Without an arrow, the output has the ellipsis, then the subscripts that occur once in alphabetical order. */
    private String resolveOutput(String[] sides, List<Labeled> terms) {
        String all = terms.stream().map(Labeled::labels).collect(Collectors.joining());
        String ellipsis = filter(ELLIPSIS_LABELS, sizes::containsKey);
        if (sides.length == 1) {
            return ellipsis
                    + join(all.chars()
                            .filter(label -> Character.isLetter(label) && all.indexOf(label) == all.lastIndexOf(label))
                            .sorted());
        }
        requireValidTerm(sides[1]);
        String output = sides[1].replace(ELLIPSIS, ellipsis);
        if (!output.equals(join(output.chars().filter(sizes::containsKey).distinct())) || !output.contains(ellipsis)) {
            throw createError(
                    ErrorCode.BAD_ARGUMENT,
                    "each output subscript must occur once and in an input, and the output must keep the inputs' \"...\"");
        }
        return output;
    }

    private void requireValidTerm(String term) {
        if (!SUBSCRIPTS.matcher(term).matches()) {
            throw createError(
                    ErrorCode.BAD_ARGUMENT,
                    "the term \"" + term + "\" must consist of letters and at most one \"...\"");
        }
    }

    private static Labeled takeDiagonals(Labeled term) {
        String labels = term.labels();
        for (int axis = labels.length() - 1; axis > 0; axis--) {
            int first = labels.indexOf(labels.charAt(axis));
            int repeated = axis;
            if (first < repeated) {
                Matrix diagonal = mapParts(term.matrix(), part -> TensorLayoutOps.takeDiagonal(part, first, repeated));
                return takeDiagonals(new Labeled(diagonal, labels.substring(0, axis) + labels.substring(axis + 1)));
            }
        }
        return term;
    }

    /** An axis of size 1 is constant along its label, so the label can be removed from the term. */
    private Labeled removeBroadcastAxes(Labeled term) {
        long[] shape = term.matrix().shape();
        String kept = filter(term.labels(), label -> shape[term.labels().indexOf(label)] != 1);
        return kept.equals(term.labels()) ? term : new Labeled(term.matrix().reshape(getShape(kept)), kept);
    }

    private Labeled sumUnneeded(Labeled term, String needed) {
        String kept = filter(term.labels(), label -> needed.indexOf(label) >= 0);
        if (kept.equals(term.labels())) {
            return term;
        }
        Matrix matrix = term.matrix();
        for (int axis = term.labels().length() - 1; axis >= 0; axis--) {
            matrix = kept.indexOf(term.labels().charAt(axis)) < 0 ? matrix.sum(axis) : matrix;
        }
        return new Labeled(matrix.reshape(getShape(kept)), kept);
    }

    private void contractCheapestPair(List<Labeled> terms, String output) {
        int bestFirst = 0;
        int bestSecond = 1;
        double bestCost = Double.POSITIVE_INFINITY;
        for (int first = 0; first < terms.size(); first++) {
            for (int second = first + 1; second < terms.size(); second++) {
                String left = terms.get(first).labels();
                String right = terms.get(second).labels();
                String union = join((left + right).chars().distinct());
                // An outer product is cheap by itself, but makes every later contraction larger.
                boolean isOuterProduct = union.length() == left.length() + right.length();
                double cost = union.chars().mapToDouble(this::getSize).reduce(1, (a, b) -> a * b)
                        * (isOuterProduct ? Node.MAX_ELEMENTS : 1);
                if (cost < bestCost) {
                    bestFirst = first;
                    bestSecond = second;
                    bestCost = cost;
                }
            }
        }
        String needed = listNeeded(terms, output, bestFirst, bestSecond);
        Labeled right = terms.remove(bestSecond);
        terms.set(bestFirst, contract(terms.get(bestFirst), right, needed));
    }

    private Labeled contract(Labeled left, Labeled right, String needed) {
        String shared = filter(left.labels(), label -> right.labels().indexOf(label) >= 0);
        String batch = filter(shared, label -> needed.indexOf(label) >= 0);
        String inner = filter(shared, label -> needed.indexOf(label) < 0);
        String rows = filter(left.labels(), label -> shared.indexOf(label) < 0);
        String columns = filter(right.labels(), label -> shared.indexOf(label) < 0);
        long batchSize = countElements(batch);
        long innerSize = countElements(inner);
        Matrix first = arrange(left, batch + rows + inner, new long[] {batchSize, countElements(rows), innerSize});
        Matrix second =
                arrange(right, batch + inner + columns, new long[] {batchSize, innerSize, countElements(columns)});
        String labels = batch + rows + columns;
        return new Labeled(
                (inner.isEmpty() ? first.mul(second) : first.matmul(second)).reshape(getShape(labels)), labels);
    }

    /** Permutes {@code term} to the order of {@code labels}, and reshapes it to {@code shape}. */
    private static Matrix arrange(Labeled term, String labels, long[] shape) {
        int[] order = labels.chars()
                .map(term.labels()::indexOf)
                .filter(axis -> axis >= 0)
                .toArray();
        Matrix permuted =
                order.length < 2 ? term.matrix().copy() : term.matrix().permute(order);
        return Arrays.equals(permuted.shape(), shape) ? permuted : permuted.reshape(shape);
    }

    /** The labels of {@code output} and of every term other than those at {@code first} and {@code second}. */
    private static String listNeeded(List<Labeled> terms, String output, int first, int second) {
        return IntStream.range(0, terms.size())
                .filter(index -> index != first && index != second)
                .mapToObj(index -> terms.get(index).labels())
                .collect(Collectors.joining("", output, ""));
    }

    private long[] getShape(String labels) {
        long[] shape = new long[Math.max(2, labels.length())];
        Arrays.setAll(shape, axis -> axis < labels.length() ? getSize(labels.charAt(axis)) : 1);
        return Shapes.validate("einsum", shape);
    }

    private long countElements(String labels) {
        return Shapes.countElements(getShape(labels));
    }

    private long getSize(int label) {
        return Objects.requireNonNull(sizes.get(label));
    }

    private static String filter(String labels, IntPredicate predicate) {
        return join(labels.chars().filter(predicate));
    }

    private static String join(IntStream labels) {
        return labels.mapToObj(Character::toString).collect(Collectors.joining());
    }

    private QuadrilleException createError(ErrorCode code, String cause) {
        return new QuadrilleException(code, "einsum", "in \"" + subscripts + "\", " + cause);
    }
}
