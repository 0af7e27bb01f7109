package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.Instruction;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.LoopTransforms;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import java.util.List;
import java.util.stream.Stream;

/** Queries on the memory layout of a loop nest, and the choice of its orientation for a GPU. */
final class LoopNestLayouts {
    private LoopNestLayouts() {}

    /** Transposes {@code loopNest} if that makes accesses coalesced, and flattens it to one row if possible. */
    static LoopNest normalize(LoopNest loopNest) {
        LoopNest oriented =
                loopNest.cols() == 1 || isMostlyColumnMajor(loopNest) ? LoopTransforms.transpose(loopNest) : loopNest;
        return oriented.rows() > 1 && LoopTransforms.canFlatten(oriented) ? LoopTransforms.flatten(oriented) : oriented;
    }

    /** Whether more accesses are column-major than row-major. */
    static boolean isMostlyColumnMajor(LoopNest loopNest) {
        return accesses(loopNest).mapToInt(IndexMap::scoreColumnMajor).sum() > 0;
    }

    /** Whether {@code indexMap} depends on both axes and its row stride is the smaller. */
    static boolean isColumnMajor(IndexMap indexMap) {
        return indexMap.scoreColumnMajor() > 0;
    }

    static Stream<LoopInput.Load> loads(LoopNest loopNest) {
        return loopNest.inputs().stream()
                .filter(LoopInput.Load.class::isInstance)
                .map(LoopInput.Load.class::cast);
    }

    static Stream<Sink.Store> stores(LoopNest loopNest) {
        return loopNest.sinks().stream().filter(Sink.Store.class::isInstance).map(Sink.Store.class::cast);
    }

    /** The buffers that {@code stage} reads. A buffer appears once for each input of a loop nest that reads it. */
    static Stream<Integer> reads(Stage stage) {
        if (!(stage instanceof LoopNest loopNest)) {
            return BufferAccess.getReadSet(stage).stream();
        }
        return loopNest.inputs().stream().flatMap(input -> switch (input) {
            case LoopInput.Load load -> Stream.of(load.buffer());
            case LoopInput.Table table -> Stream.of(table.buffer());
            default -> Stream.empty();
        });
    }

    /** The buffers that {@code stage} writes. */
    static Stream<Integer> writes(Stage stage) {
        return BufferAccess.getWriteSet(stage).stream();
    }

    /** An upper bound on the pointer arguments of a kernel that runs {@code stages}. */
    static long countPointers(List<? extends Stage> stages) {
        return stages.stream()
                .flatMap(stage -> Stream.concat(reads(stage), writes(stage)))
                .distinct()
                .count();
    }

    /** The cost of one element, in units of one addition. */
    static int estimateCost(LoopNest loopNest) {
        return loopNest.body().instructions().stream()
                .mapToInt(instruction -> instruction instanceof Instruction.Apply apply
                        ? apply.primitive().cost()
                        : 0)
                .sum();
    }

    private static Stream<IndexMap> accesses(LoopNest loopNest) {
        return Stream.concat(
                loads(loopNest).map(LoopInput.Load::indexMap), stores(loopNest).map(Sink.Store::indexMap));
    }
}
