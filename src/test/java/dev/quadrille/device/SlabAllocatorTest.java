package dev.quadrille.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlabAllocatorTest {
    private static final long MEGABYTE = 1 << 20;
    private static final long MAX_SLAB = 256 * MEGABYTE;

    /** Allocates adjacent slabs, up to {@code limit} bytes. */
    private static final class FakeDeviceAllocator implements SlabAllocator.BackingAllocator {
        private final TreeMap<Long, Long> slabs = new TreeMap<>();
        private long limit = Long.MAX_VALUE;
        private long next = MEGABYTE;
        private int callCount;

        @Override
        public long allocate(long bytes) {
            if (countUsedBytes() + bytes > limit) {
                throw new QuadrilleException(ErrorCode.OUT_OF_MEMORY, "cuda", "full");
            }
            callCount++;
            slabs.put(next, bytes);
            next += bytes;
            return next - bytes;
        }

        @Override
        public void free(long address) {
            assertThat(slabs.remove(address)).isNotNull();
        }

        long countUsedBytes() {
            return slabs.values().stream().mapToLong(Long::longValue).sum();
        }
    }

    private final FakeDeviceAllocator backingAllocator = new FakeDeviceAllocator();
    private final SlabAllocator slabs = new SlabAllocator(backingAllocator, MAX_SLAB, 2, MAX_SLAB);

    @Test
    void blocksAreAlignedDisjointWithinOneSlabAndReleased() {
        SplittableRandom random = new SplittableRandom(5);
        TreeMap<Long, Long> live = new TreeMap<>();
        for (int iteration = 0; iteration < 5000; iteration++) {
            if (live.size() > 50) {
                long address = List.copyOf(live.keySet()).get(random.nextInt(live.size()));
                slabs.free(address, live.remove(address));
            }
            long bytes = 1 + random.nextLong(1L << random.nextInt(30));
            long address = slabs.allocate(bytes);
            Map.Entry<Long, Long> slab = backingAllocator.slabs.floorEntry(address);
            Map.Entry<Long, Long> below = live.lowerEntry(address + bytes);
            assertThat(address % 256).isZero();
            assertThat(address + bytes).isLessThanOrEqualTo(slab.getKey() + slab.getValue());
            assertThat(below == null || below.getKey() + below.getValue() <= address)
                    .isTrue();
            live.put(address, bytes);
        }
        live.forEach(slabs::free);
        assertThat(backingAllocator.countUsedBytes()).isLessThanOrEqualTo(MAX_SLAB);
    }

    @Test
    void manyBlocksNeedFewDriverCalls() {
        IntStream.range(0, 512).forEach(unused -> slabs.allocate(MEGABYTE));
        assertThat(backingAllocator.callCount).isEqualTo(5);
    }

    @Test
    void allDeviceMemoryCanBeAllocated() {
        backingAllocator.limit = 100 * MEGABYTE;
        slabs.free(slabs.allocate(MEGABYTE), MEGABYTE);
        slabs.allocate(100 * MEGABYTE);
        assertThat(backingAllocator.countUsedBytes()).isEqualTo(backingAllocator.limit);
        assertThatThrownBy(() -> slabs.allocate(1)).isInstanceOf(QuadrilleException.class);
    }
}
