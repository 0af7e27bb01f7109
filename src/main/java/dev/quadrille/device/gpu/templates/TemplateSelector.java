package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.ProductStage;
import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.Executable;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.GpuCommand;
import dev.quadrille.device.gpu.tuning.MatmulShapeClass;
import dev.quadrille.device.gpu.tuning.ShapeClass;
import dev.quadrille.device.gpu.tuning.TuningParameters;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Selects the templates that implement a kernel, minimizing the number of launches. */
public final class TemplateSelector {
    private final CommandList commands;
    private final TuningParameters tuning;
    private final Function<Matmul, Optional<Executable>> library;

    /** The reductions of the latest launch whose partial states remain to be merged. */
    private List<MergeTemplate.Partials> unmerged = List.of();

    private TemplateSelector(
            GpuCapabilities hardware, TuningParameters tuning, Function<Matmul, Optional<Executable>> library) {
        this.commands = new CommandList(hardware);
        this.tuning = tuning;
        this.library = library;
    }

    /** The source of all launches of {@code kernel}, indented for display. */
    public static String formatSource(Kernel kernel, GpuCapabilities hardware) {
        String prelude = hardware.dialect().prelude();
        return emitSources(kernel, hardware)
                .map(source -> indent(source.substring(prelude.length())))
                .collect(Collectors.joining("\n", prelude + "\n", ""));
    }

    /** The distinct program sources of {@code kernel} when no vendor library is available. */
    public static Stream<String> emitSources(Kernel kernel, GpuCapabilities hardware) {
        return selectCommands(kernel, hardware, ShapeClass::defaults, matmul -> Optional.empty()).commands().stream()
                .map(command -> ((GpuCommand.Launch) command).source())
                .distinct();
    }

    public static CommandList selectCommands(
            Kernel kernel,
            GpuCapabilities hardware,
            TuningParameters tuning,
            Function<Matmul, Optional<Executable>> library) {
        TemplateSelector selector = new TemplateSelector(hardware, tuning, library);
        switch (kernel) {
            case Kernel.Fused fused -> selector.addFused(fused);
            case Kernel.Scan scan -> ScanTemplate.add(selector.commands, scan);
            case Kernel.Sort sort -> SortTemplate.add(selector.commands, sort);
            case Kernel.Scatter scatter -> ScatterTemplate.add(selector.commands, scatter);
        }
        return selector.commands;
    }

    private void addFused(Kernel.Fused fused) {
        int start = 0;
        while (start < fused.stages().size()) {
            addMerge(List.of());
            start = addLargestFusionGroup(fused, start);
        }
        List<LoopNest> pendingLoopNests = new ArrayList<>();
        for (LoopNest loopNest : fused.epilogue()) {
            if (!loopNest.hasOnlyStores()
                    || LoopNestLayouts.countPointers(pendingLoopNests)
                                    + LoopNestLayouts.countPointers(List.of(loopNest))
                            > RowFusionGroup.MAX_POINTERS) {
                addMerge(List.copyOf(pendingLoopNests));
                pendingLoopNests.clear();
            }
            if (loopNest.hasOnlyStores()) {
                pendingLoopNests.add(loopNest);
            } else {
                addLoopNest(loopNest);
            }
        }
        addMerge(pendingLoopNests);
    }

    /**
     * Adds one launch with as many stages from {@code start} as can be fused, and returns the index of the next stage.
     */
    private int addLargestFusionGroup(Kernel.Fused fused, int start) {
        for (int end = fused.stages().size(); end > start; end--) {
            RowFusionGroup fusion = createFusionGroup(fused, start, end);
            Optional<StencilGroup> stencil =
                    StencilGroup.of(fusion.stages(), fusion.intermediates(), commands.hardware());
            if (stencil.isPresent()) {
                StencilTemplate.add(commands, stencil.get());
                return end;
            }
            Optional<RowFusionTiling> tiling = fusion.isFused() && fusion.staysInRegisters()
                    ? RowFusionTiling.of(fusion, commands.hardware(), tuning)
                    : Optional.empty();
            if (tiling.isPresent()) {
                unmerged = RowFusionTemplate.add(commands, fusion, tiling.get());
                return end;
            }
        }
        return switch (fused.stages().get(start)) {
            case LoopNest loopNest -> {
                addLoopNest(loopNest);
                yield start + 1;
            }
            case Matmul matmul -> addMatmul(matmul, fused, start);
            case SparseMatmul sparse -> {
                Optional<MatmulEpilogue> epilogue = findEpilogue(sparse, fused, start);
                SparseMatmulTemplate.add(
                        commands, sparse, epilogue.orElseGet(() -> MatmulEpilogue.createStoreOnly(sparse)));
                yield start + (epilogue.isPresent() ? 2 : 1);
            }
        };
    }

    private static RowFusionGroup createFusionGroup(Kernel.Fused fused, int start, int end) {
        List<Stage> stages = fused.stages();
        Set<Integer> intermediates = new HashSet<>();
        fused.locals().forEach(local -> intermediates.add(local.buffer()));
        stages.subList(end, stages.size()).stream()
                .flatMap(LoopNestLayouts::reads)
                .forEach(intermediates::remove);
        return new RowFusionGroup(stages.subList(start, end), intermediates);
    }

    private void addLoopNest(LoopNest original) {
        LoopNest loopNest = LoopNestLayouts.normalize(original);
        if (TransposeTemplate.isApplicable(loopNest, commands.hardware())) {
            TransposeTemplate.add(commands, loopNest);
        } else {
            RowFusionGroup fusion = new RowFusionGroup(List.of(loopNest), Set.of());
            unmerged = RowFusionTemplate.add(
                    commands,
                    fusion,
                    RowFusionTiling.of(fusion, commands.hardware(), tuning).orElseThrow());
        }
    }

    /**
     * Adds the matmul at stage {@code start}, with the next stage as its epilogue if possible. Returns the index of the
     * next stage.
     */
    private int addMatmul(Matmul matmul, Kernel.Fused fused, int start) {
        GpuCapabilities hardware = commands.hardware();
        Optional<Executable> call = library.apply(matmul);
        MatmulShapeClass shapeClass = new MatmulShapeClass(matmul, hardware, call.isPresent());
        Optional<MatmulTiling> tiling = MatmulShapeClass.getTiling(
                hardware.shouldSpecialize(matmul) && matmul.pageCount() == 1
                        ? tuning.getSetting(shapeClass)
                        : shapeClass.defaults());
        if (tiling.isEmpty()) {
            commands.add(new GpuCommand.LibraryCall(call.orElseThrow()));
            return start + 1;
        }
        // Each epilogue is another kernel to compile, which a small result's memory traffic does not justify.
        Optional<MatmulEpilogue> epilogue = matmul.rows() * matmul.cols() >= hardware.specializationThreshold()
                ? findEpilogue(matmul, fused, start)
                : Optional.empty();
        MatmulTemplate.add(
                commands, matmul, epilogue.orElseGet(() -> MatmulEpilogue.createStoreOnly(matmul)), tiling.get());
        return start + (epilogue.isPresent() ? 2 : 1);
    }

    /** The epilogue that runs the stage after {@code product}, which is stage {@code start}, if that can be fused. */
    private static Optional<MatmulEpilogue> findEpilogue(ProductStage product, Kernel.Fused fused, int start) {
        if (start + 1 == fused.stages().size()) {
            return Optional.empty();
        }
        boolean stored =
                !createFusionGroup(fused, start, start + 2).intermediates().contains(product.result());
        return MatmulEpilogue.tryFuse(product, fused.stages().get(start + 1), stored);
    }

    /** Merges the pending partial states, then runs {@code loopNests}, which are small and only store. */
    private void addMerge(List<LoopNest> loopNests) {
        if (!MergeTemplate.fitsOneGroup(unmerged)) {
            MergeTemplate.add(commands, unmerged, List.of());
            unmerged = List.of();
        }
        if (unmerged.isEmpty() && loopNests.size() == 1) {
            addLoopNest(loopNests.getFirst());
        } else if (!unmerged.isEmpty() || !loopNests.isEmpty()) {
            MergeTemplate.add(commands, unmerged, loopNests);
        }
        unmerged = List.of();
    }

    private static String indent(String text) {
        StringBuilder result = new StringBuilder();
        int level = 0;
        for (String line : text.lines().map(String::strip).toList()) {
            level -= line.startsWith("}") ? 1 : 0;
            if (!line.isEmpty()) {
                result.repeat("  ", level).append(line).append('\n');
            }
            level += line.endsWith("{") ? 1 : 0;
        }
        return result.toString();
    }
}
