package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ReductionAxes;

/**
 * The indices of the argument array of a {@link LoopSpec}: a header, a block for each input and then each output, and
 * last the tables that the blocks refer to. Strides and offsets count elements.
 */
public final class LoopArguments {
    public static final int ROW_BEGIN = 0;
    public static final int ROW_END = 1;
    public static final int COLUMN_BEGIN = 2;
    public static final int COLUMN_END = 3;

    /** With the next, the columns in which every boundary map for columns is linear. */
    public static final int INTERIOR_BEGIN = 4;

    public static final int INTERIOR_END = 5;

    /** In a block: the address of element (0, 0) or of a reduction's result, a position, or a scalar's bits. */
    public static final int BASE = 0;

    /** In an operand's block. If the operand has a boundary map for rows, it is the index of that map. */
    public static final int ROW_STRIDE = 1;

    /** In an operand's block. */
    public static final int COLUMN_STRIDE = 2;

    /** In an operand's block: the index of its offset table or of its boundary map for columns. */
    public static final int TABLE = 3;

    /** In a reduction's block: the address of the state of the call's first group. */
    public static final int STATES = 1;

    /** In a reduction's block: the bytes from one component of a state to the next. */
    public static final int PLANE_BYTES = 2;

    /** In a reduction's block: {@link #RESUME} and {@link #FINISH}. */
    public static final int FLAGS = 3;

    /** In a block: the address of {@link #getScratchBytes} of memory. */
    public static final int SCRATCH = 4;

    /**
     * In the block of an operand with a boundary map for columns: the offset of column 0, extrapolated from the
     * interior.
     */
    public static final int INTERIOR_OFFSET = 5;

    /** Continue from the stored states instead of the identity. */
    public static final int RESUME = 1;

    /** Write the results instead of leaving states. */
    public static final int FINISH = 2;

    /** The most columns in a call with a {@link AccessPattern#TRANSPOSED} operand. */
    public static final int MAX_TRANSPOSED_COLUMNS = 256;

    /** The most columns in a call with a {@link AccessPattern#REPEATED} operand. */
    public static final int MAX_REPEATED_COLUMNS = 1024;

    /** The side of the blocks that are transposed in registers. */
    static final int TRANSPOSE_BLOCK = 8;

    /** Not a power of two, so that the staged rows map to different cache sets. */
    static final int TRANSPOSE_PITCH = MAX_TRANSPOSED_COLUMNS + 64;

    private static final int HEADER_LENGTH = 6;
    private static final int BLOCK_LENGTH = 6;

    private LoopArguments() {}

    /** The index at which the block of an input or output starts. Outputs are numbered after the inputs. */
    public static int getBlock(int operandIndex) {
        return HEADER_LENGTH + BLOCK_LENGTH * operandIndex;
    }

    /** The scratch memory that an input or output needs. */
    public static long getScratchBytes(LoopSpec.OutputSpec operand, int lanes) {
        return switch (operand) {
            case LoopSpec.Operand(var _, DType type, AccessPattern pattern, var _, var _) ->
                switch (pattern) {
                    case TRANSPOSED -> (long) TRANSPOSE_BLOCK * TRANSPOSE_PITCH * type.bytes();
                    case REPEATED -> (long) MAX_REPEATED_COLUMNS * type.bytes();
                    default -> 0;
                };
            case LoopSpec.Reduce(Accumulator accumulator, ReductionAxes axes) ->
                axes == ReductionAxes.EACH_COLUMN
                        ? 0
                        : 2L
                                * lanes
                                * lanes
                                * accumulator.stateSize()
                                * accumulator.stateType().bytes();
        };
    }
}
