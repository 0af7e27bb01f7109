package dev.quadrille.cluster.engine;

import dev.quadrille.cluster.program.BlockProgram;
import dev.quadrille.graph.Node;
import dev.quadrille.io.blocks.PackedBlock;
import dev.quadrille.io.blocks.RowBlock;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * A {@link BlockFunction} as executors receive it.
 *
 * @param maxRows the row count up to which the widest value of a block stays near the block size
 */
record ShippedFunction(BlockProgram program, List<Capture> captures, long maxRows) implements Serializable {
    /** The elements of a captured matrix. */
    sealed interface Capture extends Serializable {
        Node toNode();
    }

    /** A small matrix, which is part of the task binary that Spark broadcasts for each stage. */
    record InlineCapture(PackedBlock elements) implements Capture {
        @Override
        public Node toNode() {
            return MatrixInternals.captureNode(elements.read());
        }
    }

    /** A large matrix, which each executor fetches once and copies to native memory once. */
    static final class BroadcastCapture implements Capture {
        private static final long serialVersionUID = 1L;
        private static final Map<PackedBlock, Node> NODES = Collections.synchronizedMap(new WeakHashMap<>());

        private final Broadcast<PackedBlock> elements;
        private transient @Nullable Node node;

        BroadcastCapture(Broadcast<PackedBlock> elements) {
            this.elements = elements;
        }

        @Override
        public Node toNode() {
            if (node == null) {
                ExecutorRuntime.ensureInitialized();
                node = NODES.computeIfAbsent(elements.value(), block -> MatrixInternals.captureNode(block.read()));
            }
            return node;
        }
    }

    /** Splits {@code block} for this function. Call it outside any scope, which would release the broadcast matrices. */
    Stream<RowBlock> split(RowBlock block) {
        captures.stream().filter(BroadcastCapture.class::isInstance).forEach(Capture::toNode);
        return block.split(maxRows);
    }

    /** Applies the function in the current scope. */
    List<Matrix> apply(Matrix block) {
        List<Node> nodes = captures.stream().map(Capture::toNode).toList();
        return program.apply(MatrixInternals.captureNode(block), nodes).stream()
                .map(Matrix::of)
                .toList();
    }
}
