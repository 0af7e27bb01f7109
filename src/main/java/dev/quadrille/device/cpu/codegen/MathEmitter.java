package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.math.Approximation;
import dev.quadrille.device.cpu.math.ApproximationRegistry;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;
import java.util.List;
import java.util.Locale;

/**
 * Emits a primitive that has no vector instruction: its vector {@link Approximation}, and a scalar fallback for the
 * lanes that the approximation does not handle. The floating approximations need FMA, so a processor without it takes
 * every lane through the C math library.
 */
record MathEmitter(Primitive primitive, DType type) {
    IrValue emit(FunctionBuilder function, List<IrValue> operands) {
        if (type.isFloating() && !function.getTarget().hasFma()) {
            return callFallback(function, operands);
        }
        Approximation approximation = ApproximationRegistry.get(primitive, type);
        PrimitiveEmitter primitives =
                new PrimitiveEmitter(function, operands.getFirst().lanes());
        Term unhandled = approximation.fallbackMask();
        if (unhandled == null) {
            return primitives.emit(List.of(approximation.value()), operands).getFirst();
        }
        List<IrValue> values = primitives.emit(List.of(approximation.value(), unhandled), operands);
        IrValue value = values.getFirst();
        IrValue mask = values.getLast();
        return function.branchRarely(
                        function.isAnyTrue(mask),
                        () -> List.of(function.select(mask, callFallback(function, operands), value)),
                        () -> List.of(value))
                .getFirst();
    }

    /** As {@link #emit}, as a call of a function that the module defines once. */
    IrValue emitOutlined(FunctionBuilder function, List<IrValue> operands) {
        return function.callInternal(operands.getFirst().type(), getName("vector", operands), operands, this::emit);
    }

    private IrValue callFallback(FunctionBuilder caller, List<IrValue> operands) {
        IrType vector = operands.getFirst().type();
        return caller.callInternal(
                vector,
                getName("scalar", operands),
                operands,
                (function, parameters) -> function.loop(
                                IrValue.ofIndex(0),
                                IrValue.ofIndex(vector.lanes()),
                                1,
                                List.of(vector.createZero()),
                                (lane, state) -> List.of(
                                        function.insert(state.getFirst(), emitLane(function, parameters, lane), lane)))
                        .getFirst());
    }

    private IrValue emitLane(FunctionBuilder function, List<IrValue> operands, IrValue lane) {
        IrValue[] scalars = new IrValue[operands.size()];
        for (int index = 0; index < scalars.length; index++) {
            scalars[index] = function.extract(operands.get(index), lane);
        }
        if (primitive == Primitive.QUOTIENT) {
            return function.apply(type.isSigned() ? "sdiv" : "udiv", scalars[0], scalars[1]);
        }
        IrType wide = IrType.of(DType.F64, 1);
        for (int index = 0; index < scalars.length; index++) {
            scalars[index] = function.cast("fpext", scalars[index], wide);
        }
        // These primitives are named after their C functions.
        String name = primitive.name().toLowerCase(Locale.ROOT);
        function.getModule().declareMathFunction(name, scalars.length);
        return function.cast("fptrunc", function.call(wide, name, scalars), IrType.of(type, 1));
    }

    private String getName(String prefix, List<IrValue> operands) {
        return prefix + "." + primitive + "." + type + "." + operands.getFirst().lanes();
    }
}
