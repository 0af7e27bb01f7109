package dev.quadrille.graph;

/** The indices in a sorted row from {@code start} (inclusive) to {@code end} (exclusive). */
public record RankRange(long start, long end) {
    public static RankRange all(long count) {
        return new RankRange(0, count);
    }

    public long count() {
        return end - start;
    }
}
