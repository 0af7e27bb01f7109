package dev.quadrille.compiler;

import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNestBuilder;
import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.compiler.ir.SequentialLoop.BufferType;
import dev.quadrille.compiler.ir.SequentialLoop.Copy;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.trace.GraphSignature;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Compiles the graph of one iteration of a loop to a {@link SequentialLoop}. */
public final class LoopPlanner {
    /**
     * The structure of a loop, which is the key of the cache of compiled loops. The lists hold indices of IR nodes, all of
     * which are outputs of {@code iteration}.
     *
     * @param states the inputs that change in each iteration
     * @param nextStates the value that replaces each of them
     * @param condition the state that ends the loop, or {@link SequentialLoop#NO_CONDITION}
     */
    public record Signature(
            GraphSignature iteration,
            List<Integer> states,
            List<Integer> nextStates,
            List<Integer> stackedValues,
            int condition) {}

    private LoopPlanner() {}

    /** Returns the loop for {@code signature}, where {@code plan} computes its iteration. */
    public static SequentialLoop plan(Signature signature, Plan plan) {
        List<Integer> outputs = signature.iteration().outputs();
        List<Kernel> kernels = new ArrayList<>(plan.kernels());
        List<BufferType> buffers = new ArrayList<>();
        signature.iteration().irNodes().forEach(node -> buffers.add(new BufferType(node.type(), node.size())));
        Set<Integer> unclaimed = new HashSet<>();
        kernels.forEach(kernel -> unclaimed.addAll(BufferAccess.getWriteSet(kernel)));

        List<Copy> carries = new ArrayList<>();
        for (int index = 0; index < signature.states().size(); index++) {
            int state = signature.states().get(index);
            int source = plan.outputBuffers()
                    .get(outputs.indexOf(signature.nextStates().get(index)));
            if (unclaimed.remove(source)) {
                carries.add(new Copy(source, state));
            } else if (source != state) {
                // The value is an input, or another state's value too.
                kernels.add(createCopyKernel(buffers.get(state), source, buffers.size()));
                carries.add(new Copy(buffers.size(), state));
                buffers.add(buffers.get(state));
            }
        }
        List<Copy> stacks = new ArrayList<>();
        for (int value : signature.stackedValues()) {
            stacks.add(new Copy(plan.outputBuffers().get(outputs.indexOf(value)), buffers.size()));
            buffers.add(buffers.get(value));
        }
        return new SequentialLoop(kernels, buffers, carries, stacks, signature.condition());
    }

    private static Kernel createCopyKernel(BufferType buffer, int source, int target) {
        IndexMap dense = IndexMap.dense(1, buffer.size());
        LoopNestBuilder builder = new LoopNestBuilder(1, buffer.size());
        builder.addSink(
                new Sink.Store(buffer.type(), target, dense),
                builder.addInput(new LoopInput.Load(buffer.type(), source, dense)));
        return new Kernel.Fused(List.of(builder.build()), Set.of(), List.of());
    }
}
