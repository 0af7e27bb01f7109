package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Memory;
import dev.quadrille.device.cpu.codegen.MatmulSpec;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;

/**
 * A small product with a long inner axis, such as a Gram matrix. The threads divide that axis, in parts that depend only
 * on the shape, and the parts' results are added in order.
 */
final class ThinMatmul implements Executable {
    private static final long MAX_SIDE = 64;
    private static final long MIN_INNER_SIZE = 512;
    private static final long MAX_PART_COUNT = 64;

    /** Both operands' blocks of this many terms stay in the cache while the registers pass over the result. */
    private static final long INNER_BLOCK = 64;

    /** The work of one part, in additions, unless there would be too many. */
    private static final double MIN_PART_WORK = 1 << 16;

    private final Matmul matmul;
    private final ThreadPool pool;
    private final KernelFunction function;
    private final long partLength;
    private final long partCount;
    private final long partBytes;

    ThinMatmul(Matmul matmul, KernelContext context) {
        this.matmul = matmul;
        this.pool = context.getPool();
        this.function = context.addFunction(MatmulSpec.of(matmul, false, context.getTarget()));
        long requestedCount = Math.clamp((long) (MatmulStage.estimateWork(matmul) / MIN_PART_WORK), 1, MAX_PART_COUNT);
        this.partLength = Partition.roundUp(Math.ceilDiv(matmul.innerSize(), requestedCount), INNER_BLOCK);
        this.partCount = Math.ceilDiv(matmul.innerSize(), partLength);
        this.partBytes = NativeMemory.alignToCacheLine(
                matmul.rows() * matmul.cols() * matmul.type().bytes());
        context.recordWork(partCount, MatmulStage.estimateWork(matmul));
    }

    /** Whether {@code matmul} has too few rows to divide among threads, and enough work for several. */
    static boolean accepts(Matmul matmul) {
        return matmul.pageCount() == 1
                && !matmul.right().transposed()
                && Math.max(matmul.rows(), matmul.cols()) <= MAX_SIDE
                && matmul.innerSize() >= MIN_INNER_SIZE
                && ThreadPool.isParallel(MAX_PART_COUNT, MatmulStage.estimateWork(matmul));
    }

    @Override
    public void run(ExecutionFrame frame) {
        long left = frame.getBuffer(matmul.left().buffer()).getHostAddress();
        long right = frame.getBuffer(matmul.right().buffer()).getHostAddress();
        long parts =
                frame.allocateScratch(partCount * partBytes + Memory.PADDING).getHostAddress();
        pool.run(partCount, MatmulStage.estimateWork(matmul), (_, part) -> {
            long begin = part * partLength;
            long end = Math.min(matmul.innerSize(), begin + partLength);
            long[] arguments = MatmulStage.createArguments(matmul, matmul.right());
            arguments[MatmulSpec.ROW_COUNT] = matmul.rows();
            arguments[MatmulSpec.COLUMN_COUNT] = matmul.cols();
            arguments[MatmulSpec.RESULT] = parts + part * partBytes;
            int bytes = matmul.type().bytes();
            for (long inner = begin; inner < end; inner += INNER_BLOCK) {
                arguments[MatmulSpec.LEFT] =
                        left + (matmul.left().offset() + inner * arguments[MatmulSpec.LEFT_INNER_STRIDE]) * bytes;
                arguments[MatmulSpec.RIGHT] =
                        right + (matmul.right().offset() + inner * arguments[MatmulSpec.RIGHT_PITCH]) * bytes;
                arguments[MatmulSpec.INNER_SIZE] = Math.min(INNER_BLOCK, end - inner);
                arguments[MatmulSpec.ACCUMULATE] = inner - begin;
                function.call(arguments);
            }
        });
        addParts(parts, frame.getBuffer(matmul.result()).getHostAddress());
    }

    /** The sum is the product of a row of ones, read with stride 0, and the matrix that has one part in each row. */
    private void addParts(long parts, long result) {
        long one = pool.getCallerWorker().reserveScratch(Long.BYTES);
        matmul.type()
                .write(NativeMemory.slice(one, Long.BYTES), 0, matmul.type().bitsOf(1.0));
        long[] arguments = new long[MatmulSpec.ARGUMENT_COUNT];
        arguments[MatmulSpec.LEFT] = one;
        arguments[MatmulSpec.RIGHT] = parts;
        arguments[MatmulSpec.RIGHT_PITCH] = partBytes / matmul.type().bytes();
        arguments[MatmulSpec.RESULT] = result;
        arguments[MatmulSpec.ROW_COUNT] = 1;
        arguments[MatmulSpec.COLUMN_COUNT] = matmul.rows() * matmul.cols();
        arguments[MatmulSpec.INNER_SIZE] = partCount;
        function.call(arguments);
    }
}
