package dev.quadrille.runtime;

import dev.quadrille.compiler.ir.CopyKernel;
import dev.quadrille.compiler.trace.StridedView;
import dev.quadrille.device.Buffer;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.StridedRegion;
import java.util.List;

/**
 * Materializes a concatenation of many small pieces on the host, such as the results that a loop has collected. It
 * evaluates and copies them one by one, so that equal pieces share a plan and the whole needs none.
 */
final class LongConcatenation {
    private static final int MIN_PIECES = 64;

    /** For larger pieces, planning is negligible and fusing each into the result saves its buffer. */
    private static final long MAX_MEAN_PIECE_BYTES = 64 << 10;

    private LongConcatenation() {}

    static boolean isInstance(Node node) {
        int count = node.getOperandCount();
        return count >= MIN_PIECES
                && node.operation() instanceof Operation.InsertSlices
                && node.device().isHost()
                && node.size() > 0
                && node.bytes() <= count * MAX_MEAN_PIECE_BYTES
                && !node.readsMappedFile();
    }

    /** A failed guard is thrown when {@code node} is read. The caller holds the lock. */
    static void materialize(Node node, GraphEvaluator evaluator, DeviceContexts contexts) {
        DeviceContext context = contexts.getContext(node.device());
        List<StridedRegion> regions = ((Operation.InsertSlices) node.operation()).regions();
        Buffer buffer = context.allocate(node.bytes());
        Operation.Guard failure = null;
        for (int index = 0; index < regions.size(); index++) {
            Interrupts.throwIfInterrupted("eval");
            Node piece = node.getOperand(index);
            if (piece.mayFail()) {
                evaluator.materialize(List.of(piece));
                failure = failure != null ? failure : BufferStorage.of(piece).failure();
            }
            if (piece.size() > 0 && failure == null) {
                StridedView view = evaluator.evaluateViewSource(piece);
                CopyKernel copy =
                        new CopyKernel(node.dtype(), piece.rows(), piece.cols(), view.toRegion(), regions.get(index));
                context.copier().run(copy, BufferStorage.of(view.source()).buffer(), buffer);
            }
        }
        BufferStorage.attach(node, context, buffer, failure);
        contexts.retention().recordEvaluation(List.of(node), 1, node.operands());
    }
}
