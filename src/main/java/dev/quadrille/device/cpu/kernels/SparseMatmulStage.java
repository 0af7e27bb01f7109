package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.device.Executable;
import dev.quadrille.device.cpu.codegen.SparseMatmulSpec;
import dev.quadrille.device.cpu.codegen.TiledSparseSpec;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.device.cpu.runtime.Worker;

/** Computes rows of a CSR matrix times a dense matrix. */
final class SparseMatmulStage implements BlockStage {
    /** The multiplications in one task when the stage runs alone. */
    private static final long TASK_MULTIPLICATIONS = 1 << 14;

    private final SparseMatmul matmul;
    private final KernelFunction function;

    /** The binding of each of the function's pointer arguments. */
    private final int[] pointerBindings = new int[SparseMatmulSpec.RESULT + 1];

    SparseMatmulStage(SparseMatmul matmul, KernelBindings bindings, KernelContext context) {
        this.matmul = matmul;
        int lanes = matmul.cols() == 1 ? 1 : context.getRegisterLanes(matmul.type());
        this.function = context.addFunction(
                matmul.layout().tileRows() > 0
                        ? new TiledSparseSpec(matmul.type())
                        : new SparseMatmulSpec(
                                matmul.type(), lanes, matmul.layout().commonLength()));
        pointerBindings[SparseMatmulSpec.VALUES] = bindings.addBuffer(matmul.values());
        pointerBindings[SparseMatmulSpec.DENSE] = bindings.addBuffer(matmul.dense());
        pointerBindings[SparseMatmulSpec.ROW_POINTERS] = bindings.addBuffer(matmul.rowPointers());
        pointerBindings[SparseMatmulSpec.COLUMN_INDICES] = bindings.addBuffer(matmul.columnIndices());
        pointerBindings[SparseMatmulSpec.RESULT] = bindings.addBuffer(matmul.result());
    }

    /** Runs {@code matmul} alone, in tasks with similar entry counts. */
    static Executable createBalancedExecutable(SparseMatmul matmul, KernelContext context) {
        KernelBindings bindings = new KernelBindings();
        SparseMatmulStage stage = new SparseMatmulStage(matmul, bindings, context);
        int blocksBinding = bindings.addBuffer(matmul.rowBlocks());
        if (matmul.layout().tileRows() > 0) {
            return frame -> {
                long[] values = bindings.resolve(frame);
                context.getPool()
                        .run(
                                matmul.blockCount(),
                                stage.getWork(),
                                (_, tile) -> stage.computeTile(values, values[blocksBinding], tile));
            };
        }
        long blocksPerTask = Math.ceilDiv(TASK_MULTIPLICATIONS, SparseMatmul.BLOCK_ENTRIES * matmul.cols());
        ThreadPool pool = context.getPool();
        return frame -> {
            long[] values = bindings.resolve(frame);
            pool.run(Math.ceilDiv(matmul.blockCount(), blocksPerTask), stage.getWork(), (_, task) -> {
                long firstBlock = task * blocksPerTask;
                long endBlock = Math.min(matmul.blockCount(), firstBlock + blocksPerTask);
                stage.computeRange(
                        values,
                        NativeMemory.getInt(values[blocksBinding] + firstBlock * Integer.BYTES),
                        NativeMemory.getInt(values[blocksBinding] + endBlock * Integer.BYTES));
            });
        };
    }

    /** The width of a dense stage whose rows take about as long as those of {@code matmul}. */
    static long getEquivalentColumns(SparseMatmul matmul) {
        return matmul.cols() * Math.ceilDiv(matmul.entryCount(), 2 * matmul.rows());
    }

    @Override
    public double getWork() {
        return matmul.estimateCost();
    }

    @Override
    public void run(Worker worker, long scratch, long[] values, Region chunk, Region block) {
        computeRange(values, block.rowBegin(), block.rowEnd());
    }

    private void computeTile(long[] values, long tileStarts, long tile) {
        long firstRow = tile * matmul.layout().tileRows();
        long rowCount = Math.min(matmul.layout().tileRows(), matmul.rows() - firstRow);
        int bytes = matmul.type().bytes();
        NativeMemory.slice(values[pointerBindings[SparseMatmulSpec.RESULT]] + firstRow * bytes, rowCount * bytes)
                .fill((byte) 0);
        long end = NativeMemory.getInt(tileStarts + (tile + 1) * Integer.BYTES);
        for (long entry = NativeMemory.getInt(tileStarts + tile * Integer.BYTES);
                entry < end;
                entry += TASK_MULTIPLICATIONS) {
            computeRange(values, entry, Math.min(end, entry + TASK_MULTIPLICATIONS));
        }
    }

    /** Calls the function on a range of rows or, in tile order, of entries. */
    private void computeRange(long[] values, long begin, long end) {
        long[] arguments = new long[SparseMatmulSpec.ARGUMENT_COUNT];
        for (int index = 0; index < pointerBindings.length; index++) {
            arguments[index] = values[pointerBindings[index]];
        }
        arguments[SparseMatmulSpec.COLUMN_COUNT] = matmul.cols();
        arguments[SparseMatmulSpec.ROW_BEGIN] = begin;
        arguments[SparseMatmulSpec.ROW_END] = end;
        function.call(arguments);
    }
}
