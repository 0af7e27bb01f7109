package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuReductionEmitter;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.graph.ReductionAxes;
import java.util.ArrayList;
import java.util.List;

/**
 * Emits the reductions of a row fusion group. Each thread accumulates a state; the work-group merges these and writes
 * either the result or a partial state.
 */
final class RowFusionReductions {
    private final RowFusionGroup fusion;
    private final RowFusionTiling tiling;
    private final KernelSourceBuilder source;
    private final RowFusionSections sections;
    private final CommandList commands;
    private final List<MergeTemplate.Partials> unmerged = new ArrayList<>();

    RowFusionReductions(
            RowFusionGroup fusion,
            RowFusionTiling tiling,
            KernelSourceBuilder source,
            RowFusionSections sections,
            CommandList commands) {
        this.fusion = fusion;
        this.tiling = tiling;
        this.source = source;
        this.sections = sections;
        this.commands = commands;
    }

    List<MergeTemplate.Partials> unmerged() {
        return unmerged;
    }

    /**
     * Emits a reduction of each row. Returns the variable that holds the result in every lane after {@code afterRow}
     * has run.
     */
    String emitRowReduction(
            LoopNest loopNest, Sink.Reduce reduce, String value, StringBuilder elementCode, StringBuilder afterRow) {
        GpuReductionEmitter reducer = new GpuReductionEmitter(source, reduce.reduction(), reduce.type());
        String state = source.createName("state");
        String result = source.createName("reduced");
        sections.rowPrologue.append(reducer.stateName() + " " + state + " = " + reducer.emitStart() + ";\n");
        elementCode.append(reducer.emitStep(state, value));
        if (!fusion.isSingleColumn(loopNest)) {
            afterRow.append(reducer.emitAllReduce(state, "1", "lanes"));
        }
        afterRow.append("const " + source.getTypeName(reduce.type()) + " " + result + " = " + reducer.emitFinish(state)
                + ";\n");
        if (!fusion.intermediates().contains(reduce.buffer())) {
            String emitWrite =
                    emitWrite(reducer, reduce, tiling.groupsX(), fusion.rows(), state, "GROUP_X * rows + row");
            afterRow.append("if (inBounds && lane == 0) {\n" + emitWrite + "}\n");
        }
        return result;
    }

    /** Emits a reduction of each column or of all elements. Returns the statement that accumulates one element. */
    String emitCrossRowReduction(LoopNest loopNest, Sink.Reduce reduce, String value, String cols) {
        GpuReductionEmitter reducer = new GpuReductionEmitter(source, reduce.reduction(), reduce.type());
        String state = source.createName("state");
        if (reduce.axes() == ReductionAxes.ALL || fusion.isSingleColumn(loopNest)) {
            long partialCount = tiling.groupsX() * tiling.groupsY();
            sections.prologue.append(reducer.stateName() + " " + state + " = " + reducer.emitStart() + ";\n");
            sections.epilogue
                    .append(reducer.emitAllReduce(state, "1", "GROUP"))
                    .append("if (THREAD == 0) {\n")
                    .append(emitWrite(reducer, reduce, partialCount, 1, state, "GROUP_Y * GROUPS_X + GROUP_X"))
                    .append("}\n");
            return (fusion.isSingleColumn(loopNest) ? "if (lane == 0) " : "") + reducer.emitStep(state, value);
        }
        sections.prologue.append("""
                %1$s %2$s[VECTORS * WIDTH];
                UNROLL for (int v = 0; v < VECTORS * WIDTH; v++) %2$s[v] = %3$s;
                """.formatted(reducer.stateName(), state, reducer.emitStart()));
        boolean isSingleSubgroup =
                tiling.specialized() && tiling.lanes() == source.hardware().groupSize();
        // Unrolling the barriers compiles slowly, so the loop shifts the states through slot 0 instead of indexing
        // them.
        sections.epilogue.append("""
                %6$s for (int slot = 0; slot < VECTORS * WIDTH; slot++) {
                  %1$s column = %2$s[0];
                  UNROLL for (int v = 1; v < VECTORS * WIDTH; v++) %2$s[v - 1] = %2$s[v];
                  %3$s
                  const Index col = first + slot / WIDTH * lanes * WIDTH + slot %% WIDTH;
                  if (subgroup == 0 && col < %4$s) {
                    %5$s
                  }
                }
                """.formatted(
                reducer.stateName(),
                state,
                reducer.emitAllReduce("column", "lanes", "GROUP"),
                cols,
                emitWrite(reducer, reduce, tiling.groupsY(), loopNest.cols(), "column", "GROUP_Y * " + cols + " + col"),
                isSingleSubgroup ? "UNROLL" : "_Pragma(\"unroll 1\")"));
        return reducer.emitStep(state + RowFusionSections.ELEMENT_SUBSCRIPT, value);
    }

    // The partial count is a kernel argument, so that launches with one or many work-groups share their code.
    private String emitWrite(
            GpuReductionEmitter reducer,
            Sink.Reduce reduce,
            long partialCount,
            long resultCount,
            String state,
            String position) {
        BufferRef target = new BufferRef.PlanBuffer(reduce.buffer());
        if (partialCount > 1) {
            target = commands.addScratch(
                    partialCount * resultCount * GpuReductionEmitter.stateBytes(reduce.reduction(), reduce.type()));
            unmerged.add(new MergeTemplate.Partials(reduce, target, partialCount, resultCount));
        }
        return """
                if (%1$s == 1) %2$s[%3$s] = %4$s;
                else ((GLOBAL %5$s*)%2$s)[%3$s] = %6$s;
                """.formatted(
                        source.declareIndex(source.createName("partials"), partialCount),
                        source.bindOutput(reduce.type(), target),
                        position,
                        reducer.emitFinish(state),
                        reducer.stateName(),
                        state);
    }
}
