package dev.quadrille.runtime;

import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.PlanResizer;
import dev.quadrille.compiler.Planner;
import dev.quadrille.compiler.trace.GraphSignature;
import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.compiler.trace.SizeTable;
import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.BitSet;

/** An entry of the plan cache: the plan for one key, and its prepared forms for the sizes that it has run with. */
final class PlanTemplate {
    /** Enough for two sizes that each pass through every class of a {@link dev.quadrille.device.CallSequence}. */
    private static final int MAX_EXECUTABLES = 32;

    private final DeviceContext context;
    private final GraphSignature signature;
    private final SizeTable plannedSizes;
    private final Plan plan;
    private final MaterializationPolicy policy;
    private final int[] outputBuffers;
    private final boolean[] columnMajorOutputs;
    private final int[] flagOutputs;

    /** The most recently used one is last. */
    private final ArrayList<ExecutablePlan> executables = new ArrayList<>();

    private boolean hasRun;

    PlanTemplate(DeviceContext context, GraphTrace trace) {
        this.context = context;
        this.signature = trace.signature();
        this.plannedSizes = trace.getKey().getSizes().copy();
        this.plan = context.device().adapt(Planner.plan(signature));
        this.policy = new MaterializationPolicy(signature, plan);
        this.outputBuffers = new int[trace.getOutputCount()];
        this.flagOutputs = findFlagOutputs(signature);
        this.columnMajorOutputs = new boolean[outputBuffers.length];
        for (int index = 0; index < outputBuffers.length; index++) {
            outputBuffers[index] = plan.outputBuffers().get(index);
            columnMajorOutputs[index] = plan.columnMajorBuffers().contains(outputBuffers[index]);
        }
    }

    /** The structure of the graph. Its sizes are those that were planned first. */
    GraphSignature getSignature() {
        return signature;
    }

    MaterializationPolicy getPolicy() {
        return policy;
    }

    int getOutputBuffer(int outputIndex) {
        return outputBuffers[outputIndex];
    }

    /** The output indices of the guards' flags. The caller must not modify the array. */
    int[] getFlagOutputs() {
        return flagOutputs;
    }

    boolean isColumnMajor(int outputIndex) {
        return columnMajorOutputs[outputIndex];
    }

    /** The plan with the sizes of {@code trace}. */
    Plan getPlan(GraphTrace trace) {
        return PlanResizer.resize(plan, plannedSizes, trace.getKey().getSizes());
    }

    /** Runs the kernels on {@code frame}. Only a plan that runs again is worth recording. */
    void launch(GraphTrace trace, PlanFrame frame) {
        boolean mayReplay = hasRun && !context.profiler().isRecording();
        findOrPrepare(trace, mayReplay).launch(trace, frame, mayReplay);
        hasRun = true;
    }

    private static int[] findFlagOutputs(GraphSignature signature) {
        BitSet outputIndices = new BitSet();
        for (IrNode irNode : signature.irNodes()) {
            if (irNode.operation() instanceof Operation.Guard) {
                outputIndices.set(signature.outputs().indexOf(irNode.operand(1)));
            }
        }
        return outputIndices.isEmpty() ? new int[0] : outputIndices.stream().toArray();
    }

    private ExecutablePlan findOrPrepare(GraphTrace trace, boolean mayReplay) {
        SizeTable sizes = trace.getKey().getSizes();
        int last = executables.size() - 1;
        for (int index = last; index >= 0; index--) {
            ExecutablePlan executable = executables.get(index);
            if (executable.supportsSizes(sizes, mayReplay)) {
                if (index < last) {
                    executables.add(executables.remove(index));
                }
                return executable;
            }
        }
        if (executables.size() == MAX_EXECUTABLES) {
            executables.removeFirst();
        }
        executables.add(new ExecutablePlan(context, getPlan(trace), sizes.copy()));
        return executables.getLast();
    }
}
