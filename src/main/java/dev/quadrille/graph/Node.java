package dev.quadrille.graph;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One matrix value in the lazy graph. The value never changes, but the runtime may materialize it and release its
 * operands.
 *
 * <p>Nodes compare by identity. Build them with {@link Leaves}, {@link Elementwise}, {@link Views} and
 * {@link Aggregates}, which check shapes and types.
 */
public final class Node {
    /** This limit keeps element counts, byte counts and sums of a few of them within a {@code long}. */
    public static final long MAX_ELEMENTS = 1L << 56;

    /** Two sizes with at most this many bits give a valid shape. */
    private static final int SAFE_SIZE_BITS = 28;

    private static final AtomicLong NEXT_ID = new AtomicLong();

    /** A consistent snapshot of the operation and its operands, which another thread may release. */
    public record Definition(Operation operation, List<Node> operands) {
        /** Whether the result can have a non-zero derivative with respect to operand {@code index}. */
        public boolean isDifferentiableIn(int index) {
            return isDifferentiable(operation, operands.get(index), index);
        }

        /** Whether {@code operation} can have a non-zero derivative in {@code operand}, which is at {@code index}. */
        public static boolean isDifferentiable(Operation operation, Node operand, int index) {
            boolean hasZeroGradient =
                    operation instanceof Operation.Apply apply && !apply.op().isDifferentiableIn(index);
            return !hasZeroGradient && operand.dtype().isFloating() && operand.size() > 0;
        }
    }

    private static final Definition RELEASED = new Definition(new Operation.Released(), List.of());

    private final long id = NEXT_ID.getAndIncrement();
    private final MemoryScope scope = MemoryScope.current();
    private final DeviceHandle device;
    private final DType dtype;
    private final long rows;
    private final long cols;

    // The definition is inline, because each retained object lengthens every garbage collection.
    private Operation operation;
    private @Nullable Node firstOperand;
    private @Nullable Node secondOperand;
    /** All operands if there are more than two, and otherwise null. */
    private Node @Nullable [] allOperands;

    /** Written under the session's lock. A reader without it may see null for too long, and then takes the lock. */
    private @Nullable Storage storage;

    // Estimates of the unevaluated graph, which need no traversal. A shared subgraph counts once for each use.
    private short graphSize;
    private short inputCount;
    private float inputBytes;

    /** This node's id minus the oldest id in the unevaluated graph. It caps {@link #graphSize}. */
    private short idSpan;

    private @Nullable ReuseCounter reuseCounter;
    private long partialReadElements;

    // Upper bounds: materializing a node updates its own fields, but not those of its existing dependents.
    private float peakBytes;
    private boolean mayFail;
    private boolean readsMappedFile;
    private boolean isSymbolic;

    /** The next node in a circular list of materialized nodes whose operands are released together. */
    private Node nextInGroup = this;

    private @Nullable ReleasedHistory releasedHistory;
    private @Nullable Lineage lineage;
    private GradientRole gradientRole = GradientRole.NONE;

    /** The index that the most recent {@link NodeIndex} assigned. */
    int traversalIndex;

    /** Creates a node. The caller has checked that {@code operands} are valid for {@code operation}. */
    public Node(DeviceHandle device, DType dtype, long rows, long cols, Operation operation, List<Node> operands) {
        this(
                device,
                dtype,
                rows,
                cols,
                operation,
                operands.isEmpty() ? null : operands.get(0),
                operands.size() < 2 ? null : operands.get(1),
                operands.size() < 3 ? null : operands.toArray(new Node[operands.size()]));
    }

    /** Creates a node with up to two operands; {@code second} is null if {@code first} is. */
    Node(
            DeviceHandle device,
            DType dtype,
            long rows,
            long cols,
            Operation operation,
            @Nullable Node first,
            @Nullable Node second) {
        this(device, dtype, rows, cols, operation, first, second, null);
    }

    private Node(
            DeviceHandle device,
            DType dtype,
            long rows,
            long cols,
            Operation operation,
            @Nullable Node first,
            @Nullable Node second,
            Node @Nullable [] all) {
        if ((rows | cols) >>> SAFE_SIZE_BITS != 0) {
            checkShape(rows, cols);
        }
        if (dtype.isComplex()) {
            throw dtype.createComplexError();
        }
        this.device = device;
        this.dtype = dtype;
        this.rows = rows;
        this.cols = cols;
        this.operation = operation;
        this.firstOperand = first;
        this.secondOperand = second;
        this.allOperands = all;
        summarizeOperands();
        if (isSymbolic) {
            LoopTrace.reportNode(this);
        }
    }

    private static void checkShape(long rows, long cols) {
        if (rows < 0 || cols < 0 || Math.max(rows, cols) > MAX_ELEMENTS || (double) rows * cols > MAX_ELEMENTS) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "matrix",
                    "invalid shape " + rows + " x " + cols + "; sizes must be 0 or more, with at most 2^56 elements");
        }
    }

    // This runs for every node, so it keeps its state in local variables and makes no calls that C1 cannot inline.
    private void summarizeOperands() {
        long size = 1;
        long inputs = 0;
        long span = 0;
        float bytes = 0;
        float peak = (float) bytes();
        boolean canFail = operation instanceof Operation.Guard;
        boolean readsFile = false;
        boolean hasParameter = operation instanceof Operation.LoopParameter;
        int count = 0;
        for (Node operand = firstOperand; operand != null; ) {
            if (operand.storage != null) {
                inputs++;
                bytes += operand.peakBytes;
            } else {
                size += operand.graphSize;
                inputs += operand.inputCount;
                bytes += operand.inputBytes;
                // A constant, or a view of a materialized node, may be much older than a loop that uses it.
                long operandSpan = operand.graphSize > 1 ? id - operand.id + operand.idSpan : 0;
                span = operandSpan > span ? operandSpan : span;
            }
            peak = operand.peakBytes > peak ? operand.peakBytes : peak;
            canFail |= operand.mayFail;
            readsFile |= operand.readsMappedFile;
            hasParameter |= operand.isSymbolic;
            count++;
            operand = count == 1
                    ? secondOperand
                    : allOperands != null && count < allOperands.length ? allOperands[count] : null;
        }
        idSpan = saturate(span);
        graphSize = saturate(Math.min(size, span + 1 + count));
        inputCount = saturate(inputs);
        inputBytes = bytes;
        peakBytes = peak;
        mayFail = canFail;
        readsMappedFile = readsFile;
        isSymbolic = hasParameter && size() > 0;
    }

    private static short saturate(long count) {
        return (short) Math.min(count, Short.MAX_VALUE);
    }

    /** The id that the next node will get. */
    public static long nextId() {
        return NEXT_ID.get();
    }

    /** Increases in creation order, so a node depends only on nodes with lower ids. */
    public long id() {
        return id;
    }

    /** The scope in which the node was created. */
    public MemoryScope scope() {
        return scope;
    }

    public DeviceHandle device() {
        return device;
    }

    public DType dtype() {
        return dtype;
    }

    public long rows() {
        return rows;
    }

    public long cols() {
        return cols;
    }

    public long size() {
        return rows * cols;
    }

    public long bytes() {
        return size() * dtype.bytes();
    }

    /** Formats the shape for messages, such as {@code 3 x 4}. */
    public String formatShape() {
        return rows + " x " + cols;
    }

    public Definition definition() {
        Operands retained = new Operands(firstOperand, secondOperand, allOperands);
        // A release replaces the operation before it clears the operands.
        VarHandle.loadLoadFence();
        Operation current = operation;
        return current instanceof Operation.Released ? RELEASED : new Definition(current, retained);
    }

    public Operation operation() {
        return operation;
    }

    public List<Node> operands() {
        return definition().operands();
    }

    /** The number of operands. As for {@link #getOperand}, the caller holds the session lock. */
    public int getOperandCount() {
        return secondOperand == null ? (firstOperand == null ? 0 : 1) : getLargerOperandCount();
    }

    private int getLargerOperandCount() {
        return allOperands == null ? 2 : allOperands.length;
    }

    /** An operand, without creating a list. The caller holds the session lock, so that none is being released. */
    public Node getOperand(int index) {
        // Short enough for C1 to inline.
        return Objects.requireNonNull(index == 0 ? firstOperand : getLaterOperand(index));
    }

    private @Nullable Node getLaterOperand(int index) {
        return allOperands == null ? secondOperand : allOperands[index];
    }

    /** The materialized elements, or null while the node is unevaluated. */
    public @Nullable Storage storage() {
        return storage;
    }

    public boolean isUnevaluated() {
        return storage == null;
    }

    /** Whether it has elements that depend on an {@link Operation.LoopParameter}, so that it cannot be evaluated. */
    public boolean isSymbolic() {
        return isSymbolic;
    }

    public void setStorage(Storage newStorage) {
        peakBytes = (float) bytes();
        mayFail = newStorage.hasFailure();
        readsMappedFile = newStorage.isMappedFile();
        VarHandle.releaseFence();
        storage = newStorage;
    }

    /**
     * Makes {@link #readsMappedFile} reflect the operands of a materialized node again, since {@link #discardStorage}
     * may follow.
     */
    public void markEvictable() {
        readsMappedFile = operands().stream().anyMatch(Node::readsMappedFile);
    }

    /** Makes a materialized node unevaluated again. Its operands must not have been released. */
    public void discardStorage() {
        summarizeOperands();
        reuseCounter = null;
        partialReadElements = 0;
        storage = null;
    }

    /** The size of the largest matrix among this node, its unevaluated dependencies and their inputs. */
    public long peakBytes() {
        return (long) peakBytes;
    }

    /** Whether the value may depend on a guard that has failed or has not been evaluated. */
    public boolean mayFail() {
        return mayFail;
    }

    /** Records that every guard that this node depends on was evaluated and passed. */
    public void markGuardsPassed() {
        mayFail = false;
    }

    /** Whether reading the value may read a mapped file. */
    public boolean readsMappedFile() {
        return readsMappedFile;
    }

    /**
     * Adds this materialized node to the release group of {@code other}, unless it was evicted and is still in one. The nodes of a group retain each other until
     * their operands are released together.
     */
    public boolean tryJoinReleaseGroup(Node other) {
        if (nextInGroup.id != id) {
            return false;
        }
        nextInGroup = other.nextInGroup;
        other.nextInGroup = this;
        return true;
    }

    /** Releases the operands of every node in this materialized node's release group. */
    public void releaseOperands() {
        List<Node> group = new ArrayList<>();
        Node node = this;
        do {
            Node next = node.nextInGroup;
            node.nextInGroup = node;
            // An evicted node needs its operands.
            if (node.firstOperand != null && node.storage != null) {
                group.add(node);
            }
            node = next;
        } while (node.id != id);
        ReleasedHistory.releaseAll(group);
    }

    void replaceOperands(ReleasedHistory summary) {
        releasedHistory = summary;
        operation = RELEASED.operation();
        VarHandle.storeStoreFence();
        firstOperand = null;
        secondOperand = null;
        allOperands = null;
    }

    /** Null until the operands are released. */
    @Nullable
    ReleasedHistory releasedHistory() {
        return releasedHistory;
    }

    /** The estimated number of unevaluated nodes that this node retains, including itself. */
    public int estimateGraphSize() {
        return graphSize;
    }

    /** An upper bound on the number of materialized nodes that the unevaluated graph retains. */
    public int estimateInputCount() {
        return inputCount;
    }

    /** The estimated total size of those nodes. */
    public long estimateInputBytes() {
        return (long) inputBytes;
    }

    /** Estimates the unevaluated graph again from the operands, with limits that a traversal has measured. */
    public void limitGraphEstimate(int maxSize, int maxInputCount, long maxInputBytes) {
        boolean hasPassedGuards = !mayFail;
        summarizeOperands();
        mayFail &= !hasPassedGuards;
        graphSize = saturate(Math.min(graphSize, maxSize));
        idSpan = saturate(Math.min(idSpan, maxSize));
        inputCount = saturate(Math.min(inputCount, maxInputCount));
        inputBytes = Math.min(inputBytes, (float) maxInputBytes);
    }

    /** The counter of the plan that has computed this node before, or null if none has. */
    public @Nullable ReuseCounter getReuseCounter() {
        return reuseCounter;
    }

    public void markComputed(ReuseCounter counter) {
        reuseCounter = counter;
    }

    /** The cost, in elements, of the evaluations that computed a part of this node without materializing it. */
    public long partialReadElements() {
        return partialReadElements;
    }

    public void addPartialRead(long elementCount) {
        partialReadElements = Math.min(partialReadElements + elementCount, 2 * MAX_ELEMENTS);
    }

    /** The lineage of the matrix that got this node as its value from an in-place write, if any. */
    public @Nullable Lineage lineage() {
        return lineage;
    }

    void setLineage(Lineage owner) {
        lineage = owner;
    }

    public GradientRole gradientRole() {
        return gradientRole;
    }

    public void setGradientRole(GradientRole role) {
        gradientRole = role;
    }

    /** Creates a node on the same device, with this node as its only operand. */
    Node derive(DType type, long newRows, long newCols, Operation operation) {
        return new Node(device, type, newRows, newCols, operation, this, null);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    // Much cheaper than the identity hash, which every evaluation would compute for each new node.
    @Override
    public int hashCode() {
        return Long.hashCode(id);
    }

    @Override
    public String toString() {
        return operation() + " " + formatShape() + " " + dtype;
    }
}
