package dev.quadrille.runtime;

import dev.quadrille.graph.Node;
import dev.quadrille.graph.NodeIndex;
import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The unevaluated subgraph of some roots, in creation order, with the last use of each node. */
final class PendingGraph {
    /** This many of the largest inputs are not counted, so that a typical formula on large matrices is fused completely. */
    static final int EXEMPT_INPUTS = 8;

    private final Node[] nodes;

    /** For each node, the index of its last consumer, or {@link #size} for a root. */
    private final int[] lastUses;

    private final List<Node> inputs = new ArrayList<>();

    /** A root that is already materialized is expanded like an unevaluated one. */
    PendingGraph(List<Node> roots) {
        NodeIndex visited = new NodeIndex(roots.getLast().estimateGraphSize() + 2 * roots.size());
        nodes = sortByAge(findUnevaluated(roots, visited));
        lastUses = findLastUses(roots);
    }

    int size() {
        return nodes.length;
    }

    Node get(int index) {
        return nodes[index];
    }

    int getLastUse(int index) {
        return lastUses[index];
    }

    /** The materialized operands of the graph. */
    List<Node> inputs() {
        return inputs;
    }

    /** The total size of the inputs apart from the {@link #EXEMPT_INPUTS} largest. */
    long countRetainedBytes() {
        long[] sizes = new long[inputs.size()];
        Arrays.setAll(sizes, index -> inputs.get(index).bytes());
        Arrays.sort(sizes);
        long total = 0;
        for (int index = 0; index < sizes.length - EXEMPT_INPUTS; index++) {
            total += sizes[index];
        }
        return total;
    }

    /** Recomputes the size estimates of the nodes that are still unevaluated, which may have counted evaluated ones. */
    void refreshEstimates(long retainedBytes) {
        // Only the nodes after the newest materialized one have a changed graph and may get further consumers.
        int first = nodes.length;
        while (first > 0 && nodes[first - 1].isUnevaluated()) {
            first--;
        }
        for (int index = first; index < nodes.length; index++) {
            nodes[index].limitGraphEstimate(index - first + 1, inputs.size(), retainedBytes);
        }
    }

    /** Whether {@code node} is computed from its operand's buffer, or from nothing, wherever it is used. */
    static boolean needsNoStorage(Node node) {
        return node.getOperandCount() == 0
                || node.operation() instanceof Operation.View
                || node.operation() instanceof Operation.Reshape;
    }

    private Node[] findUnevaluated(List<Node> roots, NodeIndex visited) {
        ArrayList<Node> found = new ArrayList<>();
        for (Node root : roots) {
            if (visited.indexOf(root) < 0) {
                visited.add(root);
                found.add(root);
            }
        }
        for (int index = 0; index < found.size(); index++) {
            Node node = found.get(index);
            for (int operandIndex = 0, count = node.getOperandCount(); operandIndex < count; operandIndex++) {
                Node operand = node.getOperand(operandIndex);
                if (visited.indexOf(operand) < 0) {
                    visited.add(operand);
                    (operand.isUnevaluated() ? found : inputs).add(operand);
                }
            }
        }
        return found.toArray(new Node[0]);
    }

    // Most ids are nearly consecutive, so those nodes are indexed by age, which is several times faster than sorting.
    private static Node[] sortByAge(Node[] unsorted) {
        long newestId = 0;
        for (Node node : unsorted) {
            newestId = Math.max(newestId, node.id());
        }
        Node[] byAge = new Node[4 * unsorted.length];
        List<Node> older = new ArrayList<>();
        for (Node node : unsorted) {
            if (newestId - node.id() < byAge.length) {
                byAge[(int) (newestId - node.id())] = node;
            } else {
                older.add(node);
            }
        }
        older.sort((first, second) -> Long.compare(first.id(), second.id()));
        Node[] sorted = older.toArray(unsorted);
        int next = sorted.length;
        for (int age = 0; next > older.size(); age++) {
            if (byAge[age] != null) {
                sorted[--next] = byAge[age];
            }
        }
        return sorted;
    }

    // A view is never materialized instead of its source, so the source is live as long as the view is.
    private int[] findLastUses(List<Node> roots) {
        NodeIndex sorted = new NodeIndex(nodes.length);
        for (Node node : nodes) {
            sorted.add(node);
        }
        int[] result = new int[nodes.length];
        for (Node root : roots) {
            result[sorted.indexOf(root)] = nodes.length;
        }
        for (int index = nodes.length - 1; index >= 0; index--) {
            int use = needsNoStorage(nodes[index]) ? result[index] : index;
            Node node = nodes[index];
            for (int operandIndex = 0, count = node.getOperandCount(); operandIndex < count; operandIndex++) {
                int operand = sorted.indexOf(node.getOperand(operandIndex));
                if (operand >= 0 && result[operand] < use) {
                    result[operand] = use;
                }
            }
        }
        return result;
    }
}
