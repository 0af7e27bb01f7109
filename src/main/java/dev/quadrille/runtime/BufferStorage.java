package dev.quadrille.runtime;

import dev.quadrille.device.Buffer;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.MemoryScope;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Storage;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The buffer of a materialized node, which other nodes may share, and the guard failure that a read must throw, if any.
 */
final class BufferStorage implements Storage {
    private final DeviceContext context;
    private final Buffer buffer;
    private final boolean isColumnMajor;
    private final Operation.@Nullable Guard failure;
    private final @Nullable MemorySegment onHost;
    private GraphRetention.@Nullable RetentionCount retentionCount;
    private @Nullable HostPageCache pageCache;
    private long firstNodeId = -1;
    private long lastNodeId = -1;

    /** Non-null once an earlier version depends on this buffer, so that every write must be logged. */
    private @Nullable UndoLog undoLog;

    /** Non-null once the buffer holds a later version. It is set before the buffer changes, and never cleared. */
    private UndoLog.@Nullable Version overwritten;

    private BufferStorage(
            DeviceContext context, Buffer buffer, boolean isColumnMajor, Operation.@Nullable Guard failure) {
        this.context = context;
        this.buffer = buffer;
        this.isColumnMajor = isColumnMajor;
        this.failure = failure;
        this.onHost = buffer.memory().onHost();
    }

    /** Materializes {@code node} in {@code buffer}, and extends the buffer's scope to that of {@code node}. */
    static void attach(Node node, DeviceContext context, Buffer buffer, Operation.@Nullable Guard failure) {
        attach(node, context, buffer, false, failure);
    }

    static void attach(
            Node node, DeviceContext context, Buffer buffer, boolean isColumnMajor, Operation.@Nullable Guard failure) {
        buffer.addUsers(1);
        new BufferStorage(context, buffer, isColumnMajor, failure).attachTo(node);
    }

    /** Row-major storage that is the only user of a new buffer. */
    static BufferStorage createExclusive(DeviceContext context, Buffer buffer) {
        buffer.addUsers(1);
        return new BufferStorage(context, buffer, false, null);
    }

    /**
     * Returns the storage of the materialized {@code node}. If it was overwritten in place, it is restored to a new
     * buffer.
     */
    static BufferStorage of(Node node) {
        BufferStorage storage = (BufferStorage) Objects.requireNonNull(node.storage());
        UndoLog.Version version = storage.overwritten;
        return version == null ? storage : restore(node, storage, version);
    }

    private static BufferStorage restore(Node node, BufferStorage storage, UndoLog.Version version) {
        BufferStorage restored = version.restore(node, MatrixRegion.ofWhole(node));
        if (storage.buffer.hasGlobalScope()) {
            restored.buffer.extendScope(MemoryScope.GLOBAL);
        }
        restored.firstNodeId = node.id();
        restored.lastNodeId = node.id();
        node.setStorage(restored);
        return restored;
    }

    /** The version of a node that was overwritten in place and has not been restored; otherwise null. */
    static UndoLog.@Nullable Version findOverwrittenVersion(Node node) {
        return node.storage() instanceof BufferStorage storage ? storage.overwritten : null;
    }

    void attachTo(Node node) {
        buffer.extendScope(node.scope());
        firstNodeId = firstNodeId < 0 ? node.id() : firstNodeId;
        lastNodeId = node.id();
        node.setStorage(this);
    }

    /** Returns the buffer, after flushing cached single-element writes to it. */
    Buffer buffer() {
        buffer.checkNotReleased();
        if (pageCache != null) {
            pageCache.flush();
        }
        return buffer;
    }

    @Override
    public boolean isColumnMajor() {
        return isColumnMajor;
    }

    @Override
    public boolean hasFailure() {
        return failure != null;
    }

    @Override
    public boolean isMappedFile() {
        return buffer.memory() instanceof ExternalMemory;
    }

    boolean isOverwritten() {
        return overwritten != null;
    }

    /** Whether a write may take over the buffer. */
    boolean isOverwritable() {
        return !isColumnMajor && buffer.isExclusive();
    }

    boolean isWritableWithoutLock() {
        return undoLog == null && isSafeWithoutLock() && isOverwritable();
    }

    @Nullable
    UndoLog undoLog() {
        return undoLog;
    }

    /**
     * Logs that the region of {@code entry} is about to be overwritten, and returns the storage of the new version.
     *
     * @param keepsValue whether this object must keep its present value; otherwise it becomes the new version
     */
    BufferStorage logOverwrite(UndoLog log, UndoLog.Entry entry, boolean keepsValue) {
        BufferStorage successor = keepsValue ? new BufferStorage(context, buffer, false, null) : this;
        log.append(entry, successor);
        successor.undoLog = log;
        if (keepsValue) {
            successor.retentionCount = retentionCount();
            successor.firstNodeId = firstNodeId;
            successor.pageCache = pageCache;
            pageCache = null;
            overwritten = new UndoLog.Version(log, entry);
            // A read without the lock that sees a new element must also see the field.
            VarHandle.storeStoreFence();
        }
        return successor;
    }

    /** The buffer, for identity comparison only: it may hold a later version or have been released. */
    Buffer getBufferIdentity() {
        return buffer;
    }

    /** The id of the oldest version that the buffer has held. */
    long getFirstNodeId() {
        return firstNodeId;
    }

    /** Whether {@code node} is the newest version in the buffer. A write may take a buffer over without an undo entry. */
    boolean holdsNewestVersion(Node node) {
        return lastNodeId == node.id() && !isOverwritten();
    }

    DeviceContext context() {
        return context;
    }

    GraphRetention.RetentionCount retentionCount() {
        if (retentionCount == null) {
            retentionCount = new GraphRetention.RetentionCount(buffer.memory().bytes());
        }
        return retentionCount;
    }

    Operation.@Nullable Guard failure() {
        return failure;
    }

    /** Returns this storage, or throws if its scope has ended or a guard failed. */
    BufferStorage checkValid() {
        buffer.checkNotReleased();
        if (failure != null) {
            throw new QuadrilleException(failure.code(), failure.operation(), failure.detail());
        }
        return this;
    }

    /** The memory, if the host can address it; it is valid while this object is reachable. */
    @Nullable
    MemorySegment onHost() {
        return onHost;
    }

    /** Copies the first {@code target.byteSize()} bytes to {@code target}. */
    void copyTo(MemorySegment target) {
        context.read(buffer().memory(), 0, target);
        Reference.reachabilityFence(this);
    }

    /** Whether the host may access the memory without the lock, because no scope can release it. */
    boolean isSafeWithoutLock() {
        return onHost != null && buffer.hasGlobalScope();
    }

    long readElement(Node node, long index) {
        long storageIndex = isColumnMajor ? index % node.cols() * node.rows() + index / node.cols() : index;
        long bits = onHost != null
                ? node.dtype().read(onHost, storageIndex)
                : getPageCache(node.dtype(), node.size()).read(storageIndex);
        Reference.reachabilityFence(this);
        return bits;
    }

    /** Sets the element at the row-major {@code index}; {@code size} is the matrix's element count. */
    void writeElement(DType type, long size, long index, long bits) {
        if (onHost != null) {
            type.write(onHost, index, bits);
        } else {
            getPageCache(type, size).write(index, bits);
        }
        Reference.reachabilityFence(this);
    }

    /** Returns the buffer for a kernel that modifies it, and invalidates the page cache. */
    Buffer getBufferForWrite() {
        Buffer flushed = buffer();
        pageCache = null;
        return flushed;
    }

    private HostPageCache getPageCache(DType type, long size) {
        if (pageCache == null) {
            pageCache = new HostPageCache(context, buffer.memory(), type, size);
        }
        return pageCache;
    }
}
