package dev.quadrille.sparse.direct;

import dev.quadrille.device.cpu.blas.Lapack;
import dev.quadrille.graph.DType;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;

/** A growable array of doubles in host memory that counts against the budget, and that BLAS can access. */
final class NativeDoubles {
    /** The base-2 logarithm of the elements in a page. */
    private static final int PAGE_SHIFT = 27;

    private static final int PAGE_MASK = (1 << PAGE_SHIFT) - 1;

    private HostBuffer owner;
    private MemorySegment segment;

    /** For single elements: a segment's accessors exceed the launcher's inlining depth, and take several times as long. */
    private DoubleBuffer[] pages;

    NativeDoubles(long minCapacity) {
        long capacity = Math.max(1, minCapacity);
        owner = Session.current().hostAccess().allocate(DType.F64, capacity, 1);
        segment = owner.segment();
        pages = new DoubleBuffer[(int) (capacity >> PAGE_SHIFT) + 1];
        for (int page = 0; page < pages.length; page++) {
            long start = (long) page << PAGE_SHIFT;
            pages[page] = segment.asSlice(
                            start * Double.BYTES, Math.min(capacity - start, PAGE_MASK + 1L) * Double.BYTES)
                    .asByteBuffer()
                    .order(ByteOrder.nativeOrder())
                    .asDoubleBuffer();
        }
    }

    double get(long index) {
        return pages[(int) (index >> PAGE_SHIFT)].get((int) index & PAGE_MASK);
    }

    void set(long index, double value) {
        pages[(int) (index >> PAGE_SHIFT)].put((int) index & PAGE_MASK, value);
    }

    /** Copies the elements at {@code offset} plus {@code begin} up to {@code end} to {@code begin} up to {@code end} of {@code target}. */
    void read(long offset, int begin, int end, double[] target) {
        MemorySegment.copy(
                segment,
                ValueLayout.JAVA_DOUBLE_UNALIGNED,
                (offset + begin) * Double.BYTES,
                target,
                begin,
                end - begin);
    }

    /** The inverse of {@link #read}. */
    void write(long offset, int begin, int end, double[] source) {
        MemorySegment.copy(
                source,
                begin,
                segment,
                ValueLayout.JAVA_DOUBLE_UNALIGNED,
                (offset + begin) * Double.BYTES,
                end - begin);
    }

    void fillWithZeros(long count) {
        segment.asSlice(0, count * Double.BYTES).fill((byte) 0);
    }

    void copyTo(long index, NativeDoubles target, long targetIndex, long count) {
        MemorySegment.copy(
                segment, index * Double.BYTES, target.segment, targetIndex * Double.BYTES, count * Double.BYTES);
    }

    /** An array argument of {@code count} elements from {@code index}. It keeps the memory reachable during the call. */
    Lapack.ArrayArgument slice(long index, long count) {
        HostBuffer buffer = owner;
        return () -> buffer.segment().asSlice(index * Double.BYTES, count * Double.BYTES);
    }

    /** Makes room for {@code capacity} elements, keeping the first {@code usedCount}. */
    void ensureCapacity(long capacity, long usedCount) {
        if (capacity * Double.BYTES > segment.byteSize()) {
            NativeDoubles larger = new NativeDoubles(capacity + capacity / 4);
            copyTo(0, larger, 0, usedCount);
            release();
            owner = larger.owner;
            segment = larger.segment;
            pages = larger.pages;
        }
    }

    void release() {
        owner.close();
    }
}
