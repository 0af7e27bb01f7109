package dev.quadrille.matrix.state;

import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Lineage;
import dev.quadrille.graph.LoopTrace;
import dev.quadrille.graph.MemoryScope;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Views;
import dev.quadrille.runtime.InPlaceWriter;
import dev.quadrille.runtime.InPlaceWriter.Sharing;
import dev.quadrille.runtime.NodeHolder;
import dev.quadrille.runtime.SupersededVersions;
import dev.quadrille.session.Session;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The mutable reference from a matrix to its current node. A write either replaces the node with a lazily evaluated one
 * or goes through {@link InPlaceWriter}; a write that throws leaves the value unchanged.
 */
public final class MatrixState extends NodeHolder {
    /** Up to this many consecutive block writes to an unevaluated matrix are merged into one node. */
    private static final int MAX_LAZY_WRITES = 16;

    /**
     * A block of at least {@code 1 / LARGE_BLOCK_DIVISOR} of the matrix is written to a new buffer, which is faster
     * than saving an undo entry.
     */
    private static final int LARGE_BLOCK_DIVISOR = 4;

    /** Null until the first write or gradient. Until then the node cannot change, so a use needs no lock. */
    private volatile @Nullable Lineage lineage;

    /** The id of the next node when the matrix was first used without the lock, or 0. */
    private long firstUseId;

    private @Nullable BlockHistory blockHistory;
    private @Nullable SupersededVersions supersededVersions;
    private MemoryScope owningScope = MemoryScope.current();
    private @Nullable MemoryScope exitCallbackScope;
    private final @Nullable LoopTrace creatingTrace = LoopTrace.findCurrent();
    private Sharing sharing = Sharing.UNUSED;
    private int lazyWrites;

    public MatrixState(Node node) {
        super(node);
    }

    public Node capture() {
        Node node = peek();
        // A write creates the lineage before it replaces the node, and preserves the first value in any case.
        VarHandle.loadLoadFence();
        if (lineage != null) {
            return captureLocked();
        }
        if (firstUseId == 0) {
            firstUseId = Node.nextId();
        }
        return node;
    }

    private synchronized Node captureLocked() {
        sharing = Sharing.USED;
        lazyWrites = 0;
        getLineage().recordUse(getNode(), Node.nextId());
        return peek();
    }

    public synchronized Lineage getLineage() {
        Lineage current = lineage;
        if (current == null) {
            current = new Lineage();
            if (firstUseId != 0) {
                current.recordUse(getNode(), firstUseId);
                sharing = Sharing.USED;
            }
            lineage = current;
        }
        return current;
    }

    public Node peek() {
        owningScope.checkOpen();
        return getNode();
    }

    /** Moves the matrix and its buffer to the parent of {@code scope}, so that they stay valid after it ends. */
    synchronized void moveToParentScope(MemoryScope scope) {
        owningScope = owningScope.findCommonAncestor(scope.parent());
        Session.current().hostAccess().retain(getNode(), owningScope);
    }

    /** Whether the node is unevaluated and unused, and a node that is created now would live as long as the matrix. */
    synchronized boolean isRedefinable() {
        return lineage == null
                && firstUseId == 0
                && getNode().isUnevaluated()
                && !getNode().isSymbolic()
                && LoopTrace.findCurrent() == null
                && owningScope == MemoryScope.current();
    }

    /** Replaces the node with an {@code equivalent} one, if it is still {@code expected}. */
    synchronized void redefine(Node expected, Node equivalent) {
        if (getNode().equals(expected)) {
            setNode(equivalent);
        }
    }

    /** Replaces the value with one of the same shape, type and device. */
    synchronized void update(UnaryOperator<Node> transform) {
        prepareWrite();
        recordReplacement();
        replaceLazily(transform.apply(capture()), 0);
    }

    synchronized void writeElement(long index, long bits) {
        Node node = getNode();
        if (node.isSymbolic()) {
            Node element = Leaves.scalar(node.device(), node.dtype(), 1, 1, bits);
            writeBlock(StridedRegion.ofBlock(0, index, node.cols()), element, element);
            return;
        }
        prepareWrite();
        replace(Session.current().writer().writeElement(getNode(), sharing, index, bits), Sharing.EXCLUSIVE, 0);
    }

    /**
     * Writes {@code slice}, which has the type and device of the matrix, to {@code region}.
     *
     * @param value {@code slice} before it was broadcast
     */
    synchronized void writeBlock(StridedRegion region, Node slice, Node value) {
        prepareWrite();
        Node node = getNode();
        boolean isLarge = LARGE_BLOCK_DIVISOR * slice.size() >= node.size();
        boolean canMerge = node.isUnevaluated() && sharing == Sharing.UNUSED && lazyWrites < MAX_LAZY_WRITES;
        boolean isSymbolic = node.isSymbolic() || slice.isSymbolic();
        if (isLarge && !isSymbolic) {
            recordReplacement();
        }
        boolean isMoving = (isLarge || (canMerge && lazyWrites == 0)) && !isSymbolic && isMovingBlock(region, slice);
        canMerge &= !isMoving;
        if (!canMerge && !isSymbolic && (!isLarge || isTooLargeToCopy(node))) {
            Node insertion = Views.insertSlice(node, slice, region);
            replace(Session.current().writer().writeBlock(insertion, sharing, value), Sharing.EXCLUSIVE, 0);
        } else if (slice.size() == node.size()) {
            replaceLazily(appendSlice(List.of(), List.of(), slice, region), 1);
        } else if (isMoving && region.isBlock(slice.rows(), slice.cols(), node.cols()) && !isTooLargeToCopy(node)) {
            replace(
                    Session.current().writer().replaceBlock(Views.insertSlice(node, slice, region)),
                    Sharing.EXCLUSIVE,
                    0);
        } else if (canMerge
                && lazyWrites > 0
                && node.definition() instanceof Node.Definition(Operation.InsertSlices merged, List<Node> slices)) {
            replaceLazily(appendSlice(slices, merged.regions(), slice, region), lazyWrites + 1);
        } else {
            replaceLazily(Views.insertSlice(node, slice, region), 1);
        }
    }

    /** Whether the blocks that would be written lazily keep changing, so that each would need a plan of its own. */
    private boolean isMovingBlock(StridedRegion region, Node slice) {
        if (blockHistory == null) {
            blockHistory = new BlockHistory();
        }
        return blockHistory.recordWrite(region, slice) && slice.device().isHost();
    }

    /** Called before most elements are replaced, which takes a new buffer. */
    private void recordReplacement() {
        if (supersededVersions == null) {
            supersededVersions = new SupersededVersions();
        }
        supersededVersions.recordWrite(getNode());
    }

    private static boolean isTooLargeToCopy(Node node) {
        return !node.isUnevaluated() && Session.current().validator().isLarge(node.device(), node.bytes());
    }

    private Node appendSlice(
            List<Node> earlierSlices, List<StridedRegion> earlierRegions, Node slice, StridedRegion region) {
        List<Node> slices = new ArrayList<>(earlierSlices);
        List<StridedRegion> regions = new ArrayList<>(earlierRegions);
        slices.add(slice);
        regions.add(region);
        return Views.insertSlices(getNode().dtype(), getNode().rows(), getNode().cols(), slices, regions);
    }

    private void replaceLazily(Node replacement, int mergedWrites) {
        Session.current().validator().validate(getNode(), replacement);
        replace(replacement, Sharing.UNUSED, mergedWrites);
    }

    private void replace(Node replacement, Sharing newSharing, int mergedWrites) {
        if (!replacement.equals(getNode())) {
            setNode(replacement);
        }
        sharing = newSharing;
        lazyWrites = mergedWrites;
    }

    // A matrix created outside a scope keeps the values that are written to it inside the scope.
    private void prepareWrite() {
        if (lineage == null) {
            getLineage();
        }
        LoopTrace.checkWritable(creatingTrace);
        owningScope.checkOpen();
        MemoryScope scope = MemoryScope.current();
        if (scope != exitCallbackScope && scope.findCommonAncestor(owningScope) != scope) {
            exitCallbackScope = scope;
            scope.addExitCallback(() -> moveToParentScope(scope));
        }
    }
}
