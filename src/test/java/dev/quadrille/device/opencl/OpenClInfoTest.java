package dev.quadrille.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Device properties from a stub driver determine the hardware limits and the memory budget. */
class OpenClInfoTest {
    private static final int HOST_UNIFIED_MEMORY = 0x1035;

    @ParameterizedTest
    @CsvSource({"65536, 49152, 256", "32768, 32768, 256", "16384, 16384, 64", "8192, 8192, 16"})
    void localMemoryLimitsSharedBytesAndGroupSize(long reportedBytes, int sharedBytes, int groupSize) {
        assertThat(createInfo(reportedBytes, 0, "").hardware().sharedBytes()).isEqualTo(sharedBytes);
        assertThat(createInfo(reportedBytes, 0, "").hardware().groupSize()).isEqualTo(groupSize);
    }

    @Test
    void integratedGpuSharesHostMemory() {
        OpenClInfo integrated = createInfo(32768, 1, "");
        assertThat(integrated.sharesHostMemory()).isTrue();
        assertThat(integrated.maxAllocationBytes()).isEqualTo(1L << 30);
        assertThat(integrated.description()).endsWith("4096 MiB shared with the host, no double precision");
        assertThat(createInfo(32768, 0, "").sharesHostMemory()).isFalse();
    }

    @Test
    void nvidiaMayAllocateAllItsMemoryAtOnce() {
        assertThat(createInfo(49152, 0, "cl_nv_device_attribute_query").maxAllocationBytes())
                .isEqualTo(4L << 30);
    }

    private static OpenClInfo createInfo(long localBytes, long unified, String extensions) {
        Map<Integer, Long> numbers = Map.of(
                CL.CL_DEVICE_TYPE,
                CL.CL_DEVICE_TYPE_GPU,
                CL.CL_DEVICE_MAX_WORK_GROUP_SIZE,
                256L,
                CL.CL_DEVICE_MAX_COMPUTE_UNITS,
                8L,
                CL.CL_DEVICE_GLOBAL_MEM_SIZE,
                4L << 30,
                CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                1L << 30,
                CL.CL_DEVICE_LOCAL_MEM_SIZE,
                localBytes,
                HOST_UNIFIED_MEMORY,
                unified);
        return new OpenClInfo(
                new cl_platform_id(),
                new cl_device_id(),
                property -> numbers.containsKey(property)
                        ? ByteBuffer.allocate(Long.BYTES)
                                .order(ByteOrder.nativeOrder())
                                .putLong(numbers.get(property))
                                .array()
                        : extensions.getBytes(StandardCharsets.UTF_8));
    }
}
