package dev.quadrille.cluster.stats;

import dev.quadrille.matrix.Matrix;
import java.io.Serializable;
import java.util.List;

/** What a reduction keeps of some consecutive rows. */
public interface MergeableSummary<S extends MergeableSummary<S>> extends Serializable {
    /** Summarizes the results of a function for one block, which has at least one row. */
    @FunctionalInterface
    interface Summarizer<S> extends Serializable {
        S summarize(List<Matrix> results);
    }

    /** The summary of these rows and then those of {@code next}. It may reuse the arrays of both. */
    S merge(S next);
}
