package dev.quadrille.contract;

import static dev.quadrille.functions.MatrixFunctions.eval;
import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;

/** Evaluates results together, so that they share kernels, and compares them with the reference evaluator. */
final class ComparisonBatch {
    private record Entry(String name, Matrix result, ReferenceMatrix expected, double ulps, double minMagnitude) {}

    private final ReferenceEvaluator reference = new ReferenceEvaluator();
    private final List<Entry> entries = new ArrayList<>();

    /** The tolerances are those of {@link ReferenceMatrix#findMismatch}. */
    void add(String name, Matrix result, double ulps, double minMagnitude) {
        entries.add(new Entry(name, result, reference.evaluate(captureNode(result)), ulps, minMagnitude));
    }

    /** Returns one message for each mismatching result. */
    List<String> findMismatches() {
        try {
            eval(entries.stream().map(Entry::result).toList());
        } catch (RuntimeException failure) {
            throw new AssertionError(
                    "could not compute " + entries.stream().map(Entry::name).toList(), failure);
        }
        return entries.stream()
                .flatMap(entry -> ReferenceMatrix.read(captureNode(entry.result))
                        .findMismatch(entry.expected, entry.ulps, entry.minMagnitude)
                        .map(text -> entry.name + ": " + text)
                        .stream())
                .toList();
    }
}
