package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.IndexEmitter;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.device.gpu.emitter.StatementEmitter;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.Edge;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The kernel for a {@link StencilGroup}. A thread keeps a strip of one column in registers, and reads neighbouring elements
 * from shared memory. A tile that extends past the matrix boundary wraps around.
 */
final class StencilTemplate {
    private static final String BODY = """
        const int threadX = THREAD %% TILE_COLS, stripRow = THREAD / TILE_COLS * STRIP;
        const Index firstRow = GROUP_X / tilesX * (TILE_ROWS - 2 * HALO_ROWS) - HALO_ROWS + stripRow;
        const Index unwrappedCol = GROUP_X %% tilesX * (TILE_COLS - 2 * HALO_COLS) - HALO_COLS + threadX;
        const Index col = wrapOnce(unwrappedCol, cols);
        IN_SHARED Element* stripStart = tile + (PADDING + stripRow * TILE_COLS + threadX);
        for (int at = THREAD; at < PADDING; at += GROUP) tile[at] = tile[PADDING + TILE_ROWS * TILE_COLS + at] = 0;
        Element strip[STRIP], previous[STRIP];
        UNROLL for (int i = 0; i < STRIP; i++) strip[i] = %s[wrapOnce(firstRow + i, rows) * cols + col];
        %s
        if (threadX >= HALO_COLS && threadX < TILE_COLS - HALO_COLS && unwrappedCol < cols) {
          UNROLL for (int i = 0; i < STRIP; i++) {
            const bool isOutput = stripRow + i >= HALO_ROWS && stripRow + i < TILE_ROWS - HALO_ROWS
                && firstRow + i < rows;
            if (isOutput) %s[(firstRow + i) * cols + unwrappedCol] = strip[i];
          }
        }
        """;

    private static final String STEP = """
        UNROLL for (int i = 0; i < STRIP; i++) stripStart[i * TILE_COLS] = previous[i] = strip[i];
        BARRIER;
        UNROLL for (int i = 0; i < STRIP; i++) {
          const Index row = wrapOnce(firstRow + i, rows);
          %s
          strip[i] = %s;
        }
        """;

    private StencilTemplate() {}

    static void add(CommandList commands, StencilGroup stencil) {
        KernelSourceBuilder source = commands.newSource();
        int haloRows = (int) stencil.computeHalo(IndexMap::rowMap);
        int haloCols = (int) stencil.computeHalo(IndexMap::columnMap);
        long tilesX = Math.ceilDiv(stencil.cols(), stencil.tileCols() - 2 * haloCols);
        long tilesY = Math.ceilDiv(stencil.rows(), stencil.tileRows() - 2 * haloRows);
        source.define("typedef " + source.getTypeName(stencil.type()) + " Element;");
        source.define(
                "FUNCTION Index wrapOnce(Index at, Index size) { return at + (at < 0 ? size : at < size ? 0 : -size); }");
        source.defineConstant("STRIP", stencil.stripRows());
        source.defineConstant("TILE_ROWS", stencil.tileRows());
        source.defineConstant("TILE_COLS", stencil.tileCols());
        source.defineConstant("HALO_ROWS", haloRows);
        source.defineConstant("HALO_COLS", haloCols);
        // Halo elements read past the ends of the tile. The values that they read do not affect the output.
        source.defineConstant("PADDING", haloRows * stencil.tileCols() + haloCols);
        source.declare("SHARED Element tile[TILE_ROWS * TILE_COLS + 2 * PADDING];");
        source.declareIndex("rows", stencil.rows());
        source.declareIndex("cols", stencil.cols());
        source.declareIndex("tilesX", tilesX);
        source.requireIndexRange(stencil.rows() * stencil.cols());
        int count = stencil.loopNests().size();
        String body = BODY.formatted(
                source.bindInput(stencil.type(), new BufferRef.PlanBuffer(stencil.input())),
                IntStream.range(0, count)
                        .mapToObj(index -> emitStep(source, stencil, index))
                        .collect(Collectors.joining("BARRIER;\n")),
                source.bindOutput(stencil.type(), new BufferRef.PlanBuffer(stencil.getInputBuffer(count))));
        commands.add(source.buildLaunch(tilesX * tilesY, 1, body));
    }

    private static String emitStep(KernelSourceBuilder source, StencilGroup stencil, int index) {
        LoopNest loopNest = stencil.loopNests().get(index);
        List<String> arguments = loopNest.inputs().stream()
                .map(input -> input instanceof LoopInput.Load load && load.buffer() == stencil.getInputBuffer(index)
                        ? emitNeighbour(source, load.indexMap())
                        : StatementEmitter.emitInput(source, loopNest, input))
                .toList();
        StringBuilder elementCode = new StringBuilder();
        String result = StatementEmitter.append(elementCode, source, loopNest.body(), arguments)
                .getFirst();
        return STEP.formatted(elementCode, result);
    }

    private static String emitNeighbour(KernelSourceBuilder source, IndexMap indexMap) {
        String rowIndex = "i + " + emitOffset(source, indexMap.rowMap(), "row", "rows");
        String shared = "stripStart[(%s) * TILE_COLS + %s]"
                .formatted(rowIndex, emitOffset(source, indexMap.columnMap(), "col", "cols"));
        return hasUniformOffset(indexMap.rowMap()) && StencilGroup.getShift(indexMap.columnMap()) == 0
                ? "(%1$s >= 0 && %1$s < STRIP ? previous[%1$s] : %2$s)".formatted(rowIndex, shared)
                : shared;
    }

    private static String emitOffset(KernelSourceBuilder source, AxisIndexMap axisMap, String position, String size) {
        BoundaryMap boundary = axisMap.boundary();
        return boundary == null || hasUniformOffset(axisMap)
                ? "(" + StencilGroup.getShift(axisMap) + ")"
                : "(int)(%1$s(%2$s + (%3$s), %4$s) - %2$s)"
                        .formatted(
                                IndexEmitter.defineBoundaryFunction(source, boundary.edge()),
                                position,
                                boundary.start(),
                                size);
    }

    /** Whether the neighbour's offset is the same for every element of a tile. */
    private static boolean hasUniformOffset(AxisIndexMap axisMap) {
        BoundaryMap boundary = axisMap.boundary();
        return boundary == null || boundary.edge() == Edge.WRAP;
    }
}
