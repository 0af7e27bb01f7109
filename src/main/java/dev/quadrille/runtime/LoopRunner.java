package dev.quadrille.runtime;

import dev.quadrille.device.Buffer;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.LoopDefinition;
import dev.quadrille.graph.LoopTrace;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Views;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs compiled loops. A loop is evaluated when it is called, unless it is inside the body of another. */
public final class LoopRunner {
    /** A nested loop is unrolled into the outer body if that adds at most this many nodes. */
    private static final long MAX_UNROLLED_NODES = 1024;

    private final DeviceContexts contexts;
    private final GraphEvaluator evaluator;

    LoopRunner(DeviceContexts contexts, GraphEvaluator evaluator) {
        this.contexts = contexts;
        this.evaluator = evaluator;
    }

    /** Returns the results of {@code loop} on {@code operands}. They are materialized unless an operand is symbolic. */
    public List<Node> run(LoopDefinition loop, List<Node> operands) {
        if (operands.stream().anyMatch(Node::isSymbolic)) {
            if (LoopTrace.findCurrent() == null) {
                throw LoopTrace.createReadError();
            }
            boolean isShort = loop.count() > 0
                    && loop.count() <= MAX_UNROLLED_NODES / (1 + loop.body().getStatementCount());
            return isShort ? unroll(loop, operands) : loop.createResults(operands);
        }
        List<Node> results = loop.createResults(operands);
        List<Node> states = loop.selectStates(operands);
        DeviceHandle device = states.getFirst().device();
        boolean fitsOnePlan = loop.count() > 0
                && loop.body().fitsOnePlan(device)
                && states.stream().anyMatch(state -> state.size() > 0)
                && results.stream().allMatch(result -> result.device() == device);
        return evaluator.runAllocating(
                device, results.stream().mapToLong(Node::bytes).sum(), () -> {
                    evaluator.evaluate(states);
                    List<Node> inputs = new ArrayList<>(operands);
                    List<Buffer> buffers = fitsOnePlan
                            ? runCompiled(loop, operands, results, inputs)
                            : replay(loop, operands, results);
                    for (int index = 0; index < results.size(); index++) {
                        BufferStorage.attach(
                                results.get(index), getContext(results.get(index)), buffers.get(index), null);
                    }
                    contexts.retention()
                            .recordEvaluation(
                                    results, operands.size() + loop.body().getStatementCount(), inputs);
                    return results;
                });
    }

    private List<Node> unroll(LoopDefinition loop, List<Node> operands) {
        List<Node> states = loop.selectStates(operands);
        List<List<Node>> iterations = new ArrayList<>();
        for (long iteration = 0; iteration < loop.count(); iteration++) {
            iterations.add(applyBody(loop, iteration, states, operands));
            states = loop.selectStates(iterations.getLast());
        }
        List<Node> results = new ArrayList<>(states);
        for (LoopDefinition.StackedValue value : loop.stackedValues()) {
            List<Node> rows = new ArrayList<>();
            List<StridedRegion> regions = new ArrayList<>();
            for (List<Node> values : iterations) {
                regions.add(StridedRegion.ofBlock(rows.size(), 0, value.size()));
                rows.add(Views.reshape(values.get(results.size()), 1, value.size()));
            }
            results.add(Views.insertSlices(value.dtype(), loop.count(), value.size(), rows, regions));
        }
        return results;
    }

    /** Returns a buffer for each of {@code results}, and adds the materialized captures to {@code inputs}. */
    private List<Buffer> runCompiled(LoopDefinition loop, List<Node> operands, List<Node> results, List<Node> inputs) {
        DeviceContext context = getContext(operands.getFirst());
        IterationGraph graph = new IterationGraph(loop, operands);
        ExecutableLoop executable =
                context.loopCache.get(graph.getSignature(), key -> new ExecutableLoop(context, key));
        List<Node> captures = List.copyOf(graph.getCapturesByInput().values());
        evaluator.evaluate(captures);
        inputs.addAll(captures);
        try (LoopFrame frame = new LoopFrame(context.pool(), executable.getLoop(), graph.getNodes())) {
            graph.getCapturesByInput()
                    .forEach((input, capture) -> frame.borrow(
                            graph.getBufferIndex(input),
                            evaluator.getRowMajorStorage(capture).buffer()));
            for (IterationGraph.State state : graph.getStates()) {
                if (state.input().size() > 0) {
                    frame.adopt(graph.getBufferIndex(state.input()), evaluator.copyToNewBuffer(state.initial()));
                }
            }
            int[] resultBuffers = new int[results.size()];
            int stackCount = 0;
            for (int index = 0; index < resultBuffers.length; index++) {
                if (results.get(index).size() > 0 && index < loop.stateCount()) {
                    resultBuffers[index] =
                            graph.getBufferIndex(graph.getStates().get(index).input());
                } else if (results.get(index).size() > 0) {
                    resultBuffers[index] =
                            executable.getLoop().stacks().get(stackCount++).target();
                    frame.adopt(
                            resultBuffers[index],
                            context.allocate(results.get(index).bytes()));
                }
            }
            runBatches(loop, graph, executable, frame, context);
            return IntStream.range(0, results.size())
                    .mapToObj(index ->
                            results.get(index).size() == 0 ? context.allocate(0) : frame.detach(resultBuffers[index]))
                    .toList();
        }
    }

    private void runBatches(
            LoopDefinition loop,
            IterationGraph graph,
            ExecutableLoop executable,
            LoopFrame frame,
            DeviceContext context) {
        for (long next = 0; next < loop.count(); ) {
            Interrupts.throwIfInterrupted(loop.operation());
            if (loop.hasCondition()
                    && !context.readFlag(frame.getBuffer(executable.getLoop().condition()))) {
                return;
            }
            long begin = next;
            long end = begin + Math.min(executable.getBatchSize(), loop.count() - begin);
            if (contexts.profiler().isRecording()) {
                double seconds = context.device().measureSeconds(() -> executable.run(frame, begin, end));
                contexts.profiler()
                        .add(
                                context.device().name(),
                                executable.getSummary(),
                                loop.hasCondition() ? 1 : end - begin,
                                seconds);
            } else {
                executable.run(frame, begin, end);
            }
            context.device().finish();
            graph.getFlagsByGuard().forEach((guard, flag) -> {
                if (context.readFlag(frame.getBuffer(graph.getBufferIndex(flag)))) {
                    throw new QuadrilleException(guard.code(), guard.operation(), guard.detail());
                }
            });
            next = end;
        }
    }

    /** Builds and evaluates the body's graph in each iteration, which supports nested loops and several devices. */
    private List<Buffer> replay(LoopDefinition loop, List<Node> operands, List<Node> results) {
        List<Buffer> stacks = results.subList(loop.stateCount(), results.size()).stream()
                .map(result -> getContext(result).allocate(result.bytes()))
                .toList();
        List<Node> states = loop.selectStates(operands);
        for (long iteration = 0; iteration < loop.count(); iteration++) {
            Interrupts.throwIfInterrupted(loop.operation());
            if (loop.hasCondition()
                    && !getContext(states.getLast())
                            .readFlag(getBuffer(states.getLast()).memory())) {
                break;
            }
            List<Node> values = applyBody(loop, iteration, states, operands);
            evaluator.evaluate(values);
            for (int index = 0; index < stacks.size(); index++) {
                Node value = values.get(loop.stateCount() + index);
                if (value.size() > 0) {
                    getContext(value)
                            .device()
                            .copy(
                                    getBuffer(value).memory(),
                                    stacks.get(index).memory(),
                                    iteration * value.bytes(),
                                    value.bytes());
                }
            }
            states = loop.selectStates(values).stream().map(this::dropHistory).toList();
        }
        return Stream.concat(states.stream().map(evaluator::copyToNewBuffer), stacks.stream())
                .toList();
    }

    private List<Node> applyBody(LoopDefinition loop, long iteration, List<Node> states, List<Node> operands) {
        Node index = LoopDefinition.createIndex(states, loop.start() + iteration);
        return loop.body().apply(LoopDefinition.joinArguments(index, states, loop.selectCaptures(operands)), this::run);
    }

    private Node dropHistory(Node node) {
        Node data = new Node(node.device(), node.dtype(), node.rows(), node.cols(), new Operation.Data(), List.of());
        BufferStorage.attach(data, getContext(node), getBuffer(node), null);
        return data;
    }

    private Buffer getBuffer(Node node) {
        return evaluator.getRowMajorStorage(node).buffer();
    }

    private DeviceContext getContext(Node node) {
        return contexts.getContext(node.device());
    }
}
