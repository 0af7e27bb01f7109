package dev.quadrille.runtime;

import dev.quadrille.device.Buffer;
import dev.quadrille.device.ScratchAllocator;
import dev.quadrille.device.SparseMultiplier;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import java.lang.ref.Reference;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Runs the host's {@link SparseMultiplier} on the buffers of nodes. */
public final class HostSparseProduct {
    private HostSparseProduct() {}

    /** The arrays of a CSR matrix with {@code cols} columns, as columns on the host. */
    public record CsrNodes(int cols, Node rowPointers, Node columnIndices, Node values) {}

    /** As {@link SparseMultiplier#multiply}. The operands' values have one type. */
    public static void multiply(
            CsrNodes left, CsrNodes right, int[] rowPointers, LongFunction<SparseMultiplier.EntryArrays> result) {
        GraphEvaluator evaluator = ProcessRuntime.EVALUATOR;
        List<Node> inputs = Stream.of(left, right)
                .flatMap(operand -> Stream.of(operand.rowPointers, operand.columnIndices, operand.values))
                .toList();
        evaluator.runAllocating(left.values.device(), 0, () -> {
            evaluator.evaluate(inputs);
            List<Buffer> buffers =
                    Lists.map(inputs, node -> evaluator.getRowMajorStorage(node).buffer());
            DeviceContext context = ProcessRuntime.CONTEXTS.getHostContext();
            ScratchAllocator scratch = new ScratchAllocator(context.pool());
            try {
                context.counters().countLaunch();
                context.device()
                        .findSparseMultiplier()
                        .orElseThrow()
                        .multiply(
                                left.values.dtype(),
                                toOperand(left, buffers.subList(0, 3)),
                                toOperand(right, buffers.subList(3, 6)),
                                rowPointers,
                                result,
                                scratch::allocate);
            } finally {
                scratch.releaseAll();
                Reference.reachabilityFence(buffers);
            }
            return rowPointers;
        });
    }

    private static SparseMultiplier.CsrOperand toOperand(CsrNodes nodes, List<Buffer> buffers) {
        return new SparseMultiplier.CsrOperand(
                (int) nodes.rowPointers.rows() - 1,
                nodes.cols,
                (int) nodes.values.rows(),
                buffers.get(0).memory(),
                buffers.get(1).memory(),
                buffers.get(2).memory());
    }
}
