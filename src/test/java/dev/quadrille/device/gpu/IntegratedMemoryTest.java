package dev.quadrille.device.gpu;

import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static dev.quadrille.testing.MemoryBudgets.MEBIBYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.device.BufferPool;
import dev.quadrille.device.Device;
import dev.quadrille.device.Memory;
import dev.quadrille.device.SlabAllocator;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A GPU that allocates from the host's memory, and limits the size of one allocation. */
class IntegratedMemoryTest {
    private static final long MAX_ALLOCATION_BYTES = 101 * MEBIBYTE;

    private final List<Long> slabSizes = new ArrayList<>();
    private final Device device = new IntegratedDriver().createDevice();
    private final BufferPool pool = new BufferPool(device, () -> {});

    @Test
    void hostAndDeviceShareOneBudget() {
        BufferPool host = createHostPool();
        Memory onHost = host.acquireBlock(60 * MEBIBYTE);
        assertThat(pool.budget()).isEqualTo(100 * MEBIBYTE);
        assertFails(ErrorCode.OUT_OF_MEMORY, () -> pool.acquireBlock(60 * MEBIBYTE), "share its memory hold 62");

        host.releaseBlock(onHost);
        pool.acquireBlock(60 * MEBIBYTE);
        assertFails(ErrorCode.OUT_OF_MEMORY, () -> host.acquireBlock(60 * MEBIBYTE), "share its memory");

        pool.setBudget(200 * MEBIBYTE);
        assertThat(pool.acquireBlock(60 * MEBIBYTE).bytes()).isGreaterThan(60 * MEBIBYTE);
    }

    @Test
    void deviceAllocationCollectsHostGarbage() {
        BufferPool host = createHostPool();
        host.wrapInBuffer(host.acquireBlock(60 * MEBIBYTE));
        pool.acquireBlock(60 * MEBIBYTE);
        assertThat(host.liveBytes()).isZero();
    }

    @Test
    void sessionAppliesHostBudgetToIntegratedDevice() {
        Session session = Session.current();
        String currentName = session.device().name();
        session.use("cpu");
        long budget = session.memoryBudget();
        try {
            session.memoryBudget(session.reclaim() + 8 * MEBIBYTE);
            assertFails(
                    ErrorCode.OUT_OF_MEMORY,
                    () -> Matrix.of(Leaves.iota(device, 10 * MEBIBYTE, 1)).eval(),
                    "stub is out of memory");
        } finally {
            session.memoryBudget(budget);
            session.use(currentName);
        }
    }

    @Test
    void noSlabExceedsLargestAllocation() {
        pool.acquireBlock(20 * MEBIBYTE);
        pool.acquireBlock(MAX_ALLOCATION_BYTES - Memory.PADDING);
        assertThat(slabSizes).hasSize(2).allMatch(bytes -> bytes <= MAX_ALLOCATION_BYTES);
        assertFails(
                ErrorCode.OUT_OF_MEMORY,
                () -> pool.acquireBlock(102 * MEBIBYTE),
                "102",
                "largest allocation on stub is 101");
    }

    private BufferPool createHostPool() {
        BufferPool host = new BufferPool(StubDriver.createDevice(KernelDialect.OPENCL), () -> {});
        host.setBudget(100 * MEBIBYTE);
        pool.shareBudgetWith(host);
        return host;
    }

    private final class IntegratedDriver extends SourceRecordingDriver implements SlabAllocator.BackingAllocator {
        private final GpuHeap heap = new GpuHeap(this, 16_384 * MEBIBYTE, MAX_ALLOCATION_BYTES);

        IntegratedDriver() {
            super(GpuCapabilities.createTypical(KernelDialect.OPENCL));
        }

        @Override
        public boolean sharesHostMemory() {
            return true;
        }

        @Override
        public GpuHeap heap() {
            return heap;
        }

        @Override
        public long allocate(long bytes) {
            slabSizes.add(bytes);
            return GpuHeap.getSlabAddress(slabSizes.size());
        }

        @Override
        public void free(long address) {}
    }
}
