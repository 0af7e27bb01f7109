package dev.quadrille.device.cpu.codegen;

import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Encodes a {@link BoundaryMap} as arguments, and emits the code that applies it. One formula covers every {@link Edge}:
 *
 * <pre>
 * phase  = (start + step * index) mod period
 * offset = stride * clamp(min(phase, mirror - phase), 0, size - 1)
 * </pre>
 */
public final class BoundaryMapEmitter {
    private static final int START = 0;
    private static final int STEP = 1;
    private static final int PERIOD = 2;
    private static final int MIRROR = 3;
    private static final int LAST = 4;
    private static final int STRIDE = 5;

    /** Phases up to this one are contiguous in memory; 0 if consecutive indices never are. */
    private static final int CONTIGUOUS_END = 6;

    /** For each lane, {@code step * lane mod period}. */
    private static final int LANE_PHASES = 7;

    /** A period that no index reaches. A negative index gets a phase just below it, which mirrors to below 0. */
    private static final long UNBOUNDED = 1L << 61;

    private BoundaryMapEmitter() {}

    public static long[] encode(BoundaryMap boundaryMap, long stride, int lanes) {
        long size = boundaryMap.size();
        long[] encoded = new long[LANE_PHASES + lanes];
        long period =
                boundaryMap.edge() == Edge.WRAP ? size : boundaryMap.edge() == Edge.REFLECT ? 2 * size : 2 * UNBOUNDED;
        encoded[START] = Math.floorMod(boundaryMap.start(), period);
        encoded[STEP] = boundaryMap.step();
        encoded[PERIOD] = period;
        encoded[MIRROR] = boundaryMap.edge() == Edge.REFLECT ? period - 1 : UNBOUNDED;
        encoded[LAST] = size - 1;
        encoded[STRIDE] = stride;
        encoded[CONTIGUOUS_END] = boundaryMap.step() == 1 && stride == 1 ? size : 0;
        for (int lane = 0; lane < lanes; lane++) {
            encoded[LANE_PHASES + lane] = Math.floorMod(boundaryMap.step() * lane, period);
        }
        return encoded;
    }

    /** Emits the offsets of {@code lanes} consecutive indices from {@code index}; {@code map} points to the encoding. */
    static IrValue emitOffsets(FunctionBuilder caller, IrValue map, IrValue index, int lanes) {
        return caller.callInternal(
                IrType.I64.withLanes(lanes),
                "boundary.offsets." + lanes,
                List.of(map, index),
                (function, parameters) -> computeOffsets(
                        function,
                        parameters.get(0),
                        computePhase(function, parameters.get(0), parameters.get(1)),
                        lanes));
    }

    /** Emits a load of {@code count} elements of the row at {@code base}, from column {@code index}. */
    static IrValue emitLoad(VectorMemory caller, DType type, IrValue base, IrValue map, IrValue index, IrValue count) {
        int lanes = caller.lanes();
        return caller.function()
                .callInternal(
                        IrType.inMemory(type, lanes),
                        "boundary.load." + type,
                        List.of(base, map, index, count),
                        (function, parameters) -> load(new VectorMemory(function, lanes), type, parameters));
    }

    private static IrValue load(VectorMemory memory, DType type, List<IrValue> parameters) {
        FunctionBuilder function = memory.function();
        IrValue base = parameters.get(0);
        IrValue map = parameters.get(1);
        IrValue count = parameters.get(3);
        IrValue phase = computePhase(function, map, parameters.get(2));
        return function.branch(
                        function.compare(
                                "icmp sle", function.add(phase, count), function.loadIndex(map, CONTIGUOUS_END)),
                        () -> List.of(memory.load(type, function.offset(base, type, phase), count)),
                        () -> List.of(
                                memory.gather(type, base, computeOffsets(function, map, phase, memory.lanes()), null)))
                .getFirst();
    }

    /** Divides only if {@code index} is more than one period out of range. */
    private static IrValue computePhase(FunctionBuilder function, IrValue map, IrValue index) {
        IrValue period = function.loadIndex(map, PERIOD);
        IrValue unreduced =
                function.add(function.loadIndex(map, START), function.multiply(index, function.loadIndex(map, STEP)));
        IrValue phase = subtractPeriod(function, unreduced, period);
        return function.branchRarely(
                        function.compare("icmp uge", phase, period),
                        () -> List.of(subtractPeriod(
                                function, function.add(function.apply("srem", unreduced, period), period), period)),
                        () -> List.of(phase))
                .getFirst();
    }

    private static IrValue computeOffsets(FunctionBuilder function, IrValue map, IrValue firstPhase, int lanes) {
        IntFunction<IrValue> parameter = index -> function.splat(function.loadIndex(map, index), lanes);
        IrValue phase = firstPhase;
        if (lanes > 1) {
            IrValue lanePhases = function.load(
                    IrType.I64.withLanes(lanes), function.offset(map, DType.I64, IrValue.ofIndex(LANE_PHASES)));
            phase = subtractPeriod(
                    function, function.add(function.splat(firstPhase, lanes), lanePhases), parameter.apply(PERIOD));
        }
        IrValue mirrored = function.min(phase, function.subtract(parameter.apply(MIRROR), phase));
        IrValue positive =
                function.call(phase.type(), "llvm.smax", mirrored, phase.type().createZero());
        return function.multiply(function.min(positive, parameter.apply(LAST)), parameter.apply(STRIDE));
    }

    private static IrValue subtractPeriod(FunctionBuilder function, IrValue phase, IrValue period) {
        return function.select(function.compare("icmp sge", phase, period), function.subtract(phase, period), phase);
    }
}
