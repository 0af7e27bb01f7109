package dev.quadrille.compiler.trace;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Operation;
import java.util.List;

/**
 * A graph node without its identity, data or scalar value. A materialized node is {@link Operation.Data}.
 *
 * @param operands the indices of earlier nodes
 */
public record IrNode(Operation operation, DType type, long rows, long cols, List<Integer> operands) {
    /** A smaller intermediate of a stencil stays in the cache, where storing it is faster than recomputing it. */
    public static final long MIN_NESTED_STENCIL_BYTES = 4 << 20;

    public long size() {
        return rows * cols;
    }

    public int operand(int index) {
        return operands.get(index);
    }

    /** Whether the node is an input or needs its own kernel, and so is never inlined into a consumer. */
    public boolean isAlwaysMaterialized() {
        return switch (operation) {
            case Operation.Data _,
                    Operation.Released _,
                    Operation.LoopParameter _,
                    Operation.LoopResult _,
                    Operation.LibraryCall _,
                    Operation.Transfer _,
                    Operation.Reduce _,
                    Operation.Scan _,
                    Operation.Matmul _,
                    Operation.SparseMatmul _,
                    Operation.Sort _,
                    Operation.Scatter _,
                    Operation.InsertSlices _ -> true;
            case Operation.Scalar _,
                    Operation.Constant _,
                    Operation.Iota _,
                    Operation.Apply _,
                    Operation.Cast _,
                    Operation.Select _,
                    Operation.View _,
                    Operation.Reshape _,
                    Operation.Gather _,
                    Operation.Guard _ -> false;
        };
    }

    public boolean isScalar() {
        return operation instanceof Operation.Scalar || operation instanceof Operation.Constant;
    }

    /** Whether the node only changes how its operand is indexed. */
    public boolean isViewOrReshape() {
        return operation instanceof Operation.View || operation instanceof Operation.Reshape;
    }
}
