package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import java.util.List;

/**
 * A function that advances independent scans by some steps, with the constants here as its argument indices. With more
 * than one lane, consecutive scans must be adjacent in memory.
 */
public record ScanSpec(Accumulator accumulator, int lanes) implements FunctionSpec {
    /** The address of the first element, as is {@link #RESULT}. */
    public static final int SOURCE = 0;

    public static final int RESULT = 1;
    public static final int SCAN_COUNT = 2;
    public static final int SCAN_STRIDE = 3;
    public static final int STEP_COUNT = 4;
    public static final int STEP_STRIDE = 5;

    /** The address of the scans' states, padded to whole vectors. */
    public static final int STATES = 6;

    public static final int PLANE_BYTES = 7;

    /** Nonzero to continue from the stored states instead of the identity. */
    public static final int RESUME = 8;

    public static final int ARGUMENT_COUNT = 9;

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(target, this::emitBody);
    }

    private void emitBody(FunctionBuilder function, IrValue arguments) {
        VectorMemory memory = new VectorMemory(function, lanes);
        AccumulatorEmitter totals = new AccumulatorEmitter(accumulator, memory);
        DType type = accumulator.type();
        IrValue source = function.loadPointer(arguments, SOURCE);
        IrValue result = function.loadPointer(arguments, RESULT);
        IrValue scanCount = function.loadIndex(arguments, SCAN_COUNT);
        IrValue stepCount = function.loadIndex(arguments, STEP_COUNT);
        IrValue stepStride = function.loadIndex(arguments, STEP_STRIDE);
        IrValue states = function.loadPointer(arguments, STATES);
        IrValue planeBytes = function.loadIndex(arguments, PLANE_BYTES);
        function.forEach(IrValue.ofIndex(0), scanCount, lanes, scan -> {
            IrValue count = memory.countLanes(scan, scanCount);
            IrValue start = function.multiply(scan, function.loadIndex(arguments, SCAN_STRIDE));
            List<IrValue> initial = function.branch(
                    function.isNonzero(function.loadIndex(arguments, RESUME)),
                    () -> totals.load(states, planeBytes, scan, null),
                    totals::getIdentity);
            List<IrValue> last = function.loop(IrValue.ofIndex(0), stepCount, 1, initial, (step, state) -> {
                IrValue index = function.add(start, function.multiply(step, stepStride));
                List<IrValue> next = totals.step(
                        state, List.of(memory.load(type, function.offset(source, type, index), count)), null);
                totals.storeResults(next, result, index, count);
                return next;
            });
            totals.store(last, states, planeBytes, scan, null);
        });
    }
}
