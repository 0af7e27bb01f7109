package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.CopyKernel;
import dev.quadrille.device.cpu.codegen.CopySpec;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.graph.StridedRegion;
import java.util.function.Supplier;

/** Runs a {@link CopyKernel} on the calling thread. Once it has begun to write, nothing interrupts it. */
public final class HostCopy {
    /** Bounds the duration of a native call, which delays garbage collection. */
    private static final long MAX_CALL_ELEMENTS = 1 << 16;

    /** Contiguous rows of at least this many elements are copied by the JVM's own routine. */
    private static final long MIN_RUN_ELEMENTS = 256;

    /** Up to this many contiguous runs need no generated function either. */
    private static final long MAX_UNCOMPILED_RUNS = 8;

    private HostCopy() {}

    /** {@code source} and {@code target} are the base addresses of two different buffers. */
    public static void run(CopyKernel copy, long source, long target, Supplier<FunctionCache> functions) {
        int size = copy.type().bytes();
        StridedRegion from = copy.from();
        StridedRegion to = copy.to();
        boolean isColumn = copy.cols() == 1;
        long runCount = isColumn ? 1 : copy.rows();
        long runLength = isColumn ? copy.rows() : copy.cols();
        long sourceStride = isColumn ? from.rowStride() : from.columnStride();
        long targetStride = isColumn ? to.rowStride() : to.columnStride();
        long sourceStart = source + from.offset() * size;
        long targetStart = target + to.offset() * size;
        boolean isContiguous = runLength == 1 || (sourceStride == 1 && targetStride == 1);
        if (isContiguous && (runLength >= MIN_RUN_ELEMENTS || runCount <= MAX_UNCOMPILED_RUNS)) {
            for (long run = 0; run < runCount; run++) {
                NativeMemory.copy(
                        sourceStart + run * from.rowStride() * size,
                        targetStart + run * to.rowStride() * size,
                        runLength * size);
            }
            return;
        }
        if (runCount == 0 || runLength == 0) {
            return;
        }
        KernelFunction function = new KernelFunction(new CopySpec(size));
        function.startCompilation(functions.get());
        long[] arguments = new long[CopySpec.ARGUMENT_COUNT];
        arguments[CopySpec.SOURCE_ROW_STRIDE] = from.rowStride();
        arguments[CopySpec.SOURCE_COLUMN_STRIDE] = sourceStride;
        arguments[CopySpec.TARGET_ROW_STRIDE] = to.rowStride();
        arguments[CopySpec.TARGET_COLUMN_STRIDE] = targetStride;
        long callRuns = Math.max(1, MAX_CALL_ELEMENTS / runLength);
        for (long run = 0; run < runCount; run += callRuns) {
            for (long first = 0; first < runLength; first += MAX_CALL_ELEMENTS) {
                arguments[CopySpec.SOURCE] = sourceStart + (run * from.rowStride() + first * sourceStride) * size;
                arguments[CopySpec.TARGET] = targetStart + (run * to.rowStride() + first * targetStride) * size;
                arguments[CopySpec.ROW_COUNT] = Math.min(callRuns, runCount - run);
                arguments[CopySpec.COLUMN_COUNT] = Math.min(MAX_CALL_ELEMENTS, runLength - first);
                function.call(arguments);
            }
        }
    }
}
