package dev.quadrille.matrix.state;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.LoopDefinition;
import dev.quadrille.graph.LoopTrace;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.TracedFunction;
import dev.quadrille.matrix.LoopStep;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.runtime.ProcessRuntime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Implements {@code forLoop}, {@code whileLoop} and {@code scan}: traces their functions on matrices and checks the results. */
public final class CompiledLoops {
    private final String operation;
    private final List<Matrix> templates;
    private final List<Node> initialStates;

    private CompiledLoops(String operation, List<Matrix> state) {
        if (state.isEmpty()) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, operation, "state must contain at least one matrix");
        }
        this.operation = operation;
        this.templates = List.copyOf(state);
        this.initialStates = captureNodes(state);
    }

    public static List<Matrix> runForLoop(long count, List<Matrix> state, LoopStep<List<Matrix>> step) {
        CompiledLoops loop = new CompiledLoops("forLoop", state);
        return loop.wrapStates(
                loop.run(count, false, loop.initialStates, (index, states) -> loop.applyStep(step, index, states)));
    }

    public static List<Matrix> runScan(long count, List<Matrix> state, LoopStep<List<Matrix>> step) {
        CompiledLoops loop = new CompiledLoops("scan", state);
        List<Node> results = loop.run(count, false, loop.initialStates, (index, states) -> {
            List<Node> next = loop.applyStep(step, index, states);
            return concatenate(next, next);
        });
        return loop.wrapHistories(results.subList(loop.initialStates.size(), results.size()));
    }

    /** The condition is an additional state: it is computed once before the loop, and then from each next state. */
    public static List<Matrix> runWhileLoop(
            List<Matrix> state, Function<List<Matrix>, Matrix> condition, UnaryOperator<List<Matrix>> step) {
        CompiledLoops loop = new CompiledLoops("whileLoop", state);
        TracedFunction.Closure predicate = LoopTrace.trace(
                loop.operation,
                loop.initialStates,
                (_, states) -> List.of(loop.convertCondition(condition.apply(loop.wrapStates(states)))));
        BiFunction<Node, List<Node>, List<Node>> appendCondition = (index, states) -> concatenate(
                states,
                predicate
                        .function()
                        .apply(
                                LoopDefinition.joinArguments(index, states, predicate.captures()),
                                ProcessRuntime.LOOPS::run));
        List<Node> initial =
                appendCondition.apply(LoopDefinition.createIndex(loop.initialStates, -1), loop.initialStates);
        return loop.wrapStates(loop.run(
                Long.MAX_VALUE,
                true,
                initial,
                (index, states) -> appendCondition.apply(
                        index, loop.applyStep((_, current) -> step.apply(current), index, states))));
    }

    private List<Node> run(
            long count, boolean hasCondition, List<Node> states, BiFunction<Node, List<Node>, List<Node>> body) {
        if (count < 0) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, operation, "count must be 0 or more, but is " + count);
        }
        LoopDefinition.Call call = LoopDefinition.trace(operation, 0, count, hasCondition, states, body);
        return ProcessRuntime.LOOPS.run(call.loop(), call.operands());
    }

    private List<Node> applyStep(LoopStep<List<Matrix>> step, Node index, List<Node> states) {
        // The list is mutable, so that the body may update and return it.
        List<Matrix> next = step.computeNext(Matrix.of(index), new ArrayList<>(wrapStates(states)));
        if (next.size() != templates.size()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "the state has " + templates.size() + " matrices, but the body returned " + next.size());
        }
        for (int stateIndex = 0; stateIndex < next.size(); stateIndex++) {
            checkNextState(stateIndex, next.get(stateIndex));
        }
        List<Node> nodes = captureNodes(next);
        return IntStream.range(0, nodes.size())
                .mapToObj(plane ->
                        Elementwise.transfer(nodes.get(plane), states.get(plane).device()))
                .toList();
    }

    private void checkNextState(int stateIndex, Matrix next) {
        Matrix state = templates.get(stateIndex);
        String subject = templates.size() == 1 ? "the state" : "state " + stateIndex;
        if (!Arrays.equals(state.shape(), next.shape())) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    subject + " is " + MatrixInternals.formatShape(state) + ", but the body returned "
                            + MatrixInternals.formatShape(next) + "; the state must keep its shape, or use iterate");
        }
        if (state.dtype() != next.dtype()) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    subject + " is " + state.dtype() + ", but the body returned " + next.dtype()
                            + "; convert the result with to(DType." + state.dtype()
                            + "), or the initial state with to(DType." + next.dtype() + ")");
        }
    }

    private Node convertCondition(Matrix condition) {
        if (condition.size() != 1) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "the condition must be 1 x 1, but is " + MatrixInternals.formatShape(condition)
                            + "; reduce it with any() or all()");
        }
        Node flag = captureNodes(List.of(condition.to(DType.BOOL))).getFirst();
        return Elementwise.transfer(flag, initialStates.getFirst().device());
    }

    /** Wraps the leading {@code nodes} as matrices with the shapes, types and names of the initial state. */
    private List<Matrix> wrapStates(List<Node> nodes) {
        return wrap(
                nodes,
                (template, node) -> template.ndim() == 2
                        ? Matrix.of(node, MatrixInternals.getAxisNames(template))
                        : Matrix.of(node).reshape(template.shape()));
    }

    /** Wraps the stacked states. The names of a vector's elements become column names. */
    private List<Matrix> wrapHistories(List<Node> nodes) {
        return wrap(nodes, (template, node) -> {
            List<String> names = template.cols() == template.size() ? template.columnNames() : template.rowNames();
            return Matrix.of(node, new AxisNames(List.of(), names));
        });
    }

    /** Returns one matrix for each of the initial state, from one of {@code nodes}, or two if it is complex. */
    private List<Matrix> wrap(List<Node> nodes, BiFunction<Matrix, Node, Matrix> wrapPart) {
        Iterator<Node> remaining = nodes.iterator();
        List<Matrix> matrices = new ArrayList<>();
        for (Matrix template : templates) {
            Matrix real = wrapPart.apply(template, remaining.next());
            matrices.add(
                    template.dtype().isComplex()
                            ? ComplexParts.wrap(real, wrapPart.apply(template, remaining.next()))
                            : real);
        }
        return List.copyOf(matrices);
    }

    /** Returns a node for each real or imaginary part. All axes but the last are merged into its rows. */
    private static List<Node> captureNodes(List<Matrix> matrices) {
        return matrices.stream()
                .flatMap(matrix -> ComplexParts.listParts(matrix).stream())
                .map(part ->
                        part.ndim() == 2 ? part : part.reshape(part.size() / Math.max(1, part.cols()), part.cols()))
                .map(MatrixInternals::captureNode)
                .toList();
    }

    private static List<Node> concatenate(List<Node> first, List<Node> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
