package dev.quadrille.device;

import dev.quadrille.graph.DType;
import java.lang.foreign.MemorySegment;
import java.util.function.LongFunction;

/** The product of two CSR matrices in host memory, whose size is known only once its entries are counted. */
public interface SparseMultiplier {
    /** A matrix with {@code I32} indices, whose columns ascend in each row and have {@code SparseMatmul.INDEX_PADDING}. */
    record CsrOperand(int rows, int cols, int entryCount, Memory rowPointers, Memory columnIndices, Memory values) {}

    /** The native memory that receives the entries of the result. */
    record EntryArrays(MemorySegment columnIndices, MemorySegment values) {}

    /**
     * Computes {@code left} times {@code right}. Each sum is in {@code F64}, in the order of the left operand's columns.
     *
     * @param type the type of all the values: {@code F32} or {@code F64}
     * @param rowPointers receives the row pointers of the result
     * @param result allocates a given number of entries, and throws if an {@code int} cannot index them
     * @param scratch allocates a given number of bytes, which stay valid during this call
     */
    void multiply(
            DType type,
            CsrOperand left,
            CsrOperand right,
            int[] rowPointers,
            LongFunction<EntryArrays> result,
            LongFunction<Memory> scratch);
}
