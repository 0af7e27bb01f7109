package dev.quadrille.device.cpu.blas;

import dev.quadrille.device.BinaryCache;
import dev.quadrille.device.cpu.codegen.TransposeSpec;
import dev.quadrille.device.cpu.llvm.Llvm;
import dev.quadrille.device.cpu.llvm.NativeFunction;
import dev.quadrille.graph.DType;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/** A transposition that is several times faster than OpenBLAS's. Nobody waits for it: it is used once it is compiled. */
final class GeneratedTranspose {
    /** A smaller matrix is not worth a compilation. */
    private static final long MIN_ELEMENTS = 512;

    /** The rows and columns of one call, whose pages stay in the TLB. */
    private static final int TILE_SIZE = 512;

    private static final Map<DType, Future<NativeFunction>> FUNCTIONS = new ConcurrentHashMap<>();

    private GeneratedTranspose() {}

    /** As {@link ArrayRoutines#transpose}, and returns whether it did that. */
    static boolean tryRun(
            DType type, int rows, int cols, long source, int sourceStride, long target, int targetStride) {
        Llvm llvm = Math.min(rows, cols) < TransposeSpec.BLOCK || (long) rows * cols < MIN_ELEMENTS
                ? null
                : Llvm.findLoadedInstance();
        if (llvm == null) {
            return false;
        }
        Future<NativeFunction> function = FUNCTIONS.computeIfAbsent(
                type, _ -> llvm.loadAsync(new TransposeSpec(type), llvm.getHost(), BinaryCache.ofUser("kernels")));
        if (function.state() != Future.State.SUCCESS) {
            return false;
        }
        long[] arguments = new long[TransposeSpec.ARGUMENT_COUNT];
        arguments[TransposeSpec.SOURCE_STRIDE] = sourceStride;
        arguments[TransposeSpec.TARGET_STRIDE] = targetStride;
        for (long tileColumn = 0; tileColumn < cols; tileColumn += TILE_SIZE) {
            for (long tileRow = 0; tileRow < rows; tileRow += TILE_SIZE) {
                // A narrow last tile overlaps the previous one.
                long row = Math.min(tileRow, rows - TransposeSpec.BLOCK);
                long column = Math.min(tileColumn, cols - TransposeSpec.BLOCK);
                arguments[TransposeSpec.SOURCE] = source + (row * sourceStride + column) * type.bytes();
                arguments[TransposeSpec.TARGET] = target + (column * targetStride + row) * type.bytes();
                arguments[TransposeSpec.ROW_COUNT] = Math.min(TILE_SIZE, rows - row);
                arguments[TransposeSpec.COLUMN_COUNT] = Math.min(TILE_SIZE, cols - column);
                function.resultNow().call(arguments);
            }
        }
        return true;
    }
}
