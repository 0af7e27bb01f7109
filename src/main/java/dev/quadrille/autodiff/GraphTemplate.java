package dev.quadrille.autodiff;

import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The graph between some variables and some outputs, which can be instantiated for other values of the variables. */
public final class GraphTemplate {
    /** A larger graph is rebuilt by calling the function, which splits it into plans of bounded size. */
    private static final int MAX_NODES = 1024;

    /** The most nodes, related or not, that may be created between the first variable and the last output. */
    private static final int MAX_ID_SPAN = 1 << 20;

    /** {@code sources} has each operand's index among the variables and then the steps, or -1 for a constant. */
    @SuppressWarnings("ArrayRecordComponent")
    private record TemplateStep(Node node, Node.Definition definition, int[] sources) {}

    private final List<TemplateStep> steps = new ArrayList<>();
    private final List<Node> outputs;
    private final long firstId;

    /** By a node's id minus {@link #firstId}: 1 plus its index among the variables and steps, or 0 for a constant. */
    private final int[] numbers;

    private GraphTemplate(List<Node> outputs, long firstId, int idCount) {
        this.outputs = outputs;
        this.firstId = firstId;
        this.numbers = new int[idCount];
    }

    /**
     * Returns null if the graph is too large, or has a dependent node that no kernel can compute. The first of
     * {@code variables} is the oldest.
     */
    public static @Nullable GraphTemplate capture(List<Node> variables, List<Node> outputs) {
        long firstId = variables.getFirst().id();
        long lastId = Math.max(findLastId(variables), findLastId(outputs));
        if (lastId - firstId >= MAX_ID_SPAN) {
            return null;
        }
        GraphTemplate template = new GraphTemplate(outputs, firstId, (int) (lastId - firstId + 1));
        for (int index = 0; index < variables.size(); index++) {
            template.numbers[(int) (variables.get(index).id() - firstId)] = index + 1;
        }
        return template.tryAddSteps(variables.size()) ? template : null;
    }

    /** The unevaluated outputs for the values {@code variables}. */
    public List<Node> instantiate(List<Node> variables) {
        List<Node> nodes = new ArrayList<>(variables.size() + steps.size());
        nodes.addAll(variables);
        for (TemplateStep step : steps) {
            Node[] operands = new Node[step.sources.length];
            for (int index = 0; index < operands.length; index++) {
                int source = step.sources[index];
                operands[index] = source < 0 ? step.definition.operands().get(index) : nodes.get(source);
            }
            Node node = step.node;
            nodes.add(new Node(
                    node.device(),
                    node.dtype(),
                    node.rows(),
                    node.cols(),
                    step.definition.operation(),
                    List.of(operands)));
        }
        List<Node> results = new ArrayList<>(outputs.size());
        for (Node output : outputs) {
            int index = findIndex(output);
            results.add(index < 0 ? output : nodes.get(index));
        }
        return results;
    }

    private boolean tryAddSteps(int variableCount) {
        for (TemplateStep step : collectNewerNodes()) {
            List<Node> operands = step.definition.operands();
            boolean isDependent = false;
            for (int index = 0; index < step.sources.length; index++) {
                step.sources[index] = findIndex(operands.get(index));
                isDependent |= step.sources[index] >= 0;
            }
            Operation operation = step.definition.operation();
            if (operation instanceof Operation.Released
                    || (isDependent && operation instanceof Operation.LibraryCall)
                    || (isDependent && operation instanceof Operation.LoopResult)
                    || steps.size() > MAX_NODES) {
                return false;
            }
            if (isDependent) {
                steps.add(step);
                numbers[(int) (step.node.id() - firstId)] = variableCount + steps.size();
            }
        }
        return true;
    }

    /** A step without sources for each node of the outputs' graph after the first variable, from the oldest. */
    private List<TemplateStep> collectNewerNodes() {
        @Nullable Node[] reached = new Node[numbers.length];
        markReached(outputs, reached);
        List<TemplateStep> found = new ArrayList<>();
        // An operand is older than its consumer, so one pass from the newest node reaches them all.
        for (int offset = reached.length - 1; offset > 0; offset--) {
            Node node = reached[offset];
            if (node != null) {
                Node.Definition definition = node.definition();
                found.add(new TemplateStep(
                        node, definition, new int[definition.operands().size()]));
                markReached(definition.operands(), reached);
            }
        }
        return found.reversed();
    }

    private void markReached(List<Node> nodes, @Nullable Node[] reached) {
        for (int index = 0; index < nodes.size(); index++) {
            Node node = nodes.get(index);
            if (node.id() > firstId) {
                reached[(int) (node.id() - firstId)] = node;
            }
        }
    }

    private int findIndex(Node node) {
        return node.id() < firstId ? -1 : numbers[(int) (node.id() - firstId)] - 1;
    }

    private static long findLastId(List<Node> nodes) {
        long lastId = 0;
        for (Node node : nodes) {
            lastId = Math.max(lastId, node.id());
        }
        return lastId;
    }
}
