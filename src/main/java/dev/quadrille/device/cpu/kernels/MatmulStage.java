package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopBody;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.cpu.blas.Blas;
import dev.quadrille.device.cpu.codegen.MatmulSpec;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.Worker;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes rows of a matrix product on the calling thread, with a generated function or with OpenBLAS. */
final class MatmulStage implements BlockStage {
    /** A right operand of up to this size stays in the L2 cache, so it needs none of OpenBLAS's packing. */
    private static final long MAX_UNPACKED_BYTES = 256 << 10;

    /** Between these sizes, a right operand is too large for the L1 cache, and is packed one panel at a time. */
    private static final long MIN_PACKED_BYTES = 32 << 10;

    private static final long MAX_PACKED_BYTES = 1 << 20;

    /** With fewer rows, packing costs more than it saves. It is also the height that a chunk has if there are enough. */
    private static final long PACKED_CHUNK_ROWS = 96;

    /** A panel of this many rows stays in the L1 cache. */
    private static final long PACKED_INNER_BLOCK = 128;

    private static final long MAX_PANEL_ROW_BYTES = 4L * NativeMemory.CACHE_LINE_BYTES;

    /** Above this many multiplications, OpenBLAS's symmetric product saves more than its call costs. */
    private static final double MAX_SYMMETRIC_WORK = 1 << 20;

    /** Sums of this many terms are added to the result one after another, which bounds their rounding error. */
    private static final long INNER_BLOCK = 256;

    private static final long COLUMN_BLOCK = 384;

    /** Every register block's height divides this. */
    private static final long ROW_UNIT = 24;

    private static final double MIN_CHUNK_WORK = 1 << 19;

    /** OpenBLAS packs the right operand once for each chunk of a batch; this many rows amortize that. */
    private static final long MAX_OPENBLAS_CHUNK_ROWS = 512;

    /** A multiplication in registers costs about this many additions of elements in the cache. */
    private static final double MULTIPLICATION_COST = 0.25;

    /** A narrower result takes as long as one with this many columns, because it does not fill a vector. */
    private static final long MIN_WORK_COLUMNS = 8;

    private final Matmul matmul;
    private final long panelOffset;
    private final int leftBinding;
    private final int rightBinding;
    private final int resultBinding;
    private final @Nullable KernelFunction function;
    private final Matmul.GemmOperand rightOperand;
    private final @Nullable LoopStage rightTransposition;

    MatmulStage(Matmul matmul, KernelBindings bindings, KernelContext context) {
        DType type = matmul.type();
        Matmul.GemmOperand operand = matmul.right();
        this.matmul = matmul;
        this.function = usesOpenBlas(matmul)
                ? null
                : context.addFunction(MatmulSpec.of(matmul, packsRight(matmul), context.getTarget()));
        this.panelOffset = packsRight(matmul) ? bindings.reserveScratch(PACKED_INNER_BLOCK * MAX_PANEL_ROW_BYTES) : 0;
        if (function != null && operand.transposed()) {
            int copy = bindings.createTemporary(matmul.innerSize() * matmul.cols() * type.bytes());
            LoopNest nest = new LoopNest(
                    matmul.innerSize(),
                    matmul.cols(),
                    List.of(new LoopInput.Load(
                            type,
                            operand.buffer(),
                            IndexMap.of(
                                    operand.offset(),
                                    AxisIndexMap.UNIT_STRIDE,
                                    AxisIndexMap.ofStride(operand.leadingDimension())))),
                    LoopBody.of(List.of(new Term.Argument(type, 0))),
                    List.of(new Sink.Store(type, copy, IndexMap.dense(matmul.innerSize(), matmul.cols()))));
            this.rightTransposition = new LoopStage(nest, LoopStage.createPartition(nest), bindings, context);
            this.rightOperand = new Matmul.GemmOperand(copy, 0, matmul.cols(), false);
        } else {
            this.rightTransposition = null;
            this.rightOperand = operand;
        }
        this.leftBinding = bindings.addBuffer(matmul.left().buffer());
        this.rightBinding = bindings.addBuffer(rightOperand.buffer());
        this.resultBinding = bindings.addBuffer(matmul.result());
    }

    static boolean usesOpenBlas(Matmul matmul) {
        long rightElements = matmul.innerSize() * matmul.cols();
        return matmul.type().isFloating()
                && ((rightElements * matmul.type().bytes() > MAX_UNPACKED_BYTES && !packsRight(matmul))
                        || (matmul.isSymmetric() && (double) matmul.rows() * rightElements > MAX_SYMMETRIC_WORK));
    }

    private static boolean packsRight(Matmul matmul) {
        long rightBytes = matmul.innerSize() * matmul.cols() * matmul.type().bytes();
        return matmul.pageCount() == 1
                && matmul.cols() * matmul.type().bytes() > MAX_PANEL_ROW_BYTES
                && !matmul.left().transposed()
                && matmul.rows() >= PACKED_CHUNK_ROWS
                && rightBytes > MIN_PACKED_BYTES
                && rightBytes <= MAX_PACKED_BYTES;
    }

    /** The partition for running {@code matmul} alone. Its chunks do not affect the order of any sum. */
    static Partition createPartition(Matmul matmul, int threadCount) {
        if (packsRight(matmul)) {
            long chunkCount = Partition.roundUp(matmul.rows() / PACKED_CHUNK_ROWS, threadCount);
            long rows = Math.max(ROW_UNIT, Math.ceilDiv(matmul.rows(), chunkCount));
            return new Partition(matmul.rows(), matmul.cols(), rows, matmul.cols(), rows, matmul.cols());
        }
        long rows = usesOpenBlas(matmul)
                ? Math.min(matmul.getPageRows(), MAX_OPENBLAS_CHUNK_ROWS)
                : Partition.roundUp(
                        (long) (MIN_CHUNK_WORK / matmul.innerSize() / Math.max(matmul.cols(), MIN_WORK_COLUMNS)),
                        ROW_UNIT);
        return new Partition(matmul.rows(), matmul.cols(), rows, matmul.cols(), rows, matmul.cols());
    }

    /** The cost of {@code matmul}, in additions. */
    static double estimateWork(Matmul matmul) {
        long columns = Math.max(matmul.cols(), MIN_WORK_COLUMNS);
        return matmul.rows()
                * (MULTIPLICATION_COST * columns * matmul.innerSize() + matmul.cols() + matmul.innerSize());
    }

    /** The arguments of a {@link MatmulSpec} that are equal in every call, for the row-major operand {@code right}. */
    static long[] createArguments(Matmul matmul, Matmul.GemmOperand right) {
        Matmul.GemmOperand left = matmul.left();
        long[] arguments = new long[MatmulSpec.ARGUMENT_COUNT];
        arguments[MatmulSpec.LEFT_ROW_STRIDE] = left.transposed() ? 1 : left.leadingDimension();
        arguments[MatmulSpec.LEFT_INNER_STRIDE] = left.transposed() ? left.leadingDimension() : 1;
        arguments[MatmulSpec.RIGHT_PITCH] = right.leadingDimension();
        arguments[MatmulSpec.RESULT_PITCH] = matmul.cols();
        arguments[MatmulSpec.RIGHT_PAGE_STRIDE] = matmul.innerSize() * right.leadingDimension();
        return arguments;
    }

    @Override
    public double getWork() {
        return estimateWork(matmul);
    }

    @Override
    public void begin(Worker worker, long scratch, long[] values) {
        if (rightTransposition != null) {
            Region whole = new Region(0, matmul.innerSize(), 0, matmul.cols());
            rightTransposition.run(worker, scratch, values, whole, whole);
        }
    }

    @Override
    public void run(Worker worker, long scratch, long[] values, Region chunk, Region block) {
        long pageRows = matmul.getPageRows();
        long pageBytes = matmul.innerSize()
                * rightOperand.leadingDimension()
                * matmul.type().bytes();
        for (long row = block.rowBegin(); row < block.rowEnd(); ) {
            long page = row / pageRows;
            long rowEnd = Math.min(block.rowEnd(), (page + 1) * pageRows);
            long pageCount = function == null || rowEnd - row < pageRows ? 1 : (block.rowEnd() - row) / pageRows;
            multiplyRows(values, scratch, values[rightBinding] + page * pageBytes, row, rowEnd, pageCount);
            row += pageCount * (rowEnd - row);
        }
    }

    /**
     * Computes rows of one page, whose right operand's buffer is treated as starting at {@code rightAddress}.
     *
     * @param pageCount 1, or the number of consecutive pages if the rows are a whole one
     */
    private void multiplyRows(
            long[] values, long scratch, long rightAddress, long rowBegin, long rowEnd, long pageCount) {
        int bytes = matmul.type().bytes();
        long target = values[resultBinding] + rowBegin * matmul.cols() * bytes;
        if (function == null) {
            Blas.multiplyRows(matmul, values[leftBinding], rightAddress, rowBegin, rowEnd - rowBegin, target);
            return;
        }
        Matmul.GemmOperand leftOperand = matmul.left();
        long[] arguments = createArguments(matmul, rightOperand);
        long rowStride = arguments[MatmulSpec.LEFT_ROW_STRIDE];
        long innerStride = arguments[MatmulSpec.LEFT_INNER_STRIDE];
        arguments[MatmulSpec.ROW_COUNT] = rowEnd - rowBegin;
        arguments[MatmulSpec.PAGE_COUNT] = pageCount;
        arguments[MatmulSpec.PANEL] = scratch + panelOffset;
        long innerBlock = packsRight(matmul)
                ? Math.ceilDiv(matmul.innerSize(), Math.ceilDiv(matmul.innerSize(), PACKED_INNER_BLOCK))
                : INNER_BLOCK;
        for (long inner = 0; inner < matmul.innerSize(); inner += innerBlock) {
            arguments[MatmulSpec.LEFT] =
                    values[leftBinding] + (leftOperand.offset() + rowBegin * rowStride + inner * innerStride) * bytes;
            arguments[MatmulSpec.INNER_SIZE] = Math.min(innerBlock, matmul.innerSize() - inner);
            arguments[MatmulSpec.ACCUMULATE] = inner;
            for (long column = 0; column < matmul.cols(); column += COLUMN_BLOCK) {
                arguments[MatmulSpec.RIGHT] = rightAddress
                        + (rightOperand.offset() + inner * rightOperand.leadingDimension() + column) * bytes;
                arguments[MatmulSpec.RESULT] = target + column * bytes;
                arguments[MatmulSpec.COLUMN_COUNT] = Math.min(COLUMN_BLOCK, matmul.cols() - column);
                function.call(arguments);
            }
        }
    }
}
