package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.cpu.blas.Blas;
import dev.quadrille.graph.ReductionAxes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a fused kernel's stages, block by block if that is profitable and otherwise sequentially, and then its epilogue.
 */
public final class FusedKernel implements Executable {
    /** With fewer rows, blocks of whole rows would leave threads idle. */
    private static final long MIN_BLOCKED_ROWS = 16;

    /** Stages with at most this many elements gain nothing from more threads. */
    private static final long MAX_SERIAL_ELEMENTS = 1 << 15;

    /** A block of this many elements of each buffer stays in the L2 cache from one stage to the next. */
    private static final long BLOCK_ELEMENTS = 1 << 14;

    private static final long MAX_BLOCKED_COLUMNS = 1 << 16;

    /** A right operand of this size stays in the cache from one block to the next. */
    private static final long MAX_BLOCKED_RIGHT_BYTES = 1 << 20;

    /** A matmul reads its whole right operand for each block; this many rows amortize that cost. */
    private static final long MIN_MATMUL_BLOCK_ROWS = 64;

    /** Limits a block of a product to a few megabytes. */
    private static final long MAX_BLOCKED_MATMUL_COLUMNS = 4096;

    private final Executable[] parts;

    public FusedKernel(Kernel.Fused kernel, KernelContext context) {
        List<Executable> prepared = new ArrayList<>();
        Partition blocks = partitionIntoBlocks(kernel);
        if (blocks == null) {
            kernel.stages().forEach(stage -> prepared.add(prepareAlone(stage, context)));
        } else {
            prepared.add(new BlockExecutor(kernel.stages(), kernel.locals(), blocks, context));
        }
        kernel.epilogue().forEach(nest -> prepared.add(prepareAlone(nest, context)));
        this.parts = prepared.toArray(new Executable[0]);
    }

    @Override
    public void run(ExecutionFrame frame) {
        for (Executable part : parts) {
            part.run(frame);
        }
    }

    /** The partition for running all stages together, or null if they are better run one after another. */
    private static @Nullable Partition partitionIntoBlocks(Kernel.Fused kernel) {
        if (kernel.stages().size() < 2) {
            return null;
        }
        long rows = kernel.stages().getFirst().rows();
        long columns = 1;
        long minBlockRows = 1;
        long reducedColumns = 0;
        for (Kernel.Local local : kernel.locals()) {
            columns = Math.max(columns, local.width());
        }
        for (Stage stage : kernel.stages()) {
            switch (stage) {
                case LoopNest nest -> {
                    columns = Math.max(columns, nest.cols());
                    if (nest.hasReduction(ReductionAxes.EACH_COLUMN)) {
                        reducedColumns = Math.max(reducedColumns, nest.cols());
                    }
                }
                case SparseMatmul sparse -> {
                    if (sparse.layout().isSkewed() || sparse.layout().tileRows() > 0) {
                        return null;
                    }
                    columns = Math.max(columns, SparseMatmulStage.getEquivalentColumns(sparse));
                }
                case Matmul matmul
                when ThinMatmul.accepts(matmul) -> {
                    return null;
                }
                case Matmul matmul -> {
                    if (MatmulStage.usesOpenBlas(matmul)
                            && (matmul.isSymmetric()
                                    || matmul.cols()
                                                    * matmul.innerSize()
                                                    * matmul.type().bytes()
                                            > MAX_BLOCKED_RIGHT_BYTES)) {
                        return null;
                    }
                    columns = Math.max(columns, Math.max(matmul.cols(), matmul.innerSize()));
                    minBlockRows = MIN_MATMUL_BLOCK_ROWS;
                }
            }
        }
        boolean fitsCache = columns <= (minBlockRows > 1 ? MAX_BLOCKED_MATMUL_COLUMNS : MAX_BLOCKED_COLUMNS);
        boolean usesAllThreads = rows >= MIN_BLOCKED_ROWS || rows * columns <= MAX_SERIAL_ELEMENTS;
        long blockRows = Math.max(minBlockRows, Long.highestOneBit(BLOCK_ELEMENTS / columns));
        return fitsCache && usesAllThreads ? Partition.ofRowBlocks(rows, columns, blockRows, reducedColumns) : null;
    }

    private static Executable prepareAlone(Stage stage, KernelContext context) {
        return switch (stage) {
            case LoopNest nest -> new BlockExecutor(List.of(nest), Set.of(), LoopStage.createPartition(nest), context);
            case SparseMatmul sparse -> SparseMatmulStage.createBalancedExecutable(sparse, context);
            case Matmul matmul when ThinMatmul.accepts(matmul) -> new ThinMatmul(matmul, context);
            case Matmul matmul
            when MatmulStage.usesOpenBlas(matmul) && matmul.pageCount() == 1 ->
                frame -> Blas.multiply(
                        matmul,
                        frame.getBuffer(matmul.left().buffer()).getHostAddress(),
                        frame.getBuffer(matmul.right().buffer()).getHostAddress(),
                        frame.getBuffer(matmul.result()).getHostAddress());
            case Matmul matmul ->
                new BlockExecutor(
                        List.of(matmul),
                        Set.of(),
                        MatmulStage.createPartition(matmul, context.getPool().getThreadCount()),
                        context);
        };
    }
}
