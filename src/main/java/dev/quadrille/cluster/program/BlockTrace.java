package dev.quadrille.cluster.program;

import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.LoopTrace;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One call of a function on a symbolic block.
 *
 * @param body the nodes that depend on the block or on its row count, and their literals, in topological order
 * @param captures the other operands of the body
 */
record BlockTrace(Node block, List<Node> captures, List<Node> body, List<Node> results, List<AxisNames> resultNames) {
    /** Two primes. A size that is a multiple of the symbolic row count is taken to be proportional to it. */
    static final long FIRST_ROWS = 1_000_003;

    static final long SECOND_ROWS = 1_000_033;

    /** Calls {@code function}, and passes each symbolic node to {@code observer} when it is created. */
    static BlockTrace record(
            String operation,
            BlockSchema schema,
            long rowCount,
            Function<Matrix, List<Matrix>> function,
            Consumer<Node> observer) {
        Node template = Leaves.constant(Session.current().device("cpu"), schema.dtype(), rowCount, schema.cols(), 0);
        return LoopTrace.traceBlock(operation, template, observer, block -> {
            List<Matrix> results = function.apply(Matrix.of(block).withColumnNames(schema.columnNames()));
            return extract(
                    block,
                    results.stream().map(MatrixInternals::captureNode).toList(),
                    results.stream().map(MatrixInternals::getAxisNames).toList());
        });
    }

    boolean isProportional(long size) {
        return size > 0 && size % block.rows() == 0;
    }

    /** Whether the size of {@code node} along either axis is proportional to the row count. */
    boolean hasRowAxis(Node node) {
        return isProportional(node.rows()) || isProportional(node.cols());
    }

    /** The index of each value in a {@link BlockProgram}. */
    Map<Node, Integer> indexValues() {
        Map<Node, Integer> indices = new HashMap<>();
        for (List<Node> nodes : List.of(List.of(block), captures, body)) {
            nodes.forEach(node -> indices.put(node, indices.size()));
        }
        return indices;
    }

    private static BlockTrace extract(Node block, List<Node> results, List<AxisNames> resultNames) {
        BlockTrace trace = new BlockTrace(block, new ArrayList<>(), new ArrayList<>(), results, resultNames);
        Set<Node> dependent = new HashSet<>(Set.of(block));
        Set<Node> inputs = new LinkedHashSet<>();
        for (Node node : listNewerAncestors(results, block.id())) {
            if (node.isSymbolic() || trace.hasRowAxis(node) || !Collections.disjoint(dependent, node.operands())) {
                dependent.add(node);
                trace.body.add(node);
                inputs.addAll(node.operands());
            }
        }
        inputs.addAll(results);
        inputs.removeAll(dependent);
        for (Node input : inputs) {
            // An older uniform matrix, such as zeros(3, 1), may be a variable of a gradient.
            if (input.id() > block.id() && Leaves.findUniformBits(input).isPresent()) {
                trace.body.addFirst(input);
            } else {
                trace.captures.add(input);
            }
        }
        return trace;
    }

    private static List<Node> listNewerAncestors(List<Node> roots, long minId) {
        Set<Node> visited = new HashSet<>();
        List<Node> stack = new ArrayList<>(roots);
        while (!stack.isEmpty()) {
            Node node = stack.removeLast();
            if (node.id() > minId && visited.add(node)) {
                stack.addAll(node.operands());
            }
        }
        return visited.stream().sorted(Comparator.comparingLong(Node::id)).toList();
    }
}
