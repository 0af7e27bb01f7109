package dev.quadrille.device.cpu.kernels;

import static dev.quadrille.device.cpu.codegen.SequentialLoopSpec.MAX_UNROLLED_ELEMENTS;

import dev.quadrille.compiler.Counters;
import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.LoopTransforms;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.LoopExecutable;
import dev.quadrille.device.cpu.codegen.SequentialLoopSpec;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Runs a loop of small operands as one native function. Stages of a few elements are unrolled into it. For any other
 * kernel, this class records the native calls that its executable makes, and the function repeats them in each iteration.
 * So only kernels that do all their work in generated functions, whatever the data, can be part of it.
 */
public final class NativeLoop implements LoopExecutable {
    /** The additions in one native call, which take about a millisecond. */
    private static final double BATCH_COST = 1 << 21;

    /** The estimated cost of a stage besides its elements, in additions. */
    private static final double STAGE_COST = 8;

    /** The stages of a fused kernel run separately up to this size, at which each is one block in either case. */
    private static final long MAX_SEPARATE_ELEMENTS = 1 << 12;

    /** Limits the compile time. Stages beyond this total cost are called instead of unrolled. */
    private static final double MAX_UNROLLED_COST = 1 << 15;

    private static final long MAX_UNROLLED_TERMS = 1024;

    /** A larger capture stays in memory, because it would only be spilled from the registers. */
    private static final long MAX_PRELOADED_ELEMENTS = 32;

    /** A kernel whose calls are listed from argument {@code header}. */
    private record CalledKernel(Executable executable, int header) {}

    /** The argument that holds the plan's scalar {@code slot}. */
    private record ScalarArgument(int index, int slot) {}

    private final SequentialLoop loop;
    private final BiFunction<Kernel, KernelContext, Executable> executableFactory;
    private final KernelContext context;
    private final Counters counters;
    private final List<SequentialLoopSpec.Step> steps = new ArrayList<>();
    private final List<CalledKernel> calledKernels = new ArrayList<>();
    private final List<ScalarArgument> scalars = new ArrayList<>();

    /** The buffers that unrolled stages and copies access, and those that must be in memory. */
    private final Set<Integer> accessedBuffers = new HashSet<>();

    private final Set<Integer> memoryBuffers = new HashSet<>();
    private final int[] addressedBuffers;
    private final KernelFunction function;
    private final int fixedArgumentCount;
    private double unrolledCost;
    private long[] arguments = new long[0];
    private int argumentCount;

    /** @param pool a pool of one thread, whose scratch memory the recorded calls use */
    public NativeLoop(
            SequentialLoop loop,
            BiFunction<Kernel, KernelContext, Executable> executableFactory,
            FunctionCache cache,
            ThreadPool pool,
            Counters counters) {
        this.loop = loop;
        this.executableFactory = executableFactory;
        this.context = new KernelContext(cache.getTarget(), pool);
        this.counters = counters;
        appendArguments(new long[SequentialLoopSpec.BUFFERS + loop.buffers().size()]);
        loop.kernels().forEach(this::addKernel);
        this.fixedArgumentCount = argumentCount;
        context.getFunctions()
                .forEach(callee -> callee.setRecorder((target, values) -> {
                    appendArguments(target.getAddress(), values.length);
                    appendArguments(values);
                }));
        Set<Integer> temporaries = loop.findTemporaries();
        SequentialLoopSpec spec = createSpec(temporaries);
        this.addressedBuffers = Stream.concat(
                        accessedBuffers.stream(), loop.stacks().stream().map(SequentialLoop.Copy::target))
                .filter(buffer ->
                        !temporaries.contains(buffer) || !spec.registerBuffers().contains(buffer))
                .mapToInt(Integer::intValue)
                .toArray();
        this.function = context.addFunction(spec);
        context.getFunctions().reversed().forEach(each -> each.startCompilation(cache));
    }

    /** Whether all kernels of {@code loop} are small, and make only calls that can be recorded. */
    public static boolean isSuitable(SequentialLoop loop) {
        return loop.kernels().stream().allMatch(RecordedCall::isRecordable);
    }

    @Override
    public long getBatchSize() {
        double cost = STAGE_COST * (1 + steps.size())
                + loop.kernels().stream().mapToDouble(Plan::estimateCost).sum();
        for (SequentialLoop.Copy stack : loop.stacks()) {
            cost += (double) loop.buffers().get(stack.source()).size();
        }
        return (long) Math.ceil(BATCH_COST / cost);
    }

    @Override
    public void run(ExecutionFrame frame, long begin, long end) {
        // The first recording may move the worker's scratch memory, which invalidates its earlier calls.
        recordCalls(frame);
        recordCalls(frame);
        arguments[SequentialLoopSpec.BEGIN] = begin;
        arguments[SequentialLoopSpec.END] = end;
        for (int buffer : addressedBuffers) {
            arguments[SequentialLoopSpec.BUFFERS + buffer] =
                    Objects.requireNonNull(frame.getBuffer(buffer).onHost()).address();
        }
        for (ScalarArgument scalar : scalars) {
            arguments[scalar.index] = frame.getScalarBits(scalar.slot);
        }
        counters.countLaunch();
        function.call(arguments);
        Reference.reachabilityFence(this);
    }

    private void recordCalls(ExecutionFrame frame) {
        argumentCount = fixedArgumentCount;
        for (CalledKernel kernel : calledKernels) {
            arguments[kernel.header] = argumentCount;
            kernel.executable.run(frame);
            arguments[kernel.header + 1] = argumentCount;
        }
    }

    private void addKernel(Kernel kernel) {
        if (!(kernel instanceof Kernel.Fused fused)
                || fused.stages().stream().anyMatch(stage -> countElements(stage) > MAX_SEPARATE_ELEMENTS)) {
            addCalls(kernel);
            return;
        }
        for (Stage stage : BufferAccess.getAllStages(fused)) {
            Kernel alone = new Kernel.Fused(List.of(stage), Set.of(), List.of());
            if (!isUnrollable(stage) || unrolledCost + Plan.estimateCost(alone) > MAX_UNROLLED_COST) {
                addCalls(alone);
                continue;
            }
            unrolledCost += Plan.estimateCost(alone);
            accessedBuffers.addAll(BufferAccess.getAccessSet(alone));
            steps.add(
                    stage instanceof LoopNest nest
                            ? unroll(nest)
                            : new SequentialLoopSpec.UnrolledMatmul((Matmul) stage));
        }
    }

    private void addCalls(Kernel kernel) {
        int header = appendArguments(0, 0);
        steps.add(new SequentialLoopSpec.Calls(header));
        calledKernels.add(new CalledKernel(executableFactory.apply(kernel, context), header));
        memoryBuffers.addAll(BufferAccess.getAccessSet(kernel));
    }

    private static long countElements(Stage stage) {
        return stage instanceof LoopNest nest ? nest.elementCount() : stage.rows() * ((Matmul) stage).cols();
    }

    /** An unrolled reduction cannot reproduce the order of the additions in the packed layout. */
    private static boolean isUnrollable(Stage stage) {
        if (stage instanceof LoopNest nest) {
            return nest.elementCount() <= MAX_UNROLLED_ELEMENTS
                    && (nest.hasOnlyStores() || LoopLayout.choose(nest) != LoopLayout.PACKED);
        }
        return countElements(stage) <= MAX_UNROLLED_ELEMENTS
                && countElements(stage) * ((Matmul) stage).innerSize() <= MAX_UNROLLED_TERMS;
    }

    /** Moves the scalars and constants of {@code nest} to the arguments, so that the code does not depend on them. */
    private SequentialLoopSpec.UnrolledNest unroll(LoopNest original) {
        LoopLayout layout = LoopLayout.choose(original);
        LoopNest nest = switch (original.hasOnlyStores() ? LoopLayout.DIRECT : layout) {
            case DIRECT, PACKED -> original;
            case FLAT -> LoopTransforms.flatten(original);
            case TRANSPOSED -> LoopTransforms.transpose(original);
        };
        List<LoopInput> inputs = new ArrayList<>();
        for (LoopInput input : nest.inputs()) {
            inputs.add(
                    switch (input) {
                        case LoopInput.Constant constant ->
                            new LoopInput.Scalar(input.type(), appendArguments(constant.bits()));
                        case LoopInput.Scalar scalar -> {
                            scalars.add(new ScalarArgument(argumentCount, scalar.slot()));
                            yield new LoopInput.Scalar(input.type(), appendArguments(0));
                        }
                        case LoopInput.Table table -> {
                            memoryBuffers.add(table.buffer());
                            yield input;
                        }
                        case LoopInput.Load _, LoopInput.Index _ -> input;
                    });
        }
        return new SequentialLoopSpec.UnrolledNest(
                new LoopNest(nest.rows(), nest.cols(), inputs, nest.body(), nest.sinks()),
                new LoopNestPlan(original, layout, context.getTarget()).getSpec());
    }

    private SequentialLoopSpec createSpec(Set<Integer> temporaries) {
        Set<Integer> copiedBuffers = new HashSet<>();
        loop.carries().forEach(carry -> copiedBuffers.addAll(List.of(carry.source(), carry.target())));
        loop.stacks().forEach(stack -> copiedBuffers.add(stack.source()));
        if (loop.hasCondition()) {
            copiedBuffers.add(loop.condition());
        }
        accessedBuffers.addAll(copiedBuffers);
        Map<Integer, SequentialLoop.BufferType> sizes = new HashMap<>();
        Set<Integer> registerBuffers = new HashSet<>();
        for (int buffer : accessedBuffers) {
            boolean isCapture = !temporaries.contains(buffer) && !copiedBuffers.contains(buffer);
            if (!memoryBuffers.contains(buffer)
                    && loop.buffers().get(buffer).size()
                            <= (isCapture ? MAX_PRELOADED_ELEMENTS : MAX_UNROLLED_ELEMENTS)) {
                registerBuffers.add(buffer);
            }
            if (registerBuffers.contains(buffer) || copiedBuffers.contains(buffer)) {
                sizes.put(buffer, loop.buffers().get(buffer));
            }
        }
        return new SequentialLoopSpec(steps, sizes, registerBuffers, loop.carries(), loop.stacks(), loop.condition());
    }

    /** Returns the index of the first of {@code values}. */
    private int appendArguments(long... values) {
        if (argumentCount + values.length > arguments.length) {
            arguments = Arrays.copyOf(arguments, 2 * (argumentCount + values.length));
        }
        System.arraycopy(values, 0, arguments, argumentCount, values.length);
        argumentCount += values.length;
        return argumentCount - values.length;
    }
}
