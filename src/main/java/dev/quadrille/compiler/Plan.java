package dev.quadrille.compiler;

import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.compiler.ir.Stage;
import java.util.List;
import java.util.Set;

/**
 * The kernels that evaluate a graph, in execution order. A buffer or scalar has the index of its IR node.
 *
 * @param outputBuffers the buffer of each output; reshapes and equal outputs share one, which may be an input's
 * @param columnMajorBuffers the output buffers that are column-major
 * @param lastUses for each kernel, the temporary buffers that no later kernel accesses
 * @param materializationCandidates the nodes that are mostly computed, at a cost that later evaluations should not repeat
 */
public record Plan(
        List<Kernel> kernels,
        List<Integer> outputBuffers,
        Set<Integer> columnMajorBuffers,
        List<List<Integer>> lastUses,
        List<Candidate> materializationCandidates) {
    /** @param isExpensive whether one recomputation costs more than materializing it; otherwise it takes several */
    public record Candidate(int nodeIndex, boolean isExpensive) {}

    /** The estimated cost of one run, in additions. */
    public double estimateCost() {
        return kernels.stream().mapToDouble(Plan::estimateCost).sum();
    }

    /** The estimated cost of {@code kernel}, in additions. */
    public static double estimateCost(Kernel kernel) {
        return switch (kernel) {
            case Kernel.Fused fused -> {
                double cost = 0;
                for (Stage stage : BufferAccess.getAllStages(fused)) {
                    cost += estimateCost(stage);
                }
                yield cost;
            }
            case Kernel.Scan scan -> 8.0 * scan.rows() * scan.cols();
            case Kernel.Sort sort -> 100.0 * sort.rows() * sort.cols();
            case Kernel.Scatter scatter -> 8.0 * (scatter.rows() + scatter.resultRows()) * scatter.cols();
        };
    }

    private static double estimateCost(Stage stage) {
        return switch (stage) {
            case SparseMatmul sparse -> sparse.estimateCost();
            case Matmul matmul -> (double) matmul.rows() * matmul.cols() * matmul.innerSize();
            case LoopNest loopNest ->
                (double) loopNest.elementCount() * loopNest.body().getCost();
        };
    }
}
