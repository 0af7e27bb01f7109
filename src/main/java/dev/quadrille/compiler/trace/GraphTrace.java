package dev.quadrille.compiler.trace;

import dev.quadrille.graph.Node;
import dev.quadrille.graph.NodeIndex;
import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.List;

/**
 * The unevaluated subgraph of some nodes, in topological order. It ends at materialized nodes and at transfers. Each IR
 * node has a graph node. A column-major node or a slice has two IR nodes: its data and a view of them.
 */
public final class GraphTrace {
    private final PlanKey key;
    private final NodeIndex nodes;
    private final TraceInputs inputs;
    private final boolean isHost;

    /** Whether some node must never be computed. */
    private final boolean hasUnusedNodes;

    GraphTrace(PlanKey key, NodeIndex nodes, TraceInputs inputs, boolean isHost, boolean hasUnusedNodes) {
        this.key = key;
        this.nodes = nodes;
        this.inputs = inputs;
        this.isHost = isHost;
        this.hasUnusedNodes = hasUnusedNodes;
    }

    /** Calls {@link Tracer#trace} for row-major results and any device. */
    public static GraphTrace of(List<Node> targets) {
        return new Tracer().trace(targets, false, Tracer.Mode.WHOLE_INPUTS);
    }

    /** The same trace, with the IR nodes {@code nodeIndices} as further outputs. */
    public GraphTrace withExtraOutputs(int[] nodeIndices) {
        return new GraphTrace(key.withExtraOutputs(nodeIndices), nodes, inputs, isHost, hasUnusedNodes);
    }

    public PlanKey getKey() {
        return key;
    }

    /** Decodes the IR nodes. None of the graph's nodes may have been materialized since it was traced. */
    public GraphSignature signature() {
        List<Integer> outputs = new ArrayList<>();
        for (int output : key.outputs) {
            outputs.add(output);
        }
        return new GraphSignature(IrDecoder.decode(key.code, nodes), outputs, key.allowsColumnMajor, isHost);
    }

    /** The number of IR nodes. */
    public int size() {
        return nodes.size();
    }

    public Node getNode(int nodeIndex) {
        return nodes.get(nodeIndex);
    }

    public List<Node> nodes() {
        return nodes.toList();
    }

    /** Whether IR node {@code nodeIndex} reads a buffer from the first element of a slice on. */
    public boolean isSliceData(int nodeIndex) {
        return key.code.getKind(nodeIndex) == GraphCode.SLICE_DATA;
    }

    /** The views whose positions are part of the key, if materializing their sources could make them arguments. */
    public List<Node> findFixedViews() {
        List<Node> views = new ArrayList<>();
        for (int index = 0; !hasUnusedNodes && index < size(); index++) {
            if (key.code.getKind(index) == GraphCode.PARAMETER
                    && getNode(index).operation() instanceof Operation.View) {
                views.add(getNode(index));
            }
        }
        return views;
    }

    public int getOutputCount() {
        return key.outputs.length;
    }

    /** The index of the IR node that is output {@code outputIndex}. */
    public int getOutput(int outputIndex) {
        return key.outputs[outputIndex];
    }

    /** The data and scalars that the caller must supply. */
    public TraceInputs getInputs() {
        return inputs;
    }
}
