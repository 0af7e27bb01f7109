package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuCommand;
import dev.quadrille.device.gpu.emitter.IndexEmitter;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.device.gpu.emitter.StatementEmitter;
import dev.quadrille.device.gpu.emitter.VectorizedAccess;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.ReductionAxes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The kernel for element-wise operations and reductions, alone or fused row by row. {@link RowFusionTiling} maps threads to
 * elements.
 */
final class RowFusionTemplate {
    private static final LoopInput COLUMN =
            new LoopInput.Index(IndexMap.of(0, AxisIndexMap.ZERO_STRIDE, AxisIndexMap.UNIT_STRIDE));

    private record LoadKey(LoopInput.Load load, long cols) {}

    private final RowFusionGroup fusion;
    private final RowFusionTiling tiling;
    private final KernelSourceBuilder source;
    private final RowFusionSections sections = new RowFusionSections();
    private final RowFusionReductions reductions;
    private final Map<LoadKey, String> loadedValues = new HashMap<>();

    /** For each buffer that an earlier stage wrote, the expression for its current element. */
    private final Map<Integer, String> registerValues = new HashMap<>();

    private RowFusionTemplate(RowFusionGroup fusion, RowFusionTiling tiling, CommandList commands) {
        this.fusion = fusion;
        this.tiling = tiling;
        source = commands.newSource();
        reductions = new RowFusionReductions(fusion, tiling, source, sections, commands);
    }

    /** Adds the launch to {@code commands}, and returns the reductions whose partial states remain to be merged. */
    static List<MergeTemplate.Partials> add(CommandList commands, RowFusionGroup fusion, RowFusionTiling tiling) {
        RowFusionTemplate template = new RowFusionTemplate(fusion, tiling, commands);
        commands.add(template.emitLaunch());
        return template.reductions.unmerged();
    }

    private GpuCommand.Launch emitLaunch() {
        source.defineConstant("WIDTH", tiling.width());
        source.defineConstant("VECTORS", tiling.vectorsPerLane());
        if (tiling.specialized()) {
            source.declare("const int lanes = " + tiling.lanes() + ";");
        } else {
            source.declareIndex("lanes", tiling.lanes());
        }
        source.declareIndex("rows", fusion.rows());
        source.requireIndexRange(fusion.rows() * fusion.cols());
        String cols = "";
        for (Stage stage : fusion.stages()) {
            cols = source.declareIndex(source.createName("cols"), RowFusionGroup.getColumnCount(stage));
            switch (stage) {
                case LoopNest loopNest -> addLoopNest(loopNest, cols);
                case SparseMatmul _ -> throw new IllegalArgumentException("a row fusion group has no sparse products");
                case Matmul matmul -> addMatmul(matmul, cols);
            }
        }
        long subgroupCount = tiling.groupsY() * source.hardware().groupSize() / tiling.lanes();
        String body = sections.assembleBody(
                tiling.hasColumnLoop() ? cols : null, !tiling.specialized() || subgroupCount < fusion.rows());
        return source.buildLaunch(tiling.groupsX(), tiling.groupsY(), body);
    }

    private void addMatmul(Matmul matmul, String cols) {
        String values = RowFusionMatmul.append(source, sections, tiling, matmul, cols);
        registerValues.put(matmul.result(), values + RowFusionSections.ELEMENT_SUBSCRIPT);
        if (!fusion.intermediates().contains(matmul.result())) {
            String result = source.bindOutput(matmul.type(), new BufferRef.PlanBuffer(matmul.result()));
            String storeFunction = VectorizedAccess.defineStore(source, matmul.type(), tiling.width());
            sections.arithmetic.append(emitInBoundsVectorLoop(
                    cols,
                    "%s(%s + (row * %s + vectorCol), %s + k * WIDTH);".formatted(storeFunction, result, cols, values)));
        }
    }

    private void addLoopNest(LoopNest loopNest, String cols) {
        List<String> arguments = loopNest.inputs().stream()
                .map(input -> emitArgument(loopNest, input, cols))
                .toList();
        StringBuilder elementCode = new StringBuilder();
        StringBuilder afterVector = new StringBuilder();
        StringBuilder afterRow = new StringBuilder();
        List<String> results = StatementEmitter.append(elementCode, source, loopNest.body(), arguments);
        for (int index = 0; index < results.size(); index++) {
            String value = results.get(index);
            switch (loopNest.sinks().get(index)) {
                case Sink.Store store -> addStore(loopNest, store, value, elementCode, afterVector);
                case Sink.Reduce reduce
                when reduce.axes() == ReductionAxes.EACH_ROW ->
                    registerValues.put(
                            reduce.buffer(),
                            reductions.emitRowReduction(loopNest, reduce, value, elementCode, afterRow));
                case Sink.Reduce reduce ->
                    elementCode.append(reductions.emitCrossRowReduction(loopNest, reduce, value, cols));
            }
        }
        sections.arithmetic.append(
                fusion.isSingleColumn(loopNest)
                        ? "if (inBounds) {\nconst Index col = 0;\n" + elementCode + "}\n"
                        : emitInBoundsVectorLoop(
                                cols, RowFusionSections.emitElementLoop(elementCode.toString()) + afterVector));
        (tiling.hasColumnLoop() ? sections.rowEpilogue : sections.arithmetic).append(afterRow);
    }

    private void addStore(
            LoopNest loopNest, Sink.Store store, String value, StringBuilder elementCode, StringBuilder afterVector) {
        boolean isSingleColumn = fusion.isSingleColumn(loopNest);
        String values = source.createName("values");
        String current = isSingleColumn ? values : values + RowFusionSections.ELEMENT_SUBSCRIPT;
        sections.arithmetic.append(source.getTypeName(store.type()) + " " + values
                + (isSingleColumn ? " = 0;\n" : "[VECTORS * WIDTH];\n"));
        elementCode.append(current + " = " + value + ";\n");
        registerValues.put(store.buffer(), current);
        if (fusion.intermediates().contains(store.buffer())) {
            return;
        }
        if (!isSingleColumn && isVectorized(store.indexMap())) {
            afterVector.append(
                    StatementEmitter.emitVectorStore(source, loopNest, store, tiling.width(), values + " + k * WIDTH"));
        } else {
            elementCode
                    .append(isSingleColumn ? "if (lane == 0) " : "")
                    .append(StatementEmitter.emitStore(source, loopNest, store, value));
        }
    }

    private String emitArgument(LoopNest loopNest, LoopInput input, String cols) {
        // A fused row is short, so its column index fits 32 bits and the compiler can drop the upper half.
        if (tiling.specialized() && fusion.isFused() && input.equals(COLUMN)) {
            return "(i64)(u32)col";
        }
        if (!(input instanceof LoopInput.Load load)) {
            return StatementEmitter.emitInput(source, loopNest, input);
        }
        String computed = registerValues.get(load.buffer());
        if (computed != null && fusion.isFused()) {
            return computed;
        }
        return loadedValues.computeIfAbsent(new LoadKey(load, loopNest.cols()), key -> emitLoad(loopNest, load, cols));
    }

    private String emitLoad(LoopNest loopNest, LoopInput.Load load, String cols) {
        IndexMap indexMap = load.indexMap();
        String type = source.getTypeName(load.type());
        String name = source.createName("loaded");
        String pointer = source.bindInput(load.type(), new BufferRef.PlanBuffer(load.buffer()));
        if (fusion.isSingleColumn(loopNest)
                || (tiling.specialized() && indexMap.columnMap().hasZeroStride())) {
            sections.rowPrologue.append("%1$s %2$s = 0;\nif (inBounds) {\nconst Index col = 0;\n%2$s = %3$s;\n}\n"
                    .formatted(type, name, StatementEmitter.emitInput(source, loopNest, load)));
            return name;
        }
        String code = isVectorized(indexMap)
                ? "%s(%s + k * WIDTH, %s + (%s + vectorCol));"
                        .formatted(
                                VectorizedAccess.defineLoad(source, load.type(), tiling.width()),
                                name,
                                pointer,
                                IndexEmitter.emitRowStart(source, loopNest, indexMap))
                : RowFusionSections.emitElementLoop(name + RowFusionSections.ELEMENT_SUBSCRIPT + " = "
                        + StatementEmitter.emitInput(source, loopNest, load) + ";\n");
        boolean sameForEveryRow = tiling.specialized()
                && !tiling.hasColumnLoop()
                && indexMap.rowMap().hasZeroStride();
        (sameForEveryRow ? sections.prologue : sections.loads)
                .append(type + " " + name + "[VECTORS * WIDTH];\n")
                .append(
                        sameForEveryRow
                                ? RowFusionSections.emitVectorLoop(
                                        "vectorCol < " + cols, "const Index row = 0;\n" + code)
                                : emitInBoundsVectorLoop(cols, code));
        return name + RowFusionSections.ELEMENT_SUBSCRIPT;
    }

    /**
     * Emits a loop over the lane's vectors that are in bounds. If the vectors cover the row exactly there is no bounds
     * check for each, so the compiler can interleave them.
     */
    private String emitInBoundsVectorLoop(String cols, String code) {
        boolean exact = tiling.specialized()
                && fusion.isFused()
                && fusion.stages().stream()
                        .mapToLong(RowFusionGroup::getColumnCount)
                        .allMatch(count -> count == 1 || count == tiling.subgroupCols());
        return exact
                ? "if (inBounds) {\n" + RowFusionSections.emitVectorLoop("true", code) + "}\n"
                : RowFusionSections.emitVectorLoop("inBounds && vectorCol < " + cols, code);
    }

    private boolean isVectorized(IndexMap indexMap) {
        return tiling.specialized() && IndexEmitter.isAligned(indexMap, tiling.width());
    }
}
