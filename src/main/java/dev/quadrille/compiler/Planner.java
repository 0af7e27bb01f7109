package dev.quadrille.compiler;

import dev.quadrille.compiler.fusion.FusionRules;
import dev.quadrille.compiler.fusion.KernelScheduler;
import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.LoopTransforms;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.compiler.lowering.ColumnMajorLayout;
import dev.quadrille.compiler.lowering.Lowering;
import dev.quadrille.compiler.trace.GraphSignature;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Compiles a graph signature to a plan: simplification, fusion, lowering, scheduling, dead store elimination and
 * liveness analysis.
 */
public final class Planner {
    private Planner() {}

    public static Plan plan(GraphSignature signature) {
        Simplifier.Result simplified = Simplifier.simplify(signature.irNodes());
        List<IrNode> irNodes = simplified.irNodes();
        List<Integer> outputs = Lists.map(signature.outputs(), simplified.representatives()::get);
        BitSet outputSet = new BitSet();
        outputs.forEach(outputSet::set);

        FusionRules fusion = new FusionRules(irNodes, outputSet, signature.isHost());
        KernelScheduler scheduler = new KernelScheduler(irNodes);
        Lowering lowering = new Lowering(
                irNodes,
                fusion,
                scheduler,
                signature.allowsColumnMajor() ? ColumnMajorLayout.findCandidates(irNodes, outputSet) : new BitSet(),
                signature.isHost());
        List<Plan.Candidate> materializationCandidates = new ArrayList<>();
        for (int nodeIndex = 0; nodeIndex < irNodes.size(); nodeIndex++) {
            if (fusion.isMaterialized(nodeIndex)) {
                lowering.lower(nodeIndex);
            }
            int representative = simplified.representatives().get(nodeIndex);
            if (fusion.isMaterializationCandidate(representative)) {
                materializationCandidates.add(new Plan.Candidate(nodeIndex, fusion.isExpensive(representative)));
            }
        }

        List<Integer> outputBuffers = Lists.map(outputs, fusion::getBuffer);
        Set<Integer> liveOut = Set.copyOf(outputBuffers);
        List<Kernel> kernels = scheduler.buildKernels();
        if (writesTemporary(kernels, liveOut)) {
            kernels = markLocalBuffers(eliminateDeadStores(kernels, liveOut), liveOut, irNodes);
        }
        return new Plan(
                kernels,
                outputBuffers,
                lowering.columnMajorBuffers(),
                findLastUses(kernels, liveOut, irNodes),
                materializationCandidates);
    }

    private static boolean writesTemporary(List<Kernel> kernels, Set<Integer> outputs) {
        return Lists.anyMatch(kernels, kernel -> !outputs.containsAll(BufferAccess.getWriteSet(kernel)));
    }

    // Store-to-load forwarding in merged loop nests can leave stores that nothing loads.
    private static List<Kernel> eliminateDeadStores(List<Kernel> kernels, Set<Integer> outputs) {
        Set<Integer> liveBuffers = new HashSet<>(outputs);
        kernels.forEach(kernel -> liveBuffers.addAll(BufferAccess.getReadSet(kernel)));
        Predicate<Sink> isLive = sink -> liveBuffers.contains(sink.buffer());
        List<Kernel> result = new ArrayList<>();
        for (Kernel kernel : kernels) {
            if (kernel instanceof Kernel.Fused fused) {
                List<Stage> stages = Lists.filter(
                        Lists.map(
                                fused.stages(),
                                stage -> stage instanceof LoopNest loopNest
                                        ? LoopTransforms.filterSinks(loopNest, isLive)
                                        : stage),
                        stage -> !BufferAccess.getWriteSet(stage).isEmpty());
                List<LoopNest> epilogue = Lists.filter(
                        Lists.map(fused.epilogue(), loopNest -> LoopTransforms.filterSinks(loopNest, isLive)),
                        loopNest -> !loopNest.sinks().isEmpty());
                if (!stages.isEmpty()) {
                    result.add(new Kernel.Fused(stages, Set.of(), epilogue));
                } else {
                    epilogue.forEach(loopNest -> result.add(new Kernel.Fused(List.of(loopNest), Set.of(), List.of())));
                }
            } else {
                result.add(kernel);
            }
        }
        return result;
    }

    private static List<Kernel> markLocalBuffers(List<Kernel> kernels, Set<Integer> outputs, List<IrNode> irNodes) {
        Map<Integer, Integer> kernelCounts = new HashMap<>();
        kernels.forEach(kernel ->
                BufferAccess.getAccessSet(kernel).forEach(buffer -> kernelCounts.merge(buffer, 1, Integer::sum)));
        Predicate<Integer> isKernelPrivate =
                buffer -> !outputs.contains(buffer) && kernelCounts.getOrDefault(buffer, 0) == 1;
        return Lists.map(
                kernels,
                kernel -> kernel instanceof Kernel.Fused fused
                        ? markLocalBuffers(fused, isKernelPrivate, irNodes)
                        : kernel);
    }

    private static Kernel markLocalBuffers(
            Kernel.Fused kernel, Predicate<Integer> isKernelPrivate, List<IrNode> irNodes) {
        Set<Integer> written = new LinkedHashSet<>();
        Set<Integer> read = new HashSet<>();
        for (Stage stage : kernel.stages()) {
            written.addAll(BufferAccess.getWriteSet(stage));
            read.addAll(BufferAccess.getReadSet(stage));
        }
        written.retainAll(read);
        for (LoopNest loopNest : kernel.epilogue()) {
            written.removeAll(BufferAccess.getReadSet(loopNest));
            written.removeAll(BufferAccess.getWriteSet(loopNest));
        }
        long rows = kernel.stages().getFirst().rows();
        Set<Kernel.Local> locals = new LinkedHashSet<>();
        for (int buffer : written) {
            if (isKernelPrivate.test(buffer)) {
                locals.add(new Kernel.Local(
                        irNodes.get(buffer).type(), buffer, irNodes.get(buffer).size() / rows));
            }
        }
        return new Kernel.Fused(kernel.stages(), locals, kernel.epilogue());
    }

    private static List<List<Integer>> findLastUses(List<Kernel> kernels, Set<Integer> outputs, List<IrNode> irNodes) {
        Set<Integer> liveBuffers = new HashSet<>(outputs);
        List<List<Integer>> reversedLastUses = new ArrayList<>();
        for (Kernel kernel : kernels.reversed()) {
            List<Integer> deadBuffers = new ArrayList<>();
            for (int buffer : BufferAccess.getAccessSet(kernel)) {
                if (liveBuffers.add(buffer) && !(irNodes.get(buffer).operation() instanceof Operation.Data)) {
                    deadBuffers.add(buffer);
                }
            }
            reversedLastUses.add(deadBuffers);
        }
        return List.copyOf(reversedLastUses.reversed());
    }
}
