package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fuses consecutive kernels of a plan that together form a {@link StencilGroup}. */
public final class StencilFusion {
    private StencilFusion() {}

    public static Plan fuseKernels(Plan plan, GpuCapabilities hardware) {
        List<Kernel> kernels = new ArrayList<>();
        List<List<Integer>> lastUses = new ArrayList<>();
        for (int index = 0; index < plan.kernels().size(); index++) {
            Kernel next = plan.kernels().get(index);
            List<Integer> deadBuffers = plan.lastUses().get(index);
            Optional<Kernel> fusedKernel =
                    kernels.isEmpty() ? Optional.empty() : tryFuse(kernels.getLast(), next, deadBuffers, hardware);
            if (fusedKernel.isPresent()) {
                kernels.removeLast();
                deadBuffers = Stream.concat(lastUses.removeLast().stream(), deadBuffers.stream())
                        .toList();
            }
            kernels.add(fusedKernel.orElse(next));
            lastUses.add(deadBuffers);
        }
        return new Plan(
                List.copyOf(kernels),
                plan.outputBuffers(),
                plan.columnMajorBuffers(),
                List.copyOf(lastUses),
                plan.materializationCandidates());
    }

    private static Optional<Kernel> tryFuse(
            Kernel first, Kernel second, List<Integer> deadBuffers, GpuCapabilities hardware) {
        if (!(first instanceof Kernel.Fused earlier && second instanceof Kernel.Fused later)
                || !earlier.epilogue().isEmpty()
                || !later.epilogue().isEmpty()
                || !(earlier.stages().getLast() instanceof LoopNest last)
                || !deadBuffers.contains(last.sinks().getFirst().buffer())) {
            return Optional.empty();
        }
        Sink intermediate = last.sinks().getFirst();
        Set<Kernel.Local> locals = new HashSet<>(earlier.locals());
        locals.addAll(later.locals());
        locals.add(new Kernel.Local(intermediate.type(), intermediate.buffer(), last.cols()));
        List<Stage> stages = Stream.concat(earlier.stages().stream(), later.stages().stream())
                .toList();
        return StencilGroup.of(stages, locals.stream().map(Kernel.Local::buffer).collect(Collectors.toSet()), hardware)
                .map(_ -> new Kernel.Fused(stages, locals, List.of()));
    }
}
