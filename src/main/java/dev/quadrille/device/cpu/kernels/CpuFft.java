package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.LruCache;
import dev.quadrille.device.FftLengths;
import dev.quadrille.device.FftLibrary;
import dev.quadrille.device.Memory;
import dev.quadrille.device.cpu.codegen.FftSpec;
import dev.quadrille.device.cpu.kernels.LaneFft.Operand;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.device.cpu.runtime.Worker;
import dev.quadrille.graph.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Chooses how the sequences of a transform fill the vector lanes, and divides them among the threads. */
public final class CpuFft implements FftLibrary {
    private static final int MAX_CACHED_PLANS = 32;

    /** The largest butterfly. A length with a larger prime factor uses {@link BluesteinFft}. */
    private static final int MAX_RADIX = 31;

    /** The longest transform along an axis other than the last, which bounds the scratch memory. */
    private static final long MAX_STRIDED_LENGTH = 1 << 13;

    /** Fewer adjacent sequences than this leave most vector lanes unused. */
    private static final long MIN_STRIDED_COUNT = 4;

    /** With {@link #MAX_CACHED_CHIRPS}, it bounds the tables of {@link BluesteinFft}, which take 48 bytes per point. */
    private static final long MAX_CHIRP_LENGTH = 1 << 21;

    private static final int MAX_CACHED_CHIRPS = 4;

    /** A shorter sequence cannot be split into two factors that fill a vector. */
    private static final long MIN_FOUR_STEP_LENGTH = 32;

    /** Up to this length, a vector of rows stays in cache, and is faster than one row at a time. */
    private static final long MAX_BATCHED_LENGTH = 1024;

    /** Up to this length, one task runs both steps of a row, while the row is in cache. */
    private static final long MAX_ROW_TASK_LENGTH = 1 << 15;

    private static final long MIN_TASK_ELEMENTS = 1 << 13;

    /** The cost of one element, in additions. */
    private static final double ELEMENT_WORK = 32;

    /** The imaginary parts of real input: one vector, read with stride 0. */
    private static final MemorySegment ZEROS =
            Arena.global().allocate(NativeMemory.CACHE_LINE_BYTES, NativeMemory.CACHE_LINE_BYTES);

    private enum Strategy {
        COLUMNS,
        ROWS,
        REAL_ROWS,
        INVERSE_REAL_ROWS,
        FOUR_STEP
    }

    private record FftPlanKey(DType type, long length, Strategy strategy) {}

    private record ChirpKey(DType type, long length) {}

    private record RealKey(DType type, long length, boolean isInverse) {}

    /** The numbers of elements before and after the transformed axis. */
    private record Batch(long outerCount, long innerCount) {}

    @FunctionalInterface
    private interface FftPlan {
        void run(Batch batch, Operand source, Operand target, double scale);
    }

    @FunctionalInterface
    private interface BlockAction {
        void run(Worker worker, long[] arguments, long block);
    }

    private final FunctionCache functions;
    private final ThreadPool pool;
    private final LruCache<FftPlanKey, FftPlan> plans = new LruCache<>(MAX_CACHED_PLANS);
    private final LruCache<RealKey, RealFft> realPlans = new LruCache<>(MAX_CACHED_PLANS);
    private final LruCache<ChirpKey, BluesteinFft> chirpPlans = new LruCache<>(MAX_CACHED_CHIRPS);

    public CpuFft(FunctionCache functions, ThreadPool pool) {
        this.functions = functions;
        this.pool = pool;
    }

    @Override
    public Layout getLayout() {
        return Layout.PLANAR;
    }

    @Override
    public boolean supports(Problem problem) {
        if (problem.kind() == Kind.HALF_SPECTRUM || problem.kind() == Kind.REAL_INVERSE) {
            long length = problem.getLength();
            return problem.innerCount() == 1
                    && length % 2 == 0
                    && (hasRealLanes(problem) || (length >= RealFft.MIN_LENGTH && supportsRows(length / 2)));
        }
        long innerCount = problem.innerCount();
        for (long length : problem.lengths().reversed()) {
            if (innerCount == 1 ? !supportsRows(length) : !fillsLanes(length, innerCount)) {
                return false;
            }
            innerCount *= length;
        }
        return true;
    }

    @Override
    public void transform(Problem problem, List<Memory> input, List<Memory> result, LongFunction<Memory> scratch) {
        DType type = problem.type();
        Operand source = locateParts(type, input, problem.kind() == Kind.INVERSE);
        Operand target = locateParts(type, result, problem.kind() == Kind.INVERSE);
        if (problem.kind() == Kind.FORWARD || problem.kind() == Kind.INVERSE) {
            transformAxes(problem, source, target, scratch);
        } else if (hasRealLanes(problem)) {
            getPlan(type, problem.getLength(), Strategy.REAL_ROWS)
                    .run(new Batch(problem.outerCount(), 1), source, target, 1);
        } else if (input.size() == 2 && fillsLanes(problem.getLength(), problem.outerCount())) {
            getPlan(type, problem.getLength(), Strategy.INVERSE_REAL_ROWS)
                    .run(
                            new Batch(problem.outerCount(), 1),
                            source,
                            new Operand(target.real(), target.realStride(), 0, 0),
                            2.0 / problem.getLength());
        } else {
            boolean isInverse = problem.kind() == Kind.REAL_INVERSE;
            realPlans
                    .get(
                            new RealKey(type, problem.getLength(), isInverse),
                            key -> compile(context ->
                                    new RealFft(type, key.length(), isInverse, createRowTransform(type), context)))
                    .run(
                            problem.outerCount(),
                            (isInverse ? target : source).real(),
                            isInverse ? source : target,
                            scratch);
        }
    }

    /** Transforms the last axis into {@code target}, then each earlier one in place. */
    private void transformAxes(Problem problem, Operand source, Operand target, LongFunction<Memory> scratch) {
        long outerCount = problem.outerCount() * problem.getLength();
        long innerCount = problem.innerCount();
        Operand current = source;
        for (int axis = problem.lengths().size() - 1; axis >= 0; axis--) {
            long length = problem.lengths().get(axis);
            outerCount /= length;
            double scale = problem.kind() == Kind.INVERSE ? 1.0 / length : 1;
            transformAxis(problem.type(), length, new Batch(outerCount, innerCount), current, target, scale, scratch);
            current = target;
            innerCount *= length;
        }
    }

    private void transformAxis(
            DType type,
            long length,
            Batch batch,
            Operand source,
            Operand target,
            double scale,
            LongFunction<Memory> scratch) {
        if (FftLengths.isSmooth(length, MAX_RADIX)) {
            getPlan(type, length, chooseStrategy(type, length, batch)).run(batch, source, target, scale);
        } else {
            chirpPlans
                    .get(
                            new ChirpKey(type, length),
                            _ -> compile(context ->
                                    new BluesteinFft(type, length, createRowTransform(type), context, scratch)))
                    .run(batch.outerCount(), source, target, scale, scratch);
        }
    }

    private PlanarRows.RowTransform createRowTransform(DType type) {
        return (rowCount, length, source, target, scale, scratch) ->
                transformAxis(type, length, new Batch(rowCount, 1), source, target, scale, scratch);
    }

    private static boolean supportsRows(long length) {
        return length <= MAX_CHIRP_LENGTH || FftLengths.isSmooth(length, MAX_RADIX);
    }

    private static boolean hasRealLanes(Problem problem) {
        return problem.kind() == Kind.HALF_SPECTRUM
                && problem.getLength() >= 4
                && fillsLanes(problem.getLength(), problem.outerCount());
    }

    /** Whether {@code count} sequences of {@code length} suit a {@link LaneFft}, with one in each lane. */
    private static boolean fillsLanes(long length, long count) {
        return count >= MIN_STRIDED_COUNT && length <= MAX_STRIDED_LENGTH && FftLengths.isSmooth(length, MAX_RADIX);
    }

    private static Operand locateParts(DType type, List<Memory> parts, boolean isSwapped) {
        long real = parts.getFirst().getHostAddress();
        Operand operand = parts.size() == 1
                ? new Operand(real, type.bytes(), ZEROS.address(), 0)
                : new Operand(real, type.bytes(), parts.getLast().getHostAddress(), type.bytes());
        return isSwapped ? operand.swapParts() : operand;
    }

    /** Calls a {@link FftSpec.Transpose} for each part of {@code rows} that is not constant. */
    static void transpose(
            KernelFunction function, long[] arguments, Operand rows, Operand scratch, long rowCount, long length) {
        arguments[FftSpec.Transpose.ROW_COUNT] = rowCount;
        arguments[FftSpec.Transpose.LENGTH] = length;
        for (int part = 0; part < 2; part++) {
            arguments[FftSpec.Transpose.ROWS] = part == 0 ? rows.real() : rows.imag();
            arguments[FftSpec.Transpose.ROW_STRIDE] = length * (part == 0 ? rows.realStride() : rows.imagStride());
            arguments[FftSpec.Transpose.ELEMENTS] = part == 0 ? scratch.real() : scratch.imag();
            if (arguments[FftSpec.Transpose.ROW_STRIDE] != 0) {
                function.call(arguments);
            }
        }
    }

    private Strategy chooseStrategy(DType type, long length, Batch batch) {
        if (batch.innerCount() > 1) {
            return Strategy.COLUMNS;
        }
        boolean fillsVector =
                batch.outerCount() * type.bytes() >= functions.getTarget().getVectorBytes();
        return length < MIN_FOUR_STEP_LENGTH || (fillsVector && length <= MAX_BATCHED_LENGTH)
                ? Strategy.ROWS
                : Strategy.FOUR_STEP;
    }

    private FftPlan getPlan(DType type, long length, Strategy strategy) {
        return plans.get(new FftPlanKey(type, length, strategy), this::createPlan);
    }

    private FftPlan createPlan(FftPlanKey key) {
        return compile(context -> switch (key.strategy()) {
            case COLUMNS -> planColumns(key.type(), key.length(), context);
            case ROWS -> planRows(key.type(), key.length(), context);
            case REAL_ROWS -> planRealRows(key.type(), key.length(), context);
            case INVERSE_REAL_ROWS -> planInverseRealRows(key.type(), key.length(), context);
            case FOUR_STEP -> planFourStep(key.type(), key.length(), context);
        });
    }

    /** Creates a plan with {@code planner}, and starts to compile the functions that it calls. */
    private <T> T compile(Function<KernelContext, T> planner) {
        KernelContext context = new KernelContext(functions.getTarget(), pool);
        T plan = planner.apply(context);
        context.getFunctions().forEach(function -> function.startCompilation(functions));
        return plan;
    }

    private FftPlan planColumns(DType type, long length, KernelContext context) {
        LaneFft fft = new LaneFft(type, length, context);
        int lanes = context.getRegisterLanes(type);
        return (batch, source, target, scale) -> {
            long width = batch.innerCount();
            long blocksPerPage = Math.ceilDiv(width, lanes);
            runBlocks(batch.outerCount() * blocksPerPage, length * lanes, (worker, arguments, block) -> {
                long column = block % blocksPerPage * lanes;
                long offset = (block / blocksPerPage * length * width + column) * type.bytes();
                fft.run(
                        worker,
                        arguments,
                        source.advance(offset).scaleStrides(width),
                        target.advance(offset).scaleStrides(width),
                        Math.min(lanes, width - column),
                        scale);
            });
        };
    }

    private FftPlan planRows(DType type, long length, KernelContext context) {
        LaneFft fft = new LaneFft(type, length, context);
        int lanes = context.getRegisterLanes(type);
        KernelFunction readRows = context.addFunction(new FftSpec.Transpose(type, lanes, false, 2, false));
        KernelFunction writeRows = context.addFunction(new FftSpec.Transpose(type, lanes, true, 2, false));
        return (batch, source, target, scale) ->
                runBlocks(Math.ceilDiv(batch.outerCount(), lanes), length * lanes, (worker, arguments, block) -> {
                    long offset = block * lanes * length * type.bytes();
                    long rowCount = Math.min(lanes, batch.outerCount() - block * lanes);
                    Operand scratch = fft.getScratch(worker, 0);
                    Operand result = fft.getScratchTarget(worker);
                    transpose(readRows, arguments, source.advance(offset), scratch, rowCount, length);
                    fft.run(
                            worker,
                            arguments,
                            keepConstantParts(scratch, source),
                            result,
                            rowCount,
                            scale,
                            source.advance(offset + lanes * length * type.bytes()),
                            target.advance(offset));
                    transpose(writeRows, arguments, target.advance(offset), result, rowCount, length);
                });
    }

    /** Consecutive real values form the parts of a complex sequence of half the length. */
    private FftPlan planRealRows(DType type, long length, KernelContext context) {
        long half = length / 2;
        LaneFft fft = new LaneFft(type, half, context);
        int lanes = context.getRegisterLanes(type);
        KernelFunction readRows = context.addFunction(new FftSpec.Transpose(type, lanes, false, 1, false));
        KernelFunction unpack = context.addFunction(new FftSpec.Unpack(type, lanes));
        KernelFunction writeRows = context.addFunction(new FftSpec.Transpose(type, lanes, true, 2, false));
        MemorySegment factors = RealFft.createFactors(type, length, false, half + 1, 0, 1);
        return (batch, source, target, scale) ->
                runBlocks(Math.ceilDiv(batch.outerCount(), lanes), half * lanes, (worker, arguments, block) -> {
                    long firstRow = block * lanes;
                    long rowCount = Math.min(lanes, batch.outerCount() - firstRow);
                    Operand packed = fft.getScratch(worker, 0);
                    Operand transformed = fft.getScratchTarget(worker);
                    Operand spectrum = fft.getSpareScratch(worker);
                    Operand output = target.advance(firstRow * (half + 1) * type.bytes());
                    transpose(
                            readRows,
                            arguments,
                            source.advance(firstRow * length * type.bytes()),
                            packed,
                            rowCount,
                            length);
                    fft.run(
                            worker,
                            arguments,
                            packed,
                            transformed,
                            rowCount,
                            scale,
                            source.advance((firstRow + lanes) * length * type.bytes())
                                    .splitReal(lanes * half * type.bytes()),
                            output);
                    callUnpack(unpack, arguments, transformed, spectrum, half, 0, factors);
                    transpose(writeRows, arguments, output, spectrum, rowCount, half + 1);
                });
    }

    /** The steps of {@link #planRealRows} in reverse. */
    private FftPlan planInverseRealRows(DType type, long length, KernelContext context) {
        long half = length / 2;
        LaneFft fft = new LaneFft(type, half, context);
        int lanes = context.getRegisterLanes(type);
        KernelFunction readRows = context.addFunction(new FftSpec.Transpose(type, lanes, false, 2, false));
        KernelFunction unpack = context.addFunction(new FftSpec.Unpack(type, lanes));
        KernelFunction writeRows = context.addFunction(new FftSpec.Transpose(type, lanes, true, 1, false));
        MemorySegment factors = RealFft.createFactors(type, length, true, half + 1, 0, 1);
        return (batch, source, target, scale) ->
                runBlocks(Math.ceilDiv(batch.outerCount(), lanes), half * lanes, (worker, arguments, block) -> {
                    long firstRow = block * lanes;
                    long rowCount = Math.min(lanes, batch.outerCount() - firstRow);
                    Operand spectrum = fft.getScratch(worker, 1);
                    Operand packed = fft.getScratch(worker, 0);
                    Operand pairs = fft.getScratchTarget(worker);
                    Operand output = target.advance(firstRow * length * type.bytes());
                    transpose(
                            readRows,
                            arguments,
                            source.advance(firstRow * (half + 1) * type.bytes()),
                            spectrum,
                            rowCount,
                            half + 1);
                    // The imaginary parts of the lowest and the highest frequency are ignored.
                    NativeMemory.copy(ZEROS.address(), spectrum.imag(), (long) lanes * type.bytes());
                    NativeMemory.copy(
                            ZEROS.address(),
                            spectrum.imag() + half * spectrum.imagStride(),
                            (long) lanes * type.bytes());
                    callUnpack(unpack, arguments, spectrum, packed, half, half, factors);
                    fft.run(
                            worker,
                            arguments,
                            packed.swapParts(),
                            pairs.swapParts(),
                            rowCount,
                            scale,
                            source.advance((firstRow + lanes) * (half + 1) * type.bytes()),
                            output.splitReal(lanes * half * type.bytes()));
                    transpose(writeRows, arguments, output, pairs, rowCount, length);
                });
    }

    private static void callUnpack(
            KernelFunction unpack,
            long[] arguments,
            Operand source,
            Operand target,
            long half,
            long lastIndex,
            MemorySegment factors) {
        arguments[FftSpec.Unpack.SOURCE] = source.real();
        arguments[FftSpec.Unpack.TARGET] = target.real();
        arguments[FftSpec.Unpack.HALF_LENGTH] = half;
        arguments[FftSpec.Unpack.LAST_INDEX] = lastIndex;
        arguments[FftSpec.Unpack.FACTORS] = factors.address();
        unpack.call(arguments);
    }

    private FftPlan planFourStep(DType type, long length, KernelContext context) {
        FourStepFft fft = new FourStepFft(type, length, context);
        long rowBytes = length * type.bytes();
        long firstCount = fft.countBlocks(true);
        long secondCount = fft.countBlocks(false);
        return (batch, source, target, scale) -> {
            BlockAction firstStep = (worker, arguments, block) -> {
                long offset = block / firstCount * rowBytes;
                fft.runFirstStep(worker, arguments, source.advance(offset), target.advance(offset), block % firstCount);
            };
            BlockAction secondStep = (worker, arguments, block) -> fft.runSecondStep(
                    worker, arguments, target.advance(block / secondCount * rowBytes), block % secondCount, scale);
            if (length > MAX_ROW_TASK_LENGTH || batch.outerCount() < pool.getThreadCount()) {
                runBlocks(batch.outerCount() * firstCount, length / firstCount, firstStep);
                runBlocks(batch.outerCount() * secondCount, length / secondCount, secondStep);
                return;
            }
            runBlocks(batch.outerCount(), length, (worker, arguments, row) -> {
                for (long block = 0; block < firstCount; block++) {
                    firstStep.run(worker, arguments, row * firstCount + block);
                }
                for (long block = 0; block < secondCount; block++) {
                    secondStep.run(worker, arguments, row * secondCount + block);
                }
            });
        };
    }

    private void runBlocks(long blockCount, long blockElements, BlockAction action) {
        long blocksPerTask = Math.ceilDiv(MIN_TASK_ELEMENTS, blockElements);
        pool.run(Math.ceilDiv(blockCount, blocksPerTask), ELEMENT_WORK * blockCount * blockElements, (worker, task) -> {
            long[] arguments = new long[FftSpec.ARGUMENT_COUNT];
            long end = Math.min(blockCount, (task + 1) * blocksPerTask);
            for (long block = task * blocksPerTask; block < end; block++) {
                action.run(worker, arguments, block);
            }
        });
    }

    /** {@code scratch}, except for a part of {@code source} that is constant and so was not copied. */
    private static Operand keepConstantParts(Operand scratch, Operand source) {
        Operand real = source.realStride() == 0 ? source : scratch;
        Operand imag = source.imagStride() == 0 ? source : scratch;
        return new Operand(real.real(), real.realStride(), imag.imag(), imag.imagStride());
    }
}
