package dev.quadrille.device.cpu.codegen;

/** The function that holds a loop nest, its argument array, and the bounds of one call. */
record LoopContext(
        VectorMemory memory,
        IrValue arguments,
        IrValue rowBegin,
        IrValue rowEnd,
        IrValue columnBegin,
        IrValue columnEnd) {
    /** Emits the loads of the bounds in {@link LoopArguments}. */
    static LoopContext load(FunctionBuilder function, int lanes, IrValue arguments) {
        return new LoopContext(
                new VectorMemory(function, lanes),
                arguments,
                function.loadIndex(arguments, LoopArguments.ROW_BEGIN),
                function.loadIndex(arguments, LoopArguments.ROW_END),
                function.loadIndex(arguments, LoopArguments.COLUMN_BEGIN),
                function.loadIndex(arguments, LoopArguments.COLUMN_END));
    }

    FunctionBuilder function() {
        return memory.function();
    }
}
