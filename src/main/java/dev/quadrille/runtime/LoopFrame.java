package dev.quadrille.runtime;

import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.device.Buffer;
import dev.quadrille.device.BufferPool;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Memory;
import dev.quadrille.device.ScratchAllocator;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The buffers and scalars of one call of a compiled loop. The states' buffers belong to the loop. */
final class LoopFrame implements ExecutionFrame, AutoCloseable {
    private final BufferPool pool;
    private final SequentialLoop loop;
    private final ScratchAllocator scratch;
    private final long[] scalars;
    private final @Nullable Buffer[] buffers;
    private final BitSet owned = new BitSet();

    /** @param nodes the node of each of the loop's scalar slots */
    LoopFrame(BufferPool pool, SequentialLoop loop, List<Node> nodes) {
        this.pool = pool;
        this.loop = loop;
        this.scratch = new ScratchAllocator(pool);
        this.scalars = new long[nodes.size()];
        this.buffers = new Buffer[loop.buffers().size()];
        for (int slot = 0; slot < scalars.length; slot++) {
            scalars[slot] = nodes.get(slot).operation() instanceof Operation.Scalar(long bits) ? bits : 0;
        }
    }

    /** Makes the loop read {@code buffer}, which belongs to a captured node. */
    void borrow(int bufferIndex, Buffer buffer) {
        buffers[bufferIndex] = buffer;
    }

    /** Transfers {@code buffer} to this frame, which releases it unless it is detached. */
    void adopt(int bufferIndex, Buffer buffer) {
        buffers[bufferIndex] = buffer;
        owned.set(bufferIndex);
    }

    /** Transfers an owned buffer to the caller. */
    Buffer detach(int bufferIndex) {
        owned.clear(bufferIndex);
        return Objects.requireNonNull(buffers[bufferIndex]);
    }

    @Override
    public Memory getBuffer(int bufferIndex) {
        Buffer buffer = buffers[bufferIndex];
        if (buffer == null) {
            buffer = pool.wrapInBuffer(
                    pool.acquireBlock(loop.buffers().get(bufferIndex).bytes()));
            adopt(bufferIndex, buffer);
        }
        return buffer.memory();
    }

    @Override
    public long getScalarBits(int slot) {
        return scalars[slot];
    }

    @Override
    public Memory allocateScratch(long bytes) {
        return scratch.allocate(bytes);
    }

    void releaseScratch() {
        scratch.releaseAll();
    }

    /** Returns an owned buffer to the pool. The next access allocates it again. */
    void release(int bufferIndex) {
        if (owned.get(bufferIndex)) {
            detach(bufferIndex).release();
            buffers[bufferIndex] = null;
        }
    }

    /** Exchanges the two buffers of {@code carry}, which are both owned. */
    void swap(SequentialLoop.Copy carry) {
        Buffer source = buffers[carry.source()];
        buffers[carry.source()] = buffers[carry.target()];
        buffers[carry.target()] = source;
    }

    @Override
    public void close() {
        releaseScratch();
        for (int bufferIndex = 0; bufferIndex < buffers.length; bufferIndex++) {
            release(bufferIndex);
        }
    }
}
