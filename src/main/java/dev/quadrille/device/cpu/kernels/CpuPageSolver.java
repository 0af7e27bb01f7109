package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.PageSolver;
import dev.quadrille.device.cpu.codegen.PageSolverSpec;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.graph.DType;
import java.util.concurrent.atomic.AtomicBoolean;

/** Divides a batch among the threads, which call a generated {@link PageSolverSpec} on their pages. */
public record CpuPageSolver(FunctionCache functions, ThreadPool pool) implements PageSolver {
    /** The work of one task, in additions. */
    private static final double TASK_WORK = 1 << 17;

    /** The cost of gathering and scattering one element, in additions. */
    private static final double ELEMENT_WORK = 24;

    @Override
    public boolean trySolve(Batch batch, StridedPages... arrays) {
        int lanes = functions.getTarget().getVectorBytes() / DType.F64.bytes();
        PageSolverSpec spec = new PageSolverSpec(batch.routine(), batch.type(), lanes);
        KernelFunction function = new KernelFunction(spec);
        function.startCompilation(functions);
        int width = spec.getWidth(batch.order(), batch.sideCount());
        double pageWork = (double) batch.order() * width * (batch.order() + ELEMENT_WORK);
        long taskPages = Partition.roundUp((long) (TASK_WORK / pageWork), lanes);
        long matrixBytes = (long) batch.order() * width * lanes * DType.F64.bytes();
        AtomicBoolean areAllRegular = new AtomicBoolean(true);
        pool.run(Math.ceilDiv(batch.pageCount(), taskPages), pageWork * batch.pageCount(), (worker, task) -> {
            if (!areAllRegular.get()) {
                return;
            }
            long[] arguments = new long[PageSolverSpec.ARRAYS + 2 * arrays.length];
            long scratch = worker.reserveScratch(matrixBytes + Long.BYTES);
            arguments[PageSolverSpec.FIRST_PAGE] = task * taskPages;
            arguments[PageSolverSpec.END_PAGE] = Math.min(batch.pageCount(), (task + 1) * taskPages);
            arguments[PageSolverSpec.ORDER] = batch.order();
            arguments[PageSolverSpec.WIDTH] = width;
            arguments[PageSolverSpec.TOLERANCE] = Double.doubleToRawLongBits(batch.symmetryTolerance());
            arguments[PageSolverSpec.SCRATCH] = scratch;
            arguments[PageSolverSpec.IRREGULAR_FLAG] = scratch + matrixBytes;
            for (int index = 0; index < arrays.length; index++) {
                arguments[PageSolverSpec.ARRAYS + 2 * index] = arrays[index].address();
                arguments[PageSolverSpec.ARRAYS + 2 * index + 1] = arrays[index].pageStride();
            }
            NativeMemory.putLong(scratch + matrixBytes, 0);
            function.call(arguments);
            if (NativeMemory.getLong(scratch + matrixBytes) != 0) {
                areAllRegular.set(false);
            }
        });
        return areAllRegular.get();
    }
}
