package dev.quadrille.formula;

import dev.quadrille.graph.LibraryFunction;
import dev.quadrille.linalg.LinalgRoutine;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Java overloads of one name, with a cache of their resolution. Thread-safe once all overloads are added. */
final class JavaFunction {
    private static final int MAX_CACHED_SIGNATURES = 16;

    private static final Set<String> BROADCASTING_FUNCTIONS = splitNames("""
            add sub mul div rsub rdiv pow mod floorDiv atan2 eq ne lt le gt ge and or xor maximum minimum fmax fmin clip
            where allClose hypot logAddExp complex""");
    private static final Set<String> REDUCTIONS = splitNames("""
            sum prod mean variance std min max argmin argmax any all median quantile logSumExp norm trace dot trapezoid
            nanSum nanMean nanStd nanMin nanMax nanArgmin nanArgmax nanMedian nanQuantile""");
    private static final Set<String> VECTOR_FUNCTIONS = splitNames("""
            arange linspace logspace permutation flatten diag unique bincount svdvals eigvalsh polyfit roots s values
            fftfreq rfftfreq""");
    private static final Set<String> MATRIX_FUNCTIONS =
            splitNames("t reshape outer hstack vstack tile oneHot diagMatrix slice row col takeRows takeCols find");
    private static final Set<String> SOLVERS = splitNames("solve solveTriangular lstsq matmul");

    /** How NumPy's ranks apply to the operands and the result. */
    enum RankRule {
        /** The operands are broadcast against each other. */
        BROADCAST,
        /** The result lacks the reduced axes. */
        REDUCTION,
        /** The result is one-dimensional, even if no argument is. */
        VECTOR,
        /** The result is two-dimensional, even if it has one row or column and an argument is a vector. */
        MATRIX,
        /** As {@link #INHERITED}, and a vector after the first argument is a column. */
        SOLVER,
        /** A row or column is one-dimensional if an argument is. */
        INHERITED
    }

    /** {@code match} is null if no overload accepts the signature. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Resolution(
            Class<?>[] types,
            List<String> keywords,
            @Nullable OverloadMatch match) {
        boolean appliesTo(CallArguments arguments) {
            List<Object> values = arguments.values();
            if (values.size() != types.length || arguments.keywords().size() != keywords.size()) {
                return false;
            }
            for (int i = 0; i < types.length; i++) {
                if (values.get(i).getClass() != types[i]) {
                    return false;
                }
            }
            return keywords.isEmpty() || keywords.equals(arguments.keywords());
        }
    }

    private final String name;
    private final RankRule rankRule;
    private final List<Overload> overloads = new ArrayList<>();

    /** The most recent first. It is replaced on a miss, so a race loses only a cache entry. */
    private volatile Resolution[] resolutions = new Resolution[0];

    JavaFunction(String name) {
        this.name = name;
        this.rankRule = findRankRule(name);
    }

    static Set<String> splitNames(String names) {
        return Set.of(names.split("\\s+"));
    }

    private static RankRule findRankRule(String name) {
        if (BROADCASTING_FUNCTIONS.contains(name)) {
            return RankRule.BROADCAST;
        }
        if (REDUCTIONS.contains(name)) {
            return RankRule.REDUCTION;
        }
        if (VECTOR_FUNCTIONS.contains(name)) {
            return RankRule.VECTOR;
        }
        if (MATRIX_FUNCTIONS.contains(name)) {
            return RankRule.MATRIX;
        }
        return SOLVERS.contains(name) ? RankRule.SOLVER : RankRule.INHERITED;
    }

    RankRule getRankRule() {
        return rankRule;
    }

    List<Overload> getOverloads() {
        return overloads;
    }

    void addOverload(Overload overload) {
        overloads.add(overload);
    }

    /** Returns the overload with the cheapest conversions, or null if none accepts {@code arguments}. */
    @Nullable
    OverloadMatch findOverload(CallArguments arguments) {
        Resolution[] cached = resolutions;
        for (Resolution resolution : cached) {
            if (resolution.appliesTo(arguments)) {
                return resolution.match();
            }
        }
        OverloadMatch match = resolveOverload(arguments);
        Resolution[] updated = new Resolution[Math.min(cached.length + 1, MAX_CACHED_SIGNATURES)];
        updated[0] = new Resolution(
                arguments.values().stream().map(Object::getClass).toArray(Class<?>[]::new),
                List.copyOf(arguments.keywords()),
                match);
        System.arraycopy(cached, 0, updated, 1, updated.length - 1);
        resolutions = updated;
        return match;
    }

    private @Nullable OverloadMatch resolveOverload(CallArguments arguments) {
        List<Class<?>> types = arguments.values().stream()
                .<Class<?>>map(FormulaValues::getType)
                .toList();
        return overloads.stream()
                .flatMap(overload -> overload.match(types, arguments.keywords(), findLibraryFunction()).stream())
                .min(Comparator.comparingLong(OverloadMatch::getCost))
                .orElse(null);
    }

    /** Returns what the graph records for a number that this function computes, which selects its gradient rule. */
    private LibraryFunction findLibraryFunction() {
        return Stream.<LibraryFunction>of(LinalgRoutine.values())
                .filter(routine -> routine.label().equals(name))
                .findFirst()
                .orElseGet(() -> new LibraryFunction.Opaque(name));
    }
}
