package dev.quadrille.device.gpu.emitter;

import dev.quadrille.compiler.ir.Matmul;

/**
 * The properties of a device that generated code depends on.
 *
 * @param groupSize the threads in a work-group, unless tuning chose fewer: 16, 64 or 256
 * @param computeUnits the number of multiprocessors or cores
 * @param sharedBytes the shared memory that one work-group may declare
 * @param hasDoubles whether the device supports double precision
 * @param capability an NVIDIA GPU's compute capability, such as 90, which allows inline PTX in both dialects; otherwise
 * 0
 * @param specializationThreshold the element count from which a loop nest gets code specialized for its layout. Smaller
 * ones are dominated by launch latency, so they share one generic kernel
 */
public record GpuCapabilities(
        KernelDialect dialect,
        int groupSize,
        int computeUnits,
        int sharedBytes,
        boolean hasDoubles,
        int capability,
        long specializationThreshold) {
    public static final int GPU_GROUP_SIZE = 256;
    public static final long SPECIALIZATION_THRESHOLD = 1 << 18;

    /** The most shared memory that CUDA lets a kernel declare statically. No template needs more. */
    public static final int MAX_SHARED_BYTES = 48 << 10;

    /** The local memory that OpenCL's full profile guarantees, which groups of {@link #GPU_GROUP_SIZE} need. */
    public static final int STANDARD_SHARED_BYTES = 32 << 10;

    /** CUDA's limit on the work-groups along a grid's y axis. */
    public static final int MAX_GROUPS_Y = 65_535;

    /** The size of kernel arguments that OpenCL guarantees. CUDA allows more. */
    public static final int MAX_ARGUMENT_BYTES = 1024;

    /** The size of the widest load or store. */
    public static final int MAX_ACCESS_BYTES = 16;

    public static final int WARP_SIZE = 32;

    /** The properties of a large GPU, for generating source without a device. */
    public static GpuCapabilities createTypical(KernelDialect dialect) {
        boolean isCuda = dialect == KernelDialect.CUDA;
        return new GpuCapabilities(
                dialect,
                GPU_GROUP_SIZE,
                128,
                isCuda ? MAX_SHARED_BYTES : STANDARD_SHARED_BYTES,
                true,
                isCuda ? 80 : 0,
                SPECIALIZATION_THRESHOLD);
    }

    public GpuCapabilities withSpecializationThreshold(long elementCount) {
        return new GpuCapabilities(dialect, groupSize, computeUnits, sharedBytes, hasDoubles, capability, elementCount);
    }

    /** Whether {@code matmul} is large enough for code specialized for its layout. */
    public boolean shouldSpecialize(Matmul matmul) {
        return matmul.rows() * matmul.cols() >= specializationThreshold / matmul.innerSize();
    }

    /** Whether a kernel may declare {@code bytes} of shared memory. Some drivers add a few bytes of their own. */
    public boolean fitsSharedMemory(long bytes) {
        return bytes < sharedBytes;
    }

    boolean hasShuffles() {
        return capability >= 70;
    }

    /** Whether this is an NVIDIA data centre GPU, whose F64 throughput is 1/2 of F32 and not 1/32 or less. */
    boolean hasFastDoubles() {
        return capability == 60 || capability == 70 || capability == 80 || capability == 90 || capability == 100;
    }

    /** Whether the device has NaN-propagating min and max instructions for F32. */
    boolean hasNanPropagatingMinMax() {
        return capability >= 80;
    }

    /** The side length of a square work-group. */
    public int groupSide() {
        return (int) Math.sqrt(groupSize);
    }

    /** The approximate number of threads that can be resident at once. */
    public long residentThreads() {
        return 8L * computeUnits * groupSize;
    }
}
