package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.device.cpu.llvm.Target;
import java.util.List;

/** A function that merges the rows of a matrix of partial states in order, and writes one result for each column. */
public record MergeSpec(Accumulator accumulator, int lanes) implements FunctionSpec {
    private static final int STATES = 0;
    private static final int PLANE_BYTES = 1;
    private static final int PART_COUNT = 2;
    private static final int PART_PITCH = 3;
    private static final int RESULTS = 4;
    private static final int GROUP_BEGIN = 5;
    private static final int GROUP_END = 6;

    /** The arguments for merging the groups from {@code groupBegin} up to {@code groupEnd}. */
    public static long[] createArguments(
            long states,
            long planeBytes,
            long partCount,
            long partPitch,
            long results,
            long groupBegin,
            long groupEnd) {
        return new long[] {states, planeBytes, partCount, partPitch, results, groupBegin, groupEnd};
    }

    @Override
    public boolean isOptimized() {
        return lanes > 1;
    }

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(target, this::emitBody);
    }

    private void emitBody(FunctionBuilder function, IrValue arguments) {
        VectorMemory memory = new VectorMemory(function, lanes);
        AccumulatorEmitter partials = new AccumulatorEmitter(accumulator, memory);
        // The partial sums of a dot product are few, so they are added with the accuracy of a sum.
        Accumulator accurate = Accumulator.of(accumulator.reduction(), accumulator.type(), true);
        AccumulatorEmitter totals = new AccumulatorEmitter(accurate, memory);
        IrValue states = function.loadPointer(arguments, STATES);
        IrValue planeBytes = function.loadIndex(arguments, PLANE_BYTES);
        IrValue partCount = function.loadIndex(arguments, PART_COUNT);
        IrValue pitch = function.loadIndex(arguments, PART_PITCH);
        IrValue results = function.loadPointer(arguments, RESULTS);
        IrValue end = function.loadIndex(arguments, GROUP_END);
        function.forEach(function.loadIndex(arguments, GROUP_BEGIN), end, lanes, group -> {
            IrValue count = memory.countLanes(group, end);
            List<IrValue> total =
                    function.loop(IrValue.ofIndex(0), partCount, 1, totals.getIdentity(), (part, state) -> {
                        IrValue index = function.add(group, function.multiply(part, pitch));
                        List<IrValue> partial = partials.load(states, planeBytes, index, count);
                        return accurate.equals(accumulator)
                                ? totals.merge(state, partial)
                                : totals.step(state, partial, null);
                    });
            totals.storeResults(total, results, group, count);
        });
    }
}
