package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The functions of the FFT. Each works on {@code lanes} independent sequences, one per vector lane, so that no
 * butterfly shuffles. In scratch memory, an element is a vector of real parts followed by a vector of imaginary parts.
 * The constants of each record are its argument indices; strides are in bytes.
 */
public sealed interface FftSpec extends FunctionSpec {
    /** The length of an argument array that suits every function. */
    int ARGUMENT_COUNT = 14;

    private static IrValue advance(FunctionBuilder function, IrValue address, IrValue index, IrValue stride) {
        return function.offset(address, DType.U8, function.multiply(index, stride));
    }

    /** The address of element {@code index} of the part whose address and stride are at {@code part} and the next index. */
    private static IrValue locatePart(FunctionBuilder function, IrValue arguments, int part, IrValue index) {
        return advance(function, function.loadPointer(arguments, part), index, function.loadIndex(arguments, part + 1));
    }

    /**
     * One pass of a Stockham transform. For p below {@code GROUP_COUNT} and q below {@code GROUP_SIZE}, it transforms
     * the elements {@code q + GROUP_SIZE * (p + j * GROUP_COUNT)} over j, and writes output k, times twiddle (p, k), to
     * element {@code q + GROUP_SIZE * (p * radix + k)}.
     *
     * @param isLast whether there is one group, whose outputs are multiplied by {@code SCALE} and not by twiddles
     */
    record Pass(DType type, int lanes, int radix, boolean isLast) implements FftSpec {
        /** The first of four arguments: the address and the stride of the real parts, then of the imaginary parts. */
        public static final int SOURCE = 0;

        public static final int TARGET = 4;
        public static final int LANE_COUNT = 8;
        public static final int GROUP_COUNT = 9;
        public static final int GROUP_SIZE = 10;

        /** The address of the twiddles for k from 1, or the bits of the scale of the last pass. */
        public static final int FACTORS = 11;

        /**
         * The first of two addresses, or 0. The pass prefetches one vector for each element from both, so that memory
         * traffic overlaps its arithmetic.
         */
        public static final int PREFETCHED = 12;

        @Override
        public String emit(Target target) {
            return ModuleBuilder.build(target, this::emitBody);
        }

        private void emitBody(FunctionBuilder function, IrValue arguments) {
            ComplexEmitter complex = new ComplexEmitter(function, type, lanes);
            VectorMemory memory = new VectorMemory(function, lanes);
            IrValue laneCount = function.loadIndex(arguments, LANE_COUNT);
            IrValue groupCount = function.loadIndex(arguments, GROUP_COUNT);
            IrValue groupSize = function.loadIndex(arguments, GROUP_SIZE);
            List<IrValue> arrays = IntStream.range(0, LANE_COUNT)
                    .mapToObj(index -> index % 2 == 0
                            ? function.loadPointer(arguments, index)
                            : function.loadIndex(arguments, index))
                    .toList();
            IrValue factors = function.loadPointer(arguments, FACTORS);
            IrValue scale = function.splat(
                    function.cast(
                            "bitcast",
                            function.cast(
                                    "trunc",
                                    function.loadIndex(arguments, FACTORS),
                                    IrType.of(DType.signed(type.bytes()), 1)),
                            IrType.of(type, 1)),
                    lanes);
            IrValue sourceStep = function.multiply(groupCount, groupSize);
            function.forEach(IrValue.ofIndex(0), groupCount, 1, group -> {
                IrValue twiddles = function.offset(factors, type, function.apply("mul", group, 2L * (radix - 1)));
                IrValue groupStart = function.multiply(group, groupSize);
                function.forEach(IrValue.ofIndex(0), groupSize, 1, member -> {
                    IrValue index = function.add(groupStart, member);
                    prefetchVectors(function, arguments, index);
                    Supplier<IrValue> realSources = iterate(function, arrays, SOURCE, index, sourceStep);
                    Supplier<IrValue> imagSources = iterate(function, arrays, SOURCE + 2, index, sourceStep);
                    List<ComplexEmitter.Value> inputs = new ArrayList<>();
                    for (int j = 0; j < radix; j++) {
                        inputs.add(new ComplexEmitter.Value(
                                memory.load(type, realSources.get(), laneCount),
                                memory.load(type, imagSources.get(), laneCount)));
                    }
                    List<ComplexEmitter.Value> outputs = complex.transform(inputs);
                    IrValue first = function.add(function.apply("mul", groupStart, radix), member);
                    Supplier<IrValue> realTargets = iterate(function, arrays, TARGET, first, groupSize);
                    Supplier<IrValue> imagTargets = iterate(function, arrays, TARGET + 2, first, groupSize);
                    for (int k = 0; k < radix; k++) {
                        ComplexEmitter.Value output = outputs.get(k);
                        if (isLast) {
                            output = complex.scale(output, scale);
                        } else if (k > 0) {
                            IrValue twiddle = function.offset(twiddles, type, IrValue.ofIndex(2L * (k - 1)));
                            output = complex.multiply(output, complex.loadBroadcast(twiddle));
                        }
                        memory.storeUpTo(type, output.real(), realTargets.get(), laneCount);
                        memory.storeUpTo(type, output.imag(), imagTargets.get(), laneCount);
                    }
                });
            });
        }

        private void prefetchVectors(FunctionBuilder function, IrValue arguments, IrValue butterfly) {
            long bytes = (long) radix * lanes * type.bytes();
            function.runIf(function.isNonzero(function.loadIndex(arguments, PREFETCHED)), () -> {
                for (int index = PREFETCHED; index < PREFETCHED + 2; index++) {
                    IrValue base = function.loadPointer(arguments, index);
                    function.prefetch(advance(function, base, butterfly, IrValue.ofIndex(bytes)), bytes);
                }
            });
        }

        /** The addresses of evenly spaced elements of a part. Each is emitted on request, so that few are live at once. */
        private static Supplier<IrValue> iterate(
                FunctionBuilder function, List<IrValue> arrays, int part, IrValue first, IrValue step) {
            IrValue byteStep = function.multiply(step, arrays.get(part + 1));
            List<IrValue> addresses = new ArrayList<>();
            return () -> {
                addresses.add(
                        addresses.isEmpty()
                                ? advance(function, arrays.get(part), first, arrays.get(part + 1))
                                : function.offset(addresses.getLast(), DType.U8, byteStep));
                return addresses.getLast();
            };
        }
    }

    /**
     * Multiplies scratch element k by {@code w^(k * (FIRST_COLUMN + lane))}, between the two steps of a long transform.
     * The factor is the product of {@code w^(k * lane)} and two table entries for the high and the low bits of
     * {@code k * FIRST_COLUMN}, so that no table is much longer than the square root of the length.
     */
    record Twiddle(DType type, int lanes) implements FftSpec {
        public static final int ELEMENTS = 0;
        public static final int LENGTH = 1;
        public static final int FIRST_COLUMN = 2;
        public static final int LANE_FACTORS = 3;
        public static final int HIGH_FACTORS = 4;
        public static final int LOW_FACTORS = 5;
        public static final int LOW_BIT_COUNT = 6;

        @Override
        public String emit(Target target) {
            return ModuleBuilder.build(target, this::emitBody);
        }

        private void emitBody(FunctionBuilder function, IrValue arguments) {
            ComplexEmitter complex = new ComplexEmitter(function, type, lanes);
            IrValue bitCount = function.loadIndex(arguments, LOW_BIT_COUNT);
            IrValue pairBytes = IrValue.ofIndex(2L * type.bytes());
            IrValue elementBytes = IrValue.ofIndex(2L * lanes * type.bytes());
            function.forEach(IrValue.ofIndex(0), function.loadIndex(arguments, LENGTH), 1, index -> {
                IrValue power = function.multiply(index, function.loadIndex(arguments, FIRST_COLUMN));
                IrValue high = function.apply("lshr", power, bitCount);
                IrValue low = function.subtract(power, function.apply("shl", high, bitCount));
                ComplexEmitter.Value common = complex.multiply(
                        complex.loadBroadcast(
                                advance(function, function.loadPointer(arguments, HIGH_FACTORS), high, pairBytes)),
                        complex.loadBroadcast(
                                advance(function, function.loadPointer(arguments, LOW_FACTORS), low, pairBytes)));
                IrValue factors = advance(function, function.loadPointer(arguments, LANE_FACTORS), index, elementBytes);
                IrValue element = advance(function, function.loadPointer(arguments, ELEMENTS), index, elementBytes);
                ComplexEmitter.Value product =
                        complex.multiply(complex.load(element), complex.multiply(common, complex.load(factors)));
                complex.store(product, element);
            });
        }
    }

    /**
     * Writes the {@code PRODUCT_COUNT} products of two contiguous arrays, then zeros up to {@code TARGET_COUNT}. Each
     * array takes four arguments, as in {@link Pass}.
     */
    record Multiply(DType type, int lanes) implements FftSpec {
        public static final int SOURCE = 0;
        public static final int FACTORS = 4;
        public static final int TARGET = 8;
        public static final int PRODUCT_COUNT = 12;
        public static final int TARGET_COUNT = 13;

        @Override
        public String emit(Target target) {
            return ModuleBuilder.build(target, this::emitBody);
        }

        private void emitBody(FunctionBuilder function, IrValue arguments) {
            ComplexEmitter complex = new ComplexEmitter(function, type, lanes);
            VectorMemory memory = new VectorMemory(function, lanes);
            BiFunction<Integer, IrValue, IrValue> locate =
                    (part, index) -> locatePart(function, arguments, part, index);
            IrValue productCount = function.loadIndex(arguments, PRODUCT_COUNT);
            IrValue targetCount = function.loadIndex(arguments, TARGET_COUNT);
            function.forEach(IrValue.ofIndex(0), productCount, lanes, index -> {
                IrValue count = memory.countLanes(index, productCount);
                IntFunction<ComplexEmitter.Value> load = array -> new ComplexEmitter.Value(
                        memory.load(type, locate.apply(array, index), count),
                        memory.load(type, locate.apply(array + 2, index), count));
                ComplexEmitter.Value product = complex.multiply(load.apply(SOURCE), load.apply(FACTORS));
                memory.storeUpTo(type, product.real(), locate.apply(TARGET, index), count);
                memory.storeUpTo(type, product.imag(), locate.apply(TARGET + 2, index), count);
            });
            function.forEach(productCount, targetCount, lanes, index -> {
                IrValue count = memory.countLanes(index, targetCount);
                IrValue zeros = IrType.of(type, lanes).createZero();
                memory.storeUpTo(type, zeros, locate.apply(TARGET, index), count);
                memory.storeUpTo(type, zeros, locate.apply(TARGET + 2, index), count);
            });
        }
    }

    /**
     * Computes the half spectrum of 2m real values from the transform Z of the m complex values that pair them. With
     * {@code W = conj(Z[m - k])}, element k from 0 to m is {@code (Z[k] + W) / 2 + FACTORS[k] * (Z[k] - W)}.
     */
    record Unpack(DType type, int lanes) implements FftSpec {
        public static final int SOURCE = 0;
        public static final int TARGET = 1;
        public static final int HALF_LENGTH = 2;
        public static final int FACTORS = 3;

        /** The index that is read for m: 0, or m itself for the inverse, which takes conjugate factors. */
        public static final int LAST_INDEX = 4;

        @Override
        public String emit(Target target) {
            return ModuleBuilder.build(target, this::emitBody);
        }

        private void emitBody(FunctionBuilder function, IrValue arguments) {
            ComplexEmitter complex = new ComplexEmitter(function, type, lanes);
            IrValue half = function.loadIndex(arguments, HALF_LENGTH);
            IrValue source = function.loadPointer(arguments, SOURCE);
            IrValue elementBytes = IrValue.ofIndex(2L * lanes * type.bytes());
            IrValue zero = IrValue.ofIndex(0);
            UnaryOperator<IrValue> locate = index -> advance(
                    function,
                    source,
                    function.select(
                            function.compare("icmp eq", index, half), function.loadIndex(arguments, LAST_INDEX), index),
                    elementBytes);
            function.forEach(zero, function.apply("add", half, 1), 1, index -> {
                ComplexEmitter.Value value = complex.load(locate.apply(index));
                ComplexEmitter.Value mirror =
                        complex.conjugate(complex.load(locate.apply(function.subtract(half, index))));
                ComplexEmitter.Value factor = complex.loadBroadcast(function.offset(
                        function.loadPointer(arguments, FACTORS), type, function.apply("mul", index, 2)));
                complex.store(
                        complex.unpack(value, mirror, factor),
                        advance(function, function.loadPointer(arguments, TARGET), index, elementBytes));
            });
        }
    }

    /** Copies {@code COUNT} pairs of consecutive {@code VALUES} to the parts of an array, or back if {@code writesValues}. */
    record Pair(DType type, int lanes, boolean writesValues) implements FftSpec {
        public static final int PARTS = 0;
        public static final int VALUES = 4;
        public static final int COUNT = 5;

        @Override
        public String emit(Target target) {
            return ModuleBuilder.build(
                    target,
                    (function, arguments) ->
                            function.forEachVector(function.loadIndex(arguments, COUNT), lanes, index -> {
                                IrValue values = function.offset(
                                        function.loadPointer(arguments, VALUES), type, function.apply("mul", index, 2));
                                List<IrValue> halves =
                                        List.of(values, function.offset(values, type, IrValue.ofIndex(lanes)));
                                List<IrValue> parts = List.of(
                                        locatePart(function, arguments, PARTS, index),
                                        locatePart(function, arguments, PARTS + 2, index));
                                List<IrValue> sources = writesValues ? parts : halves;
                                IrValue first = function.load(IrType.of(type, lanes), sources.getFirst());
                                IrValue second = function.load(IrType.of(type, lanes), sources.getLast());
                                for (int output : new int[] {0, 1}) {
                                    IrValue shuffled = function.shuffle(
                                            first,
                                            second,
                                            lane -> writesValues
                                                    ? lane % 2 * lanes + (output * lanes + lane) / 2
                                                    : 2 * lane + output);
                                    function.store(shuffled, (writesValues ? halves : parts).get(output));
                                }
                            }));
        }
    }

    /**
     * The formula of {@link Unpack} for {@code COUNT} consecutive elements of one row. With conjugate factors it is its own
     * inverse. The factors are {@code FIRST_FACTOR} times the ratios, and element k is paired with {@code FIRST_MIRROR - k}.
     */
    record UnpackRow(DType type, int lanes) implements FftSpec {
        public static final int SOURCE = 0;
        public static final int TARGET = 4;
        public static final int COUNT = 8;
        public static final int FIRST_MIRROR = 9;
        public static final int FIRST_FACTOR = 10;
        public static final int REAL_RATIOS = 11;
        public static final int IMAG_RATIOS = 12;

        @Override
        public String emit(Target target) {
            return ModuleBuilder.build(target, this::emitBody);
        }

        private void emitBody(FunctionBuilder function, IrValue arguments) {
            ComplexEmitter complex = new ComplexEmitter(function, type, lanes);
            IrType vector = IrType.of(type, lanes);
            ComplexEmitter.Value firstFactor = complex.loadBroadcast(function.loadPointer(arguments, FIRST_FACTOR));
            IrValue mirrorStart = function.apply("sub", function.loadIndex(arguments, FIRST_MIRROR), lanes - 1);
            BiFunction<Integer, IrValue, IrValue> load =
                    (part, index) -> function.load(vector, locatePart(function, arguments, part, index));
            UnaryOperator<IrValue> reverse = value -> function.shuffle(value, value, lane -> lanes - 1 - lane);
            function.forEachVector(function.loadIndex(arguments, COUNT), lanes, index -> {
                IrValue mirrorIndex = function.subtract(mirrorStart, index);
                ComplexEmitter.Value value =
                        new ComplexEmitter.Value(load.apply(SOURCE, index), load.apply(SOURCE + 2, index));
                ComplexEmitter.Value mirror = complex.conjugate(new ComplexEmitter.Value(
                        reverse.apply(load.apply(SOURCE, mirrorIndex)),
                        reverse.apply(load.apply(SOURCE + 2, mirrorIndex))));
                ComplexEmitter.Value ratio = new ComplexEmitter.Value(
                        function.load(
                                vector, function.offset(function.loadPointer(arguments, REAL_RATIOS), type, index)),
                        function.load(
                                vector, function.offset(function.loadPointer(arguments, IMAG_RATIOS), type, index)));
                ComplexEmitter.Value result = complex.unpack(value, mirror, complex.multiply(firstFactor, ratio));
                function.store(result.real(), locatePart(function, arguments, TARGET, index));
                function.store(result.imag(), locatePart(function, arguments, TARGET + 2, index));
            });
        }
    }

    /**
     * Transposes between up to {@code lanes} contiguous rows and the lanes of vectors in scratch memory.
     *
     * @param spacing the distance between those vectors: 2 for one part of each element, or 1 to pair real values
     * @param prefetches whether it prefetches the rows of the next call
     */
    record Transpose(DType type, int lanes, boolean writesRows, int spacing, boolean prefetches) implements FftSpec {
        public static final int ROWS = 0;
        public static final int ROW_STRIDE = 1;
        public static final int ROW_COUNT = 2;
        public static final int LENGTH = 3;

        /** The address of the part in scratch memory, which is padded to a multiple of {@code lanes} elements. */
        public static final int ELEMENTS = 4;

        @Override
        public String emit(Target target) {
            return ModuleBuilder.build(target, this::emitBody);
        }

        private void emitBody(FunctionBuilder function, IrValue arguments) {
            VectorMemory memory = new VectorMemory(function, lanes);
            IrValue length = function.loadIndex(arguments, LENGTH);
            IrValue lastRow = function.apply("sub", function.loadIndex(arguments, ROW_COUNT), 1);
            // Unused lanes alias the last row. They are stored first, so that its own lane overwrites them.
            List<IrValue> rows = IntStream.range(0, lanes)
                    .mapToObj(lane -> advance(
                            function,
                            function.loadPointer(arguments, ROWS),
                            function.min(IrValue.ofIndex(lane), lastRow),
                            function.loadIndex(arguments, ROW_STRIDE)))
                    .toList();
            IrValue elements = function.loadPointer(arguments, ELEMENTS);
            function.forEach(IrValue.ofIndex(0), length, lanes, column -> {
                IrValue count = memory.countLanes(column, length);
                IrValue block = function.offset(elements, type, function.apply("mul", column, (long) spacing * lanes));
                IntFunction<IrValue> element =
                        index -> function.offset(block, type, IrValue.ofIndex((long) spacing * lanes * index));
                IrValue[] vectors = new IrValue[lanes];
                Arrays.setAll(
                        vectors,
                        index -> writesRows
                                ? function.load(IrType.of(type, lanes), element.apply(index))
                                : memory.load(type, function.offset(rows.get(index), type, column), count));
                if (prefetches) {
                    prefetchNextRows(function, arguments, column);
                }
                function.transpose(vectors);
                for (int index = lanes - 1; index >= 0; index--) {
                    if (writesRows) {
                        memory.storeUpTo(type, vectors[index], function.offset(rows.get(index), type, column), count);
                    } else {
                        function.store(vectors[index], element.apply(index));
                    }
                }
            });
        }

        /** The next call takes the following rows. The hardware does not prefetch them, because they are read by columns. */
        private void prefetchNextRows(FunctionBuilder function, IrValue arguments, IrValue column) {
            IrValue nextRows = advance(
                    function,
                    function.loadPointer(arguments, ROWS),
                    IrValue.ofIndex(lanes),
                    function.loadIndex(arguments, ROW_STRIDE));
            IrValue block = function.offset(nextRows, type, function.apply("mul", column, lanes));
            function.prefetch(block, (long) lanes * lanes * type.bytes());
        }
    }
}
