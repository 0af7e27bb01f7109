package dev.quadrille.runtime;

import dev.quadrille.compiler.LoopPlanner;
import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.LoopDefinition;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The graph of one iteration of a loop, as the compiler takes it. Its inputs are placeholders for the loop's buffers.
 * The index and the flags of the body's guards become additional states.
 */
final class IterationGraph {
    /** A placeholder {@code input}, which holds {@code initial} in the first iteration and {@code next} afterwards. */
    record State(Node input, Node initial, Node next) {}

    private final List<State> states = new ArrayList<>();
    private final Map<Node, Node> capturesByInput = new LinkedHashMap<>();
    private final Map<Operation.Guard, Node> flagsByGuard = new LinkedHashMap<>();
    private final Map<Node, Integer> nodeIndices = new HashMap<>();
    private final List<Node> nodes;
    private final LoopPlanner.Signature signature;

    /** {@code loop} must fit one plan, and have at least one state that is not empty. */
    IterationGraph(LoopDefinition loop, List<Node> operands) {
        List<Node> initialStates = loop.selectStates(operands);
        Node start = LoopDefinition.createIndex(initialStates, loop.start());
        Node index = createPlaceholder(start);
        List<Node> inputs =
                initialStates.stream().map(IterationGraph::createPlaceholder).toList();
        List<Node> captures =
                loop.selectCaptures(operands).stream().map(this::importCapture).toList();
        List<Node> results = loop.body()
                .apply(
                        LoopDefinition.joinArguments(index, inputs, captures),
                        (_, _) -> {
                            throw new IllegalStateException("a nested loop does not fit one plan");
                        },
                        this::removeGuard);

        for (int stateIndex = 0; stateIndex < inputs.size(); stateIndex++) {
            states.add(new State(inputs.get(stateIndex), initialStates.get(stateIndex), results.get(stateIndex)));
        }
        if (loop.body().usesArgument(0)) {
            states.add(new State(index, start, Elementwise.apply(Op.ADD, index, Leaves.constantLike(index, 1))));
        }
        flagsByGuard.replaceAll((_, flag) -> {
            Node hasFailed = createPlaceholder(flag);
            states.add(new State(hasFailed, Leaves.constantLike(flag, 0), Elementwise.apply(Op.OR, hasFailed, flag)));
            return hasFailed;
        });

        List<Node> carried = selectNonEmpty(states.stream().map(State::input).toList());
        List<Node> nextStates = selectNonEmpty(states.stream().map(State::next).toList());
        List<Node> stacked = selectNonEmpty(results.subList(inputs.size(), results.size()));
        GraphTrace trace = GraphTrace.of(
                Stream.of(carried, nextStates, stacked).flatMap(List::stream).toList());
        nodes = trace.nodes();
        nodes.forEach(node -> nodeIndices.put(node, nodeIndices.size()));
        signature = new LoopPlanner.Signature(
                trace.signature(),
                carried.stream().map(this::getBufferIndex).toList(),
                nextStates.stream().map(this::getBufferIndex).toList(),
                stacked.stream().map(this::getBufferIndex).toList(),
                loop.hasCondition() ? getBufferIndex(inputs.getLast()) : SequentialLoop.NO_CONDITION);
    }

    LoopPlanner.Signature getSignature() {
        return signature;
    }

    /** The node of each buffer and scalar slot. */
    List<Node> getNodes() {
        return nodes;
    }

    /** The loop's own states, followed by the additional ones. */
    List<State> getStates() {
        return states;
    }

    /** For each placeholder of a capture, the node that must be materialized for it. */
    Map<Node, Node> getCapturesByInput() {
        return capturesByInput;
    }

    /** For each guard, the state that is true once it has failed. */
    Map<Operation.Guard, Node> getFlagsByGuard() {
        return flagsByGuard;
    }

    /** The buffer of a placeholder that is not empty. */
    int getBufferIndex(Node input) {
        return Objects.requireNonNull(nodeIndices.get(input));
    }

    /** Scalars and views that copying would not shrink are fused into the body. Any other capture is evaluated once. */
    private Node importCapture(Node capture) {
        Node.Definition definition = capture.definition();
        boolean isFused = switch (definition.operation()) {
            case Operation.Scalar _, Operation.Constant _, Operation.Iota _ -> true;
            case Operation.View _, Operation.Reshape _ ->
                capture.isUnevaluated() && definition.operands().getFirst().size() <= capture.size();
            default -> false;
        };
        if (isFused) {
            List<Node> operands =
                    definition.operands().stream().map(this::importCapture).toList();
            return new Node(
                    capture.device(),
                    capture.dtype(),
                    capture.rows(),
                    capture.cols(),
                    definition.operation(),
                    operands);
        }
        Node input = createPlaceholder(capture);
        if (capture.size() > 0) {
            capturesByInput.put(input, capture);
        }
        return input;
    }

    private Node removeGuard(Node node) {
        if (!(node.operation() instanceof Operation.Guard guard)) {
            return node;
        }
        flagsByGuard.merge(guard, node.operands().get(1), (first, second) -> Elementwise.apply(Op.OR, first, second));
        return node.operands().getFirst();
    }

    private static Node createPlaceholder(Node template) {
        return new Node(
                template.device(), template.dtype(), template.rows(), template.cols(), new Operation.Data(), List.of());
    }

    private static List<Node> selectNonEmpty(List<Node> nodes) {
        return nodes.stream().filter(node -> node.size() > 0).toList();
    }
}
