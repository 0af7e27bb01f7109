package dev.quadrille.graph;

import java.util.Arrays;
import java.util.List;

/**
 * Assigns consecutive indices to nodes. The index is a field of the node, which is several times faster than a hash
 * map, so only the most recently filled instance supports {@link #indexOf}. Callers hold the session lock.
 */
public final class NodeIndex {
    private Node[] nodes;
    private int size;

    public NodeIndex(int initialCapacity) {
        nodes = new Node[initialCapacity];
    }

    /** Adds {@code node} and returns its index. */
    public int add(Node node) {
        if (size == nodes.length) {
            grow();
        }
        nodes[size] = node;
        node.traversalIndex = size;
        return size++;
    }

    // Arrays.copyOf creates the array by reflection until C2 has compiled its caller.
    private void grow() {
        Node[] larger = new Node[2 * size + 1];
        System.arraycopy(nodes, 0, larger, 0, size);
        nodes = larger;
    }

    /** The index of {@code node}, or -1 if it has not been added. */
    @SuppressWarnings("ReferenceEquality")
    public int indexOf(Node node) {
        int index = node.traversalIndex;
        return index < size && nodes[index] == node ? index : -1;
    }

    /** Removes every node. */
    @SuppressWarnings("NullAway")
    public void clear() {
        for (; size > 0; size--) {
            nodes[size - 1] = null;
        }
    }

    public Node get(int index) {
        return nodes[index];
    }

    public int size() {
        return size;
    }

    public List<Node> toList() {
        return Arrays.asList(nodes).subList(0, size);
    }
}
