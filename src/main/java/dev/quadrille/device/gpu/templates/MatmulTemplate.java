package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.ProductStage;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.GpuCommand;
import dev.quadrille.device.gpu.emitter.GpuPrimitiveEmitter;
import dev.quadrille.device.gpu.emitter.GpuReductionEmitter;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.device.gpu.emitter.VectorizedAccess;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Reduction;

/**
 * The tiled matmul kernel, for all four transposition layouts. Slices of both operands are staged in shared memory with
 * the inner dimension outermost, and the next slice is prefetched into registers while the current one is multiplied.
 */
final class MatmulTemplate {
    private static final String BODY = """
            const int threadX = THREAD %% THREADS_X, threadY = THREAD / THREADS_X;
            const Index tilesX = (cols + TILE_COLS - 1) / TILE_COLS;
            const Index tilesY = (pageRows + TILE_ROWS - 1) / TILE_ROWS, page = IS_BATCH ? GROUP_X / tilesX / tilesY : 0;
            const Index firstRow = page * pageRows + (GROUP_X / tilesX - page * tilesY) * TILE_ROWS;
            const Index firstCol = GROUP_X %% tilesX * TILE_COLS, endRow = (page + 1) * pageRows;
            const Index begin = GROUP_Y * splitSize, end = min(begin + splitSize, innerSize);
            Element sums[THREAD_ROWS][THREAD_COLS];
            UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
              UNROLL for (int j = 0; j < THREAD_COLS; j++) sums[i][j] = 0;
            }
            Index next = begin;
            %1$s
            for (int stage = 0; next < end; stage ^= 1) {
              %2$s
              BARRIER;
              next += SLICE;
              if (next < end) {
                %1$s
              }
              UNROLL for (int d = 0; d < SLICE; d++) {
                Element a[THREAD_ROWS], b[THREAD_COLS];
                UNROLL for (int i = 0; i < THREAD_ROWS; i += WIDTH) {
                  %3$s(a + i, leftSlices[stage][d][i / WIDTH * (GROUP / THREADS_X) + threadY].at);
                }
                UNROLL for (int j = 0; j < THREAD_COLS; j += WIDTH) {
                  %3$s(b + j, rightSlices[stage][d][j / WIDTH * THREADS_X + threadX].at);
                }
                UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
                  UNROLL for (int j = 0; j < THREAD_COLS; j++) sums[i][j] = %4$s;
                }
              }
            }
            UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
              const Index row = firstRow + (i / WIDTH * (GROUP / THREADS_X) + threadY) * WIDTH + i %% WIDTH;
              UNROLL for (int j = 0; j < THREAD_COLS; j += RESULT_WIDTH) {
                const Index vectorCol = firstCol + (j / WIDTH * THREADS_X + threadX) * WIDTH + j %% WIDTH;
                if (row < endRow && vectorCol < cols) {
                  %5$s
                }
              }
            }
            """;

    /** The code that loads an operand's next slice into registers, and the code that stores it to shared memory. */
    private record Staging(String prefetch, String sharedStore) {}

    private final KernelSourceBuilder source;
    private final Matmul matmul;
    private final MatmulTiling tiling;
    private final boolean specialized;

    private MatmulTemplate(KernelSourceBuilder source, Matmul matmul, MatmulTiling tiling) {
        this.source = source;
        this.matmul = matmul;
        this.tiling = tiling;
        specialized = source.hardware().shouldSpecialize(matmul);
    }

    static void add(CommandList commands, Matmul matmul, MatmulEpilogue epilogue, MatmulTiling tiling) {
        GpuCapabilities hardware = commands.hardware();
        long splitSize = Math.ceilDiv(matmul.innerSize(), tiling.countSplits(matmul, hardware) * tiling.slice())
                * tiling.slice();
        long splits = Math.ceilDiv(matmul.innerSize(), splitSize);
        KernelSourceBuilder source = new KernelSourceBuilder(hardware, tiling.groupSize());
        MatmulTemplate template = new MatmulTemplate(source, matmul, tiling);
        if (splits == 1) {
            commands.add(
                    template.emitLaunch(epilogue.emit(source, template.resultWidth(), "sums[i][j + v]"), splitSize, 1));
            return;
        }
        DType type = matmul.type();
        BufferRef sums = commands.addScratch(splits * matmul.rows() * matmul.cols() * type.bytes());
        String store = "%s(%s + ((GROUP_Y * rows + row) * cols + vectorCol), sums[i] + j);"
                .formatted(
                        VectorizedAccess.defineStore(source, type, template.resultWidth()),
                        source.bindOutput(type, sums));
        commands.add(template.emitLaunch(store, splitSize, splits));
        commands.add(emitSplitReduction(commands.newSource(), epilogue, sums, splits));
    }

    private static GpuCommand.Launch emitSplitReduction(
            KernelSourceBuilder source, MatmulEpilogue epilogue, BufferRef sums, long splits) {
        ProductStage matmul = epilogue.matmul();
        long elementCount = matmul.rows() * matmul.cols();
        new GpuReductionEmitter(source, Reduction.SUM, matmul.type()).defineAliases();
        source.declareIndex("splits", splits);
        source.declareIndex("cols", matmul.cols());
        source.requireIndexRange(splits * elementCount);
        return source.buildTaskLaunch(elementCount, """
        State state = START();
        _Pragma("unroll 8") for (Index split = 0; split < splits; split++) {
          state = STEP(state, %s[split * tasks + task]);
        }
        const Index row = task / cols, vectorCol = task - row * cols;
        %s
        """.formatted(
                        source.bindInput(matmul.type(), sums), epilogue.emit(source, 1, "FINISH(state)")));
    }

    private int resultWidth() {
        return specialized && matmul.cols() % tiling.width() == 0 ? tiling.width() : 1;
    }

    private GpuCommand.Launch emitLaunch(String output, long splitSize, long splits) {
        DType type = matmul.type();
        int tileRows = tiling.tileRows();

        source.define("typedef " + source.getTypeName(type) + " Element;");
        source.limitRegisters();
        source.defineConstant("THREADS_X", tiling.threadsX());
        source.defineConstant("THREAD_ROWS", tiling.threadRows());
        source.defineConstant("THREAD_COLS", tiling.threadCols());
        source.defineConstant("TILE_ROWS", tileRows);
        source.defineConstant("TILE_COLS", tiling.tileCols());
        source.defineConstant("SLICE", tiling.slice());
        source.defineConstant("WIDTH", tiling.width());
        source.defineConstant("RESULT_WIDTH", resultWidth());
        source.declareIndex("rows", matmul.rows());
        source.defineConstant("IS_BATCH", matmul.pageCount() > 1 ? 1 : 0);
        source.declareIndex("pageRows", matmul.getPageRows());
        source.declareIndex("cols", matmul.cols());
        source.declareIndex("innerSize", matmul.innerSize());
        source.declareIndex("splitSize", splitSize);
        source.requireIndexRange(splits * matmul.rows() * matmul.cols());
        Staging left =
                emitStaging("left", matmul.left(), !matmul.left().transposed(), tileRows, "firstRow", matmul.rows());
        Staging right = emitStaging(
                "right", matmul.right(), matmul.right().transposed(), tiling.tileCols(), "firstCol", matmul.cols());
        String body = BODY.formatted(
                left.prefetch() + right.prefetch(),
                left.sharedStore() + right.sharedStore(),
                VectorizedAccess.defineSharedLoad(source, type, tiling.width()),
                new GpuPrimitiveEmitter(source).emitMultiplyAdd(type, "a[i]", "b[j]", "sums[i][j]"),
                output);
        return source.buildLaunch(tiling.countTiles(matmul), splits, body);
    }

    /**
     * Emits the staging of one operand.
     *
     * @param isInnerContiguous whether {@code operand} is contiguous along the inner dimension
     * @param tile the tile's extent along the operand's outer dimension, which has {@code size} elements
     * @param tileOrigin the variable that holds the tile's first index in that dimension
     */
    private Staging emitStaging(
            String name,
            Matmul.GemmOperand operand,
            boolean isInnerContiguous,
            int tile,
            String tileOrigin,
            long size) {
        DType type = matmul.type();
        int width = tiling.width();
        boolean aligned = operand.offset() % width == 0
                && operand.leadingDimension() % width == 0
                && (isInnerContiguous ? matmul.innerSize() : size) % width == 0;
        int vectorWidth = specialized && aligned ? width : 1;
        int vectorCount = tile * tiling.slice() / vectorWidth;
        int iterations = Math.ceilDiv(vectorCount, tiling.groupSize());
        source.requireIndexRange(operand.offset()
                + operand.leadingDimension() * (isInnerContiguous ? size : matmul.pageCount() * matmul.innerSize()));
        // One vector of padding avoids shared memory bank conflicts.
        source.declare("SHARED %s %sSlices[2][SLICE][%s];"
                .formatted(VectorizedAccess.defineType(source, type, width), name, tile / width + 1));
        source.declare("Element %sNext[%s][%s];".formatted(name, iterations, vectorWidth));
        String loop = """
                UNROLL for (int round = 0; round < %1$s; round++) {
                  const int at = (round * GROUP + THREAD) * %2$s;
                  const int %3$s;
                  if (%4$s) {
                """.formatted(
                        iterations,
                        vectorWidth,
                        isInnerContiguous
                                ? "d = at % SLICE, outer = at / SLICE"
                                : "d = at / " + tile + ", outer = at % " + tile,
                        vectorCount < tiling.groupSize() ? "THREAD < " + vectorCount : "true");
        String elements = name + "Next[round]";
        String outer = "(" + tileOrigin + " + outer)";
        String prefetch = """
                UNROLL for (int v = 0; v < %1$s; v++) %2$s[v] = 0;
                if (next + d < end && %3$s < %4$s) %5$s(%2$s, %6$s + (%7$s + %8$s * %9$s + %10$s));
                """.formatted(
                        vectorWidth,
                        elements,
                        outer,
                        source.declareIndex(name + "Size", size),
                        VectorizedAccess.defineLoad(source, type, vectorWidth),
                        source.bindInput(type, new BufferRef.PlanBuffer(operand.buffer())),
                        source.declareIndex(name + "Offset", operand.offset()),
                        isInnerContiguous ? outer : "(page * innerSize + next + d)",
                        source.declareIndex(name + "Leading", operand.leadingDimension()),
                        isInnerContiguous ? "(next + d)" : outer);
        String sharedStore = isInnerContiguous || vectorWidth == 1
                ? ("UNROLL for (int v = 0; v < %s; v++) "
                                + "%sSlices[stage][d + v][outer / WIDTH].at[outer %% WIDTH] = %s[v];\n")
                        .formatted(vectorWidth, name, elements)
                : "%s(%sSlices[stage][d][outer / WIDTH].at, %s);\n"
                        .formatted(VectorizedAccess.defineSharedStore(source, type, vectorWidth), name, elements);
        return new Staging(loop + prefetch + "}\n}\n", loop + sharedStore + "}\n}\n");
    }
}
