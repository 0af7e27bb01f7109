package dev.quadrille.compiler.ir;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.RankRange;
import dev.quadrille.graph.Reduction;
import java.util.List;
import java.util.Set;

/** One unit of work for a back end. Buffers are dense, row-major and never empty; a {@code BOOL} is a byte, 0 or 1. */
public sealed interface Kernel {
    /**
     * Loop nests and matmuls. Running each stage and then each epilogue loop nest to completion, in order, is always
     * valid.
     *
     * <p>A back end may also tile by rows. All stages have the same row count, and row r of a stage accesses only row r
     * of any buffer that an earlier stage wrote (a matmul only through its left operand), so a block of rows can run
     * through all stages while it is in cache. No stage reads the result of a full or axis-0 reduction of this kernel.
     *
     * @param locals buffers that only these stages access, so that only the current row block of each needs memory
     * @param epilogue loop nests of at most {@link #MAX_EPILOGUE_ELEMENTS} elements, which may read any earlier result
     */
    record Fused(List<Stage> stages, Set<Local> locals, List<LoopNest> epilogue) implements Kernel {
        public static final long MAX_EPILOGUE_ELEMENTS = 4096;
    }

    /** A kernel-local buffer with {@code width} columns and the row count of the stages. */
    record Local(DType type, int buffer, long width) {}

    /** The inclusive scan of {@code source} along {@code axis}, computed with an {@link Accumulator}. */
    record Scan(DType type, long rows, long cols, Reduction reduction, Axis axis, int source, int result)
            implements Kernel {}

    /**
     * Sorts each row of {@code I32} or {@code I64} keys. If {@code isArgsort}, it writes the stable permutation as
     * {@code I64}. Only the columns in {@code ranks} have to be written.
     */
    record Sort(DType type, long rows, long cols, boolean isArgsort, RankRange ranks, int source, int result)
            implements Kernel {}

    /**
     * Zeroes {@code resultRows x cols} elements, then adds row i of {@code values} to the row given by {@code I64}
     * element i of {@code indices}, if that is in range. Floating-point sums have a fixed order and the accuracy of a
     * reduction. If {@code distinct}, the indices are unique and elements of any type are copied.
     */
    record Scatter(
            DType type, long rows, long cols, long resultRows, boolean distinct, int indices, int values, int result)
            implements Kernel {}
}
