package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;

/**
 * One pass of Gustavson's product of two CSR matrices, over a range of rows that is not empty.
 *
 * <p>A row is shifted if its columns are those of the previous row plus one, as most rows of a banded matrix or a stencil
 * are. A shifted row that refers only to shifted rows of the right operand gives a shifted row, which needs no merging.
 *
 * @param type the type of the values
 */
public record SparseProductSpec(Pass pass, DType type) implements FunctionSpec {
    /** The row pointers of each matrix, which are followed by its column indices and its values. */
    public static final int LEFT = 0;

    public static final int RIGHT = 3;
    public static final int RESULT = 6;

    /** A byte for each row, which is 1 if the row is shifted. */
    public static final int RIGHT_SHIFT_FLAGS = 9;

    public static final int RESULT_SHIFT_FLAGS = 10;

    /** An {@code I32} for each column, which identifies the last row that had it; initially 0. */
    public static final int MARKS = 11;

    /** A dense {@code F64} row, which is all zeros between two rows. */
    public static final int SUMS = 12;

    /** A bit for each column, and a bit for each word of those; all zeros between two rows. */
    public static final int COLUMN_BITS = 13;

    public static final int SUMMARY_BITS = 14;
    public static final int SUMMARY_WORD_COUNT = 15;

    /** The unsorted columns of a row, with room for {@link #LIST_PADDING} more. */
    public static final int COLUMN_LIST = 16;

    public static final int ROW_BEGIN = 17;
    public static final int ROW_END = 18;
    public static final int ARGUMENT_COUNT = 19;
    public static final int LIST_PADDING = 256;

    /** The passes, in the order in which they run. */
    public enum Pass {
        /** Writes {@link #RIGHT_SHIFT_FLAGS}. */
        FIND_SHIFTED_ROWS,
        /** Writes {@link #RESULT_SHIFT_FLAGS}, and stores the length of row i in the result's row pointer i + 1. */
        COUNT_ENTRIES,
        /** Writes the result's columns and values, for the same ranges of rows as {@link #COUNT_ENTRIES}. */
        COMPUTE_ENTRIES
    }

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(
                target, (function, arguments) -> new SparseProductEmitter(function, arguments, type).emit(pass));
    }
}
