package dev.quadrille.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FreeListsTest {
    private final List<Memory> freed = new ArrayList<>();
    private final FreeLists freeLists = new FreeLists();

    private Memory addBlock(long bytes) {
        Memory memory = new Memory() {
            @Override
            public long bytes() {
                return bytes;
            }

            @Override
            public MemorySegment onHost() {
                return null;
            }

            @Override
            public void free() {
                freed.add(this);
            }
        };
        freeLists.add(memory);
        return memory;
    }

    @Test
    void pollReturnsNewestBlockOfSize() {
        addBlock(100);
        Memory latest = addBlock(100);
        addBlock(200);
        assertThat(freeLists.poll(100)).isSameAs(latest);
        assertThat(freeLists.poll(300)).isNull();
        assertThat(freeLists.bytes()).isEqualTo(300);
    }

    @Test
    void evictSurplusKeepsReservedBlocks() {
        List<Memory> oldest = List.of(addBlock(100), addBlock(100), addBlock(100));
        List.of(100, 100, 5000, 5000).forEach(this::addBlock);
        freeLists.evictSurplus(400, 0);
        assertThat(freed).isEmpty();
        freeLists.evictSurplus(300, 0);
        assertThat(freed).isEqualTo(oldest);
        assertThat(freeLists.bytes()).isEqualTo(10_200);
    }

    @Test
    void freeUnusedFreesOnlyBlocksUnusedSinceLastCall() {
        Memory oldestBlock = addBlock(100);
        addBlock(100);
        Memory otherSize = addBlock(200);
        freeLists.freeUnused();
        assertThat(freed).isEmpty();

        freeLists.add(freeLists.poll(100));
        addBlock(200);
        freeLists.freeUnused();
        assertThat(freed).containsExactlyInAnyOrder(oldestBlock, otherSize);
        assertThat(freeLists.bytes()).isEqualTo(300);
    }

    @Test
    void evictSurplusReducesUnusedCount() {
        List.of(100, 100, 100).forEach(this::addBlock);
        freeLists.freeUnused();
        List<Memory> recent = List.of(addBlock(100), addBlock(100));
        freeLists.evictSurplus(300, 0);
        freeLists.freeUnused();
        assertThat(freed).hasSize(3).doesNotContainAnyElementsOf(recent);
    }
}
