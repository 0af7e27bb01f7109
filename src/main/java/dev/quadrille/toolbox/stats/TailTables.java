package dev.quadrille.toolbox.stats;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The interpolants of a continuous distribution's log-odds, and of its inverse, in the distribution's standard variable. */
final class TailTables {
    /** A function that creates its distribution in each call finds the tables of this many recent ones. */
    private static final int CACHE_CAPACITY = 32;

    private static final SequencedMap<String, TailTables> CACHE = new LinkedHashMap<>();

    /** Beyond this, the exponential of the log-odds or of the variable underflows or overflows. */
    static final double MAX_LOGARITHM = 750;

    private final PiecewisePolynomial logOdds;
    private final double logOddsAtOrigin;
    private @Nullable PiecewisePolynomial inverse;

    private TailTables(ContinuousDistribution distribution) {
        // The outermost pieces of the inverse reach beyond the limits, so these pieces must too.
        logOdds = new PiecewisePolynomial(
                distribution::computeLogOdds, 0, distribution.getVariableScale(), 5 * MAX_LOGARITHM, 2 * MAX_LOGARITHM);
        logOddsAtOrigin = distribution.computeLogOdds(0);
    }

    static TailTables getOrCreate(ContinuousDistribution distribution) {
        synchronized (CACHE) {
            TailTables tables = CACHE.computeIfAbsent(distribution.toString(), _ -> new TailTables(distribution));
            if (CACHE.size() > CACHE_CAPACITY) {
                CACHE.pollFirstEntry();
            }
            return tables;
        }
    }

    PiecewisePolynomial getLogOdds() {
        return logOdds;
    }

    synchronized PiecewisePolynomial getInverse() {
        if (inverse == null) {
            inverse = new PiecewisePolynomial(
                    logOdds::solve, logOddsAtOrigin, 1, MAX_LOGARITHM + Math.abs(logOddsAtOrigin), MAX_LOGARITHM);
        }
        return inverse;
    }
}
