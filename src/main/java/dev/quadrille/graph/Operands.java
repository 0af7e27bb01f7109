package dev.quadrille.graph;

import java.util.AbstractList;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** An immutable list of the operands that a {@link Node} holds in its fields. */
final class Operands extends AbstractList<Node> implements RandomAccess {
    private final @Nullable Node first;
    private final @Nullable Node second;
    private final Node @Nullable [] all;
    private final int size;

    /** @param all every operand if there are more than two, and otherwise null */
    Operands(@Nullable Node first, @Nullable Node second, Node @Nullable [] all) {
        this.size = all != null ? all.length : second != null ? 2 : first != null ? 1 : 0;
        this.first = first;
        this.second = second;
        this.all = all;
    }

    @Override
    public Node get(int index) {
        Objects.checkIndex(index, size);
        return Objects.requireNonNull(all != null ? all[index] : index == 0 ? first : second);
    }

    @Override
    public int size() {
        return size;
    }
}
