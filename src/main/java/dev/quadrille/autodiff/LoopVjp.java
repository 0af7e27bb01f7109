package dev.quadrille.autodiff;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.LoopDefinition;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.ProcessRuntime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The VJP rule of {@code forLoop} and {@code scan}. It runs the loop again to record the state before each iteration, and
 * then runs the VJP of the body as a compiled loop in reverse order. One instance differentiates one call of a loop.
 */
final class LoopVjp {
    /** A longer history is halved recursively, which recomputes states but keeps only one for each level. */
    private static final long MAX_HISTORY_BYTES = 256L << 20;

    /** A gather of at most 1 / this of a capture is differentiated with one scatter after the loop. */
    private static final int MIN_DEFERRED_GATHER_RATIO = 4;

    /** A gather in the body from capture {@code captureIndex}, whose elements are at the row-major {@code flatIndices}. */
    private record DeferredGather(int captureIndex, Node flatIndices, Node value) {}

    private final LoopDefinition loop;
    private final List<Node> operands;
    private final List<Node> captures;

    /** The gradient of each of the loop's results, or null if the loss does not depend on it. */
    private final @Nullable Matrix[] resultGradients;

    /** The operands that carry a gradient: all floating-point states, and the captures that depend on a variable. */
    private final List<Integer> activeOperands = new ArrayList<>();

    /** For each active operand, its gradient from the iterations that have been differentiated so far. */
    private List<Node> gradients = List.of();

    LoopVjp(Tape.Entry entry, IntPredicate leadsToVariable) {
        this.loop = ((Operation.LoopResult) entry.operation()).loop();
        this.operands = entry.operands();
        this.captures = loop.selectCaptures(operands);
        this.resultGradients =
                new Matrix[loop.stateCount() + loop.stackedValues().size()];
        for (int index = 0; index < operands.size(); index++) {
            if (index < loop.stateCount() ? entry.isDifferentiableIn(index) : leadsToVariable.test(index)) {
                activeOperands.add(index);
            }
        }
    }

    void setResultGradient(int resultIndex, @Nullable Matrix gradient) {
        resultGradients[resultIndex] = gradient;
    }

    /** Passes each active operand and its gradient to {@code consumer}, once the gradients of all results are set. */
    void computeVjp(BiConsumer<Integer, Matrix> consumer) {
        if (Arrays.stream(resultGradients).allMatch(Objects::isNull)) {
            return;
        }
        if (loop.hasCondition()) {
            throw ChainRule.createMissingRuleError(loop.operation());
        }
        gradients = activeOperands.stream()
                .map(index -> {
                    Matrix gradient = index < loop.stateCount() ? resultGradients[index] : null;
                    return captureNode(
                            gradient != null ? gradient : Gradients.createConstantLike(operands.get(index), 0));
                })
                .toList();
        if (loop.count() > 0) {
            differentiateRange(loop.start(), loop.count(), loop.selectStates(operands));
        }
        for (int index = 0; index < gradients.size(); index++) {
            consumer.accept(activeOperands.get(index), Matrix.of(gradients.get(index)));
        }
    }

    /** Updates {@link #gradients} for {@code count} iterations from index {@code start}, which begin with {@code states}. */
    private void differentiateRange(long start, long count, List<Node> states) {
        double historyBytes =
                (double) count * states.stream().mapToLong(Node::bytes).sum();
        if (count > 1 && historyBytes > MAX_HISTORY_BYTES) {
            long half = count / 2;
            differentiateRange(start + half, count - half, run(start, half, states, this::computeNextStates));
            differentiateRange(start, half, states);
            return;
        }
        List<Node> forward = run(
                start,
                count,
                states,
                (index, current) -> Stream.concat(computeNextStates(index, current).stream(), current.stream())
                        .toList());
        List<Node> histories = forward.subList(states.size(), forward.size());
        List<DeferredGather> gathers = new ArrayList<>();
        List<Node> results = run(0, count, gradients, (reverseIndex, current) -> {
            Node row = Elementwise.apply(
                    Op.SUB, Elementwise.createScalarOperand(Op.SUB, reverseIndex, count - 1), reverseIndex);
            List<Node> restored = IntStream.range(0, states.size())
                    .mapToObj(index -> gatherRow(histories.get(index), row, states.get(index)))
                    .toList();
            return differentiateIteration(addScalar(row, start), restored, current, gathers);
        });
        if (count < loop.count()) {
            // Retaining the graph for a second derivative would keep the history of every range.
            results.stream().filter(result -> !result.isUnevaluated()).forEach(Node::releaseOperands);
        }
        List<Node> updated = new ArrayList<>(results.subList(0, gradients.size()));
        for (int index = 0; index < gathers.size(); index++) {
            int operandIndex = loop.stateCount() + gathers.get(index).captureIndex();
            int stackIndex = gradients.size() + 2 * index;
            Matrix term = GatherScatterVjp.scatterAddFlat(
                    operands.get(operandIndex),
                    Matrix.of(results.get(stackIndex)),
                    Matrix.of(results.get(stackIndex + 1)));
            int activeIndex = activeOperands.indexOf(operandIndex);
            updated.set(
                    activeIndex, captureNode(Matrix.of(updated.get(activeIndex)).add(term)));
        }
        gradients = updated;
    }

    /**
     * Traces the VJP of the iteration with {@code index}. Returns the next value of {@code current}, which are the gradients
     * of the active operands, followed by the indices and the gradient of each gather that it adds to {@code gathers}.
     */
    private List<Node> differentiateIteration(
            Node index, List<Node> states, List<Node> current, List<DeferredGather> gathers) {
        List<Node> arguments = LoopDefinition.joinArguments(index, states, captures);
        List<Node> variables = new ArrayList<>();
        for (int operandIndex : activeOperands) {
            variables.add(Views.snapshot(arguments.get(1 + operandIndex)));
            arguments.set(1 + operandIndex, variables.getLast());
        }
        List<Node> outputs =
                loop.body().apply(arguments, ProcessRuntime.LOOPS::run, node -> deferGather(node, variables, gathers));

        Map<Node, Matrix> seeds = new LinkedHashMap<>();
        for (int output = 0; output < outputs.size(); output++) {
            Matrix stackGradient = output < loop.stateCount() ? null : resultGradients[output];
            if (stackGradient != null) {
                Node row = gatherRow(captureNode(stackGradient), addScalar(index, -loop.start()), outputs.get(output));
                seeds.merge(outputs.get(output), Matrix.of(row), Matrix::add);
            } else if (output < loop.stateCount() && activeOperands.contains(output)) {
                seeds.merge(outputs.get(output), Matrix.of(current.get(activeOperands.indexOf(output))), Matrix::add);
            }
        }
        gathers.forEach(gather -> variables.add(gather.value()));
        List<Matrix> terms = Gradients.backpropagateFrom(
                seeds, variables.stream().map(Matrix::of).toList());

        List<Node> results = new ArrayList<>();
        for (int active = 0; active < current.size(); active++) {
            Node term = captureNode(terms.get(active));
            if (activeOperands.get(active) < loop.stateCount()) {
                results.add(term);
            } else {
                boolean isZero = term.operation().equals(new Operation.Constant(0));
                results.add(isZero ? current.get(active) : Elementwise.apply(Op.ADD, current.get(active), term));
            }
        }
        for (int gather = 0; gather < gathers.size(); gather++) {
            results.add(gathers.get(gather).flatIndices());
            results.add(captureNode(terms.get(current.size() + gather)));
        }
        return results;
    }

    /**
     * Makes a small gather from an active capture a variable of its own. Otherwise each iteration would add a gradient of
     * the capture's size, and a loop over the rows of a matrix would be quadratic.
     */
    private Node deferGather(Node node, List<Node> variables, List<DeferredGather> gathers) {
        int active = node.operation() instanceof Operation.Gather
                ? variables.indexOf(node.operands().getFirst())
                : -1;
        int captureIndex = active < 0 ? -1 : activeOperands.get(active) - loop.stateCount();
        if (captureIndex < 0
                || MIN_DEFERRED_GATHER_RATIO * node.size()
                        > captures.get(captureIndex).size()) {
            return node;
        }
        Node source = captures.get(captureIndex);
        Node rows = node.operands().get(1);
        Node columns = node.operands().get(2);
        Matrix flatIndices = GatherScatterVjp.clampIndices(Matrix.of(rows), source.rows())
                .mul(source.cols())
                .add(GatherScatterVjp.clampIndices(Matrix.of(columns), source.cols()));
        gathers.add(new DeferredGather(
                captureIndex, captureNode(flatIndices), Views.gather("grad", source, rows, columns)));
        return gathers.getLast().value();
    }

    private List<Node> computeNextStates(Node index, List<Node> states) {
        return loop.selectStates(
                loop.body().apply(LoopDefinition.joinArguments(index, states, captures), ProcessRuntime.LOOPS::run));
    }

    private static List<Node> run(
            long start, long count, List<Node> states, BiFunction<Node, List<Node>, List<Node>> body) {
        LoopDefinition.Call call = LoopDefinition.trace("grad", start, count, false, states, body);
        return ProcessRuntime.LOOPS.run(call.loop(), call.operands());
    }

    /** Row {@code row} of {@code stack}, in the shape of {@code template}. */
    private static Node gatherRow(Node stack, Node row, Node template) {
        Node flat = Views.gather("grad", stack, row, Leaves.iota(stack.device(), 1, stack.cols()));
        return Views.reshape(flat, template.rows(), template.cols());
    }

    private static Node addScalar(Node index, long value) {
        return value == 0
                ? index
                : Elementwise.apply(Op.ADD, index, Elementwise.createScalarOperand(Op.ADD, index, value));
    }
}
