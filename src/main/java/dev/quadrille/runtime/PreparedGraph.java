package dev.quadrille.runtime;

import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Views;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The plan of a graph, bound to its inputs, for an iteration that runs it many times. Only the elements of its
 * parameters change between runs, so a run neither builds nodes nor traces them. No node is materialized by a run.
 */
public final class PreparedGraph {
    private static final GraphEvaluator EVALUATOR = ProcessRuntime.EVALUATOR;

    /** If the nodes have at most this many elements in all, recomputing some costs less than another evaluation. */
    private static final long MAX_RECOMPUTED_ELEMENTS = 1024;

    private final DeviceContext context;
    private final GraphTrace trace;
    private final PlanTemplate plan;

    private PreparedGraph(DeviceContext context, GraphTrace trace, PlanTemplate plan) {
        this.context = context;
        this.trace = trace;
        this.plan = plan;
    }

    /**
     * Prepares {@code outputs}, which are not empty, or returns null if they depend on a parameter through a transfer.
     *
     * @param firstParameter the oldest parameter. The parameters are materialized nodes that only the caller has, and
     *     every later node of the graph depends on one.
     */
    public static @Nullable PreparedGraph tryPrepare(Node firstParameter, List<Node> outputs) {
        for (Node output : outputs) {
            if (output.device() != firstParameter.device()) {
                return null;
            }
        }
        // An output may be materialized or occur twice, which a target may not.
        List<Node> targets = Lists.map(outputs, output -> Views.reshape(output, output.rows(), output.cols()));
        return EVALUATOR.runAllocating(firstParameter.device(), 0, () -> tryPrepareTargets(firstParameter, targets));
    }

    /** Replaces the row-major elements of {@code parameter}. */
    public void write(Node parameter, MemorySegment elements) {
        ProcessRuntime.CONTEXTS.runLocked(() ->
                context.write(BufferStorage.of(parameter).getBufferForWrite().memory(), 0, elements));
    }

    /** Computes the outputs, and copies each to its segment of {@code targets}. Throws the error of a failed guard. */
    public void run(List<MemorySegment> targets) {
        EVALUATOR.runAllocating(context.device(), 0, () -> {
            new PlanFrame(context, plan, trace).runAndCopy(targets);
            return targets;
        });
    }

    private static @Nullable PreparedGraph tryPrepareTargets(Node firstParameter, List<Node> targets) {
        DeviceContext context = ProcessRuntime.CONTEXTS.getContext(firstParameter.device());
        while (true) {
            GraphTrace trace = context.trace(targets, false);
            PlanTemplate plan = context.getTemplate(trace);
            Node invariant = findExpensiveInvariant(context, trace, plan, firstParameter);
            for (Node input : trace.getInputs().getSources()) {
                if (!input.isUnevaluated()) {
                    EVALUATOR.recovery().preventEviction(input);
                } else if (input.id() < firstParameter.id()) {
                    invariant = input;
                } else {
                    return null;
                }
            }
            if (invariant == null) {
                // A second user keeps a superseded input from being evicted.
                trace.getInputs().getSources().stream()
                        .filter(input -> input.id() < firstParameter.id())
                        .forEach(input -> BufferStorage.of(input).buffer().addUsers(1));
                return new PreparedGraph(context, trace, plan);
            }
            EVALUATOR.materialize(List.of(invariant));
        }
    }

    /** The latest node that depends on no parameter, and that is too expensive to compute in every run. */
    private static @Nullable Node findExpensiveInvariant(
            DeviceContext context, GraphTrace trace, PlanTemplate plan, Node firstParameter) {
        long elementCount = 0;
        for (int index = 0; index < trace.size(); index++) {
            elementCount += trace.getNode(index).size();
        }
        if (elementCount <= MAX_RECOMPUTED_ELEMENTS) {
            return null;
        }
        Node latest = null;
        for (Plan.Candidate candidate : plan.getPlan(trace).materializationCandidates()) {
            Node node = trace.getNode(candidate.nodeIndex());
            if (node.id() < firstParameter.id()
                    && node.isUnevaluated()
                    && !MaterializationPolicy.isLarge(node, context.pool())
                    && (latest == null || node.id() > latest.id())) {
                latest = node;
            }
        }
        return latest;
    }
}
