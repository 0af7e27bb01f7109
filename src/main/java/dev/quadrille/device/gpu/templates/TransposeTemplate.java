package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.device.gpu.emitter.StatementEmitter;
import java.util.ArrayList;
import java.util.List;

/** The element-wise kernel for a loop nest with column-major inputs, which it transposes through shared memory. */
final class TransposeTemplate {
    private static final int TILE = 32;

    /** Further inputs, and those whose tile does not fit in shared memory, are read directly. */
    private static final int MAX_TRANSPOSED_INPUTS = 3;

    private TransposeTemplate() {}

    static boolean isApplicable(LoopNest loopNest, GpuCapabilities hardware) {
        return loopNest.elementCount() >= hardware.specializationThreshold()
                && Math.min(loopNest.rows(), loopNest.cols()) >= TILE / 2
                && loopNest.hasOnlyStores()
                && LoopNestLayouts.loads(loopNest).anyMatch(load -> LoopNestLayouts.isColumnMajor(load.indexMap()));
    }

    static void add(CommandList commands, LoopNest loopNest) {
        KernelSourceBuilder source = commands.newSource();
        source.defineConstant("TILE", TILE);
        source.declareIndex("rows", loopNest.rows());
        source.declareIndex("cols", loopNest.cols());
        List<String> arguments = new ArrayList<>();
        List<String> tileLoads = new ArrayList<>();
        long sharedBytes = 0;
        for (LoopInput input : loopNest.inputs()) {
            String value = StatementEmitter.emitInput(source, loopNest, input);
            if (input instanceof LoopInput.Load load
                    && LoopNestLayouts.isColumnMajor(load.indexMap())
                    && tileLoads.size() < MAX_TRANSPOSED_INPUTS
                    && commands.hardware().fitsSharedMemory(sharedBytes + computeTileBytes(load))) {
                sharedBytes += computeTileBytes(load);
                String tile = source.createName("tile");
                // One column of padding avoids shared memory bank conflicts.
                source.declare("SHARED " + source.getTypeName(load.type()) + " " + tile + "[TILE][TILE + 1];");
                tileLoads.add(tile + "[major][minor] = " + value + ";\n");
                value = tile + "[minor][major]";
            }
            arguments.add(value);
        }
        String body = """
                for (Index firstRow = GROUP_Y * TILE; firstRow < rows; firstRow += GROUPS_Y * TILE) {
                  BARRIER;
                  %s
                  BARRIER;
                  %s
                }
                """.formatted(
                        emitTileLoop("minor", "major", String.join("", tileLoads)),
                        emitTileLoop("major", "minor", StatementEmitter.emitElement(source, loopNest, arguments)));
        long groupsY =
                LaunchSizes.countBalancedWorkers(Math.ceilDiv(loopNest.rows(), TILE), GpuCapabilities.MAX_GROUPS_Y);
        commands.add(source.buildLaunch(Math.ceilDiv(loopNest.cols(), TILE), groupsY, body));
    }

    private static long computeTileBytes(LoopInput.Load load) {
        return TILE * (TILE + 1L) * load.type().bytes();
    }

    private static String emitTileLoop(String rowOffset, String colOffset, String code) {
        return """
                _Pragma("unroll 4") for (int round = 0; round < TILE * TILE / GROUP; round++) {
                  const int minor = (round * GROUP + THREAD) %% TILE, major = (round * GROUP + THREAD) / TILE;
                  const Index row = firstRow + %s, col = GROUP_X * TILE + %s;
                  if (row < rows && col < cols) {
                    %s
                  }
                }
                """.formatted(rowOffset, colOffset, code);
    }
}
