package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.device.gpu.emitter.BufferRef;
import dev.quadrille.device.gpu.emitter.CommandList;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelSourceBuilder;
import dev.quadrille.graph.DType;

/**
 * The kernel for a CSR matrix times a dense one. A work-group takes one row block, so all have similar entry counts, and
 * gives each result element as many lanes as it can spare. For a single column, the products are first staged in shared
 * memory with coalesced loads.
 */
final class SparseMatmulTemplate {
    /** Each further work-group along the grid's y axis takes a share of this many columns. */
    private static final int COLUMNS_PER_GROUP = 16;

    // Slots past the end of a block load entry 0: without a branch, the loads of all steps overlap.
    private static final String BODY = """
            SHARED Element terms[STAGED_ENTRIES];
            SHARED Element partials[GROUP];
            const Index firstRow = %1$s[GROUP_X], endRow = %1$s[GROUP_X + 1];
            const Index firstEntry = %2$s[firstRow], entryCount = %2$s[endRow] - firstEntry;
            const bool isStaged = STAGED_ENTRIES > 1 && entryCount <= STAGED_ENTRIES;
            if (isStaged) {
            UNROLL for (int step = 0; step < STAGED_ENTRIES / GROUP; step++) {
            const int slot = step * GROUP + THREAD;
            const Index at = slot < entryCount ? firstEntry + slot : 0;
            terms[slot] = %4$s[at] * %5$s[%3$s[at]];
            }
            }
            BARRIER;
            const Index outputCount = (endRow - firstRow) * cols;
            int lanes = 1, width = GROUP;
            for (; width / 2 >= outputCount; width /= 2) lanes *= 2;
            const int lane = THREAD / width;
            for (Index first = GROUP_Y * width; first < outputCount; first += GROUPS_Y * width) {
            const Index output = first + (THREAD & (width - 1));
            const Index row = firstRow + output / cols, vectorCol = output %% cols;
            Element sum = 0;
            if (output < outputCount) {
            const Index end = %2$s[row + 1];
            if (isStaged) {
            for (Index at = %2$s[row] + lane; at < end; at += lanes) sum += terms[at - firstEntry];
            } else {
            _Pragma("unroll 4") for (Index at = %2$s[row] + lane; at < end; at += lanes) {
            sum += %4$s[at] * %5$s[%3$s[at] * (i64)cols + vectorCol];
            }
            }
            }
            for (int distance = lanes / 2; distance > 0; distance /= 2) {
            BARRIER;
            partials[THREAD] = sum;
            BARRIER;
            if (lane < distance) sum += partials[THREAD + distance * width];
            }
            if (lane == 0 && output < outputCount) {
            %6$s
            }
            }
            """;

    private SparseMatmulTemplate() {}

    static void add(CommandList commands, SparseMatmul matmul, MatmulEpilogue epilogue) {
        KernelSourceBuilder source = commands.newSource();
        GpuCapabilities hardware = commands.hardware();
        DType type = matmul.type();
        boolean stagesTerms = matmul.cols() == 1
                && hardware.fitsSharedMemory((long) (SparseMatmul.BLOCK_ENTRIES + hardware.groupSize()) * type.bytes());
        source.define("typedef " + source.getTypeName(type) + " Element;");
        source.defineConstant("STAGED_ENTRIES", stagesTerms ? SparseMatmul.BLOCK_ENTRIES : 1);
        if (matmul.cols() == 1) {
            source.declare("const Index cols = 1;");
        } else {
            source.declareIndex("cols", matmul.cols());
        }
        source.requireIndexRange(Math.max(matmul.entryCount(), matmul.rows() * matmul.cols()));
        String body = BODY.formatted(
                source.bindInput(DType.I32, new BufferRef.PlanBuffer(matmul.rowBlocks())),
                source.bindInput(DType.I32, new BufferRef.PlanBuffer(matmul.rowPointers())),
                source.bindInput(DType.I32, new BufferRef.PlanBuffer(matmul.columnIndices())),
                source.bindInput(type, new BufferRef.PlanBuffer(matmul.values())),
                source.bindInput(type, new BufferRef.PlanBuffer(matmul.dense())),
                epilogue.emit(source, 1, "sum"));
        long groupsY = Math.clamp(matmul.cols() / COLUMNS_PER_GROUP, 1, hardware.computeUnits());
        commands.add(source.buildLaunch(matmul.blockCount(), groupsY, body));
    }
}
