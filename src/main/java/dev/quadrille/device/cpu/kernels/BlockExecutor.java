package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.device.cpu.runtime.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs one or more stages on each block of rows, with the chunks distributed over the thread pool. */
final class BlockExecutor implements Executable {
    /** A buffer of which each worker holds one block of rows, at {@code scratchOffset}. */
    private record LocalBuffer(int binding, long scratchOffset, long rowBytes) {}

    private final ThreadPool pool;
    private final Partition partition;
    private final long chunkCount;
    private final KernelBindings bindings = new KernelBindings();
    private final List<LocalBuffer> locals = new ArrayList<>();
    private final BlockStage[] stages;
    private final double work;

    BlockExecutor(List<? extends Stage> stages, Set<Kernel.Local> locals, Partition partition, KernelContext context) {
        this.pool = context.getPool();
        this.partition = partition;
        this.chunkCount = partition.getChunkCount();
        for (Kernel.Local local : locals) {
            long rowBytes = local.width() * local.type().bytes();
            long offset = bindings.reserveScratch(Math.min(partition.rows(), partition.blockRows()) * rowBytes);
            this.locals.add(new LocalBuffer(bindings.addLocal(local.buffer()), offset, rowBytes));
        }
        this.stages = new BlockStage[stages.size()];
        double totalWork = 0;
        for (int index = 0; index < stages.size(); index++) {
            this.stages[index] = switch (stages.get(index)) {
                case LoopNest nest -> new LoopStage(nest, partition, bindings, context);
                case SparseMatmul sparse -> new SparseMatmulStage(sparse, bindings, context);
                case Matmul matmul -> new MatmulStage(matmul, bindings, context);
            };
            totalWork += this.stages[index].getWork();
        }
        this.work = totalWork;
        context.recordWork(chunkCount, totalWork);
    }

    @Override
    public void run(ExecutionFrame frame) {
        long[] values = bindings.resolve(frame);
        Worker caller = pool.getCallerWorker();
        long scratch = caller.reserveScratch(bindings.getScratchBytes());
        for (BlockStage stage : stages) {
            stage.begin(caller, scratch, values);
        }
        if (chunkCount == 1) {
            runChunk(caller, 0, values);
        } else {
            pool.run(
                    chunkCount,
                    work,
                    (worker, index) -> runChunk(worker, index, locals.isEmpty() ? values : values.clone()));
        }
        for (BlockStage stage : stages) {
            stage.end(values);
        }
    }

    private void runChunk(Worker worker, long index, long[] values) {
        Region chunk = partition.getChunk(index);
        long scratch = worker.reserveScratch(bindings.getScratchBytes());
        for (long row = chunk.rowBegin(); row < chunk.rowEnd(); row += partition.blockRows()) {
            for (int local = 0; local < locals.size(); local++) {
                // The buffer's virtual start, such that this block's first row is in the worker's scratch memory.
                LocalBuffer buffer = locals.get(local);
                values[buffer.binding] = scratch + buffer.scratchOffset - row * buffer.rowBytes;
            }
            long rowEnd = Math.min(chunk.rowEnd(), row + partition.blockRows());
            for (long column = chunk.columnBegin(); column < chunk.columnEnd(); column += partition.blockColumns()) {
                pool.checkInterrupt();
                Region block =
                        new Region(row, rowEnd, column, Math.min(chunk.columnEnd(), column + partition.blockColumns()));
                for (BlockStage stage : stages) {
                    stage.run(worker, scratch, values, chunk, block);
                }
            }
        }
    }
}
