package dev.quadrille.device.cpu.codegen;

import dev.quadrille.graph.DType;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * Emits the memory accesses and the arithmetic of a {@link PageSolverSpec}. A value has an {@code F64} element of one
 * page in each lane. Lanes past the last page repeat it.
 */
final class PageVectors {
    final FunctionBuilder function;
    final IrValue order;
    final IrValue width;
    private final DType type;
    private final int lanes;
    private final IrValue arguments;
    private final VectorMemory memory;
    private final IrValue scratch;
    private final IrValue laneIndices;
    private final IrValue pages;

    PageVectors(PageSolverSpec spec, FunctionBuilder function, IrValue arguments, IrValue firstPage) {
        this.function = function;
        this.type = spec.type();
        this.lanes = spec.lanes();
        this.arguments = arguments;
        this.memory = new VectorMemory(function, lanes);
        this.order = function.loadIndex(arguments, PageSolverSpec.ORDER);
        this.width = function.loadIndex(arguments, PageSolverSpec.WIDTH);
        this.scratch = function.loadPointer(arguments, PageSolverSpec.SCRATCH);
        this.laneIndices = IrType.I64.withLanes(lanes).createSequence(lane -> lane);
        IrValue lastPage = function.apply("sub", function.loadIndex(arguments, PageSolverSpec.END_PAGE), 1);
        this.pages = function.min(function.add(splat(firstPage), laneIndices), splat(lastPage));
    }

    /** The current pages of an operand or a result: its address, and each lane's offset in elements. */
    record PageAddresses(IrValue base, IrValue offsets) {}

    PageAddresses locate(int arrayIndex) {
        int argument = PageSolverSpec.ARRAYS + 2 * arrayIndex;
        return new PageAddresses(
                function.loadPointer(arguments, argument),
                function.multiply(pages, splat(function.loadIndex(arguments, argument + 1))));
    }

    IrValue gather(PageAddresses array, IrValue index) {
        IrValue value = memory.gather(type, function.offset(array.base, type, index), array.offsets, null);
        return function.cast("fpext", value, IrType.of(DType.F64, lanes));
    }

    void scatter(PageAddresses array, IrValue index, IrValue value) {
        IrValue narrow = function.cast("fptrunc", value, IrType.of(type, lanes));
        memory.scatter(type, narrow, function.offset(array.base, type, index), array.offsets, null);
    }

    /** Converts {@code value} to {@code I64} and stores it. */
    void scatterIndex(PageAddresses array, IrValue index, IrValue value) {
        IrValue integer = function.cast("fptosi", value, IrType.I64.withLanes(lanes));
        memory.scatter(DType.I64, integer, function.offset(array.base, DType.I64, index), array.offsets, null);
    }

    /** The address of a row of the scratch matrix. */
    IrValue locateRow(IrValue row) {
        return locateElement(scratch, function.multiply(row, width));
    }

    IrValue load(IrValue rowAddress, IrValue column) {
        return function.load(IrType.of(DType.F64, lanes), locateElement(rowAddress, column));
    }

    void store(IrValue rowAddress, IrValue column, IrValue value) {
        function.store(value, locateElement(rowAddress, column));
    }

    /** Exchanges the columns from {@code firstColumn} on of a scratch row with those of each lane's {@code otherRows}. */
    void exchangeRows(IrValue rowAddress, IrValue otherRows, IrValue firstColumn) {
        IrValue offsets =
                function.add(function.multiply(otherRows, splat(function.apply("mul", width, lanes))), laneIndices);
        forEach(firstColumn, width, column -> {
            IrValue base = locateElement(scratch, column);
            IrValue other = memory.gather(DType.F64, base, offsets, null);
            memory.scatter(DType.F64, load(rowAddress, column), base, offsets, null);
            store(rowAddress, column, other);
        });
    }

    /** Emits {@code body} for {@code begin <= index < end}, which may be empty. */
    void forEach(IrValue begin, IrValue end, Consumer<IrValue> body) {
        function.forEachGuarded(begin, end, body);
    }

    /** As {@link #forEach}, with one carried value. */
    IrValue reduce(IrValue begin, IrValue end, IrValue initial, BiFunction<IrValue, IrValue, IrValue> body) {
        return function.reduceGuarded(begin, end, initial, body);
    }

    /** Marks the batch as irregular unless every lane of {@code condition} is true. */
    void require(IrValue condition) {
        function.runIf(
                function.isAnyTrue(function.apply("xor", condition, IrValue.ofBits(DType.BOOL, 1, lanes))),
                () -> function.store(
                        IrValue.ofIndex(1), function.loadPointer(arguments, PageSolverSpec.IRREGULAR_FLAG)));
    }

    /** Requires {@code 1 / bound < value < bound}. */
    void requireWithin(IrValue value, double bound) {
        require(function.apply("and", isLess(createConstant(1 / bound), value), isLess(value, createConstant(bound))));
    }

    /** The bound below which a magnitude and its reciprocal are normal numbers in the type of the results. */
    double getResultBound() {
        return type == DType.F32 ? 0x1p126 : 0x1p1022;
    }

    IrValue loadTolerance() {
        return splat(function.cast(
                "bitcast", function.loadIndex(arguments, PageSolverSpec.TOLERANCE), IrType.of(DType.F64, 1)));
    }

    IrValue createConstant(double value) {
        return IrValue.ofBits(DType.F64, Double.doubleToRawLongBits(value), lanes);
    }

    IrValue splat(IrValue scalar) {
        return function.splat(scalar, lanes);
    }

    /** Converts a scalar {@code I64}. */
    IrValue convert(IrValue integer) {
        return splat(function.cast("sitofp", integer, IrType.of(DType.F64, 1)));
    }

    IrValue multiply(IrValue left, IrValue right) {
        return function.apply("fmul", left, right);
    }

    IrValue divide(IrValue left, IrValue right) {
        return function.apply("fdiv", left, right);
    }

    /** {@code value - left * right}, with one rounding if the processor can. */
    IrValue subtractProduct(IrValue value, IrValue left, IrValue right) {
        return function.getTarget().hasFma()
                ? function.call(value.type(), "llvm.fma", negate(left), right, value)
                : function.apply("fsub", value, multiply(left, right));
    }

    IrValue negate(IrValue value) {
        return function.emit(value.type(), "fneg " + value);
    }

    IrValue abs(IrValue value) {
        return function.call(value.type(), "llvm.fabs", value);
    }

    /** False for NaN. */
    IrValue isLess(IrValue left, IrValue right) {
        return function.compare("fcmp olt", left, right);
    }

    /** The larger of the magnitude {@code maximum} and that of {@code value}. In the order of the bits, NaN is largest. */
    IrValue updateMaxAbs(IrValue maximum, IrValue value) {
        IrValue bits = function.call(toBits(maximum).type(), "llvm.smax", toBits(maximum), toBits(abs(value)));
        return function.cast("bitcast", bits, maximum.type());
    }

    /** The power of two that brings the normal number {@code magnitude} into [1, 2). */
    IrValue computeScale(IrValue magnitude) {
        long one = Double.doubleToRawLongBits(1);
        IrValue exponent =
                function.apply("and", toBits(magnitude), Double.doubleToRawLongBits(Double.POSITIVE_INFINITY));
        return function.cast(
                "bitcast", function.subtract(IrValue.ofBits(DType.I64, 2 * one, lanes), exponent), magnitude.type());
    }

    /** The C library's logarithm of each lane. */
    IrValue log(IrValue value) {
        function.getModule().declareMathFunction("log", 1);
        IrValue result = value;
        for (int lane = 0; lane < lanes; lane++) {
            IrValue scalar = function.extract(value, IrValue.ofIndex(lane));
            result = function.insert(result, function.call(scalar.type(), "log", scalar), IrValue.ofIndex(lane));
        }
        return result;
    }

    private IrValue toBits(IrValue value) {
        return function.cast("bitcast", value, IrType.I64.withLanes(lanes));
    }

    private IrValue locateElement(IrValue address, IrValue index) {
        return function.offset(address, DType.F64, function.apply("mul", index, lanes));
    }
}
