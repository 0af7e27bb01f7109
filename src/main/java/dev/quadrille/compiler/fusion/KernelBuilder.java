package dev.quadrille.compiler.fusion;

import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.LoopTransforms;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.ReductionAxes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Accumulates the stages of one fused kernel. */
final class KernelBuilder {
    /** Each stage keeps its own row blocks in cache, so more stages give no further locality. */
    private static final int MAX_STAGES = 8;

    private final List<IrNode> irNodes;
    private final List<Stage> stages = new ArrayList<>();
    private final List<Stage> epilogue = new ArrayList<>();

    KernelBuilder(List<IrNode> irNodes, Stage first) {
        this.irNodes = irNodes;
        stages.add(first);
    }

    /**
     * Whether the independent {@code stage} has the iteration space of a stage of this kernel, or shares an input with
     * one.
     */
    boolean isHorizontalFusionProfitable(Stage stage) {
        // The right operand of a later batch must be complete before that batch can join this kernel.
        if (Lists.anyMatch(stages, existing -> existing instanceof Matmul matmul && matmul.pageCount() > 1)) {
            return false;
        }
        for (Stage existing : stages) {
            boolean hasSameShape = existing instanceof LoopNest first
                    && stage instanceof LoopNest second
                    && first.cols() == second.cols();
            if (existing.rows() == stage.rows()
                    && (hasSameShape
                            || !Collections.disjoint(
                                    BufferAccess.getReadSet(existing), BufferAccess.getReadSet(stage)))) {
                return true;
            }
        }
        return false;
    }

    /**
     * Adds {@code stage} if the invariants of {@link Kernel.Fused} allow it, and returns whether it did.
     *
     * @param dependencies the buffers whose earlier writes must precede {@code stage}
     */
    boolean tryToAdd(Stage stage, Set<Integer> dependencies) {
        if (canTileByRows(stage, dependencies) && tryMergeOrAppend(stage, dependencies, stages)) {
            return true;
        }
        return stage instanceof LoopNest loopNest
                && loopNest.elementCount() <= Kernel.Fused.MAX_EPILOGUE_ELEMENTS
                && Lists.anyMatch(stages, KernelBuilder::reducesAcrossRows)
                && tryMergeOrAppend(stage, dependencies, epilogue);
    }

    /** Builds the kernel, with no buffer marked as local. */
    Kernel.Fused build() {
        return new Kernel.Fused(List.copyOf(stages), Set.of(), Lists.map(epilogue, LoopNest.class::cast));
    }

    private boolean canTileByRows(Stage stage, Set<Integer> dependencies) {
        if (stage.rows() != stages.getFirst().rows()
                || Lists.anyMatch(epilogue, existing -> writesAny(existing, dependencies))) {
            return false;
        }
        for (Stage existing : stages) {
            for (int buffer : BufferAccess.getWriteSet(existing)) {
                long elementCount = irNodes.get(buffer).size();
                long width = elementCount / stage.rows();
                if (dependencies.contains(buffer)
                        && (width * stage.rows() != elementCount
                                || !BufferAccess.isRowLocal(existing, buffer, width)
                                || !BufferAccess.isRowLocal(stage, buffer, width))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static boolean tryMergeOrAppend(Stage stage, Set<Integer> dependencies, List<Stage> sequence) {
        for (int index = sequence.size() - 1; index >= 0; index--) {
            Stage existing = sequence.get(index);
            boolean overwrites = false;
            for (int buffer : BufferAccess.getWriteSet(stage)) {
                overwrites |= dependencies.contains(buffer)
                        && BufferAccess.getWriteSet(existing).contains(buffer);
            }
            if (!overwrites && existing instanceof LoopNest first && stage instanceof LoopNest second) {
                LoopNest merged = LoopTransforms.merge(first, second);
                if (merged != null) {
                    sequence.set(index, merged);
                    return true;
                }
            }
            if (writesAny(existing, dependencies)) {
                break;
            }
        }
        return sequence.size() < MAX_STAGES && sequence.add(stage);
    }

    private static boolean writesAny(Stage stage, Set<Integer> buffers) {
        return !Collections.disjoint(BufferAccess.getWriteSet(stage), buffers);
    }

    private static boolean reducesAcrossRows(Stage stage) {
        return stage instanceof LoopNest loopNest
                && Lists.anyMatch(
                        loopNest.sinks(),
                        sink -> sink instanceof Sink.Reduce reduce && reduce.axes() != ReductionAxes.EACH_ROW);
    }
}
