package dev.quadrille.runtime;

import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.compiler.trace.TraceInputs;
import dev.quadrille.graph.Operation;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Propagates failed guards, and inputs that failed earlier, to exactly the nodes that depend on them. */
final class GuardFailures {
    private final Operation.@Nullable Guard[] failures;

    /** @param isFlagSet reads the guard flag with a given output index */
    GuardFailures(PlanTemplate template, GraphTrace trace, IntPredicate isFlagSet) {
        failures = new Operation.Guard[trace.size()];
        List<IrNode> irNodes = template.getSignature().irNodes();
        List<Integer> outputs = template.getSignature().outputs();
        int[] outputIndices = new int[failures.length];
        for (int index = 0; index < outputs.size(); index++) {
            outputIndices[outputs.get(index)] = index;
        }
        TraceInputs inputs = trace.getInputs();
        for (int index = 0; index < inputs.getCount(); index++) {
            failures[inputs.getNodeIndex(index)] =
                    OverwrittenReads.getInputStorage(trace, index).failure();
        }
        boolean anyFailed = false;
        for (int nodeIndex = 0; nodeIndex < failures.length; nodeIndex++) {
            IrNode irNode = irNodes.get(nodeIndex);
            Operation.Guard failure = failures[nodeIndex];
            for (int index = 0;
                    anyFailed && failure == null && index < irNode.operands().size();
                    index++) {
                failure = failures[irNode.operand(index)];
            }
            if (failure == null
                    && irNode.operation() instanceof Operation.Guard
                    && trace.getNode(nodeIndex).operation() instanceof Operation.Guard guard
                    && isFlagSet.test(outputIndices[irNode.operand(1)])) {
                failure = guard;
            }
            failures[nodeIndex] = failure;
            anyFailed |= failure != null;
        }
    }

    Operation.@Nullable Guard getFailure(int nodeIndex) {
        return failures[nodeIndex];
    }
}
