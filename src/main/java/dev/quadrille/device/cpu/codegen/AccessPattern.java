package dev.quadrille.device.cpu.codegen;

/** How an operand's address changes from one column of a loop nest to the next. */
public enum AccessPattern {
    /** By 0: one element is broadcast along the row. */
    BROADCAST,
    CONTIGUOUS,

    /** By 1, and equal in every row. */
    SHARED_ROW,
    /** By -1: a load and a shuffle. */
    REVERSED,
    /** By 2, and likewise for the next two: consecutive loads and shuffles. */
    STRIDE_2,
    STRIDE_3,
    STRIDE_4,
    /** By a stride in the arguments: a gather or a scatter. */
    STRIDED,
    /** By a table of offsets in the arguments, with one entry for each column. */
    INDEXED,
    /** As {@link #INDEXED}, and equal in every row. The row is copied to scratch memory once per call. */
    REPEATED,
    /** By a stride, while the rows are adjacent. Blocks of rows are transposed into scratch memory. */
    TRANSPOSED;

    /** The pattern for a load with a constant {@code stride}. */
    public static AccessPattern ofStride(long stride) {
        return switch ((int) Math.clamp(stride, -2, 5)) {
            case -1 -> REVERSED;
            case 0 -> BROADCAST;
            case 1 -> CONTIGUOUS;
            case 2 -> STRIDE_2;
            case 3 -> STRIDE_3;
            case 4 -> STRIDE_4;
            default -> STRIDED;
        };
    }
}
