package dev.quadrille.graph;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A function from nodes to nodes, recorded as a list of operations. It references no node, so a result that keeps its
 * loop's body for differentiation retains no matrix through it.
 */
public final class TracedFunction {
    /** A function whose last arguments are {@code captures}: the operands that do not depend on its parameters. */
    public record Closure(TracedFunction function, List<Node> captures) {}

    /** Computes the results of a loop that a function contains. */
    @FunctionalInterface
    public interface LoopCaller {
        List<Node> call(LoopDefinition loop, List<Node> operands);
    }

    /** @param operands indices into the arguments, followed by the values of the earlier statements */
    private record Statement(
            Operation operation, DeviceHandle device, DType dtype, long rows, long cols, List<Integer> operands) {}

    private final List<Statement> statements;
    private final List<Integer> results;

    private TracedFunction(List<Statement> statements, List<Integer> results) {
        this.statements = statements;
        this.results = results;
    }

    /** Records the nodes between {@code parameters}, which are in the order of their creation, and {@code results}. */
    static Closure extract(List<Node> parameters, List<Node> results) {
        Set<Node> dependent = new HashSet<>(parameters);
        List<Node> body = new ArrayList<>();
        for (Node node : findSymbolicAncestors(results, parameters.getLast().id())) {
            if (!Collections.disjoint(dependent, node.operands())) {
                dependent.add(node);
                body.add(node);
            }
        }
        Set<Node> captures = new LinkedHashSet<>();
        body.forEach(node -> captures.addAll(node.operands()));
        captures.addAll(results);
        captures.removeIf(dependent::contains);

        Map<Node, Integer> indices = new HashMap<>();
        for (Collection<Node> nodes : List.of(parameters, captures, body)) {
            nodes.forEach(node -> indices.put(node, indices.size()));
        }
        List<Statement> statements = new ArrayList<>(body.size());
        for (Node node : body) {
            statements.add(new Statement(
                    node.operation(),
                    node.device(),
                    node.dtype(),
                    node.rows(),
                    node.cols(),
                    select(node.operands(), indices::get)));
        }
        return new Closure(new TracedFunction(statements, select(results, indices::get)), List.copyOf(captures));
    }

    public int getStatementCount() {
        return statements.size();
    }

    /** Whether a result depends on argument {@code argumentIndex}. */
    public boolean usesArgument(int argumentIndex) {
        return results.contains(argumentIndex)
                || statements.stream().anyMatch(statement -> statement.operands.contains(argumentIndex));
    }

    /** Whether all operations run on {@code device} and none is a transfer or a loop, so that one plan can hold them. */
    public boolean fitsOnePlan(DeviceHandle device) {
        return statements.stream()
                .allMatch(statement -> statement.device == device
                        && !(statement.operation instanceof Operation.Transfer)
                        && !(statement.operation instanceof Operation.LoopResult));
    }

    /** As {@link #apply(List, LoopCaller, UnaryOperator)}, without rewriting. */
    public List<Node> apply(List<Node> arguments, LoopCaller loopCaller) {
        return apply(arguments, loopCaller, UnaryOperator.identity());
    }

    /**
     * Builds the recorded nodes again on {@code arguments}, which have the shapes, types and devices of the originals.
     *
     * @param rewriter returns the node to use instead of each new one
     */
    public List<Node> apply(List<Node> arguments, LoopCaller loopCaller, UnaryOperator<Node> rewriter) {
        List<Node> values = new ArrayList<>(arguments);
        Map<Long, List<Node>> resultsByCall = new HashMap<>();
        for (Statement statement : statements) {
            List<Node> operands = select(statement.operands, values::get);
            if (statement.operation instanceof Operation.LoopResult(LoopDefinition loop, long callId, int index)) {
                values.add(resultsByCall
                        .computeIfAbsent(callId, _ -> loopCaller.call(loop, operands))
                        .get(index));
            } else {
                values.add(rewriter.apply(new Node(
                        statement.device,
                        statement.dtype,
                        statement.rows,
                        statement.cols,
                        statement.operation,
                        operands)));
            }
        }
        return select(results, values::get);
    }

    /** Returns the symbolic nodes that {@code roots} depend on, with ids above {@code minId}, in topological order. */
    private static List<Node> findSymbolicAncestors(List<Node> roots, long minId) {
        Set<Node> visited = new HashSet<>();
        List<Node> stack = new ArrayList<>(roots);
        while (!stack.isEmpty()) {
            Node node = stack.removeLast();
            if (node.isSymbolic() && node.id() > minId && visited.add(node)) {
                stack.addAll(node.operands());
            }
        }
        List<Node> ancestors = new ArrayList<>(visited);
        ancestors.sort(Comparator.comparingLong(Node::id));
        return ancestors;
    }

    private static <K, V> List<V> select(List<K> keys, Function<K, V> lookup) {
        List<V> values = new ArrayList<>(keys.size());
        for (K key : keys) {
            values.add(lookup.apply(key));
        }
        return values;
    }
}
