package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.device.cpu.llvm.NativeFunction;
import dev.quadrille.graph.Lists;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** One call of a generated function, with the relocations that fill in the addresses, scalars and sizes of a run. */
public final class RecordedCall {
    /** A kernel that costs more, in additions, is faster on several threads. */
    private static final double MAX_KERNEL_COST = 1 << 18;

    private final NativeFunction function;
    private final long[] arguments;
    private final MemorySegment argumentSegment;

    // Argument valueTargets[k] is value valueSources[k] plus addends[k].
    private int[] valueTargets = {};
    private int[] valueSources = {};
    private long[] addends = {};

    // Argument sizeTargets[k] is size sizeSources[k].
    private int[] sizeTargets = {};
    private int[] sizeSources = {};

    /** @param arguments those of a run in which every value is 0 */
    RecordedCall(NativeFunction function, long[] arguments) {
        this.function = function;
        this.arguments = arguments.clone();
        this.argumentSegment = MemorySegment.ofArray(this.arguments);
    }

    /** Whether {@code kernel} is small, and only calls generated functions, in an order that depends on no data. */
    public static boolean isRecordable(Kernel kernel) {
        if (Plan.estimateCost(kernel) > MAX_KERNEL_COST) {
            return false;
        }
        if (kernel instanceof Kernel.Fused fused) {
            return Lists.allMatch(
                    BufferAccess.getAllStages(fused),
                    stage -> stage instanceof LoopNest
                            || (stage instanceof Matmul matmul
                                    && !MatmulStage.usesOpenBlas(matmul)
                                    && !ThinMatmul.accepts(matmul)));
        }
        return kernel instanceof Kernel.Scan || kernel instanceof Kernel.Sort;
    }

    /**
     * Finds the arguments that depend on values. Each is a constant plus one value.
     *
     * @param probed the arguments of the same call in a run in which value k is k + 1
     */
    void findRelocations(long[] probed) {
        int[] targets = new int[arguments.length];
        int count = 0;
        for (int index = 0; index < arguments.length; index++) {
            if (probed[index] != arguments[index]) {
                targets[count++] = index;
            }
        }
        valueTargets = Arrays.copyOf(targets, count);
        valueSources = new int[count];
        addends = new long[count];
        for (int index = 0; index < count; index++) {
            addends[index] = arguments[targets[index]];
            valueSources[index] = (int) (probed[targets[index]] - addends[index] - 1);
        }
    }

    long getArgument(int index) {
        return arguments[index];
    }

    /** Makes each run set argument {@code index} to its size {@code sizeNumber}. */
    void addSizeRelocation(int index, int sizeNumber) {
        int count = sizeTargets.length;
        sizeTargets = Arrays.copyOf(sizeTargets, count + 1);
        sizeSources = Arrays.copyOf(sizeSources, count + 1);
        sizeTargets[count] = index;
        sizeSources[count] = sizeNumber;
    }

    void setSizes(long[] sizes) {
        for (int index = 0; index < sizeTargets.length; index++) {
            arguments[sizeTargets[index]] = sizes[sizeSources[index]];
        }
    }

    void run(long[] values) {
        long[] patched = arguments;
        int[] targets = valueTargets;
        int[] sources = valueSources;
        long[] constants = addends;
        for (int index = 0; index < targets.length; index++) {
            patched[targets[index]] = values[sources[index]] + constants[index];
        }
        function.call(argumentSegment);
    }
}
