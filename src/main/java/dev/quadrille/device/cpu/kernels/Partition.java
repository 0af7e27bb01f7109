package dev.quadrille.device.cpu.kernels;

/**
 * Divides an iteration space into the chunks that threads take, and each chunk into blocks, one for each native call. It does not depend
 * on the number of threads, so neither does the order of a reduction's arithmetic.
 *
 * @param blockRows the rows that go through all stages before the next ones start
 */
record Partition(long rows, long columns, long chunkRows, long chunkColumns, long blockRows, long blockColumns) {
    /** Chunks start at multiples of this many columns, which every lane count divides. */
    static final int ALIGNMENT = 64;

    /** The widest iteration space whose rows are never split. */
    static final long MAX_UNSPLIT_COLUMNS = 4096;

    /** Amortizes the cost of claiming a chunk. */
    static final long MIN_CHUNK_ELEMENTS = 1 << 14;

    /** Bounds the duration of a native call, which delays interrupts and garbage collection. */
    private static final long MAX_BLOCK_ELEMENTS = 1 << 18;

    private static final long TARGET_CHUNK_COUNT = 256;

    /** With this many blocks of rows, there are enough chunks without splitting rows. */
    private static final long MANY_BLOCKS = 64;

    /** Each chunk of a column reduction leaves a row of states to merge, so those chunks are tall and few. */
    private static final long MAX_COLUMN_REDUCTION_PARTS = 64;

    private static final long MIN_COLUMN_REDUCTION_ROWS = 128;

    /** The states of this many columns stay in the L1 cache. */
    private static final long COLUMN_REDUCTION_WIDTH = 1024;

    /**
     * For one stage alone.
     *
     * @param rowUnit chunks and blocks have a multiple of this many rows
     */
    static Partition of(long rows, long columns, long rowUnit, long minChunkElements, boolean reducesColumns) {
        long elements = getChunkElements(rows * columns, minChunkElements);
        long chunkColumns = columns;
        if (columns > MAX_UNSPLIT_COLUMNS && reducesColumns) {
            chunkColumns = COLUMN_REDUCTION_WIDTH;
        } else if (columns > MAX_UNSPLIT_COLUMNS && rows < MANY_BLOCKS * rowUnit) {
            chunkColumns = splitColumns(columns, Math.min(rows, rowUnit), elements);
        }
        long blockColumns = chunkColumns > MAX_UNSPLIT_COLUMNS
                ? splitColumns(chunkColumns, Math.min(rows, rowUnit), MAX_BLOCK_ELEMENTS)
                : chunkColumns;
        long blockRows = roundUp(Math.min(elements, MAX_BLOCK_ELEMENTS) / blockColumns, rowUnit);
        long chunkRows = reducesColumns
                ? getColumnReductionRows(rows, chunkColumns)
                : roundUp(elements / chunkColumns, blockRows);
        return new Partition(rows, columns, chunkRows, chunkColumns, blockRows, blockColumns);
    }

    /**
     * For stages that share blocks of whole rows.
     *
     * @param columns the width of the widest stage
     * @param reducedColumns the width of a stage that reduces columns, or 0
     */
    static Partition ofRowBlocks(long rows, long columns, long blockRows, long reducedColumns) {
        long chunkRows = reducedColumns > 0
                ? getColumnReductionRows(rows, reducedColumns)
                : roundUp(getChunkElements(rows * columns, MIN_CHUNK_ELEMENTS) / columns, blockRows);
        return new Partition(rows, columns, chunkRows, columns, blockRows, columns);
    }

    static long roundUp(long count, long unit) {
        return Math.ceilDiv(Math.max(1, count), unit) * unit;
    }

    Partition withMaxBlockRows(long limit) {
        return new Partition(rows, columns, chunkRows, chunkColumns, Math.min(limit, blockRows), blockColumns);
    }

    long getRowParts() {
        return Math.ceilDiv(rows, chunkRows);
    }

    long getColumnParts() {
        return Math.ceilDiv(columns, chunkColumns);
    }

    long getChunkCount() {
        return getRowParts() * getColumnParts();
    }

    /** Chunks are numbered row by row. */
    Region getChunk(long index) {
        long rowPart = chunkColumns == columns ? index : index / getColumnParts();
        long row = rowPart * chunkRows;
        long column = chunkColumns == columns ? 0 : (index - rowPart * getColumnParts()) * chunkColumns;
        return new Region(row, Math.min(rows, row + chunkRows), column, Math.min(columns, column + chunkColumns));
    }

    /** The aligned width of equal parts of {@code rows x columns} that have about {@code elements} each. */
    private static long splitColumns(long columns, long rows, long elements) {
        return Math.min(
                columns, roundUp(Math.ceilDiv(columns, Math.ceilDiv(columns * rows, elements)), 4L * ALIGNMENT));
    }

    private static long getChunkElements(long elements, long minimum) {
        return Math.max(elements / TARGET_CHUNK_COUNT, minimum);
    }

    private static long getColumnReductionRows(long rows, long columns) {
        long minimum = Math.max(MIN_COLUMN_REDUCTION_ROWS, MIN_CHUNK_ELEMENTS / columns);
        return roundUp(Math.max(minimum, rows / MAX_COLUMN_REDUCTION_PARTS), ALIGNMENT);
    }
}
