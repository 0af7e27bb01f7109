package dev.quadrille.device.cpu.codegen;

/** The argument indices that {@link ShortSortSpec}, {@link QuicksortSpec} and {@link DistributionSpec} share. */
public final class SortArguments {
    /** The address of the keys. */
    public static final int SOURCE = 0;

    /** The address of the keys' original indices, in the key type, or 0 if they count up from {@link #FIRST_INDEX}. */
    public static final int SOURCE_INDICES = 1;

    public static final int FIRST_INDEX = 2;

    /** The number of keys in a row, at least 1. */
    public static final int KEY_COUNT = 3;

    public static final int ROW_COUNT = 4;
    public static final int RESULT = 5;

    /** The address of two planes, keys and spare keys. With positions, the two planes of their indices follow. */
    public static final int SCRATCH = 6;

    public static final int PLANE_BYTES = 7;

    /** Only the ranks from this one up to {@link #RANK_END} have to be written. */
    public static final int RANK_START = 8;

    public static final int RANK_END = 9;

    /** Seeds the choice of pivots, on which the result does not depend. */
    public static final int SEED = 10;

    public static final int COUNT = 11;

    private SortArguments() {}
}
