package dev.quadrille.graph;

import java.util.Set;

/**
 * Identifies the nodes that have been the value of one matrix, so that a gradient can detect a loss that was computed
 * before an in-place write. It references no node, and its size does not grow with the number of writes.
 */
public final class Lineage {
    private static final long UNSET = -1;

    /** Other matrices may share the first value, so it is identified by its id and is not tagged. */
    private long firstValueId = UNSET;

    private long firstUseId;
    private boolean changed;
    private boolean variable;
    private Set<Long> verifiedIds = Set.of();

    /**
     * Records that an expression uses {@code value}. The caller holds the matrix's lock.
     *
     * @param useId a lower bound on the id of that expression's nodes
     */
    public void recordUse(Node value, long useId) {
        if (firstValueId == UNSET) {
            firstValueId = value.id();
            firstUseId = useId;
        } else if (value.id() != firstValueId) {
            value.setLineage(this);
            changed = true;
        }
    }

    /** Whether expressions have used more than one value of the matrix. */
    public boolean hasChanged() {
        return changed;
    }

    /** The id of the oldest value that an expression has used. */
    public long firstValueId() {
        return firstValueId;
    }

    /** No node with a lower id depends on this matrix. */
    public long firstUseId() {
        return firstUseId;
    }

    /** Records that a gradient was taken with respect to the matrix. */
    public void markVariable() {
        variable = true;
    }

    public boolean isVariable() {
        return variable;
    }

    /** The ids of the nodes that the latest gradient found to be independent of the matrix. */
    public Set<Long> verifiedIds() {
        return verifiedIds;
    }

    public void setVerifiedIds(Set<Long> ids) {
        verifiedIds = ids;
    }
}
