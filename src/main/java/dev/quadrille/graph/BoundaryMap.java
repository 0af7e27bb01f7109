package dev.quadrille.graph;

/**
 * Maps index {@code i} to {@code start + step * i}, then into {@code 0 .. size - 1} by a boundary condition.
 *
 * @param edge never {@link Edge#ZERO}, which selects a value instead of mapping an index
 */
public record BoundaryMap(Edge edge, long start, long step, long size) {
    public long mapIndex(long outputIndex) {
        long index = start + step * outputIndex;
        return switch (edge) {
            case ZERO, NEAREST -> Math.clamp(index, 0, size - 1);
            case WRAP -> Math.floorMod(index, size);
            case REFLECT -> {
                long phase = Math.floorMod(index, 2 * size);
                yield Math.min(phase, 2 * size - 1 - phase);
            }
        };
    }

    /** Whether the first {@code count} indices are in range without the boundary condition. */
    public boolean isInRangeFor(long count) {
        long last = start + step * (count - 1);
        return Math.min(start, last) >= 0 && Math.max(start, last) < size;
    }
}
