package dev.quadrille.linalg;

import dev.quadrille.device.Factorizer;
import dev.quadrille.device.Memory;
import dev.quadrille.device.cpu.blas.Lapack;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.function.LongFunction;

/** A test double for a device's solver library: the same routines, run by LAPACK on host memory. */
final class LapackFactorizer implements Factorizer {
    @Override
    public boolean run(Routine routine, List<ColumnMajorMatrix> operands, LongFunction<Memory> scratch) {
        ColumnMajorMatrix first = operands.getFirst();
        int rows = first.rows();
        int cols = first.cols();
        List<Lapack.ArrayArgument> buffers = operands.stream()
                .<Lapack.ArrayArgument>map(operand -> operand.memory()::onHost)
                .toList();
        Lapack.ArrayArgument matrix = buffers.getFirst();
        Lapack lapack = new Lapack("test", first.type());
        int workSize = 5 * rows * cols + 64 * (rows + cols);
        Lapack.ArrayArgument work = allocate(workSize);
        Lapack.ArrayArgument integerWork = allocate(workSize);
        int info = switch (routine) {
            case GETRF -> lapack.call("getrf", rows, cols, matrix, rows, buffers.get(1));
            case UPPER, UPPER_TRANSPOSED, UNIT_LOWER, UNIT_LOWER_TRANSPOSED ->
                lapack.call(
                        "trtrs",
                        routine.isUpper() ? 'U' : 'L',
                        routine.isTransposed() ? 'T' : 'N',
                        routine.isUpper() ? 'N' : 'U',
                        rows,
                        operands.get(1).cols(),
                        matrix,
                        rows,
                        buffers.get(1),
                        rows);
            case POTRF -> lapack.call("potrf", 'L', rows, matrix, rows);
            case GEQRF -> lapack.call("geqrf", rows, cols, matrix, rows, buffers.get(1), work, workSize);
            case ORGQR -> lapack.call("orgqr", rows, cols, cols, matrix, rows, buffers.get(1), work, workSize);
            case GESVD ->
                lapack.call(
                        "gesdd",
                        'S',
                        rows,
                        cols,
                        matrix,
                        rows,
                        buffers.get(1),
                        buffers.get(2),
                        rows,
                        buffers.get(3),
                        cols,
                        work,
                        workSize,
                        integerWork);
            case SYEVD ->
                lapack.call(
                        "syevd", 'V', 'L', rows, matrix, rows, buffers.get(1), work, workSize, integerWork, workSize);
        };
        return info == 0;
    }

    private static Lapack.ArrayArgument allocate(long count) {
        MemorySegment memory = Arena.ofAuto().allocate(ValueLayout.JAVA_DOUBLE, count);
        return () -> memory;
    }
}
