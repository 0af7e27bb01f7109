package dev.quadrille.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;

/**
 * A compiled loop over the indices from {@code start} to {@code start + count - 1}.
 *
 * <p>Its operands are the initial states and then the captures. {@code body} takes the index, the states and the
 * captures, and returns the next states and then the stacked values. The loop's results are the final states and then
 * one matrix for each stacked value, whose row k is that value in iteration k, flattened.
 *
 * @param operation the user's call, for messages
 * @param hasCondition whether the last state is a 1 x 1 {@code BOOL} that ends the loop as soon as it is false
 */
public record LoopDefinition(
        String operation,
        TracedFunction body,
        int stateCount,
        List<StackedValue> stackedValues,
        long start,
        long count,
        boolean hasCondition) {
    private static final AtomicLong NEXT_CALL_ID = new AtomicLong();

    /** The device, type and element count of a value that each iteration records. */
    public record StackedValue(DeviceHandle device, DType dtype, long size) {}

    /** A loop with its operands. */
    public record Call(LoopDefinition loop, List<Node> operands) {}

    /**
     * Traces {@code body} once.
     *
     * @param states the initial states, of which there is at least one
     * @param body maps the index and the states to the next states, followed by the values to stack
     */
    public static Call trace(
            String operation,
            long start,
            long count,
            boolean hasCondition,
            List<Node> states,
            BiFunction<Node, List<Node>, List<Node>> body) {
        List<StackedValue> stackedValues = new ArrayList<>();
        TracedFunction.Closure closure = LoopTrace.trace(operation, states, (index, parameters) -> {
            List<Node> results = body.apply(index, parameters);
            for (Node value : results.subList(states.size(), results.size())) {
                stackedValues.add(new StackedValue(value.device(), value.dtype(), value.size()));
            }
            return results;
        });
        List<Node> operands = new ArrayList<>(states);
        operands.addAll(closure.captures());
        return new Call(
                new LoopDefinition(
                        operation,
                        closure.function(),
                        states.size(),
                        List.copyOf(stackedValues),
                        start,
                        count,
                        hasCondition),
                List.copyOf(operands));
    }

    /** The arguments of a loop's function, in order. */
    public static List<Node> joinArguments(Node index, List<Node> states, List<Node> captures) {
        List<Node> arguments = new ArrayList<>(List.of(index));
        arguments.addAll(states);
        arguments.addAll(captures);
        return arguments;
    }

    /** The index {@code value} as an argument of a loop whose states are {@code states}. */
    public static Node createIndex(List<Node> states, long value) {
        return Leaves.scalar(states.getFirst().device(), DType.I64, 1, 1, value);
    }

    public List<Node> selectStates(List<Node> operandsOrResults) {
        return operandsOrResults.subList(0, stateCount);
    }

    public List<Node> selectCaptures(List<Node> operands) {
        return operands.subList(stateCount, operands.size());
    }

    /** Creates the unevaluated results of one call of this loop. */
    public List<Node> createResults(List<Node> operands) {
        long callId = NEXT_CALL_ID.getAndIncrement();
        List<Node> results = new ArrayList<>();
        for (Node state : selectStates(operands)) {
            Operation result = new Operation.LoopResult(this, callId, results.size());
            results.add(new Node(state.device(), state.dtype(), state.rows(), state.cols(), result, operands));
        }
        for (StackedValue value : stackedValues) {
            Operation result = new Operation.LoopResult(this, callId, results.size());
            results.add(new Node(value.device(), value.dtype(), count, value.size(), result, operands));
        }
        return results;
    }
}
