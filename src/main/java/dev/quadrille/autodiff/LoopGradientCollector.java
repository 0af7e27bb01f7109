package dev.quadrille.autodiff;

import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.matrix.Matrix;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Collects the gradients of all results of each loop on a tape, so that one reverse loop serves them together. */
final class LoopGradientCollector {
    private final Tape tape;
    private final Map<Node, Matrix> gradients;
    private final Map<Long, LoopVjp> rulesByCall = new HashMap<>();

    /** For each call, the result that the reverse traversal visits last. */
    private final Map<Long, Node> lastResults = new HashMap<>();

    /** @param gradients the gradient of each node so far, which this class adds to */
    LoopGradientCollector(Tape tape, Map<Node, Matrix> gradients) {
        this.tape = tape;
        this.gradients = gradients;
    }

    /** Records the {@code gradient} of a loop's result. After the last one, adds the gradients of the loop's operands. */
    void visitResult(Tape.Entry entry, Operation.LoopResult result, @Nullable Matrix gradient) {
        if (lastResults.isEmpty()) {
            for (Tape.Entry other : tape.getReversedEntries()) {
                if (other.operation() instanceof Operation.LoopResult otherResult) {
                    lastResults.put(otherResult.callId(), other.result());
                }
            }
        }
        IntPredicate leadsToVariable = index -> tape.leadsToVariable(entry, index);
        LoopVjp rule = rulesByCall.computeIfAbsent(result.callId(), _ -> new LoopVjp(entry, leadsToVariable));
        rule.setResultGradient(result.index(), gradient);
        if (entry.result().equals(lastResults.get(result.callId()))) {
            rulesByCall.remove(result.callId());
            rule.computeVjp((index, term) -> {
                if (leadsToVariable.test(index)) {
                    gradients.merge(entry.operands().get(index), term, Matrix::add);
                }
            });
        }
    }
}
