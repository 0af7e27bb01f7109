package dev.quadrille.graph;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a node is computed from its operands. Operations reference no nodes, so equal operations denote the same
 * computation.
 *
 * <p>The operands of {@link Apply} and {@link Select}, and the indices of {@link Gather}, broadcast along sizes of 1.
 */
public sealed interface Operation {
    /** Input data from outside the graph. */
    record Data() implements Operation {}

    /** A materialized value whose operands were released; it may depend on any older node. */
    record Released() implements Operation {}

    /** The result of a library routine. It retains its operands for gradients. */
    record LibraryCall(LibraryFunction function) implements Operation {
        /** A call that has no gradient rule. */
        public LibraryCall(String label) {
            this(new LibraryFunction.Opaque(label));
        }
    }

    /** The operand, copied from another device. */
    record Transfer() implements Operation {}

    /** A user-supplied value in every element. Plans and kernels do not depend on the value. */
    record Scalar(long bits) implements Operation {}

    /** An internal constant in every element. Equal constants are merged; kernels do not depend on the value. */
    record Constant(long bits) implements Operation {}

    /** The row-major index of each element, as {@code I64}. */
    record Iota() implements Operation {}

    /** An entry of the operation table, on operands of one type. */
    record Apply(Op op) implements Operation {}

    /** The operand in the node's type. */
    record Cast() implements Operation {}

    /** The second operand where the first is true, else the third. */
    record Select() implements Operation {}

    /** The operand's element at ({@code row}, {@code column}). */
    record View(Subscript row, Subscript column) implements Operation {}

    /** The operand's elements in the same order, in the node's shape. */
    record Reshape() implements Operation {}

    /** The first operand's element at the row and column that the others give as {@code I64}, clamped into range. */
    record Gather() implements Operation {}

    /** The first operand. If the second, a 1 x 1 {@code BOOL}, is true, reading the result throws this error. */
    record Guard(ErrorCode code, String operation, String detail) implements Operation {}

    /** A reduction. The operand has the node's type, which is neither {@code BOOL} nor {@code F16}. */
    record Reduce(Reduction reduction, ReductionAxes axes) implements Operation {}

    /** An inclusive prefix reduction along {@code axis}, in the types of {@link Reduce}. */
    record Scan(Reduction reduction, Axis axis) implements Operation {}

    /**
     * The matrix product, in {@code I32}, {@code I64}, {@code F32} or {@code F64}. If the second operand has n times as
     * many rows as the first has columns, the operands and the result are each n pages, stacked vertically.
     */
    record Matmul() implements Operation {}

    /**
     * A CSR matrix times a dense one, in {@code F32} or {@code F64}. The operands are the values, the dense matrix, and
     * the {@code I32} row pointers, column indices and row block boundaries; none is empty.
     *
     * @param sparse null in a plan's signature, which must not retain data
     */
    record SparseMatmul(SparseLayout layout, @Nullable SparseOperand sparse) implements Operation {}

    /**
     * Each row of {@code I32} or {@code I64} keys in ascending order or, with {@code returnsIndices}, the {@code I64}
     * indices of a stable sort. Columns outside {@code ranks} are undefined.
     */
    record Sort(boolean returnsIndices, RankRange ranks) implements Operation {}

    /**
     * Row k is the sum of the second operand's rows for which the first, an {@code I64} column, is k. Out-of-range
     * indices are skipped. With {@code distinct}, no index repeats and elements of any type are copied; without it, the
     * types are those of {@link Reduce}.
     */
    record Scatter(boolean distinct) implements Operation {}

    /**
     * Writes each operand to its region, in order, so later operands overwrite earlier ones. The {@code regions} cover
     * every element.
     */
    record InsertSlices(List<StridedRegion> regions) implements Operation {}

    /** The index or a state in the body of a loop that is being traced. It has no value. */
    record LoopParameter() implements Operation {}

    /** Result {@code index} of a compiled loop. The results of one call share {@code callId} and their operands. */
    record LoopResult(LoopDefinition loop, long callId, int index) implements Operation {}
}
