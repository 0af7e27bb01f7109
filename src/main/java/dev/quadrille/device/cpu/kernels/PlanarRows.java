package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.Memory;
import dev.quadrille.device.cpu.codegen.FftSpec;
import dev.quadrille.device.cpu.kernels.LaneFft.Operand;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.graph.DType;
import java.util.function.LongFunction;

/** Complex rows that start {@code rowLength} elements apart, for the element-wise steps around a transform. */
record PlanarRows(DType type, Operand first, long rowLength) {
    /** The elements of one piece of a row. The last piece also takes the remainder, so it has under twice as many. */
    static final long PIECE_LENGTH = 1 << 12;

    /** The number of elements that go through all steps together, unless one row has more. */
    private static final long BATCH_ELEMENTS = 1 << 16;

    /** The cost of one element, in additions. */
    private static final double ELEMENT_WORK = 8;

    /** The forward transform of {@code rowCount} contiguous rows of {@code length}, times {@code scale}. */
    @FunctionalInterface
    interface RowTransform {
        void run(
                long rowCount, long length, Operand source, Operand target, double scale, LongFunction<Memory> scratch);
    }

    /** Processes {@code count} elements of {@code row} from {@code start} on, with the thread's own {@code arguments}. */
    @FunctionalInterface
    interface PieceAction {
        void run(long[] arguments, long row, long start, long count);
    }

    /** The rows at {@code address}: {@code rowCount} of real parts, then as many of imaginary parts. */
    static PlanarRows locate(DType type, long address, long rowCount, long rowLength) {
        long bytes = type.bytes();
        return new PlanarRows(
                type, new Operand(address, bytes, address + rowCount * rowLength * bytes, bytes), rowLength);
    }

    static PlanarRows allocate(DType type, long rowCount, long rowLength, LongFunction<Memory> scratch) {
        return locate(
                type, scratch.apply(2 * rowCount * rowLength * type.bytes()).getHostAddress(), rowCount, rowLength);
    }

    /** The number of rows, out of {@code rowCount}, whose intermediate results stay in the cache. */
    static long countBatchRows(long rowCount, long rowLength) {
        return Math.clamp(BATCH_ELEMENTS / rowLength, 1, rowCount);
    }

    static long countPieces(long length) {
        return Math.max(1, length / PIECE_LENGTH);
    }

    /** Runs {@code action} on each piece of {@code rowCount} rows of {@code length}, in parallel. */
    static void forEachPiece(ThreadPool pool, long rowCount, long length, PieceAction action) {
        long pieceCount = countPieces(length);
        long rowsPerTask = Math.max(1, PIECE_LENGTH / length);
        pool.run(Math.ceilDiv(rowCount, rowsPerTask) * pieceCount, ELEMENT_WORK * rowCount * length, (worker, task) -> {
            long[] arguments = new long[FftSpec.ARGUMENT_COUNT];
            long start = task % pieceCount * PIECE_LENGTH;
            long count = task % pieceCount == pieceCount - 1 ? length - start : PIECE_LENGTH;
            long firstRow = task / pieceCount * rowsPerTask;
            for (long row = firstRow; row < Math.min(rowCount, firstRow + rowsPerTask); row++) {
                action.run(arguments, row, start, count);
            }
        });
    }

    Operand locateElement(long row, long column) {
        return first.advance((row * rowLength + column) * type.bytes());
    }

    PlanarRows skipRows(long rowCount) {
        return new PlanarRows(type, locateElement(rowCount, 0), rowLength);
    }
}
